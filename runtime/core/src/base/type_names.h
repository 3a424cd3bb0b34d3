#pragma once

#include <string>
#include <string_view>

namespace warren::detail {

/// The name of a system or an extension, with its namespaces, from its `SignatureOf`.
std::string ClassNameOf(std::string_view signature);

}  // namespace warren::detail
