#include "generator/emit/cpp_types.h"

#include <algorithm>
#include <cmath>

#include "generator/emit/printer.h"
#include "generator/model/cpp_names.h"
#include "warren/detail/field_kinds.h"
#include "warren/text.h"

namespace warren::generator {
namespace {

std::string Braced(const std::vector<std::string>& items) {
  return Cat("{", Join(items, ", "), "}");
}

bool HoldsEnum(const Message& message) {
  return std::any_of(message.fields.begin(), message.fields.end(), [](const Field& field) {
    return field.enumeration != nullptr || (field.message != nullptr && HoldsEnum(*field.message));
  });
}

bool IsInlineArrayText(const Field& field) {
  return field.IsText() && !field.info.layout.heap_text &&
         (field.info.kind == FieldKind::kString || field.info.fixed_length);
}

std::string BareTypeOf(const Field& field) {
  const FieldInfo& info = field.info;
  if (IsInteger(info.kind))
    return Cat(detail::IsSigned(info.kind) ? "std::int" : "std::uint", info.bits, "_t");
  if (info.layout.heap_text) return "std::string";
  switch (info.kind) {
    case FieldKind::kBool:
      // The elements of std::vector<bool> have no addresses.
      return field.IsHeapContainer() ? "std::uint8_t" : "bool";
    case FieldKind::kString:
      return "char";
    case FieldKind::kBytes:
      return info.fixed_length ? "std::uint8_t" : Cat("::warren::Bytes<", info.max_size, ">");
    case FieldKind::kEnum:
      return QualifiedName(*field.enumeration);
    case FieldKind::kMessage:
      return TypeOf(*field.message);
    case FieldKind::kEntity:
      return "::warren::Entity";
    default:
      return std::string(KindName(info.kind));
  }
}

std::string TextExtent(const Field& field) {
  return IsInlineArrayText(field) ? Cat("[", field.info.max_size, "]") : "";
}

std::string WithPoint(const std::string& number) {
  return number.find_first_of(".e") == std::string::npos ? number + ".0" : number;
}

std::string RealLiteral(FieldKind kind, double value) {
  if (!std::isfinite(value)) {
    return Cat(value < 0 ? "-" : "", "std::numeric_limits<", KindName(kind),
               std::isnan(value) ? ">::quiet_NaN()" : ">::infinity()");
  }
  if (kind == FieldKind::kDouble) return DoubleLiteral(value);
  return WithPoint(FormatNumber(static_cast<float>(value))) + "f";
}

std::string TextLiteral(const Field& field, const std::string& text) {
  if (field.info.layout.heap_text) {
    const bool has_zero = text.find('\0') != std::string::npos;
    return has_zero ? Cat("std::string(", Quote(text), ", ", text.size(), ")") : Quote(text);
  }
  if (field.info.kind == FieldKind::kString) return Quote(text);
  std::vector<std::string> bytes;
  for (const char c : text) bytes.push_back(Cat(static_cast<unsigned char>(c)));
  return field.info.fixed_length ? Braced(bytes) : Braced({Cat(text.size()), Braced(bytes)});
}

std::string EnumLiteral(const Enum& enumeration, std::int64_t number) {
  for (const EnumValue& value : enumeration.values) {
    if (value.info.number == number) {
      return Cat(enumeration.file->cpp_namespace, "::", value.cpp_name);
    }
  }
  return Cat("static_cast<", QualifiedName(enumeration), ">(", number, ")");
}

const std::vector<Constant>* ValuesOf(const Constant& message, const Field& field) {
  for (const FieldValues& set : message.fields) {
    if (set.field == &field) return &set.values;
  }
  return nullptr;
}

/// Designated initialisers, in the order of the struct: the values, then their states.
std::string Designators(const Message& message, const Constant& value) {
  std::vector<std::string> members;
  std::vector<std::string> states;
  for (const Field& field : message.fields) {
    const std::vector<Constant>* values = ValuesOf(value, field);
    if (values == nullptr && !HasInitializer(message, field)) values = &field.initial;
    if (values == nullptr) continue;
    std::string member = Cat(".", field.cpp_name, " = ", InitializerOf(field, *values));
    std::string state = field.IsRepeated() ? Cat(values->size()) : "true";
    if (field.info.shape == FieldShape::kOneof) {
      member = Cat(".", EscapeName(field.info.oneof), " = {", member, "}");
      state = Cat(field.info.number);
    }
    members.push_back(std::move(member));
    if (!StateName(field).empty()) states.push_back(Cat(".", StateName(field), " = ", state));
  }
  members.insert(members.end(), states.begin(), states.end());
  return Braced(members);
}

std::string MessageLiteral(const Message& message, const Constant& value) {
  if (message.IsPair()) {
    std::vector<std::string> halves;
    for (const Field& half : message.fields) {
      const std::vector<Constant>* values = ValuesOf(value, half);
      const bool is_zero = values == nullptr && StartsAsZero(half);
      const std::vector<Constant>& given = values != nullptr ? *values : half.initial;
      halves.push_back(Cat(ValueTypeOf(half), "(", is_zero ? "" : InitializerOf(half, given), ")"));
    }
    return Braced(halves);
  }
  std::string literal = LayoutOf(message) + Designators(message, value);
  if (!message.HasShadow()) return literal;
  return Cat("::warren::detail::FromShadow<", TypeOf(message), ">(", literal, ")");
}

std::string LiteralOf(const Field& field, const Constant& value) {
  const Scalar& scalar = value.scalar;
  if (field.message != nullptr) return MessageLiteral(*field.message, value);
  if (field.IsText()) return TextLiteral(field, std::get<std::string>(scalar));
  if (const auto* real = std::get_if<double>(&scalar)) return RealLiteral(field.info.kind, *real);
  if (const auto* natural = std::get_if<std::uint64_t>(&scalar)) return Cat(*natural, "U");
  if (const auto* truth = std::get_if<bool>(&scalar)) return *truth ? "true" : "false";
  const std::int64_t integer = std::get<std::int64_t>(scalar);
  if (field.enumeration != nullptr) return EnumLiteral(*field.enumeration, integer);
  return integer == INT64_MIN ? Cat("(", INT64_MIN + 1, " - 1)") : Cat(integer);
}

}  // namespace

std::string TypeOf(const Message& message) {
  if (!message.IsPair()) return QualifiedName(message);
  return Cat("std::pair<", ValueTypeOf(message.fields[0]), ", ", ValueTypeOf(message.fields[1]),
             ">");
}

std::string LayoutOf(const Message& message) {
  if (!message.HasShadow()) return TypeOf(message);
  return Cat(message.file->cpp_namespace, "::", ShadowName(message));
}

std::string ValueTypeOf(const Field& field) { return BareTypeOf(field) + TextExtent(field); }

std::string MemberTypeOf(const Field& field) {
  if (field.IsBoxed()) return Cat("::warren::Box<", BareTypeOf(field), ">");
  if (!field.IsHeapContainer()) return BareTypeOf(field);
  if (field.info.shape == FieldShape::kList) return Cat("std::vector<", BareTypeOf(field), ">");
  const std::vector<Field>& halves = field.message->fields;
  return Cat("std::map<", ValueTypeOf(halves[0]), ", ", ValueTypeOf(halves[1]), ">");
}

std::string DeclarationOf(const Field& field) {
  return Cat(MemberTypeOf(field), " ", field.cpp_name,
             field.InlineCount() != 0 ? Cat("[", field.info.max_count, "]") : "",
             TextExtent(field));
}

std::string InitializerOf(const Field& field, const std::vector<Constant>& values) {
  std::vector<std::string> literals;
  literals.reserve(values.size());
  for (const Constant& value : values) literals.push_back(LiteralOf(field, value));
  // Empty braces would give a `from_header` type its own defaults, and not the schema's.
  if (field.message != nullptr && field.message->HasShadow()) {
    const std::size_t always = !field.IsRepeated()                      ? 1
                               : field.info.shape == FieldShape::kArray ? field.info.max_count
                                                                        : 0;
    literals.resize(std::max(always, literals.size()), MessageLiteral(*field.message, {}));
  }
  // g++ 12 crashes on an array of structs that hold a std::vector, unless each is written out.
  // If they hold an enum, it refuses to convert `{}` to the struct that has the array.
  if (field.message != nullptr && literals.size() < field.InlineCount() &&
      (field.message->unbounded != nullptr || HoldsEnum(*field.message))) {
    literals.resize(field.info.max_count, MessageLiteral(*field.message, {}));
  }
  if (field.IsRepeated()) return Braced(literals);
  if (!literals.empty()) return literals.front();
  if (field.info.kind == FieldKind::kBool) return "false";
  if (field.enumeration != nullptr) return EnumLiteral(*field.enumeration, 0);
  return IsNumber(field.info.kind) ? "0" : "{}";
}

bool HasInitializer(const Message& owner, const Field& field) {
  return !field.in_cycle || field.message == &owner || field.IsBoxed() || field.IsBase() ||
         field.info.shape == FieldShape::kMap;
}

bool StartsAsZero(const Field& field) {
  return field.initial.empty() && (field.message == nullptr || !field.message->HasShadow());
}

std::string DoubleLiteral(double value) { return WithPoint(FormatNumber(value)); }

}  // namespace warren::generator
