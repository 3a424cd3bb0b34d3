#pragma once

#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "dynamics.h"
#include "survey.h"

namespace warren::physics {

/// Where kinematic bodies were after a step. The next one takes their velocities from this.
using KinematicPoses = std::vector<std::pair<Entity, btTransform>>;

/// Keeps Bullet's world and a Warren world in step.
class Simulation {
 public:
  Simulation(World& world, Faults& faults, KinematicPoses resumed)
      : world_(world), faults_(faults), survey_(world, faults), resumed_(std::move(resumed)) {}

  /// Reads what has changed, takes the steps that are due, writes the components and raises the
  /// signals.
  void Update(float dt);
  /// Appends to `poses`.
  void ListKinematicPoses(KinematicPoses& poses) const;

 private:
  struct Busy {
    std::uint64_t serial;
    /// Null only within `ReadBodies`.
    Body* body;
  };

  PhysicsScene ReadScene();
  std::uint32_t CountSteps(float dt, float step, std::uint32_t most);
  void ReadBodies(float seconds);
  void Remove(Entity entity);
  /// Brings a body, which may be null, into line with its components.
  void Refresh(std::unique_ptr<Body>& body, const BodySpec& spec);
  void SetBusy(Body& body, bool busy);
  /// Also on a body that is not dynamic, so that loads cannot pile up until it is.
  void ClearLoads(Entity entity);
  /// `left` counts this step and those that follow it in the update.
  void Step(float step, std::uint32_t left);
  void StoreBodies();

  World& world_;
  Faults& faults_;
  Survey survey_;
  /// For the first update.
  KinematicPoses resumed_;
  std::unordered_map<Entity, std::unique_ptr<Body>> bodies_;
  /// Those that can move or have a trigger, oldest first. A step has no work for the rest.
  std::vector<Busy> busy_;
  bool busy_has_gaps_ = false;
  std::uint64_t next_serial_ = 0;
  Dynamics dynamics_;
  Vector3f gravity_ = {};

  // These last for one update.
  std::vector<Contact> contacts_;
  std::vector<std::pair<std::size_t, Body*>> by_depth_;
};

}  // namespace warren::physics
