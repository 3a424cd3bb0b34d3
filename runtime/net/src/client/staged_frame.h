#pragma once

#include <map>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include "client/replicas.h"

namespace warren::net {

/// One replicated component of one entity.
using PartKey = std::pair<NetworkId, TypeIndex>;

/// A frame that has been decoded and checked, so that applying it cannot fail.
struct StagedFrame {
  struct Event {
    NetworkId entity;
    std::uint32_t targets;
    Value value;
  };

  /// Parents first.
  std::vector<wire::Placement> placements;
  /// The new state of each, which has no values if it is removed.
  std::map<PartKey, Part> parts;
  std::vector<Event> events;
  std::set<NetworkId> removals;
};

/// Changes nothing but `frame`.
Fault StageFrame(std::string_view bytes, const Replicas& replicas, const TypeTable& types,
                 std::size_t max_entities, StagedFrame& frame);

}  // namespace warren::net
