#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warren::reload {

/// A sentence for each type that the program and a library both have, and lay out differently. The
/// layouts are as in `library_format.h`.
std::vector<std::string> CompareLayouts(std::string_view program, std::string_view library);

/// Removes and returns the text before the first `separator`, or all of it.
std::string_view TakeUpTo(char separator, std::string_view& text);

}  // namespace warren::reload
