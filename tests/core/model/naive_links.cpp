#include "core/model/naive_links.h"

#include <algorithm>

namespace kit::model {

int NaiveLinks::Create(int parent) {
  nodes[++last].parent = parent;
  nodes[parent].children.push_back(last);
  return last;
}

void NaiveLinks::Destroy(int entity) {
  while (!nodes[entity].children.empty()) Destroy(nodes[entity].children.back());
  std::erase(nodes[nodes[entity].parent].children, entity);
  nodes.erase(entity);
}

bool NaiveLinks::SetParent(int entity, int parent) {
  for (int above = parent; above != 0; above = nodes[above].parent) {
    if (above == entity) return false;
  }
  std::erase(nodes[nodes[entity].parent].children, entity);
  nodes[nodes[entity].parent = parent].children.push_back(entity);
  return true;
}

void NaiveLinks::CleanUp() {
  const auto is_stale = [&](int target) { return target != 0 && !nodes.contains(target); };
  const auto has_lost = [&](const LinkedNode& node, LinkKind kind) {
    const auto& link = node.links[kind];
    return link && is_stale(link->targets.front());
  };
  for (auto node = nodes.begin(); node != nodes.end(); ++node) {
    if (!has_lost(node->second, kOwned)) continue;
    Destroy(node->first);
    node = nodes.begin();
  }
  for (auto& [id, node] : nodes) {
    if (has_lost(node, kAim)) node.links[kAim].value().targets = {0};
    if (has_lost(node, kLeash)) node.links[kLeash].reset();
    if (auto& squad = node.links[kSquad]) std::erase_if(squad->targets, is_stale);
    if (auto& bonds = node.links[kBond]) {
      std::erase_if(bonds->targets, is_stale);
      if (bonds->targets.empty()) bonds.reset();
    }
  }
}

std::vector<int> NaiveLinks::Targets(int entity, LinkKind kind) const {
  const auto& link = nodes.at(entity).links[kind];
  std::vector<int> targets = link && link->enabled ? link->targets : std::vector<int>();
  std::erase_if(targets, [&](int target) { return !nodes.contains(target); });
  return targets;
}

std::vector<int> NaiveLinks::Referrers(int entity, LinkKind kind) const {
  std::vector<int> referrers;
  for (const auto& [id, node] : nodes) {
    const auto& link = node.links[kind];
    if (link && link->enabled &&
        std::count(link->targets.begin(), link->targets.end(), entity) != 0)
      referrers.push_back(id);
  }
  return referrers;
}

std::vector<int> NaiveLinks::Weights(const std::vector<int>& entities) const {
  std::vector<int> weights;
  for (const int entity : entities) {
    if (const std::optional<int>& weight = nodes.at(entity).weight) weights.push_back(*weight);
  }
  return weights;
}

int NaiveLinks::TotalOf(int entity) const {
  int total = nodes.at(entity).weight.value_or(0);
  for (const int child : nodes.at(entity).children) total += TotalOf(child);
  return total;
}

LinkSightings NaiveLinks::Sightings() const {
  LinkSightings seen;
  for (const auto& [id, node] : nodes) {
    const std::vector<int> prey = Weights(Targets(id, kAim));
    if (!prey.empty()) seen["prey"][id] = seen["query"][id] = prey;
    seen["watched"][id] = Weights(Targets(id, kWatch));
    seen["squad"][id] = Weights(Targets(id, kSquad));
    seen["hunters"][id] = Weights(Referrers(id, kAim));
    seen["leaders"][id] = Referrers(id, kSquad);
    seen["parts"][id] = Weights(node.children);
    if (Referrers(id, kLeash).empty()) seen["free"][id] = {};
    std::vector<int>& bonds = seen["bonds"][id];
    for (const int other : Referrers(id, kBond)) {
      for (const int target : Targets(other, kBond)) {
        if (target == id) bonds.push_back(other);
      }
    }
    std::vector<int>& above = seen["above"][id];
    std::vector<int>& hub = seen["hub"][id];
    for (const int target : Targets(id, kLeash)) {
      for (int each = target; each != 0 && above.empty(); each = nodes.at(each).parent)
        above = Weights({each});
      int each = nodes.at(target).parent;
      while (each != 0 && !nodes.at(each).hub) each = nodes.at(each).parent;
      if (const auto mark = each != 0 ? nodes.at(each).mark : std::nullopt) hub = {*mark};
    }
  }
  return seen;
}

}  // namespace kit::model
