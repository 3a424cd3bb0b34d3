#include "bullet/body.h"

#include <algorithm>

namespace warren::physics {
namespace {

void Build(Body& body, const std::vector<Part>& parts, bool trigger,
           std::vector<Collider>& colliders) {
  colliders.resize(parts.size());
  for (std::uint32_t i = 0; i < parts.size(); ++i) {
    const bool convex = parts[i].shape != Shape::kTriangles;
    colliders[i] = {.body = &body,
                    .index = i,
                    .trigger = trigger,
                    .convex = Convex::Of(parts[i]),
                    .surface = convex ? nullptr : static_cast<const Surface*>(parts[i].form.get()),
                    .bounds = {Zero(), Zero()}};
  }
}

}  // namespace

const Part& Collider::GetPart() const {
  return (trigger ? body->spec.triggers : body->spec.solids)[index];
}

void Collider::ForEachConvex(const Bounds& box, const btVector3& travel,
                             FunctionRef<void(const Convex&)> visit) const {
  if (surface == nullptr) return visit(convex);
  const btTransform& frame = convex.frame;
  const btVector3& scale = convex.size;
  const btVector3 unscale = btVector3(1, 1, 1) / scale;
  const Bounds loose = box.Grown(1e-6);
  surface->ForEachTriangle(
      loose.Under(frame.inverse()).Scaled(unscale), travel * frame.getBasis() * unscale,
      [&](const Triangle& local) {
        const Convex triangle =
            Convex::Of({frame(local[0] * scale), frame(local[1] * scale), frame(local[2] * scale)});
        const btMatrix3x3& sides = triangle.frame.getBasis();
        const bool has_area =
            sides[1].cross(sides[2]).length2() > 1e-18 * sides[1].length2() * sides[2].length2();
        if (has_area && loose.Meets(triangle.GetBounds(), travel)) visit(triangle);
      });
}

bool Body::Meets(const Body& other) const {
  const CollisionMasks& a = spec.masks;
  const CollisionMasks& b = other.spec.masks;
  return this != &other && !(IsStatic() && other.IsStatic()) && (a.uGroup & b.uFilter) != 0 &&
         (b.uGroup & a.uFilter) != 0;
}

btMatrix3x3 Body::InverseInertia(double extra) const {
  const btMatrix3x3 own = inertia * spec.settings.fMass + Diagonal({extra, extra, extra});
  btMatrix3x3 inverse = (pose.getBasis() * own.inverse()).timesTranspose(pose.getBasis());
  const btVector3 free = FreeAxes(spec.settings.lockRotation);
  if (free == btVector3(1, 1, 1)) return inverse;
  // Only dropping a part of each response would give a body whose own axes are tilted the wrong
  // inertia, or even a negative one. This adds the torque that holds the lock.
  for (int axis = 0; axis < 3; ++axis) {
    const btVector3 held = inverse[axis];
    if (free[axis] == 0 && held[axis] > 0) inverse -= Outer(held / held[axis], held);
  }
  for (int row = 0; row < 3; ++row) inverse[row] *= free * free[row];
  return inverse;
}

void Body::BuildSolids() {
  Build(*this, spec.solids, false, solids);
  core = kInfinite;
  for (const Collider& solid : solids) core = std::min(core, solid.convex.Core());
  local_centre = Zero();
  inertia = Diagonal({0.4, 0.4, 0.4});
  if (!IsDynamic() || solids.empty()) return;

  double volume = 0;
  for (const Collider& solid : solids) volume += VolumeOf(solid.GetPart());
  for (const Collider& solid : solids) {
    local_centre += solid.convex.Centroid() * (VolumeOf(solid.GetPart()) / volume);
  }
  btMatrix3x3 spread = Diagonal(Zero());
  for (const Collider& solid : solids) {
    const btMatrix3x3& axes = solid.convex.frame.getBasis();
    const btVector3 offset = solid.convex.Centroid() - local_centre;
    spread += ((axes * solid.convex.Spread()).timesTranspose(axes) + Outer(offset, offset)) *
              (VolumeOf(solid.GetPart()) / volume);
  }
  // A needle's inertia about its length would otherwise be lost in the rounding of the rest.
  inertia = btMatrix3x3::getIdentity() * (Trace(spread) * (1 + 1e-8)) - spread;
}

void Body::BuildTriggers() { Build(*this, spec.triggers, true, triggers); }

void Body::PlaceColliders() {
  for (auto* colliders : {&solids, &triggers}) {
    for (Collider& each : *colliders) {
      each.convex.frame = pose * Convex::Of(each.GetPart()).frame;
      each.bounds = each.surface == nullptr
                        ? each.convex.GetBounds()
                        : Bounds{ToBullet(each.surface->low), ToBullet(each.surface->high)}
                              .Scaled(each.convex.size)
                              .Under(each.convex.frame);
    }
  }
}

bool IsOlder(const Body* a, const Body* b) {
  if (a->memory.serial != b->memory.serial) return a->memory.serial < b->memory.serial;
  return a->spec.arrival < b->spec.arrival;
}

btTransform Displaced(const btTransform& pose, const btVector3& pivot, const btVector3& shift,
                      const btVector3& turn) {
  btTransform moved = pose;
  moved.getOrigin() += shift;
  if (turn.isZero()) return moved;
  moved.setRotation((TurnBy(turn) * pose.getRotation()).normalized());
  moved.getOrigin() += pose.getBasis() * pivot - moved.getBasis() * pivot;
  return moved;
}

}  // namespace warren::physics
