#include "output/value_printer.h"

#include "values/history.h"
#include "warren/fields.h"

namespace warren::authoring {
namespace {

Json EnumJson(const EnumInfo& type, std::int64_t number) {
  for (const EnumValueInfo& value : type.values) {
    if (value.number == number) return value.name;
  }
  std::string names;
  auto left = static_cast<std::uint32_t>(number);
  for (const EnumValueInfo& value : type.values) {
    const auto bits = static_cast<std::uint32_t>(value.number);
    if (!type.flags || bits == 0 || (left & bits) != bits) continue;
    names += Cat(names.empty() ? "" : " | ", value.name);
    left &= ~bits;
  }
  return left == 0 && !names.empty() ? Json(names) : Json(number);
}

std::string KeyText(const Scalar& key) {
  if (const auto* text = std::get_if<std::string>(&key)) return *text;
  if (const auto* flag = std::get_if<bool>(&key)) return *flag ? "true" : "false";
  if (const auto* number = std::get_if<std::int64_t>(&key)) return std::to_string(*number);
  return std::to_string(std::get<std::uint64_t>(key));
}

Json HexJson(std::string_view bytes) {
  std::string digits;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    (digits += "0123456789abcdef"[byte / 16]) += "0123456789abcdef"[byte % 16];
  }
  return Json::Object().Set("hex", digits);
}

}  // namespace

bool ValuePrinter::HasMembers(const FieldInfo& field) const {
  return field.kind == FieldKind::kMessage && (literal || !IsTemplateRef(*field.message));
}

Json ValuePrinter::Element(const FieldInfo& field, const void* value) const {
  if (field.kind == FieldKind::kMessage) {
    const ConstView message = {*field.message, value};
    if (HasMembers(field))
      return ValuePrinter{
          .path = path, .exact = exact, .literal = literal, .lasting_names = lasting_names}
          .Message(message);
    const FieldInfo& name = field.message->fields.front();
    return Element(name, ValueAddress(message, name));
  }
  const Scalar scalar = ReadScalar(field, value);
  switch (field.kind) {
    case FieldKind::kEntity: {
      const Entity target = std::get<Entity>(scalar);
      if (lasting_names != nullptr && lasting_names->contains(detail::RawBits(target)))
        return Json::Object().Set(kNamedKey, lasting_names->at(detail::RawBits(target)));
      return target ? Json(path(target)) : Json();
    }
    case FieldKind::kEnum:
      if (literal) return std::get<std::int64_t>(scalar);
      return EnumJson(*field.enumeration, std::get<std::int64_t>(scalar));
    case FieldKind::kBool:
      return std::get<bool>(scalar);
    case FieldKind::kFloat:
      return static_cast<float>(std::get<double>(scalar));
    case FieldKind::kDouble:
      return std::get<double>(scalar);
    case FieldKind::kString:
    case FieldKind::kBytes: {
      const auto& text = std::get<std::string>(scalar);
      if (field.kind == FieldKind::kBytes) return literal ? HexJson(text) : Json::Bytes(text);
      return literal && !IsValidUtf8(text) ? HexJson(text) : Json(text);
    }
    default:
      // JavaScript would round a 64-bit number.
      return literal && field.bits > 32 ? Json(KeyText(scalar)) : Json::Number(KeyText(scalar));
  }
}

Json ValuePrinter::Field(ConstView message, const FieldInfo& field) const {
  if (field.shape == FieldShape::kMap && !literal) {
    const FieldInfo& key = *FindField(*field.message, 1);
    const FieldInfo& value = *FindField(*field.message, 2);
    Json entries = Json::Object();
    ForEachValue(message, field, [&](const void* address) {
      const ConstView entry = {*field.message, address};
      entries.Set(KeyText(ReadScalar(key, ValueAddress(entry, key))),
                  Element(value, ValueAddress(entry, value)));
    });
    return exact && entries.IsEmpty() ? Json::Array() : entries;
  }
  if (IsSingular(field)) return Element(field, ValueAddress(message, field));
  Json items = Json::Array();
  ForEachValue(message, field, [&](const void* item) { items.Add(Element(field, item)); });
  return items;
}

void ValuePrinter::AddFields(ConstView message, const std::string& prefix, Json& out) const {
  for (const FieldInfo& field : message.type->fields) {
    if (field.number == kBaseFieldNumber) {
      AddFields({*field.message, ValueAddress(message, field)}, prefix, out);
      continue;
    }
    const std::string name = Cat(prefix, field.name);
    const bool may_be_left_out =
        field.shape == FieldShape::kOneof ||
        ((exact || literal || field.recursive) && field.shape == FieldShape::kOptional);
    if (may_be_left_out && CountValues(message, field) == 0) continue;
    if (only != nullptr && !only->contains(name)) continue;
    if (IsSingular(field) && HasMembers(field)) {
      out.Set(field.name, Message({*field.message, ValueAddress(message, field)}, name + "."));
      continue;
    }
    Json value = Field(message, field);
    if (only != nullptr && field.shape == FieldShape::kList && only->at(name).amends) {
      ValuePatch removed;
      removed.Clear(field);
      removed.bytes += only->at(name).removed.bytes;
      value = Json::Object()
                  .Set("append", std::move(value))
                  .Set("remove", Field(ValueOf(*message.type, removed), field));
    }
    if (annotate) annotate(name, value);
    out.Set(field.name, std::move(value));
  }
}

Json ValuePrinter::Message(ConstView message, const std::string& prefix) const {
  Json fields = Json::Object();
  AddFields(message, prefix, fields);
  return fields;
}

}  // namespace warren::authoring

namespace warren {

Json ToJson(ConstView message, FunctionRef<std::string(Entity)> spell) {
  return authoring::ValuePrinter{.path = spell, .literal = true}.Message(message);
}

}  // namespace warren
