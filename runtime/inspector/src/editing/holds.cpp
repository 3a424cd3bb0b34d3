#include "editing/holds.h"

#include <array>
#include <set>

#include "warren/introspection.h"
#include "warren/save.h"

namespace warren::inspector {

void Holds::Follow(const Ledger::Marks& marks) {
  used_ = used_ || !marks.empty();
  if (!used_ || world_.GetSchema().Find(TypeOf<SectionHold>().id) == nullptr) return;
  std::set<Entity, ById> around;
  for (const auto& [entity, mark] : marks) {
    Entity above = world_.Exists(entity) ? world_.Parent(entity) : mark.parent;
    while (world_.Exists(above) && around.insert(above).second) above = world_.Parent(above);
  }
  for (const Entity held : EntitiesWith(world_, std::array{&TypeOf<SectionHold>()})) {
    if (!around.contains(held)) world_.Remove<SectionHold>(held);
  }
  for (const Entity each : around) {
    const SectionState* state = world_.Get<SectionState>(each);
    if (state != nullptr && state->top && !world_.Has<SectionHold>(each))
      world_.Add<SectionHold>(each);
  }
}

}  // namespace warren::inspector
