#include "warren/detail/codec/compare.h"

#include <algorithm>
#include <vector>

#include "warren/detail/codec/maps.h"
#include "warren/detail/live_values.h"
#include "warren/fields.h"

namespace warren {
namespace detail {
namespace {

bool SameMessage(const TypeInfo& type, const void* a, const void* b, const EncodeOptions& options) {
  return std::all_of(type.fields.begin(), type.fields.end(), [&](const FieldInfo& field) {
    return (field.transient && options.skip_transient) || SameField(type, field, a, b, options);
  });
}

bool SameMap(const FieldInfo& field, const void* a, const void* b, const EncodeOptions& options) {
  std::vector<const void*> entries;
  ForEachEntry(field, a, [&](const void* entry) { entries.push_back(entry); });
  std::size_t matched = 0;
  bool same = true;
  ForEachEntry(field, b, [&](const void* entry) {
    same = same && matched < entries.size() && SameValue(field, entries[matched++], entry, options);
  });
  return same && matched == entries.size();
}

bool SameList(const FieldInfo& field, const void* a, const void* b, const EncodeOptions& options) {
  const std::size_t size = ListSize(field, a);
  if (size != ListSize(field, b)) return false;
  for (std::size_t i = 0; i < size; ++i) {
    if (!SameValue(field, ListAt(field, a, i), ListAt(field, b, i), options)) return false;
  }
  return true;
}

}  // namespace

bool SameValue(const FieldInfo& field, const void* a, const void* b, const EncodeOptions& options) {
  if (field.kind == FieldKind::kMessage) return SameMessage(*field.message, a, b, options);
  Raw first = LoadRaw(field, a);
  if (field.kind == FieldKind::kEntity) first.number = Translate(first.number, options.references);
  return first == LoadRaw(field, b);
}

bool SameField(const TypeInfo& type, const FieldInfo& field, const void* a, const void* b,
               const EncodeOptions& options) {
  if (field.shape == FieldShape::kMap) return SameMap(field, a, b, options);
  if (IsRepeated(field)) return SameList(field, a, b, options);
  const FieldLayout& layout = field.layout;
  if (field.shape == FieldShape::kOneof) {
    if (IsActiveMember(field, a) != IsActiveMember(field, b)) return false;
    if (!IsActiveMember(field, a)) return true;
  }
  if (field.recursive) {
    if (field.shape == FieldShape::kOptional) return SameList(field, a, b, options);
    return SameValue(field, ValueAddress({type, a}, field), ValueAddress({type, b}, field),
                     options);
  }
  if (!SameValue(field, Offset(a, layout.offset), Offset(b, layout.offset), options)) return false;
  // Equal values with equal flags are equally present, which spares comparing with the default.
  return field.shape != FieldShape::kOptional ||
         Load<std::uint8_t>(Offset(a, layout.state_offset)) ==
             Load<std::uint8_t>(Offset(b, layout.state_offset)) ||
         IsPresent({type, a}, field, options) == IsPresent({type, b}, field, options);
}

bool EqualWhenStored(ConstView a, ConstView b) {
  return SameMessage(*a.type, a.data, b.data, {.skip_transient = true});
}

}  // namespace detail

bool Equal(ConstView a, ConstView b) {
  return a.type == b.type &&
         (a.type == nullptr || detail::SameMessage(*a.type, a.data, b.data, {}));
}

}  // namespace warren
