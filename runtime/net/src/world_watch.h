#pragma once

#include <any>
#include <functional>

#include "warren/world.h"

namespace warren::net {

/// Hears of a world's updates and checkpoints for as long as it lives. The world must outlive it.
/// Make it where structural calls may be made, and outside these callbacks.
class WorldWatch {
 public:
  /// As in `Extension`, but a checkpoint's state may be empty, or be that of an earlier watch. Only
  /// one watch at a time may use that state.
  struct Callbacks {
    std::function<void(float)> before_update = {};
    std::function<void()> after_systems = {};
    std::function<void(std::any&)> on_capture = {};
    std::function<void(const std::any&)> on_restore = {};
  };

  WorldWatch(World& world, Callbacks callbacks);
  WorldWatch(const WorldWatch&) = delete;
  WorldWatch& operator=(const WorldWatch&) = delete;
  ~WorldWatch();

 private:
  World& world_;
  Callbacks callbacks_;
};

}  // namespace warren::net
