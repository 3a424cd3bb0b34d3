#include "queues/destruction.h"

#include <algorithm>

namespace warren::detail {

void Destruction::Remember(std::span<const EntityIndex> subtree) {
  const Entities& entities = storage_.GetEntities();
  const Entity parent = entities.HandleOf(entities.ParentOf(subtree.back()));
  for (const EntityIndex entity : subtree)
    destroyed_.push_back({entities.HandleOf(entity), parent, epoch_});
  ++epoch_;
}

void Destruction::Mark(Entity entity) {
  if (IndexOf(entity) >= generations_.size())
    generations_.resize(storage_.GetEntities().SlotCount());
  generations_[IndexOf(entity)] = static_cast<std::uint16_t>(GenerationOf(entity));
  requested_.push_back(entity);
}

void Destruction::Request(std::vector<Entity>& entities) {
  const Entities& slots = storage_.GetEntities();
  storage_.Settle();
  for (const Entity entity : entities) {
    if (IndexOf(entity) < slots.SlotCount() && !slots.IsStale(entity) && !IsRequested(entity))
      Mark(entity);
  }
  entities.clear();
}

void Destruction::TakeRequests(FunctionRef<void(EntityIndex)> destroy) {
  for (const Entity entity : requested_) {
    generations_[IndexOf(entity)] = 0;
    if (storage_.GetEntities().Exists(entity)) destroy(IndexOf(entity));
  }
  requested_.clear();
}

void Destruction::Clear() {
  TakeRequests([](EntityIndex /*entity*/) {});
  ForgetDestroyed();
}

void Destruction::Capture(Copy& copy) const {
  copy.requested = requested_;
  copy.destroyed = destroyed_;
  copy.epoch = epoch_;
}

void Destruction::Restore(const Copy& copy) {
  for (const Entity entity : copy.requested) Mark(entity);
  destroyed_ = copy.destroyed;
  epoch_ = copy.epoch;
}

EntityIndex Destruction::LivingAncestorOf(Entity entity, std::uint64_t epoch) {
  const auto before = [](const Destroyed& a, const Destroyed& b) {
    return a.entity.Bits() < b.entity.Bits();
  };
  if (sorted_ != destroyed_.size()) std::sort(destroyed_.begin(), destroyed_.end(), before);
  sorted_ = destroyed_.size();
  walked_.clear();
  while (!storage_.GetEntities().Exists(entity)) {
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
