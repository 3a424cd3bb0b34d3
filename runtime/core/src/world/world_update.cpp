// The calls of World that run a frame.

#include <cmath>

#include "signals/raycasts.h"
#include "world/override.h"
#include "world/sync.h"
#include "world/world_state.h"

namespace warren {
namespace detail {
namespace {

/// A double counts in steps of about a tenth of a millisecond here.
constexpr double kLatestTime = 1e12;

bool MayUpdate(WorldState& world, std::string_view call) {
  if (world.IsBetweenFrames()) return true;
  world.Fail(Error(Code::kNotNow, "World::", call, " was called from inside the world's own work"));
  return false;
}

void RunFrame(WorldState& world, float dt) {
  if (!MayUpdate(world, "Update")) return;
  if (!std::isfinite(dt) || dt < 0) {
    return world.Report(Error(Code::kBadTime, "Update was given a dt of ", dt,
                              ", and does nothing; give finite seconds that are not negative"),
                        nullptr);
  }
  // Ordinary frames are always let through, or time would stop at the limit instead.
  if (dt > 1 && world.time + dt > kLatestTime) {
    return world.Report(Error(Code::kBadTime, "Update was given a dt of ", dt,
                              ", and does nothing; world time would pass 1e12 seconds, where it "
                              "is too coarse to count frames"),
                        nullptr);
  }
  const Override updating(world.updating, true);
  world.time += dt;
  Sync(world);
  world.scheduler.Run({kRunPhase, dt});
  world.scheduler.Run({kLatePhase, dt});
  ExpireRaycasts(world);
  // The hooks of what is removed may lead handlers to erase more. Past the limit, that waits.
  for (std::size_t round = 0;
       round <= world.options.limits.max_cascade_generations && world.lifetimes.AnyDue(); ++round) {
    world.lifetimes.RemoveDue();
    Sync(world);
  }
  world.lifetimes.Tidy();
  world.delayed.Tidy(world.storage.entities);
  world.lingering.Expire(world.time);
  world.exceptions.Rethrow();
}

void RunGpuFrame(WorldState& world, GPUHandles* handles) {
  if (!MayUpdate(world, "GPUUpdate")) return;
  const Override updating(world.updating, true);
  Sync(world);
  world.scheduler.Run({.phase = kGpuPhase, .gpu = handles});
  world.exceptions.Rethrow();
}

}  // namespace
}  // namespace detail

void World::Update(float dt) { detail::RunFrame(*state_, dt); }

void World::GPUUpdate(GPUHandles* handles) { detail::RunGpuFrame(*state_, handles); }

}  // namespace warren
