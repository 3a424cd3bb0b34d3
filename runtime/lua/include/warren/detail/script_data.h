#pragma once

#include <memory>

#include "warren/detail/stored.h"

namespace warren {

struct ScriptComponent;
struct ScriptHost;

namespace lua {
class Host;
class Slot;
}  // namespace lua

template <>
struct RuntimeData<ScriptComponent> {
  /// Makes the slot on its first use, since another hook's exception can skip `OnLoaded`.
  lua::Slot& GetSlot();
  void WarrenStore(ScriptComponent& component, detail::StoreFor purpose, Status& warnings);

  std::shared_ptr<lua::Slot> slot;
};

template <>
struct RuntimeData<ScriptHost> {
  std::shared_ptr<lua::Host> host;
};

}  // namespace warren
