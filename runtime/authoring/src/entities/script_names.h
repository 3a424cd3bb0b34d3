#pragma once

#include <string>
#include <unordered_set>
#include <vector>

#include "entities/flat_tree.h"
#include "values/history.h"

namespace warren::authoring {

/// Warns of each `ScriptComponent` whose script is in none of the folders.
class ScriptNames {
 public:
  /// With no folders, it warns of nothing.
  ScriptNames(const std::vector<std::string>& folders, History& history, Reporter& reporter);

  void Check(const FlatTree& tree);

 private:
  void Check(const Revision& script);

  bool wanted_;
  History& history_;
  Reporter& reporter_;
  /// Sorted.
  std::vector<std::string> names_;
  std::unordered_set<const Revision*> checked_;
};

}  // namespace warren::authoring
