#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "warren/function_ref.h"
#include "warren/math_types.h"
#include "warren/result.h"
#include "warren/signals.warren.h"

// What `OnCollision`, `OnTrigger` and `OnRaycastHit` are given, and the two calls through which a
// physics engine raises them. Points and directions are in world space.
namespace warren {

class World;

/// Every collision group.
inline constexpr std::uint32_t COLLM_ANY = 0xffffffff;

struct Collision {
  Vector3f point = {};
  /// Of length 1, from the other entity towards this one.
  Vector3f normal = {};
  /// How far the two overlap.
  float depth = 0;
  /// Whether they were apart at the engine's last report.
  bool first_contact = false;
};

enum class TriggerEventType : std::uint8_t { Enter, Exit };

struct RaycastHit {
  Entity entity = {};
  Vector3f point = {};
  /// Of length 1, out of the surface.
  Vector3f normal = {};
  /// From the start of the ray.
  float distance = 0;
};

struct RaycastResult {
  AsyncRaycastRequest request = {};
  /// Nearest first, one for each entity, and perhaps none. Valid during the call only.
  std::span<const RaycastHit> hits = {};
};

/// Two entities that touch, as an engine reports them.
struct Contact {
  Entity first = {};
  Entity second = {};
  /// `second` is inside a trigger of `first`. The members below are then unused.
  bool trigger = false;
  Vector3f point = {};
  /// Of length 1, from `second` towards `first`.
  Vector3f normal = {};
  float depth = 0;
  /// They also touched at the last report, even if that left them out.
  bool ongoing = false;
};

/// Appends the entities that an enabled system with `OnCollision` matches, some perhaps twice. An
/// engine may leave out of its report the collisions in which neither entity is among them.
void ListCollisionListeners(World& world, std::vector<Entity>& listeners);

/// Tells the world of every contact that there is now, and calls handlers at once, in this order.
/// The world works out what is new and what has ended, and leaves out stale entities, repeats of a
/// pair, and pairs that `CollisionMasks` keep apart. Call it from the host or an exclusive system.
Status ReportContacts(World& world, std::span<const Contact> contacts);

/// Calls `cast` for each waiting request, to append what the ray hits in any order, and then the
/// handlers. The world applies `uFilter` and `uMaxHits`. Call it each frame, from the host or an
/// exclusive system.
Status AnswerRaycasts(
    World& world,
    FunctionRef<void(const AsyncRaycastRequest& ray, std::vector<RaycastHit>& hits)> cast);

}  // namespace warren
