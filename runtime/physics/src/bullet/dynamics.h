#pragma once

#include <map>
#include <vector>

#include "bullet/island_solver.h"
#include "bullet/visits.h"

namespace warren::physics {

/// Takes steps, in which only what is awake costs anything. Bullet's own world visits every body
/// several times a step, searches a list to remove one, and has an order that no save can restore.
class Dynamics {
 public:
  /// Gives the body work in the next step. The second also keeps a dynamic one from sleeping soon.
  void Wake(Body& body);
  void Disturb(Body& body);
  /// Has the body's movement and joints in the outcome of this update.
  void List(Body& body);
  /// Files a body that has its serial under the kind that it remembers, or takes it out.
  void File(Body& body);
  void Unfile(const Body& body);

  void Step(double seconds, double pace, std::uint32_t left, FunctionRef<void(Entity)> walk);
  /// Moves a body within a step.
  void Carry(Body& body, const btTransform& pose);
  std::uint64_t StepCount() const { return step_; }

  Space space;
  Contacts contacts;
  Links links{space};
  Visits visits;
  Vector3f gravity = {};
  std::vector<Body*> awake;
  /// By serial.
  std::map<std::uint64_t, Body*> kinematic;
  std::map<std::uint64_t, Body*> characters;
  /// Whether `visits` has been lost, for the next step to find again.
  bool revisit = false;

  /// Counts updates, from 1. The rest are of the present one.
  std::uint64_t update = 1;
  std::vector<Body*> listeners;
  std::vector<Body*> listed;
  std::vector<Contact> signals;

 private:
  void Guide(Body& body, double seconds, std::uint32_t left);
  void Collide(double seconds);
  void SolveIslands(double seconds);
  void Solve(double seconds);
  void Integrate(double seconds);
  /// Those that rest are only told in the last step of an update.
  void SignalCollisions(bool last);
  void SignalVisits();
  void Rest();

  IslandSolver solver_;
  std::uint64_t step_ = 0;

  // These last for one step.
  std::vector<Pair*> pairs_;
  std::vector<Link> links_;
  Island island_;
  std::vector<Island> jointed_;
  /// What undoes the overlaps of each body that has any.
  std::vector<Mover> displaced_;
  std::vector<Body*> sleepers_;
};

}  // namespace warren::physics
