#include "generator/model/cpp_names.h"

#include <algorithm>
#include <map>

#include "generator/model/resolve.h"
#include "generator/model/strings.h"

namespace warren::generator {
namespace {

/// The names of one C++ scope, or the qualified names of all namespaces.
class Scope {
 public:
  explicit Scope(Report& report) : report_(report) {}

  /// Claiming a name again for the same `what` is harmless.
  void Claim(const std::string& name, const std::string& what, const Place& place) {
    const auto& [first_what, first_place] = claims_.try_emplace(name, what, place).first->second;
    if (first_what == what) return;
    const std::string shown = name.substr(name.starts_with("::") ? 2 : 0);
    report_.Error("W0115", place,
                  Cat(what, " and ", first_what, " (", Cite(first_place), ") are both '", shown,
                      "' in C++; rename one of them"));
  }

 private:
  std::map<std::string, std::pair<std::string, Place>> claims_;
  Report& report_;
};

/// `Outer_Inner` for `package.Outer.Inner`, as in nanopb.
std::string FlatName(const File& file, std::string_view full_name) {
  std::string name(full_name.substr(file.package.empty() ? 0 : file.package.size() + 1));
  std::replace(name.begin(), name.end(), '.', '_');
  return name;
}

std::string NamespaceScopeName(const File& file, const std::string& name) {
  return file.package.empty() && name == "warren" ? name + "_" : EscapeName(name);
}

void NameFile(File& file, Scope& global) {
  std::string package;
  for (const std::string_view segment : Split(file.package, ".")) {
    if (segment.empty()) continue;
    package = Qualify(package, segment);
    file.cpp_namespace += "::" + EscapeName(segment);
    global.Claim(file.cpp_namespace, "package " + package, file.place);
  }
  file.cpp_name = Cat("warren_file_", WithoutProtoExtension(file.name));
  std::replace_if(
      file.cpp_name.begin(), file.cpp_name.end(), [](char c) { return !IsWordCharacter(c); }, '_');
  global.Claim(Cat(file.cpp_namespace, "::", file.cpp_name), "the table of " + file.name,
               file.place);
}

void NameEnum(Enum& enumeration, Scope& global) {
  const File& file = *enumeration.file;
  const std::string flat = FlatName(file, enumeration.info.full_name);
  enumeration.cpp_name = NamespaceScopeName(file, flat);
  global.Claim(QualifiedName(enumeration), Cat("enum ", enumeration.info.full_name),
               enumeration.place);
  const Options& options = enumeration.options;
  const bool long_names = options.Find("long_names") == nullptr || options.Flag("long_names");
  const std::string prefix =
      long_names ? flat + "_" : flat.substr(0, flat.size() - enumeration.info.name.size());
  for (EnumValue& value : enumeration.values) {
    value.cpp_name = NamespaceScopeName(file, Cat(prefix, value.info.name));
    global.Claim(Cat(file.cpp_namespace, "::", value.cpp_name),
                 Cat("value ", value.info.name, " of ", enumeration.info.full_name), value.place);
  }
}

void NameMessage(Message& message, Scope& global, Report& report) {
  const File& file = *message.file;
  const std::string prefix = file.cpp_namespace + "::";
  const std::string_view full_name = message.info.full_name;
  message.cpp_name = NamespaceScopeName(file, FlatName(file, full_name));
  global.Claim(QualifiedName(message), Cat("message ", full_name), message.place);
  if (message.HasShadow()) {
    global.Claim(prefix + ShadowName(message), Cat("the layout of ", full_name), message.place);
  }

  Scope members(report);
  std::map<std::string_view, Scope> oneofs;
  for (Field& field : message.fields) {
    if (field.IsBase()) continue;
    field.cpp_name = EscapeName(field.info.name);
    const std::string what = Cat("field ", field.info.name);
    if (field.info.shape != FieldShape::kOneof) {
      members.Claim(field.cpp_name, what, field.place);
      if (const std::string state = StateName(field); !state.empty()) {
        members.Claim(state, Cat(field.IsRepeated() ? "the count of " : "the presence of ", what),
                      field.place);
      }
      continue;
    }
    const std::string oneof = Cat("oneof ", field.info.oneof);
    oneofs.try_emplace(field.info.oneof, report)
        .first->second.Claim(field.cpp_name, what, field.place);
    global.Claim(prefix + TagName(message, field), Cat("the tag of ", what, " of ", full_name),
                 field.place);
    if (!OpensOneof(message, field)) continue;
    members.Claim(EscapeName(field.info.oneof), oneof, field.place);
    members.Claim(StateName(field), Cat("the choice of ", oneof), field.place);
    global.Claim(prefix + OneofStructName(message, field), Cat(oneof, " of ", full_name),
                 field.place);
  }
}

}  // namespace

std::string QualifiedName(const Message& message) {
  return Cat(message.file->cpp_namespace, "::", message.cpp_name);
}

std::string QualifiedName(const Enum& enumeration) {
  return Cat(enumeration.file->cpp_namespace, "::", enumeration.cpp_name);
}

std::string ShadowName(const Message& message) { return message.cpp_name + "_Shadow"; }

std::string OneofStructName(const Message& message, const Field& field) {
  return Cat(message.cpp_name, "_", field.info.oneof, "_Oneof");
}

std::string TagName(const Message& message, const Field& field) {
  return Cat(message.cpp_name, "_", field.info.name, "_tag");
}

std::string StateName(const Field& field) {
  const FieldInfo& info = field.info;
  if (info.shape == FieldShape::kOptional) return info.recursive ? "" : Cat("has_", info.name);
  if (info.shape == FieldShape::kOneof) return Cat("which_", info.oneof);
  const bool counted = info.shape == FieldShape::kList || info.shape == FieldShape::kMap;
  return counted && field.InlineCount() != 0 ? Cat(info.name, "_count") : "";
}

bool OpensOneof(const Message& message, const Field& field) {
  // Protobuf keeps the members of a oneof together.
  return field.info.shape == FieldShape::kOneof &&
         (&field == message.fields.data() || (&field - 1)->info.oneof != field.info.oneof);
}

void AssignCppNames(Model& model, Report& report) {
  Scope global(report);
  for (File& file : model.files) {
    NameFile(file, global);
    for (Enum& enumeration : file.enums) NameEnum(enumeration, global);
    for (Message& message : file.messages) {
      if (!message.skipped) NameMessage(message, global, report);
    }
  }
}

}  // namespace warren::generator
