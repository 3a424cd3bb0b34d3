#pragma once

#include <string>
#include <string_view>

namespace warren::detail {

/// The name of a system class, from `SystemEntry::signature`.
std::string SystemNameOf(std::string_view signature);

}  // namespace warren::detail
