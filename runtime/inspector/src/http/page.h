#pragma once

#include <string_view>

namespace warren::inspector {

/// The bytes of one file of the folder page/, or of three/; empty when there is no such file.
std::string_view PageFile(std::string_view name);

}  // namespace warren::inspector
