#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warren/function_ref.h"

namespace warren::platform {

/// Whether `path` ends in `extension`, such as ".yml", in any letter case.
bool HasExtension(std::string_view path, std::string_view extension);

/// What is in a folder, at any depth.
struct FolderListing {
  struct File {
    /// Below the folder, with forward slashes.
    std::string name;
    /// The folder as it was given, and then the name.
    std::string path;
  };

  /// In order of name.
  std::vector<File> files;
  /// The folders that were entered, itself first. Their names end in a slash; its own is empty.
  std::vector<File> folders;
  /// The linked folders that were not entered, because they are listed under another name. Their
  /// names end in a slash.
  std::vector<File> aliases;
  /// The paths of the links that lead nowhere. Those with a wanted extension are in `files` too.
  std::vector<std::string> broken_links;
  /// Why the folder, or one below it, could not be read. All that could be is listed.
  std::string failure;
};

/// Lists, for each folder, the files that have one of the extensions, or all if none is given.
/// Hidden files and folders are passed over. A link to a folder is followed, unless it leads back
/// up, or to one that is listed anyway through no more links. `entering` hears of each folder just
/// before it is read.
std::vector<FolderListing> ListFolders(std::span<const std::string> folders,
                                       std::span<const std::string_view> extensions,
                                       FunctionRef<void(const std::string&)> entering = {});

}  // namespace warren::platform
