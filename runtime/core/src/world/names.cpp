#include "world/names.h"

#include "warren/detail/entity_name.h"
#include "warren/fields.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

std::string IdentifierName(ConstView identifier) {
  for (const FieldInfo& field : identifier.type->fields) {
    if (field.name != "name") continue;
    return std::get<std::string>(ReadScalar(field, ValueAddress(identifier, field)));
  }
  return {};
}

}  // namespace

std::string NameOf(const WorldState& world, EntityIndex entity) {
  const TypeInfo* type = world.schema.Identifier();
  if (type == nullptr) return {};
  const ComponentStore& store = *world.storage.components.Find(type->id);
  void* cell = store.Find(entity);
  return cell != nullptr ? IdentifierName({*type, store.type.Instance(cell, 0)}) : std::string();
}

std::string NameOf(const World& world, Entity entity) {
  return world.Exists(entity) ? NameOf(WorldState::Of(world), IndexOf(entity)) : std::string();
}

}  // namespace warren::detail
