#include "restore.h"

#include <algorithm>
#include <bit>

#include "carry.h"
#include "entities.h"
#include "reader.h"
#include "script.h"
#include "view_paths.h"
#include "warren/schema.h"

namespace warren::lua {
namespace {

/// Carries out a plan.
class Restorer {
 public:
  Restorer(lua_State* lua, const TopLevel& top_level, const Variables& variables,
           const History& history, bool edited)
      : shortfall{std::vector<bool>(variables.objects.size()),
                  std::vector<bool>(variables.objects.size())},
        lua_(lua),
        top_level_(top_level),
        variables_(variables),
        history_(history),
        carry_(PlanCarry(variables, history, top_level.variables, edited)) {
    luaL_checkstack(lua_, 2 * LUA_MINSTACK, nullptr);
    const lua_Integer fresh_tables = Machine::Of(lua_).TablesMade();
    PushEntitiesMet(lua_, history_.met);
    met_ = lua_gettop(lua_);
    lua_newtable(lua_);
    lua_newtable(lua_);
    // A write may drop the last reference to one of these before another wants it.
    for (std::size_t i = 0; i < carry_.things.size(); ++i) {
      const Carry::Thing& thing = carry_.things[i];
      if (thing.in_doubt && thing.saved) shortfall.in_doubt[*thing.saved] = true;
      if (!thing.fresh || thing.kind == kLocal) continue;
      PushMade(lua_, *thing.fresh);
      lua_rawseti(lua_, Things(), static_cast<lua_Integer>(i));
    }
    for (const Carry::Write& write : carry_.writes) {
      Apply(write);
      lua_settop(lua_, Things());
    }
    NumberTables(edited ? fresh_tables : 0);
    lua_settop(lua_, met_ - 1);
  }

  Shortfall shortfall;

 private:
  // Tables of what has been pushed, by index.
  int Texts() const { return met_ + 1; }
  int Things() const { return met_ + 2; }

  const TypeInfo* TypeNamed(std::int64_t name) const {
    return Script::Of(lua_).GetWorld().GetSchema().Find(TypeIdOf(carry_.texts[name]));
  }

  void PushSavedView(const Carry::Thing& thing, const Object& object) {
    ViewPath path = {object.entity, TypeNamed(thing.name)};
    if (path.type == nullptr || object.entries.empty()) return lua_pushnil(lua_);
    path.instance = static_cast<std::size_t>(object.entries.front().key.bits);
    path.gone = object.entries.front().value.bits != 0;
    for (const auto& [field, key] : std::span(object.entries).subspan(1)) {
      path.steps.push_back({field.bits});
      if (key.kind == kInteger) path.steps.back().subscript = {key.bits};
      if (key.kind == kString) path.steps.back().subscript = {0, variables_.texts[key.bits]};
    }
    PushViewOfPath(lua_, path);
  }

  /// Pushes nil for what cannot be made.
  void Make(const Carry::Thing& thing) {
    if (!thing.saved) return lua_pushnil(lua_);
    switch (thing.kind) {
      case kTable:
        lua_newtable(lua_);
        if (const TypeInfo* type = TypeNamed(thing.name)) MakeMessageTable(lua_, *type);
        return;
      case kEntity:
        lua_rawgeti(lua_, met_, history_.traces[*thing.saved].serial + 1);
        return;
      case kView:
        return PushSavedView(thing, variables_.objects[*thing.saved]);
      case kEnum:
        return PushEnumTable(lua_, carry_.texts[thing.name]);
      default:
        return lua_pushnil(lua_);
    }
  }

  /// Returns false, having pushed nil, for an object that cannot be made.
  bool Push(Atom atom) {
    if (atom.kind == kBoolean) {
      lua_pushboolean(lua_, atom.bits != 0 ? 1 : 0);
    } else if (atom.kind == kInteger) {
      lua_pushinteger(lua_, atom.bits);
    } else if (atom.kind == kReal) {
      lua_pushnumber(lua_, std::bit_cast<double>(atom.bits));
    } else if (atom.kind != kString && atom.kind != kObject) {
      lua_pushnil(lua_);
    } else if (const int cache = atom.kind == kString ? Texts() : Things();
               lua_rawgeti(lua_, cache, atom.bits) == LUA_TNIL) {
      lua_pop(lua_, 1);
      atom.kind == kString ? PushText(lua_, carry_.texts[atom.bits])
                           : Make(carry_.things[atom.bits]);
      lua_pushvalue(lua_, -1);
      lua_rawseti(lua_, cache, atom.bits);
    }
    if (atom.kind != kObject || !lua_isnil(lua_, -1)) return true;
    if (const auto saved = carry_.things[atom.bits].saved) shortfall.gone[*saved] = true;
    return false;
  }

  /// Gives the table below the top the metatable at the top. A script can add `__gc` to one that is
  /// in use, which has no effect, and must not gain one here.
  void SetMetatable() {
    const int metatable = lua_gettop(lua_);
    if (!lua_istable(lua_, metatable)) {
      lua_pushnil(lua_);
      lua_setmetatable(lua_, metatable - 1);
      return;
    }
    lua_pushliteral(lua_, "__gc");
    lua_pushvalue(lua_, -1);
    lua_rawget(lua_, metatable);
    lua_pushliteral(lua_, "__gc");
    lua_pushnil(lua_);
    lua_rawset(lua_, metatable);
    lua_pushvalue(lua_, metatable);
    lua_setmetatable(lua_, metatable - 1);
    lua_rawset(lua_, metatable);
  }

  void Apply(const Carry::Write& write) {
    const Carry::Thing& thing = carry_.things[write.thing];
    if (thing.kind == kLocal) {
      if (!thing.fresh) return;
      const auto local =
          std::ranges::lower_bound(top_level_.locals, *thing.fresh, {}, &TopLevel::Local::object);
      PushMade(lua_, *thing.fresh);
      if (Push(write.value)) lua_setupvalue(lua_, -2, local->upvalue);
    } else if (!Push({kObject, static_cast<std::int64_t>(write.thing)})) {
      return;
    } else if (write.key.kind == kMetatable) {
      if (Push(write.value)) SetMetatable();
    } else if (Push(write.key) && Push(write.value)) {
      lua_rawset(lua_, -3);
    }
  }

  /// So that `pairs` and `tostring` go on as before. What an edit has added comes last.
  void NumberTables(lua_Integer added) {
    Machine& machine = Machine::Of(lua_);
    for (std::size_t i = 0; i < carry_.things.size(); ++i) {
      const Carry::Thing& thing = carry_.things[i];
      if (thing.kind != kTable) continue;
      if (lua_rawgeti(lua_, Things(), static_cast<lua_Integer>(i)) == LUA_TTABLE) {
        const lua_Integer own = machine.SerialOfTable(lua_, -1);
        machine.SetSerialOfTable(
            lua_, -1,
            thing.saved ? history_.traces[*thing.saved].serial : history_.tables_made + own);
      }
      lua_pop(lua_, 1);
    }
    machine.SetTablesMade(history_.tables_made + added);
  }

  lua_State* lua_;
  const TopLevel& top_level_;
  const Variables& variables_;
  const History& history_;
  Carry carry_;
  int met_ = 0;
};

}  // namespace

Shortfall RestoreVariables(lua_State* lua, const TopLevel& top_level, const Variables& variables,
                           const History& history, bool edited) {
  return Restorer(lua, top_level, variables, history, edited).shortfall;
}

}  // namespace warren::lua
