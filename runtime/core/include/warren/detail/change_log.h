#pragma once

#include <span>
#include <utility>
#include <vector>

#include "warren/entity.h"
#include "warren/observer.h"
#include "warren/reflection.h"

namespace warren {

class World;

namespace detail {

/// Where to look for what has changed in a world. Each list is in the order of events, and may
/// repeat an entry or name an entity that is gone by now.
struct Changes {
  void Touch(Entity entity, const TypeInfo& type) {
    const std::pair component(entity, &type);
    if (touched.empty() || touched.back() != component) touched.push_back(component);
  }

  /// Entities that were moved, and the top of each subtree that was created.
  std::vector<Entity> placed;
  /// Every one, children first.
  std::vector<Entity> destroyed;
  /// Components that were added, written, toggled or removed, whether or not they are enabled.
  std::vector<std::pair<Entity, const TypeInfo*>> touched;
};

/// Records changes to a world's tree, and to some of its types of component, for a module that
/// keeps a copy. Make it and destroy it outside systems and hooks, and before the world is
/// destroyed.
class ChangeLog {
 public:
  /// The types are components of the world's schema.
  ChangeLog(World& world, std::span<const TypeInfo* const> types);
  ChangeLog(const ChangeLog&) = delete;
  ChangeLog& operator=(const ChangeLog&) = delete;
  ~ChangeLog();

  /// What has changed since the last call. It lasts until the next.
  const Changes& Take();

  /// The siblings of an entity that exists, or null at either end.
  Entity Previous(Entity entity) const;
  Entity Next(Entity entity) const;
  /// Whether a command that is still queued will create the entity.
  bool IsPromised(Entity entity) const;

 private:
  World& world_;
  std::vector<std::pair<const TypeInfo*, ObserverId>> followed_;
  Changes open_;
  Changes taken_;
};

}  // namespace detail
}  // namespace warren
