#include "frame/scheduler.h"

#include "base/override.h"

namespace warren::detail {
namespace {

auto TurnOf(const SystemInstance& system, const Frame& frame) {
  return [&] { return Zone{Zone::Kind::kSystem, system.name, kPhaseNames[frame.phase]}; };
}

}  // namespace

void Scheduler::Plan() {
  for (const Phase phase : {kRunPhase, kLatePhase, kGpuPhase}) {
    std::vector<Group>& groups = groups_[phase];
    groups.clear();
    for (SystemInstance* system : world_.systems.InOrder()) {
      if (!system->enabled || !system->RunsIn(phase)) continue;
      const bool alone = system->IsExclusive() || system->serial || system->rule.drops_commands;
      const bool new_category =
          groups.empty() || groups.back().systems.back()->category != system->category;
      if (new_category || alone || groups.back().alone) {
        if (!groups.empty()) groups.back().ends_category = new_category;
        groups.push_back({.systems = {}, .alone = alone, .ends_category = true});
      }
      groups.back().systems.push_back(system);
    }
    if (world_.context.options.executor == nullptr || phase == kGpuPhase) continue;
    for (Group& group : groups) {
      if (!group.alone) group.stages = PlanStages(group.systems);
    }
  }
  version_ = world_.systems.Version();
}

void Scheduler::Run(const Frame& frame) {
  if (version_ != world_.systems.Version()) Plan();
  for (Group& group : groups_[frame.phase]) {
    world_.systems.RefreshFollowed();
    if (group.systems.front()->IsExclusive()) {
      RunExclusive(*group.systems.front(), frame);
    } else if (!group.stages.empty()) {
      RunWithExecutor(group, frame);
    } else {
      RunInOrder(group.systems, frame);
    }
    if (group.ends_category) sync_.Run();
  }
}

void Scheduler::RunAgain(float dt) {
  const Muzzle muzzle(world_.queues, Muzzle::Events::kDrop);
  const Override sender(world_.queues.outbox.sender, world_.queues.outbox.sender);
  std::vector<SystemInstance*> chosen;
  for (SystemInstance* system : world_.systems.InOrder()) {
    if (system->rule.runs_again && system->enabled) chosen.push_back(system);
  }
  for (const Phase phase : {kRunPhase, kLatePhase}) {
    for (SystemInstance* system : chosen) {
      if (!system->RunsIn(phase)) continue;
      world_.storage.Refresh();
      world_.systems.RefreshFollowed();
      RunInOrder(std::array{system}, {phase, dt});
      CallExclusive(*system, {phase, dt});
    }
  }
}

void Scheduler::RunWithExecutor(Group& group, const Frame& frame) {
  const WorldOptions& options = world_.context.options;
  if (group.pace.WantsThreads() && options.executor->Concurrency() > 1) {
    group.pace.NoteParallel(parallel_.Run(group.systems, group.stages, frame),
                            options.min_parallel_seconds);
  } else {
    group.pace.RunInOrder(world_.storage.EntityCount(), [&] { RunInOrder(group.systems, frame); });
  }
}

void Scheduler::RunInOrder(std::span<SystemInstance* const> systems, const Frame& frame) {
  const ActivityScope scope(world_.context, Activity::kSystem);
  Outbox& outbox = world_.queues.outbox;
  for (SystemInstance* system : systems) {
    if (system->IsIdle()) {
      system->Pass(frame.phase);
      continue;
    }
    SystemCall call(*system, frame);
    world_.Obey(*system, TurnOf(*system, frame), [&] {
      call.BeginUpdate(outbox);
      if (!call.VisitsEntities()) return;
      outbox.RecordWrites(world_.storage.GetJournal());
      if (call.BeginRanges()) call.RunAll(outbox);
    });
    call.EndRanges();
  }
}

void Scheduler::CallExclusive(const SystemInstance& system, const Frame& frame) {
  const auto function = system.entry.phases[frame.phase].exclusive;
  if (function == nullptr || !system.enabled) return;
  world_.queues.outbox.sender = &system.name;
  world_.Obey(system, TurnOf(system, frame), [&] {
    world_.context.exceptions.Hold([&] { function(world_.context.api, frame.dt); });
  });
  world_.queues.outbox.sender = nullptr;
}

void Scheduler::RunExclusive(SystemInstance& system, const Frame& frame) {
  RunInOrder(std::array{&system}, frame);  // For its BeginUpdate.
  CallExclusive(system, frame);
  sync_.SettleLinks();
  world_.storage.Refresh();
  // Before the next system runs on what this one spawned.
  sync_.DeliverInitializers();
  world_.extensions.Notify(&Extension::BeforeSystems);
}

}  // namespace warren::detail
