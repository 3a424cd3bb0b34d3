// The types that a compiled template was made with.

#include <map>

#include "warren/detail/stored_types/convert.h"
#include "warren/detail/stored_types/stored_types.h"
#include "warren/detail/stored_types/type_table.h"
#include "warren/errors.h"
#include "warren/fields.h"
#include "warren/nesting.h"
#include "warren/template.h"

namespace warren {
namespace detail {
namespace {

/// Visits each value patch with its type's id.
void ForEachPatch(const Template& compiled, FunctionRef<void(TypeId, const ValuePatch&)> visit) {
  for (const NodePatch& node : compiled.patch.nodes) {
    for (const ComponentPatch& component : node.components) {
      visit(component.type, component.initial);
      for (const ValuePatch& value : component.values) visit(component.type, value);
    }
    for (const EventPatch& event : node.events) visit(event.type, event.value);
  }
}

void FindRetyped(const TypeInfo& recorded, const TypeInfo& type, std::string_view patch,
                 bool removal, Status& status, Nesting nesting = {}) {
  // Applying the patch refuses it.
  if (nesting.TooDeep()) return;
  ForEachRecord(patch, [&](const Record& record) {
    const FieldInfo* was = FindField(recorded, record.number);
    const FieldInfo* field = FindField(type, record.number);
    if (record.number == kRemoveNumber && !removal)
      FindRetyped(recorded, type, record.value.text, true, status, nesting);
    if (was == nullptr || field == nullptr) return true;
    if (!save::ReadsAlike(*was, *field)) {
      status.Add(Error("W0335", type.full_name, ".", field->name,
                       " has changed since it was compiled as ", save::TypeText(*was),
                       "; compile the template again"));
    } else if (field->kind == FieldKind::kMessage) {
      FindRetyped(*was->message, *field->message, record.value.text, removal, status,
                  nesting.Into(*field));
    }
    return static_cast<bool>(status);
  });
}

}  // namespace

Status CheckRecordedTypes(const Template& compiled, const Schema& schema) {
  if (compiled.recorded_types.empty()) return {};
  save::StoredTypes types;
  if (!ForEachRecord(compiled.recorded_types,
                     [&](const Record& record) { return types.Take(record); }) ||
      !types.IsComplete()) {
    return Error("W0334",
                 "the compiled template does not hold well-formed types; compile it again");
  }
  std::map<TypeId, const TypeInfo*> recorded;
  for (std::size_t i = 0; i < types.Count(); ++i) recorded[types[i].id] = &types[i];
  Status status;
  ForEachPatch(compiled, [&](TypeId id, const ValuePatch& patch) {
    const TypeInfo* type = schema.Find(id);
    if (status && type != nullptr && recorded.contains(id))
      FindRetyped(*recorded.at(id), *type, patch.bytes, false, status);
  });
  return status;
}

}  // namespace detail

void RecordTypes(Template& compiled, const Schema& schema) {
  detail::save::TypeTable table(/*with_transient=*/true);
  detail::ForEachPatch(compiled, [&](TypeId id, const ValuePatch& /*patch*/) {
    if (const TypeInfo* type = schema.Find(id)) table.IndexOf(*type);
  });
  compiled.recorded_types = table.Written();
}

}  // namespace warren
