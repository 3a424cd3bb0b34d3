#include "spawning/rebase.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "lifecycle/editor.h"
#include "spawning/template_values.h"
#include "warren/detail/alignment.h"
#include "warren/fields.h"

namespace warren::detail {

Rebase::Rebase(Editor& editor, const TemplateLibrary& templates, const Prefab& before,
               const Prefab& after, const NodeMatch& match, Occasion occasion)
    : editor_(editor),
      templates_(templates),
      before_(before),
      after_(after),
      occasion_(occasion),
      new_numbers_(match.successors),
      old_numbers_(after.nodes.size() + 1),
      added_(after.nodes.size()) {
  for (std::uint32_t number = 1; number <= before.nodes.size(); ++number) {
    if (new_numbers_[number] == 0) continue;
    old_numbers_[new_numbers_[number]] = number;
    if (!before.nodes[number - 1].bygone) --added_;
  }
  if (IsReordered(0)) reordered_.push_back(0);
  for (std::uint32_t number = 1; number <= after.nodes.size(); ++number) {
    if (old_numbers_[number] != 0) FindEdits(old_numbers_[number], number);
  }
  for (auto number = static_cast<std::uint32_t>(before.nodes.size()); number != 0; --number) {
    if (new_numbers_[number] == 0 && !before.nodes[number - 1].bygone) dropped_.push_back(number);
  }
}

void Rebase::FindEdits(std::uint32_t old_number, std::uint32_t number) {
  const Prefab::Node& old_node = before_.nodes[old_number - 1];
  const Prefab::Node& node = after_.nodes[number - 1];
  for (const Prefab::Part& part : old_node.parts) {
    if (node.PartOf(*part.type) == nullptr) AddEdit(number, &part, nullptr);
  }
  for (const Prefab::Part& part : node.parts) AddEdit(number, old_node.PartOf(*part.type), &part);
  if (IsReordered(number)) reordered_.push_back(number);
  any_moved_ = any_moved_ || HasMoved(number);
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
  const ComponentStore& store = StoreOf(editor_.storage, after != nullptr ? *after : *before);
  Edit& edit =
      edits_.emplace_back(Edit{number, &store, before, after, AlignValues(old_values, values)});
  const std::unordered_set<std::size_t> kept(edit.successors.begin(), edit.successors.end());
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!kept.contains(i)) edit.added.push_back(i);
  }
}

void Rebase::Apply(std::span<const Member> members, std::vector<Arrival>& arrivals, bool part,
                   const Spared* spared) {
  const Entities& entities = editor_.storage.GetEntities();
  const Origin origin = entities.OriginOf(members.front().entity);
  kept_ = IsKept(origin);
  spared_ = spared;
  const Editor::Unannounced scope(editor_, occasion_ == Occasion::kLoad);
  old_handles_.assign(new_numbers_.size(), {});
  handles_.assign(old_numbers_.size(), {});
  for (const auto& [entity, number] : members) {
    old_handles_[number] = entities.HandleOf(entity);
    if (new_numbers_[number] != 0) handles_[new_numbers_[number]] = old_handles_[number];
  }
  for (const auto& [spawn, number, entity] : adopted_) {
    if (spawn != origin.spawn || handles_[number]) continue;
    handles_[number] = entity;
    editor_.storage.SetOrigin(IndexOf(entity), {after_.nodes[number - 1].key, spawn});
  }
  created_.assign(handles_.size(), false);
  if (!kept_) {
    const EntityIndex top_parent = part ? 0 : entities.ParentOf(FirstTop());
    for (const std::uint32_t number : reordered_) {
      number != 0 ? Reorder(number) : ReorderTops(top_parent);
    }
    if (added_ != 0 || any_moved_) CreateAndMove(origin.spawn, top_parent);
    RemoveDropped();
  }

  auto edit = edits_.begin();
  for (std::uint32_t number = 1; number < handles_.size(); ++number) {
    const auto first_edit = edit;
    while (edit != edits_.end() && edit->number == number) ++edit;
    const EntityIndex entity = IndexOf(handles_[number]);
    if (entity == 0) continue;
    if (created_[number]) {
      Populate(number, arrivals);
    } else if (first_edit != edit) {
      Update(entity, {first_edit, edit}, arrivals);
    }
  }
}

bool Rebase::IsSpared(EntityIndex entity, const TypeInfo* type) const {
  if (spared_ == nullptr) return false;
  const auto found = spared_->lower_bound({entity, type});
  return found != spared_->end() && found->first == entity &&
         (type == nullptr || found->second == type);
}

Result<Spawns> FindSpawns(Editor& editor, std::span<Rebase> rebases) {
  // By key, a rebase and the node's number in its old version.
  std::unordered_map<std::uint32_t, std::pair<Rebase*, std::uint32_t>> nodes;
  for (Rebase& rebase : rebases) {
    if (!rebase.ChangesAnything()) continue;
    std::uint32_t number = 0;
    for (const Prefab::Node& node : rebase.Before().nodes) nodes[node.key] = {&rebase, ++number};
  }
  Spawns spawns;
  if (nodes.empty()) return spawns;

  // In the order of the tree, so that nothing depends on handles.
  std::map<std::pair<const Rebase*, std::uint32_t>, std::size_t> index_of;
  const Entities& entities = editor.storage.GetEntities();
  std::size_t added = 0;
  for (EntityIndex entity = kRootIndex; entity != 0; entity = entities.Next(entity, kRootIndex)) {
    const Origin& origin = entities.OriginOf(entity);
    const auto found = nodes.find(origin.key);
    if (found == nodes.end()) continue;
    const auto [rebase, number] = found->second;
    const auto [entry, first] = index_of.emplace(std::pair(rebase, origin.spawn), spawns.size());
    if (first) {
      spawns.emplace_back().first = rebase;
      added += IsKept(origin) ? 0 : rebase->AddedCount();
    }
    spawns[entry->second].second.push_back({entity, number});
  }
  if (!editor.storage.HasRoomFor(added)) return editor.context.RefuseMoreEntities();
  return spawns;
}

}  // namespace warren::detail
