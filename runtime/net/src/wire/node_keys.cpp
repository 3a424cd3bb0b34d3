#include "wire/node_keys.h"

#include <algorithm>

#include "warren/detail/inspection.h"
#include "warren/detail/text.h"

namespace warren::net {

bool NodeKeys::Refresh() {
  const auto is_replaced = [&](const auto& entry) {
    const std::vector<NodePatch>& now = detail::FindTemplate(world_, entry.first)->patch.nodes;
    return now.data() != entry.second.source.data() || now.size() != entry.second.source.size();
  };
  return std::erase_if(tables_, is_replaced) != 0;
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
  const Template* source = detail::FindTemplate(world_, name);
  if (source == nullptr) return nullptr;
  Table& table = tables_.emplace(name, Table{source->patch.nodes, {}}).first->second;
  const auto is_top = [](const NodePatch& node) { return node.parent == NodePatch::kTop; };
  const bool is_list = std::count_if(table.source.begin(), table.source.end(), is_top) > 1;
  std::unordered_map<std::string, std::size_t> namesakes;
  for (std::size_t i = 0; i < table.source.size(); ++i) {
    const NodePatch& node = table.source[i];
    const std::string parent = is_top(node) ? "" : std::to_string(table.keys[node.parent]);
    const std::string path = detail::Cat(parent, "/", node.name, "/");
    table.keys.push_back(i == 0 && !is_list ? 0 : TypeIdOf(detail::Cat(path, namesakes[path]++)));
    table.nodes.emplace(table.keys.back(), i);
  }
  return &table;
}

}  // namespace warren::net
