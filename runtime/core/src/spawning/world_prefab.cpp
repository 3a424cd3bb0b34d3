#include "spawning/world_prefab.h"

#include <algorithm>
#include <utility>

#include "lifecycle/editor.h"
#include "spawning/patch_check.h"
#include "spawning/spawn_plan.h"
#include "spawning/template_outline.h"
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

void AddPart(Prefab::Node& node, const TypeInfo& type, std::vector<Value> instances) {
  node.parts.push_back({&type, std::move(instances), HasReferences(type)});
}

Status DecodeComponents(const Editor& editor, const NodePatch& patch, std::size_t node_count,
                        Prefab::Node& node) {
  Status status;
  for (const ComponentPatch& component : patch.components) {
    const ComponentStore& store = StoreOf(editor, component);
    if (node.PartOf(store.type.Info()) != nullptr) {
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
    AddPart(node, store.type.Info(), std::move(instances));
  }
  return status;
}

Status DecodeNode(Editor& editor, const NodePatch& patch, std::size_t node_count,
                  Prefab::Node& node) {
  node.name = patch.name;
  node.renamed_from = patch.renamed_from;
  Status status = DecodeComponents(editor, patch, node_count, node);
  if (NeedsIdentifier(editor, patch)) {
    const TypeInfo& type = *editor.context.schema.Identifier();
    Result<Value> identifier = MakeIdentifier(type, patch.name);
    if (!identifier) return identifier;
    AddPart(node, type, {*identifier});
  }
  for (std::size_t i = 0, count = node.parts.size(); i < count; ++i) {
    for (const TypeInfo* type : editor.context.schema.NeedsOf(*node.parts[i].type)) {
      if (editor.storage.Find(type->id) != nullptr && node.PartOf(*type) == nullptr)
        AddPart(node, *type, {Value(*type)});
    }
  }
  for (const EventPatch& event : patch.events) {
    status.Add(ApplyChecked(event.value,
                            node.events.emplace_back(*editor.context.schema.Find(event.type)),
                            node_count));
  }

  std::sort(node.parts.begin(), node.parts.end(), [](const Prefab::Part& a, const Prefab::Part& b) {
    return a.type->full_name < b.type->full_name;
  });
  return status;
}

}  // namespace

WorldPrefab::WorldPrefab(Template compiled) : Prefab{compiled.name}, source(std::move(compiled)) {}
WorldPrefab::~WorldPrefab() = default;

Result<std::unique_ptr<WorldPrefab>> WorldPrefab::Compile(Editor& editor, Template source) {
  auto prefab = std::make_unique<WorldPrefab>(std::move(source));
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
  const std::size_t count = status && spawnable ? patches.size() : 0;
  prefab->nodes.reserve(count);
  for (std::size_t i = 0; i < count && status; ++i) {
    Node& node = prefab->AddNode(patches[i].parent != NodePatch::kTop ? patches[i].parent + 1 : 0);
    status = DecodeNode(editor, patches[i], count, node);
    prefab->has_events = prefab->has_events || !node.events.empty();
    for (const Part& part : node.parts) {
      std::vector<const ComponentStore*>& stores = prefab->stores;
      const ComponentStore* store = editor.storage.Find(part.type->id);
      if (std::find(stores.begin(), stores.end(), store) == stores.end()) stores.push_back(store);
    }
  }
  if (!status) return InTemplate(prefab->source.name, status);
  return prefab;
}

const TemplateOutline& WorldPrefab::Outline(const TypeInfo* identifier) const {
  if (!outline_) outline_ = std::make_unique<TemplateOutline>(*this, identifier);
  return *outline_;
}

const void* WorldPrefab::Read(std::string_view path, const TypeInfo& type) const {
  std::uint32_t number = nodes.empty() ? 0 : 1;
  while (number != 0 && !path.empty()) {
    number = TakeChild(
        path, nodes[number - 1].links.first_child,
        [&](std::uint32_t child) { return nodes[child - 1].links.next; },
        [&](std::uint32_t child) { return NameOf(child - 1); });
  }
  if (number == 0) return nullptr;
  for (const Part& part : nodes[number - 1].parts) {
    if (part.type->id == type.id) return part.instances.front().Data();
  }
  return nullptr;
}

}  // namespace warren::detail
