// The calls of World that run a frame.

#include <cmath>

#include "world/world_state.h"

namespace warren {
namespace detail {
namespace {

/// A double counts in steps of about a tenth of a millisecond here.
constexpr double kLatestTime = 1e12;

Status RefuseUpdate(WorldState& world, std::string_view call) {
  return world.context.Fail(
      Error(Code::kNotNow, "World::", call, " was called from inside the world's own work"));
}

bool MayUpdate(WorldState& world, std::string_view call) {
  if (world.context.IsBetweenFrames()) return true;
  RefuseUpdate(world, call);
  return false;
}

/// Gives back the memory of what has gone. Nothing that a game can see depends on when it does.
void Tidy(WorldState& world) {
  constexpr std::size_t kUpdatesBetweenTrims = 4;
  world.editor.lifetimes.Tidy();
  world.queues.delayed.Tidy(world.storage);
  world.queries->FreeDropped();
  const ActivityScope destructors(world.context, Activity::kCallback);
  world.storage.Fit();
  if (++world.updates % kUpdatesBetweenTrims != 0) return;
  world.names.Tidy();
  world.links.Tidy();
  world.queues.pool.Trim();
  world.storage.Tidy();
}

void RunFrame(WorldState& world, float dt) {
  if (!MayUpdate(world, "Update")) return;
  if (!std::isfinite(dt) || dt < 0) {
    return world.context.Report(
        Error(Code::kBadTime, "Update was given a dt of ", dt,
              ", and does nothing; give finite seconds that are not negative"),
        nullptr);
  }
  // Ordinary frames are always let through, or time would stop at the limit instead.
  if (dt > 1 && world.context.time + dt > kLatestTime) {
    return world.context.Report(
        Error(Code::kBadTime, "Update was given a dt of ", dt,
              ", and does nothing; world time would pass 1e12 seconds, where it "
              "is too coarse to count frames"),
        nullptr);
  }
  const UpdateScope updating(world.context);
  world.context.time += dt;
  world.extensions.Run(&Extension::BeforeUpdate, dt);
  world.sync.Run();
  world.scheduler.Run({kRunPhase, dt});
  world.scheduler.Run({kLatePhase, dt});
  world.extensions.Run(&Extension::AfterSystems);
  world.sync.RunIfNeeded();
  // The hooks of what is removed may lead handlers to erase more. Past the limit, that waits.
  for (std::size_t round = 0; round <= world.context.options.limits.max_cascade_generations &&
                              world.editor.lifetimes.AnyDue(world.context.time);
       ++round) {
    world.editor.RemoveDue();
    world.sync.Run();
  }
  world.queues.lingering.Expire(world.context.time);
  Tidy(world);
  world.context.exceptions.Rethrow();
}

void RunGpuFrame(WorldState& world, GPUHandles* handles) {
  if (!MayUpdate(world, "GPUUpdate")) return;
  const UpdateScope updating(world.context);
  world.sync.Run();
  world.scheduler.Run({.phase = kGpuPhase, .gpu = handles});
  world.context.exceptions.Rethrow();
}

}  // namespace
}  // namespace detail

void World::Update(float dt) { detail::RunFrame(*state_, dt); }

Status World::RunSystem(std::string_view name, float dt) {
  detail::WorldState& world = *state_;
  if (!world.context.IsBetweenFrames()) return detail::RefuseUpdate(world, "RunSystem");
  const Result<std::size_t> place = detail::FindSystem(world.systems.InOrder(), name);
  if (!place) return world.context.Fail(place);
  world.systems.Isolate(world.systems.InOrder()[*place]);
  world.context.exceptions.Hold([&] { detail::RunFrame(world, dt); });
  world.systems.Isolate(nullptr);
  world.context.exceptions.Rethrow();
  return {};
}

Status SetSystemRules(World& world, std::function<SystemRule(const SystemTraits&)> decide) {
  detail::WorldState& state = detail::WorldState::Of(world);
  if (!state.context.IsFree()) return state.context.Refuse("SetSystemRules");
  state.queues.outbox.matcher = nullptr;
  state.systems.SetRules(std::move(decide));
  return {};
}

Status RunAgain(World& world, float dt) {
  detail::WorldState& state = detail::WorldState::Of(world);
  if (!state.context.IsFree()) return state.context.Refuse("RunAgain");
  const detail::UpdateScope updating(state.context);
  state.scheduler.RunAgain(dt);
  state.context.exceptions.Rethrow();
  return {};
}

void World::GPUUpdate(GPUHandles* handles) { detail::RunGpuFrame(*state_, handles); }

}  // namespace warren
