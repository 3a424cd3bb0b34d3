#include "spawning/lineage.h"

#include <utility>

namespace warren::detail {

std::uint32_t Lineage::KeyOf(std::uint32_t parent, std::string_view name, std::uint32_t ordinal) {
  const auto [entry, added] = by_path_.emplace(std::tuple(parent, name, ordinal), keys_.size());
  if (added) keys_.push_back({parent != 0 ? keys_[parent].family : entry->second});
  return entry->second;
}

void Lineage::GiveKeys(const std::string& name, std::vector<Prefab::Node>& nodes,
                       FunctionRef<std::string_view(std::size_t)> name_of) {
  if (nodes.empty()) return;
  // The first entity is the same one whatever it is called.
  const std::uint32_t family = nodes[0].key = KeyOf(0, name, 0);
  // The other top entities count as its children, with ordinals that no child can have.
  constexpr std::uint32_t kTopOrdinals = 1U << 31U;
  std::map<std::pair<std::uint32_t, std::string_view>, std::uint32_t> namesakes;
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    const std::uint32_t parent = nodes[i].links.parent;
    const std::uint32_t ordinal = namesakes[{parent, name_of(i)}]++;
    nodes[i].key = parent != 0 ? KeyOf(nodes[parent - 1].key, name_of(i), ordinal)
                               : KeyOf(family, name_of(i), kTopOrdinals + ordinal);
  }
}

void Lineage::GiveKeys(Prefab& prefab) {
  GiveKeys(prefab.source.name, prefab.nodes,
           [&](std::size_t i) -> std::string_view { return prefab.source.patch.nodes[i].name; });
}

void Lineage::Adopt(const std::shared_ptr<Prefab>& prefab) {
  if (const std::shared_ptr<Prefab> old = std::exchange(current_[prefab->source.name], prefab)) {
    for (const Prefab::Node& node : old->nodes) keys_[node.key].meaning = {};
  }
  GiveKeys(*prefab);
  for (std::uint32_t i = 0; i < prefab->nodes.size(); ++i) {
    keys_[prefab->nodes[i].key].meaning = {prefab.get(), i};
  }
}

std::shared_ptr<Prefab> Lineage::Current(const std::string& name) const {
  const auto found = current_.find(name);
  return found != current_.end() ? found->second : nullptr;
}

}  // namespace warren::detail
