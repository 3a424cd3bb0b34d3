// The calls of World that run a frame.

#include <cmath>

#include "world/world_state.h"

namespace warren {
namespace detail {
namespace {

/// A double counts in steps of about a tenth of a millisecond here.
constexpr double kLatestTime = 1e12;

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
  std::erase_if(world.context.profilers, [](const auto& each) { return each.expired(); });
  const ZoneScope zone(world.context, Zone::Kind::kFrame, "Update");
  const UpdateScope updating(world.context);
  ++world.context.frames;
  world.context.time += dt;
  world.extensions.RunStep(kInputBefore, &Extension::BeforeUpdate, dt);
  world.sync.Run();
  world.scheduler.Run({kRunPhase, dt});
  world.scheduler.Run({kLatePhase, dt});
  world.extensions.RunStep(kInputAfter, &Extension::AfterSystems);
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
}

/// With `alone`, only that system runs.
void Advance(WorldState& world, float dt, const SystemInstance* alone) {
  Context& context = world.context;
  const std::uint64_t before = context.frames;
  {
    WARREN_HOST_CALL(context, kUpdate, .name = alone != nullptr ? alone->name : std::string_view(),
                     .seconds = dt);
    if (alone != nullptr) world.systems.Isolate(alone);
    context.exceptions.Hold([&] { RunFrame(world, dt); });
    if (alone != nullptr) world.systems.Isolate(nullptr);
  }
  if (context.host != nullptr && context.frames != before) {
    context.exceptions.Hold([&] { context.host->AfterFrame(); });
  }
  context.exceptions.Rethrow();
}

void RunGpuFrame(WorldState& world, GPUHandles* handles) {
  if (!world.context.CheckBetweenFrames("World::GPUUpdate")) return;
  const HostScope host(world.context.Host(), HostCall::Kind::kGpuUpdate);
  const ZoneScope zone(world.context, Zone::Kind::kFrame, "GPUUpdate");
  const UpdateScope updating(world.context);
  world.sync.Run();
  world.scheduler.Run({.phase = kGpuPhase, .gpu = handles});
  world.context.exceptions.Rethrow();
}

}  // namespace
}  // namespace detail

void World::Update(float dt) {
  if (state_->context.CheckBetweenFrames("World::Update")) detail::Advance(*state_, dt, nullptr);
}

Status World::RunSystem(std::string_view name, float dt) {
  detail::WorldState& world = *state_;
  if (Status now = world.context.CheckBetweenFrames("World::RunSystem"); !now) return now;
  const Result<std::size_t> place = detail::FindSystem(world.systems.InOrder(), name);
  if (!place) return world.context.Fail(place);
  detail::Advance(world, dt, world.systems.InOrder()[*place]);
  return {};
}

Status SetSystemRules(World& world, std::function<SystemRule(const SystemTraits&)> decide) {
  detail::WorldState& state = detail::WorldState::Of(world);
  if (!state.context.IsFree()) return state.context.Refuse("SetSystemRules");
  state.queues.outbox.matcher = nullptr;
  state.systems.SetRules(std::move(decide));
  // A listener reads the rules from the systems.
  const detail::HostScope host(state.context.Host(), detail::HostCall::Kind::kSetRules);
  return {};
}

Status RunAgain(World& world, float dt) {
  detail::WorldState& state = detail::WorldState::Of(world);
  if (!state.context.IsFree()) return state.context.Refuse("RunAgain");
  WARREN_HOST_CALL(state.context, kRunAgain, .seconds = dt);
  const detail::UpdateScope updating(state.context);
  state.scheduler.RunAgain(dt);
  state.context.exceptions.Rethrow();
  return {};
}

void World::GPUUpdate(GPUHandles* handles) { detail::RunGpuFrame(*state_, handles); }

}  // namespace warren
