#include "base/zones.h"

namespace warren {

std::string Zone::Name() const {
  switch (kind) {
    case Kind::kSystem:
    case Kind::kExtension:
      return std::string(owner);
    case Kind::kHandler:
      return type != nullptr ? Cat(owner, "::", function, "(", type->name, ")")
                             : Cat(owner, "::", function);
    case Kind::kHook:
      return Cat(function, "<", type->name, ">");
    case Kind::kCommands:
      return owner.empty() ? std::string(function) : Cat(function, " from ", owner);
    default:
      return std::string(function);
  }
}

void detail::ZoneScope::Tell(void (Profiler::*member)(const Zone&), const Zone& zone) const {
  for (const std::weak_ptr<Profiler>& attached : context_.profilers) {
    if (const std::shared_ptr<Profiler> profiler = attached.lock()) (*profiler.*member)(zone);
  }
}

}  // namespace warren
