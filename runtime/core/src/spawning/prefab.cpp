#include "spawning/prefab.h"

#include <algorithm>
#include <utility>

#include "lifecycle/editor.h"
#include "spawning/patch_check.h"
#include "spawning/spawn_plan.h"
#include "spawning/template_values.h"
#include "warren/detail/name_path.h"
#include "warren/fields.h"

namespace warren::detail {
namespace {

Status ApplyChecked(const ValuePatch& patch, Value& value, std::size_t node_count) {
  bool dangling = false;
  const auto check = [&](Entity reference) {
    dangling = dangling || (IsNodeReference(reference) && reference.Bits() > node_count);
    return reference;
  };
  Status status = Apply(patch, value, {.references = check});
  if (dangling) status.Add(DanglingNodeReference(value.Type()));
  return status;
}

void AddPart(Prefab::Node& node, const ComponentStore& store, std::vector<Value> instances) {
  node.parts.push_back({&store, std::move(instances), HasReferences(store.type.Info())});
}

Status DecodeComponents(const Editor& editor, const NodePatch& patch, std::size_t node_count,
                        Prefab::Node& node) {
  Status status;
  for (const ComponentPatch& component : patch.components) {
    const ComponentStore& store = StoreOf(editor, component);
    if (node.PartOf(store) != nullptr) {
      return Error(Code::kMalformedPatch, "one node has ", store.type.Info().full_name, " twice");
    }
    if (component.remove || (store.type.IsMulti() && component.values.empty())) continue;
    std::vector<Value> instances(std::max<std::size_t>(1, component.values.size()),
                                 Value(store.type.Info()));
    for (std::size_t i = 0; i < instances.size(); ++i) {
      status.Add(ApplyChecked(component.initial, instances[i], node_count));
      if (i < component.values.size()) {
        status.Add(ApplyChecked(component.values[i], instances[i], node_count));
      }
    }
    AddPart(node, store, std::move(instances));
  }
  return status;
}

Status DecodeNode(Editor& editor, const NodePatch& patch, std::size_t node_count,
                  Prefab::Node& node) {
  Status status = DecodeComponents(editor, patch, node_count, node);
  if (NeedsIdentifier(editor, patch)) {
    const TypeInfo& type = *editor.context.schema.Identifier();
    Result<Value> identifier = MakeIdentifier(type, patch.name);
    if (!identifier) return identifier;
    AddPart(node, *editor.storage.Find(type.id), {*identifier});
  }
  for (std::size_t i = 0, count = node.parts.size(); i < count; ++i) {
    for (const TypeInfo* type : editor.context.schema.NeedsOf(node.parts[i].store->type.Info())) {
      const ComponentStore* needed = editor.storage.Find(type->id);
      if (needed != nullptr && node.PartOf(*needed) == nullptr)
        AddPart(node, *needed, {Value(*type)});
    }
  }
  for (const EventPatch& event : patch.events) {
    status.Add(ApplyChecked(event.value,
                            node.events.emplace_back(*editor.context.schema.Find(event.type)),
                            node_count));
  }

  std::sort(node.parts.begin(), node.parts.end(),
            [](const Prefab::Part& a, const Prefab::Part& b) { return a.store->id < b.store->id; });
  return status;
}

}  // namespace

const Prefab::Part* Prefab::Node::PartOf(const ComponentStore& store) const {
  const auto found = std::find_if(parts.begin(), parts.end(),
                                  [&](const Part& part) { return part.store == &store; });
  return found != parts.end() ? &*found : nullptr;
}

Prefab::Prefab(Template compiled) : source(std::move(compiled)) {}
Prefab::~Prefab() = default;

Result<std::unique_ptr<Prefab>> Prefab::Compile(Editor& editor, Template source) {
  auto prefab = std::make_unique<Prefab>(std::move(source));
  const std::vector<NodePatch>& patches = prefab->source.patch.nodes;
  Status status = CheckPatch(editor, prefab->source.patch, prefab->source.type_names);
  if (status) status = CheckRecordedTypes(prefab->source, editor.context.schema);
  const bool spawnable = std::all_of(patches.begin(), patches.end(), [](const NodePatch& node) {
    return node.target == NodeTarget::kNew && !node.remove;
  });
  const bool merges = std::any_of(patches.begin(), patches.end(), [](const NodePatch& node) {
    return node.parent == NodePatch::kTop && node.target != NodeTarget::kNew;
  });
  if (status && !spawnable && !merges) {
    status = Error(Code::kMalformedPatch,
                   "a template that spawns cannot hold an Override; give the values to AddChild");
  }
  if (status && spawnable) prefab->nodes.resize(patches.size());
  for (std::uint32_t i = 0; i < prefab->nodes.size() && status; ++i) {
    Node& node = prefab->nodes[i];
    status = DecodeNode(editor, patches[i], patches.size(), node);
    prefab->Link(i);
    prefab->has_events = prefab->has_events || !node.events.empty();
    for (const Part& part : node.parts) {
      std::vector<const ComponentStore*>& stores = prefab->stores;
      if (std::find(stores.begin(), stores.end(), part.store) == stores.end()) {
        stores.push_back(part.store);
      }
    }
  }
  if (!status) return InTemplate(prefab->source.name, status);
  return prefab;
}

std::vector<std::uint32_t> Prefab::ChildrenOf(std::uint32_t number) const {
  std::vector<std::uint32_t> children;
  if (number == 0) {
    for (const std::uint32_t top : tops) children.push_back(top + 1);
    return children;
  }
  for (auto child = nodes[number - 1].links.first_child; child != 0;
       child = nodes[child - 1].links.next) {
    children.push_back(child);
  }
  return children;
}

void Prefab::Link(std::uint32_t node) {
  const std::uint32_t parent_index = source.patch.nodes[node].parent;
  if (parent_index == NodePatch::kTop) return tops.push_back(node);
  Links& links = nodes[node].links;
  Links& parent = nodes[parent_index].links;
  nodes[node].depth = nodes[parent_index].depth + 1;
  links.parent = parent_index + 1;
  if (parent.first_child == 0) parent.first_child = node + 1;
  Links& first = nodes[parent.first_child - 1].links;
  if (first.previous != 0) nodes[first.previous - 1].links.next = node + 1;
  links.previous = first.previous;
  first.previous = node + 1;
}

const void* Prefab::Read(std::string_view path, const TypeInfo& type) const {
  std::uint32_t number = nodes.empty() ? 0 : 1;
  while (number != 0 && !path.empty()) {
    number = TakeChild(
        path, nodes[number - 1].links.first_child,
        [&](std::uint32_t child) { return nodes[child - 1].links.next; },
        [&](std::uint32_t child) { return NameOf(child - 1); });
  }
  if (number == 0) return nullptr;
  for (const Part& part : nodes[number - 1].parts) {
    if (part.store->type.Info().id == type.id) return part.instances.front().Data();
  }
  return nullptr;
}

}  // namespace warren::detail
