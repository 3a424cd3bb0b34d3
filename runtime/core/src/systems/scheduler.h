#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "systems/parallel_runner.h"
#include "systems/system_call.h"

namespace warren::detail {

/// Runs the systems of a phase, category by category.
class Scheduler {
 public:
  explicit Scheduler(WorldState& world) : world_(world), parallel_(world) {}

  /// Runs a phase, with a sync point after each category.
  void Run(Frame frame);
  /// Called when systems are enabled, disabled or reordered. It takes effect from the next phase.
  void Replan() { planned_ = false; }
  /// False when another profiler is still attached.
  bool Attach(const std::shared_ptr<Profiler>& profiler);

 private:
  /// Neighbours in the order: one system that must run alone, or any number that need not.
  struct Group {
    std::vector<SystemInstance*> systems;
    bool alone = false;
    bool ends_category = false;
    /// For the parallel runner.
    Stages stages = {};
  };

  void Plan();
  void RunInOrder(std::span<SystemInstance* const> systems, const Frame& frame);
  void RunExclusive(SystemInstance& system, const Frame& frame);

  WorldState& world_;
  ParallelRunner parallel_;
  std::array<std::vector<Group>, kPhaseCount> groups_;
  std::weak_ptr<Profiler> profiler_;
  bool planned_ = false;
};

}  // namespace warren::detail
