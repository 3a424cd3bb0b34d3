#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "warren/detail/world_image.h"
#include "warren/migration.h"
#include "warren/schema.h"

// The format of warren/formats/save.proto. It needs no world, so that tools can read saves too.
namespace warren::detail {

/// `image` was taken from a world. Fails on a value that would not load as it is.
Result<std::string> EncodeSave(const WorldImage& image);

/// Reads a save, which diagnostics call `file`, with every delta applied to its embedded template.
/// Fails when the values would take more than `max_bytes`. The schema must outlive the image.
/// Components of `transient` types are dropped, unless it is `with_transient`.
Result<WorldImage> DecodeSave(std::string_view bytes, std::string_view file, const Schema& schema,
                              std::size_t max_bytes, const Migrate& migrate = {},
                              bool with_transient = false);

}  // namespace warren::detail
