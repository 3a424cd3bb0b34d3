// Checks the arguments of `PhysicsQueries`, and hands them to the engine.

#include "part_reader.h"
#include "simulation.h"
#include "warren/errors.h"
#include "warren/physics_scripts.h"

namespace warren {
namespace {

using physics::kMaxDistance;
using physics::Part;
using physics::Within;

/// As in `kQueryNames`.
enum QueryBit : unsigned { kRayBit = 1, kSweepBit = 2, kOverlapBit = 4 };

std::optional<Part> PartOf(const QueryShape& shape, const Vector3f& at) {
  const Quaternionf& q = shape.rotation;
  const bool box = shape.kind == QueryShape::Kind::kBox;
  const Part part = {.shape = box                 ? physics::Shape::kBox
                              : shape.size.y == 0 ? physics::Shape::kSphere
                                                  : physics::Shape::kCapsule,
                     .size = shape.size,
                     .position = at,
                     .rotation = q};
  const bool sound = physics::HasSoundSize(part) && Within(at, kMaxDistance) &&
                     Within(Length(Vector4f{q.x, q.y, q.z, q.w}), 0.5F, 2);
  return sound ? std::optional(part) : std::nullopt;
}

/// `shape` is null for a ray.
std::vector<RaycastHit> CheckedCast(const physics::Engine& engine, std::atomic<unsigned>& bad,
                                    const QueryShape* shape, const Vector3f& from,
                                    const Vector3f& to, const PhysicsFilter& filter, bool all) {
  const std::optional<Part> part = shape != nullptr ? PartOf(*shape, from) : Part{.position = from};
  if (part && Within(from, kMaxDistance) && Within(to, kMaxDistance)) {
    return engine.Cast(*part, to, filter, all);
  }
  bad |= shape != nullptr ? kSweepBit : kRayBit;
  return {};
}

std::optional<RaycastHit> FirstOf(const std::vector<RaycastHit>& hits) {
  return hits.empty() ? std::nullopt : std::optional(hits.front());
}

QueryShape ShapeOf(const PhysicsQuery& query) {
  return query.vExtents != Vector3f()
             ? QueryShape::Box(query.vExtents, query.rotation)
             : QueryShape::Capsule(query.fRadius, query.fHeight, query.rotation);
}

PhysicsFilter FilterOf(const PhysicsQuery& query) {
  return {query.uFilter, query.ignore, query.bTriggers};
}

Status Check(const PhysicsQuery& query, bool has_shape) {
  if (!Within(query.vFrom, kMaxDistance) || !Within(query.vTo, kMaxDistance)) {
    return Error(physics::Code::kBadQuery, "vFrom and vTo must be within 1e9");
  }
  if (!has_shape || PartOf(ShapeOf(query), query.vFrom)) return {};
  return Error(physics::Code::kBadQuery,
               "give an fRadius or vExtents from 0.001 to 100000, and a rotation of length 1");
}

}  // namespace

Result<std::vector<PhysicsHit>> detail::CastForScript(World& world, const PhysicsQuery& query,
                                                      bool sweep, bool all) {
  if (const Status sound = Check(query, sweep); !sound) return sound;
  const PhysicsQueries& physics = QueryPhysics(world);
  const PhysicsFilter filter = FilterOf(query);
  std::vector<RaycastHit> hits;
  if (all) {
    hits = sweep ? physics.SweepAll(ShapeOf(query), query.vFrom, query.vTo, filter)
                 : physics.RaycastAll(query.vFrom, query.vTo, filter);
  } else if (const auto hit = sweep ? physics.Sweep(ShapeOf(query), query.vFrom, query.vTo, filter)
                                    : physics.Raycast(query.vFrom, query.vTo, filter)) {
    hits = {*hit};
  }
  std::vector<PhysicsHit> messages;
  for (const auto& [entity, point, normal, distance] : hits)
    messages.push_back({entity, point, normal, distance});
  return messages;
}

Result<std::vector<Entity>> detail::OverlapForScript(World& world, const PhysicsQuery& query) {
  if (const Status sound = Check(query, true); !sound) return sound;
  return QueryPhysics(world).Overlap(ShapeOf(query), query.vFrom, FilterOf(query));
}

std::optional<RaycastHit> PhysicsQueries::Raycast(const Vector3f& from, const Vector3f& to,
                                                  const PhysicsFilter& filter) const {
  return FirstOf(CheckedCast(*simulation_.engine_, simulation_.bad_queries_, nullptr, from, to,
                             filter, false));
}

std::vector<RaycastHit> PhysicsQueries::RaycastAll(const Vector3f& from, const Vector3f& to,
                                                   const PhysicsFilter& filter) const {
  return CheckedCast(*simulation_.engine_, simulation_.bad_queries_, nullptr, from, to, filter,
                     true);
}

std::optional<RaycastHit> PhysicsQueries::Sweep(const QueryShape& shape, const Vector3f& from,
                                                const Vector3f& to,
                                                const PhysicsFilter& filter) const {
  return FirstOf(
      CheckedCast(*simulation_.engine_, simulation_.bad_queries_, &shape, from, to, filter, false));
}

std::vector<RaycastHit> PhysicsQueries::SweepAll(const QueryShape& shape, const Vector3f& from,
                                                 const Vector3f& to,
                                                 const PhysicsFilter& filter) const {
  return CheckedCast(*simulation_.engine_, simulation_.bad_queries_, &shape, from, to, filter,
                     true);
}

std::vector<Entity> PhysicsQueries::Overlap(const QueryShape& shape, const Vector3f& at,
                                            const PhysicsFilter& filter) const {
  if (const std::optional<Part> part = PartOf(shape, at)) {
    return simulation_.engine_->Overlap(*part, filter);
  }
  simulation_.bad_queries_ |= kOverlapBit;
  return {};
}

Matrix4x4 PhysicsQueries::SmoothMatrix(Entity entity) const {
  const World& world = simulation_.world_;
  const Matrix4x4 matrix = ComputeWorldMatrix(world, entity);
  // A static or kinematic body goes along with the one above it.
  for (Matrix4x4 unused; (entity = physics::CarrierOf(world, entity, unused));) {
    const physics::BodySpec* body = simulation_.engine_->Find(entity);
    if (body != nullptr && (body->motion == physics::Motion::kDynamic ||
                            body->motion == physics::Motion::kCharacter)) {
      const std::optional<Matrix4x4> back = simulation_.engine_->Rewind(entity, simulation_.share_);
      return back ? matrix * *back : matrix;
    }
    const auto* transform = Enabled<TransformComponent>(world, entity);
    if (transform == nullptr || !transform->bInheritFromParent) break;
    entity = world.Parent(entity);
  }
  return matrix;
}

}  // namespace warren
