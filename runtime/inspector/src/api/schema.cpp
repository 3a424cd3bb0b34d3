#include "warren/schema.h"

#include <array>

#include "api/calls.h"
#include "values/value_json.h"
#include "warren/fields.h"

namespace warren::inspector {
namespace {

std::string_view KindName(FieldKind kind) {
  switch (kind) {
    case FieldKind::kBool:
      return "bool";
    case FieldKind::kUInt32:
    case FieldKind::kUInt64:
    case FieldKind::kFixed32:
    case FieldKind::kFixed64:
      return "uint";
    case FieldKind::kFloat:
      return "float";
    case FieldKind::kDouble:
      return "double";
    case FieldKind::kEnum:
      return "enum";
    case FieldKind::kString:
      return "string";
    case FieldKind::kBytes:
      return "bytes";
    case FieldKind::kMessage:
      return "message";
    case FieldKind::kEntity:
      return "entity";
    default:
      return "int";
  }
}

/// An object with the name and the documentation.
Json Documented(std::string_view name, const Documentation& doc) {
  return Json::Object()
      .Set("name", name)
      .Set("doc", Json::Object().Set("en", doc.english).Set("ja", doc.japanese));
}

Json FieldJson(const FieldInfo& field) {
  constexpr std::array kShapes = {"single", "optional", "oneof", "list", "array", "map"};
  Json json = Documented(field.name, field.doc);
  json.Set("kind", KindName(field.kind))
      .Set("shape", kShapes[static_cast<std::size_t>(field.shape)]);
  if (field.shape == FieldShape::kMap) {
    json.Set("key", FieldJson(*FindField(*field.message, 1)));
    json.Set("value", FieldJson(*FindField(*field.message, 2)));
  } else if (field.kind == FieldKind::kMessage) {
    json.Set("type", field.message->full_name);
  } else if (field.kind == FieldKind::kEnum) {
    json.Set("type", field.enumeration->full_name);
  }
  if (field.bits != 0) json.Set("bits", field.bits);
  if (!field.oneof.empty()) json.Set("oneof", field.oneof);
  if (field.has_min) json.Set("min", field.min);
  if (field.has_max) json.Set("max", field.max);
  if (field.max_count != 0) json.Set("max_count", field.max_count);
  if (field.max_size != 0) {
    json.Set("max_bytes", field.max_size - (field.kind == FieldKind::kString ? 1 : 0));
  }
  if (field.fixed_length) json.Set("fixed_length", true);
  return json;
}

void AddFields(const TypeInfo& type, Json& fields) {
  for (const FieldInfo& field : type.fields) {
    if (field.number == kBaseFieldNumber) {
      AddFields(*field.message, fields);
    } else {
      fields.Add(FieldJson(field));
    }
  }
}

Json TypeJson(const TypeInfo& type) {
  constexpr std::array kKinds = {"struct", "component", "event"};
  Json fields = Json::Array();
  AddFields(type, fields);
  return Documented(type.name, type.doc)
      .Set("kind", kKinds[static_cast<std::size_t>(type.kind)])
      .Set("multi", type.multi)
      .Set("fields", std::move(fields))
      .Set("defaults", MessageJson(Value(type)));
}

Json EnumJson(const EnumInfo& type) {
  Json values = Json::Array();
  for (const EnumValueInfo& value : type.values) {
    values.Add(Documented(value.name, value.doc).Set("number", value.number));
  }
  return Documented(type.name, type.doc).Set("flags", type.flags).Set("values", std::move(values));
}

}  // namespace

Result<Json> GetSchema(Request& request) {
  const Schema& schema = request.world.GetSchema();
  Json types = Json::Object();
  Json enums = Json::Object();
  Json templates = Json::Array();
  for (const TypeInfo* type : schema.Types()) types.Set(type->full_name, TypeJson(*type));
  for (const EnumInfo* type : schema.Enums()) enums.Set(type->full_name, EnumJson(*type));
  for (const std::string& name : SpawnableTemplates(request.world)) templates.Add(name);
  return Json::Object()
      .Set("types", std::move(types))
      .Set("enums", std::move(enums))
      .Set("templates", std::move(templates));
}

}  // namespace warren::inspector
