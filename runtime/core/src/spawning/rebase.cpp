#include "spawning/rebase.h"

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "spawning/instance_match.h"
#include "spawning/template_values.h"
#include "warren/detail/fields.h"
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
