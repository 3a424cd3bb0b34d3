#include "values/edit.h"

#include <algorithm>
#include <cmath>

#include "codes.h"
#include "values/value_json.h"
#include "warren/fields.h"
#include "warren/introspection.h"
#include "warren/nesting.h"
#include "warren/text.h"
#include "warren/value_patch.h"

namespace warren::inspector {
namespace {

using Kind = Json::Kind;

/// For putting back what was there already.
constexpr DecodeOptions kAsItWas = {.lenient = true};

/// A field, and the message that declares it.
struct Slot {
  View owner;
  const FieldInfo* field;
};

View Inside(const FieldInfo& field, void* value) { return {*field.message, value}; }

Result<Slot> FindSlot(View message, std::string_view name) {
  std::vector<std::string_view> names;
  for (View owner = message;;) {
    for (const FieldInfo& field : owner.type->fields) {
      if (field.number == kBaseFieldNumber) continue;
      if (field.name == name) return Slot{owner, &field};
      names.push_back(field.name);
    }
    if (owner.type->base == nullptr) break;
    const FieldInfo& base = owner.type->fields.front();
    owner = Inside(base, MutableAddress(owner, base));
  }
  return Error(Code::kBadEdit, message.type->name, " has no field '", name, "'",
               DidYouMean(name, names));
}

bool IsCollection(const FieldInfo& field) {
  return field.shape == FieldShape::kList || field.shape == FieldShape::kArray ||
         field.shape == FieldShape::kMap;
}

std::vector<void*> Elements(View owner, const FieldInfo& field) {
  std::vector<void*> elements;
  ForEachMutableValue(owner, field, [&](void* element) { elements.push_back(element); });
  return elements;
}

/// Marks a message field present.
View Enter(View owner, const FieldInfo& field) {
  ValuePatch patch;
  patch.Edit(field, {});
  Apply(patch, owner);
  return Inside(field, MutableAddress(owner, field));
}

Status Clear(View owner, const FieldInfo& field) {
  ValuePatch patch;
  patch.Clear(field);
  return Apply(patch, owner);
}

Status Append(View owner, const FieldInfo& field, ConstView element) {
  ValuePatch patch;
  patch.Edit(field, Diff({}, element));
  return Apply(patch, owner, kAsItWas);
}

Status Remove(View owner, const FieldInfo& field, const void* unwanted) {
  ValuePatch patch;
  patch.Clear(field);
  ForEachValue(owner, field, [&](const void* element) {
    if (element == unwanted) return;
    if (field.kind == FieldKind::kMessage) {
      patch.Edit(field, Diff({}, {*field.message, element}));
    } else {
      patch.Set(field, ReadScalar(field, element));
    }
  });
  return Apply(patch, owner, kAsItWas);
}

std::string Subscript(const FieldInfo& field, std::size_t index) {
  return std::string(field.name) + '[' + std::to_string(index) + ']';
}

Diagnostic NothingInside(const FieldInfo& field) {
  return Error(Code::kBadEdit, "the path goes on past '", field.name, "', which has no fields");
}

bool IsGeometry(const TypeInfo& type) {
  return type.built_in && (type.name.starts_with("Vector") || type.name.starts_with("Quaternion") ||
                           type.name.starts_with("Matrix"));
}

Diagnostic NotErasable() {
  return Error(Code::kBadEdit, "only an element of a list or a map can be erased");
}

}  // namespace

Status Editor::EditWithinLimit(View message, std::span<const Json> path, const Json* value) const {
  // Each step of the path takes room on the stack.
  constexpr std::size_t kMostSteps = 1000;
  const Diagnostic too_deep = Error("W0309", message.type->name, " ", Nesting::Fault());
  if (path.size() > kMostSteps) return too_deep;
  const bool was_too_deep = NestsTooDeep(message);
  Status status = Edit(message, path, value);
  if (status && !was_too_deep && NestsTooDeep(message)) return too_deep;
  return status;
}

Status Editor::Edit(View message, std::span<const Json> path, const Json* value) const {
  if (path.empty()) return value != nullptr ? WriteMessage(message, *value) : NotErasable();
  Result<Slot> slot = FindSlot(message, path.front().Text());
  if (!slot) return slot;
  const FieldInfo& field = *slot->field;
  path = path.subspan(1);
  if (path.empty())
    return value != nullptr ? WriteField(slot->owner, field, *value) : NotErasable();
  if (field.shape == FieldShape::kMap) return EditEntry(slot->owner, field, path, value);
  if (IsCollection(field)) return EditElement(slot->owner, field, path, value);
  if (field.kind != FieldKind::kMessage) return NothingInside(field);
  return Edit(Enter(slot->owner, field), path, value);
}

Status Editor::EditElement(View owner, const FieldInfo& field, std::span<const Json> path,
                           const Json* value) const {
  const std::vector<void*> elements = Elements(owner, field);
  const std::string& digits = path.front().Text();
  const std::size_t index = ParseInteger<std::size_t>(digits).value_or(SIZE_MAX);
  const bool grows = value != nullptr && field.shape == FieldShape::kList;
  if (index >= elements.size() + (grows ? 1 : 0)) {
    return Error(Code::kBadEdit, "'", field.name, "' has ", elements.size(),
                 " elements, and none at '", digits, "'");
  }
  path = path.subspan(1);
  if (value == nullptr && path.empty()) {
    return field.shape == FieldShape::kList ? Remove(owner, field, elements[index]) : NotErasable();
  }
  if (field.kind != FieldKind::kMessage) {
    return path.empty() ? WriteScalar(owner, field, Subscript(field, index), *value)
                        : NothingInside(field);
  }
  if (index < elements.size()) return Edit(Inside(field, elements[index]), path, value);
  Value element(*field.message);
  const Status written = Edit(element, path, value);
  return written ? Append(owner, field, element) : written;
}

Status Editor::EditEntry(View owner, const FieldInfo& field, std::span<const Json> path,
                         const Json* value) const {
  const FieldInfo& key_field = *FindField(*field.message, 1);
  const auto key_of = [&](ConstView entry) {
    return ReadScalar(key_field, ValueAddress(entry, key_field));
  };
  // A key that is there may be one that the schema would refuse.
  Value fresh(*field.message);
  const Status valid_key = WriteField(fresh, key_field, path.front());
  Result<Scalar> key = valid_key ? key_of(fresh) : ParseScalar(key_field, path.front());
  if (!key) return key;
  const std::vector<void*> entries = Elements(owner, field);
  const auto found = std::find_if(entries.begin(), entries.end(), [&](const void* entry) {
    return key_of({*field.message, entry}) == *key;
  });

  std::vector<Json> inner(path.begin(), path.end());
  inner.front() = FindField(*field.message, 2)->name;
  if (found != entries.end()) {
    return value == nullptr && path.size() == 1 ? Remove(owner, field, *found)
                                                : Edit(Inside(field, *found), inner, value);
  }
  if (value == nullptr) return Error(Code::kBadEdit, "'", field.name, "' has no such key");
  const Status written = valid_key ? Edit(fresh, inner, value) : valid_key;
  return written ? Append(owner, field, fresh) : written;
}

Status Editor::WriteMessage(View message, const Json& value) const {
  if (!value.Is(Kind::kObject)) {
    return Error(Code::kBadEdit, message.type->name, " takes an object of its fields");
  }
  for (const Json& member : value.Items()) {
    Result<Slot> slot = FindSlot(message, member.Key());
    if (!slot) return slot;
    if (Status written = WriteField(slot->owner, *slot->field, member); !written) return written;
  }
  return {};
}

Status Editor::WriteField(View owner, const FieldInfo& field, const Json& value) const {
  if (value.Is(Kind::kNull)) return Clear(owner, field);
  if (IsCollection(field)) return WriteCollection(owner, field, value);
  if (field.kind == FieldKind::kMessage) return WriteMessage(Enter(owner, field), value);
  return WriteScalar(owner, field, field.name, value);
}

Status Editor::WriteCollection(View owner, const FieldInfo& field, const Json& value) const {
  const std::span<const Json> items = value.Items();
  if (!value.Is(Kind::kArray)) return Error(Code::kBadEdit, "'", field.name, "' takes an array");
  if (field.shape == FieldShape::kArray && items.size() != field.max_count) {
    return Error(Code::kBadEdit, "'", field.name, "' takes exactly ", field.max_count, " values");
  }
  Status status = Clear(owner, field);
  ValuePatch messages;
  for (std::size_t i = 0; i < items.size() && status; ++i) {
    if (field.kind != FieldKind::kMessage) {
      status = WriteScalar(owner, field, Subscript(field, i), items[i]);
      continue;
    }
    Value element(*field.message);
    status = WriteMessage(element, items[i]);
    messages.Edit(field, Diff({}, element));
  }
  return status ? Apply(messages, owner) : status;
}

Status Editor::WriteScalar(View owner, const FieldInfo& field, std::string_view path,
                           const Json& value) const {
  Result<Scalar> scalar = ParseScalar(field, value);
  if (!scalar) return scalar;
  const auto* entity = std::get_if<Entity>(&*scalar);
  if (entity != nullptr && *entity && !world_.Exists(*entity)) {
    return Error(Code::kBadEdit, "'", field.name, "' is given the entity ", value.Text(),
                 ", which does not exist");
  }
  const auto* real = std::get_if<double>(&*scalar);
  if (real != nullptr && !std::isfinite(*real) && IsGeometry(*owner.type)) {
    return Error(Code::kBadEdit, "'", field.name, "' of a ", owner.type->name,
                 " must be a finite number");
  }
  const auto* name = std::get_if<std::string>(&*scalar);
  if (name != nullptr && !name->empty() && owner.type->id == TypeIdOf("warren.TemplateRef") &&
      FindTemplate(world_, *name) == nullptr) {
    return Error(Code::kBadEdit, "this world has no template '", *name, "'");
  }
  return SetField(owner, path, *scalar);
}

}  // namespace warren::inspector
