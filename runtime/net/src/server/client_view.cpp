#include "server/client_view.h"

#include <algorithm>

namespace warren::net {

void ClientView::Choose(std::vector<Entity> subtrees) {
  paths_stale_ = paths_stale_ || subtrees != chosen_;
  chosen_ = std::move(subtrees);
}

void ClientView::Write(Shadow& shadow, const Delta& delta, std::span<const OutgoingEvent> events,
                       ClientId client, std::string& frame) {
  marks_.resize(shadow.SlotCount());
  const auto on_path = [&](Slot slot) { return marks_[slot].top || marks_[slot].ancestor; };
  const auto exists = [&](Entity entity) { return world_.Exists(entity); };
  if (paths_stale_ || std::any_of(absent_.begin(), absent_.end(), exists) ||
      std::any_of(delta.placed.begin(), delta.placed.end(), on_path) ||
      std::any_of(delta.destroyed.begin(), delta.destroyed.end(), on_path)) {
    MarkPaths(shadow);
  }
  for (const Slot slot : delta.destroyed) SetSight(slot, Sight::kNone);
  doubtful_.insert(doubtful_.end(), delta.placed.begin(), delta.placed.end());
  Reconsider(shadow);

  for (const Slot slot : altered_) {
    if (Saw(slot) != Sees(slot)) frame += Sees(slot) ? shadow.Arrival(slot) : shadow.Removal(slot);
  }
  for (const Slot slot : delta.placed) {
    if (Saw(slot) && Sees(slot)) frame += shadow.Move(slot);
  }
  for (const auto& [slot, record] : delta.changes) {
    if (Saw(slot) && Sees(slot)) frame += record;
  }
  for (const OutgoingEvent& event : events) {
    const bool addressed = event.client == 0 || event.client == client;
    if (addressed && (Saw(event.target) || Sees(event.target))) frame += event.record;
  }
  for (const Slot slot : altered_) marks_[slot].altered = false;
  altered_.clear();
}

void ClientView::MarkPaths(const Shadow& shadow) {
  for (const Slot slot : paths_) marks_[slot].top = marks_[slot].ancestor = false;
  doubtful_ = std::exchange(paths_, {kRootSlot});
  marks_[kRootSlot].ancestor = true;
  paths_stale_ = false;
  absent_.clear();
  for (const Entity entity : chosen_) {
    if (!world_.Exists(entity)) {
      absent_.push_back(entity);
      continue;
    }
    const Slot top = shadow.SlotOf(entity);
    marks_[top].top = true;
    for (Slot slot = top; !marks_[slot].ancestor; slot = shadow.ParentAt(slot)) {
      marks_[slot].ancestor = true;
      paths_.push_back(slot);
    }
  }
  doubtful_.insert(doubtful_.end(), paths_.begin(), paths_.end());
}

void ClientView::Reconsider(const Shadow& shadow) {
  // A verdict that rests on a parent's old sight is revisited when that changes.
  for (std::size_t i = 0; i < doubtful_.size(); ++i) {
    const Slot slot = doubtful_[i];
    if (shadow.IsDestroyed(slot)) continue;
    const Mark mark = marks_[slot];
    const bool inside = mark.top || (slot != kRootSlot && marks_[shadow.ParentAt(slot)].sight ==
                                                              Sight::kWithDescendants);
    const Sight outside = mark.ancestor ? Sight::kAlone : Sight::kNone;
    SetSight(slot, inside ? Sight::kWithDescendants : outside);
    if (inside == (mark.sight == Sight::kWithDescendants)) continue;
    for (const Entity child : world_.Children(shadow.EntityAt(slot))) {
      doubtful_.push_back(shadow.SlotOf(child));
    }
  }
  doubtful_.clear();
}

void ClientView::SetSight(Slot slot, Sight sight) {
  Mark& mark = marks_[slot];
  if (mark.sight == sight) return;
  if (!std::exchange(mark.altered, true)) {
    mark.was_seen = Sees(slot);
    altered_.push_back(slot);
  }
  mark.sight = sight;
}

}  // namespace warren::net
