#pragma once

#include "links/lasting_names.h"
#include "matching/names.h"
#include "warren/world.h"

namespace warren::detail {

/// What one system's `EntityTree` inputs are bound to.
class TreeAccess {
 public:
  const World& world;
  Names& names;
  const LastingNames& lasting;
  /// The index does not hear of a system's own writes until its turn is over.
  Names::Search search = Names::Search::kShared;
};

}  // namespace warren::detail
