#include "structure.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "entities.h"
#include "ordering.h"
#include "script.h"
#include "warren/commands.h"
#include "warren/introspection.h"
#include "warren/text.h"
#include "writer.h"

namespace warren::lua {
namespace {

constexpr std::uint64_t kCostOfNewEntity = 1000;

/// An argument that must exist by the time that the command is applied.
Entity LivingArgument(lua_State* lua, int index) {
  const Entity entity = EntityArgument(lua, index);
  luaL_argcheck(lua, ExistsOrWill(Script::Of(lua).GetWorld(), entity), index,
                "the entity has been destroyed; ask Exists first");
  return entity;
}

void RefuseRoot(lua_State* lua, Entity entity) {
  luaL_argcheck(lua, entity != Script::Of(lua).GetWorld().Root(), 1,
                "the root cannot be destroyed or moved");
}

/// The edits that the table at `value` makes to a component, which may be among those `given`.
ComponentPatch PatchOfComponent(lua_State* lua, Writer& writer, const TypeInfo& type, int value,
                                std::span<const ConstView> given) {
  ComponentPatch patch = {type.id};
  const Place place = {.type = &type};
  if (!type.multi) {
    const auto old = std::ranges::find(given, &type, &ConstView::type);
    const ConstView start = old != given.end() ? *old : DefaultsOf(type);
    const Value built = writer.Build(start, place, value);
    patch.values.push_back(Diff(old != given.end() ? start : ConstView(), built));
    return patch;
  }
  const std::optional<lua_Integer> count = LengthOfList(lua, value);
  if (!count) RaiseAt(lua, place, "is multi, so it takes a list of instances");
  patch.remove = *count == 0;
  for (lua_Integer i = 1; i <= *count; ++i) {
    lua_rawgeti(lua, value, i);
    patch.values.push_back(Diff({}, writer.Build(DefaultsOf(type), place, lua_gettop(lua))));
    lua_pop(lua, 1);
  }
  return patch;
}

/// A patch to one entity, from a table of components by name. It adds its size to `bytes`.
Patch PatchAt(lua_State* lua, int table, std::span<const ConstView> given, std::size_t& bytes) {
  NodePatch node = {.target = NodeTarget::kSelf};
  if (lua_isnil(lua, table)) return {{std::move(node)}};
  luaL_argexpected(lua, lua_istable(lua, table), table, "a table of components by name");
  Writer writer(lua);
  const lua_Integer count = PushOrderedKeys(lua, table);
  const int keys = lua_gettop(lua);
  for (lua_Integer i = 1; i <= count; ++i) {
    luaL_argcheck(lua, lua_rawgeti(lua, keys, i) == LUA_TSTRING, table,
                  "its keys are the names of components, as in {Health = {}}");
    const TypeInfo& type = ComponentNamed(lua, keys + 1);
    if (std::ranges::count(node.components, type.id, &ComponentPatch::type) != 0) {
      RaiseAt(lua, {.type = &type}, "is given twice");
    }
    lua_rawget(lua, table);
    node.components.push_back(PatchOfComponent(lua, writer, type, keys + 1, given));
    for (const ValuePatch& value : node.components.back().values) {
      bytes += sizeof value + value.bytes.size();
    }
    lua_settop(lua, keys);
  }
  return {{std::move(node)}};
}

const Template& TemplateArgument(lua_State* lua, int index) {
  constexpr std::size_t kLongestName = 200;
  const World& world = Script::Of(lua).GetWorld();
  luaL_checktype(lua, index, LUA_TSTRING);
  const Template* found = FindTemplate(world, TextAt(lua, index));
  const auto is_new = [](const NodePatch& node) { return node.target == NodeTarget::kNew; };
  if (found != nullptr && !found->patch.nodes.empty() &&
      std::ranges::all_of(found->patch.nodes, is_new)) {
    return *found;
  }
  const std::string_view name = TextAt(lua, index).substr(0, kLongestName);
  if (found != nullptr)
    Raise(lua, Cat("the template '", name, "' is empty or merges, so it cannot be spawned"));
  const std::vector<std::string> names = SpawnableTemplates(world);
  Charge(lua, names.size() * name.size());
  Raise(lua, Cat("this world has no template '", name, "'",
                 DidYouMean(name, std::vector<std::string_view>(names.begin(), names.end()))));
}

int SpawnTemplate(lua_State* lua) {
  lua_settop(lua, 3);
  Script& script = Script::Of(lua);
  const Template& source = TemplateArgument(lua, 1);
  const Entity parent = LivingArgument(lua, 2);
  Charge(lua, kCostOfNewEntity * source.patch.nodes.size());
  std::size_t bytes = 0;
  Patch patch;
  if (!lua_isnil(lua, 3)) {
    patch = PatchAt(lua, 3, TemplateValues(script.GetWorld(), {source.name}), bytes);
  }
  Commands& commands = script.ReserveCommand(lua, bytes);
  PushEntity(lua, commands.SpawnEntityFromTemplate(source.name, parent, std::move(patch)));
  return 1;
}

int CreateEntity(lua_State* lua) {
  lua_settop(lua, 2);
  const Entity parent = LivingArgument(lua, 1);
  Charge(lua, kCostOfNewEntity);
  std::size_t bytes = 0;
  Patch patch = PatchAt(lua, 2, {}, bytes);
  Commands& commands = Script::Of(lua).ReserveCommand(lua, bytes);
  PushEntity(lua, commands.SpawnEntityFromTemplate(std::move(patch), parent));
  return 1;
}

int DestroyEntity(lua_State* lua) {
  Script& script = Script::Of(lua);
  const Entity entity = EntityArgument(lua, 1);
  RefuseRoot(lua, entity);
  Commands& commands = script.ReserveCommand(lua, 0);
  if (ExistsOrWill(script.GetWorld(), entity)) commands.Destroy(entity);
  return 0;
}

int MoveEntity(lua_State* lua) {
  const Entity entity = LivingArgument(lua, 1);
  const Entity parent = LivingArgument(lua, 2);
  RefuseRoot(lua, entity);
  luaL_argcheck(lua, entity != parent, 2, "an entity cannot be its own parent");
  Script::Of(lua).ReserveCommand(lua, 0).SetParent(entity, parent);
  return 0;
}

int SetComponent(lua_State* lua) {
  lua_settop(lua, 4);
  const Entity entity = LivingArgument(lua, 1);
  const TypeInfo& type = ComponentNamed(lua, 2);
  Value value =
      lua_isnil(lua, 3) ? Value(type) : Writer(lua).Build(DefaultsOf(type), {.type = &type}, 3);
  const lua_Number seconds = luaL_optnumber(lua, 4, kForever);
  luaL_argcheck(lua, seconds >= 0, 4, "a lifetime is in seconds, from 0 up");
  const bool ends = seconds <= std::numeric_limits<float>::max();
  Commands& commands = Script::Of(lua).ReserveCommand(lua, SizeOf(value));
  commands.Set(entity, std::move(value), ends ? static_cast<float>(seconds) : kForever);
  return 0;
}

int RemoveComponent(lua_State* lua) {
  lua_settop(lua, 3);
  const Entity entity = EntityArgument(lua, 1);
  const TypeInfo* type = &ComponentNamed(lua, 2);
  const bool all = lua_isnil(lua, 3);
  const lua_Integer position = luaL_optinteger(lua, 3, 1);
  luaL_argcheck(lua, all || (type->multi && position >= 1), 3,
                "only a multi component has instances, which count from 1");
  const auto instance = static_cast<std::size_t>(position - 1);
  Script::Of(lua).ReserveCommand(lua, 0).Defer([=](World& world) {
    if (world.Get(entity, *type, instance).data == nullptr) return;
    all ? world.Remove(entity, *type) : world.Remove(entity, *type, instance);
  });
  return 0;
}

int ToggleComponent(lua_State* lua) {
  const Entity entity = EntityArgument(lua, 1);
  luaL_checktype(lua, 3, LUA_TBOOLEAN);
  const TypeInfo* type = &ComponentNamed(lua, 2);
  const bool enabled = lua_toboolean(lua, 3) != 0;
  Script::Of(lua).ReserveCommand(lua, 0).Defer([=](World& world) {
    if (world.Get(entity, *type).data != nullptr) world.SetEnabled(entity, *type, enabled);
  });
  return 0;
}

}  // namespace

void OpenStructure(lua_State* lua) {
  // They are not an entity's methods, which would hide components of the same names.
  static constexpr luaL_Reg kCalls[] = {
      {"Set", SetComponent},           {"Create", CreateEntity},
      {"Destroy", DestroyEntity},      {"Remove", RemoveComponent},
      {"SetEnabled", ToggleComponent}, {"SetParent", MoveEntity},
      {"Spawn", SpawnTemplate},        {}};
  AddToWorld(lua, kCalls);
}

}  // namespace warren::lua
