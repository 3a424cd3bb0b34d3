#pragma once

#include <string>
#include <vector>

namespace warren {

/// Whether one system runs on one entity.
struct SystemVerdict {
  /// The system's qualified name.
  std::string system;
  bool runs = false;
  /// "runs", or the first term that fails.
  std::string reason;
};

/// Two systems whose access conflicts, and which only their names put in order.
struct Ambiguity {
  std::string first;
  std::string second;
  /// The full names of the components that one writes and the other reads or writes.
  std::vector<std::string> components;
};

}  // namespace warren
