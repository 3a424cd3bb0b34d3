#include "values/number.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "text.h"
#include "warren/text.h"

namespace warren::authoring {
namespace {

constexpr double kLargestExactDouble = 9007199254740992.0;

bool IsHexDigit(char c) { return IsDigit(c) || (c >= 'a' && c <= 'f'); }

// Fails when an underscore is anywhere but between two digits.
bool DropSeparators(std::string& text, bool (*is_digit)(char)) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '_') continue;
    if (i == 0 || !is_digit(text[i - 1]) || !is_digit(text[i + 1])) return false;
  }
  std::erase(text, '_');
  return true;
}

std::optional<Number> ParseHex(std::string digits) {
  if (!DropSeparators(digits, IsHexDigit)) return std::nullopt;
  std::uint64_t magnitude = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, magnitude, 16);
  if (stop != end || digits.empty()) return std::nullopt;
  return error == std::errc() ? Number::Whole(false, magnitude) : Number{.overflow = true};
}

// Works on the digits, because a double would round 9007199254740993.0 and 1.00000000000000001.
std::optional<std::uint64_t> ExactInteger(std::string_view text) {
  std::int64_t exponent = 0;
  if (const std::size_t e = text.find('e'); e != std::string_view::npos) {
    const std::string_view power = text.substr(e + (text[e + 1] == '+' ? 2 : 1));
    std::int32_t value = 0;
    if (std::from_chars(power.data(), power.data() + power.size(), value).ec != std::errc()) {
      return std::nullopt;
    }
    exponent = value;
    text = text.substr(0, e);
  }
  std::string digits(text);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    digits.erase(point, 1);
    exponent -= static_cast<std::int64_t>(digits.size() - point);
  }
  for (; !digits.empty() && digits.back() == '0'; ++exponent) digits.pop_back();
  if (digits.empty()) return 0;
  if (exponent < 0 || exponent > std::numeric_limits<std::uint64_t>::digits10) return std::nullopt;
  digits.append(static_cast<std::size_t>(exponent), '0');
  std::uint64_t magnitude = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), magnitude).ec != std::errc()) {
    return std::nullopt;
  }
  return magnitude;
}

std::optional<Number> ParseUnsigned(std::string text) {
  if (text == ".inf" || text == "inf" || text == "infinity") {
    return Number{.real = std::numeric_limits<double>::infinity()};
  }
  if (text == ".nan" || text == "nan") {
    return Number{.real = std::numeric_limits<double>::quiet_NaN()};
  }
  if (text.starts_with("0x")) return ParseHex(text.substr(2));
  if (text.ends_with('f')) text.pop_back();
  if (!DropSeparators(text, IsDigit) || (!IsDigit(text[0]) && text[0] != '.')) return std::nullopt;
  const std::optional<double> real = ParseReal<double>(text);
  if (!real) {
    // It is only out of range if it would do with zeros for digits.
    std::replace_if(text.begin(), text.end(), IsDigit, '0');
    return ParseReal<double>(text) ? std::optional(Number{.overflow = true}) : std::nullopt;
  }
  const std::optional<std::uint64_t> exact = ExactInteger(text);
  return exact ? Number::Whole(false, *exact) : Number{.real = *real};
}

}  // namespace

Number Number::Whole(bool negative, std::uint64_t magnitude) {
  const auto size = static_cast<double>(magnitude);
  negative = negative && magnitude != 0;
  return {negative ? -size : size, true, negative, magnitude};
}

Number Number::Whole(std::int64_t value) {
  const auto bits = static_cast<std::uint64_t>(value);
  return Whole(value < 0, value < 0 ? ~bits + 1 : bits);
}

Number Number::Real(double value) {
  if (std::abs(value) > kLargestExactDouble || value != std::trunc(value)) return {.real = value};
  return Whole(static_cast<std::int64_t>(value));
}

std::string Number::ToString() const {
  return whole ? Cat(negative ? "-" : "", magnitude) : FormatNumber(real);
}

std::optional<Number> ParseNumber(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  std::optional<Number> number = ParseUnsigned(Lowercase(text));
  if (number && negative) {
    number->real = -number->real;
    number->negative = number->magnitude != 0;
  }
  return number;
}

}  // namespace warren::authoring
