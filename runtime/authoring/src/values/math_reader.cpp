// The part of the value reader that takes rotations and colours as designers write them.

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "values/scalar_reader.h"
#include "values/value_reader.h"
#include "warren/detail/field_kinds.h"
#include "warren/portable_math.h"

namespace warren::authoring {
namespace {

using Triple = std::array<double, 3>;
/// x, y, z and w.
using Quaternion = std::array<double, 4>;

// Enough for parts that were rounded to one digit, as in [0, 0.7, 0, 0.7].
constexpr double kNearlyUnit = 0.02;
// Floats come no nearer, so such a quaternion is kept to the bit.
constexpr double kUnit = 1e-6;
constexpr std::string_view kRotationForms =
    "; write {euler: [0, 90, 0]} or {axis: [0, 1, 0], degrees: 90}";
constexpr std::string_view kRotationKeys[] = {"euler", "axis", "degrees"};
constexpr double kFullLevel = 255;
// A light may be brighter than 1, but a whole number above this is more likely a level out of 255.
constexpr double kBrightest = 16;

Quaternion Turn(const Triple& unit_axis, double degrees) {
  const double half = std::fmod(degrees, 720) * std::numbers::pi / 360;
  const double sine = portable::Sin(half);
  return {unit_axis[0] * sine, unit_axis[1] * sine, unit_axis[2] * sine, portable::Cos(half)};
}

Quaternion Then(const Quaternion& first, const Quaternion& second) {
  const auto [x, y, z, w] = second;
  return {w * first[0] + x * first[3] + y * first[2] - z * first[1],
          w * first[1] - x * first[2] + y * first[3] + z * first[0],
          w * first[2] + x * first[1] - y * first[0] + z * first[3],
          w * first[3] - x * first[0] - y * first[1] - z * first[2]};
}

// The cosine of a right angle is not quite 0, and what it is differs between machines.
Quaternion Exact(Quaternion rotation) {
  for (double& part : rotation) part = std::abs(part) < 1e-12 ? 0 : part;
  return rotation;
}

const YamlNode* FindKey(const YamlNode& map, std::string_view key, Names& names) {
  for (const Pair& pair : map.Pairs()) {
    if (!EqualIgnoringCase(pair.key.Text(), key)) continue;
    names.WarnOfCase(pair.key.Text(), key, pair.key);
    return &pair.value;
  }
  return nullptr;
}

// A faulty number is reported and read as 0.
class RotationReader {
 public:
  RotationReader(const TypeInfo& type, const Parts& fields, ValueContext& context)
      : type_(type), fields_(fields), names_(context.names), reporter_(context.reporter) {}

  std::optional<Quaternion> Read(const YamlNode& node) {
    const YamlNode* euler = FindKey(node, "euler", names_);
    const YamlNode* axis = FindKey(node, "axis", names_);
    const YamlNode* degrees = FindKey(node, "degrees", names_);
    const std::size_t keys = node.Pairs().size();
    Quaternion rotation = {};
    if (euler != nullptr && keys == 1) {
      rotation = FromEuler(ReadTriple("euler", *euler));
    } else if (axis != nullptr && degrees != nullptr && keys == 2) {
      const Triple unit_axis = ReadAxis(*axis);
      rotation = Exact(Turn(unit_axis, ReadNumber("degrees", *degrees)));
    } else if (euler != nullptr || axis != nullptr || degrees != nullptr) {
      reporter_.Error(code::kShape, node,
                      Cat("a rotation has 'euler' alone, or 'axis' and 'degrees'", kRotationForms));
    } else if (node.IsMap() || node.Items().size() == rotation.size()) {
      rotation = ReadQuaternion(node);
    } else {
      reporter_.Error(code::kShape, node,
                      Cat("a rotation is a quaternion of four numbers, but this is ",
                          node.IsList() ? Cat("a list of ", node.Items().size()) : Describe(node),
                          kRotationForms));
    }
    return Failed() ? std::nullopt : std::optional(rotation);
  }

 private:
  bool Failed() const { return reporter_.ErrorsMet() != errors_; }

  double ReadNumber(std::string_view label, const YamlNode& node,
                    const FieldInfo& field = kAnyReal) {
    const std::optional<Scalar> value = ScalarReader(field, label, node, names_, reporter_).Read();
    const double number = value ? std::get<double>(*value) : 0;
    if (std::isfinite(number)) return number;
    reporter_.Error(code::kOutOfRange, node, Cat(Quote(label), " needs a finite number"));
    return 0;
  }

  Triple ReadTriple(std::string_view label, const YamlNode& node) {
    Triple triple = {};
    std::size_t read = 0;
    for (std::size_t i = 0; i < triple.size(); ++i) {
      const YamlNode* part = node.Items().size() == triple.size()
                                 ? &node.Items()[i]
                                 : FindKey(node, std::string_view("xyz").substr(i, 1), names_);
      if (part == nullptr) continue;
      triple[i] = ReadNumber(label, *part);
      ++read;
    }
    if (node.IsMap() ? read != node.Pairs().size() : read == 0) {
      reporter_.Error(code::kShape, node,
                      Cat(Quote(label), " needs three numbers, or a map of 'x', 'y' and 'z'"));
    }
    return triple;
  }

  Triple ReadAxis(const YamlNode& node) {
    const auto [x, y, z] = ReadTriple("axis", node);
    const double length = portable::Hypot(portable::Hypot(x, y), z);
    if (length != 0) return {x / length, y / length, z / length};
    if (!Failed()) {
      reporter_.Error(code::kOutOfRange, node, "'axis' needs a direction, as in [0, 1, 0]");
    }
    return {};
  }

  std::size_t PartOf(const FieldInfo& field) const {
    return std::ranges::find(fields_, &field) - fields_.begin();
  }

  Quaternion ReadQuaternion(const YamlNode& node) {
    Quaternion parts = {0, 0, 0, 1};
    for (std::size_t i = 0; i < node.Items().size(); ++i) {
      const FieldInfo& field = type_.fields[i];
      parts[PartOf(field)] = ReadNumber(field.name, node.Items()[i], field);
    }
    std::array<const YamlNode*, 4> keys = {};
    for (const Pair& pair : node.Pairs()) {
      const std::optional<WritableField> field = names_.Field(type_, pair.key, kRotationKeys);
      if (!field) continue;
      const std::size_t i = PartOf(*field->info);
      if (keys[i] != nullptr) reporter_.Duplicate(field->info->name, *keys[i], pair.key);
      keys[i] = &pair.key;
      parts[i] = ReadNumber(field->info->name, pair.value, *field->info);
    }
    const double length =
        portable::Hypot(portable::Hypot(parts[0], parts[1]), portable::Hypot(parts[2], parts[3]));
    if (std::abs(length - 1) > kNearlyUnit && !Failed()) {
      reporter_.Error(code::kOutOfRange, node,
                      Cat("a rotation is a quaternion of length 1, but this has length ",
                          static_cast<float>(std::round(length * 100) / 100), kRotationForms));
    } else if (std::abs(length - 1) > kUnit && !Failed()) {
      for (double& part : parts) part /= length;
    }
    return parts;
  }

  const TypeInfo& type_;
  const Parts& fields_;
  Names& names_;
  Reporter& reporter_;
  std::size_t errors_ = reporter_.ErrorsMet();
};

// As in CSS: one or two digits for each of red, green, blue and perhaps opacity.
std::optional<std::array<double, 4>> ParseColour(std::string_view text) {
  if (!text.starts_with('#')) return std::nullopt;
  text.remove_prefix(1);
  const std::size_t width = text.size() > 4 ? 2 : 1;
  if (text.size() != 3 * width && text.size() != 4 * width) return std::nullopt;
  std::array<double, 4> parts = {0, 0, 0, 1};
  for (std::size_t i = 0; i * width < text.size(); ++i) {
    const char* digits = text.data() + i * width;
    unsigned level = 0;
    if (std::from_chars(digits, digits + width, level, 16).ptr != digits + width)
      return std::nullopt;
    parts[i] = level / (width == 2 ? kFullLevel : 15.0);
  }
  return parts;
}

}  // namespace

Quaternion FromEuler(const Triple& degrees) {
  const auto [x, y, z] = degrees;
  return Exact(Then(Then(Turn({0, 0, 1}, z), Turn({1, 0, 0}, x)), Turn({0, 1, 0}, y)));
}

ValuePatch ValueReader::ReadRotation(const TypeInfo& type, const Parts& parts,
                                     const YamlNode& node) {
  if (node.IsMap() && node.Pairs().empty()) return {};
  const std::optional<Quaternion> rotation = RotationReader(type, parts, context_).Read(node);
  return rotation ? WriteParts(type, parts, node, *rotation) : ValuePatch();
}

ValuePatch ValueReader::ReadColour(const TypeInfo& type, const Parts& parts, const YamlNode& node) {
  if (IsLostToComment(node)) {
    context_.reporter.Error(
        code::kBadValue, node,
        "this colour is missing, because '#' starts a comment; put it in quotes");
  } else if (const auto colour = ParseColour(node.Text())) {
    if (parts.back() != nullptr || colour->back() == 1)
      return WriteParts(type, parts, node, *colour);
    context_.reporter.Error(code::kBadValue, node,
                            Cat(type.name, " has no alpha; leave out the digits of the opacity"));
  } else if (!node.IsNull()) {
    context_.reporter.Error(code::kBadValue, node,
                            "a colour is written \"#ff8800\", \"#ff880080\" or [1, 0.5, 0, 1], but "
                            "this is " +
                                Describe(node));
  }
  return {};
}

void ValueReader::CheckChannels(const TypeInfo& type, const Parts& parts, const YamlNode& node) {
  constexpr std::string_view kAdvice = "; divide by 255, or write the colour as \"#ff8800\"";
  bool out_of_255 = false;
  for (const FieldInfo* part : parts) {
    if (part == nullptr || !detail::IsReal(part->kind)) continue;
    const auto position = static_cast<std::size_t>(part - type.fields.data());
    const YamlNode* written = position < node.Items().size()
                                  ? &node.Items()[position]
                                  : FindKey(node, part->name, context_.names);
    if (written == nullptr) continue;
    const std::optional<Scalar> read =
        ScalarReader(*part, part->name, *written, context_.names, context_.reporter).Read();
    const double level = read ? std::get<double>(*read) : 0;
    if (part == parts.back() && (level < 0 || level > 1)) {
      return context_.reporter.Error(
          code::kOutOfRange, *written,
          Cat(Quote(part->name), " is an opacity, from 0 to 1", level > 1 ? kAdvice : ""));
    }
    out_of_255 = out_of_255 || (level > kBrightest && level <= kFullLevel &&
                                std::ranges::all_of(written->Text(), IsDigit));
  }
  if (!out_of_255) return;
  context_.reporter.Warning(code::kOutOfRange, node,
                            Cat("a colour is at full brightness at 1", kAdvice,
                                "; if it is meant to be brighter, write 255.0"));
}

ValuePatch ValueReader::WriteParts(const TypeInfo& type, const Parts& parts, const Place& place,
                                   const std::array<double, 4>& values) {
  ValuePatch patch;
  for (std::size_t i = 0; i < parts.size() && parts[i] != nullptr; ++i) {
    const FieldInfo& field = *parts[i];
    if (!detail::IsReal(field.kind)) {
      patch.Set(field, std::int64_t{std::lround(values[i] * kFullLevel)});
    } else {
      patch.Set(field, field.kind == FieldKind::kFloat ? static_cast<float>(values[i]) : values[i]);
    }
    Record({type, field, nullptr, place}, true);
  }
  return patch;
}

}  // namespace warren::authoring
