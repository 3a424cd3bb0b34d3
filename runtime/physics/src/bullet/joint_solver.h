#pragma once

#include <vector>

#include "bullet/row_system.h"

namespace warren::physics {

/// Holds the joints of one island at a time.
class JointSolver {
 public:
  /// Puts the links in the order that suits `RowSystem`, and sets the inverse masses and inertias
  /// of the movers that they join. A body under tension is given enough inertia not to flutter.
  static void Prepare(Island& island, double seconds);

  /// Applies the impulses of the last step.
  void Begin(Island& island, double seconds);
  /// As `RowSystem::Iterate`.
  double Iterate();
  /// Breaks the joint that is the most overloaded, or with `all` each that is, and takes it out of
  /// the island. False if there is none.
  bool Break(Island& island, double seconds, bool all);
  /// Keeps the impulses for the next step.
  void End(Island& island, double seconds);

  /// Once the bodies have moved: changes their poses to close the joints, without adding speed.
  void Correct(Island& island, double seconds);

 private:
  /// Aims each swing along its chord rather than its tangent, which keeps a pendulum's energy.
  /// Returns the greatest change of a rate.
  double Aim();
  /// From `made_`.
  void AddRows(const Link& link);
  /// Returns the worst error.
  double ListErrors(Island& island, double seconds);

  RowSystem system_;
  /// By link, its first row; and then the end.
  std::vector<std::size_t> starts_;
  std::vector<JointRow> made_;

  // From `Begin`.
  Island* island_ = nullptr;
  double seconds_ = 0;
  int aims_left_ = 0;
};

}  // namespace warren::physics
