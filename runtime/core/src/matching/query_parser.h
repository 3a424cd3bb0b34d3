#pragma once

#include <string_view>

#include "warren/cached_query.h"
#include "warren/schema.h"

namespace warren::detail {

/// Reads the language of docs/queries.md. A failure gives the column of the first fault.
Result<QueryFilter> ParseQuery(const Schema& schema, std::string_view text);

}  // namespace warren::detail
