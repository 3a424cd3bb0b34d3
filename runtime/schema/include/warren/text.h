#pragma once

#include <charconv>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace warren {

bool IsValidUtf8(std::string_view text);
/// Whether source text starts with a byte order mark of UTF-16, or with ASCII in that encoding.
bool LooksLikeUtf16(std::string_view text);

/// Compares ASCII letters without their case, whatever the locale.
bool EqualIgnoringCase(std::string_view a, std::string_view b);

/// "; did you mean 'x'?" for the candidate nearest to `name`, or nothing when none is near.
std::string DidYouMean(std::string_view name, std::span<const std::string_view> candidates);

/// The shortest text that reads back as the same number, whatever the locale.
std::string FormatNumber(double value);
std::string FormatNumber(float value);

/// The nearest `float` or `double` to the whole of a text such as `-1.5e3`, whatever the locale.
/// Nothing if it is no number, or one too large or too small for the type.
template <class Real>
std::optional<Real> ParseReal(std::string_view text);

/// Nothing unless the whole text is a number that fits.
template <class Integer>
std::optional<Integer> ParseInteger(std::string_view text, int base = 10) {
  Integer number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Joins text and numbers.
template <class... Parts>
std::string Cat(const Parts&... parts) {
  std::string text;
  const auto append = [&]<class Part>(const Part& part) {
    if constexpr (std::is_floating_point_v<Part>) {
      text += FormatNumber(part);
    } else if constexpr (std::is_integral_v<Part>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

}  // namespace warren
