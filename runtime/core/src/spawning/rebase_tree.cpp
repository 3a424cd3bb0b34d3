// The part of a rebase that reorders, creates and destroys entities.

#include <algorithm>
#include <utility>

#include "spawning/rebase.h"
#include "world/world_state.h"

namespace warren::detail {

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

}  // namespace warren::detail
