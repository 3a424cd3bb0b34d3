#include "faults.h"

#include <string>

#include "warren/detail/errors.h"
#include "warren/schema.h"

namespace warren::physics {
namespace {

std::string Describe(const World& world, Entity entity) {
  if (entity == world.Root()) return "the root";
  // A project may have an `Identifier` of its own.
  const TypeInfo* type = world.GetSchema().Identifier();
  const ConstView id = type != nullptr ? world.Get(entity, *type) : ConstView();
  const std::string text = id.data != nullptr
                               ? "'" + std::get<std::string>(*GetField(id, "name")) + "'"
                               : "an unnamed entity";
  const std::string origin = world.OriginOf(entity).name;
  return origin.empty() ? text : text + " from the template " + origin;
}

}  // namespace

void Faults::Report(std::string_view code, Entity entity, std::string_view component,
                    std::string_view problem) {
  const Found::value_type fault = {entity.Bits(), code};
  if (!now_.insert(fault).second || before_.contains(fault)) return;
  world_.Report(
      detail::Error(code, "the ", component, " of ", Describe(world_, entity), " ", problem));
}

}  // namespace warren::physics
