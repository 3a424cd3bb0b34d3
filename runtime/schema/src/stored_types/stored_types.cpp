#include "warren/detail/stored_types/stored_types.h"

#include <algorithm>
#include <bit>
#include <set>
#include <utility>

#include "warren/detail/stored_types/numbers.h"

namespace warren::detail::save {
namespace {

constexpr std::uint32_t kDeepestNesting = 1000;
constexpr std::size_t kMostBytesOfDefaults = std::size_t{1} << 26U;
constexpr std::uint32_t kLargestFieldNumber = (1U << 29U) - 1;

bool IsEntryType(std::span<const FieldInfo> halves) {
  return halves.size() == 2 && halves[0].number == 1 && halves[1].number == 2 &&
         halves[0].kind != FieldKind::kMessage && !IsRepeated(halves[0]) &&
         !IsRepeated(halves[1]) && !halves[1].recursive;
}

bool IsSound(const FieldInfo& field) {
  const bool integer = IsSigned(field.kind) || IsUnsigned(field.kind);
  return field.number != 0 && field.shape != FieldShape::kArray &&
         (field.bits == 0 || (integer && field.bits >= 8 && std::has_single_bit(field.bits))) &&
         (field.shape != FieldShape::kMap || field.recursive ||
          (field.message != nullptr && IsEntryType(field.message->fields)));
}

}  // namespace

bool StoredTypes::Take(const Record& record) {
  std::string_view name;
  switch (record.number) {
    case TypeListField::kTypeNames:
      return TakeName(record, name) && Add({.full_name = name}, {}, {});
    case TypeListField::kTypes:
      return TakeType(record);
    case TypeListField::kEnums:
      return TakeEnum(record);
    default:
      return true;
  }
}

bool StoredTypes::TakeName(const Record& record, std::string_view& name) {
  name = owner_->Keep(record.value.text);
  return record.type == PB_WT_STRING;
}

bool StoredTypes::TakeType(const Record& message) {
  std::string_view name;
  std::vector<std::string_view> earlier;
  std::vector<FieldInfo> fields;
  std::vector<ValuePatch> defaults;
  std::set<std::uint32_t> numbers;
  const bool read = TakeMessage(message, [&](const Record& record) {
    if (record.number == TypeField::kName) return TakeName(record, name);
    if (record.number == TypeField::kRenamedFrom) return TakeName(record, earlier.emplace_back());
    return record.number != TypeField::kMembers ||
           (TakeField(record, fields.emplace_back(), defaults.emplace_back()) &&
            numbers.insert(fields.back().number).second);
  });
  return read && Add({.full_name = name, .renamed_from = owner_->Keep(std::move(earlier))},
                     std::move(fields), defaults);
}

bool StoredTypes::TakeField(const Record& message, FieldInfo& field, ValuePatch& initial) {
  std::uint32_t type = 0;
  std::vector<std::string_view> earlier;
  const bool read = TakeMessage(message, [&](const Record& record) {
    switch (record.number) {
      case MemberField::kNumber:
        return TakeUpTo(record, field.number, kLargestFieldNumber);
      case MemberField::kName:
        return TakeName(record, field.name);
      case MemberField::kKind:
        return TakeUpTo(record, field.kind, FieldKind::kEntity);
      case MemberField::kShape:
        return TakeUpTo(record, field.shape, FieldShape::kMap);
      case MemberField::kBits:
        return TakeUpTo(record, field.bits, std::uint8_t{64});
      case MemberField::kType:
        return TakeUpTo(record, type, UINT32_MAX);
      case MemberField::kOneof:
        return TakeName(record, field.oneof);
      case MemberField::kRenamedFrom:
        return TakeName(record, earlier.emplace_back());
      case MemberField::kDefault:
        return detail::Take(record, initial.bytes);
      default:
        return true;
    }
  });
  if (!earlier.empty()) field.renamed_from = owner_->Keep(std::move(earlier));
  if (field.kind == FieldKind::kEnum) {
    if (type >= enums_.size()) return false;
    field.enumeration = enums_[type];
  } else if (field.kind == FieldKind::kMessage && type >= types_.size()) {
    if (field.shape == FieldShape::kSingle) return false;
    Awaited& awaited = awaited_[type];
    if (awaited.type == nullptr) awaited.type = owner_->Declare();
    awaited.is_entry |= field.shape == FieldShape::kMap;
    field.message = awaited.type;
    field.recursive = true;
  } else if (field.kind == FieldKind::kMessage) {
    field.message = types_[type];
    depth_ = std::max(depth_, depths_[type] + 1);
    bytes_ += field.message->layout.size;
  }
  return read && IsSound(field);
}

bool StoredTypes::TakeEnum(const Record& message) {
  EnumInfo type;
  std::vector<EnumValueInfo> values;
  const auto take_value = [&](const Record& record) {
    if (record.number == MemberField::kNumber) {
      values.back().number = static_cast<std::int32_t>(record.value.number);
    }
    return record.number != MemberField::kName || TakeName(record, values.back().name);
  };
  const bool read = TakeMessage(message, [&](const Record& record) {
    if (record.number == TypeField::kName) return TakeName(record, type.full_name);
    if (record.number == TypeField::kFlags) return TakeUpTo(record, type.flags, true);
    if (record.number == TypeField::kOpen) return TakeUpTo(record, type.open, true);
    if (record.number != TypeField::kMembers) return true;
    values.emplace_back();
    return TakeMessage(record, take_value);
  });
  enums_.push_back(&owner_->AddEnum(type, std::move(values)));
  return read;
}

bool StoredTypes::Add(const TypeInfo& description, std::vector<FieldInfo> fields,
                      std::span<const ValuePatch> defaults) {
  if (depth_ > kDeepestNesting || bytes_ > kMostBytesOfDefaults) return false;
  const auto awaited = awaited_.extract(types_.size());
  if (awaited && awaited.mapped().is_entry && !IsEntryType(fields)) return false;
  const Result<TypeInfo*> type =
      owner_->AddType(description, std::move(fields), defaults, {.lenient = true},
                      awaited ? awaited.mapped().type : nullptr);
  if (!type) return false;
  types_.push_back(*type);
  depths_.push_back(std::exchange(depth_, 0));
  return true;
}

}  // namespace warren::detail::save
