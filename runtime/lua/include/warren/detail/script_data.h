#pragma once

#include <memory>
#include <optional>

#include "warren/hooks.h"

namespace warren {

struct ScriptComponent;
struct ScriptHost;

namespace lua {
class Host;
class Slot;
}  // namespace lua

template <>
struct RuntimeData<ScriptComponent> {
  /// Makes the slot on its first use.
  lua::Slot& GetSlot();
  void WarrenStore(ScriptComponent& component, StoreFor purpose, Status& warnings);
  /// The next use takes the script up again from the component.
  void WarrenRestore(const ScriptComponent& /*component*/) {
    slot.reset();
    restored = true;
  }

  /// All that `OnLoaded` does is to note these, so that it needs no memory and cannot fail.
  const World* world = nullptr;
  std::optional<ComponentLoadHandles> handles;
  /// Whether the component has come from a checkpoint.
  bool restored = false;
  std::shared_ptr<lua::Slot> slot;
};

template <>
struct RuntimeData<ScriptHost> {
  std::shared_ptr<lua::Host> host;
};

}  // namespace warren
