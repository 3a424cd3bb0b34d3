#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "warren/result.h"

namespace warren::platform {

/// The whole of a regular file. One larger than `max_size` is refused without being read.
Result<std::string> ReadFile(const std::string& path, std::size_t max_size);

/// The same, with LF for each CRLF.
Result<std::string> ReadText(const std::string& path, std::size_t max_size);

/// At most the first `size` bytes of a regular file. Empty if it cannot be read.
std::string ReadFileStart(const std::string& path, std::size_t size);

/// Creates or replaces a file atomically, making its folder if need be. On failure the old file is
/// whole. With `durable`, the new one has reached the disk on return, and a page's memory is
/// refused. A symbolic link stays, and the file that it leads to is replaced; other hard links keep
/// the old bytes. A read-only file is refused.
Status StoreFile(const std::string& path, std::string_view bytes, bool durable = false);

/// Creates an empty file, or a folder, that is private to this user, and whose path is `stem`
/// followed by characters that make it new. Returns that path, or nothing on failure.
std::optional<std::string> CreateUniqueFile(const std::string& stem);
std::optional<std::string> CreateUniqueFolder(const std::string& stem);

/// Whether the path itself, and not what it links to, belongs to this user or the administrator.
bool HasTrustedOwner(const std::string& path);

}  // namespace warren::platform
