#pragma once

#include <string_view>

#include "warren/detail/json.h"
#include "warren/result.h"

namespace warren::inspector {

/// Strict JSON in UTF-8.
Result<detail::Json> ParseJson(std::string_view text);

}  // namespace warren::inspector
