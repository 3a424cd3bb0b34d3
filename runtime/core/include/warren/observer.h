#pragma once

#include <cstdint>
#include <functional>

#include "warren/entity.h"

namespace warren {

/// Callbacks for one component type, each optional. They may read the world and send events, but
/// not change its structure. For a `multi` component they are called for each instance.
template <class T>
struct Observer {
  /// After the component was added and loaded, or enabled.
  std::function<void(Entity, const T&)> on_attach = {};
  /// Before it is removed or disabled.
  std::function<void(Entity, const T&)> on_detach = {};
  /// At the sync point after a `Modify` or a merge, once per entity.
  std::function<void(Entity, const T&)> on_change = {};
};

/// Names an observer of one world.
enum class ObserverId : std::uint64_t {};

namespace detail {

struct UntypedObserver {
  using Callback = std::function<void(Entity, const void*)>;

  template <class T>
  static Callback Wrap(const std::function<void(Entity, const T&)>& callback) {
    if (!callback) return {};
    return [callback](Entity entity, const void* value) {
      callback(entity, *static_cast<const T*>(value));
    };
  }

  Callback on_attach;
  Callback on_detach;
  Callback on_change;
};

}  // namespace detail
}  // namespace warren
