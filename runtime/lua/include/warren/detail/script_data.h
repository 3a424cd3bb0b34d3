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
  /// The next use starts the script again from the component's variables, as after a load.
  void WarrenRestore(const ScriptComponent& /*component*/) { slot.reset(); }

  /// All that `OnLoaded` does is to note these, so that it needs no memory and cannot fail.
  const World* world = nullptr;
  std::optional<ComponentLoadHandles> handles;
  std::shared_ptr<lua::Slot> slot;
};

template <>
struct RuntimeData<ScriptHost> {
  std::shared_ptr<lua::Host> host;
};

}  // namespace warren
