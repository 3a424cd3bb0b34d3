#include "spawning/lineage.h"

namespace warren::detail {

void Lineage::Adopt(const std::shared_ptr<WorldPrefab>& prefab, const Succession& succession) {
  const auto& [old, match] = succession;
  current_[prefab->name] = prefab;
  for (std::size_t number = 1; number < match.successors.size(); ++number) {
    const std::uint32_t key = old->nodes[number - 1].key;
    meanings_[key] = {};
    if (const std::uint32_t next = match.successors[number]) prefab->nodes[next - 1].key = key;
  }
  for (std::uint32_t i = 0; i < prefab->nodes.size(); ++i) {
    std::uint32_t& key = prefab->nodes[i].key;
    if (key == 0) key = NewKey();
    meanings_[key] = {prefab.get(), i};
    history_ = MixHashes(history_, key);
  }
  history_ = MixHashes(history_, TypeIdOf(prefab->name));
}

std::shared_ptr<WorldPrefab> Lineage::Current(const std::string& name) const {
  const auto found = current_.find(name);
  return found != current_.end() ? found->second : nullptr;
}

}  // namespace warren::detail
