#pragma once

#include "systems/signal_sender.h"
#include "warren/signals.h"
#include "world/world_state.h"

// What the three physics signals share. They are ordinary signals, whose state is in components.
namespace warren::detail {

inline constexpr TypeId kCollisionSignal = kKeyOf<Collision>;
inline constexpr TypeId kTriggerSignal = kKeyOf<TriggerEventType>;
inline constexpr TypeId kRaycastSignal = kKeyOf<RaycastResult>;

/// The entity's enabled `CollisionMasks`, or the defaults.
CollisionMasks MasksOf(const World& world, Entity entity);

/// The root's `SignalState`, which it gains if need be. The world's structure must be free.
SignalState& SignalStateOf(World& world);

}  // namespace warren::detail
