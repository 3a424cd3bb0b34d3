#include "server/client_view.h"

#include <algorithm>

#include "warren/placement.h"

namespace warren::net {

void ClientView::Choose(std::vector<Entity> subtrees) {
  paths_stale_ = paths_stale_ || subtrees != chosen_;
  chosen_ = std::move(subtrees);
}

void ClientView::Focus(Entity focus, float radius) {
  focus_stale_ = focus_stale_ || focus != focus_ || radius != radius_;
  // It may be destroyed before it is first measured.
  if (focus != focus_ && world_.Exists(focus)) centre_ = Landmarks::PositionOf(world_, focus);
  focus_ = focus;
  radius_ = radius;
}

void ClientView::Measure(const Shadow& shadow, const Delta& delta, const Landmarks& landmarks,
                         ClientId client) {
  // In radii: how far the focus may stray before all is measured again, and from where it was, the
  // distances at which an entity comes and goes. The gap keeps one on the edge from flickering.
  constexpr float kStray = 0.05F;
  constexpr float kComes = 1 + kStray;
  constexpr float kGoes = 1.15F;
  marks_.resize(shadow.SlotCount());
  for (const Slot slot : delta.destroyed) marks_[slot].far = false;
  bool all = std::exchange(focus_stale_, false);
  if (!focus_ && !all) return;
  if (world_.Exists(focus_)) {
    const Vector3f here = Landmarks::PositionOf(world_, focus_);
    all = all || !centre_ || !(Length(here - *centre_) <= kStray * radius_);
    if (all) centre_ = here;
  }
  const auto measure = [&](Slot slot) {
    const Vector3f* place = focus_ && shadow.OwnerAt(slot) != client ? landmarks.At(slot) : nullptr;
    const float reach = radius_ * (Sees(slot) ? kGoes : kComes);
    const bool far = place != nullptr && !(centre_ && Length(*place - *centre_) <= reach);
    if (std::exchange(marks_[slot].far, far) != far) doubtful_.push_back(slot);
  };
  for (const Slot slot : all ? landmarks.All() : landmarks.Moved()) measure(slot);
  // Some of these have just ceased to be landmarks.
  if (all) std::ranges::for_each(landmarks.Moved(), measure);
}

void ClientView::Write(Shadow& shadow, const Delta& delta, std::span<const OutgoingEvent> events,
                       ValueFeed& feed, std::string& frame) {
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
    if (Saw(slot) == Sees(slot)) continue;
    frame += Sees(slot) ? shadow.Arrival(slot) : shadow.Removal(slot);
    if (Sees(slot)) feed.Introduce(slot, frame);
  }
  for (const Slot slot : delta.changed) {
    if (Sees(slot)) feed.NoteChange(slot, frame);
  }
  for (const Slot slot : delta.placed) {
    if (!Saw(slot) || !Sees(slot)) continue;
    frame += shadow.Move(slot);
    feed.KeepInOrder(slot, frame);
  }
  for (const OutgoingEvent& event : events) {
    const bool addressed = event.client == 0 || event.client == feed.Client();
    const Sight sight = std::max(EarlierSight(event.target), marks_[event.target].sight);
    if (!addressed || sight < (event.from_below ? Sight::kWithDescendants : Sight::kAlone))
      continue;
    frame += event.record;
    // One that has only gone out of view keeps its present values to itself.
    if (Sees(event.target) || shadow.IsDestroyed(event.target))
      feed.KeepInOrder(event.target, frame);
  }
  for (const Slot slot : altered_) {
    if (Saw(slot) && !Sees(slot)) feed.Forget(slot);
    marks_[slot].altered = false;
  }
  altered_.clear();
}

void ClientView::MarkPaths(const Shadow& shadow) {
  for (const Slot slot : paths_) marks_[slot].top = marks_[slot].ancestor = false;
  doubtful_.insert(doubtful_.end(), paths_.begin(), paths_.end());
  paths_ = {kRootSlot};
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
    const bool inside =
        mark.top || (slot != kRootSlot && !mark.far &&
                     marks_[shadow.ParentAt(slot)].sight == Sight::kWithDescendants);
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
    mark.earlier = mark.sight;
    altered_.push_back(slot);
  }
  mark.sight = sight;
}

}  // namespace warren::net
