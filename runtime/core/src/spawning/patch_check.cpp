#include "spawning/patch_check.h"

#include <algorithm>

#include "lifecycle/editor.h"
#include "warren/field_access.h"

namespace warren::detail {
namespace {

Status CheckType(const Editor& editor, TypeId id, TypeKind kind,
                 std::span<const std::string> type_names) {
  const TypeInfo* type = editor.context.schema.Find(id);
  if (type != nullptr && type->kind == kind) return {};
  const auto name = std::find_if(type_names.begin(), type_names.end(),
                                 [&](const std::string& known) { return TypeIdOf(known) == id; });
  return Error(Code::kUnknownType, "this world has no ",
               kind == TypeKind::kEvent ? "event " : "component ",
               name != type_names.end() ? *name : Cat("with the id ", id),
               "; give it the module that declares the type");
}

Status CheckNode(const Editor& editor, const NodePatch& node, std::size_t index,
                 std::span<const std::string> type_names) {
  if (node.parent != NodePatch::kTop && node.parent >= index) {
    return Error(Code::kMalformedPatch, "node ", index, " comes before its parent");
  }
  for (const ComponentPatch& component : node.components) {
    Status known = CheckType(editor, component.type, TypeKind::kComponent, type_names);
    if (!known) return known;
    const TypeInfo& type = *editor.context.schema.Find(component.type);
    if (component.values.size() > 1 && !type.multi) {
      return Error(Code::kMalformedPatch, "node ", index, " has ", component.values.size(), " of ",
                   type.full_name, ", which is not multi");
    }
  }
  for (const EventPatch& event : node.events) {
    Status known = CheckType(editor, event.type, TypeKind::kEvent, type_names);
    if (!known) return known;
  }
  return {};
}

}  // namespace

Status CheckPatch(const Editor& editor, const Patch& patch,
                  std::span<const std::string> type_names) {
  const std::size_t limit = editor.context.options.limits.max_template_entities;
  if (patch.nodes.size() > limit) {
    return Error(Code::kTooManyEntities, "it has ", patch.nodes.size(), " entities; the limit is ",
                 limit);
  }
  for (std::size_t i = 0; i < patch.nodes.size(); ++i) {
    Status status = CheckNode(editor, patch.nodes[i], i, type_names);
    if (!status) return status;
  }
  return {};
}

const ComponentStore& StoreOf(const Editor& editor, const ComponentPatch& component) {
  return *editor.storage.Find(editor.context.schema.Find(component.type)->id);
}

Diagnostic DanglingNodeReference(const TypeInfo& type) {
  return Error(Code::kMalformedPatch, type.full_name, " refers to a node that the patch lacks");
}

Result<Value> MakeIdentifier(const TypeInfo& type, std::string_view name) {
  Value identifier(type);
  Status named = SetField(identifier, "name", std::string(name));
  if (!named) return named;
  return identifier;
}

bool NeedsIdentifier(const Editor& editor, const NodePatch& node) {
  const TypeInfo* identifier = editor.context.schema.Identifier();
  return identifier != nullptr && !node.name.empty() &&
         std::none_of(node.components.begin(), node.components.end(), [&](const auto& component) {
           return editor.context.schema.Find(component.type) == identifier;
         });
}

Status InTemplate(std::string_view name, const Status& status) {
  if (name.empty()) return status;
  Status located;
  for (Diagnostic diagnostic : status.Diagnostics()) {
    diagnostic.message = Cat("template '", name, "': ", diagnostic.message);
    located.Add(std::move(diagnostic));
  }
  return located;
}

}  // namespace warren::detail
