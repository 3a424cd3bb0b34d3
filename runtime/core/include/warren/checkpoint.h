#pragma once

#include <cstddef>
#include <memory>

#include "warren/world.h"

namespace warren {

namespace detail {

struct CheckpointState;

/// `World` names this instead, since many games have a `Checkpoint` of their own.
class CheckpointBase {
 public:
  CheckpointBase();
  CheckpointBase(CheckpointBase&& other) noexcept;
  CheckpointBase& operator=(CheckpointBase&& other) noexcept;
  ~CheckpointBase();

  /// Whether it holds a world.
  explicit operator bool() const;
  /// About how much memory it holds. It looks at each string and list to find out.
  std::size_t Bytes() const;

 private:
  friend class warren::World;

  std::unique_ptr<CheckpointState> state_;
};

}  // namespace detail

/// A copy of a world in memory, for `World::Capture` and `World::Restore`. It holds handles, the
/// visiting order, events, commands and lifetimes as well as components, but no `RuntimeData`.
///
/// It keeps its memory from one capture to the next. It may be restored any number of times, may
/// outlive its world, and also fits another world that has the same modules and templates.
class Checkpoint : public detail::CheckpointBase {};

}  // namespace warren
