#pragma once

#include <random>
#include <string>
#include <vector>

namespace atelier {

/// A random level, as some designer or tool might have written it.
struct StyledLevel {
  explicit StyledLevel(std::mt19937& random);

  /// The templates that its children inherit, by file.
  static std::vector<std::pair<std::string, std::string>> Bases();

  std::string file;
  std::string bytes;
  /// The bytes of each child of the top entity.
  std::vector<std::string> children;
  /// The comments that are inside none of those.
  std::vector<std::string> comments;
};

}  // namespace atelier
