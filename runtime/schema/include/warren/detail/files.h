#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "warren/result.h"

namespace warren::detail {

/// The whole of a regular file. One larger than `max_size` is refused without being read.
Result<std::string> ReadFile(const std::string& path, std::size_t max_size);

/// Creates or replaces a file atomically, making its folder if need be. On failure the old file is
/// whole. With `durable`, the new one has reached the disk on return. A symbolic link stays, and
/// the file that it leads to is replaced; other hard links keep the old bytes. A read-only file is
/// refused.
Status ReplaceFile(const std::string& path, std::string_view bytes, bool durable = false);

}  // namespace warren::detail
