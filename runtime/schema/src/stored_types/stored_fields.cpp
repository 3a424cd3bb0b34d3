#include "warren/detail/stored_types/stored_fields.h"

#include <algorithm>

#include "warren/fields.h"

namespace warren::detail::save {
namespace {

/// The field that a record sets or clears.
std::uint32_t SubjectOf(const Record& record) {
  return record.number == kClearNumber ? static_cast<std::uint32_t>(record.value.number)
                                       : record.number;
}

}  // namespace

bool SplitFields(Pieces pieces, StoredFields& fields) {
  const auto take = [&](const Record& record) {
    StoredField& field = fields[SubjectOf(record)];
    if (record.number == kClearNumber) {
      field = {.cleared = true};
    } else {
      field.records.push_back(record);
    }
    return true;
  };
  return std::all_of(pieces.begin(), pieces.end(),
                     [&](std::string_view piece) { return ForEachRecord(piece, take); });
}

void CopyStoredField(WireWriter& out, std::uint32_t number, const StoredField& field) {
  if (field.cleared) out.Field(kClearNumber, FieldKind::kUInt32, {number});
  for (const Record& record : field.records) {
    for (const FieldKind kind :
         {FieldKind::kUInt64, FieldKind::kFixed32, FieldKind::kFixed64, FieldKind::kBytes}) {
      if (WireTypeOf(kind) == record.type) out.Field(number, kind, record.value);
    }
  }
}

std::vector<std::vector<std::string_view>> MessagesOf(const StoredField& field, bool repeated) {
  std::vector<std::vector<std::string_view>> messages;
  for (const Record& record : field.records) {
    if (repeated || messages.empty()) messages.emplace_back();
    messages.back().push_back(record.value.text);
  }
  return messages;
}

const TypeInfo* StoredTypeOf(const TypeInfo& stored, const FieldInfo& field) {
  static constexpr TypeInfo kUndescribed;
  if (field.kind != FieldKind::kMessage) return nullptr;
  const FieldInfo* was = FindField(stored, field.number);
  return was != nullptr ? was->message : &kUndescribed;
}

bool IsUnknown(const TypeInfo& type, std::uint32_t number) {
  return FindField(type, number) == nullptr &&
         std::none_of(type.reserved.begin(), type.reserved.end(), [&](const NumberRange& range) {
           return number >= range.first && number <= range.last;
         });
}

bool HoldsUnknown(const TypeInfo& stored, const TypeInfo& type, std::string_view patch,
                  UnknownField note, Nesting nesting) {
  if (nesting.TooDeep()) return false;
  bool holds = false;
  ForEachRecord(patch, [&](const Record& record) {
    const std::uint32_t number = SubjectOf(record);
    const FieldInfo* field = FindField(type, number);
    if (field == nullptr && IsUnknown(type, number)) {
      holds = true;
      if (note) note(type, stored, number);
    }
    const TypeInfo* inner = field != nullptr ? StoredTypeOf(stored, *field) : nullptr;
    if (inner != nullptr) {
      holds |= HoldsUnknown(*inner, *field->message, record.value.text, note, nesting.Into(*field));
    }
    return true;
  });
  return holds;
}

}  // namespace warren::detail::save
