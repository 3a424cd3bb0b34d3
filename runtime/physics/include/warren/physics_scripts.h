#pragma once

#include <optional>
#include <vector>

#include "warren/physics.h"

// The queries, for Lua. Neither module needs the other, so the game joins them.
namespace warren {

struct ScriptCall;

namespace detail {
Result<std::vector<PhysicsHit>> CastForScript(World& world, const PhysicsQuery& query, bool sweep,
                                              bool all);
Result<std::vector<Entity>> OverlapForScript(World& world, const PhysicsQuery& query);
}  // namespace detail

/// Lets the world's scripts call `Native.Raycast`, `RaycastAll`, `Sweep`, `SweepAll` and `Overlap`,
/// each with a `PhysicsQuery`. The caller includes <warren/lua_functions.h>. Fails when the world
/// lacks either module.
template <class Call = ScriptCall>
Status BindPhysicsQueries(World& world) {
  // About what a query takes, so that a script's limit bounds its time.
  static constexpr unsigned kInstructions = 1000;
  const auto all = [](bool sweep) {
    return [sweep](Call& call, const PhysicsQuery& query) {
      call.instructions = kInstructions;
      return detail::CastForScript(call.world, query, sweep, true);
    };
  };
  const auto first = [](bool sweep) {
    return [sweep](Call& call, const PhysicsQuery& query) -> Result<std::optional<PhysicsHit>> {
      call.instructions = kInstructions;
      const auto hits = detail::CastForScript(call.world, query, sweep, false);
      if (!hits) return Status(hits);
      return hits->empty() ? std::nullopt : std::optional(hits->front());
    };
  };
  Status status = BindFunction(world, "Overlap", [](Call& call, const PhysicsQuery& query) {
    call.instructions = kInstructions;
    return detail::OverlapForScript(call.world, query);
  });
  for (const bool sweep : {false, true}) {
    if (status) status = BindFunction(world, sweep ? "Sweep" : "Raycast", first(sweep));
    if (status) status = BindFunction(world, sweep ? "SweepAll" : "RaycastAll", all(sweep));
  }
  return ReportUnlessRead(world, status);
}

}  // namespace warren
