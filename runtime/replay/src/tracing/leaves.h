#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "warren/function_ref.h"
#include "warren/value.h"

namespace warren::replay {

inline constexpr std::string_view kAbsent = "absent";

/// One value of a message that is not itself a message.
struct Leaf {
  friend bool operator==(const Leaf&, const Leaf&) = default;

  /// As `GetField` takes it.
  std::string path;
  std::string text;
};

/// Those at `path` and below it, in the order of the fields. `spell` names a reference.
std::vector<Leaf> LeavesOf(ConstView message, std::string_view path,
                           FunctionRef<std::string(Entity)> spell, bool with_transient = true);

}  // namespace warren::replay
