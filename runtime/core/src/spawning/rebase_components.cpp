// The part of a rebase that edits, adds and removes the components of one entity.

#include <algorithm>
#include <numeric>

#include "lifecycle/editor.h"
#include "spawning/rebase.h"
#include "spawning/template_values.h"
#include "warren/components.warren.h"
#include "warren/detail/alignment.h"
#include "warren/detail/live_values.h"
#include "warren/fields.h"

namespace warren::detail {

bool Rebase::Reaches(const Edit& edit) const {
  const TypeInfo& type = edit.store->type.Info();
  const auto keeps = templates_.lineage.keeper.keeps;
  return !kept_ || keeps == nullptr || !keeps(type);
}

Value Rebase::Bound(const Value& value, std::span<const Entity> handles) const {
  Value bound = value;
  BindReferences(bound, handles);
  editor_.lasting.Bind(bound);
  return bound;
}

Value Rebase::BoundLike(const Value& value, View live) const {
  std::vector<Entity> held;
  ForEachReference(live, [&](const FieldInfo& /*field*/, Entity& each) { held.push_back(each); });
  Value bound = value;
  std::size_t next = 0;
  ForEachReference(bound, [&](const FieldInfo& /*field*/, Entity& each) {
    const Entity counterpart = next < held.size() ? held[next++] : Entity();
    if (IsNodeReference(each)) {
      const Entity handle = old_handles_[each.Bits()];
      each = handle || editor_.storage.GetEntities().Exists(counterpart) ? handle : counterpart;
    } else {
      each = editor_.lasting.Bound(each);
    }
  });
  return bound;
}

bool Rebase::IsUntouched(EntityIndex entity, ConstView live, ConstView spawned) const {
  // A matrix that is computed from a transform changes without any play.
  if (live.type == &TypeOf<MatrixComponent>()) {
    const ComponentStore& transforms = *editor_.storage.Find(TypeOf<TransformComponent>().id);
    if (transforms.Find(entity) != nullptr) return true;
  }
  return EqualWhenStored(live, spawned) && !IsSpared(entity, live.type);
}

bool Rebase::IsUntouched(EntityIndex entity, const Prefab::Part& part) const {
  const ComponentStore& store = StoreOf(editor_.storage, part);
  const ComponentType& type = store.type;
  void* cell = store.FindEnabled(entity);
  if (cell == nullptr || type.InstanceCount(cell) != part.instances.size()) return false;
  for (std::size_t i = 0; i < part.instances.size(); ++i) {
    const ConstView live = {type.Info(), type.Instance(cell, i)};
    if (!IsUntouched(entity, live, Bound(part.instances[i], old_handles_))) return false;
  }
  return true;
}

std::vector<std::size_t> Rebase::Locate(void* cell, const Prefab::Part& part) const {
  const ComponentType& type = StoreOf(editor_.storage, part).type;
  if (!type.IsMulti()) return {0};
  std::vector<Value> spawned;
  for (const Value& value : part.instances) spawned.push_back(Bound(value, old_handles_));
  std::vector<Value> live;
  for (std::size_t i = 0; i < type.InstanceCount(cell); ++i) {
    live.emplace_back(ConstView(type.Info(), type.Instance(cell, i)));
  }
  return AlignValues(spawned, live);
}

bool Rebase::IsStillNeeded(EntityIndex entity, const Edit& edit) const {
  const Prefab::Node& old_node = before_.nodes[old_numbers_[edit.number] - 1];
  bool needed = false;
  editor_.storage.ForEachComponent(entity, [&](const ComponentStore& other, void* /*cell*/) {
    const auto needs = editor_.context.schema.NeedsOf(other.type.Info());
    if (std::count(needs.begin(), needs.end(), edit.before->type) == 0) return;
    // If the template had that one too, it has dropped both.
    const Prefab::Part* part = old_node.PartOf(other.type.Info());
    needed |= part == nullptr || (occasion_ == Occasion::kLoad && !IsUntouched(entity, *part));
  });
  return needed;
}

bool Rebase::Follow(EntityIndex entity, Edit& edit) {
  edit.places.assign(edit.after != nullptr ? edit.after->instances.size() : 0, kUnpaired);
  void* cell = edit.before != nullptr ? edit.store->Find(entity) : nullptr;
  if (cell == nullptr || (edit.after == nullptr && IsStillNeeded(entity, edit))) return false;
  const ComponentStore& store = *edit.store;
  const bool reload = occasion_ == Occasion::kReload;
  const std::vector<std::size_t> places = Locate(cell, *edit.before);
  bool written = false;
  std::vector<std::size_t> dropped;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] == kUnpaired) continue;
    const View live = {store.type.Info(), store.type.Instance(cell, places[i])};
    const Value spawned = BoundLike(edit.before->instances[i], live);
    if (const std::size_t next = edit.successors[i]; next != kUnpaired) {
      edit.places[next] = places[i];
      written |= FollowEdit(live, spawned, Bound(edit.after->instances[next], handles_), reload);
    } else if (reload ||
               (store.FindEnabled(entity) != nullptr && IsUntouched(entity, live, spawned))) {
      dropped.push_back(places[i]);
    }
  }
  if (written) editor_.NoteWrite(entity, store);
  if (dropped.empty()) return written;
  std::sort(dropped.begin(), dropped.end());
  editor_.RemoveInstances(entity, store, dropped);
  for (std::size_t& place : edit.places) {
    if (place == kUnpaired) continue;
    place -= std::lower_bound(dropped.begin(), dropped.end(), place) - dropped.begin();
  }
  return true;
}

bool Rebase::Extend(EntityIndex entity, Edit& edit, std::vector<Arrival>& arrivals) {
  if (edit.added.empty()) return false;
  const ComponentStore& store = *edit.store;
  const void* cell = store.Find(entity);
  // What play has removed stays away, and what it has added stays as it is.
  const bool had_some = edit.added.size() < edit.places.size();
  if (cell == nullptr && IsSpared(entity, &store.type.Info())) return false;
  // A loaded list may be the template's own, kept by a build that lacked the type.
  const bool appends =
      store.type.IsMulti() && (occasion_ == Occasion::kReload || edit.before != nullptr);
  if (had_some ? cell == nullptr : cell != nullptr && !appends) return false;
  std::size_t count = cell != nullptr ? store.type.InstanceCount(cell) : 0;
  const auto handle_of = [&](std::size_t target) { return handles_[target]; };
  for (const std::size_t instance : edit.added) {
    PlacePart(editor_, entity, *edit.after, instance, handle_of, arrivals);
    edit.places[instance] = count++;
  }
  return true;
}

bool Rebase::SortInstances(EntityIndex entity, const Edit& edit, std::span<Arrival> arrivals) {
  if (edit.places.size() < 2) return false;
  std::vector<std::size_t> places = edit.places;
  std::erase(places, kUnpaired);
  if (std::is_sorted(places.begin(), places.end())) return false;
  const ComponentStore& store = *edit.store;
  auto* list = static_cast<MultiList*>(store.Find(entity));
  // Instances that were ignored in this frame have been moved behind the new ones.
  if (list->visible != list->size) return false;
  std::vector<std::size_t> sorted = places;
  std::sort(sorted.begin(), sorted.end());
  std::vector<std::size_t> destinations(list->size);
  std::iota(destinations.begin(), destinations.end(), 0);
  for (std::size_t i = 0; i < places.size(); ++i) destinations[places[i]] = sorted[i];
  store.type.Rearrange(*list, destinations);
  for (Arrival& arrival : arrivals) {
    if (arrival.store == &store) arrival.instance = destinations[arrival.instance];
  }
  editor_.NoteWrite(entity, store);
  return true;
}

void Rebase::Populate(std::uint32_t number, std::vector<Arrival>& arrivals) {
  const Prefab::Node& node = after_.nodes[number - 1];
  const auto handle_of = [&](std::size_t target) { return handles_[target]; };
  for (const Prefab::Part& part : node.parts) {
    PlacePart(editor_, IndexOf(handles_[number]), part, handle_of, arrivals);
  }
  if (occasion_ != Occasion::kReload) return;
  for (const Value& event : node.events) {
    editor_.queues.initializers.Push(handles_[number], Bound(event, handles_));
  }
}

void Rebase::Update(EntityIndex entity, std::span<Edit> edits, std::vector<Arrival>& arrivals) {
  bool changed = false;
  for (Edit& edit : edits) changed |= Reaches(edit) && Follow(entity, edit);
  const std::size_t earlier = arrivals.size();
  editor_.hooks.Collect(entity, true, arrivals);
  for (Edit& edit : edits) {
    if (!Reaches(edit)) continue;
    changed |= Extend(entity, edit, arrivals);
    changed |= SortInstances(entity, edit, std::span(arrivals).subspan(earlier));
  }
  if (!changed) arrivals.resize(earlier);
}

}  // namespace warren::detail
