#include "store/component_registry.h"

#include <bit>

namespace warren::detail {

const TypeSlot& WorldIndex::Probe(TypeId id) const {
  std::size_t slot = Hash(id) & slot_mask;
  while (slots[slot].id != id && slots[slot].store != nullptr) {
    slot = (slot + 1) & slot_mask;
  }
  return slots[slot];
}

ComponentRegistry::ComponentRegistry(const Schema& schema, ProvidedTypes provided,
                                     const Entities& entities, WorldIndex& index)
    : index_(index) {
  std::vector<const TypeInfo*> types = {&provided.handle, &provided.root_tag};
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
}

void ComponentRegistry::Publish(std::uint32_t table, ComponentId component, Column* column) {
  ComponentStore& store = *stores_[component];
  if (table >= store.columns_.size()) {
    store.columns_.resize(table + 1);
    store.column_data_.resize(table + 1);
  }
  store.columns_[table] = column;
  store.column_data_[table] = column != nullptr ? column->data : nullptr;
  TypeSlot& slot = slots_[&index_.Slot(store.type.Info().id) - slots_.data()];
  slot.columns = store.column_data_.data();
  slot.table_count = store.column_data_.size();
}

}  // namespace warren::detail
