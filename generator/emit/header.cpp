#include <algorithm>
#include <cmath>
#include <set>

#include "generator/emit/cpp_types.h"
#include "generator/emit/emit.h"
#include "generator/emit/hooks.h"
#include "generator/emit/printer.h"
#include "generator/model/cpp_names.h"

namespace warren::generator {
namespace {

bool HasNonFinite(const std::vector<Constant>& values) {
  return std::any_of(values.begin(), values.end(), [](const Constant& value) {
    const double* real = std::get_if<double>(&value.scalar);
    return (real != nullptr && !std::isfinite(*real)) ||
           std::any_of(value.fields.begin(), value.fields.end(),
                       [](const FieldValues& set) { return HasNonFinite(set.values); });
  });
}

void PrintIncludes(Printer& out, const File& file) {
  std::set<std::string> standard = {"<cstdint>"};
  std::set<std::string> runtime = {"warren/reflection.h"};
  std::set<std::string> project;
  if (file.HasHooks() || !file.includes.empty()) runtime.insert("warren/hooks.h");
  for (const File* import : file.imports) project.insert(HeaderName(*import));
  for (const Message* message : file.ordered) {
    if (!message->from_header.empty()) project.insert(message->from_header);
    if (message->HasShadow()) runtime.insert("warren/detail/shadow.h");
    for (const Field& field : message->fields) {
      const FieldInfo& info = field.info;
      if (field.IsHeapContainer()) {
        standard.insert(info.shape == FieldShape::kMap ? "<map>" : "<vector>");
      }
      if (field.IsBoxed()) runtime.insert("warren/box.h");
      if (HasNonFinite(field.initial)) standard.insert("<limits>");
      if (info.kind == FieldKind::kEntity) runtime.insert("warren/entity.h");
      if (info.layout.heap_text) {
        standard.insert("<string>");
      } else if (info.kind == FieldKind::kBytes && !info.fixed_length) {
        runtime.insert("warren/bytes.h");
      }
    }
  }
  for (const auto* group : {&standard, &runtime, &project}) {
    out.Blank();
    for (const std::string& header : *group) out.Line(IncludeLine(header));
  }
}

void PrintDoc(Printer& out, const Documentation& doc) {
  out.Comment(doc.english);
  out.Comment(doc.japanese);
}

void PrintEnum(Printer& out, const Enum& enumeration) {
  const std::string& name = enumeration.cpp_name;
  out.Blank();
  PrintDoc(out, enumeration.info.doc);
  out.Open("enum ", name, " : std::int32_t {");
  for (const EnumValue& value : enumeration.values) {
    PrintDoc(out, value.info.doc);
    out.Line(value.cpp_name, " = ", value.info.number, ",");
  }
  out.Close("};");
  if (!enumeration.info.flags) return;
  const std::string type = QualifiedName(enumeration);
  out.Blank();
  for (const std::string_view op : {"|", "&"}) {
    out.Open("constexpr ", type, " operator", op, "(", type, " a, ", type, " b) {");
    out.Line("return static_cast<", type, ">(+a ", op, " +b);");
    out.Close("}");
  }
  out.Open("constexpr ", type, " operator~(", type, " a) {");
  out.Line("return static_cast<", type, ">(~+a);");
  out.Close("}");
}

void PrintMember(Printer& out, const Message& owner, const Field& field,
                 std::string_view attributes = {}) {
  PrintDoc(out, field.info.doc);
  out.Line(attributes, DeclarationOf(field),
           HasInitializer(owner, field) ? " = " + InitializerOf(field, field.initial) : "", ";");
}

void PrintOneof(Printer& out, const Message& message, const Field& first) {
  std::vector<const Field*> members;
  for (const Field& field : message.fields) {
    if (field.info.oneof == first.info.oneof) members.push_back(&field);
  }
  out.Blank();
  out.Open("struct ", OneofStructName(message, first), " {");
  for (const Field* member : members) PrintMember(out, message, *member);
  out.Close("};");
  out.Blank();
  for (const Field* member : members) {
    out.Line("inline constexpr std::uint32_t ", TagName(message, *member), " = ",
             member->info.number, ";");
  }
}

/// `using Inner = Outer_Inner;`, for each nested type whose short name is free.
void PrintAliases(Printer& out, const Message& message) {
  std::set<std::string> taken = {message.cpp_name};
  for (const Field& field : message.fields) {
    taken.insert({field.cpp_name, StateName(field), EscapeName(field.info.oneof)});
  }
  const auto alias = [&](const auto& nested) {
    const std::string name = EscapeName(nested.info.name);
    if (taken.insert(name).second) {
      out.Line("using ", name, " = ", QualifiedName(nested), ";");
    }
  };
  for (const Enum* nested : message.nested_enums) alias(*nested);
  for (const Message* nested : message.nested_messages) {
    if (!nested->skipped && !nested->IsPair()) alias(*nested);
  }
  out.Blank();
}

void PrintMembers(Printer& out, const Message& message) {
  // No member may lie in the base's tail padding, which a copy of the base overwrites.
  bool follows_base = message.Base() != nullptr;
  for (const Field& field : message.fields) {
    const bool in_oneof = field.info.shape == FieldShape::kOneof;
    if (field.IsBase() || (in_oneof && !OpensOneof(message, field))) continue;
    const std::string type =
        in_oneof ? Cat(message.file->cpp_namespace, "::", OneofStructName(message, field))
                 : MemberTypeOf(field);
    const std::string attributes =
        follows_base ? Cat("alignas(", TypeOf(*message.Base()), ") alignas(", type, ") ") : "";
    follows_base = false;
    if (in_oneof) {
      out.Line(attributes, type, " ", EscapeName(field.info.oneof), " = {};");
    } else {
      PrintMember(out, message, field, attributes);
    }
  }
  // These come last, so that braces list the values in the schema's order.
  out.Blank();
  for (const Field& field : message.fields) {
    const std::string state = StateName(field);
    if (state.empty()) continue;
    if (field.info.shape == FieldShape::kOptional) {
      out.Line("bool ", state, " = false;");
    } else if (field.IsRepeated() || OpensOneof(message, field)) {
      out.Line("std::uint32_t ", state, " = ", field.IsRepeated() ? field.initial.size() : 0, ";");
    }
  }
}

void PrintStruct(Printer& out, const Message& message) {
  for (const Field& field : message.fields) {
    if (OpensOneof(message, field)) PrintOneof(out, message, field);
  }
  out.Blank();
  if (message.HasShadow()) {
    out.Line("/// The layout and defaults that ", message.info.name, " has in the schema.");
    out.Open("struct ", ShadowName(message), " {");
  } else {
    PrintDoc(out, message.info.doc);
    out.Open("struct ", message.cpp_name,
             message.Base() != nullptr ? " : " + TypeOf(*message.Base()) : "", " {");
    PrintAliases(out, message);
  }
  PrintMembers(out, message);
  out.Close("};");
  if (!message.HasShadow()) return;
  const std::string type = TypeOf(message);
  const std::string where = Cat("warren: ", message.info.full_name, " in ", message.from_header);
  out.Line("static_assert(sizeof(", type, ") == sizeof(", ShadowName(message), "), ",
           Quote(where + " is not the size that its schema gives"), ");");
  out.Line("static_assert(alignof(", type, ") >= alignof(", ShadowName(message), "), ",
           Quote(where + " is less aligned than its fields"), ");");
}

void PrintTypes(Printer& out, const File& file) {
  out.EnterNamespace(file.cpp_namespace);
  out.Blank();
  for (const Message* message : file.ordered) {
    const bool in_cycle = std::ranges::any_of(message->fields, &Field::in_cycle);
    if ((message->parent != nullptr || in_cycle) && message->entry_of == nullptr &&
        message->from_header.empty()) {
      out.Line("struct ", message->cpp_name, ";");
    }
  }
  for (const Enum& enumeration : file.enums) PrintEnum(out, enumeration);
  for (const Message* message : file.ordered) {
    const bool is_opaque = !message->from_header.empty() && !message->HasShadow();
    if (!message->IsPair() && !is_opaque) PrintStruct(out, *message);
  }
  out.Blank();
  out.Line("extern const ::warren::FileInfo ", file.cpp_name, ";");
}

std::string TraitsOf(const Message& message) {
  constexpr std::pair<detail::Trait, const char*> kTraits[] = {
      {detail::kComponentTrait, "kComponentTrait"},
      {detail::kEventTrait, "kEventTrait"},
      {detail::kMultiTrait, "kMultiTrait"},
      {detail::kSparseTrait, "kSparseTrait"},
      {detail::kRuntimeDataTrait, "kRuntimeDataTrait"},
      {detail::kOnActivateTrait, "kOnActivateTrait"},
      {detail::kOnLoadedTrait, "kOnLoadedTrait"},
      {detail::kOnDeactivateTrait, "kOnDeactivateTrait"}};
  std::vector<std::string> names;
  for (const auto& [trait, name] : kTraits) {
    if ((message.traits & trait) != 0) names.emplace_back(name);
  }
  return names.empty() ? "0" : Join(names, " | ");
}

void PrintReflection(Printer& out, const File& file) {
  const auto open = [&](const std::string& type) {
    out.EnterNamespace("warren::detail");
    out.Blank();
    out.Line("template <>");
    out.Open("struct Reflect<", type, "> {");
  };
  for (const Enum& enumeration : file.enums) {
    open(QualifiedName(enumeration));
    out.Line("static const EnumInfo kInfo;");
    out.Close("};");
  }
  for (const Message* message : file.ordered) {
    if (message->entry_of != nullptr) continue;
    open(TypeOf(*message));
    out.Line("static constexpr TypeId kId = ", message->info.id, "U;");
    out.Line("static constexpr std::uint32_t kTraits = ", TraitsOf(*message), ";");
    out.Line("static const TypeInfo kInfo;");
    out.Close("};");
    for (const Field& field : message->fields) {
      if (field.info.link == LinkRule::kNone) continue;
      out.Line("template <>");
      out.Line("inline constexpr std::uint32_t kLinkNumber<&", TypeOf(*message),
               "::", field.cpp_name, "> = ", field.info.number, ";");
    }
  }
}

/// The names in a schema that are likely to be macros of windows.h. They cannot be escaped as other
/// macros are, since programs for other systems use them as they stand.
std::set<std::string> WindowsMacrosIn(const File& file) {
  static const std::vector<std::string_view> kMacros = Split(
      "ABSOLUTE ALTERNATE CALLBACK CONST DELETE DIFFERENCE DrawState DrawText ERROR FALSE FAR "
      "GetMessage GetObject IGNORE IN INFINITE LoadImage NEAR NO_ERROR OPAQUE OPTIONAL OUT "
      "PlaySound "
      "PostMessage RELATIVE SendMessage STRICT TRANSPARENT TRUE VOID far interface near small",
      " ");
  std::set<std::string> found;
  const auto look = [&](std::string_view name) {
    if (std::find(kMacros.begin(), kMacros.end(), name) != kMacros.end()) found.emplace(name);
  };
  for (const Message& message : file.messages) {
    look(message.info.name);
    for (const Field& field : message.fields) look(field.cpp_name);
  }
  for (const Enum& type : file.enums) {
    for (const EnumValue& value : type.values) look(value.cpp_name);
  }
  return found;
}

}  // namespace

std::string HeaderName(const File& file) {
  return Cat(WithoutProtoExtension(file.name), ".warren.h");
}

std::string Banner(std::string_view from) {
  return Cat("// Generated by Warren from ", from, ". Do not edit.");
}

std::string EmitHeader(const File& file) {
  Printer out;
  out.Line(Banner(file.name));
  PrintDoc(out, file.doc);
  out.Line("#pragma once");
  PrintIncludes(out, file);
  const std::set<std::string> macros = WindowsMacrosIn(file);
  for (const std::string& name : macros) {
    out.Line("#pragma push_macro(\"", name, "\")");
    out.Line("#undef ", name);
  }
  PrintTypes(out, file);
  PrintReflection(out, file);
  for (const Hook& hook : HooksOf(file)) {
    out.EnterNamespace("warren");
    PrintHookDeclaration(out, hook);
  }
  out.EnterNamespace({});
  for (const std::string& name : macros) out.Line("#pragma pop_macro(\"", name, "\")");
  for (const std::string& header : file.includes) out.Line(IncludeLine(header));
  return out.Finish();
}

}  // namespace warren::generator
