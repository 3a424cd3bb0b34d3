#pragma once

#include <cstdint>
#include <optional>
#include <system_error>
#include <vector>

#include "warren/platform/path.h"

// The file system, by path. Nothing throws: the answer about a path that cannot be examined is
// false, or empty. Links are followed, except where the question is about them.
namespace warren::platform {

bool Exists(const Path& path);
bool IsFolder(const Path& path);
bool IsRegularFile(const Path& path);
/// A symbolic link, or a junction.
bool IsLink(const Path& path);
/// Whether the name is known to be free. That of a link which leads nowhere is not.
bool IsVacant(const Path& path);
/// Whether both lead to one file or folder.
bool IsSameFile(const Path& a, const Path& b);

/// Nothing unless it is a regular file.
std::optional<std::uintmax_t> FileSize(const Path& path);

/// From the root, by way of the current folder. Its links stay.
Path AbsolutePath(const Path& path);
/// From the root, without links, `.` or `..`. Empty unless it exists.
Path RealPath(const Path& path);
/// The same for as much of the path as exists, followed by the rest.
Path ResolvedPath(const Path& path);
/// Where the system keeps temporary files. Empty if it has no such folder.
Path TemporaryFolder();

struct FolderEntries {
  /// In no particular order. Each starts with the folder as it was given.
  std::vector<Path> paths;
  /// Why some or all are missing.
  std::error_code error;
};

/// What is directly in a folder, hidden or not.
FolderEntries EntriesOf(const Path& folder);

/// Removes a file, a link or an empty folder, if it can.
void Remove(const Path& path);
/// Also removes a folder with all that is in it.
void RemoveAll(const Path& path);

}  // namespace warren::platform
