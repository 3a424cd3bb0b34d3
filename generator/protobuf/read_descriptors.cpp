#include "generator/protobuf/read_descriptors.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>

#include <algorithm>

#include "generator/model/strings.h"
#include "generator/protobuf/editions.h"
#include "generator/protobuf/value_reader.h"

namespace warren::generator {
namespace {

namespace pb = google::protobuf;
using pb::FieldDescriptor;

/// The way from a file to something in it, by field numbers of descriptor.proto and indices.
using Path = std::vector<int>;

Path Extend(Path path, std::initializer_list<int> steps) {
  path.insert(path.end(), steps);
  return path;
}

FieldKind KindOf(const FieldDescriptor& field) {
  const pb::Descriptor* message = field.message_type();
  if (message != nullptr) {
    return message->full_name() == "warren.EntityRef" ? FieldKind::kEntity : FieldKind::kMessage;
  }
  auto kind = FieldKind::kBool;
  while (KindName(kind) != field.type_name()) {
    kind = static_cast<FieldKind>(static_cast<int>(kind) + 1);
  }
  return kind;
}

FieldShape ShapeOf(const FieldDescriptor& field) {
  if (field.is_map()) return FieldShape::kMap;
  if (field.is_repeated()) return FieldShape::kList;
  if (field.real_containing_oneof() != nullptr) return FieldShape::kOneof;
  const bool always = field.is_required() || field.containing_type()->options().map_entry();
  return field.has_presence() && !always ? FieldShape::kOptional : FieldShape::kSingle;
}

bool IsOpen(const pb::EnumDescriptor& enumeration) {
#if GOOGLE_PROTOBUF_VERSION >= 4023000
  return !enumeration.is_closed();
#else
  return enumeration.file()->syntax() == pb::FileDescriptor::SYNTAX_PROTO3;
#endif
}

/// Whether a file is imported only for its options, unless a field uses one of its types.
bool OnlyDeclaresOptions(const pb::FileDescriptor& file) {
  if (file.name().starts_with("google/protobuf/")) return true;
  for (int i = 0; i < file.extension_count(); ++i) {
    if (file.extension(i)->containing_type()->file()->package() == "google.protobuf") return true;
  }
  return false;
}

void AddUsedFiles(const pb::Descriptor& message, std::vector<const pb::FileDescriptor*>& files) {
  for (int i = 0; i < message.field_count(); ++i) {
    const FieldDescriptor& field = *message.field(i);
    const pb::FileDescriptor* used = field.message_type() != nullptr ? field.message_type()->file()
                                     : field.enum_type() != nullptr  ? field.enum_type()->file()
                                                                     : message.file();
    if (used != message.file() && std::count(files.begin(), files.end(), used) == 0) {
      files.push_back(used);
    }
  }
  for (int i = 0; i < message.nested_type_count(); ++i) {
    AddUsedFiles(*message.nested_type(i), files);
  }
}

std::vector<const pb::FileDescriptor*> NeededImports(const pb::FileDescriptor& file) {
  std::vector<const pb::FileDescriptor*> files;
  for (int i = 0; i < file.dependency_count(); ++i) {
    if (!OnlyDeclaresOptions(*file.dependency(i))) files.push_back(file.dependency(i));
  }
  for (int i = 0; i < file.message_type_count(); ++i) AddUsedFiles(*file.message_type(i), files);
  return files;
}

class Reader {
 public:
  Reader(const pb::DescriptorPool& pool, Model& model, Report& report)
      : values_(pool), model_(model), report_(report) {}

  File& ReadFile(const pb::FileDescriptor& descriptor) {
    if (const auto known = files_.find(&descriptor); known != files_.end()) return *known->second;
    std::vector<const File*> imports;
    for (const auto* import : NeededImports(descriptor)) imports.push_back(&ReadFile(*import));

    descriptor_ = &descriptor;
    file_ = files_[&descriptor] = &model_.files.emplace_back();
    file_->name = descriptor.name();
    file_->package = descriptor.package();
    file_->imports = std::move(imports);
    file_->place = {.source = &model_.sources.Open(file_->name)};
    file_->options = ReadOptions(descriptor.options(),
                                 {pb::FileDescriptorProto::kOptionsFieldNumber}, file_->place);
    for (int i = 0; i < descriptor.enum_type_count(); ++i) {
      ReadEnum(*descriptor.enum_type(i), nullptr,
               {pb::FileDescriptorProto::kEnumTypeFieldNumber, i});
    }
    for (int i = 0; i < descriptor.message_type_count(); ++i) {
      ReadMessage(*descriptor.message_type(i), nullptr,
                  {pb::FileDescriptorProto::kMessageTypeFieldNumber, i});
    }
    LinkFields();
    return *file_;
  }

 private:
  /// The place of the longest prefix of `path`, of `shortest` steps or more, that has one.
  Place Find(Path path, std::size_t shortest, const Place& otherwise) const {
    for (pb::SourceLocation at; path.size() >= shortest; path.pop_back()) {
      if (!descriptor_->GetSourceLocation(path, &at)) continue;
      return {file_->place.source, at.start_line, at.start_column,
              at.end_line == at.start_line ? at.end_column : -1};
    }
    return otherwise;
  }

  Options ReadOptions(const pb::Message& options, const Path& path, const Place& otherwise) {
    return values_.ReadOptions(options, [&](const Path& within) {
      Path whole = path;
      whole.insert(whole.end(), within.begin(), within.end());
      return Find(whole, path.size() + 1, otherwise);
    });
  }

  /// `otherwise` is the place of what has none, which is a map's entry.
  template <class Proto, class Descriptor>
  void Declare(Declaration& declaration, const Descriptor& descriptor, const Path& path,
               const Place& otherwise) {
    declaration.place = Find(Extend(path, {Proto::kNameFieldNumber}), path.size(), otherwise);
    if (pb::SourceLocation at; descriptor_->GetSourceLocation(path, &at)) {
      declaration.comment =
          at.leading_comments.empty() ? at.trailing_comments : at.leading_comments;
    }
    declaration.options = ReadOptions(
        descriptor.options(), Extend(path, {Proto::kOptionsFieldNumber}), declaration.place);
  }

  void ReadEnum(const pb::EnumDescriptor& descriptor, Message* parent, const Path& path) {
    Enum& enumeration = *(enums_[&descriptor] = &file_->enums.emplace_back());
    Declare<pb::EnumDescriptorProto>(enumeration, descriptor, path, file_->place);
    enumeration.file = file_;
    enumeration.parent = parent;
    if (parent != nullptr) parent->nested_enums.push_back(&enumeration);
    enumeration.info.full_name = model_.Keep(descriptor.full_name());
    enumeration.info.name = model_.Keep(descriptor.name());
    enumeration.info.open = IsOpen(descriptor);
    for (int i = 0; i < descriptor.value_count(); ++i) {
      EnumValue& value = enumeration.values.emplace_back();
      Declare<pb::EnumValueDescriptorProto>(
          value, *descriptor.value(i),
          Extend(path, {pb::EnumDescriptorProto::kValueFieldNumber, i}), enumeration.place);
      value.info.name = model_.Keep(descriptor.value(i)->name());
      value.info.number = descriptor.value(i)->number();
    }
  }

  void ReadMessage(const pb::Descriptor& descriptor, Message* parent, const Path& path) {
    using Proto = pb::DescriptorProto;
    Message& message = *(messages_[&descriptor] = &file_->messages.emplace_back());
    for (int i = 0; parent != nullptr && i < descriptor.containing_type()->field_count(); ++i) {
      const FieldDescriptor* field = descriptor.containing_type()->field(i);
      if (field->is_map() && field->message_type() == &descriptor)
        message.entry_of = fields_[field];
    }
    Declare<Proto>(message, descriptor, path,
                   message.entry_of != nullptr ? message.entry_of->place : file_->place);
    message.file = file_;
    message.parent = parent;
    if (parent != nullptr) parent->nested_messages.push_back(&message);
    message.info.full_name = model_.Keep(descriptor.full_name());
    message.info.name = model_.Keep(descriptor.name());
    for (int i = 0; i < descriptor.reserved_range_count(); ++i) {
      const auto& range = *descriptor.reserved_range(i);
      message.reserved.push_back(
          {static_cast<std::uint32_t>(range.start), static_cast<std::uint32_t>(range.end - 1)});
    }
    message.info.reserved = message.reserved;

    message.fields.reserve(static_cast<std::size_t>(descriptor.field_count()) + 1);
    if (const Option* extends = message.options.Find("extends")) {
      Field& base = message.fields.emplace_back();
      base.place = extends->place;
      base.info = {.number = kBaseFieldNumber, .kind = FieldKind::kMessage};
    }
    for (int i = 0; i < descriptor.field_count(); ++i) {
      ReadField(*descriptor.field(i), message, Extend(path, {Proto::kFieldFieldNumber, i}));
    }
    for (int i = 0; i < descriptor.enum_type_count(); ++i) {
      ReadEnum(*descriptor.enum_type(i), &message, Extend(path, {Proto::kEnumTypeFieldNumber, i}));
    }
    for (int i = 0; i < descriptor.nested_type_count(); ++i) {
      ReadMessage(*descriptor.nested_type(i), &message,
                  Extend(path, {Proto::kNestedTypeFieldNumber, i}));
    }
  }

  void ReadField(const FieldDescriptor& descriptor, Message& owner, const Path& path) {
    using Proto = pb::FieldDescriptorProto;
    Field& field = owner.fields.emplace_back();
    fields_[&descriptor] = &field;
    unlinked_.emplace_back(&descriptor, &field);
    Declare<Proto>(field, descriptor, path, owner.place);
    field.info.name = model_.Keep(descriptor.name());
    field.info.number = static_cast<std::uint32_t>(descriptor.number());
    field.info.kind = KindOf(descriptor);
    field.info.shape = ShapeOf(descriptor);
    if (const pb::OneofDescriptor* oneof = descriptor.real_containing_oneof()) {
      field.info.oneof = model_.Keep(oneof->name());
    }
    if (const Option* init = field.options.Find("init")) {
      field.initial_place = init->place;
    } else if (descriptor.has_default_value()) {
      field.initial_place =
          Find(Extend(path, {Proto::kDefaultValueFieldNumber}), path.size(), field.place);
    }
    if (descriptor.type() == FieldDescriptor::TYPE_GROUP) {
      report_.Error(
          "W0104", field.place,
          Cat("groups are not supported; declare a message ", descriptor.message_type()->name(),
              " and a field of that type",
              StartsWithEdition(file_->place.source->text) ? ", without the DELIMITED encoding"
                                                           : ""));
    }
  }

  /// Fields may name types that are declared later in the file.
  void LinkFields() {
    for (const auto& [descriptor, field] : unlinked_) {
      if (field->info.kind == FieldKind::kMessage) {
        field->message = messages_.at(descriptor->message_type());
      } else if (field->info.kind == FieldKind::kEnum) {
        field->enumeration = enums_.at(descriptor->enum_type());
      }
      field->initial = values_.ReadDefault(*descriptor, *field, fields_, report_);
    }
    unlinked_.clear();
  }

  ValueReader values_;
  Model& model_;
  Report& report_;
  const pb::FileDescriptor* descriptor_ = nullptr;
  File* file_ = nullptr;
  std::unordered_map<const pb::FileDescriptor*, File*> files_;
  std::unordered_map<const pb::Descriptor*, Message*> messages_;
  std::unordered_map<const pb::EnumDescriptor*, Enum*> enums_;
  ValueReader::Fields fields_;
  std::vector<std::pair<const FieldDescriptor*, Field*>> unlinked_;
};

}  // namespace

void ReadDescriptors(std::span<const pb::FileDescriptor* const> files, Model& model,
                     Report& report) {
  if (files.empty()) return;
  Reader reader(*files.front()->pool(), model, report);
  for (const pb::FileDescriptor* file : files) reader.ReadFile(*file).requested = true;
}

}  // namespace warren::generator
