#include "world/destruction.h"

#include <algorithm>

#include "world/world_state.h"

namespace warren::detail {

void Destruction::DestroyNow(EntityIndex top) {
  Storage& storage = world_.storage;
  const Entities& entities = storage.entities;
  const std::span<const EntityIndex> subtree = storage.ListSubtree(top);
  world_.lifecycle.Dismiss(subtree);
  if (!world_.outbox.events.Empty() || !world_.initializers.Empty()) {
    const Entity parent = entities.HandleOf(entities.ParentOf(top));
    for (const EntityIndex entity : subtree) {
      destroyed_.push_back({entities.HandleOf(entity), parent, epoch_});
    }
    ++epoch_;
    world_.outbox.events.Close();  // A segment has one epoch.
  }
  if (world_.lifetimes.AnyHidden()) {
    for (const EntityIndex entity : subtree) {
      storage.ForEachComponent(
          entity, [&](ComponentStore& store, void* /*cell*/) { store.hidden.Erase(entity); });
    }
  }
  const ActivityScope destructors(world_, Activity::kCallback);
  storage.Destroy(subtree);
}

void Destruction::Request(std::vector<Entity>& entities) {
  Entities& slots = world_.storage.entities;
  slots.Settle();
  for (const Entity entity : entities) {
    if (IndexOf(entity) >= slots.SlotCount() || slots.IsStale(entity) || IsRequested(entity))
      continue;
    if (IndexOf(entity) >= generations_.size()) generations_.resize(slots.SlotCount());
    generations_[IndexOf(entity)] = static_cast<std::uint16_t>(GenerationOf(entity));
    requested_.push_back(entity);
  }
  entities.clear();
}

void Destruction::DestroyRequested() {
  for (const Entity entity : requested_) {
    generations_[IndexOf(entity)] = 0;
    if (world_.storage.entities.Exists(entity)) DestroyNow(IndexOf(entity));
  }
  requested_.clear();
}

EntityIndex Destruction::LivingAncestorOf(Entity entity, std::uint64_t epoch) {
  const auto before = [](const Destroyed& a, const Destroyed& b) {
    return a.entity.Bits() < b.entity.Bits();
  };
  if (sorted_ != destroyed_.size()) std::sort(destroyed_.begin(), destroyed_.end(), before);
  sorted_ = destroyed_.size();
  walked_.clear();
  while (!world_.storage.entities.Exists(entity)) {
    const auto found =
        std::lower_bound(destroyed_.begin(), destroyed_.end(), Destroyed{entity, {}, 0}, before);
    if (found == destroyed_.end() || found->entity != entity || found->epoch < epoch) return 0;
    entity = found->above;
    walked_.push_back(&*found);
  }
  // Each link of a chain that was destroyed leaf first would otherwise walk the whole of it.
  for (Destroyed* link : walked_) link->above = entity;
  return IndexOf(entity);
}

}  // namespace warren::detail
