#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "warren/entity.h"
#include "warren/result.h"

namespace warren {

class World;

struct DeterminismOptions {
  std::size_t frames = 60;
  float dt = 1.0F / 60;
  /// Puts in what the host would before each frame, which is counted from 0. It is called several
  /// times for each, and must always do the same.
  std::function<void(World&, std::size_t frame)> input = {};
};

/// The first difference between two runs of one frame.
struct Divergence {
  /// As "frame 12: game::Wander left Velocity.x of hero (#7) as 1, and the second time as 2".
  std::string ToString() const;

  /// The `FrameCount` that the frame would have had.
  std::uint64_t frame = 0;
  /// The `Zone::Name` of the system, handler, hook or commands. For an event that differs, it is
  /// the system that sent it.
  std::string system = {};
  /// It does not exist afterwards if those frames made it.
  Entity entity = {};
  std::string entity_name = {};
  /// Such as "Health.points"; for an event "Damage.amount"; or "the parent".
  std::string field = {};
  /// The two values, as text.
  std::string first = {};
  std::string second = {};
};

/// Runs the next frames twice from a checkpoint, and then leaves the world as it was. The
/// result is empty when the runs agree. Call it between frames.
Result<std::optional<Divergence>> CheckDeterminism(World& world,
                                                   const DeterminismOptions& options = {});

}  // namespace warren
