#include "generator/lock/record.h"

#include <google/protobuf/text_format.h>

#include <algorithm>
#include <tuple>

#include "generator/lock/lock.h"
#include "generator/model/strings.h"
#include "generator/protobuf/text_error.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"

namespace warren::generator {
namespace {

namespace pb = google::protobuf;

constexpr const char* kMagic = "warren-lock";
constexpr std::uint32_t kVersion = 2;
constexpr std::size_t kMaxLockSize = std::size_t{256} << 20;
constexpr int kMaxLockNesting = 16;

template <class Range, class Key>
void SortBy(Range& range, Key key) {
  std::stable_sort(range.pointer_begin(), range.pointer_end(),
                   [&](const auto* a, const auto* b) { return key(*a) < key(*b); });
}

void RecordType(const Message& message, const std::vector<const Lock::Type*>& earlier,
                Lock::Type& type) {
  type.set_name(std::string(message.info.full_name));
  type.set_kind(std::string(KindName(message.info.kind)));
  if (message.info.multi) type.set_multi(true);
  if (message.info.transient) type.set_transient(true);
  std::map<std::uint32_t, Lock::Field> removed;
  for (const Lock::Type* before : earlier) {
    for (const auto* fields : {&before->removed_field(), &before->field()}) {
      for (const Lock::Field& field : *fields) removed[field.number()] = field;
    }
  }
  removed.erase(kBaseFieldNumber);
  for (const Field& field : message.fields) {
    Lock::Field& record = *type.add_field() = RecordField(field);
    const auto before = removed.extract(field.info.number);
    if (before && before.mapped().untyped()) record.set_untyped(true);
  }
  SortBy(*type.mutable_field(), [](const Lock::Field& field) { return field.number(); });
  for (const auto& [number, field] : removed) *type.add_removed_field() = field;
}

void RecordEnum(const Enum& enumeration, Lock::Enum& record) {
  record.set_name(std::string(enumeration.info.full_name));
  if (enumeration.info.flags) record.set_flags(true);
  for (const EnumValue& value : enumeration.values) {
    Lock::Value& added = *record.add_value();
    added.set_name(std::string(value.info.name));
    added.set_number(value.info.number);
  }
  SortBy(*record.mutable_value(), [](const Lock::Value& value) { return value.number(); });
}

Lock Record(const Model& model, const Lock& before) {
  const auto by_name = MessagesByName(model);
  std::map<const Message*, std::vector<const Lock::Type*>> earlier;
  for (const Lock::Type& type : before.type()) {
    if (by_name.contains(type.name())) earlier[by_name.at(type.name())].push_back(&type);
  }
  Lock lock;
  lock.set_magic(kMagic);
  lock.set_version(kVersion);
  for (const File& file : model.files) {
    if (file.place.source->origin == Source::Origin::kBuiltIn) continue;
    for (const Message* message : file.ordered) {
      if (message->entry_of == nullptr) RecordType(*message, earlier[message], *lock.add_type());
    }
    for (const Enum& enumeration : file.enums) RecordEnum(enumeration, *lock.add_enumeration());
  }
  const auto name = [](const auto& record) -> std::string_view { return record.name(); };
  SortBy(*lock.mutable_type(), name);
  SortBy(*lock.mutable_enumeration(), name);
  return lock;
}

void MarkUntyped(Lock& lock) {
  for (Lock::Type& type : *lock.mutable_type()) {
    for (auto* fields : {type.mutable_field(), type.mutable_removed_field()}) {
      for (Lock::Field& field : *fields) field.set_untyped(true);
    }
  }
}

}  // namespace

Result<Lock> ReadLock(const std::string& path) {
  const Result<std::string> text = platform::ReadFile(path, kMaxLockSize);
  if (!text) return Status(text);
  Lock lock;
  FirstTextError error;
  pb::TextFormat::Parser parser;
  parser.SetRecursionLimit(kMaxLockNesting);
  parser.RecordErrorsTo(&error);
  const bool parsed = parser.ParseFromString(*text, &lock);
  // The version comes before anything that a later one could add.
  if (lock.magic() == kMagic && lock.version() > kVersion) {
    return Diagnostic{"W0131",
                      Cat("the lock is of version ", lock.version(),
                          ", and this Warren reads up to ", kVersion, "; use a newer one"),
                      {.file = path}};
  }
  if (lock.version() == 1) MarkUntyped(lock);
  if (parsed && lock.magic() == kMagic && lock.version() != 0) return lock;
  return Diagnostic{"W0130",
                    Cat("this is not a schema lock", parsed ? "" : ": ", error.text,
                        "; restore it, or delete it and run 'warren lock'"),
                    {.file = path,
                     .line = static_cast<std::uint32_t>(error.line + 1),
                     .column = static_cast<std::uint32_t>(error.column + 1)}};
}

Lock::Field RecordField(const Field& field) {
  const FieldInfo& info = field.info;
  const bool is_map = info.shape == FieldShape::kMap;
  Lock::Field record;
  record.set_number(info.number);
  if (!field.IsBase()) record.set_name(std::string(info.name));
  record.set_kind(is_map ? "map" : std::string(KindName(info.kind)));
  if (is_map) {
    for (const Field& half : field.message->fields) *record.add_entry() = RecordField(half);
  } else if (field.message != nullptr) {
    record.set_type(std::string(field.message->info.full_name));
  } else if (field.enumeration != nullptr) {
    record.set_type(std::string(field.enumeration->info.full_name));
  }
  if (field.IsRepeated() && !is_map) record.set_list(true);
  if (info.shape == FieldShape::kArray) record.set_fixed_count(true);
  if (!info.oneof.empty()) record.set_oneof(std::string(info.oneof));
  if (info.bits != 0) record.set_bits(info.bits);
  if (info.max_count != 0) record.set_max_count(info.max_count);
  if (info.max_size != 0) record.set_max_size(info.max_size);
  if (info.fixed_length) record.set_fixed_length(true);
  if (info.transient) record.set_transient(true);
  return record;
}

std::string_view KindName(TypeKind kind) {
  if (kind == TypeKind::kStruct) return "struct";
  return kind == TypeKind::kComponent ? "component" : "event";
}

std::map<std::string_view, const Message*> MessagesByName(const Model& model) {
  std::map<std::string_view, const Message*> messages;
  for (const File& file : model.files) {
    for (const Message* message : file.ordered) {
      messages[message->info.full_name] = message;
      for (const std::string_view name : message->info.renamed_from) messages[name] = message;
    }
  }
  return messages;
}

Result<std::string> UpdateLock(const Model& model, const std::string& path) {
  const bool has_content = platform::FileSize(path).value_or(0) != 0;
  const Result<Lock> before = has_content ? ReadLock(path) : Lock();
  if (!before) return Status(before);
  std::string text;
  // Printing fails only when the stream does, which a string cannot.
  std::ignore = pb::TextFormat::PrintToString(Record(model, *before), &text);
  return text;
}

}  // namespace warren::generator
