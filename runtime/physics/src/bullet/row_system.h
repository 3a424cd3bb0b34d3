#pragma once

#include <span>
#include <vector>

#include "bullet/island.h"
#include "bullet/joint_rows.h"

namespace warren::physics {

/// Solves rows all at once, by factoring their matrix. Taken one at a time, as Bullet's own joints
/// are, they let a chain stretch and a long arm sag.
class RowSystem {
 public:
  struct Row : JointRow {
    std::size_t owner = 0;
    std::size_t other = 0;
    /// The wanted rate, and the range of the impulse that may bring it about.
    double target = 0;
    double least = -kInfinite;
    double most = kInfinite;
    double impulse = 0;
    /// Whether the impulse is within its range, rather than held at an end.
    bool free = true;
  };

  /// Applies the rows' impulses to the movers. Rows that share movers should be near each other.
  void Begin(std::span<Mover> movers);
  /// Changes the movers' velocities to suit the rows, and returns how wrong the worst rate was.
  double Iterate();
  static double RateOf(const JointRow& row, const Mover& owner, const Mover& other);
  /// Whether other rows already forbid what this one does.
  bool IsRedundant(std::size_t row) const { return rows[row].free && lines_[row].pivot == 0; }

  std::vector<Row> rows;

 private:
  /// One row of the lower triangle, from its first entry that need not be 0.
  struct Line {
    std::size_t first = 0;
    std::size_t start = 0;
    double pivot = 0;
    double change = 0;
    /// The spins that an impulse of 1 gives.
    btVector3 owner_spin;
    btVector3 other_spin;
  };
  /// Rows that are factored together. A web is cut into several, so that its cost stays linear.
  struct Group {
    std::size_t begin;
    std::size_t end;
    bool factored = false;
  };

  double& Entry(std::size_t row, std::size_t column) {
    return entries_[lines_[row].start + column - lines_[row].first];
  }
  double Coupling(std::size_t a, std::size_t b) const;
  double Shortfall(const Row& row) const;
  void Apply(std::size_t row, double impulse);
  void Factor(const Group& group);
  /// Sets each line's change.
  double Substitute(const Group& group);
  double Solve(Group& group);

  std::span<Mover> movers_;
  std::vector<Line> lines_;
  std::vector<double> entries_;
  std::vector<Group> groups_;
  /// By mover, one more than its first row in the last group that had it.
  std::vector<std::size_t> firsts_;
};

}  // namespace warren::physics
