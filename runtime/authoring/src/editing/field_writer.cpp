#include "editing/field_writer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numbers>

#include "values/math_shapes.h"
#include "warren/detail/field_kinds.h"
#include "warren/fields.h"

namespace warren::authoring {
namespace {

using Rotation = std::array<double, 4>;

std::vector<const void*> ElementsOf(ConstView message, const FieldInfo& field) {
  std::vector<const void*> values;
  ForEachValue(message, field, [&](const void* value) { values.push_back(value); });
  return values;
}

Rotation RotationIn(ConstView message, const Parts& parts) {
  Rotation rotation = {};
  for (std::size_t i = 0; i < parts.size(); ++i)
    rotation[i] = std::get<double>(ReadScalar(*parts[i], ValueAddress(message, *parts[i])));
  return rotation;
}

/// A template normalises a rotation, and a quaternion turns as its negative does.
bool TurnAlike(const Rotation& a, const Rotation& b) {
  constexpr double kRounding = 2e-7;
  const auto length = [](const Rotation& q) {
    return std::hypot(std::hypot(q[0], q[1]), q[2], q[3]);
  };
  const auto near = [&](double sign) {
    return std::ranges::equal(a, b, [&](double x, double y) {
      return std::abs(x / length(a) - sign * y / length(b)) <= kRounding;
    });
  };
  return a == b || near(1) || near(-1);
}

/// In degrees, where those are round numbers.
Json RotationJson(ConstView message, const Parts& parts, const ValuePrinter& printer) {
  const Rotation rotation = RotationIn(message, parts);
  const auto [x, y, z, w] = rotation;
  const auto tidy = [](double radians) {
    return std::round(radians * 1800 / std::numbers::pi) / 10 + 0.0;
  };
  const double pitch = tidy(std::asin(std::clamp(2 * (w * x - y * z), -1.0, 1.0)));
  const bool locked = std::abs(pitch) == 90;
  const std::array<double, 3> degrees = {
      pitch,
      tidy(locked ? std::atan2(2 * (w * y - x * z), 1 - 2 * (y * y + z * z))
                  : std::atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))),
      locked ? 0 : tidy(std::atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z)))};
  Json numbers = Json::Array();
  if (TurnAlike(rotation, FromEuler(degrees))) {
    for (const double each : degrees) numbers.Add(each);
    return Json::Object().Set("euler", std::move(numbers));
  }
  for (const FieldInfo& field : message.type->fields)
    numbers.Add(printer.Element(field, ValueAddress(message, field)));
  return numbers;
}

bool ElementsAlike(const FieldInfo& field, const void* a, const void* b) {
  if (field.kind == FieldKind::kMessage) return Alike({*field.message, a}, {*field.message, b});
  const Scalar first = ReadScalar(field, a);
  const Scalar second = ReadScalar(field, b);
  if (field.kind == FieldKind::kEntity)
    return detail::RawBits(std::get<Entity>(first)) == detail::RawBits(std::get<Entity>(second));
  if (!detail::IsReal(field.kind)) return first == second;
  const double x = std::get<double>(first);
  const double y = std::get<double>(second);
  return std::bit_cast<std::uint64_t>(x) == std::bit_cast<std::uint64_t>(y) ||
         (std::isnan(x) && std::isnan(y));
}

bool FieldsAlike(const FieldInfo& field, std::span<const void* const> a,
                 std::span<const void* const> b) {
  return std::ranges::equal(
      a, b, [&](const void* x, const void* y) { return ElementsAlike(field, x, y); });
}

/// By key, the address of each value.
std::map<std::string, const void*> EntriesOf(const FieldInfo& field,
                                             const std::vector<const void*>& entries) {
  const FieldInfo& key = *FindField(*field.message, 1);
  std::map<std::string, const void*> by_key;
  for (const void* each : entries) {
    const ConstView entry(*field.message, each);
    by_key[ValuePrinter().Element(key, ValueAddress(entry, key)).Text()] =
        ValueAddress(entry, *FindField(*entry.type, 2));
  }
  return by_key;
}

bool CanOverwriteElement(const FieldInfo& field, const void* before, const void* after) {
  return field.kind != FieldKind::kMessage ||
         CanOverwrite({*field.message, before}, {*field.message, after});
}

}  // namespace

bool Spells(std::string_view key, const FieldInfo& field) {
  return EqualIgnoringCase(key, field.name) || std::ranges::count(field.renamed_from, key) != 0;
}

bool Alike(ConstView a, ConstView b) {
  if (Equal(a, b)) return true;
  if (const std::optional<Parts> parts = RotationParts(*a.type))
    return TurnAlike(RotationIn(a, *parts), RotationIn(b, *parts));
  return std::ranges::all_of(a.type->fields, [&](const FieldInfo& field) {
    return FieldsAlike(field, ElementsOf(a, field), ElementsOf(b, field));
  });
}

bool CanOverwrite(ConstView before, ConstView after) {
  return std::ranges::all_of(before.type->fields, [&](const FieldInfo& field) {
    const std::vector<const void*> old_values = ElementsOf(before, field);
    const std::vector<const void*> values = ElementsOf(after, field);
    if (old_values.empty() ||
        (!IsSingular(field) && (values.empty() || field.shape != FieldShape::kMap)))
      return true;
    if (field.shape == FieldShape::kMap) {
      const auto entries = EntriesOf(field, values);
      return std::ranges::all_of(EntriesOf(field, old_values), [&](const auto& old) {
        return entries.contains(old.first) &&
               CanOverwriteElement(*FindField(*field.message, 2), old.second,
                                   entries.at(old.first));
      });
    }
    if (!values.empty()) return CanOverwriteElement(field, old_values.front(), values.front());
    return !field.oneof.empty() &&
           std::ranges::any_of(after.type->fields, [&](const FieldInfo& rival) {
             return rival.oneof == field.oneof && CountValues(after, rival) != 0;
           });
  });
}

SourceNode& FieldWriter::OpenMap(Slot slot) {
  if (tree_.Open(slot).kind != SourceNode::Kind::kMap)
    SourceTree::Replace(slot, tree_.Make(Json::Object()));
  return tree_.Open(slot);
}

void FieldWriter::WriteMessage(Slot slot, ConstView before, ConstView after) {
  const TypeInfo& type = *after.type;
  if (const std::optional<Parts> parts = RotationParts(type))
    return SourceTree::Replace(slot, tree_.Make(RotationJson(after, *parts, printer_)));
  SourceNode& node = tree_.Open(slot);
  const bool is_map = node.kind == SourceNode::Kind::kMap;
  const bool is_null = node.kind == SourceNode::Kind::kNull;
  if (!is_map && IsPositional(type) && (!is_null || type.indivisible)) {
    const bool whole = node.entries.size() == type.fields.size();
    SourceNode& list = whole ? node : tree_.Make(Json::Array());
    if (!whole) SourceTree::Replace(slot, list);
    for (std::size_t i = 0; i < type.fields.size(); ++i) {
      const FieldInfo& field = type.fields[i];
      if (!whole) SourceTree::Insert(list, i, tree_.Make({}));
      WriteElement({&list, i}, field, whole ? ValueAddress(before, field) : nullptr,
                   ValueAddress(after, field));
    }
    return;
  }
  SourceNode& map = OpenMap(slot);
  for (const FieldInfo& field : type.fields)
    WriteField(map, field, ElementsOf(before, field), ElementsOf(after, field));
}

void FieldWriter::WriteField(SourceNode& map, const FieldInfo& field, const Values& before,
                             const Values& after) {
  if (FieldsAlike(field, before, after)) return;
  const auto is_it = [&](const SourceNode& key) { return Spells(key.text, field); };
  if (IsSingular(field) && after.empty()) return tree_.Erase(map, is_it);
  std::optional<Slot> slot = tree_.Find(map, is_it);
  if (!slot) slot = tree_.Add(map, field.name);
  if (field.shape == FieldShape::kMap) return WriteMap(*slot, field, before, after);
  if (!IsSingular(field)) return WriteList(*slot, field, before, after);
  WriteElement(*slot, field, before.empty() ? nullptr : before.front(), after.front());
}

void FieldWriter::WriteElement(Slot slot, const FieldInfo& field, const void* before,
                               const void* after) {
  if (before != nullptr && ElementsAlike(field, before, after)) return;
  if (field.kind != FieldKind::kMessage || IsTemplateRef(*field.message))
    return SourceTree::Replace(slot, tree_.Make(printer_.Element(field, after)));
  const TypeInfo& type = *field.message;
  WriteMessage(slot, {type, before != nullptr ? before : defaults_.Of(type).value.Data()},
               {type, after});
}

void FieldWriter::WriteList(Slot slot, const FieldInfo& field, const Values& before,
                            const Values& after) {
  SourceNode* list = &tree_.Open(slot);
  const bool is_whole =
      list->kind == SourceNode::Kind::kList && list->entries.size() == before.size();
  if (!is_whole) SourceTree::Replace(slot, *(list = &tree_.Make(Json::Array())));
  std::size_t old_end = is_whole ? before.size() : 0;
  std::size_t end = after.size();
  std::size_t same = 0;
  while (same < std::min(old_end, end) && ElementsAlike(field, before[same], after[same])) ++same;
  while (same < std::min(old_end, end) &&
         ElementsAlike(field, before[old_end - 1], after[end - 1])) {
    --old_end;
    --end;
  }
  for (std::size_t i = same; i < end; ++i) {
    if (i >= old_end) SourceTree::Insert(*list, i, tree_.Make({}));
    WriteElement({list, i}, field, i < old_end ? before[i] : nullptr, after[i]);
  }
  for (; old_end > end; --old_end) SourceTree::Detach(*list->entries[old_end - 1].value);
}

void FieldWriter::WriteMap(Slot slot, const FieldInfo& field, const Values& before,
                           const Values& after) {
  if (after.empty()) return SourceTree::Replace(slot, tree_.Make(Json::Array()));
  SourceNode& map = OpenMap(slot);
  const FieldInfo& held = *FindField(*field.message, 2);
  const auto old_entries = EntriesOf(field, before);
  const auto entries = EntriesOf(field, after);
  tree_.Erase(map, [&](const SourceNode& key) {
    return old_entries.contains(key.text) && !entries.contains(key.text);
  });
  for (const auto& entry : entries) {
    const auto old = old_entries.find(entry.first);
    const void* was = old != old_entries.end() ? old->second : nullptr;
    if (was != nullptr && ElementsAlike(held, was, entry.second)) continue;
    const auto found =
        tree_.Find(map, [&](const SourceNode& key) { return key.text == entry.first; });
    WriteElement(found ? *found : tree_.Add(map, entry.first), held, was, entry.second);
  }
}

void FieldWriter::WriteInstances(Slot slot, const TypeInfo& type, std::span<const Value> before,
                                 std::span<const Value> after) {
  const auto addresses = [](std::span<const Value> values) {
    Values all;
    for (const Value& value : values) all.push_back(value.Data());
    return all;
  };
  WriteList(slot, {.kind = FieldKind::kMessage, .shape = FieldShape::kList, .message = &type},
            addresses(before), addresses(after));
}

}  // namespace warren::authoring
