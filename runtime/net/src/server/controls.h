#pragma once

#include <set>
#include <utility>
#include <vector>

#include "warren/cached_query.h"
#include "warren/world.h"
#include "wire/type_table.h"

namespace warren::net {

/// A server's `input` components. A client's input lasts for one tick, whatever then becomes of the
/// client or the entity.
class Controls {
 public:
  Controls(World& world, const TypeTable& types);

  /// Writes an input for this tick, if the entity has that component.
  void Hold(Entity entity, ConstView input);
  /// Ends the tick's writes. Each other input that is a client's, or was held in the last tick,
  /// goes back to its defaults, apart from `state` fields. A load can bring some that no one held.
  void ReleaseOthers();

 private:
  using Key = std::pair<std::uint64_t, const TypeInfo*>;

  void Write(Entity entity, ConstView input);
  void Release(Entity entity, const TypeInfo& type);

  World& world_;
  std::vector<std::pair<const TypeInfo*, CachedQuery>> holders_;
  std::set<Key> held_;
  std::set<Key> held_before_;
};

}  // namespace warren::net
