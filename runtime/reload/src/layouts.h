#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warren::reload {

/// A sentence for each type that the program and a library both have, and lay out differently. The
/// layouts are as in `library_format.h`.
std::vector<std::string> CompareLayouts(std::string_view program, std::string_view library);

}  // namespace warren::reload
