#pragma once

#include <memory>

#include "warren/world.h"

namespace warren {

namespace detail {
struct CheckpointState;
}

/// A copy of a world in memory, for `World::Capture` and `World::Restore`. It holds handles, the
/// visiting order, events, commands and lifetimes as well as components, but no `RuntimeData`.
///
/// It keeps its memory from one capture to the next. It may be restored any number of times, may
/// outlive its world, and also fits another world that has the same modules and templates.
class Checkpoint {
 public:
  Checkpoint();
  Checkpoint(Checkpoint&& other) noexcept;
  Checkpoint& operator=(Checkpoint&& other) noexcept;
  ~Checkpoint();

  /// Whether it holds a world.
  explicit operator bool() const;

 private:
  friend class World;

  std::unique_ptr<detail::CheckpointState> state_;
};

}  // namespace warren
