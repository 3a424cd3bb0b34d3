#pragma once

#include <algorithm>
#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "warren/world.h"
#include "wire/node_keys.h"
#include "wire/type_table.h"

namespace warren::net {

/// One replicated component of one entity. Its entity references are network ids.
struct Part {
  Packed packed = {};
  /// The same, with one for each instance.
  std::vector<Value> values = {};
};

/// Null when there is none. `Parts` is a vector of them, const or not.
template <class Parts>
auto* FindPart(Parts& parts, TypeIndex type) {
  const auto found = std::find_if(parts.begin(), parts.end(),
                                  [&](const Part& part) { return part.packed.type == type; });
  return found != parts.end() ? &*found : nullptr;
}

/// What the server last said of an entity. States apply to this, and not to the world's copy,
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
  /// By type.
  std::vector<Part> parts = {};
  /// Of the parts.
  Serial serial = 0;
  /// Whether this client owns it.
  bool owned = false;
  /// Those that the entity has been given.
  wire::Gaps gaps = {};
};

struct Replicas {
  /// A parent, a rank and a child.
  using Place = std::tuple<NetworkId, std::uint64_t, NetworkId>;

  std::unordered_map<NetworkId, Replica> by_id;
  /// For each but the root.
  std::set<Place> places;
};

}  // namespace warren::net
