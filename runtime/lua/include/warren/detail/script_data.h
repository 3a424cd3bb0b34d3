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
  std::shared_ptr<lua::Slot> slot;
};

template <>
struct RuntimeData<ScriptHost> {
  std::shared_ptr<lua::Host> host;
};

}  // namespace warren
