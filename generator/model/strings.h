#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "warren/detail/words.h"
#include "warren/text.h"

namespace warren::generator {

using detail::IsWordCharacter;
using detail::Split;
using detail::Trim;

std::string Join(const std::vector<std::string>& parts, std::string_view separator);

bool IsIdentifier(std::string_view text);

/// What comes before the last dot of a full name, or nothing.
std::string_view ScopeOf(std::string_view full_name);

/// `name` inside `scope`, which may be empty.
std::string Qualify(std::string_view scope, std::string_view name);

}  // namespace warren::generator
