// The calls of World that run a frame.

#include <cmath>

#include "signals/raycasts.h"
#include "world/override.h"
#include "world/sync.h"
#include "world/world_state.h"

namespace warren {
namespace detail {
namespace {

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
  world.lingering.Expire(world.time);
}

void RunGpuFrame(WorldState& world, GPUHandles* handles) {
  if (!MayUpdate(world, "GPUUpdate")) return;
  const Override updating(world.updating, true);
  Sync(world);
  world.scheduler.Run({.phase = kGpuPhase, .gpu = handles});
}

}  // namespace
}  // namespace detail

void World::Update(float dt) { detail::RunFrame(*state_, dt); }

void World::GPUUpdate(GPUHandles* handles) { detail::RunGpuFrame(*state_, handles); }

}  // namespace warren
