#include "wire/node_keys.h"

#include <algorithm>
#include <utility>

#include "warren/introspection.h"
#include "warren/text.h"

namespace warren::net {

bool NodeKeys::Refresh() {
  const std::size_t revision = TemplateRevision(world_);
  if (std::exchange(revision_, revision) == revision) return false;
  tables_.clear();
  return true;
}

NodeKey NodeKeys::KeyOf(const std::string& name, std::size_t node) {
  const Table* table = TableOf(name);
  return table != nullptr && node < table->keys.size() ? table->keys[node] : 0;
}

std::optional<std::size_t> NodeKeys::NodeOf(const std::string& name, NodeKey key) {
  const Table* table = TableOf(name);
  if (table == nullptr || !table->nodes.contains(key)) return {};
  return table->nodes.at(key);
}

const NodeKeys::Table* NodeKeys::TableOf(const std::string& name) {
  if (const auto known = tables_.find(name); known != tables_.end()) return &known->second;
  const Template* source = FindTemplate(world_, name);
  if (source == nullptr) return nullptr;
  const std::vector<NodePatch>& nodes = source->patch.nodes;
  Table& table = tables_[name];
  const auto is_top = [](const NodePatch& node) { return node.parent == NodePatch::kTop; };
  const bool is_list = std::count_if(nodes.begin(), nodes.end(), is_top) > 1;
  std::unordered_map<std::string, std::size_t> namesakes;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const NodePatch& node = nodes[i];
    const std::string parent = is_top(node) ? "" : std::to_string(table.keys[node.parent]);
    const std::string path = Cat(parent, "/", node.name, "/");
    table.keys.push_back(i == 0 && !is_list ? 0 : TypeIdOf(Cat(path, namesakes[path]++)));
    table.nodes.emplace(table.keys.back(), i);
  }
  return &table;
}

}  // namespace warren::net
