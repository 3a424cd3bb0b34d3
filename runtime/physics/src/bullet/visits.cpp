#include "bullet/visits.h"

#include <algorithm>
#include <tuple>

#include "bullet/probes.h"

namespace warren::physics {
namespace {

/// A kinematic body may have been teleported, so its way counts only if it asks for that.
btVector3 TravelOf(const Body& body, std::uint64_t step) {
  const bool sweeps = body.spec.motion != Motion::kKinematic || body.spec.settings.bEnableCCD;
  return sweeps && body.moved_in == step ? body.Centre() - body.previous(body.local_centre)
                                         : Zero();
}

bool IsInside(const Collider& trigger, const Collider& solid, std::uint64_t step) {
  if (trigger.body == solid.body || (trigger.body->IsStatic() && solid.body->IsStatic()))
    return false;
  if (Overlaps(trigger.convex, solid)) return true;
  const btVector3 travel = TravelOf(*trigger.body, step) - TravelOf(*solid.body, step);
  if (travel.length() <= std::min(trigger.convex.Core(), solid.convex.Core()) / 2) return false;
  const Convex before = trigger.convex.Moved(-travel);
  return !Overlaps(before, solid) && CastAt(before, travel, solid);
}

}  // namespace

void Visits::Update(const Space& space, std::span<Body* const> stirred, std::uint64_t step) {
  if (!space.HasTriggers()) return Clear();
  if (stirred.empty()) return;
  for (Body* body : stirred) body->visited_in = step;
  std::erase_if(visits_, [&](const Visit& each) {
    return each.owner->visited_in == step || each.visitor->visited_in == step;
  });
  const auto kept = static_cast<std::ptrdiff_t>(visits_.size());
  for (const Body* body : stirred) {
    const btVector3 back = -TravelOf(*body, step);
    for (const auto* colliders : {&body->solids, &body->triggers}) {
      for (const Collider& own : *colliders) {
        space.ForEachNear(
            own.trigger ? Space::kSolids : Space::kTriggers, own.bounds, back,
            [&](const Collider& near) {
              const Collider& trigger = own.trigger ? own : near;
              const Collider& solid = own.trigger ? near : own;
              if (own.bounds.Meets(near.bounds, back) && IsInside(trigger, solid, step)) {
                visits_.push_back({trigger.body, trigger.index, solid.body});
              }
            });
      }
    }
  }
  const auto rank = [](const Visit& each) {
    return std::tuple(each.owner->memory.serial, each.trigger, each.visitor->memory.serial);
  };
  std::ranges::sort(visits_.begin() + kept, visits_.end(), {}, rank);
  visits_.erase(std::unique(visits_.begin() + kept, visits_.end()), visits_.end());
  std::ranges::inplace_merge(visits_, visits_.begin() + kept, {}, rank);
}

void Visits::DropAbsent() {
  std::erase_if(visits_,
                [](const Visit& each) { return !each.owner->present || !each.visitor->present; });
}

void Visits::Append(std::vector<Contact>& contacts) const {
  for (const auto& [owner, trigger, visitor] : visits_) {
    contacts.push_back({.first = owner->spec.triggers[trigger].entity,
                        .second = visitor->spec.entity,
                        .trigger = true});
  }
}

}  // namespace warren::physics
