#pragma once

#include <any>
#include <functional>

#include "warren/world.h"

namespace warren::net {

/// Hears of a world's checkpoints for as long as it lives. A world has one at a time, and must
/// outlive it. Make it where structural calls may be made.
class CheckpointWatch {
 public:
  /// As in `Extension`, but the state may be empty, or be that of an earlier watch.
  struct Callbacks {
    std::function<void(std::any&)> on_capture = {};
    std::function<void(const std::any&)> on_restore = {};
  };

  CheckpointWatch(World& world, Callbacks callbacks);
  CheckpointWatch(const CheckpointWatch&) = delete;
  CheckpointWatch& operator=(const CheckpointWatch&) = delete;
  ~CheckpointWatch() { installed_ = {}; }

 private:
  Callbacks& installed_;
};

}  // namespace warren::net
