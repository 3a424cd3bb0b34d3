#include "spawning/bygones.h"

#include <unordered_map>
#include <unordered_set>

#include "spawning/node_contents.h"
#include "spawning/template_values.h"

namespace warren::detail {

void Bygones::Remember(Prefab& saved, const Prefab& current, const NodeMatch& match,
                       const std::vector<bool>& passed_over, const TypeInfo* identifier) {
  const std::string& template_name = current.name;
  std::vector<Content> contents;
  std::map<Identity, std::size_t> equals;
  std::vector<std::uint32_t> unmatched;
  for (std::uint32_t i = 0; i < saved.nodes.size(); ++i) {
    Prefab::Node& node = saved.nodes[i];
    if (const std::uint32_t successor = match.successors[i + 1]) {
      node.key = current.nodes[successor - 1].key;
      continue;
    }
    if (passed_over[i + 1]) continue;
    if (contents.empty()) contents = ContentsOf(saved, identifier);
    const std::uint32_t parent_key =
        node.links.parent != 0 ? saved.nodes[node.links.parent - 1].key : 0;
    Identity identity = {template_name, parent_key, std::string(saved.NameOf(i)),
                         contents[i + 1].Digest(), 0};
    std::get<std::tuple_size_v<Identity> - 1>(identity) = equals[identity]++;
    std::uint32_t& key = keys_[identity];
    if (key == 0 || lineage_.MeaningOf(key).prefab != nullptr) key = lineage_.NewKey();
    node.key = key;
    nodes_.insert_or_assign(
        key, Node{template_name, parent_key, node.name, node.renamed_from, node.parts});
    by_template_[template_name].insert(key);
    unmatched.push_back(key);
  }
  const auto key_of = [&](std::size_t number) {
    return Entity::FromBits(saved.nodes[number - 1].key);
  };
  for (const std::uint32_t key : unmatched) RenumberReferences(nodes_.at(key).parts, key_of);
}

const WorldPrefab* Bygones::TemplateOf(std::uint32_t key) const {
  const auto found = nodes_.find(key);
  if (found == nodes_.end() || lineage_.MeaningOf(key).prefab != nullptr) return nullptr;
  return lineage_.Current(found->second.template_name).get();
}

std::uint32_t Bygones::ParentOf(std::uint32_t key) const {
  const auto found = nodes_.find(key);
  return found != nodes_.end() ? found->second.parent_key : 0;
}

std::set<std::uint32_t> Bygones::KeysOf(const Prefab& current) const {
  const auto found = by_template_.find(current.name);
  return found != by_template_.end() && !current.nodes.empty() ? found->second
                                                               : std::set<std::uint32_t>();
}

std::unique_ptr<Prefab> Bygones::Recall(const Prefab& current, std::set<std::uint32_t> keys) const {
  auto prefab = std::make_unique<Prefab>(current);
  std::unordered_map<std::size_t, std::uint32_t> numbers = {{0, 0}};
  for (const Prefab::Node& node : current.nodes) numbers.emplace(node.key, numbers.size());
  // Going down, this meets the ancestors that it adds.
  for (auto key = keys.end(); key != keys.begin();) {
    const std::uint32_t parent_key = nodes_.at(*--key).parent_key;
    if (nodes_.contains(parent_key)) keys.insert(parent_key);
  }
  for (const std::uint32_t key : keys) {
    const Node& node = nodes_.at(key);
    // A reload may have brought it back, or taken its parent away.
    if (numbers.contains(key) || !numbers.contains(node.parent_key)) continue;
    Prefab::Node& recalled = prefab->AddNode(numbers.at(node.parent_key));
    recalled.key = key;
    recalled.bygone = true;
    recalled.parts = node.parts;
    recalled.name = node.name;
    recalled.renamed_from = node.renamed_from;
    numbers.emplace(key, prefab->nodes.size());
  }
  if (current.IsExcerpt()) prefab->places.resize(prefab->nodes.size());
  const auto number_of = [&](std::size_t key) { return Entity::FromBits(numbers[key]); };
  for (Prefab::Node& node : std::span(prefab->nodes).subspan(current.nodes.size()))
    RenumberReferences(node.parts, number_of);
  return prefab;
}

std::vector<std::uint32_t> Bygones::BuriedIn(std::uint32_t spawn) const {
  std::vector<std::uint32_t> keys;
  for (auto grave = buried_.lower_bound({spawn, 0});
       grave != buried_.end() && grave->first == spawn; ++grave) {
    keys.push_back(grave->second);
  }
  return keys;
}

void Bygones::Sweep(const Entities& entities) {
  constexpr std::size_t kSlotsPerGrave = 16;
  if (buried_.size() <= 2 * buried_after_sweep_ + entities.SlotCount() / kSlotsPerGrave) return;
  std::unordered_set<std::uint32_t> spawns;
  for (EntityIndex entity = kRootIndex; entity != 0; entity = entities.Next(entity, kRootIndex)) {
    if (entities.OriginOf(entity).key != 0) spawns.insert(entities.OriginOf(entity).spawn);
  }
  std::erase_if(buried_, [&](const auto& grave) { return !spawns.contains(grave.first); });
  buried_after_sweep_ = buried_.size();
}

}  // namespace warren::detail
