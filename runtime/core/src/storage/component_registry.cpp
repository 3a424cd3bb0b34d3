#include "storage/component_registry.h"

#include <algorithm>
#include <bit>

#include "warren/detail/lifetime_ops.h"
#include "warren/entity_id.h"

namespace warren::detail {
namespace {

constexpr FieldInfo kEntityIdFields[] = {
    {.name = "id", .number = 1, .kind = FieldKind::kEntity, .layout = {.stride = sizeof(Entity)}}};

}  // namespace

constinit const TypeInfo Reflect<EntityID>::kInfo = {.full_name = "warren.EntityID",
                                                     .name = "EntityID",
                                                     .id = kId,
                                                     .kind = TypeKind::kComponent,
                                                     .fields = kEntityIdFields,
                                                     .built_in = true,
                                                     .layout = {.size = sizeof(EntityID),
                                                                .alignment = alignof(EntityID),
                                                                .defaults = DefaultsOf<EntityID>}};

// Stored as a tag: each task binds the term to a manager of its own.
constinit const TypeInfo Reflect<EventManagerHandle>::kInfo = {
    .full_name = "warren.EventManagerHandle",
    .name = "EventManagerHandle",
    .id = kId,
    .kind = TypeKind::kComponent,
    .built_in = true,
    .layout = {
        .size = 1, .alignment = 1, .empty = true, .defaults = DefaultsOf<EventManagerHandle>}};

const TypeSlot& WorldIndex::Probe(TypeId id) const {
  std::size_t slot = Hash(id) & slot_mask;
  while (slots[slot].id != id && slots[slot].store != nullptr) {
    slot = (slot + 1) & slot_mask;
  }
  return slots[slot];
}

ComponentRegistry::ComponentRegistry(const Schema& schema, const Entities& entities,
                                     WorldIndex& index)
    : index_(index) {
  std::vector<const TypeInfo*> types = {&TypeOf<EntityID>(), &TypeOf<EventManagerHandle>()};
  for (const TypeInfo* type : schema.Types()) {
    if (type->kind == TypeKind::kComponent) types.push_back(type);
  }
  // Mostly empty, so that nearly every type is in the one slot that `World::Get` tries inline.
  slots_.resize(std::bit_ceil(types.size() * 8));
  index_.slots = slots_.data();
  index_.slot_mask = slots_.size() - 1;
  for (const TypeInfo* type : types) {
    const auto id = static_cast<ComponentId>(stores_.size());
    stores_.push_back(std::make_unique<ComponentStore>(*type, id, entities));
    slots_[&index_.Probe(type->id) - slots_.data()] = {.id = type->id,
                                                       .store = stores_.back().get()};
    if (type->sparse) sparse_.push_back(stores_.back().get());
  }
  for (const auto& store : stores_) CollectNeeds(*store);
}

void ComponentRegistry::CollectNeeds(ComponentStore& store) const {
  std::vector<ComponentStore*> found = {&store};
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const TypeInfo* type : found[i]->type.Info().needs) {
      ComponentStore* needed = Find(type->id);
      if (needed != nullptr && std::find(found.begin(), found.end(), needed) == found.end()) {
        found.push_back(needed);
      }
    }
  }
  store.needs.assign(found.begin() + 1, found.end());
}

void ComponentRegistry::Publish(std::uint32_t table, Column& column) {
  ComponentStore& store = *column.store;
  if (table >= store.columns.size()) {
    store.columns.resize(table + 1);
    store.column_data.resize(table + 1);
  }
  store.columns[table] = &column;
  store.column_data[table] = column.data;
  TypeSlot& slot = slots_[&index_.Slot(store.type.Info().id) - slots_.data()];
  slot.columns = store.column_data.data();
  slot.table_count = store.column_data.size();
}

}  // namespace warren::detail
