#include "storable.h"

#include <algorithm>
#include <string>

#include "warren/detail/codec/slots.h"
#include "warren/errors.h"
#include "warren/fields.h"
#include "warren/nesting.h"

namespace warren::detail::save {
namespace {

bool HasInlineCount(const FieldInfo& field) {
  return IsRepeated(field) && field.shape != FieldShape::kArray &&
         field.layout.container == nullptr;
}

bool CanOverflow(const FieldInfo& field) {
  if (field.transient) return false;
  if (HasInlineCount(field) || field.recursive) return true;
  if (IsText(field.kind)) return !field.layout.heap_text && !field.fixed_length;
  return field.kind == FieldKind::kMessage &&
         std::any_of(field.message->fields.begin(), field.message->fields.end(), CanOverflow);
}

/// These go on from the field's name, and are empty when there is no fault.
std::string FaultOfField(ConstView message, const FieldInfo& field, Nesting nesting);

std::string FaultOfMessage(ConstView message, Nesting nesting = {}) {
  if (nesting.TooDeep()) return " " + Nesting::Fault();
  for (const FieldInfo& field : message.type->fields) {
    if (!CanOverflow(field)) continue;
    const std::string fault = FaultOfField(message, field, nesting.Into(field));
    if (fault.empty()) continue;
    // The whole path would be a hundred names long.
    const bool too_deep = fault.ends_with(Nesting::Fault());
    return Cat(field.name.empty() ? "" : ".", field.name,
               too_deep ? " " + Nesting::Fault() : fault);
  }
  return {};
}

std::string FaultOfValue(const FieldInfo& field, const void* value, Nesting nesting) {
  if (field.kind == FieldKind::kMessage) return FaultOfMessage({*field.message, value}, nesting);
  if (!IsText(field.kind) || field.layout.heap_text || field.fixed_length) return {};
  if (field.kind == FieldKind::kBytes) {
    const auto size = Load<std::uint32_t>(value);
    return size > field.max_size
               ? Cat(" has the size ", size, ", but room for ", field.max_size, " bytes")
               : "";
  }
  const std::string_view text = LoadText(field, value);
  if (text.size() < field.max_size) return {};
  constexpr std::size_t kShown = 40;
  return Cat(" fills all its ", field.max_size, " bytes, with no zero to end it: '",
             text.substr(0, kShown), "'");
}

std::string FaultOfField(ConstView message, const FieldInfo& field, Nesting nesting) {
  if (field.recursive && field.max_count != 0 && CountValues(message, field) > field.max_count) {
    return Cat(" has ", CountValues(message, field), " elements, but 'max_count' is ",
               field.max_count);
  }
  if (HasInlineCount(field)) {
    const auto count = Load<std::uint32_t>(Offset(message.data, field.layout.state_offset));
    if (count > field.max_count)
      return Cat(" has the count ", count, ", but room for ", field.max_count);
    if (CountValues(message, field) != count) return " has a key twice";
  }
  std::string fault;
  ForEachValue(message, field, [&](const void* value) {
    if (fault.empty()) fault = FaultOfValue(field, value, nesting);
  });
  return fault;
}

Diagnostic Unstorable(const std::string& owner, const TypeInfo& type, const std::string& fault) {
  return Error("W0509", owner, ": ", type.full_name, fault, "; mend the code that wrote it");
}

}  // namespace

Status CheckStorable(const WorldImage& image) {
  for (const ImageColumn& column : image.columns) {
    const TypeInfo& type = *column.type;
    if (std::none_of(type.fields.begin(), type.fields.end(), CanOverflow)) continue;
    for (const ImageCell& cell : column.cells) {
      const std::string fault = FaultOfMessage({type, cell.value});
      if (!fault.empty()) return Unstorable(Cat("entity ", cell.entity), type, fault);
    }
  }
  for (const ImageEvent& event : image.events) {
    const std::string fault = event.value ? FaultOfMessage(*event.value) : "";
    if (!fault.empty()) return Unstorable("a pending event", event.value->Type(), fault);
  }
  return {};
}

}  // namespace warren::detail::save
