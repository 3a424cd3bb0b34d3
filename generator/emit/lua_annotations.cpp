#include "generator/emit/lua_annotations.h"

#include <algorithm>
#include <array>
#include <map>

#include "generator/model/strings.h"
#include "warren/fields.h"

namespace warren::generator {
namespace {

constexpr std::array<std::string_view, 6> kMethods = {"Children", "Exists", "Find",
                                                      "Nearest",  "Parent", "Send"};

/// Follows the fields of the class `warren.Entity`.
constexpr std::string_view kInterface = R"lua(local Entity = {}

---Its children, in order.
---@return warren.Entity[]
function Entity:Children() end

---Whether it is still there.
---@return boolean
function Entity:Exists() end

---Follows names, `.` and `..`, as in "turret/barrel".
---@param path string
---@return warren.Entity?
function Entity:Find(path) end

---This entity or its nearest ancestor that has the component.
---@param component warren.component-name
---@return warren.Entity?
function Entity:Nearest(component) end

---@return warren.Entity?
function Entity:Parent() end

---Queues an event for the next sync point.
---@param event warren.sent-event
---@param targets? integer ON_ENTITY (the default), ON_PARENTS and ON_CHILDREN, joined with `|`
---@param timing? warren.event-timing
function Entity:Send(event, targets, timing) end

---@class warren.event-timing
---@field delay? number Seconds of world time until it is delivered
---@field lifetime? number Seconds for which it then lingers

---The entity whose script this is.
---@type warren.Entity
self = Entity

ON_ENTITY = 1
ON_PARENTS = 2
ON_CHILDREN = 4

World = {}

---Adds a component, or replaces it, at the next sync point. A `multi` one gains an instance.
---@param entity warren.Entity
---@param component warren.component-name
---@param fields? table
---@param lifetime? number Seconds until it is removed
function World.Set(entity, component, fields, lifetime) end

---Queues an event to every entity.
---@param event warren.sent-event
---@param timing? warren.event-timing
function World.Broadcast(event, timing) end

---A new last child of `parent`, which exists from the next sync point on.
---@param parent warren.Entity
---@param components? warren.components
---@return warren.Entity
function World.Create(parent, components) end

---Destroys the entity and its subtree at the next sync point.
---@param entity warren.Entity
function World.Destroy(entity) end

---The entity that has this `LastingName`, while it is loaded.
---@param name string
---@return warren.Entity?
function World.FindNamed(name) end

---The entities that have each component of `with`, and none of `without`.
---@param with warren.component-name|warren.component-name[]
---@param without? warren.component-name|warren.component-name[]
---@return warren.Entity[]
function World.Query(with, without) end

---The entities whose link points to `target`, oldest first, as of the last sync point.
---@param target warren.Entity
---@param component warren.component-name
---@param field string
---@return warren.Entity[]
function World.Referrers(target, component, field) end

---Removes a component at the next sync point, if it is there.
---@param entity warren.Entity
---@param component warren.component-name
---@param instance? integer Of a `multi` component, from 1. Without it, every instance goes.
function World.Remove(entity, component, instance) end

---@return warren.Entity
function World.Root() end

---Enables or disables a component at the next sync point, if it is there.
---@param entity warren.Entity
---@param component warren.component-name
---@param enabled boolean
function World.SetEnabled(entity, component, enabled) end

---Makes the entity the last child of `parent` at the next sync point.
---@param entity warren.Entity
---@param parent warren.Entity
function World.SetParent(entity, parent) end

---Spawns a template. Its first entity is returned, and exists from the next sync point on.
---@param template string
---@param parent warren.Entity
---@param components? warren.components Fields that replace the template's
---@return warren.Entity
function World.Spawn(template, parent, components) end

---The sum of every `dt` so far.
---@return number
function World.Time() end

---The functions that the game has bound. Declare one in a file of your own to have its calls checked.
---@class warren.native-table
---@field [string] function
Native = {}

---Copies a component, or a part of one, into tables of the script's own.
---@generic T
---@param view T
---@return T
function Copy(view) end

---Whether an optional field is set, or a member of a oneof is its choice.
---@param message table
---@param field string
---@return boolean
function Has(message, field) end
)lua";

/// On one line, after a space; or nothing.
std::string Remark(const Documentation& doc) {
  std::string text(Trim(doc.english.empty() ? doc.japanese : doc.english));
  std::replace_if(
      text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; }, ' ');
  return text.empty() ? text : ' ' + text;
}

/// A remark that is to follow a type, which must not take it for a part of itself.
std::string Tail(const Documentation& doc) {
  const std::string remark = Remark(doc);
  return remark.empty() ? remark : " #" + remark;
}

std::string Quoted(std::string_view name) { return Cat("\"", name, "\""); }

/// A name as `@field` takes it. A bare `private` would be read as the field's scope.
std::string Key(std::string_view name) {
  const bool scope =
      name == "public" || name == "private" || name == "protected" || name == "package";
  return IsIdentifier(name) && !scope ? std::string(name) : Cat("[", Quoted(name), "]");
}

std::string TypeOfValue(const FieldInfo& field) {
  switch (field.kind) {
    case FieldKind::kBool:
      return "boolean";
    case FieldKind::kFloat:
    case FieldKind::kDouble:
      return "number";
    case FieldKind::kString:
    case FieldKind::kBytes:
      return "string";
    case FieldKind::kEnum:
      return std::string(field.enumeration->full_name);
    case FieldKind::kEntity:
      return "warren.Entity";
    case FieldKind::kMessage:
      return std::string(field.message->full_name);
    default:
      return "integer";
  }
}

std::string TypeOfField(const FieldInfo& field) {
  const bool map = field.shape == FieldShape::kMap;
  const FieldInfo& values = map ? *FindField(*field.message, 2) : field;
  std::string type = TypeOfValue(values);
  if (field.shape == FieldShape::kSingle || field.shape == FieldShape::kOptional) return type;
  if (values.kind == FieldKind::kEntity) type = Cat("(", type, "|false)");
  if (field.shape == FieldShape::kOneof) return type;
  if (!map) return type + "[]";
  return Cat("table<", TypeOfValue(*FindField(*field.message, 1)), ", ", type, ">");
}

using TypeSet = std::map<std::string_view, const TypeInfo*>;

/// Adds the type, its base and the types of its fields.
void Reach(const TypeInfo& type, TypeSet& types) {
  if (!types.emplace(type.full_name, &type).second) return;
  for (const FieldInfo& field : type.fields) {
    const bool map = field.shape == FieldShape::kMap;
    const FieldInfo& values = map ? *FindField(*field.message, 2) : field;
    if (values.kind == FieldKind::kMessage) Reach(*values.message, types);
  }
}

/// A table that is assigned may leave out any field, but one that is read has them all. The server
/// takes that view of the fields that a partial class inherits.
std::string ClassOf(const TypeInfo& type) {
  const std::string fields = Cat(type.full_name, "-fields");
  std::string text = Cat("\n---@class ", fields);
  if (type.base != nullptr) text += Cat(": ", type.base->full_name);
  text += '\n';
  for (const FieldInfo& field : type.fields) {
    if (field.number == kBaseFieldNumber) continue;
    const bool one = field.shape == FieldShape::kSingle || field.shape == FieldShape::kOptional;
    const bool may_be_nil = field.shape == FieldShape::kOneof ||
                            (one && (field.kind == FieldKind::kEntity || field.recursive));
    text += Cat("---@field ", Key(field.name), " ", TypeOfField(field), may_be_nil ? "?" : "",
                Tail(field.doc), "\n");
  }
  text += '\n';
  if (const std::string remark = Remark(type.doc); !remark.empty()) {
    text += Cat("---", remark, "\n");
  }
  return Cat(text, "---@class (partial) ", type.full_name, ": ", fields, "\n");
}

std::string AliasOf(std::string_view name, const std::vector<std::string>& choices) {
  return Cat("\n---@alias ", name, " ", choices.empty() ? "nil" : Join(choices, "|"), "\n");
}

std::string EmitEnums(const Schema& schema) {
  std::map<std::string_view, int> bearers;
  for (const EnumInfo* type : schema.Enums()) ++bearers[type->name];
  std::string text;
  std::string global = "\n---The values of each enum: names, or numbers for flags.\n";
  global += "---@class warren.enum-table\n";
  for (const EnumInfo* type : schema.Enums()) {
    std::vector<std::string> names;
    std::string values = Cat("\n---@class ", type->full_name, "-values\n");
    for (const EnumValueInfo& value : type->values) {
      names.push_back(Quoted(value.name));
      values += Cat("---@field ", Key(value.name), " ", type->full_name, Tail(value.doc), "\n");
    }
    if (type->flags) names.insert(names.begin(), "integer");
    text += AliasOf(type->full_name, names) + values;
    const std::string tail = Cat(" ", type->full_name, "-values", Tail(type->doc), "\n");
    if (bearers[type->name] == 1 && type->name != type->full_name) {
      global += Cat("---@field ", Key(type->name), tail);
    }
    global += Cat("---@field ", Key(type->full_name), tail);
  }
  return text + global + "Enums = {}\n";
}

/// The names that mean this type and no other.
std::vector<std::string_view> NamesOf(const Schema& schema, const TypeInfo& type) {
  constexpr std::string_view kSuffix = "Component";
  std::vector<std::string_view> names;
  const bool component = type.kind == TypeKind::kComponent;
  if (component && type.name.ends_with(kSuffix)) {
    names.push_back(type.name.substr(0, type.name.size() - kSuffix.size()));
  }
  if (type.name != type.full_name) names.push_back(type.name);
  names.push_back(type.full_name);
  std::erase_if(names, [&](std::string_view name) {
    return schema.Candidates(name, type.kind) != std::vector{&type} ||
           (component && std::find(kMethods.begin(), kMethods.end(), name) != kMethods.end());
  });
  return names;
}

std::string EmitEvents(const Schema& schema) {
  std::vector<std::string> sendable;
  std::string makers =
      "\n---Makes the events that scripts may send.\n---@class warren.event-table\n";
  std::string handlers = "\n---@class warren.handler-table\n";
  for (const TypeInfo* type : schema.Types()) {
    if (type->lua_send) sendable.emplace_back(type->full_name);
    if (!type->lua_send && !type->lua_receive) continue;
    for (const std::string_view name : NamesOf(schema, *type)) {
      if (type->lua_send) {
        makers += Cat("---@field ", Key(name), " fun(fields?: ", type->full_name, "): (",
                      type->full_name, ")", Tail(type->doc), "\n");
      }
      if (type->lua_receive) {
        handlers += Cat("---@field ", Key(name), " (fun(event: ", type->full_name, "))?",
                        Tail(type->doc), "\n");
      }
    }
  }
  return Cat(AliasOf("warren.sent-event", sendable), makers, "Events = {}\n", handlers,
             "\n---The script's event handlers.\n---@type warren.handler-table\nOnEvent = {}\n");
}

std::string EmitEntity(const Schema& schema) {
  std::vector<std::string> names;
  std::string fields;
  for (const TypeInfo* type : schema.Types()) {
    if (type->kind != TypeKind::kComponent || !type->lua_generate) continue;
    for (const std::string_view name : NamesOf(schema, *type)) {
      names.push_back(Quoted(name));
      fields += Cat("---@field ", Key(name), " ", type->full_name, type->multi ? "[]" : "?",
                    Tail(type->doc), "\n");
    }
  }
  return Cat(AliasOf("warren.component-name", names), "\n---@class warren.component-fields\n",
             fields, "\n---@class (partial) warren.components: warren.component-fields\n",
             "\n---@class warren.Entity: warren.component-fields\n", kInterface);
}

}  // namespace

std::string EmitLuaAnnotations(const Schema& schema) {
  TypeSet visible;
  for (const TypeInfo* type : schema.Types()) {
    if (type->lua_generate) Reach(*type, visible);
  }
  std::string text = "---@meta\n-- Generated by warren lua-annotations. Do not edit.\n";
  for (const auto& [name, type] : visible) text += ClassOf(*type);
  return Cat(text, EmitEnums(schema), EmitEvents(schema), EmitEntity(schema));
}

}  // namespace warren::generator
