#include "checkpoint_watch.h"

#include <utility>

#include "warren/extension.h"

namespace warren::net {
namespace {

/// An extension lasts as long as its world, and a connection does not.
struct CheckpointRelay : Extension {
  explicit CheckpointRelay(World& /*world*/) {}

  void OnCapture(std::any& state) override {
    callbacks.on_capture ? callbacks.on_capture(state) : state.reset();
  }
  void OnRestore(const std::any& state) override {
    if (callbacks.on_restore) callbacks.on_restore(state);
  }

  CheckpointWatch::Callbacks callbacks;
};

}  // namespace

CheckpointWatch::CheckpointWatch(World& world, Callbacks callbacks)
    : installed_(GetExtension<CheckpointRelay>(world).callbacks) {
  installed_ = std::move(callbacks);
}

}  // namespace warren::net
