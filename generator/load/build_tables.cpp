#include "generator/load/build_tables.h"

#include <unordered_map>

namespace warren::generator {
namespace {

class TableBuilder {
 public:
  explicit TableBuilder(detail::DynamicTypes& tables) : tables_(tables) {}

  Result<const FileInfo*> AddFile(const File& file) {
    std::vector<const EnumInfo*> enums;
    for (const Enum& enumeration : file.enums) {
      std::vector<EnumValueInfo> values;
      for (const EnumValue& value : enumeration.values) values.push_back(value.info);
      enums.push_back(enums_[&enumeration] = &tables_.AddEnum(enumeration.info, std::move(values)));
    }
    for (const Message* message : file.ordered) types_[message] = tables_.Declare();
    for (const Message* message : file.ordered) {
      if (const Result<TypeInfo*> type = AddMessage(*message); !type) return Status(type);
    }
    std::vector<const TypeInfo*> types;
    for (const Message& message : file.messages) {
      if (message.skipped || message.entry_of != nullptr) continue;
      std::vector<const TypeInfo*> needs;
      for (const Message* needed : message.needs) needs.push_back(types_.at(needed));
      types_.at(&message)->needs = tables_.Keep(std::move(needs));
      types.push_back(types_.at(&message));
    }
    return &tables_.AddFile(tables_.Keep(file.name), std::move(types), std::move(enums));
  }

 private:
  Result<TypeInfo*> AddMessage(const Message& message) {
    TypeInfo info = message.info;
    if (message.Base() != nullptr) info.base = types_.at(message.Base());
    std::vector<FieldInfo> fields;
    std::vector<ValuePatch> defaults;
    for (const Field& field : message.fields) {
      fields.push_back(InfoOf(field));
      Write(field, field.initial, defaults.emplace_back());
    }
    return tables_.AddType(info, std::move(fields), defaults, {}, types_.at(&message));
  }

  FieldInfo InfoOf(const Field& field) const {
    FieldInfo info = field.info;
    if (field.message != nullptr) info.message = types_.at(field.message);
    if (field.enumeration != nullptr) info.enumeration = enums_.at(field.enumeration);
    return info;
  }

  void Write(const Field& field, const std::vector<Constant>& values, ValuePatch& patch) const {
    const FieldInfo info = InfoOf(field);
    for (const Constant& value : values) {
      if (field.message == nullptr) {
        patch.Set(info, value.scalar);
        continue;
      }
      ValuePatch nested;
      for (const FieldValues& set : value.fields) {
        const FieldShape shape = set.field->info.shape;
        if (shape == FieldShape::kList || shape == FieldShape::kMap)
          nested.Clear(InfoOf(*set.field));
        Write(*set.field, set.values, nested);
      }
      patch.Edit(info, nested);
    }
  }

  detail::DynamicTypes& tables_;
  std::unordered_map<const Message*, TypeInfo*> types_;
  std::unordered_map<const Enum*, const EnumInfo*> enums_;
};

}  // namespace

Result<Schema> BuildTables(const Model& model, detail::DynamicTypes& tables) {
  TableBuilder builder(tables);
  std::vector<const FileInfo*> files;
  for (const File& file : model.files) {
    const Result<const FileInfo*> added = builder.AddFile(file);
    if (!added) return Status(added);
    files.push_back(*added);
  }
  return Schema::Create(files);
}

}  // namespace warren::generator
