#pragma once

// The game's components and events, and what several of its systems need to know of the keep.

#include <warren/physics.h>
#include <warren/warren.h>

#include <cmath>
#include <optional>

#include "components.warren.h"
#include "events.warren.h"

namespace keep {

// NOLINTBEGIN(google-build-using-namespace): systems are mostly made of these names.
using namespace warren;
using namespace Components;
using namespace Events;
// NOLINTEND(google-build-using-namespace)

constexpr float kTickSeconds = 1.0F / 60;
constexpr Vector3f kUp = {0, 1, 0};
/// How far a character can strike, or reach a door.
constexpr float kReach = 1.6F;

/// The rooms stand in a row along x, with a doorway in the middle of each wall between them.
constexpr float kRoomLength = 16;
inline int RoomNumber(const Vector3f& at) {
  return static_cast<int>(std::lround(at.x / kRoomLength));
}

/// The hit's entity is the room, whose own collider is its floor.
inline std::optional<RaycastHit> FloorBelow(const PhysicsQueries& physics, const Vector3f& at) {
  return physics.Raycast(at + kUp, at - kUp * 5, {.groups = FLOORS});
}

inline bool InSight(const PhysicsQueries& physics, const Vector3f& from, const Vector3f& to) {
  return !physics.Raycast(from + kUp, to + kUp, {.groups = WALLS});
}

/// A place in the world, whatever the entity's parent.
inline TransformComponent At(const Vector3f& position) {
  return {.position = position, .bInheritFromParent = false};
}

}  // namespace keep
