#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "warren/world.h"
#include "wire/node_keys.h"
#include "wire/part.h"

namespace warren::net {

/// What the server last said of an entity. Patches apply to this, and not to the world's copy,
/// which the client's own systems may have changed.
struct Replica {
  Entity entity = {};
  NetworkId parent = 0;
  std::uint64_t rank = 0;
  /// Empty when it came from none.
  std::string template_name = {};
  NodeKey template_node = 0;
  /// The server's number for the entities that were spawned with it.
  std::uint32_t spawn = 0;
  std::vector<Part> parts = {};
};

struct Replicas {
  /// A parent, a rank and a child.
  using Place = std::tuple<NetworkId, std::uint64_t, NetworkId>;

  std::unordered_map<NetworkId, Replica> by_id;
  /// For each but the root.
  std::set<Place> places;
};

}  // namespace warren::net
