#include "faults.h"

#include <string>

#include "warren/errors.h"
#include "warren/introspection.h"

namespace warren::physics {

std::string Describe(const World& world, Entity entity) {
  if (entity == world.Root()) return "the root";
  const std::string name = NameOf(world, entity);
  const std::string text = name.empty() ? "an unnamed entity" : "'" + name + "'";
  const std::string origin = world.OriginOf(entity).name;
  return origin.empty() ? text : text + " from the template " + origin;
}

void Faults::Report(std::string_view code, Entity entity, std::string_view component,
                    std::string_view problem) {
  const Found::value_type fault = {entity.Bits(), code};
  if (!now_.insert(fault).second || before_.contains(fault)) return;
  untold_.push_back(Error(code, "the ", component, " of ", Describe(world_, entity), " ", problem));
}

void Faults::EndUpdate() {
  before_ = std::exchange(now_, {});
  for (const Diagnostic& fault : std::exchange(untold_, {})) world_.Report(fault);
}

}  // namespace warren::physics
