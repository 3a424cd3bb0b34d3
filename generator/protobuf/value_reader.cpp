#include "generator/protobuf/value_reader.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/text_format.h>

#include "generator/model/strings.h"
#include "generator/protobuf/text_error.h"

namespace warren::generator {
namespace {

namespace pb = google::protobuf;
using pb::FieldDescriptor;

constexpr int kMaxInitNesting = 100;

std::vector<const FieldDescriptor*> SetFields(const pb::Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  return fields;
}

int CountOf(const pb::Message& message, const FieldDescriptor* field) {
  return field->is_repeated() ? message.GetReflection()->FieldSize(message, field) : 1;
}

/// The value of a single field, which is its default when it is not set, or element `i` of a list.
Scalar ScalarOf(const pb::Message& m, const FieldDescriptor* f, int i) {
  const pb::Reflection& r = *m.GetReflection();
  const bool list = f->is_repeated();
  switch (f->cpp_type()) {
    case FieldDescriptor::CPPTYPE_BOOL:
      return list ? r.GetRepeatedBool(m, f, i) : r.GetBool(m, f);
    case FieldDescriptor::CPPTYPE_INT32:
      return std::int64_t{list ? r.GetRepeatedInt32(m, f, i) : r.GetInt32(m, f)};
    case FieldDescriptor::CPPTYPE_INT64:
      return std::int64_t{list ? r.GetRepeatedInt64(m, f, i) : r.GetInt64(m, f)};
    case FieldDescriptor::CPPTYPE_UINT32:
      return std::uint64_t{list ? r.GetRepeatedUInt32(m, f, i) : r.GetUInt32(m, f)};
    case FieldDescriptor::CPPTYPE_UINT64:
      return std::uint64_t{list ? r.GetRepeatedUInt64(m, f, i) : r.GetUInt64(m, f)};
    case FieldDescriptor::CPPTYPE_FLOAT:
      return double{list ? r.GetRepeatedFloat(m, f, i) : r.GetFloat(m, f)};
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return list ? r.GetRepeatedDouble(m, f, i) : r.GetDouble(m, f);
    case FieldDescriptor::CPPTYPE_ENUM:
      return std::int64_t{list ? r.GetRepeatedEnumValue(m, f, i) : r.GetEnumValue(m, f)};
    case FieldDescriptor::CPPTYPE_STRING:
      return list ? r.GetRepeatedString(m, f, i) : r.GetString(m, f);
    case FieldDescriptor::CPPTYPE_MESSAGE:
      break;
  }
  return {};
}

/// A struct has no place for an extension, so the parser must refuse to set one.
struct NoExtensions : pb::TextFormat::Finder {
  const FieldDescriptor* FindExtension(pb::Message* /*message*/,
                                       const std::string& /*name*/) const override {
    return nullptr;
  }
};

/// Where the text parser met each field of a message.
using Mentions = pb::TextFormat::ParseInfoTree;

/// The message alone cannot tell an empty list, or a zero in proto3, from a field left out.
std::vector<const FieldDescriptor*> WrittenFields(const pb::Message& message,
                                                  const Mentions& mentions) {
  std::vector<const FieldDescriptor*> fields = SetFields(message);
  const pb::Reflection& reflection = *message.GetReflection();
  for (int i = 0; i < message.GetDescriptor()->field_count(); ++i) {
    const FieldDescriptor* field = message.GetDescriptor()->field(i);
    const bool list = field->is_repeated();
    const bool set = list ? CountOf(message, field) != 0 : reflection.HasField(message, field);
    if (!set && mentions.GetLocation(field, list ? 0 : -1).line >= 0) fields.push_back(field);
  }
  return fields;
}

std::vector<Constant> ValuesOf(const pb::Message& message, const FieldDescriptor* field,
                               const Mentions& mentions, const ValueReader::Fields& fields);

Constant ConstantOf(const pb::Message& message, const Mentions& mentions,
                    const ValueReader::Fields& fields) {
  Constant constant;
  for (const FieldDescriptor* field : WrittenFields(message, mentions)) {
    const auto known = fields.find(field);
    if (known == fields.end()) continue;  // Its message has a fault of its own.
    constant.fields.push_back({known->second, ValuesOf(message, field, mentions, fields)});
  }
  return constant;
}

std::vector<Constant> ValuesOf(const pb::Message& message, const FieldDescriptor* field,
                               const Mentions& mentions, const ValueReader::Fields& fields) {
  const pb::Reflection& reflection = *message.GetReflection();
  const bool list = field->is_repeated();
  std::vector<Constant> values;
  for (int i = 0; i < CountOf(message, field); ++i) {
    if (field->message_type() == nullptr) {
      values.push_back({ScalarOf(message, field, i), {}});
    } else {
      const Mentions none;
      const Mentions* nested = mentions.GetTreeForNested(field, list ? i : -1);
      values.push_back(ConstantOf(list ? reflection.GetRepeatedMessage(message, field, i)
                                       : reflection.GetMessage(message, field),
                                  nested != nullptr ? *nested : none, fields));
    }
  }
  return values;
}

Option OptionOf(const pb::Message& group, const FieldDescriptor* field, int index) {
  Option option = {.name = std::string(field->name())};
  const Scalar value = ScalarOf(group, field, index);
  if (field->enum_type() != nullptr) {
    const auto number = static_cast<int>(std::get<std::int64_t>(value));
    const pb::EnumValueDescriptor* named = field->enum_type()->FindValueByNumber(number);
    option.value = named != nullptr ? std::string(named->name()) : std::string();
    return option;
  }
  std::visit(
      [&option]<class T>(const T& held) {
        if constexpr (std::is_same_v<T, std::uint64_t>) {
          option.value = static_cast<std::int64_t>(held);
        } else if constexpr (!std::is_same_v<T, Entity>) {
          option.value = held;
        }
      },
      value);
  return option;
}

}  // namespace

void ReadOptionGroup(const pb::Message& group, std::vector<Option>& options,
                     FunctionRef<Place(const FieldDescriptor&, int)> locate) {
  for (const FieldDescriptor* field : SetFields(group)) {
    for (int i = 0; i < CountOf(group, field); ++i) {
      Option& option = options.emplace_back(OptionOf(group, field, i));
      option.nanopb = group.GetDescriptor()->name() == "NanoPBOptions";
      option.place = locate(*field, i);
    }
  }
}

ValueReader::ValueReader(const pb::DescriptorPool& pool)
    : pool_(pool), factory_(std::make_unique<pb::DynamicMessageFactory>(&pool)) {}

ValueReader::~ValueReader() = default;

Options ValueReader::ReadOptions(const pb::Message& options, Locator locate) {
  // Custom options arrive as unknown fields, which only the schemas' own pool can name.
  const std::string bytes = options.SerializeAsString();
  if (bytes.empty()) return {};
  const pb::Descriptor* type = pool_.FindMessageTypeByName(options.GetDescriptor()->full_name());
  if (type == nullptr) return {};
  const std::unique_ptr<pb::Message> parsed(factory_->GetPrototype(type)->New());
  if (!parsed->ParsePartialFromString(bytes)) return {};

  Options result;
  for (const FieldDescriptor* extension : SetFields(*parsed)) {
    if (extension->message_type() == nullptr || extension->is_repeated()) continue;
    const std::string_view group_type = extension->message_type()->name();
    if (group_type != "NanoPBOptions" && group_type != "UsagiPBOptions" &&
        group_type != "UsagiPBEnumOptions" && extension->file()->name() != "warren/options.proto") {
      continue;
    }
    const pb::Message& group =
        parsed->GetReflection()->GetMessage(*parsed, extension, factory_.get());
    ReadOptionGroup(group, result.list, [&](const FieldDescriptor& field, int index) {
      return locate({extension->number(), field.number(), index});
    });
  }
  return result;
}

std::vector<Constant> ValueReader::ReadDefault(const FieldDescriptor& descriptor,
                                               const Field& field, const Fields& fields,
                                               Report& report) {
  const Option* init = field.options.Find("init");
  if (init == nullptr) {
    if (!descriptor.has_default_value()) return {};
    return {{ScalarOf(*factory_->GetPrototype(descriptor.containing_type()), &descriptor, 0), {}}};
  }
  const bool list = descriptor.is_repeated();
  if (!list && descriptor.message_type() == nullptr) {
    report.Error("W0108", init->place,
                 Cat("'init' is for a message or a list, which ", field.info.name,
                     " is not; write [default = ...]"));
    return {};
  }

  const std::string_view text = Trim(init->Text());
  const std::unique_ptr<pb::Message> parsed(
      factory_->GetPrototype(list ? descriptor.containing_type() : descriptor.message_type())
          ->New());
  FirstTextError error;
  pb::TextFormat::Parser parser;
  parser.AllowPartialMessage(true);
  parser.SetRecursionLimit(kMaxInitNesting);
  parser.RecordErrorsTo(&error);
  const NoExtensions finder;
  parser.SetFinder(&finder);
  Mentions mentions;
  parser.WriteLocationsTo(&mentions);
  const bool understood =
      list ? text.starts_with('[') &&
                 parser.ParseFromString(Cat(descriptor.name(), ": ", text), parsed.get()) &&
                 WrittenFields(*parsed, mentions).size() == 1
           : parser.ParseFromString(std::string(text), parsed.get());
  if (understood) {
    return list ? ValuesOf(*parsed, &descriptor, mentions, fields)
                : std::vector<Constant>{ConstantOf(*parsed, mentions, fields)};
  }
  report.Error("W0114", init->place,
               Cat("'init' cannot be read", error.text.empty() ? "" : ": ", error.text, "; write ",
                   list ? "a list, such as \"[1, 2]\"" : "fields, such as \"x: 1 y: 2\""));
  return {};
}

}  // namespace warren::generator
