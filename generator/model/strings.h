#pragma once

#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace warren::generator {

/// Joins text and integers.
template <class... Parts>
std::string Cat(const Parts&... parts) {
  std::string text;
  const auto append = [&text](const auto& part) {
    if constexpr (std::is_integral_v<std::remove_cvref_t<decltype(part)>>) {
      text += std::to_string(part);
    } else {
      text += part;
    }
  };
  (append(parts), ...);
  return text;
}

std::string Join(const std::vector<std::string>& parts, std::string_view separator);

/// The pieces between separators, empty ones too. Empty text has none.
std::vector<std::string_view> Split(std::string_view text, char separator);

std::string_view Trim(std::string_view text);

/// An ASCII letter, a digit or an underscore.
bool IsWordCharacter(char c);

bool IsIdentifier(std::string_view text);

/// What comes before the last dot of a full name, or nothing.
std::string_view ScopeOf(std::string_view full_name);

/// `name` inside `scope`, which may be empty.
std::string Qualify(std::string_view scope, std::string_view name);

}  // namespace warren::generator
