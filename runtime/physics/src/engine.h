#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "body_spec.h"
#include "warren/function_ref.h"

// The seam between the module and a physics engine, which sees specs and never a world. All that
// knows Bullet is in bullet/.
namespace warren::physics {

/// These are given what has been checked. The first is null if the mesh is flat.
std::shared_ptr<Form> MakeHull(const CollisionMesh& mesh);
std::shared_ptr<Form> MakeTriangles(std::shared_ptr<const CollisionMesh> mesh);
/// A grid of cells of size 1, with its middle at the origin.
std::shared_ptr<Form> MakeHeightField(std::span<const float> heights, std::size_t columns);

struct Pose {
  Vector3f position = {};
  Quaternionf rotation = {};
};

/// Where the steps have left a dynamic body.
struct Movement {
  Entity entity = {};
  Pose pose = {};
  Vector3f scale = {};
  Vector3f linear = {};
  Vector3f angular = {};
  /// The digest of the world matrix that the engine last heard of.
  std::uint64_t place = 0;
  /// Whether its pose is another than that.
  bool moved = false;
  /// Whether it was stopped for being too fast.
  bool halted = false;
};

/// What the steps have done to a joint.
struct JointNews {
  Entity entity = {};
  JointKind kind = JointKind::kFixed;
  float position = 0;
  std::optional<OnJointBroken> breach = {};
};

/// What the steps of one update have done, oldest body first.
struct Outcome {
  std::vector<Movement> movements;
  std::vector<JointNews> joints;
  std::vector<Contact> contacts;
};

using FinePoint = std::array<double, 3>;

/// One step of a character.
struct Stride {
  CharacterController controller;
  FinePoint position = {};
};

/// Only `Settle`, the steps and `Recall` change what the engine remembers, so a result never
/// depends on how often it was told of edits. Its const functions are safe on any thread.
class Engine {
 public:
  static std::unique_ptr<Engine> Make();
  virtual ~Engine() = default;

  /// Shows edits to queries. Some of `gone` may never have been bodies.
  virtual void Follow(std::span<const Entity> gone, std::span<const BodySpec> bodies) = 0;
  /// Null unless the entity is a body.
  virtual const BodySpec* Find(Entity entity) const = 0;
  /// Visits each joint whose rest is not taken, or whose other body is missing.
  virtual void ForEachLooseJoint(FunctionRef<void(const BodySpec&, const JointSpec&)> visit) = 0;

  /// Starts an update of so many seconds: takes the edits into the simulation, and appends the
  /// bodies that they concern. Only the collisions of `listeners` are wanted.
  virtual void Settle(const Vector3f& gravity, float seconds, std::span<const Entity> listeners,
                      std::vector<Entity>& edited) = 0;
  /// `left` counts this step and those that follow it in the update. `pace` is the time that the
  /// game took to move the kinematic bodies, over that of all those steps. `walk` is called for
  /// each character, oldest first, when all else has moved.
  virtual void Step(float seconds, double pace, std::uint32_t left,
                    FunctionRef<void(Entity)> walk) = 0;
  /// Ends the update. The result lasts until the next.
  virtual Outcome& Finish() = 0;
  virtual Movement MovementOf(Entity dynamic) const = 0;
  /// Says that this is the world matrix of the dynamic body's pose.
  virtual void SetPlace(Entity dynamic, std::uint64_t place) = 0;

  /// Works out a step of a body that has a `character`, and moves nothing. `carried` says that it
  /// already moves with its ground.
  virtual Stride Walk(Entity character, const Stride& from, const Vector3f& gravity, float seconds,
                      bool carried) const = 0;
  /// Moves it, from within `walk`.
  virtual void TakeStride(Entity character, const CharacterController& controller,
                          const Vector3f& position) = 0;

  /// The hits of a shape, or of a ray if its size is 0, sorted. Without `all`, the first alone.
  virtual std::vector<RaycastHit> Cast(const Part& shape, const Vector3f& to,
                                       const PhysicsFilter& filter, bool all) const = 0;
  virtual std::vector<Entity> Overlap(const Part& shape, const PhysicsFilter& filter) const = 0;
  /// Takes a point that moves with the body from where it is to where it was, `share` of the way
  /// through the last step. Nothing if the body did not move in that, or has been moved since.
  virtual std::optional<Matrix4x4> Rewind(Entity body, float share) const = 0;

  /// Writes all that it remembers, or only how kinematic bodies lay.
  virtual void Remember(PhysicsState& state, bool everything) const = 0;
  /// Forgets all but the specs, and takes what `Remember` wrote.
  virtual void Recall(const PhysicsState& state, bool everything) = 0;
};

}  // namespace warren::physics
