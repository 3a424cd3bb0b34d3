#pragma once

#include <algorithm>
#include <vector>

#include "wire/type_table.h"

namespace warren::net {

/// One replicated component of one entity. Its entity references are network ids.
struct Part {
  TypeIndex type = 0;
  bool disabled = false;
  /// One for each instance.
  std::vector<Value> values = {};
};

/// Null when there is none. `Parts` is a vector of them, const or not.
template <class Parts>
auto* FindPart(Parts& parts, TypeIndex type) {
  const auto found =
      std::find_if(parts.begin(), parts.end(), [&](const Part& part) { return part.type == type; });
  return found != parts.end() ? &*found : nullptr;
}

}  // namespace warren::net
