#include "server/landmarks.h"

#include "warren/placement.h"

namespace warren::net {

Vector3f Landmarks::PositionOf(const World& world, Entity entity) {
  return ComposeUpwards(world, entity, world.IsEnabled<MatrixComponent>(entity),
                        [](Entity /*holder*/, const TransformComponent& own) { return own; })
      .Position();
}

void Landmarks::Follow(const Shadow& shadow, const Delta& delta, bool needed) {
  moved_.clear();
  const bool was_current = std::exchange(current_, needed);
  if (!needed) return;
  if (!was_current) {
    entries_.clear();
    all_.clear();
  }
  entries_.resize(shadow.SlotCount());
  for (const Slot slot : delta.destroyed) Remove(slot);
  std::vector<Slot> waiting = was_current ? delta.shifted : std::vector<Slot>{kRootSlot};
  while (!waiting.empty()) {
    const Slot slot = waiting.back();
    waiting.pop_back();
    if (std::exchange(entries_[slot].visited, shadow.Now()) == shadow.Now()) continue;
    Visit(slot, shadow.EntityAt(slot));
    for (const Entity child : world_.Children(shadow.EntityAt(slot))) {
      waiting.push_back(shadow.SlotOf(child));
    }
  }
}

void Landmarks::Visit(Slot slot, Entity entity) {
  const auto* interest = Enabled<NetworkInterest>(world_, entity);
  const bool is_one = interest != nullptr && interest->by_distance;
  Entry& entry = entries_[slot];
  if (is_one || entry.place != kNowhere) moved_.push_back(slot);
  if (!is_one) return Remove(slot);
  entry.position = PositionOf(world_, entity);
  if (entry.place != kNowhere) return;
  entry.place = static_cast<std::uint32_t>(all_.size());
  all_.push_back(slot);
}

void Landmarks::Remove(Slot slot) {
  const std::uint32_t place = entries_[slot].place;
  if (place == kNowhere) return;
  entries_[all_[place] = all_.back()].place = place;
  all_.pop_back();
  entries_[slot].place = kNowhere;
}

}  // namespace warren::net
