#include "systems/scheduler.h"

#include "systems/stopwatch.h"
#include "world/sync.h"
#include "world/world_state.h"

namespace warren::detail {

void Scheduler::Plan() {
  for (const Phase phase : {kRunPhase, kLatePhase, kGpuPhase}) {
    std::vector<Group>& groups = groups_[phase];
    groups.clear();
    for (SystemInstance* system : world_.systems.InOrder()) {
      if (!system->enabled || !system->RunsIn(phase)) continue;
      const bool alone = system->IsExclusive() || system->entry.serial;
      const bool new_category =
          groups.empty() || groups.back().systems.back()->category != system->category;
      if (new_category || alone || groups.back().alone) {
        if (!groups.empty()) groups.back().ends_category = new_category;
        groups.push_back({.systems = {}, .alone = alone, .ends_category = true});
      }
      groups.back().systems.push_back(system);
    }
    if (world_.options.executor == nullptr || phase == kGpuPhase) continue;
    for (Group& group : groups) {
      if (!group.alone) group.stages = PlanStages(group.systems);
    }
  }
  planned_ = true;
}

bool Scheduler::Attach(const std::shared_ptr<Profiler>& profiler) {
  if (!profiler_.expired()) return false;
  profiler_ = profiler;
  return true;
}

void Scheduler::Run(Frame frame) {
  if (!planned_) Plan();
  const std::shared_ptr<Profiler> profiler = profiler_.lock();
  frame.profiler = profiler.get();
  for (const Group& group : groups_[frame.phase]) {
    if (group.systems.front()->IsExclusive()) {
      RunExclusive(*group.systems.front(), frame);
    } else if (!group.stages.empty() && world_.options.executor->Concurrency() > 1) {
      parallel_.Run(group.systems, group.stages, frame);
    } else {
      RunInOrder(group.systems, frame);
    }
    if (!group.ends_category) continue;
    const Stopwatch stopwatch(frame.profiler, {}, frame.phase);
    Sync(world_);
  }
}

void Scheduler::RunInOrder(std::span<SystemInstance* const> systems, const Frame& frame) {
  const ActivityScope scope(world_, Activity::kSystem);
  Outbox& outbox = world_.outbox;
  for (SystemInstance* system : systems) {
    if (system->IsIdle()) continue;
    const Stopwatch stopwatch(frame.profiler, system->name, frame.phase);
    const SystemCall call(*system, frame, world_.storage.now++);
    call.Begin(outbox);
    if (call.VisitsEntities()) {
      ForEachRange(*system->matcher, system->parents_first, system->scratch,
                   [&](const MatchRange& range) { call.Run(range, outbox); });
    }
    if (!outbox.retirements.empty()) world_.lifetimes.Retire(outbox.retirements);
  }
}

void Scheduler::RunExclusive(SystemInstance& system, const Frame& frame) {
  RunInOrder(std::array{&system}, frame);  // For its BeginUpdate.
  const Stopwatch stopwatch(frame.profiler, system.name, frame.phase);
  const auto function = system.entry.phases[frame.phase].exclusive;
  if (function != nullptr && system.enabled) {
    world_.outbox.sender = &system.name;
    world_.exceptions.Hold([&] { function(world_.api, frame.dt); });
    world_.outbox.sender = nullptr;
  }
  world_.storage.Refresh();
  // Before the next system runs on what this one spawned.
  DeliverInitializers(world_);
  world_.new_matrices.Finish();
}

}  // namespace warren::detail
