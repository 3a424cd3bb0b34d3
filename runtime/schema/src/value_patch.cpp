#include "warren/value_patch.h"

#include "warren/detail/codec/checks.h"
#include "warren/detail/codec/wire.h"

namespace warren {
namespace {

using detail::WireWriter;

bool Mentions(std::string_view bytes, const FieldInfo& field) {
  detail::WireReader reader(bytes);
  for (detail::Record record; !reader.AtEnd() && reader.Read(record);) {
    if (record.number == field.number) return true;
    if (record.number == detail::kClearNumber && record.value.number == field.number) return true;
  }
  return false;
}

// Without the clear, a patch joined to another would carry on where that one left the array.
void StartArray(ValuePatch& patch, const FieldInfo& field) {
  if (field.shape == FieldShape::kArray && !Mentions(patch.bytes, field)) patch.Clear(field);
}

}  // namespace

void ValuePatch::Set(const FieldInfo& field, const Scalar& value) {
  StartArray(*this, field);
  WireWriter out;
  detail::Raw raw;
  if (detail::ConvertScalar(field, value, raw)) {
    // A value that does not suit the field is given the wrong wire type, so that Apply refuses it.
    const bool varint = detail::WireTypeOf(field.kind) == PB_WT_VARINT;
    out.Field(field.number, varint ? FieldKind::kFixed32 : FieldKind::kUInt32, {});
  } else {
    out.Field(field.number, field.kind, raw);
  }
  bytes += out.Written();
}

void ValuePatch::Edit(const FieldInfo& field, const ValuePatch& nested) {
  StartArray(*this, field);
  WireWriter out;
  out.TextField(field.number, nested.bytes);
  bytes += out.Written();
}

void ValuePatch::Clear(const FieldInfo& field) {
  WireWriter out;
  out.Field(detail::kClearNumber, FieldKind::kUInt32, {field.number});
  bytes += out.Written();
}

void ValuePatch::Remove(const ValuePatch& elements) {
  WireWriter out;
  out.TextField(detail::kRemoveNumber, elements.bytes);
  bytes += out.Written();
}

}  // namespace warren
