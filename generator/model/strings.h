#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "warren/detail/text.h"

namespace warren::generator {

using detail::Cat;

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
