#include "values/scalar_reader.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "values/expression.h"
#include "warren/detail/field_kinds.h"
#include "warren/text.h"

namespace warren::authoring {
namespace {

// Halfway between the largest float and the next power of two: anything less rounds to a float.
constexpr double kFloatOverflow = 0x1.ffffffp127;

std::uint64_t LowBits(unsigned count) { return ~std::uint64_t{0} >> (64 - count); }

double RoundToFloat(double value) {
  if (std::abs(value) >= kFloatOverflow) return value;
  constexpr double kLargestFloat = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLargestFloat, kLargestFloat));
}

}  // namespace

bool IsLostToComment(const YamlNode& node) {
  if (!node.IsNull() || node.file == nullptr) return false;
  const std::string_view text = node.file->Text();
  const std::size_t next = text.find_first_not_of(": \t", std::size_t{node.offset} + node.length);
  return next < text.size() - 1 && text[next] == '#' && text[next + 1] > ' ';
}

void WarnIfLostToComment(std::string_view label, const YamlNode& node, Reporter& reporter) {
  if (!IsLostToComment(node)) return;
  reporter.Warning(
      code::kDoubtfulText, node,
      Cat(Quote(label), " is empty, because '#' starts a comment; put the text in quotes"));
}

std::pair<Number, Number> IntegerRange(const FieldInfo& field) {
  const std::uint64_t all = LowBits(field.bits);
  if (detail::IsUnsigned(field.kind)) return {Number::Whole(0), Number::Whole(false, all)};
  return {Number::Whole(true, all / 2 + 1), Number::Whole(false, all / 2)};
}

std::string Describe(const YamlNode& node) {
  if (node.IsList()) return "a list";
  if (node.IsMap()) return "a map";
  return node.IsNull() && node.Text().empty() ? "no value" : Quote(node.Text());
}

std::optional<Scalar> ScalarReader::Read() {
  switch (field_.kind) {
    case FieldKind::kBool:
      return ReadBool();
    case FieldKind::kFloat:
    case FieldKind::kDouble:
      return ReadReal();
    case FieldKind::kEnum:
      return ReadEnum();
    case FieldKind::kString:
    case FieldKind::kBytes:
      return ReadText();
    default:
      return ReadInteger();
  }
}

std::nullopt_t ScalarReader::Fail(std::string_view code, std::string_view what) {
  reporter_.Error(code, node_, Cat(Quote(label_), " ", what));
  return std::nullopt;
}

std::nullopt_t ScalarReader::Expected(std::string_view what) {
  return Fail(node_.IsList() || node_.IsMap() ? code::kShape : code::kBadValue,
              Cat("needs ", what, ", but has ", Describe(node_)));
}

std::optional<Number> ScalarReader::ReadNumber() {
  if (HasExpression(node_)) return EvaluateExpression(node_, names_, reporter_);
  if (const std::optional<Number> number = ParseNumber(Trim(node_.Text()))) return number;
  if (node_.Text().find(',') == std::string_view::npos) return Expected("a number");
  return Fail(code::kBadValue, Cat("needs a number, but has ", Describe(node_),
                                   "; write it without a comma, as in 1.5 or 1500"));
}

std::optional<Scalar> ScalarReader::ReadBool() {
  std::string word = Lowercase(Trim(node_.Text()));
  if (HasExpression(node_)) {
    const std::optional<Number> number = ReadNumber();
    if (!number) return std::nullopt;
    word = number->ToString();
  }
  if (word == "true" || word == "yes" || word == "on" || word == "1") return true;
  if (word == "false" || word == "no" || word == "off" || word == "0") return false;
  return Expected("true or false");
}

bool ScalarReader::CheckBounds(double value, double min, double max) {
  // Written so that NaN fails.
  const bool above_min = !field_.has_min || value >= min;
  const bool below_max = !field_.has_max || value <= max;
  if (above_min && below_max) return true;
  Fail(code::kOutOfRange,
       Cat(above_min ? "must be at most " : "must be at least ",
           FormatNumber(above_min ? field_.max : field_.min), ", but is ", Describe(node_)));
  return false;
}

std::optional<Scalar> ScalarReader::ReadInteger() {
  std::optional<Number> number = ReadNumber();
  if (!number) return std::nullopt;
  const auto [least, greatest] = IntegerRange(field_);
  if (number->mask && number->negative && detail::IsUnsigned(field_.kind) &&
      number->magnitude - 1 <= greatest.magnitude) {
    number = Number::Whole(false, number->Bits() & greatest.magnitude);
  }
  if (!number->whole && !number->overflow && !(std::abs(number->real) >= greatest.real + 1)) {
    return Expected("a whole number");
  }
  if (!number->whole || number->magnitude > (number->negative ? least : greatest).magnitude) {
    return Fail(code::kOutOfRange, Cat("must be from ", least.ToString(), " to ",
                                       greatest.ToString(), ", but is ", Describe(node_)));
  }
  if (!CheckBounds(number->real, field_.min, field_.max)) return std::nullopt;
  if (detail::IsUnsigned(field_.kind)) return number->magnitude;
  return static_cast<std::int64_t>(number->Bits());
}

std::optional<Scalar> ScalarReader::ReadReal() {
  const std::optional<Number> number = ReadNumber();
  if (!number) return std::nullopt;
  const bool single = field_.kind == FieldKind::kFloat;
  const auto round = [&](double value) { return single ? RoundToFloat(value) : value; };
  const double value = round(number->real);
  if (number->overflow || (value == 0 && number->real != 0) ||
      (single && std::isfinite(value) && std::abs(value) >= kFloatOverflow)) {
    return Fail(code::kOutOfRange,
                Cat("is a ", single ? "float" : "double", ", which cannot hold ", Describe(node_)));
  }
  if (!CheckBounds(value, round(field_.min), round(field_.max))) return std::nullopt;
  return value;
}

std::optional<Scalar> ScalarReader::ReadEnum() {
  if (!node_.IsList() || !field_.enumeration->flags) return ReadEnumerators(node_);
  std::uint64_t bits = 0;
  for (const YamlNode& item : node_.Items()) {
    ScalarReader reader(field_, label_, item, names_, reporter_);
    bits |= static_cast<std::uint64_t>(reader.ReadEnumerators(item).value_or(0));
  }
  return static_cast<std::int64_t>(bits);
}

std::optional<std::int64_t> ScalarReader::ReadEnumerators(const YamlNode& node) {
  const EnumInfo& type = *field_.enumeration;
  if (Trim(node.Text()).empty()) return Expected(Cat("a value of ", type.name));
  if (HasExpression(node)) {
    const std::optional<Number> number = ReadNumber();
    return number ? CheckEnumNumber(*number) : std::nullopt;
  }
  const std::vector<std::string_view> parts = Split(node.Text(), "|");
  if (parts.size() > 1 && !type.flags) return Expected(Cat("one value of ", type.name));
  std::uint64_t bits = 0;
  bool any = false;
  for (const std::string_view untrimmed : parts) {
    const std::string_view part = Trim(untrimmed);
    std::optional<std::int64_t> value;
    // `INF` and `NAN` are names here.
    if (const auto number = ParseNumber(part); number && std::isfinite(number->real)) {
      value = CheckEnumNumber(*number);
    } else if (const EnumValueInfo* named = names_.EnumValue(type, part, node)) {
      value = named->number;
    }
    bits |= static_cast<std::uint64_t>(value.value_or(0));
    any = any || value;
  }
  return any ? std::optional(static_cast<std::int64_t>(bits)) : std::nullopt;
}

std::optional<std::int64_t> ScalarReader::CheckEnumNumber(const Number& number) {
  const EnumInfo& type = *field_.enumeration;
  std::uint32_t known_bits = 0;
  std::vector<std::string_view> all;
  for (const EnumValueInfo& value : type.values) {
    if (number.whole && number.real == value.number) return value.number;
    known_bits |= static_cast<std::uint32_t>(value.number);
    all.push_back(value.name);
  }
  if (type.open && number.whole && !number.mask && number.real >= INT32_MIN &&
      number.real <= INT32_MAX) {
    return static_cast<std::int32_t>(number.real);
  }
  if (type.flags && number.whole &&
      (number.negative ? number.mask : (number.magnitude & ~std::uint64_t{known_bits}) == 0)) {
    return static_cast<std::int32_t>(number.Bits() & known_bits);
  }
  return Fail(code::kOutOfRange, Cat("is a ", type.name, ", which has no value ", Describe(node_),
                                     "; use ", QuoteChoices(all)));
}

std::optional<Scalar> ScalarReader::ReadText() {
  if (node_.IsList() || node_.IsMap()) return Expected("text (in quotes if it has punctuation)");
  const std::string_view text = node_.Text();
  if (node_.style == YamlNode::Style::kBinary) {
    std::optional<std::string> bytes = DecodeBase64(text);
    return bytes ? CheckSize(std::move(*bytes)) : Expected("base64 after !!binary");
  }
  if (node_.style == YamlNode::Style::kPlain) {
    if (HasExpression(node_)) {
      const std::optional<Number> number = ReadNumber();
      return number ? CheckSize(number->ToString()) : std::nullopt;
    }
    if (node_.IsNull() && !text.empty()) {
      reporter_.Warning(code::kDoubtfulText, node_,
                        Cat(Quote(text),
                            " is read as that word; put it in quotes, or write "
                            "\"\" for empty text"));
    } else if (node_.IsNull()) {
      WarnIfLostToComment(label_, node_, reporter_);
    } else if (text.starts_with("\xE2\x80\x9C") || text.starts_with("\xE2\x80\x98")) {
      reporter_.Warning(code::kDoubtfulText, node_,
                        "curly quotes are read as part of the text; use straight ones");
    }
  }
  return CheckSize(std::string(text));
}

std::optional<Scalar> ScalarReader::CheckSize(std::string text) {
  const bool is_string = field_.kind == FieldKind::kString;
  if (is_string && (!IsValidUtf8(text) || text.find('\0') != std::string::npos)) {
    return Fail(code::kBadValue, "needs UTF-8 text without a zero byte; check its escapes");
  }
  const std::size_t capacity = field_.max_size - (is_string ? 1 : 0);
  if (field_.max_size != 0 &&
      (field_.fixed_length ? text.size() != capacity : text.size() > capacity)) {
    return Fail(code::kCapacity, Cat(field_.fixed_length ? "holds exactly " : "holds at most ",
                                     capacity, " bytes, but has ", text.size(),
                                     "; change the text, or max_size in the schema"));
  }
  return text;
}

}  // namespace warren::authoring
