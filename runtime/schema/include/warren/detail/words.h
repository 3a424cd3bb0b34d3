#pragma once

#include <string_view>
#include <vector>

// Takes text apart, whatever the locale.
namespace warren::detail {

/// An ASCII letter, a digit or an underscore.
constexpr bool IsWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Without the spaces, tabs and line ends around it.
std::string_view Trim(std::string_view text);

/// The pieces between separators, empty ones too, so there is at least one. `separator` is not
/// empty.
std::vector<std::string_view> Split(std::string_view text, std::string_view separator);

}  // namespace warren::detail
