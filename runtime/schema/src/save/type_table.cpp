#include "save/type_table.h"

#include "save/format.h"
#include "save/stored_fields.h"
#include "warren/detail/fields.h"
#include "warren/value_patch.h"

namespace warren::detail::save {
namespace {

/// An absent field is saved as a clear, which does not say what the game then read.
void WriteDefault(WireWriter& out, const TypeInfo& owner, const FieldInfo& field) {
  if (field.shape != FieldShape::kOptional && field.shape != FieldShape::kOneof) return;
  const void* value = ValueAddress({owner, Defaults(owner)}, field);
  if (field.kind != FieldKind::kMessage && LoadRaw(field, value) == Raw()) return;
  const std::size_t start = out.Begin(MemberField::kDefault);
  if (field.kind == FieldKind::kMessage) {
    out.TextField(field.number, Diff({}, {*field.message, value}, {.skip_transient = true}).bytes);
  } else {
    out.Field(field.number, field.kind, LoadRaw(field, value));
  }
  out.End(start);
}

}  // namespace

std::uint32_t TypeTable::IndexOf(const TypeInfo& type, const TypeInfo* kept) {
  if (const auto found = by_types_.find({&type, kept}); found != by_types_.end()) {
    return found->second;
  }
  WireWriter description;
  description.TextField(TypeField::kName, type.full_name);
  for (const std::string_view name : type.renamed_from)
    description.TextField(TypeField::kRenamedFrom, name);
  for (const FieldInfo& field : type.fields) {
    if (field.transient && !with_transient_) continue;
    WriteField(description, type, field, kept != nullptr ? StoredTypeOf(*kept, field) : nullptr);
  }
  for (const FieldInfo& field : kept != nullptr ? kept->fields : std::span<const FieldInfo>()) {
    if (IsUnknown(type, field.number)) WriteField(description, *kept, field, nullptr);
  }
  const auto [entry, is_new] = by_description_.emplace(description.Written(), count_);
  if (is_new) {
    out_.TextField(SaveField::kTypes, entry->first);
    by_name_.emplace(type.full_name, count_++);
  }
  return by_types_[{&type, kept}] = entry->second;
}

std::uint32_t TypeTable::IndexOfName(std::string_view name) {
  const auto [entry, is_new] = by_name_.emplace(name, count_);
  if (is_new) {
    out_.TextField(SaveField::kTypeNames, name);
    ++count_;
  }
  return entry->second;
}

void TypeTable::WriteField(WireWriter& out, const TypeInfo& owner, const FieldInfo& field,
                           const TypeInfo* kept) {
  const FieldShape shape = field.shape == FieldShape::kArray ? FieldShape::kList : field.shape;
  const std::size_t start = out.Begin(TypeField::kMembers);
  WriteUnlessZero(out, MemberField::kNumber, field.number);
  WriteUnlessEmpty(out, MemberField::kName, field.name);
  WriteUnlessZero(out, MemberField::kKind, static_cast<std::uint32_t>(field.kind));
  WriteUnlessZero(out, MemberField::kShape, static_cast<std::uint32_t>(shape));
  WriteUnlessZero(out, MemberField::kBits, field.bits);
  if (field.kind == FieldKind::kMessage) {
    WriteUnlessZero(out, MemberField::kType, IndexOf(*field.message, kept));
  } else if (field.kind == FieldKind::kEnum) {
    WriteUnlessZero(out, MemberField::kType, IndexOfEnum(*field.enumeration));
  }
  WriteUnlessEmpty(out, MemberField::kOneof, field.oneof);
  WriteDefault(out, owner, field);
  for (const std::string_view name : field.renamed_from)
    out.TextField(MemberField::kRenamedFrom, name);
  out.End(start);
}

std::uint32_t TypeTable::IndexOfEnum(const EnumInfo& type) {
  WireWriter description;
  description.TextField(TypeField::kName, type.full_name);
  for (const EnumValueInfo& value : type.values) {
    const std::size_t start = description.Begin(TypeField::kMembers);
    description.Field(MemberField::kNumber, FieldKind::kUInt32,
                      {static_cast<std::uint32_t>(value.number)});
    description.TextField(MemberField::kName, value.name);
    description.End(start);
  }
  WriteUnlessZero(description, TypeField::kFlags, type.flags ? 1 : 0);
  const auto [entry, is_new] = enums_.emplace(description.Written(), enums_.size());
  if (is_new) out_.TextField(SaveField::kEnums, entry->first);
  return entry->second;
}

}  // namespace warren::detail::save
