#include "world_watch.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "warren/extension.h"

namespace warren::net {
namespace {

/// An extension lasts as long as its world, and a connection does not.
struct WatchRelay : Extension {
  using Callbacks = WorldWatch::Callbacks;

  explicit WatchRelay(World& /*world*/) {}

  void BeforeUpdate(float dt) override { Tell(&Callbacks::before_update, dt); }
  void AfterSystems() override { Tell(&Callbacks::after_systems); }
  bool BringsInput() const override { return true; }
  void OnCapture(std::any& state) override {
    if (!Tell(&Callbacks::on_capture, state)) state.reset();
  }
  void OnRestore(const std::any& state) override { Tell(&Callbacks::on_restore, state); }

  /// Returns whether any watch listens.
  template <class Callback, class... Arguments>
  bool Tell(Callback Callbacks::*which, Arguments&... arguments) {
    bool heard = false;
    for (const Callbacks* watch : watches) {
      if (!(watch->*which)) continue;
      (watch->*which)(arguments...);
      heard = true;
    }
    return heard;
  }

  std::vector<const Callbacks*> watches;
};

}  // namespace

WorldWatch::WorldWatch(World& world, Callbacks callbacks)
    : world_(world), callbacks_(std::move(callbacks)) {
  GetExtension<WatchRelay>(world).watches.push_back(&callbacks_);
}

WorldWatch::~WorldWatch() { std::erase(FindExtension<WatchRelay>(world_)->watches, &callbacks_); }

}  // namespace warren::net
