#pragma once

#include "bullet/contact_solver.h"

namespace warren::physics {

/// Works out the velocities of an island's bodies for one step.
class IslandSolver {
 public:
  /// The island has its bodies, pairs and links. This fills in the rest of its movers, and writes
  /// the velocities to the bodies. One that has become too fast is halted.
  void Solve(Island& island, const Vector3f& gravity, double seconds);
  void CloseJoints(Island& island, double seconds) { joints_.Correct(island, seconds); }

 private:
  void SolveRows(Island& island, double seconds);

  ContactSolver contacts_;
  JointSolver joints_;
  std::vector<Mover> unsolved_;
};

}  // namespace warren::physics
