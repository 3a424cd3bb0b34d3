#pragma once

#include <map>
#include <set>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "client/replicas.h"
#include "wire/state_reader.h"

namespace warren::net {

/// One replicated component of one entity.
using PartKey = std::pair<NetworkId, TypeIndex>;

/// A frame, or some values, that has been decoded and checked, so that applying it cannot fail.
struct StagedFrame {
  struct Event {
    NetworkId entity;
    std::uint32_t targets;
    Value value;
  };

  wire::Stamp stamp;
  /// Parents first.
  std::vector<wire::Placement> placements;
  /// The entities that get a new state, and whether the client then owns each.
  std::vector<std::pair<NetworkId, bool>> states;
  /// The new state of each, which has no values if it is removed.
  std::map<PartKey, Part> parts;
  std::vector<Event> events;
  std::set<NetworkId> removals;
};

/// Changes nothing but `frame`.
Fault StageFrame(std::string_view bytes, const Replicas& replicas, const TypeTable& types,
                 std::size_t max_entities, StagedFrame& frame);
/// The same for states that came outside a frame, of distinct entities. It leaves out those that
/// are out of date.
Fault StageValues(const wire::Stamp& stamp, std::span<const StateUpdate> states,
                  const Replicas& replicas, const TypeTable& types, StagedFrame& frame);
Fault CheckStamp(const wire::Stamp& stamp);

}  // namespace warren::net
