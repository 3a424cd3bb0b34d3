#include "tracing/leaves.h"

#include "warren/fields.h"
#include "warren/text.h"

namespace warren::replay {
namespace {

/// Whether `inner` is `outer`, or a path below it.
bool IsAtOrBelow(std::string_view inner, std::string_view outer) {
  return inner.starts_with(outer) && (outer.empty() || inner.size() == outer.size() ||
                                      inner[outer.size()] == '.' || inner[outer.size()] == '[');
}

struct LeafLister {
  std::string Text(const FieldInfo& field, const void* value, bool quotes) const {
    const Scalar scalar = ReadScalar(field, value);
    if (const auto* entity = std::get_if<Entity>(&scalar)) return *entity ? spell(*entity) : "null";
    if (const auto* flag = std::get_if<bool>(&scalar)) return *flag ? "true" : "false";
    if (const auto* text = std::get_if<std::string>(&scalar))
      return quotes ? Cat("\"", *text, "\"") : *text;
    if (const auto* natural = std::get_if<std::uint64_t>(&scalar)) return Cat(*natural);
    if (const auto* real = std::get_if<double>(&scalar))
      return field.kind == FieldKind::kFloat ? Cat(static_cast<float>(*real)) : Cat(*real);
    const std::int64_t number = std::get<std::int64_t>(scalar);
    for (std::size_t i = 0; field.enumeration != nullptr && i < field.enumeration->values.size();
         ++i) {
      if (field.enumeration->values[i].number == number)
        return std::string(field.enumeration->values[i].name);
    }
    return Cat(number);
  }

  void AddValue(const FieldInfo& field, const void* value, const std::string& path) {
    if (!IsAtOrBelow(path, wanted) && !IsAtOrBelow(wanted, path)) return;
    if (field.kind == FieldKind::kMessage) return AddFields({*field.message, value}, path);
    if (IsAtOrBelow(path, wanted)) leaves.push_back({path, Text(field, value, true)});
  }

  void AddFields(ConstView message, const std::string& prefix) {
    for (const FieldInfo& field : message.type->fields) {
      if (field.transient && !with_transient) continue;
      const std::string path =
          Cat(prefix, prefix.empty() || field.name.empty() ? "" : ".", field.name);
      std::size_t index = 0;
      ForEachValue(message, field, [&](const void* value) {
        if (field.shape != FieldShape::kMap)
          return AddValue(field, value,
                          field.shape < FieldShape::kList ? path : Cat(path, "[", index++, "]"));
        const ConstView entry(*field.message, value);
        const FieldInfo& key = *FindField(*entry.type, 1);
        const FieldInfo& held = *FindField(*entry.type, 2);
        AddValue(held, ValueAddress(entry, held),
                 Cat(path, "[", Text(key, ValueAddress(entry, key), false), "]"));
      });
    }
  }

  std::string_view wanted;
  FunctionRef<std::string(Entity)> spell;
  bool with_transient;
  std::vector<Leaf> leaves = {};
};

}  // namespace

std::vector<Leaf> LeavesOf(ConstView message, std::string_view path,
                           FunctionRef<std::string(Entity)> spell, bool with_transient) {
  LeafLister lister = {path, spell, with_transient};
  lister.AddFields(message, {});
  return std::move(lister.leaves);
}

}  // namespace warren::replay
