#pragma once

#include <string_view>

#include "warren/json.h"
#include "warren/result.h"

namespace warren::inspector {

/// Strict JSON in UTF-8.
Result<Json> ParseJson(std::string_view text);

}  // namespace warren::inspector
