#include "spawning/rebase.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_set>
#include <utility>

#include "spawning/instance_match.h"
#include "spawning/template_values.h"
#include "warren/components.warren.h"
#include "warren/detail/fields.h"
#include "world/structure.h"
#include "world/world_state.h"

namespace warren::detail {

Rebase::Rebase(WorldState& world, const Prefab& before, const Prefab& after, Occasion occasion)
    : world_(world),
      before_(before),
      after_(after),
      occasion_(occasion),
      new_numbers_(before.nodes.size() + 1),
      old_numbers_(after.nodes.size() + 1) {
  for (std::uint32_t number = 1; number <= before.nodes.size(); ++number) {
    old_number_of_key_.emplace(before.nodes[number - 1].key, number);
  }
  for (std::uint32_t number = 1; number <= after.nodes.size(); ++number) {
    const auto found = old_number_of_key_.find(after.nodes[number - 1].key);
    if (found == old_number_of_key_.end()) {
      ++added_;
      continue;
    }
    old_numbers_[number] = found->second;
    new_numbers_[found->second] = number;
  }
  if (IsReordered(0)) reordered_.push_back(0);
  for (std::uint32_t number = 1; number <= after.nodes.size(); ++number) {
    if (old_numbers_[number] != 0) FindEdits(old_numbers_[number], number);
  }
  for (auto number = static_cast<std::uint32_t>(before.nodes.size()); number != 0; --number) {
    if (new_numbers_[number] == 0) dropped_.push_back(number);
  }
}

std::uint32_t Rebase::Family() const {
  return world_.templates.lineage.FamilyOf(before_.nodes.front().key);
}

void Rebase::FindEdits(std::uint32_t old_number, std::uint32_t number) {
  const Prefab::Node& old_node = before_.nodes[old_number - 1];
  const Prefab::Node& node = after_.nodes[number - 1];
  for (const Prefab::Part& part : old_node.parts) {
    if (node.PartOf(*part.store) == nullptr) AddEdit(number, &part, nullptr);
  }
  for (const Prefab::Part& part : node.parts) AddEdit(number, old_node.PartOf(*part.store), &part);
  if (IsReordered(number)) reordered_.push_back(number);
}

void Rebase::AddEdit(std::uint32_t number, const Prefab::Part* before, const Prefab::Part* after) {
  std::vector<Value> old_values = before != nullptr ? before->instances : std::vector<Value>();
  for (Value& value : old_values) {
    RemapReferences(value, [&](Entity reference) {
      if (!IsNodeReference(reference)) return reference;
      const std::uint32_t target = new_numbers_[reference.Bits()];
      return Entity::FromBits(target != 0 ? target : UINT32_MAX);
    });
  }
  const auto values = after != nullptr ? after->instances : std::span<const Value>();
  const auto equal = [](const Value& a, const Value& b) { return Equal(a, b); };
  if (std::equal(old_values.begin(), old_values.end(), values.begin(), values.end(), equal)) return;
  Edit& edit = edits_.emplace_back(Edit{number, before, after, MatchInstances(old_values, values)});
  const std::unordered_set<std::size_t> kept(edit.successors.begin(), edit.successors.end());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!kept.contains(i)) edit.added.push_back(i);
  }
}

bool Rebase::Reaches(const Edit& edit) const {
  const TypeInfo& type = (edit.after != nullptr ? edit.after : edit.before)->store->type.Info();
  return !replicas_ || (!type.replicate && &type != &TypeOf<Lifetime>());
}

std::vector<std::uint32_t> Rebase::ChildrenOf(std::uint32_t number) const {
  std::vector<std::uint32_t> children;
  if (number == 0) {
    for (const std::uint32_t top : after_.tops) children.push_back(top + 1);
    return children;
  }
  for (auto child = after_.nodes[number - 1].links.first_child; child != 0;
       child = after_.nodes[child - 1].links.next) {
    children.push_back(child);
  }
  return children;
}

bool Rebase::IsReordered(std::uint32_t number) const {
  std::uint32_t last = 0;
  for (const std::uint32_t child : ChildrenOf(number)) {
    const std::uint32_t old_number = old_numbers_[child];
    if (old_number != 0 && old_number < std::exchange(last, old_number)) return true;
  }
  return false;
}

Value Rebase::Bound(const Value& value, std::span<const Entity> handles) {
  Value bound = value;
  BindReferences(bound, handles);
  return bound;
}

Value Rebase::BoundLike(const Value& value, View live) const {
  std::vector<Entity> held;
  RemapReferences(live, [&](Entity reference) { return held.emplace_back(reference); });
  Value bound = value;
  std::size_t next = 0;
  RemapReferences(bound, [&](Entity reference) {
    const Entity counterpart = next < held.size() ? held[next++] : Entity();
    if (!IsNodeReference(reference)) return reference;
    const Entity handle = old_handles_[reference.Bits()];
    return handle || world_.storage.entities.Exists(counterpart) ? handle : counterpart;
  });
  return bound;
}

bool Rebase::IsUntouched(EntityIndex entity, const Prefab::Part& part) const {
  const ComponentType& type = part.store->type;
  void* cell = part.store->FindEnabled(entity);
  if (cell == nullptr || type.InstanceCount(cell) != part.instances.size()) return false;
  for (std::size_t i = 0; i < part.instances.size(); ++i) {
    const ConstView live = {type.Info(), type.Instance(cell, i)};
    if (!EqualWhenStored(live, Bound(part.instances[i], old_handles_))) return false;
  }
  return true;
}

bool Rebase::IsUntouched(EntityIndex entity, const Prefab::Node& node) const {
  const Entities& entities = world_.storage.entities;
  const bool moved = node.links.parent != 0 &&
                     entities.ParentOf(entity) != IndexOf(old_handles_[node.links.parent]);
  std::size_t count = 0;
  world_.storage.ForEachComponent(entity, [&](const ComponentStore&, void*) { ++count; });
  return !moved && !entities.HasChildren(entity) && count == node.parts.size() &&
         std::all_of(node.parts.begin(), node.parts.end(),
                     [&](const Prefab::Part& part) { return IsUntouched(entity, part); });
}

std::vector<EntityIndex> Rebase::StillUnder(std::uint32_t number, EntityIndex parent) const {
  std::vector<EntityIndex> own;
  for (const std::uint32_t child : ChildrenOf(number)) {
    const EntityIndex entity = IndexOf(handles_[child]);
    if (entity != 0 && world_.storage.entities.ParentOf(entity) == parent) own.push_back(entity);
  }
  return own;
}

void Rebase::ReorderTops(EntityIndex parent) {
  // They close ranks instead of trading places, since their parent may hold any number of spawns.
  Entities& entities = world_.storage.entities;
  const std::vector<EntityIndex> own = StillUnder(0, parent);
  for (std::size_t i = 1; i < own.size(); ++i) {
    entities.Unlink(own[i]);
    entities.Link(own[i], parent, entities.LinksOf(own[i - 1]).next);
  }
}

void Rebase::Reorder(std::uint32_t number) {
  const Entities& entities = world_.storage.entities;
  const EntityIndex parent = IndexOf(handles_[number]);
  if (parent == 0) return;
  const std::vector<EntityIndex> own = StillUnder(number, parent);
  // The template's children trade places among themselves, and play's keep theirs.
  const std::unordered_set<EntityIndex> is_own(own.begin(), own.end());
  std::vector<EntityIndex> order;
  auto next = own.begin();
  for (auto child = entities.LinksOf(parent).first_child; child != 0;
       child = entities.LinksOf(child).next) {
    order.push_back(is_own.contains(child) ? *next++ : child);
  }
  for (const EntityIndex child : order) world_.storage.SetParent(child, parent);
}

EntityIndex Rebase::FirstTop() const {
  for (const std::uint32_t top : before_.tops) {
    if (old_handles_[top + 1]) return IndexOf(old_handles_[top + 1]);
  }
  return 0;
}

EntityIndex Rebase::StartOfTops(EntityIndex parent) const {
  const std::vector<EntityIndex> own = StillUnder(0, parent);
  return own.empty() ? FirstTop() : own.front();
}

void Rebase::CreateAdded(std::uint32_t spawn, EntityIndex top_parent) {
  Entities& entities = world_.storage.entities;
  // By node number, the last of its children so far that is still under it; 0 is for the top.
  std::vector<EntityIndex> last_child(handles_.size());
  for (std::uint32_t number = 1; number < handles_.size(); ++number) {
    const Prefab::Node& node = after_.nodes[number - 1];
    const EntityIndex parent =
        node.links.parent != 0 ? IndexOf(handles_[node.links.parent]) : top_parent;
    EntityIndex& previous = last_child[node.links.parent];
    if (old_numbers_[number] == 0 && parent != 0) {
      entities.Allocate(&handles_[number], 1);
      const EntityIndex before = previous != 0            ? entities.LinksOf(previous).next
                                 : node.links.parent != 0 ? entities.LinksOf(parent).first_child
                                                          : StartOfTops(parent);
      world_.storage.Create(handles_[number], parent, before);
      entities.OriginOf(IndexOf(handles_[number])) = {node.key, spawn};
    }
    const EntityIndex entity = IndexOf(handles_[number]);
    if (entity != 0 && entities.ParentOf(entity) == parent) previous = entity;
  }
}

void Rebase::RemoveDropped(const std::unordered_set<EntityIndex>& spared) {
  Storage& storage = world_.storage;
  for (const std::uint32_t number : dropped_) {
    const EntityIndex entity = IndexOf(old_handles_[number]);
    if (entity == 0) continue;
    if (occasion_ == Occasion::kLoad) {
      storage.entities.OriginOf(entity) = {};
      if (!spared.contains(entity) && IsUntouched(entity, before_.nodes[number - 1]))
        storage.Destroy(entity);
      continue;
    }
    // What play has put under it is not the template's to take away.
    while (const EntityIndex child = storage.entities.LinksOf(entity).first_child) {
      storage.SetParent(child, storage.entities.ParentOf(entity));
    }
    world_.destruction.DestroyNow(entity);
  }
}

void Rebase::RemoveFrom(EntityIndex entity, ComponentStore& store,
                        std::span<const std::size_t> indices) {
  if (occasion_ == Occasion::kReload) return RemoveInstances(world_, entity, store, indices);
  void* cell = store.Find(entity);
  if (indices.size() != store.type.InstanceCount(cell)) {
    return store.type.EraseInstances(*static_cast<MultiList*>(cell), indices);
  }
  world_.lifetimes.Forget(store.entities.HandleOf(entity), store);
  world_.storage.Detach(entity, store);
}

std::vector<std::size_t> Rebase::Locate(void* cell, const Prefab::Part& part) const {
  const ComponentType& type = part.store->type;
  if (!type.IsMulti()) return {0};
  std::vector<Value> spawned;
  for (const Value& value : part.instances) spawned.push_back(Bound(value, old_handles_));
  std::vector<Value> live;
  for (std::size_t i = 0; i < type.InstanceCount(cell); ++i) {
    live.emplace_back(ConstView(type.Info(), type.Instance(cell, i)));
  }
  return MatchInstances(spawned, live);
}

bool Rebase::IsStillNeeded(EntityIndex entity, const Edit& edit) const {
  const Prefab::Node& old_node = before_.nodes[old_numbers_[edit.number] - 1];
  bool needed = false;
  world_.storage.ForEachComponent(entity, [&](const ComponentStore& other, void* /*cell*/) {
    if (std::count(other.needs.begin(), other.needs.end(), edit.before->store) == 0) return;
    // If the template had that one too, it has dropped both.
    const Prefab::Part* part = old_node.PartOf(other);
    needed |= part == nullptr || (occasion_ == Occasion::kLoad && !IsUntouched(entity, *part));
  });
  return needed;
}

bool Rebase::Follow(EntityIndex entity, Edit& edit) {
  edit.places.assign(edit.after != nullptr ? edit.after->instances.size() : 0, kNoInstance);
  void* cell = edit.before != nullptr ? edit.before->store->Find(entity) : nullptr;
  if (cell == nullptr || (edit.after == nullptr && IsStillNeeded(entity, edit))) return false;
  ComponentStore& store = *edit.before->store;
  const bool reload = occasion_ == Occasion::kReload;
  const std::vector<std::size_t> places = Locate(cell, *edit.before);
  bool written = false;
  std::vector<std::size_t> dropped;
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (places[i] == kNoInstance) continue;
    const View live = {store.type.Info(), store.type.Instance(cell, places[i])};
    const Value spawned = BoundLike(edit.before->instances[i], live);
    if (const std::size_t next = edit.successors[i]; next != kNoInstance) {
      edit.places[next] = places[i];
      written |= FollowEdit(live, spawned, Bound(edit.after->instances[next], handles_), reload);
    } else if (reload || (store.FindEnabled(entity) != nullptr && EqualWhenStored(live, spawned))) {
      dropped.push_back(places[i]);
    }
  }
  if (written && reload) world_.lifecycle.NoteWrite(entity, store);
  if (dropped.empty()) return written;
  std::sort(dropped.begin(), dropped.end());
  RemoveFrom(entity, store, dropped);
  for (std::size_t& place : edit.places) {
    if (place == kNoInstance) continue;
    place -= std::lower_bound(dropped.begin(), dropped.end(), place) - dropped.begin();
  }
  return true;
}

bool Rebase::Extend(EntityIndex entity, Edit& edit, std::vector<Arrival>& arrivals) {
  if (edit.added.empty()) return false;
  ComponentStore& store = *edit.after->store;
  const void* cell = store.Find(entity);
  // What play has removed stays away, and what it has added stays as it is.
  const bool had_some = edit.added.size() < edit.places.size();
  // A loaded list may be the template's own, kept by a build that lacked the type.
  const bool appends =
      store.type.IsMulti() && (occasion_ == Occasion::kReload || edit.before != nullptr);
  if (had_some ? cell == nullptr : cell != nullptr && !appends) return false;
  std::size_t count = cell != nullptr ? store.type.InstanceCount(cell) : 0;
  const auto handle_of = [&](std::size_t target) { return handles_[target]; };
  for (const std::size_t instance : edit.added) {
    PlacePart(world_, entity, *edit.after, instance, handle_of, arrivals);
    edit.places[instance] = count++;
  }
  return true;
}

bool Rebase::SortInstances(EntityIndex entity, const Edit& edit, std::span<Arrival> arrivals) {
  if (edit.places.size() < 2) return false;
  std::vector<std::size_t> places = edit.places;
  std::erase(places, kNoInstance);
  if (std::is_sorted(places.begin(), places.end())) return false;
  ComponentStore& store = *edit.after->store;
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
  if (occasion_ == Occasion::kReload) world_.lifecycle.NoteWrite(entity, store);
  return true;
}

void Rebase::Populate(std::uint32_t number, std::vector<Arrival>& arrivals) {
  const Prefab::Node& node = after_.nodes[number - 1];
  const auto handle_of = [&](std::size_t target) { return handles_[target]; };
  for (const Prefab::Part& part : node.parts) {
    PlacePart(world_, IndexOf(handles_[number]), part, handle_of, arrivals);
  }
  if (occasion_ != Occasion::kReload) return;
  for (const Value& event : node.events) {
    world_.initializers.Push(handles_[number], Bound(event, handles_));
  }
}

void Rebase::Update(EntityIndex entity, std::span<Edit> edits, std::vector<Arrival>& arrivals) {
  bool changed = false;
  for (Edit& edit : edits) changed |= Reaches(edit) && Follow(entity, edit);
  const std::size_t earlier = arrivals.size();
  world_.lifecycle.Collect(entity, true, arrivals);
  for (Edit& edit : edits) {
    if (!Reaches(edit)) continue;
    changed |= Extend(entity, edit, arrivals);
    changed |= SortInstances(entity, edit, std::span(arrivals).subspan(earlier));
  }
  if (!changed) arrivals.resize(earlier);
}

void Rebase::Apply(std::span<const EntityIndex> members, std::vector<Arrival>& arrivals, bool part,
                   const std::unordered_set<EntityIndex>& spared) {
  Entities& entities = world_.storage.entities;
  const std::uint32_t spawn = entities.OriginOf(members.front()).spawn;
  replicas_ = entities.OriginOf(members.front()).IsReplica();
  old_handles_.assign(new_numbers_.size(), {});
  handles_.assign(old_numbers_.size(), {});
  for (const EntityIndex member : members) {
    const auto found = old_number_of_key_.find(entities.OriginOf(member).key);
    if (found == old_number_of_key_.end()) {
      entities.OriginOf(member) = {};
      continue;
    }
    old_handles_[found->second] = entities.HandleOf(member);
    if (new_numbers_[found->second] != 0) {
      handles_[new_numbers_[found->second]] = entities.HandleOf(member);
    }
  }
  if (!replicas_) {
    const EntityIndex top_parent = part ? 0 : entities.ParentOf(FirstTop());
    for (const std::uint32_t number : reordered_) {
      number != 0 ? Reorder(number) : ReorderTops(top_parent);
    }
    if (added_ != 0) CreateAdded(spawn, top_parent);
    RemoveDropped(spared);
  }

  auto edit = edits_.begin();
  for (std::uint32_t number = 1; number < handles_.size(); ++number) {
    const auto first_edit = edit;
    while (edit != edits_.end() && edit->number == number) ++edit;
    const EntityIndex entity = IndexOf(handles_[number]);
    if (entity == 0) continue;
    if (old_numbers_[number] == 0) Populate(number, arrivals);
    if (first_edit != edit) Update(entity, {first_edit, edit}, arrivals);
  }
}

Status RebaseWorld(WorldState& world, std::span<Rebase> rebases, std::vector<Arrival>& arrivals) {
  std::unordered_map<std::uint32_t, Rebase*> by_family;
  for (Rebase& rebase : rebases) {
    if (rebase.ChangesAnything()) by_family.emplace(rebase.Family(), &rebase);
  }
  if (by_family.empty()) return {};

  // In the order of the tree, so that nothing depends on handles.
  std::vector<std::pair<Rebase*, std::vector<EntityIndex>>> spawns;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> index_of;
  const Entities& entities = world.storage.entities;
  std::size_t added = 0;
  for (EntityIndex entity = kRootIndex; entity != 0; entity = entities.Next(entity, kRootIndex)) {
    const Origin& origin = entities.OriginOf(entity);
    const auto rebase = by_family.find(world.templates.lineage.FamilyOf(origin.key));
    if (rebase == by_family.end()) continue;
    const auto [entry, first] =
        index_of.emplace(std::pair(rebase->first, origin.spawn), spawns.size());
    if (first) {
      spawns.emplace_back().first = rebase->second;
      added += origin.IsReplica() ? 0 : rebase->second->AddedCount();
    }
    spawns[entry->second].second.push_back(entity);
  }
  if (!world.HasRoomFor(added)) return world.RefuseMoreEntities();
  for (const auto& [rebase, members] : spawns) rebase->Apply(members, arrivals);
  return {};
}

}  // namespace warren::detail
