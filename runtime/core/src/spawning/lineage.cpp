#include "spawning/lineage.h"

#include <unordered_set>
#include <utility>

namespace warren::detail {

std::uint32_t Lineage::KeyOf(std::uint32_t parent, std::string_view name, std::uint32_t ordinal) {
  const auto [entry, added] = by_path_.emplace(std::tuple(parent, name, ordinal), keys_.size());
  if (added) keys_.push_back({parent != 0 ? keys_[parent].family : entry->second});
  return entry->second;
}

void Lineage::GiveTopKeys(Prefab& prefab) {
  const std::shared_ptr<Prefab> current = Current(prefab.source.name);
  // The only top entity is the same one whatever it is called.
  if (current != nullptr && current->tops.size() == 1 && prefab.tops.size() == 1) {
    prefab.nodes.front().key = current->nodes.front().key;
    return;
  }
  // So a top's key may have been made for another name, and only the current version can tell.
  std::multimap<std::string_view, std::uint32_t> unclaimed;
  std::unordered_set<std::uint32_t> in_use;
  for (std::size_t i = 0; current != nullptr && i < current->tops.size(); ++i) {
    const std::uint32_t top = current->tops[i];
    unclaimed.emplace(current->NameOf(top), current->nodes[top].key);
    in_use.insert(current->nodes[top].key);
  }
  const std::uint32_t family = KeyOf(0, prefab.source.name, 0);
  std::map<std::string_view, std::uint32_t> ordinals;
  for (const std::uint32_t top : prefab.tops) {
    const std::string_view name = prefab.NameOf(top);
    std::uint32_t& key = prefab.nodes[top].key;
    const auto namesake = unclaimed.lower_bound(name);
    if (namesake != unclaimed.end() && namesake->first == name) {
      key = unclaimed.extract(namesake).mapped();
      continue;
    }
    key = KeyOf(family, name, ordinals[name]++);
    while (in_use.contains(key)) key = KeyOf(family, name, ordinals[name]++);
  }
}

void Lineage::GiveKeys(Prefab& prefab) {
  GiveTopKeys(prefab);
  std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> namesakes;
  for (std::uint32_t i = 0; i < prefab.nodes.size(); ++i) {
    const std::uint32_t parent = prefab.nodes[i].links.parent;
    if (parent == 0) continue;
    const std::string_view name = prefab.NameOf(i);
    prefab.nodes[i].key = KeyOf(prefab.nodes[parent - 1].key, name, namesakes[{parent, name}]++);
  }
}

void Lineage::Adopt(const std::shared_ptr<Prefab>& prefab) {
  GiveKeys(*prefab);
  if (const std::shared_ptr<Prefab> old = std::exchange(current_[prefab->source.name], prefab)) {
    for (const Prefab::Node& node : old->nodes) keys_[node.key].meaning = {};
  }
  for (std::uint32_t i = 0; i < prefab->nodes.size(); ++i) {
    keys_[prefab->nodes[i].key].meaning = {prefab.get(), i};
  }
}

std::shared_ptr<Prefab> Lineage::Current(const std::string& name) const {
  const auto found = current_.find(name);
  return found != current_.end() ? found->second : nullptr;
}

}  // namespace warren::detail
