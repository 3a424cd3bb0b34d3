#include "faults.h"

#include <string>

#include "warren/components.warren.h"

namespace warren::physics {
namespace {

std::string Describe(const World& world, Entity entity) {
  if (entity == world.Root()) return "the root";
  const auto* id = world.Get<Identifier>(entity);
  const std::string text = id != nullptr ? "'" + std::string(id->name) + "'" : "an unnamed entity";
  const std::string origin = world.OriginOf(entity).name;
  return origin.empty() ? text : text + " from the template " + origin;
}

}  // namespace

void Faults::Report(std::string_view code, Entity entity, std::string_view component,
                    std::string_view problem) {
  const Found::value_type fault = {entity.Bits(), code};
  if (!now_.insert(fault).second || before_.contains(fault)) return;
  world_.Report(Diagnostic{std::string(code), "the " + std::string(component) + " of " +
                                                  Describe(world_, entity) + " " +
                                                  std::string(problem)});
}

}  // namespace warren::physics
