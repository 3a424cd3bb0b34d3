#include "values/math_shapes.h"

#include <algorithm>

#include "text.h"
#include "warren/detail/field_kinds.h"

namespace warren::authoring {
namespace {

using Words = std::initializer_list<std::string_view>;

// Without the prefixes of `m_fR`, `m_r`, `fX` and `mRed`.
std::string_view BareName(std::string_view name) {
  if (name.starts_with("m_")) name.remove_prefix(2);
  const bool prefixed = name.size() > 1 && name[0] >= 'a' && name[1] >= 'A' && name[1] <= 'Z';
  return name.substr(prefixed ? 1 : 0);
}

bool IsNumber(const FieldInfo& field) {
  const bool single = field.shape == FieldShape::kSingle || field.shape == FieldShape::kOptional;
  return single &&
         (detail::IsReal(field.kind) || (field.bits != 0 && field.kind != FieldKind::kEnum));
}

// Each field must be a number that has one of `part_names`, or its initial.
std::optional<Parts> Match(const TypeInfo& type, Words type_words, Words part_names) {
  Parts parts = {};
  if (type.fields.size() < 3 || type.fields.size() > parts.size()) return std::nullopt;
  for (const FieldInfo& field : type.fields) {
    if (!IsNumber(field)) return std::nullopt;
    const std::string_view name = BareName(field.name);
    const auto* found = std::ranges::find_if(part_names, [&](std::string_view part) {
      return EqualIgnoringCase(name, part) || EqualIgnoringCase(name, part.substr(0, 1));
    });
    if (found == part_names.end()) return std::nullopt;
    const FieldInfo*& part = parts[found - part_names.begin()];
    if (part != nullptr) return std::nullopt;
    part = &field;
  }
  if (std::count(parts.begin(), parts.end() - 1, nullptr) != 0) return std::nullopt;
  const std::string name = Lowercase(type.name);
  const auto is_in_name = [&](std::string_view word) { return name.find(word) != name.npos; };
  return std::ranges::any_of(type_words, is_in_name) ? std::optional(parts) : std::nullopt;
}

}  // namespace

std::optional<Parts> RotationParts(const TypeInfo& type) {
  if (type.fields.size() != Parts().size() ||
      !std::ranges::all_of(type.fields,
                           [](const FieldInfo& each) { return detail::IsReal(each.kind); })) {
    return std::nullopt;
  }
  return Match(type, {"quat", "rotation", "orientation"}, {"x", "y", "z", "w"});
}

std::optional<Parts> ColourParts(const TypeInfo& type) {
  return Match(type, {"color", "colour", "rgb"}, {"red", "green", "blue", "alpha"});
}

}  // namespace warren::authoring
