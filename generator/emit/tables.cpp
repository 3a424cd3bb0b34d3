#include <algorithm>
#include <set>

#include "generator/emit/cpp_types.h"
#include "generator/emit/emit.h"
#include "generator/emit/printer.h"
#include "generator/model/cpp_names.h"

namespace warren::generator {
namespace {

/// Designated initialisers, leaving out those that would repeat a default.
class Members {
 public:
  void Set(std::string_view name, const std::string& value, bool needed = true) {
    if (needed) list_.push_back(Cat(".", name, " = ", value));
  }
  void Flag(std::string_view name, bool value) { Set(name, "true", value); }
  void Number(std::string_view name, std::uint64_t value) { Set(name, Cat(value), value != 0); }
  void Text(std::string_view name, std::string_view text) { Set(name, Quote(text), !text.empty()); }
  void Doc(const Documentation& doc) {
    Set("doc", Cat("{", Quote(doc.english), ", ", Quote(doc.japanese), "}"),
        !doc.english.empty() || !doc.japanese.empty());
  }
  std::string Braced() const { return Cat("{", Join(list_, ", "), "}"); }

 private:
  std::vector<std::string> list_;
};

constexpr const char* kFieldKinds[] = {"kBool",     "kInt32",   "kInt64",   "kUInt32",  "kUInt64",
                                       "kSInt32",   "kSInt64",  "kFixed32", "kFixed64", "kSFixed32",
                                       "kSFixed64", "kFloat",   "kDouble",  "kEnum",    "kString",
                                       "kBytes",    "kMessage", "kEntity"};
constexpr const char* kFieldShapes[] = {"kSingle", "kOptional", "kOneof",
                                        "kList",   "kArray",    "kMap"};
constexpr const char* kLinkRules[] = {"kNone", "kKeep", "kClear", "kRemove", "kDestroy"};
constexpr const char* kTypeKinds[] = {"kStruct", "kComponent", "kEvent"};
static_assert(std::size(kFieldKinds) == static_cast<std::size_t>(FieldKind::kEntity) + 1);
static_assert(std::size(kFieldShapes) == static_cast<std::size_t>(FieldShape::kMap) + 1);

template <class Enumerator>
std::string Spell(std::string_view type, const char* const* names, Enumerator value) {
  return Cat(type, "::", names[static_cast<std::size_t>(value)]);
}

/// Each type's arrays are in a namespace of their own, whose name no other type can have. So any
/// number of these files can be compiled as one.
std::string ScopeFor(std::string_view name, std::string_view full_name) {
  return Cat("tables_", name, "_", TypeIdOf(full_name));
}

std::string ScopeFor(const Message& message) {
  return ScopeFor(message.info.name, message.info.full_name);
}

std::string InfoOf(const Message& message) {
  if (message.entry_of != nullptr) return Cat(ScopeFor(message), "::kEntry");
  return Cat("Reflect<", TypeOf(message), ">::kInfo");
}

std::string InfoOf(const Enum& enumeration) {
  return Cat("Reflect<", QualifiedName(enumeration), ">::kInfo");
}

/// Prints an array, unless it would be empty, and gives what a span of it is initialised with.
std::string PrintArray(Printer& out, std::string_view type, const std::string& name,
                       const std::vector<std::string>& elements) {
  if (elements.empty()) return "{}";
  out.Open("constexpr ", type, " ", name, "[] = {");
  for (const std::string& element : elements) out.Line(element, ",");
  out.Close("};");
  return name;
}

std::string PrintNames(Printer& out, const std::string& name,
                       std::span<const std::string_view> names) {
  std::vector<std::string> literals;
  for (const std::string_view text : names) literals.push_back(Quote(text));
  return PrintArray(out, "std::string_view", name, literals);
}

std::string MemberPath(const Message& message, const Field& field) {
  if (message.IsPair()) return field.info.number == 1 ? "first" : "second";
  return field.info.oneof.empty() ? field.cpp_name
                                  : Qualify(EscapeName(field.info.oneof), field.cpp_name);
}

std::string ContainerOf(const Field& field) {
  if (field.IsBoxed()) return Cat("&kBoxOps<", MemberTypeOf(field), ">");
  if (field.info.shape == FieldShape::kMap) return Cat("&kMapOps<", MemberTypeOf(field), ">");
  if (field.message != nullptr && field.message->HasShadow()) {
    return Cat("&kShadowVectorOps<", MemberTypeOf(field), ", ", LayoutOf(*field.message), ">");
  }
  return Cat("&kVectorOps<", MemberTypeOf(field), ">");
}

std::string FieldLayoutOf(const Message& message, const Field& field) {
  Members layout;
  layout.Set("offset", Cat("offsetof(Layout, ", MemberPath(message, field), ")"), !field.IsBase());
  const std::string state = StateName(field);
  layout.Set("state_offset", Cat("offsetof(Layout, ", state, ")"), !state.empty());
  layout.Set("stride", Cat("sizeof(", ValueTypeOf(field), ")"));
  layout.Flag("heap_text", field.info.layout.heap_text);
  if (field.IsHeapContainer() || field.IsBoxed()) layout.Set("container", ContainerOf(field));
  return layout.Braced();
}

std::string PrintField(Printer& out, const Message& message, const Field& field) {
  const FieldInfo& info = field.info;
  Members row;
  row.Text("name", info.name);
  row.Number("number", info.number);
  row.Set("kind", Spell("FieldKind", kFieldKinds, info.kind));
  row.Set("shape", Spell("FieldShape", kFieldShapes, info.shape),
          info.shape != FieldShape::kSingle);
  row.Number("bits", info.bits);
  if (field.message != nullptr) row.Set("message", "&" + InfoOf(*field.message));
  if (field.enumeration != nullptr) row.Set("enumeration", "&" + InfoOf(*field.enumeration));
  row.Text("oneof", info.oneof);
  row.Number("max_count", info.max_count);
  row.Number("max_size", info.max_size);
  row.Flag("fixed_length", info.fixed_length);
  row.Flag("has_min", info.has_min);
  row.Flag("has_max", info.has_max);
  if (info.has_min) row.Set("min", DoubleLiteral(info.min));
  if (info.has_max) row.Set("max", DoubleLiteral(info.max));
  if (info.precision != 0) row.Set("precision", DoubleLiteral(info.precision));
  row.Flag("owner_only", info.owner_only);
  row.Flag("transient", info.transient);
  row.Flag("state", info.state);
  row.Flag("model", info.model);
  row.Set("link", Spell("LinkRule", kLinkRules, info.link), info.link != LinkRule::kNone);
  row.Flag("recursive", info.recursive);
  row.Set("renamed_from", PrintNames(out, Cat("kEarlierNames", info.number), info.renamed_from),
          !info.renamed_from.empty());
  row.Doc(info.doc);
  row.Set("layout", FieldLayoutOf(message, field));
  return row.Braced();
}

/// Where a `from_header` type has a public member of a field's name, it must have the field's place
/// and size, and may not be another sort of number than a floating-point field, or the reverse.
void PrintOffsetCheck(Printer& out, const Message& message) {
  out.Line("template <class M, class F, class A = std::remove_all_extents_t<M>,");
  out.Line("          class B = std::remove_all_extents_t<F>>");
  out.Line("constexpr bool kHolds = sizeof(M) == sizeof(F) &&");
  out.Line("    (std::is_same_v<A, B> || !std::is_scalar_v<A> || !std::is_scalar_v<B> ||");
  out.Line("     !(std::is_floating_point_v<A> || std::is_floating_point_v<B>));");
  out.Line("template <class T>");
  out.Open("constexpr bool HasLayout() {");
  for (const Field& field : message.fields) {
    if (!field.info.oneof.empty()) continue;
    const std::string& name = field.cpp_name;
    out.Open("if constexpr (requires { sizeof(T::", name, "); }) {");
    out.Line("if (offsetof(T, ", name, ") != offsetof(Layout, ", name, ")) return false;");
    out.Line("if (!kHolds<decltype(T::", name, "), decltype(Layout::", name, ")>) return false;");
    out.Close("}");
  }
  out.Line("return true;");
  out.Close("}");
  out.Line("static_assert(HasLayout<", TypeOf(message), ">(), ",
           Quote(Cat("warren: ", message.info.full_name, " in ", message.from_header,
                     " does not have its members in the schema's order and types")),
           ");");
}

std::string PrintDefaults(Printer& out, const Message& message) {
  if (message.HasShadow())
    return Cat("ShadowDefaultsOf<", TypeOf(message), ", ", LayoutOf(message), ">");
  const Field* value = message.IsPair() ? &message.fields[1] : nullptr;
  if (value == nullptr || StartsAsZero(*value)) {
    return Cat("DefaultsOf<", TypeOf(message), ">");
  }
  out.Open("inline const void* Defaults(const TypeInfo& /*type*/) {");
  out.Line("static const Layout kPair(Layout::first_type(), ",
           InitializerOf(*value, value->initial), ");");
  out.Line("return &kPair;");
  out.Close("}");
  return "Defaults";
}

std::string PrintTypeLayout(Printer& out, const Message& message) {
  const std::string type = TypeOf(message);
  Members layout;
  layout.Set("size", Cat("sizeof(", type, ")"));
  layout.Set("alignment", Cat("alignof(", type, ")"));
  layout.Set("empty", Cat("std::is_empty_v<", type, ">"));
  layout.Set("defaults", PrintDefaults(out, message));
  layout.Set("lifetime", Cat("LifetimeOpsOf<", type, ">()"));
  const File& file = *message.file;
  if (message.info.kind == TypeKind::kComponent && (file.HasHooks() || !file.includes.empty())) {
    layout.Set("component", Cat("&kComponentOps<", type, ">"));
  }
  return layout.Braced();
}

void PrintMessage(Printer& out, const Message& message) {
  const TypeInfo& info = message.info;
  const std::string scope = ScopeFor(message);
  out.Blank();
  out.Line("namespace ", scope, " {");
  out.Line("using Layout = ", LayoutOf(message), ";");
  if (message.HasShadow()) PrintOffsetCheck(out, message);
  std::vector<std::string> fields;
  std::vector<std::string> needs;
  for (const Field& field : message.fields) fields.push_back(PrintField(out, message, field));
  for (const Message* needed : message.needs) needs.push_back("&" + InfoOf(*needed));
  std::vector<std::string> reserved;
  for (const auto& [first, last] : info.reserved)
    reserved.push_back(Cat("{", first, ", ", last, "}"));

  Members table;
  table.Text("full_name", info.full_name);
  table.Text("name", info.name);
  table.Set("id", Cat(info.id, "U"));
  table.Set("kind", Spell("TypeKind", kTypeKinds, info.kind));
  table.Set("fields", scope + "::" + PrintArray(out, "FieldInfo", "kFields", fields),
            !fields.empty());
  if (message.Base() != nullptr) table.Set("base", "&" + InfoOf(*message.Base()));
  table.Set("needs", scope + "::" + PrintArray(out, "const TypeInfo*", "kNeeds", needs),
            !needs.empty());
  table.Set("renamed_from", scope + "::" + PrintNames(out, "kEarlierNames", info.renamed_from),
            !info.renamed_from.empty());
  table.Set("reserved", scope + "::" + PrintArray(out, "NumberRange", "kReserved", reserved),
            !reserved.empty());
  table.Flag("built_in", info.built_in);
  table.Flag("multi", info.multi);
  table.Flag("sparse", info.sparse);
  table.Flag("transient", info.transient);
  table.Flag("indivisible", info.indivisible);
  table.Flag("replicate", info.replicate);
  table.Flag("from_client", info.from_client);
  table.Flag("owner_only", info.owner_only);
  table.Flag("input", info.input);
  table.Flag("lua_generate", info.lua_generate);
  table.Flag("lua_send", info.lua_send);
  table.Flag("lua_receive", info.lua_receive);
  table.Doc(info.doc);
  table.Set("layout", PrintTypeLayout(out, message));
  const bool is_entry = message.entry_of != nullptr;
  if (is_entry) out.Line("constexpr TypeInfo kEntry = ", table.Braced(), ";");
  out.Line("}  // namespace ", scope);
  if (!is_entry) out.Line("constinit const TypeInfo ", InfoOf(message), " = ", table.Braced(), ";");
}

void PrintEnumTable(Printer& out, const Enum& enumeration) {
  const EnumInfo& info = enumeration.info;
  std::vector<std::string> values;
  for (const EnumValue& value : enumeration.values) {
    Members row;
    row.Text("name", value.info.name);
    row.Set("number", Cat(value.info.number));
    row.Doc(value.info.doc);
    values.push_back(row.Braced());
  }
  out.Blank();
  Members table;
  table.Text("full_name", info.full_name);
  table.Text("name", info.name);
  table.Set("values",
            PrintArray(out, "EnumValueInfo", ScopeFor(info.name, info.full_name), values));
  table.Flag("flags", info.flags);
  table.Flag("open", info.open);
  table.Doc(info.doc);
  out.Line("constinit const EnumInfo ", InfoOf(enumeration), " = ", table.Braced(), ";");
}

void PrintFile(Printer& out, const File& file) {
  std::vector<std::string> types;
  std::vector<std::string> enums;
  for (const Message& message : file.messages) {
    if (!message.skipped && message.entry_of == nullptr) types.push_back("&" + InfoOf(message));
  }
  for (const Enum& enumeration : file.enums) enums.push_back("&" + InfoOf(enumeration));
  const std::string key = Qualify(file.package, file.name);
  out.Blank();
  Members table;
  table.Text("name", file.name);
  table.Set(
      "types",
      "::warren::detail::" + PrintArray(out, "const TypeInfo*", ScopeFor("types", key), types),
      !types.empty());
  table.Set(
      "enums",
      "::warren::detail::" + PrintArray(out, "const EnumInfo*", ScopeFor("enums", key), enums),
      !enums.empty());
  out.EnterNamespace(file.cpp_namespace);
  out.Line("constinit const ::warren::FileInfo ", file.cpp_name, " = ", table.Braced(), ";");
}

}  // namespace

std::string EmitTables(const File& file) {
  std::set<std::string_view> headers = {"warren/detail/lifetime_ops.h"};
  if (file.HasHooks() || !file.includes.empty()) headers.insert("warren/detail/component_ops.h");
  for (const Message* message : file.ordered) {
    for (const Field& field : message->fields) {
      if (field.IsHeapContainer() || field.IsBoxed())
        headers.insert("warren/detail/container_ops.h");
    }
  }
  Printer out;
  out.Line(Banner(file.name));
  out.Line(IncludeLine(HeaderName(file)));
  out.Blank();
  out.Line("#include <cstddef>");
  out.Blank();
  for (const std::string_view header : headers) out.Line(IncludeLine(header));
  out.Blank();
  out.Line(
      "// offsetof works on any type without a virtual base, though the standard promises less.");
  out.Line("#ifdef __GNUC__");
  out.Line("#pragma GCC diagnostic ignored \"-Winvalid-offsetof\"");
  out.Line("#endif");
  out.EnterNamespace("warren::detail");
  for (const Enum& enumeration : file.enums) PrintEnumTable(out, enumeration);
  // An entry's table is declared nowhere else, so it must come before that of its map's message.
  std::vector<Message*> messages = file.ordered;
  std::stable_partition(messages.begin(), messages.end(), [](const Message* message) {
    return message->entry_of != nullptr && message->entry_of->in_cycle;
  });
  for (const Message* message : messages) PrintMessage(out, *message);
  PrintFile(out, file);
  return out.Finish();
}

}  // namespace warren::generator
