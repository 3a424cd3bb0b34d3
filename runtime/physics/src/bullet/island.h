#pragma once

#include <vector>

#include "bullet/contacts.h"
#include "bullet/links.h"

namespace warren::physics {

/// A body as the solvers see it in one step.
struct Mover {
  btVector3 VelocityAt(const btVector3& point) const {
    return linear + angular.cross(point - centre);
  }

  /// Null for all that is static.
  Body* body = nullptr;
  btVector3 centre = Zero();
  /// 0 unless it is dynamic. It need not be the body's own: see `LendMass`.
  double mass = 0;
  /// Multiplies the body's inertia.
  double inertia_factor = 1;
  btVector3 inverse_mass = Zero();
  btMatrix3x3 inverse_inertia = Diagonal(Zero());
  btVector3 linear = Zero();
  btVector3 angular = Zero();
  /// What undoes its overlaps, without adding speed.
  btVector3 shift = Zero();
  btVector3 turn = Zero();
};

/// Dynamic bodies that bear on each other, and what they rest on. Each list is in order of age.
struct Island {
  /// These need `Body::slot` to be the place of its mover.
  static std::size_t SlotOf(const Body* body) {
    return body == nullptr || body->IsStatic() ? 0 : body->slot;
  }
  Mover& MoverOf(const Body* body) { return movers[SlotOf(body)]; }

  /// The static one, the dynamic ones, and then the rest.
  std::vector<Mover> movers;
  std::vector<Pair*> pairs;
  std::vector<Link> links;
  /// Whether its joints pull so hard on a body that it has been given more inertia.
  bool taut = false;
};

/// An iterating solver cannot hold a heavy body up with a light one. So for one step, a body lends
/// some of its inertia to the light ones that it presses against something firm. Their weights and
/// the total mass stay as they are.
void LendMass(Island& island, double gravity, double seconds);

}  // namespace warren::physics
