#pragma once

#include <span>

#include "warren/schema.h"

namespace warren::test {

/// Checks that each generated type is in `loaded`, with the same table and defaults, layout apart.
void ExpectSameTables(std::span<const FileInfo* const> generated, const Schema& loaded);

}  // namespace warren::test
