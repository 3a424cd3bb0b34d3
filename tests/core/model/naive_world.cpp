#include "core/model/naive_world.h"

#include <algorithm>

namespace kit::model {

NaiveWorld::NaiveWorld(Entity root) : nodes_{{root, Node()}}, all_{root} {}

void NaiveWorld::Create(Entity entity, Entity parent) {
  nodes_[entity] = {.parent = parent, .place = all_.size()};
  all_.push_back(entity);
  nodes_.at(parent).children.push_back(entity);
}

void NaiveWorld::Destroy(Entity entity) {
  std::erase(nodes_.at(nodes_.at(entity).parent).children, entity);
  for (const Entity member : Subtree(entity)) {
    const std::size_t place = nodes_.at(member).place;
    all_[place] = all_.back();
    nodes_.at(all_[place]).place = place;
    all_.pop_back();
    nodes_.erase(member);
  }
}

void NaiveWorld::Reset(Entity entity, Entity fresh) {
  const Entity parent = nodes_.at(entity).parent;
  Create(fresh, parent);
  std::vector<Entity>& siblings = nodes_.at(parent).children;
  std::swap(*std::find(siblings.begin(), siblings.end(), entity), siblings.back());
  Destroy(entity);
}

void NaiveWorld::SetParent(Entity entity, Entity parent) {
  std::erase(nodes_.at(nodes_.at(entity).parent).children, entity);
  nodes_.at(entity).parent = parent;
  nodes_.at(parent).children.push_back(entity);
}

void NaiveWorld::Rename(const Renaming& renaming) {
  std::unordered_map<Entity, Node> renamed;
  for (Entity& entity : all_) {
    Node node = std::move(nodes_.at(entity));
    for (Entity* handle : {&entity, &node.parent, &node.body}) renaming.Apply(*handle);
    for (Entity& child : node.children) renaming.Apply(child);
    renamed[entity] = std::move(node);
  }
  nodes_ = std::move(renamed);
}

std::vector<Entity> NaiveWorld::Ancestors(Entity entity) const {
  std::vector<Entity> ancestors;
  while ((entity = nodes_.at(entity).parent)) ancestors.push_back(entity);
  return ancestors;
}

std::vector<Entity> NaiveWorld::Subtree(Entity entity) const {
  std::vector<Entity> members;
  std::vector<Entity> stack = {entity};
  while (!stack.empty()) {
    members.push_back(stack.back());
    stack.pop_back();
    const std::vector<Entity>& children = nodes_.at(members.back()).children;
    stack.insert(stack.end(), children.rbegin(), children.rend());
  }
  return members;
}

bool NaiveWorld::IsInSubtree(Entity entity, Entity top) const {
  while (entity && entity != top) entity = nodes_.at(entity).parent;
  return entity == top;
}

const Instance* NaiveWorld::Find(Entity entity, Search search) const {
  const bool strict = search.from == From::kParents || search.from == From::kParentWith;
  Entity at = search.from == From::kRoot ? Root() : strict ? nodes_.at(entity).parent : entity;
  while (at) {
    const Node& node = nodes_.at(at);
    const Slot& wanted = node.slots[search.kind];
    const Slot& marker = node.slots[search.marker];
    const bool holds = wanted.Counts() && !(at == entity && wanted.hidden);
    const bool marked = marker.Counts() && !(at == entity && marker.hidden);
    const bool stops = search.from == From::kSelf ||
                       (search.from == From::kParentWith ? marked : holds) ||
                       (search.from == From::kUnder && marked);
    if (stops) return holds ? &wanted.instances.front() : nullptr;
    at = node.parent;
  }
  return nullptr;
}

void NaiveWorld::DisableHidden() {
  for (auto& [entity, node] : nodes_) {
    for (Slot& slot : node.slots) {
      if (slot.hidden) slot.enabled = slot.hidden = false;
    }
  }
}

void NaiveWorld::Expire(double time) {
  for (auto& [entity, node] : nodes_) {
    for (Slot& slot : node.slots) {
      std::erase_if(slot.instances, [&](const Instance& one) { return one.expiry <= time; });
      if (slot.instances.empty()) slot = {};
    }
  }
}

}  // namespace kit::model
