#include "capture.h"

#include <algorithm>
#include <bit>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "digests.h"
#include "entities.h"
#include "libraries.h"
#include "ordering.h"
#include "reader.h"
#include "script.h"
#include "view_paths.h"
#include "warren/platform/path.h"
#include "warren/text.h"

namespace warren::lua {
namespace {

// The registry's keys.
/// The top level's objects by index, held weakly, and the functions that stand for its locals.
constexpr char kMadeKey = 0;
constexpr char kOwnersKey = 0;

/// Numbers objects as it meets them, breadth first, going through keys in the order of `pairs`.
class Walk {
 public:
  /// Without a `top_level`, it is that which is captured.
  Walk(lua_State* lua, const TopLevel* top_level) : lua_(lua), top_level_(top_level) {
    luaL_checkstack(lua_, 2 * LUA_MINSTACK, nullptr);
    lua_newtable(lua_);
    queue_ = lua_gettop(lua_);
    AddText({});
    if (top_level_ != nullptr) FindOrigins();
    for (const std::string_view name : kLibraries) {
      PushLibrary(lua_, name);
      Add(lua_topointer(lua_, -1), kLibrary, name);
      lua_pop(lua_, 1);
    }
    if (top_level_ != nullptr) AddLocals();
    for (std::size_t object = 0; object < variables.objects.size(); ++object) {
      lua_rawgeti(lua_, queue_, static_cast<lua_Integer>(object));
      std::vector<Entry> entries = EntriesOf(object);
      variables.objects[object].entries = std::move(entries);
      lua_settop(lua_, queue_);
    }
  }

  /// The walk leaves a table of its objects by index at the top.
  Variables variables;
  std::vector<History::Trace> traces;
  std::vector<TopLevel::Local> locals;
  std::map<std::size_t, std::uint64_t> progress;

 private:
  void FindOrigins() {
    const std::vector<Object>& objects = top_level_->variables.objects;
    std::int64_t functions = 0;
    for (std::size_t i = 0; i < objects.size(); ++i) {
      if (objects[i].kind == kLocal) continue;
      if (objects[i].kind == kCode) ++functions;
      PushMade(lua_, i);
      if (!lua_isnil(lua_, -1)) origins_[lua_topointer(lua_, -1)] = {i + 1, functions};
      lua_pop(lua_, 1);
    }
  }

  void AddLocals() {
    const Variables& made = top_level_->variables;
    const auto name_of = [&](const TopLevel::Local& local) -> std::string_view {
      return made.texts[made.objects[local.object].name];
    };
    std::vector<TopLevel::Local> sorted = top_level_->locals;
    std::ranges::stable_sort(sorted, {}, name_of);
    for (const TopLevel::Local& local : sorted) {
      PushMade(lua_, local.object);
      AddLocal(local.upvalue, name_of(local));
      traces.back().origin = static_cast<std::uint32_t>(local.object + 1);
      lua_pop(lua_, 1);
    }
  }

  Atom AddText(std::string_view text) {
    const auto [entry, added] = texts_.try_emplace(text, variables.texts.size());
    if (added) variables.texts.emplace_back(text);
    return {kString, entry->second};
  }

  /// Queues the value at the top.
  Atom Add(const void* address, Object::Kind kind, std::string_view name = {}) {
    const Atom atom = {kObject, std::ssize(variables.objects)};
    known_.emplace(address, atom);
    variables.objects.push_back({kind, static_cast<std::uint32_t>(AddText(name).bits)});
    const auto origin = origins_.find(address);
    traces.push_back(
        {origin != origins_.end() ? static_cast<std::uint32_t>(origin->second.number) : 0});
    lua_pushvalue(lua_, -1);
    lua_rawseti(lua_, queue_, atom.bits);
    return atom;
  }

  /// For an upvalue of the function at the top.
  Atom AddLocal(int upvalue, std::string_view name) {
    const void* address = lua_upvalueid(lua_, -1, upvalue);
    if (const auto found = known_.find(address); found != known_.end()) return found->second;
    locals.push_back({variables.objects.size(), upvalue});
    return Add(address, kLocal, name);
  }

  /// For the function at the top. That of a required file starts with its filename.
  std::string_view NameOfLocal(std::string_view name) {
    const std::string_view file = FileOfFunction(lua_);
    if (Machine::Of(lua_).IsFirstFile(file)) return name;
    return *long_names_.insert(Cat(file, ":", name)).first;
  }

  void SetEntity(Entity entity) {
    variables.objects.back().entity = entity;
    variables.objects.back().has_entity = true;
    traces.back().existed = Script::Of(lua_).GetWorld().Exists(entity);
  }

  Atom AddTable(const void* address) {
    const std::string_view enumeration = EnumOfTable(lua_, -1);
    if (!enumeration.empty()) return Add(address, kEnum, enumeration);
    const TypeInfo* type = TypeOfTable(lua_, -1);
    const Atom atom = Add(address, kTable, type != nullptr ? type->full_name : "");
    traces.back().serial = Machine::Of(lua_).SerialOfTable(lua_, -1);
    return atom;
  }

  Atom AddUserdata(const void* address) {
    if (const EntityData* data = EntityAt(lua_, -1)) {
      const Atom atom = Add(address, kEntity);
      SetEntity(data->entity);
      traces.back().serial = data->serial;
      return atom;
    }
    const ViewPath path = PathOfView(lua_, -1);
    const Atom atom = Add(address, kView, path.type->full_name);
    SetEntity(path.entity);
    return atom;
  }

  Atom AtomAtTop() {
    const int type = lua_type(lua_, -1);
    if (type == LUA_TNIL) return {};
    if (type == LUA_TBOOLEAN) return {kBoolean, lua_toboolean(lua_, -1)};
    if (lua_isinteger(lua_, -1) != 0) return {kInteger, lua_tointeger(lua_, -1)};
    if (type == LUA_TNUMBER) return {kReal, std::bit_cast<std::int64_t>(lua_tonumber(lua_, -1))};
    const void* address = lua_topointer(lua_, -1);
    if (const auto found = known_.find(address); found != known_.end()) return found->second;
    if (type == LUA_TSTRING) return known_[address] = AddText(TextAt(lua_, -1));
    if (type == LUA_TTABLE) return AddTable(address);
    if (type == LUA_TUSERDATA) return AddUserdata(address);
    return top_level_ == nullptr || origins_.contains(address) ? Add(address, kCode) : Atom{kLost};
  }

  Atom Pop() {
    const Atom atom = AtomAtTop();
    lua_pop(lua_, 1);
    return atom;
  }

  /// For the object, whose value is at the top.
  std::vector<Entry> EntriesOf(std::size_t object) {
    switch (variables.objects[object].kind) {
      case kLibrary:
        return object < kLibrariesWithVariables ? EntriesOfTable(object) : std::vector<Entry>();
      case kTable:
        return EntriesOfTable(object);
      case kLocal:
        return EntriesOfLocal(object);
      case kCode:
        return top_level_ == nullptr ? EntriesOfNewCode(object) : EntriesOfOldCode();
      case kView:
        return EntriesOfView();
      default:
        return {};
    }
  }

  std::vector<Entry> EntriesOfLocal(std::size_t object) {
    const auto local = std::ranges::lower_bound(locals, object, {}, &TopLevel::Local::object);
    lua_getupvalue(lua_, -1, local->upvalue);
    if (lua_isnil(lua_, -1)) return {};
    const Atom name = {kString, variables.objects[object].name};
    return {{name, Pop()}};
  }

  /// How many keys without an order the top level gave the table.
  std::int64_t UnorderedKeysOf(std::size_t object) const {
    if (traces[object].origin == 0) return 0;
    const auto& entries = top_level_->variables.objects[traces[object].origin - 1].entries;
    return !entries.empty() && entries.back().key.kind == kLost ? entries.back().value.bits : 0;
  }

  std::vector<Entry> EntriesOfTable(std::size_t object) {
    const int table = lua_gettop(lua_);
    std::int64_t unordered = 0;
    const lua_Integer count = PushOrderedKeys(lua_, table, [&] {
      if (object < kLibraryCount && IsSandboxEntry(lua_, object)) {
        return false;
      }
      const bool ordered = HasOrder(lua_, -2);
      unordered += ordered ? 0 : 1;
      return ordered;
    });
    std::vector<Entry> entries;
    entries.reserve(static_cast<std::size_t>(count));
    for (lua_Integer i = 1; i <= count; ++i) {
      lua_rawgeti(lua_, table + 1, i);
      const Atom key = AtomAtTop();
      lua_rawget(lua_, table);
      entries.push_back({key, Pop()});
    }
    if (TypeOfTable(lua_, table) == nullptr && lua_getmetatable(lua_, table) != 0) {
      entries.push_back({{kMetatable}, Pop()});
    }
    if (unordered > UnorderedKeysOf(object)) entries.push_back({{kLost}, {kLost, unordered}});
    return entries;
  }

  std::vector<Entry> EntriesOfNewCode(std::size_t object) {
    if (const std::uint64_t digest = DigestOfProgress(lua_)) progress[object] = digest;
    const auto digest = static_cast<std::int64_t>(DigestOfCode(lua_));
    std::vector<Entry> entries = EntriesOfCode();
    entries.push_back({{kInteger, kDigestKey}, {kInteger, digest}});
    return entries;
  }

  std::vector<Entry> EntriesOfOldCode() {
    const Origin& origin = origins_[lua_topointer(lua_, -1)];
    // So that a hash tells one function from another.
    std::vector<Entry> entries = {{{kInteger}, {kInteger, origin.functions}}};
    const auto start = top_level_->progress.find(origin.number - 1);
    if (DigestOfProgress(lua_) != (start != top_level_->progress.end() ? start->second : 0)) {
      entries.push_back({{kLost}, {kLost}});
    }
    return entries;
  }

  /// The way to the locals that the function or coroutine at the top uses.
  std::vector<Entry> EntriesOfCode() {
    std::vector<Entry> entries;
    const auto add_if_code = [&] {
      if (!lua_isfunction(lua_, -1) && !lua_isthread(lua_, -1)) return lua_pop(lua_, 1);
      entries.push_back({{kInteger, std::ssize(entries)}, Pop()});
    };
    if (lua_State* thread = lua_tothread(lua_, -1)) {
      if (lua_checkstack(thread, 1) == 0) return entries;
      lua_Debug frame = {};
      int level = 0;
      for (; lua_getstack(thread, level, &frame) != 0; ++level) {
        lua_getinfo(thread, "f", &frame);
        lua_xmove(thread, lua_, 1);
        add_if_code();
      }
      if (level != 0 || lua_gettop(thread) == 0) return entries;
      lua_pushvalue(thread, 1);  // It has not started.
      lua_xmove(thread, lua_, 1);
      add_if_code();
      return entries;
    }
    for (int i = 1; const char* name = lua_getupvalue(lua_, -1, i); ++i) {
      if (lua_iscfunction(lua_, -2) != 0) {
        add_if_code();
        continue;
      }
      lua_pop(lua_, 1);
      entries.push_back({AddText(name), AddLocal(i, NameOfLocal(name))});
    }
    return entries;
  }

  std::vector<Entry> EntriesOfView() {
    const ViewPath path = PathOfView(lua_, -1);
    std::vector<Entry> entries = {
        {{kInteger, static_cast<std::int64_t>(path.instance)}, {kBoolean, path.gone ? 1 : 0}}};
    for (const ViewPath::Step& step : path.steps) {
      const Subscript key = step.subscript.value_or(Subscript());
      entries.push_back({{kInteger, step.field}, {}});
      if (!step.subscript) continue;
      entries.back().value = key.text.empty() ? Atom{kInteger, key.number} : AddText(key.text);
    }
    return entries;
  }

  struct Origin {
    /// From 1.
    std::size_t number = 0;
    /// How many of the objects up to this one are code.
    std::int64_t functions = 0;
  };

  lua_State* lua_;
  const TopLevel* top_level_;
  int queue_ = 0;
  std::unordered_map<const void*, Origin> origins_;
  std::unordered_map<const void*, Atom> known_;
  std::unordered_set<std::string> long_names_;
  /// The keys are among those, Lua's own strings, or those of the schema or the top level.
  std::unordered_map<std::string_view, std::int64_t> texts_;
};

/// Lists the living entities that the script has met with the dead that it holds, and renumbers the
/// traces of entities to match.
void ListEntitiesMet(lua_State* lua, const Variables& variables, History& history) {
  std::map<lua_Integer, Entity> met;
  const World& world = Script::Of(lua).GetWorld();
  ForEachEntityMet(lua, [&](EntityData& data) {
    if (ExistsOrWill(world, data.entity)) met[data.serial] = data.entity;
  });
  for (std::size_t i = 0; i < variables.objects.size(); ++i) {
    const Object& object = variables.objects[i];
    if (object.kind == kEntity) met[history.traces[i].serial] = object.entity;
  }
  std::unordered_map<lua_Integer, std::int64_t> indices;
  history.met.clear();
  for (const auto& [serial, entity] : met) {
    indices[serial] = std::ssize(history.met);
    history.met.push_back(entity);
  }
  for (std::size_t i = 0; i < variables.objects.size(); ++i) {
    std::int64_t& serial = history.traces[i].serial;
    if (variables.objects[i].kind == kEntity) serial = indices[serial];
  }
}

}  // namespace

TopLevel CaptureTopLevel(lua_State* lua) {
  Walk walk(lua, nullptr);
  lua_createtable(lua, static_cast<int>(walk.locals.size()), 0);
  lua_Integer count = 0;
  for (const TopLevel::Local& local : walk.locals) {
    lua_rawgeti(lua, -2, static_cast<lua_Integer>(local.object));
    lua_rawseti(lua, -2, ++count);
  }
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kOwnersKey);
  MakeValuesWeak(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kMadeKey);
  walk.variables.objects.shrink_to_fit();
  return {std::move(walk.variables), std::move(walk.locals), std::move(walk.progress)};
}

void PushMade(lua_State* lua, std::size_t object) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &kMadeKey);
  lua_rawgeti(lua, -1, static_cast<lua_Integer>(object));
  lua_remove(lua, -2);
}

Variables CaptureVariables(lua_State* lua, const TopLevel& top_level, History* history) {
  const lua_Integer tables_made = Machine::Of(lua).TablesMade();
  Walk walk(lua, &top_level);
  lua_pop(lua, 1);
  if (history != nullptr) {
    history->top_level = top_level.variables;
    history->traces = std::move(walk.traces);
    history->tables_made = tables_made;
    ListEntitiesMet(lua, walk.variables, *history);
  }
  return std::move(walk.variables);
}

}  // namespace warren::lua
