#include "spawning/rebase.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "spawning/patch_check.h"
#include "spawning/spawn_plan.h"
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
  for (std::uint32_t number = 1; number <= after.nodes.size(); ++number) {
    if (old_numbers_[number] != 0) FindEdits(old_numbers_[number], number);
  }
  for (auto number = static_cast<std::uint32_t>(before.nodes.size()); number != 0; --number) {
    if (new_numbers_[number] == 0) dropped_.push_back(number);
  }
}

void Rebase::FindEdits(std::uint32_t old_number, std::uint32_t number) {
  const Prefab::Node& old_node = before_.nodes[old_number - 1];
  const Prefab::Node& node = after_.nodes[number - 1];
  for (const Prefab::Part& part : old_node.parts) {
    if (node.PartOf(*part.store) == nullptr) edits_.push_back({number, &part, nullptr});
  }
  for (const Prefab::Part& part : node.parts) {
    const Prefab::Part* old_part = old_node.PartOf(*part.store);
    if (old_part == nullptr || !SamePart(*old_part, part)) {
      edits_.push_back({number, old_part, &part});
    }
  }
}

bool Rebase::SamePart(const Prefab::Part& before, const Prefab::Part& after) const {
  const auto renumber = [&](Entity reference) {
    if (!IsNodeReference(reference)) return reference;
    const std::uint32_t number = new_numbers_[reference.Bits()];
    return Entity::FromBits(number != 0 ? number : UINT32_MAX);
  };
  return std::equal(before.instances.begin(), before.instances.end(), after.instances.begin(),
                    after.instances.end(), [&](Value old_value, const Value& value) {
                      RemapReferences(old_value, renumber);
                      return Equal(old_value, value);
                    });
}

Value Rebase::Bound(const Value& value, std::span<const Entity> handles) {
  Value bound = value;
  BindReferences(bound, handles);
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
  bool untouched = !world_.storage.entities.HasChildren(entity);
  world_.storage.ForEachComponent(entity, [&](const ComponentStore& store, void* /*cell*/) {
    const Prefab::Part* part = node.PartOf(store);
    untouched = untouched && part != nullptr && IsUntouched(entity, *part);
  });
  return untouched;
}

void Rebase::CreateAdded(std::uint32_t spawn) {
  Entities& entities = world_.storage.entities;
  // By node number, the last of its children so far that is still under it; 0 is for the top.
  std::vector<EntityIndex> last_child(handles_.size());
  for (std::uint32_t number = 1; number < handles_.size(); ++number) {
    const Prefab::Node& node = after_.nodes[number - 1];
    const EntityIndex parent = node.links.parent != 0 ? IndexOf(handles_[node.links.parent])
                                                      : entities.ParentOf(IndexOf(handles_[1]));
    EntityIndex& previous = last_child[node.links.parent];
    if (old_numbers_[number] == 0 && parent != 0) {
      entities.Allocate(&handles_[number], 1);
      world_.storage.Create(
          handles_[number], parent,
          previous != 0 ? entities.LinksOf(previous).next : entities.LinksOf(parent).first_child);
      entities.OriginOf(IndexOf(handles_[number])) = {node.key, spawn};
    }
    const EntityIndex entity = IndexOf(handles_[number]);
    if (entity != 0 && entities.ParentOf(entity) == parent) previous = entity;
  }
}

void Rebase::RemoveDropped() {
  Storage& storage = world_.storage;
  for (const std::uint32_t number : dropped_) {
    const EntityIndex entity = IndexOf(old_handles_[number]);
    if (entity == 0) continue;
    if (occasion_ == Occasion::kLoad) {
      storage.entities.OriginOf(entity) = {};
      if (entity != spared_ && IsUntouched(entity, before_.nodes[number - 1]))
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

void Rebase::RemoveFrom(EntityIndex entity, ComponentStore& store, std::size_t first,
                        std::size_t end) {
  std::vector<std::size_t> indices(end - first);
  std::iota(indices.begin(), indices.end(), first);
  if (occasion_ == Occasion::kReload) return RemoveInstances(world_, entity, store, indices);
  void* cell = store.Find(entity);
  if (indices.size() != store.type.InstanceCount(cell)) {
    return store.type.EraseInstances(*static_cast<MultiList*>(cell), indices);
  }
  world_.lifetimes.Forget(store.entities.HandleOf(entity), store);
  world_.storage.Detach(entity, store);
}

bool Rebase::Follow(EntityIndex entity, const Edit& edit) {
  if (edit.before == nullptr) return false;
  ComponentStore& store = *edit.before->store;
  void* cell = store.Find(entity);
  // A multi component's instances are taken to be the template's, and then those that play added.
  const std::size_t old_count = edit.before->instances.size();
  if (cell == nullptr || store.type.InstanceCount(cell) < old_count) return false;
  const std::size_t kept =
      edit.after != nullptr ? std::min(old_count, edit.after->instances.size()) : 0;
  const bool shrinks =
      kept < old_count && (occasion_ == Occasion::kReload || IsUntouched(entity, *edit.before));

  bool written = false;
  for (std::size_t i = 0; i < kept; ++i) {
    written =
        FollowEdit({store.type.Info(), store.type.Instance(cell, i)},
                   Bound(edit.before->instances[i], old_handles_),
                   Bound(edit.after->instances[i], handles_), occasion_ == Occasion::kReload) ||
        written;
  }
  if (written && occasion_ == Occasion::kReload) world_.lifecycle.NoteWrite(entity, store);
  if (shrinks) RemoveFrom(entity, store, kept, old_count);
  return written || shrinks;
}

void Rebase::Place(EntityIndex entity, const Prefab::Part& part, std::size_t first,
                   std::vector<Arrival>& arrivals) {
  for (std::size_t i = first; i < part.instances.size(); ++i) {
    Value value = Bound(part.instances[i], handles_);
    part.store->type.MoveInstance(PlaceInstance(world_, entity, *part.store, kNever, arrivals),
                                  value.Data());
  }
}

bool Rebase::Extend(EntityIndex entity, const Edit& edit, std::vector<Arrival>& arrivals) {
  if (edit.after == nullptr) return false;
  const ComponentStore& store = *edit.after->store;
  const bool present = store.Find(entity) != nullptr;
  const std::size_t first = edit.before != nullptr ? edit.before->instances.size() : 0;
  // What play has removed stays away, and what it has added stays as it is.
  const bool blocked = first != 0 ? !present : present && !store.type.IsMulti();
  if (blocked || first >= edit.after->instances.size()) return false;
  Place(entity, *edit.after, first, arrivals);
  return true;
}

void Rebase::Apply(std::span<const EntityIndex> members, std::vector<Arrival>& arrivals) {
  Entities& entities = world_.storage.entities;
  const std::uint32_t spawn = entities.OriginOf(members.front()).spawn;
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
  if (added_ != 0) CreateAdded(spawn);
  RemoveDropped();

  auto edit = edits_.begin();
  for (std::uint32_t number = 1; number < handles_.size(); ++number) {
    const auto first_edit = edit;
    while (edit != edits_.end() && edit->number == number) ++edit;
    const EntityIndex entity = IndexOf(handles_[number]);
    if (entity == 0 || (first_edit == edit && old_numbers_[number] != 0)) continue;
    if (old_numbers_[number] == 0) {
      const Prefab::Node& node = after_.nodes[number - 1];
      for (const Prefab::Part& part : node.parts) Place(entity, part, 0, arrivals);
      for (std::size_t i = 0; i < node.events.size() && occasion_ == Occasion::kReload; ++i) {
        world_.initializers.Push(handles_[number], Bound(node.events[i], handles_));
      }
      continue;
    }
    bool changed = false;
    for (auto each = first_edit; each != edit; ++each) changed = Follow(entity, *each) || changed;
    const std::size_t earlier = arrivals.size();
    world_.lifecycle.Collect(entity, true, arrivals);
    for (auto each = first_edit; each != edit; ++each) {
      changed = Extend(entity, *each, arrivals) || changed;
    }
    if (!changed) arrivals.resize(earlier);
  }
}

Status RebaseSubtree(WorldState& world, EntityIndex top, std::span<Rebase> rebases,
                     std::vector<Arrival>& arrivals) {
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
  for (EntityIndex entity = top; entity != 0; entity = entities.Next(entity, top)) {
    const Origin& origin = entities.OriginOf(entity);
    const auto rebase = by_family.find(world.templates.lineage.FamilyOf(origin.key));
    if (rebase == by_family.end()) continue;
    const auto [entry, first] =
        index_of.emplace(std::pair(rebase->first, origin.spawn), spawns.size());
    if (first) {
      spawns.emplace_back().first = rebase->second;
      added += rebase->second->AddedCount();
    }
    spawns[entry->second].second.push_back(entity);
  }
  if (!world.HasRoomFor(added)) return world.RefuseMoreEntities();
  for (const auto& [rebase, members] : spawns) rebase->Apply(members, arrivals);
  return {};
}

}  // namespace warren::detail
