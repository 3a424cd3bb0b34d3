#include "generator/model/resolve.h"

#include "generator/model/documentation.h"

namespace warren::generator {
namespace {

void ResolveFile(Model& model, File& file, Report& report) {
  InheritOptions(model, file, report);
  file.doc = DocumentationOf(model, file);
  for (const Option* include : file.options.All("include")) {
    if (CheckHeaderName(*include, report)) file.includes.emplace_back(include->Text());
  }
  for (Enum& enumeration : file.enums) {
    enumeration.info.flags = enumeration.options.Flag("is_bitmask") != nullptr;
    enumeration.info.doc = DocumentationOf(model, enumeration);
    for (EnumValue& value : enumeration.values) value.info.doc = DocumentationOf(model, value);
  }
  // Messages name each other, so every kind is settled before anything else.
  for (Message& message : file.messages) ResolveKind(message, report);
  for (Message& message : file.messages) {
    if (!message.skipped) ResolveMessage(model, message, report);
  }
  FindCycles(file);
  for (Message& message : file.messages) {
    if (message.skipped) continue;
    for (Field& field : message.fields) {
      if (!field.IsBase()) ResolveField(model, message, field, report);
    }
  }
  OrderMessages(file, report);
  for (Message* message : file.ordered) ResolveDefaults(*message, report);
}

}  // namespace

void ResolveModel(Model& model, Report& report) {
  for (File& file : model.files) ResolveFile(model, file, report);
  CheckTypes(model, report);
  AssignCppNames(model, report);
}

}  // namespace warren::generator
