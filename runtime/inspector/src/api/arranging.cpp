// The calls that put entities in the tree and in space, and take them away.

#include <array>
#include <cmath>
#include <unordered_set>

#include "api/calls.h"
#include "codes.h"
#include "tree_walk.h"
#include "values/instance.h"
#include "values/value_json.h"
#include "warren/components.warren.h"
#include "warren/math.h"
#include "warren/scene.h"
#include "warren/schema.h"
#include "warren/text.h"

namespace warren::inspector {
namespace {

/// Positions and rotations are in the world's space, and a scale is the entity's own. Each may be
/// empty.
struct Pose {
  explicit Pose(Request& request)
      : position(request.Floats("position", 3)),
        rotation(request.Floats("rotation", 4)),
        scale(request.Floats("scale", 3)) {}

  bool IsEmpty() const { return position.empty() && rotation.empty() && scale.empty(); }

  std::vector<float> position;
  std::vector<float> rotation;
  std::vector<float> scale;
};

/// Rounds away what a change of space leaves in the last digits, which would end up in a file.
Vector3f Tidy(const Vector3f& v) {
  const auto tidy = [](double x) { return static_cast<float>(std::round(x * 1e4) / 1e4 + 0.0); };
  return {tidy(v.x), tidy(v.y), tidy(v.z)};
}

Matrix4x4 SpaceOf(const World& world, Entity entity, const TransformComponent& transform) {
  return transform.bInheritFromParent ? ComputeWorldMatrix(world, world.Parent(entity))
                                      : Matrix4x4();
}

Status GivePose(World& world, Entity entity, const Pose& pose) {
  const auto* held = world.Get<TransformComponent>(entity);
  TransformComponent transform = held != nullptr ? *held : TransformComponent();
  const Matrix4x4 space = SpaceOf(world, entity, transform);
  const std::optional<Matrix4x4> into_space = Inverse(space);
  const std::vector<float>& p = pose.position;
  const std::vector<float>& q = pose.rotation;
  const std::vector<float>& s = pose.scale;
  if (!p.empty() && into_space) transform.position = Tidy(Vector3f{p[0], p[1], p[2]} * *into_space);
  if (!into_space || !std::isfinite(Length(transform.position)))
    return Error(Code::kBadEdit, "under its parent, no transform gives the entity that place");
  if (!q.empty()) {
    transform.rotation =
        Normalized(Quaternionf{q[0], q[1], q[2], q[3]} * Inverse(Decompose(space).rotation));
  }
  return WorldEdit::Apply(world, {.reason = LoadReason::kMerge}, [&](WorldEdit& edit) {
    if (!p.empty() || !q.empty()) edit.Set(entity, transform);
    if (!s.empty()) edit.Set(entity, ScaleComponent{Tidy({s[0], s[1], s[2]})});
    if (!world.Has<MatrixComponent>(entity)) edit.Set(entity, MatrixComponent());
  });
}

/// An `Identifier` with the stem and the lowest number that no child of `parent` has.
Result<Value> FreeName(const World& world, Entity parent, std::string_view stem) {
  std::unordered_set<std::string> taken;
  for (const Entity child : world.Children(parent)) taken.insert(NameOf(world, child));
  std::size_t number = 1;
  while (taken.contains(Cat(stem, number))) ++number;
  Value identifier(*world.GetSchema().Identifier());
  if (Status named = SetField(identifier, "name", Cat(stem, number)); !named) return named;
  return identifier;
}

}  // namespace

Json PoseJson(const World& world, Entity entity) {
  const auto* transform = world.Get<TransformComponent>(entity);
  if (transform == nullptr) return {};
  const Matrix4x4 space = SpaceOf(world, entity, *transform);
  const Vector3f p = transform->position * space;
  const Quaternionf q = Normalized(transform->rotation * Decompose(space).rotation);
  const auto* scale = world.Get<ScaleComponent>(entity);
  const Vector3f s = scale != nullptr ? scale->scale : ScaleComponent().scale;
  return Json::Object()
      .Set("position", ArrayOf(std::array{p.x, p.y, p.z}))
      .Set("rotation", ArrayOf(std::array{q.x, q.y, q.z, q.w}))
      .Set("scale", ArrayOf(std::array{s.x, s.y, s.z}));
}

Result<Json> Spawn(Request& request) {
  World& world = request.world;
  Session& session = request.session;
  const std::string_view name = request.Text("template");
  const Entity parent = request.Has("parent") ? request.GetEntity("parent") : world.Root();
  const std::string_view stem = request.TextIfAny("stem");
  const Pose pose(request);
  if (!request.Faults()) return request.Faults();
  std::optional<Value> identifier;
  if (!stem.empty()) {
    Result<Value> free = FreeName(world, parent, stem);
    if (!free) return Status(free);
    identifier = std::move(*free);
  }
  session.PrepareEdit();
  const Result<std::vector<Entity>> tops = world.SpawnAll(name, parent);
  if (!tops) return Status(tops);
  const Entity entity = tops->empty() ? Entity() : tops->front();
  if (!world.Exists(entity)) return Json::Object().Set("entity", Json());
  const Result<Change> dressed = Performer(world, session.ledger).Track({&entity, 1}, [&] {
    Status status = identifier ? world.Set(entity, *identifier) : Status();
    return status && !pose.IsEmpty() ? GivePose(world, entity, pose) : status;
  });
  if (!dressed) {
    for (const Entity top : *tops) world.Destroy(top);
    return Status(dressed);
  }
  session.ledger.MarkArranged(entity);
  session.journal.Push(Cat("Spawn ", name), {.destroy = *tops});
  return Json::Object().Set("entity", EntityId(entity));
}

Result<Json> Destroy(Request& request) {
  const Entity entity = request.GetEntity();
  if (!request.Faults()) return request.Faults();
  return AsStep(request.session, Cat("Destroy ", LabelOf(request.world, entity)),
                [&](Performer& performer) { return performer.Perform({.destroy = {entity}}); });
}

Result<Json> Move(Request& request) {
  World& world = request.world;
  Session& session = request.session;
  const Entity entity = request.GetEntity();
  const Entity before = request.Has("before") ? request.GetEntity("before") : Entity();
  const Entity parent =
      request.Has("parent") || !before ? request.GetEntity("parent") : world.Parent(before);
  if (!request.Faults()) return request.Faults();
  if (before && world.Parent(before) != parent)
    return Error(Code::kBadEdit, "'before' must be a child of 'parent'");
  if (before == entity) return Json::Object();
  // The transforms that keep it in place are the outermost ones.
  std::vector<Entity> outermost;
  Walk(world, entity, [&](Entity each, std::size_t /*depth*/) {
    if (!world.Has<TransformComponent>(each)) return true;
    outermost.push_back(each);
    return !world.Has<MatrixComponent>(each);
  });
  return AsStep(session, Cat("Move ", LabelOf(world, entity)), [&](Performer& performer) {
    const Change::Place old_place = performer.PlaceOf(entity);
    Result<Change> inverse = performer.Track(outermost, [&] {
      if (Status moved = SetParentInPlace(world, entity, parent); !moved) return moved;
      return WorldEdit::Apply(world, {},
                              [&](WorldEdit& edit) { edit.Move(entity, parent, before); });
    });
    if (!inverse) return inverse;
    inverse->move = old_place;
    session.ledger.MarkArranged(entity);
    return inverse;
  });
}

Result<Json> Place(Request& request) {
  World& world = request.world;
  Session& session = request.session;
  const Entity entity = request.GetEntity();
  const Pose pose(request);
  const std::string_view gesture = request.TextIfAny("gesture");
  if (!request.Faults()) return request.Faults();
  const auto track = [&](Performer& performer) {
    return performer.Track({&entity, 1}, [&] { return GivePose(world, entity, pose); });
  };
  return AsStep(session, Cat("Place ", LabelOf(world, entity)), track, gesture);
}

}  // namespace warren::inspector
