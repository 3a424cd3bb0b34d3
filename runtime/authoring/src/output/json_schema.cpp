#include "warren/detail/json_schema.h"

#include <algorithm>
#include <cmath>

#include "entities/keywords.h"
#include "output/value_printer.h"
#include "values/math_shapes.h"
#include "values/scalar_reader.h"
#include "warren/fields.h"

// A validator sees the types that YAML guesses, so each value also allows those that a correct
// spelling can be mistaken for: a number as a string, or a string as a number.
namespace warren::authoring {
namespace {

constexpr std::string_view kExpressionPattern = R"(^\s*<%=.*%>\s*$)";
constexpr std::string_view kNumberPattern =
    R"(^\s*[-+]?(0[xX][0-9a-fA-F_]+|([0-9][0-9_]*\.?[0-9_]*|\.[0-9][0-9_]*)([eE][-+]?[0-9]+)?[fF]?)"
    R"(|\.?([iI][nN][fF](inity)?|[nN][aA][nN]))\s*$)";
constexpr std::string_view kBoolPattern =
    "^([tT][rR][uU][eE]|[fF][aA][lL][sS][eE]|[yY][eE][sS]|[nN][oO]|[oO][nN]|[oO][fF][fF]|0|1)$";
constexpr std::string_view kColourPattern = "^#([0-9a-fA-F]{3,4}|([0-9a-fA-F]{2}){3,4})$";

Json Texts(std::initializer_list<std::string_view> texts) {
  Json array = Json::Array();
  for (const std::string_view text : texts) array.Add(text);
  return array;
}

Json OfType(std::initializer_list<std::string_view> types) {
  return Json::Object().Set("type", types.size() == 1 ? Json(*types.begin()) : Texts(types));
}
Json Matching(std::string_view pattern) { return OfType({"string"}).Set("pattern", pattern); }
Json Ref(std::string_view name) { return Json::Object().Set("$ref", Cat("#/definitions/", name)); }
Json ListOf(Json item) { return OfType({"array", "null"}).Set("items", std::move(item)); }
Json Closed(Json schema, Json properties) {
  return std::move(schema)
      .Set("properties", std::move(properties))
      .Set("additionalProperties", false);
}

Json Combined(std::string_view how, std::initializer_list<Json> schemas) {
  Json array = Json::Array();
  for (const Json& schema : schemas) array.Add(schema);
  return Json::Object().Set(how, std::move(array));
}
Json AnyOf(std::initializer_list<Json> schemas) { return Combined("anyOf", schemas); }
Json OneOrMany(const Json& item) { return AnyOf({ListOf(item), item}); }

// Draft 7 ignores the siblings of a $ref, so the description goes one level out.
Json Described(Json schema, std::string_view description) {
  if (description.empty()) return schema;
  return Combined("allOf", {std::move(schema)}).Set("description", description);
}

Json Amendable(const Json& list) {
  return Closed(OfType({"object"}), Json::Object().Set("append", list).Set("remove", list))
      .Set("minProperties", 1);
}

// The language's own definitions have a hyphen, which no message's name can.
class SchemaWriter {
 public:
  SchemaWriter(const Schema& schema, bool japanese) : schema_(schema), japanese_(japanese) {}

  Json Write() const {
    Json definitions = Json::Object();
    definitions.Set("an-expression", Matching(kExpressionPattern));
    definitions.Set("number-text", AnyOf({Matching(kNumberPattern), Ref("an-expression")}));
    definitions.Set("a-bool", AnyOf({OfType({"boolean"}),
                                     Json::Object().Set("enum", Json::Array().Add(0).Add(1)),
                                     Matching(kBoolPattern), Ref("an-expression")}));
    definitions.Set("a-name", OfType({"string", "number", "boolean"}));
    definitions.Set("an-event", Event());
    definitions.Set("an-entity", Entity());
    definitions.Set("a-top-entity", Placed({keyword::kEntityWithId}));
    definitions.Set("a-child", Placed({keyword::kEntityWithId, keyword::kMerge, keyword::kName}));
    definitions.Set(
        "an-override",
        Placed({keyword::kMerge, keyword::kName}).Set("required", Texts({keyword::kEntityWithId})));
    for (const EnumInfo* type : schema_.Enums()) definitions.Set(type->full_name, Enum(*type));
    for (const TypeInfo* type : schema_.Types()) definitions.Set(type->full_name, Message(*type));

    return Json::Object()
        .Set("$schema", "http://json-schema.org/draft-07/schema#")
        .Set("title", "Warren entity template")
        .Set("if", OfType({"array"}))
        .Set("then", ListOf(Ref("a-top-entity")).Set("minItems", 1))
        .Set("else", Ref("a-top-entity"))
        .Set("definitions", std::move(definitions));
  }

 private:
  std::string_view Doc(const Documentation& doc) const {
    return doc.english.empty() || (japanese_ && !doc.japanese.empty()) ? doc.japanese : doc.english;
  }

  static Json Placed(std::initializer_list<std::string_view> refused) {
    Json properties = Json::Object();
    for (const std::string_view key : refused) properties.Set(key, false);
    return Combined("allOf", {Ref("an-entity")}).Set("properties", std::move(properties));
  }

  void AddTypes(TypeKind kind, Json& properties, Json& names) const {
    for (const TypeInfo* type : schema_.Types()) {
      if (type->kind != kind) continue;
      Json value = Ref(type->full_name);
      if (type->multi) value = AnyOf({value, ListOf(value), Amendable(ListOf(value))});
      for (const std::string_view name : Spellings(schema_, *type)) {
        if (kind == TypeKind::kComponent &&
            std::count(keyword::kAll.begin(), keyword::kAll.end(), name) != 0) {
          continue;
        }
        properties.Set(name, Described(value, Doc(type->doc)));
        names.Add(name);
      }
    }
  }

  static Json OneOf(Json names) {
    return names.IsEmpty() ? Json(false) : Json::Object().Set("enum", std::move(names));
  }

  Json Event() const {
    Json properties = Json::Object();
    Json names = Json::Array();
    AddTypes(TypeKind::kEvent, properties, names);
    return AnyOf({Closed(OfType({"object"}), std::move(properties)), OneOf(std::move(names))});
  }

  Json Entity() const {
    Json properties = Json::Object();
    Json components = Json::Array();
    AddTypes(TypeKind::kComponent, properties, components);
    const auto add = [&](std::string_view key, Json value, std::string_view description) {
      properties.Set(key, Described(std::move(value), description));
    };
    const Json name = Ref("a-name");
    add(keyword::kInherits, OneOrMany(name), "The templates to start from. Later ones win.");
    add(keyword::kParent, OneOrMany(name), "The same as Inherits.");
    add(keyword::kName, name, "Another name for this template.");
    add(keyword::kChildren, OneOrMany(Ref("a-child")),
        "Child entities. One with an inherited child's Identifier name merges into it.");
    add(keyword::kOverrides, OneOrMany(Ref("an-override")),
        "Changes to inherited descendants and bones.");
    add(keyword::kEntityWithId, name, "The name or path of the descendants to change.");
    add(keyword::kEvents, OneOrMany(Ref("an-event")),
        "Events sent to the entity once it is loaded.");
    add(keyword::kRemoveComponents, OneOrMany(OneOf(std::move(components))),
        "Inherited components to drop.");
    add(keyword::kRemoveChildren, OneOrMany(name), "Inherited children to drop, by name.");
    add(keyword::kRenamedFrom, OneOrMany(name),
        "The names that this entity had, so that saves and reloads know it again.");
    add(keyword::kMerge,
        Closed(OfType({"object", "null"}), Json::Object().Set(keyword::kMergeTarget, name)),
        "Makes this entry change an existing entity, or its descendants that match entityWithID.");
    add(keyword::kPersisted, Ref("a-bool"),
        "False leaves the entity and its descendants out of saves.");
    add(keyword::kAlwaysRelevant, Ref("a-bool"),
        "Tells a game that unloads distant entities to keep this one.");
    add(keyword::kJsonSchema, OfType({"string"}), {});
    return Closed(OfType({"object"}), std::move(properties));
  }

  Json Enum(const EnumInfo& type) const {
    Json choices = Json::Array();
    Json numbers = Json::Array();
    std::vector<std::int32_t> seen;
    std::string names;
    for (const EnumValueInfo& value : type.values) {
      Json choice = Json::Object().Set("const", value.name);
      if (!Doc(value.doc).empty()) choice.Set("description", Doc(value.doc));
      choices.Add(std::move(choice));
      names += Cat(value.name, "|");
      if (std::count(seen.begin(), seen.end(), value.number) != 0) continue;
      seen.push_back(value.number);
      numbers.Add(value.number);
    }
    choices.Add(Ref("number-text"));
    if (type.flags) {
      const std::string one = Cat(R"(\s*()", names, R"([0-9]\w*)\s*)");
      choices.Add(OfType({"integer"}))
          .Add(Matching(Cat("^", one, R"((\|)", one, ")*$")))
          .Add(OfType({"array"}).Set("items", Ref(type.full_name)));
    } else {
      choices.Add(type.open ? OfType({"integer"}) : OneOf(std::move(numbers)));
    }
    return Json::Object().Set("anyOf", std::move(choices));
  }

  Json Message(const TypeInfo& type) const {
    const Value defaults(type);
    Json properties = Json::Object();
    Json positions = Json::Array();
    for (const WritableField field : WritableFields(type)) {
      const FieldInfo& info = *field.info;
      Json value = Described(Field(info), Doc(info.doc));
      if (field.depth == 0 && info.kind != FieldKind::kMessage && info.kind != FieldKind::kEntity &&
          (info.shape == FieldShape::kSingle || info.shape == FieldShape::kOptional)) {
        value = Combined("allOf", {value})
                    .Set("default", ValuePrinter().Element(info, ValueAddress(defaults, info)));
      }
      for (const std::string_view old : info.renamed_from) {
        properties.Set(old, Described(Field(info), Cat("An earlier name of ", info.name, ".")));
      }
      properties.Set(info.name, std::move(value));
      positions.Add(Element(info));
    }
    if (IsTemplateRef(type))
      return Closed(OfType({"string", "number", "object", "null"}), std::move(properties));
    if (!IsPositional(type)) return Closed(OfType({"object", "null"}), std::move(properties));
    Json forms = OfType({"object", "array", "null"});
    if (ColourParts(type)) {
      forms = OfType({"object", "array", "string", "null"}).Set("pattern", kColourPattern);
    } else if (RotationParts(type)) {
      const Json number = Element(kAnyReal);
      const Json triple = Closed(OfType({"object", "array"}),
                                 Json::Object().Set("x", number).Set("y", number).Set("z", number))
                              .Set("items", number)
                              .Set("minItems", 3)
                              .Set("maxItems", 3);
      forms.Set("minItems", 4);
      properties
          .Set("euler",
               Described(triple, "Degrees about x, y and z. It turns about z, then x, then y."))
          .Set("axis", Described(triple, "The direction to turn about."))
          .Set("degrees", Described(number, "How far to turn about the axis."));
    }
    return Closed(std::move(forms), std::move(properties))
        .Set("items", std::move(positions))
        .Set("additionalItems", false);
  }

  static Json Field(const FieldInfo& field) {
    if (field.shape == FieldShape::kMap) {
      Json map = OfType({"object", "array", "null"})
                     .Set("additionalProperties", Element(*FindField(*field.message, 2)))
                     .Set("maxItems", 0);
      if (field.max_count != 0) map.Set("maxProperties", field.max_count);
      return map;
    }
    if (field.shape != FieldShape::kList && field.shape != FieldShape::kArray)
      return Element(field);
    Json list = ListOf(Element(field));
    if (field.max_count != 0) list.Set("maxItems", field.max_count);
    return field.shape == FieldShape::kArray ? list
                                             : AnyOf({list, Amendable(ListOf(Element(field)))});
  }

  static Json Element(const FieldInfo& field) {
    switch (field.kind) {
      case FieldKind::kMessage:
        return Ref(field.message->full_name);
      case FieldKind::kEnum:
        return Ref(field.enumeration->full_name);
      case FieldKind::kBool:
        return Ref("a-bool");
      case FieldKind::kEntity:
        return AnyOf(
            {Text(field), Closed(OfType({"object"}), Json::Object().Set(kNamedKey, Ref("a-name")))
                              .Set("minProperties", 1)});
      case FieldKind::kBytes:
      case FieldKind::kString:
        return Text(field);
      default:
        return AnyOf({Numeric(field), Ref("number-text")});
    }
  }

  static Json Text(const FieldInfo& field) {
    Json text = OfType({"string", "number", "boolean", "null"});
    if (field.kind != FieldKind::kString || field.max_size == 0) return text;
    return AnyOf({text.Set("maxLength", field.max_size - 1), Ref("an-expression")});
  }

  static Json Numeric(const FieldInfo& field) {
    const bool integer = field.kind != FieldKind::kFloat && field.kind != FieldKind::kDouble;
    Json number = OfType({integer ? "integer" : "number"});
    const auto bound = [&](std::string_view key, bool declared, double value, bool least) {
      if (declared && std::isfinite(value)) {
        number.Set(key, value);
      } else if (integer) {
        const auto [low, high] = IntegerRange(field);
        number.Set(key, Json::Number((least ? low : high).ToString()));
      }
    };
    bound("minimum", field.has_min, field.min, true);
    bound("maximum", field.has_max, field.max, false);
    return number;
  }

  const Schema& schema_;
  bool japanese_;
};

}  // namespace
}  // namespace warren::authoring

namespace warren::detail {

std::string TemplateJsonSchema(const Schema& schema, bool japanese) {
  std::string text;
  authoring::SchemaWriter(schema, japanese).Write().WriteJson(0, text);
  return text + "\n";
}

}  // namespace warren::detail
