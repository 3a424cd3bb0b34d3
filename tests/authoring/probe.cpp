#include "authoring/probe.h"

#include <algorithm>
#include <sstream>

#include "warren/fields.h"
#include "warren/text.h"

namespace warren::test {
namespace {

using Nodes = std::vector<NodePatch>;

std::string Tree(const Nodes& nodes, std::uint32_t parent) {
  std::string text;
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    if (nodes[i].parent != parent) continue;
    const std::string children = Tree(nodes, i);
    text += (text.empty() ? "" : " ") + (nodes[i].name.empty() ? "_" : nodes[i].name);
    if (!children.empty()) text += "(" + children + ")";
  }
  return text;
}

const NodePatch* FindNode(const Nodes& nodes, const std::string& path) {
  if (path[0] == '#') return &nodes.at(std::stoul(path.substr(1)));
  auto at = nodes.begin();
  std::istringstream steps(path == "." ? "" : path);
  for (std::string step; std::getline(steps, step, '/');) {
    const auto parent = static_cast<std::uint32_t>(at - nodes.begin());
    at = std::find_if(at, nodes.end(), [&](const NodePatch& node) {
      return node.parent == parent && node.name == step;
    });
    if (at == nodes.end()) return nullptr;
  }
  return &*at;
}

struct Speller {
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(std::int64_t value) const { return std::to_string(value); }
  std::string operator()(std::uint64_t value) const { return std::to_string(value); }
  std::string operator()(double value) const {
    const auto single = static_cast<float>(value);
    return single == value ? FormatNumber(single) : FormatNumber(value);
  }
  std::string operator()(Entity value) const {
    return value ? "#" + std::to_string(value.Bits() - 1) : "null";
  }
  std::string operator()(const std::string& value) const {
    std::string text = "\"";
    for (const char c : value) {
      const std::size_t special = std::string_view("\"\n\t").find(c);
      text +=
          special == std::string_view::npos ? std::string{c} : std::string{'\\', "\"nt"[special]};
    }
    return text + '"';
  }
};

std::string Read(const TypeInfo& type, const ValuePatch& patch, const std::string& path) {
  Value value(type);
  if (const Status applied = Apply(patch, value); !applied) return applied.ToString();
  const Result<Scalar> scalar = GetField(value, path);
  if (scalar) return std::visit(Speller(), *scalar);
  const auto field = std::find_if(type.fields.begin(), type.fields.end(),
                                  [&](const FieldInfo& each) { return each.name == path; });
  if (field != type.fields.end() && field->shape == FieldShape::kMap) {
    return CountValues(value, *field) == 0 ? "[]" : "a map with entries";
  }
  std::string items;
  for (int i = 0;; ++i) {
    const Result<Scalar> item = GetField(value, path + "[" + std::to_string(i) + "]");
    if (!item) return i == 0 && field == type.fields.end() ? scalar.ToString() : "[" + items + "]";
    items += (i == 0 ? "" : ", ") + std::visit(Speller(), *item);
  }
}

std::string Spaced(const std::vector<std::string_view>& names) {
  std::string text;
  for (const std::string_view name : names) (text += text.empty() ? "" : " ") += name;
  return text;
}

std::string ReadValue(const Schema& schema, const NodePatch& node, const std::string& what) {
  const std::size_t dot = what.find('.');
  const std::size_t bracket = std::min(what.find('['), dot);
  const std::size_t index = bracket < dot ? std::stoul(what.substr(bracket + 1)) : 0;
  const std::string name = what.substr(0, bracket);
  if (name == "events") {
    const EventPatch& event = node.events.at(index);
    return Read(*schema.Find(event.type), event.value, what.substr(dot + 1));
  }
  const TypeInfo& type = **schema.Resolve(name, TypeKind::kComponent);
  for (const ComponentPatch& component : node.components) {
    if (component.type == type.id)
      return Read(type, component.values.at(index), what.substr(dot + 1));
  }
  return "no such component";
}

}  // namespace

std::string Probe(const Schema& schema, const Template& compiled, std::string_view question) {
  if (question == "tree") return Tree(compiled.patch.nodes, NodePatch::kTop);
  const std::size_t space = question.find(' ');
  const NodePatch* node = FindNode(compiled.patch.nodes, std::string(question.substr(0, space)));
  if (node == nullptr) return "no such entity";
  const std::string what(question.substr(space + 1));
  std::vector<std::string_view> names;
  if (what == "has") {
    for (const ComponentPatch& component : node->components) {
      names.insert(names.end(), component.values.size(), schema.Find(component.type)->name);
    }
    std::sort(names.begin(), names.end());
  } else if (what == "events") {
    for (const EventPatch& event : node->events) names.push_back(schema.Find(event.type)->name);
  } else {
    return ReadValue(schema, *node, what);
  }
  return Spaced(names);
}

}  // namespace warren::test
