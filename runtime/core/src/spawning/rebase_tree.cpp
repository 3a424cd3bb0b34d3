// The part of a rebase that reorders, creates and destroys entities.

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "lifecycle/editor.h"
#include "spawning/rebase.h"

namespace warren::detail {

bool Rebase::IsReordered(std::uint32_t number) const {
  std::uint32_t last = 0;
  for (const std::uint32_t child : after_.ChildrenOf(number)) {
    const std::uint32_t old_number = old_numbers_[child];
    if (old_number == 0 || before_.nodes[old_number - 1].bygone || HasMoved(child)) continue;
    if (old_number < std::exchange(last, old_number)) return true;
  }
  return false;
}

std::vector<EntityIndex> Rebase::StillUnder(std::uint32_t number, EntityIndex parent) const {
  std::vector<EntityIndex> own;
  for (const std::uint32_t child : after_.ChildrenOf(number)) {
    const EntityIndex entity = IndexOf(handles_[child]);
    if (entity != 0 && editor_.storage.GetEntities().ParentOf(entity) == parent)
      own.push_back(entity);
  }
  return own;
}

void Rebase::ReorderTops(EntityIndex parent) {
  // They close ranks instead of trading places, since their parent may hold any number of spawns.
  const Entities& entities = editor_.storage.GetEntities();
  const std::vector<EntityIndex> own = StillUnder(0, parent);
  for (std::size_t i = 1; i < own.size(); ++i) {
    const EntityIndex before = entities.LinksOf(own[i - 1]).next;
    if (before != own[i]) editor_.storage.SetParent(own[i], parent, before);
  }
}

void Rebase::Reorder(std::uint32_t number) {
  const Entities& entities = editor_.storage.GetEntities();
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
  for (const EntityIndex child : order) editor_.storage.SetParent(child, parent);
}

EntityIndex Rebase::FirstTop() const {
  for (const std::uint32_t top : before_.tops) {
    if (old_handles_[top + 1]) return IndexOf(old_handles_[top + 1]);
  }
  return 0;
}

EntityIndex Rebase::StartOfTops(EntityIndex parent) const {
  const std::vector<EntityIndex> own = StillUnder(0, parent);
  if (!own.empty()) return own.front();
  const EntityIndex first = FirstTop();
  return first != 0 && editor_.storage.GetEntities().ParentOf(first) == parent ? first : 0;
}

bool Rebase::HasMoved(std::uint32_t number) const {
  const std::uint32_t parent = after_.nodes[number - 1].links.parent;
  const std::uint32_t old_parent = before_.nodes[old_numbers_[number] - 1].links.parent;
  return (parent == 0) != (old_parent == 0) || new_numbers_[old_parent] != parent;
}

bool Rebase::CanFollowMove(std::uint32_t number, EntityIndex parent, EntityIndex top_parent) const {
  const Entities& entities = editor_.storage.GetEntities();
  const EntityIndex entity = IndexOf(handles_[number]);
  const std::uint32_t old_parent = before_.nodes[old_numbers_[number] - 1].links.parent;
  if (entity == 0 || entities.ParentOf(entity) !=
                         (old_parent != 0 ? IndexOf(old_handles_[old_parent]) : top_parent)) {
    return false;
  }
  while (parent != 0 && parent != entity) parent = entities.ParentOf(parent);
  return parent == 0;
}

bool Rebase::IsNew(std::uint32_t number, std::uint32_t spawn) const {
  if (old_numbers_[number] == 0) return !handles_[number];
  const Prefab::Node& old_node = before_.nodes[old_numbers_[number] - 1];
  return old_node.bygone && !handles_[number] &&
         !templates_.bygones.IsBuried({old_node.key, spawn});
}

void Rebase::CreateAndMove(std::uint32_t spawn, EntityIndex top_parent) {
  const Entities& entities = editor_.storage.GetEntities();
  // By node number, the last of its children so far that is still under it; 0 is for the top.
  std::vector<EntityIndex> last_child(handles_.size());
  for (std::uint32_t number = 1; number < handles_.size(); ++number) {
    const Prefab::Node& node = after_.nodes[number - 1];
    const EntityIndex parent =
        node.links.parent != 0 ? IndexOf(handles_[node.links.parent]) : top_parent;
    EntityIndex& previous = last_child[node.links.parent];
    const auto next_sibling = [&] {
      return previous != 0            ? entities.LinksOf(previous).next
             : node.links.parent != 0 ? entities.LinksOf(parent).first_child
                                      : StartOfTops(parent);
    };
    if (parent != 0 && IsNew(number, spawn)) {
      created_[number] = true;
      handles_[number] = editor_.CreateBefore(parent, next_sibling());
      editor_.storage.SetOrigin(IndexOf(handles_[number]), {node.key, spawn});
    } else if (parent != 0 && handles_[number] && old_numbers_[number] != 0 && HasMoved(number) &&
               CanFollowMove(number, parent, top_parent)) {
      const EntityIndex before = next_sibling();
      const EntityIndex moved = IndexOf(handles_[number]);
      editor_.storage.SetParent(moved, parent, before != moved ? before : 0);
    }
    const EntityIndex entity = IndexOf(handles_[number]);
    if (entity != 0 && entities.ParentOf(entity) == parent) previous = entity;
  }
}

bool Rebase::IsUntouched(EntityIndex entity, const Prefab::Node& node) const {
  const Entities& entities = editor_.storage.GetEntities();
  const bool moved = node.links.parent != 0 &&
                     entities.ParentOf(entity) != IndexOf(old_handles_[node.links.parent]);
  std::size_t count = 0;
  editor_.storage.ForEachComponent(entity, [&](const ComponentStore&, void*) { ++count; });
  return !moved && !entities.HasChildren(entity) && count == node.parts.size() &&
         std::all_of(node.parts.begin(), node.parts.end(),
                     [&](const Prefab::Part& part) { return IsUntouched(entity, part); });
}

void Rebase::RemoveDropped() {
  Storage& storage = editor_.storage;
  for (const std::uint32_t number : dropped_) {
    const EntityIndex entity = IndexOf(old_handles_[number]);
    if (entity == 0 || entity == kRootIndex) continue;
    if (occasion_ == Occasion::kLoad) {
      if (!IsSpared(entity, nullptr) && IsUntouched(entity, before_.nodes[number - 1])) {
        editor_.Destroy(entity);
      }
      continue;
    }
    // What play has put under it is not the template's to take away.
    while (const EntityIndex child = storage.GetEntities().LinksOf(entity).first_child) {
      storage.SetParent(child, storage.GetEntities().ParentOf(entity));
    }
    editor_.Destroy(entity);
  }
}

}  // namespace warren::detail
