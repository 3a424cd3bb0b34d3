#include "imaging/runtime_state.h"

#include "world/world_state.h"

namespace warren::detail {

Status StoreRuntimeData(WorldState& world, EntityIndex top, StoreFor purpose) {
  Status warnings;
  Storage& storage = world.storage;
  for (ComponentId id = kFirstSchemaComponent; id < storage.components.Count(); ++id) {
    const ComponentStore& store = storage.components[id];
    const auto store_runtime = store.type.Ops().store_runtime;
    if (store_runtime == nullptr) continue;
    for (EntityIndex entity = top; entity != 0; entity = storage.entities.Next(entity, top)) {
      void* cell = store.Find(entity);
      for (std::size_t i = 0; cell != nullptr && i < store.type.InstanceCount(cell); ++i) {
        store_runtime(store.type.Instance(cell, i), purpose, warnings);
      }
    }
  }
  return warnings;
}

}  // namespace warren::detail
