#pragma once

#include <vector>

#include "warren/signals.h"
#include "world/world_state.h"

namespace warren::detail {

/// The entity's enabled `CollisionMasks`, or the defaults.
CollisionMasks MasksOf(const World& world, Entity entity);

/// The root's `SignalState`, which it gains if need be. The world's structure must be free.
SignalState& SignalStateOf(World& world);

/// Ends an engine's call. Inside an update, the handlers' exceptions wait for the end of that, so
/// that the engine finishes its step.
inline void RethrowToHost(WorldState& world) {
  world.updating ? world.exceptions.PassOutward() : world.exceptions.Rethrow();
}

/// Calls the handlers of physics signals. While it lasts, the world's structure cannot change.
class SignalSender {
 public:
  explicit SignalSender(WorldState& world);

  /// Calls each handler of the signal that `receiver` and `other` match, in system order.
  void Send(Signal signal, Entity receiver, Entity other, const void* value);
  /// Calls one system's handler, if it has one and they match, and returns whether it did. A
  /// raycast has no `other`.
  bool Send(const SystemInstance& system, Signal signal, Entity receiver, Entity other,
            const void* value);
  /// The same, when the caller has bound the other entity's terms.
  bool Call(const SystemInstance& system, Signal signal, Entity receiver, Entity other,
            void* const* other_terms, const void* value);

  /// Whether destruction has been requested for the entity or one of its ancestors.
  bool IsDoomed(Entity entity) const;

 private:
  /// Null when the entity does not match.
  const Match* Bind(const Matcher& matcher, Entity entity, void** terms) const;
  void CollectDestroys();

  WorldState& world_;
  /// False inside a destruction, whose list of requests must not grow.
  const bool may_request_;
  const ActivityScope scope_;
};

}  // namespace warren::detail
