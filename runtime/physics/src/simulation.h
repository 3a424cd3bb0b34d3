#pragma once

#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include "dynamics.h"
#include "survey.h"

namespace warren::physics {

/// Keeps Bullet's world and a Warren world in step.
class Simulation {
 public:
  explicit Simulation(World& world) : world_(world), faults_(world), survey_(world, faults_) {}

  /// Reads the components, takes the steps that are due, writes them and raises the signals.
  void Update(float dt);

 private:
  PhysicsScene ReadScene();
  std::uint32_t CountSteps(float dt, float step, std::uint32_t most);
  void ReadBodies(float seconds);
  /// Brings a body, which may be null, into line with its components.
  void Refresh(std::unique_ptr<Body>& body, const BodySpec& spec);
  /// Also on a body that is not dynamic, so that loads cannot pile up until it is.
  void ClearLoads(Entity entity);
  /// `left` counts this step and those that follow it in the update.
  void Step(float step, std::uint32_t left);
  void StoreBodies();

  World& world_;
  Faults faults_;
  Survey survey_;
  /// Oldest first.
  std::vector<std::unique_ptr<Body>> bodies_;
  std::unordered_map<Entity, std::size_t> places_;
  std::uint64_t next_serial_ = 0;
  Dynamics dynamics_;
  Vector3f gravity_ = {};

  // These last for one update.
  std::vector<const BodySpec*> wanted_;
  std::vector<Contact> contacts_;
  std::vector<std::pair<std::size_t, Body*>> by_depth_;
};

}  // namespace warren::physics
