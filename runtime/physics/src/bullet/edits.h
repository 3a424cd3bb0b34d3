#pragma once

#include <map>
#include <span>
#include <vector>

#include "bullet/dynamics.h"

namespace warren::physics {

/// Takes specs into the simulation. Its functions are the `Engine`'s of the same names.
class Edits {
 public:
  explicit Edits(Dynamics& dynamics) : dynamics_(dynamics) {}

  void Follow(std::span<const Entity> gone, std::span<const BodySpec> bodies);
  void ForEachLooseJoint(FunctionRef<void(const BodySpec&, const JointSpec&)> visit);
  void Settle(double seconds, std::vector<Entity>& edited);
  void Recall(const PhysicsState& state, bool everything);

 private:
  void Note(Body& body);
  void DisturbPartners(const Body& body, bool touching_too);
  void Retire(Body& body);
  /// Compares a spec with what the body remembers, and wakes what the difference concerns.
  void Reconcile(Body& body);
  /// Takes the velocities and loads of a spec. If they would make it too fast, it is halted
  /// instead.
  void TakeMotion(Body& body, double seconds);

  Dynamics& dynamics_;
  /// Those whose specs have come or gone since `Settle`.
  std::vector<Body*> edited_;
  /// By their bits, the entities whose bodies may have loose joints.
  std::map<std::uint64_t, Entity> loose_;
  std::uint64_t next_serial_ = 0;
  /// Whether all that can move is about to wake, so that static bodies need not.
  bool all_wake_ = true;
};

}  // namespace warren::physics
