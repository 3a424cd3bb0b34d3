#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace warren::generator {

/// The end of a message about an unknown name: how to write the built-in declaration that it is or
/// resembles, and what to import. Empty when there is none. `keywords` says which declarations
/// count: "message", "enum", or "extend" for an option.
std::string SuggestBuiltIn(std::string_view name, std::initializer_list<std::string_view> keywords);

}  // namespace warren::generator
