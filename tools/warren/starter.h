#pragma once

#include <span>
#include <string_view>

namespace warren::command {

struct StarterFile {
  /// Below the project's folder.
  std::string_view path;
  std::string_view text;
};

/// The files of templates/starter, which are compiled in.
std::span<const StarterFile> StarterFiles();

}  // namespace warren::command
