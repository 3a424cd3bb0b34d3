#include "world/runtime_state.h"

#include "lifecycle/hooks.h"

namespace warren::detail {

Status StoreRuntimeData(const Storage& storage, EntityIndex top, StoreFor purpose) {
  Status warnings;
  for (ComponentId id = kFirstSchemaComponent; id < storage.Components().Count(); ++id) {
    const ComponentStore& store = storage.Components()[id];
    const auto store_runtime = HooksOf(store).store_runtime;
    if (store_runtime == nullptr) continue;
    const auto store_cell = [&](EntityIndex /*entity*/, void* cell) {
      for (std::size_t i = 0; cell != nullptr && i < store.type.InstanceCount(cell); ++i) {
        store_runtime(store.type.Instance(cell, i), purpose, warnings);
      }
    };
    if (top == kRootIndex) {
      storage.ForEachHolder(store, store_cell);
      continue;
    }
    for (EntityIndex entity = top; entity != 0; entity = storage.GetEntities().Next(entity, top)) {
      store_cell(entity, store.Find(entity));
    }
  }
  return warnings;
}

}  // namespace warren::detail
