#pragma once

#include <array>
#include <span>
#include <vector>

#include "frame/group_pace.h"
#include "frame/sync.h"
#include "systems/parallel_runner.h"
#include "systems/system_call.h"

namespace warren::detail {

/// Runs the systems of a phase, category by category.
class Scheduler {
 public:
  Scheduler(const SystemContext& world, SyncPoint& sync)
      : world_(world), sync_(sync), parallel_(world) {}

  /// Runs a phase, with a sync point after each category. A change to the order, or a system
  /// that is enabled, takes effect from the next phase.
  void Run(const Frame& frame);
  /// See `warren::RunAgain`.
  void RunAgain(float dt);

 private:
  /// Neighbours in the order: one system that must run alone, or any number that need not.
  struct Group {
    std::vector<SystemInstance*> systems;
    bool alone = false;
    bool ends_category = false;
    /// For the parallel runner.
    Stages stages = {};
    GroupPace pace = {};
  };

  void Plan();
  void RunWithExecutor(Group& group, const Frame& frame);
  void RunInOrder(std::span<SystemInstance* const> systems, const Frame& frame);
  void CallExclusive(const SystemInstance& system, const Frame& frame);
  void RunExclusive(SystemInstance& system, const Frame& frame);

  const SystemContext world_;
  SyncPoint& sync_;
  ParallelRunner parallel_;
  std::array<std::vector<Group>, kPhaseCount> groups_;
  /// `SystemSet::Version` when the groups were made.
  std::size_t version_ = 0;
};

}  // namespace warren::detail
