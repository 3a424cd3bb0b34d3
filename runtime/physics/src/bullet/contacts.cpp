#include "bullet/contacts.h"

#include <algorithm>
#include <tuple>

namespace warren::physics {
namespace {

/// Shapes that are this near are kept from closing more than their gap in a step.
constexpr double kMargin = 0.02;
/// Resting bodies waver by less than this gap, and so keep touching.
constexpr double kTouching = 0.005;
constexpr double kAlike = 0.95;

/// A kinematic body is already where the step will take it, and must not lose what it carries.
double LeadOf(const Body& body, double seconds) {
  const bool leads = body.spec.motion == Motion::kKinematic;
  return leads ? std::min(0.25, body.memory.linear.length() * seconds) : 0;
}

/// Whether `a` is only brushing past `b`, as a crate that slides over a seam in the floor does with
/// the side of the next slab.
bool Grazes(const Convex& a, const Convex& b, const Patch& patch, const btVector3& velocity,
            double slop) {
  const double closing = -patch.normal.dot(velocity);
  if (closing < 1e-3 || patch.distance < -2 * slop) return false;
  const btVector3 travel = velocity * ((patch.distance + 4 * slop) / closing);
  return a.Core() < b.Core() ? !FindImpact(a.Shrunk(1.5 * slop), travel, b)
                             : !FindImpact(a, travel, b.Shrunk(1.5 * slop));
}

/// Gives the impulses of each old point to the nearest new one, for the solver to start from.
void Inherit(std::span<const ContactPoint> old, std::span<ContactPoint> now) {
  for (const ContactPoint& before : old) {
    ContactPoint* nearest = nullptr;
    for (ContactPoint& each : now) {
      if (each.normal.dot(before.normal) < kAlike) continue;
      if (nearest == nullptr ||
          each.offset.distance2(before.offset) < nearest->offset.distance2(before.offset)) {
        nearest = &each;
      }
    }
    if (nearest == nullptr) continue;
    nearest->impulse += before.impulse;
    nearest->friction += before.friction;
  }
}

}  // namespace

std::optional<Contact> Pair::Summary() const {
  const ContactPoint* deepest = nullptr;
  const auto touches = [](const ContactPoint& each) {
    return each.distance <= kTouching || each.impulse > 0;
  };
  for (const ContactPoint& each : points) {
    if (touches(each) && (deepest == nullptr || each.distance < deepest->distance)) deepest = &each;
  }
  if (deepest == nullptr) return std::nullopt;
  btVector3 sum = Zero();
  double count = 0;
  for (const ContactPoint& each : points) {
    if (!touches(each) || each.solids != deepest->solids || each.normal != deepest->normal)
      continue;
    sum += each.point + each.normal * (each.distance / 2);
    ++count;
  }
  return Contact{.first = first->spec.entity,
                 .second = second->spec.entity,
                 .point = FromBullet(sum / count),
                 .normal = FromBullet(deepest->normal),
                 .depth = static_cast<float>(std::max(0.0, -deepest->distance))};
}

Pair& Contacts::FindOrAdd(Body& first, Body& second) {
  const auto [entry, added] = pairs_.try_emplace({&first, &second});
  Pair& pair = entry->second;
  if (!added) return pair;
  pair = {.first = &first,
          .second = &second,
          .in_first = first.pairs.size(),
          .in_second = second.pairs.size()};
  first.pairs.push_back(&pair);
  second.pairs.push_back(&pair);
  return pair;
}

void Contacts::Remove(Pair& pair) {
  for (Body* body : {pair.first, pair.second}) {
    const std::size_t place = body == pair.first ? pair.in_first : pair.in_second;
    Pair* last = body->pairs[place] = body->pairs.back();
    (body == last->first ? last->in_first : last->in_second) = place;
    body->pairs.pop_back();
  }
  pairs_.erase({pair.first, pair.second});
}

void Contacts::Collide(const Candidate& solids, double margin, std::span<const ContactPoint> old) {
  const Collider& a = *solids.first;
  const Collider& b = *solids.second;
  if (a.surface != nullptr && b.surface != nullptr) return;
  const std::pair which(a.index, b.index);
  old = {std::ranges::lower_bound(old, which, {}, &ContactPoint::solids),
         std::ranges::upper_bound(old, which, {}, &ContactPoint::solids)};
  const double slop = Pair{a.body, b.body}.Slop();
  // So that what rests against a character stays outside its skin.
  const double skin = a.body->IsCharacter() || b.body->IsCharacter() ? kSkin + slop : 0;

  patches_.clear();
  const auto add = [&](const Convex& first, const Convex& second) {
    const std::optional<Patch> patch = FindPatch(first, second, margin);
    if (!patch) return;
    const btVector3& at = patch->spots[0].point;
    const auto bore = [&](const ContactPoint& each) {
      return each.impulse > 0 && each.normal.dot(patch->normal) > 0.9995;
    };
    if (skin > 0 || std::ranges::any_of(old, bore) ||
        !Grazes(first, second, *patch, a.body->VelocityAt(at) - b.body->VelocityAt(at), slop)) {
      patches_.push_back(*patch);
    }
  };
  if (a.surface != nullptr) {
    a.ForEachConvex(b.bounds.Grown(margin), Zero(),
                    [&](const Convex& each) { add(each, b.convex); });
    for (Patch& patch : patches_) patch.Reverse();
    MergePatches(patches_);
    for (Patch& patch : patches_) patch.Reverse();
  } else {
    b.ForEachConvex(a.bounds.Grown(margin), Zero(),
                    [&](const Convex& each) { add(a.convex, each); });
    MergePatches(patches_);
  }

  const bool a_is_smaller = a.bounds.Half().length2() < b.bounds.Half().length2();
  const btVector3 centre = (a_is_smaller ? a : b).convex.frame.getOrigin();
  const std::size_t start = points_.size();
  for (const Patch& patch : patches_) {
    for (const auto& [point, distance] : std::span(patch.spots).first(patch.count)) {
      points_.push_back({which, patch.normal, point, point - centre, distance - skin});
    }
  }
  Inherit(old, std::span(points_).subspan(start));
}

void Contacts::Find(const Space& space, Body& body, std::uint64_t step, double seconds,
                    FunctionRef<bool(const Body&)> is_exempt, std::vector<Pair*>& found) {
  body.collided_in = step;
  const double lead = LeadOf(body, seconds);
  candidates_.clear();
  for (const Collider& own : body.solids) {
    const Bounds box = own.bounds.Grown(kMargin + lead);
    space.ForEachNear(Space::kSolids, box, Zero(), [&](const Collider& near) {
      const Body& other = *near.body;
      if (other.collided_in == step || !box.Meets(near.bounds) || !body.Meets(other)) return;
      candidates_.push_back(IsOlder(&body, &other) ? Candidate(&own, &near)
                                                   : Candidate(&near, &own));
    });
  }
  std::ranges::sort(candidates_, {}, [](const Candidate& each) {
    return std::tuple(each.first->body->memory.serial, each.second->body->memory.serial,
                      each.first->index, each.second->index);
  });

  for (auto next = candidates_.begin(); next != candidates_.end();) {
    Body& first = *next->first->body;
    Body& second = *next->second->body;
    const Body& other = &first == &body ? second : first;
    const bool exempt = is_exempt(other);
    const auto known = pairs_.find({&first, &second});
    std::span<const ContactPoint> old;
    if (known != pairs_.end()) old = known->second.points;
    points_.clear();
    for (;
         next != candidates_.end() && next->first->body == &first && next->second->body == &second;
         ++next) {
      if (!exempt) Collide(*next, kMargin + (other.IsDynamic() ? lead : 0), old);
    }
    if (points_.empty()) continue;
    Pair& pair = known != pairs_.end() ? known->second : FindOrAdd(first, second);
    pair.points = points_;
    pair.found_in = step;
    found.push_back(&pair);
  }
  for (std::size_t i = body.pairs.size(); i-- > 0;) {
    if (body.pairs[i]->found_in != step) Remove(*body.pairs[i]);
  }
}

}  // namespace warren::physics
