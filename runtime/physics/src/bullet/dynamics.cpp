#include "bullet/dynamics.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "bullet/fast_bodies.h"

namespace warren::physics {
namespace {

constexpr double kSleepSpeed = 0.02;
constexpr double kSleepSeconds = 2;
/// A body that its joints drag faster than this stays awake, though it has no velocity.
constexpr double kDragSpeed = 0.2;
/// A kinematic body whose velocity would change by more than this in a step has been teleported.
constexpr double kLeapSpeed = 100;

/// Whether the solver keeps them apart. A character rides its ground, and must not hold it back.
bool IsSolved(const Pair& pair) {
  const auto stands = [](const Body& walker, const Body& ground) {
    return walker.IsCharacter() && walker.spec.character &&
           walker.spec.character->ground == ground.spec.entity;
  };
  return (pair.first->IsDynamic() || pair.second->IsDynamic()) &&
         !stands(*pair.first, *pair.second) && !stands(*pair.second, *pair.first);
}

Body* DynamicOf(Body* a, Body* b) { return a->IsDynamic() ? a : b; }

/// Sets of numbers, each known by its least.
class Partition {
 public:
  explicit Partition(std::size_t size) : parents_(size) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::size_t Find(std::size_t each) {
    while (parents_[each] != each) each = parents_[each] = parents_[parents_[each]];
    return each;
  }
  void Join(std::size_t a, std::size_t b) {
    a = Find(a);
    b = Find(b);
    parents_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::size_t> parents_;
};

/// Items by island, and within one in the order in which they were added.
template <class T>
class ByIsland {
 public:
  void Add(std::size_t island, const T& item) { items_.emplace_back(island, item); }
  void Sort() {
    const auto island = &std::pair<std::size_t, T>::first;
    if (!std::ranges::is_sorted(items_, {}, island)) std::ranges::stable_sort(items_, {}, island);
  }
  /// Islands must be taken in order.
  void Take(std::size_t island, std::vector<T>& items) {
    items.clear();
    for (; next_ < items_.size() && items_[next_].first == island; ++next_)
      items.push_back(items_[next_].second);
  }

 private:
  std::vector<std::pair<std::size_t, T>> items_;
  std::size_t next_ = 0;
};

}  // namespace

void Dynamics::Wake(Body& body) {
  if (!std::exchange(body.memory.awake, true)) awake.push_back(&body);
}

void Dynamics::Disturb(Body& body) {
  body.memory.still = 0;
  Wake(body);
}

void Dynamics::List(Body& body) {
  if (std::exchange(body.listed_in, update) != update) listed.push_back(&body);
}

void Dynamics::File(Body& body) {
  if (body.memory.motion == Motion::kKinematic) kinematic[body.memory.serial] = &body;
  if (body.memory.motion == Motion::kCharacter) characters[body.memory.serial] = &body;
}

void Dynamics::Unfile(const Body& body) {
  kinematic.erase(body.memory.serial);
  characters.erase(body.memory.serial);
}

void Dynamics::Carry(Body& body, const btTransform& pose) {
  body.previous = std::exchange(body.memory.pose, pose);
  body.moved_in = step_;
  space.Move(body, pose);
}

void Dynamics::Guide(Body& body, double seconds, std::uint32_t left) {
  BodyMemory& memory = body.memory;
  btTransform to = body.WantedPose();
  if (to == memory.pose) {
    memory.linear = memory.angular = Zero();
    return;
  }
  const double share = 1.0 / left;
  const btVector3 shift = (to.getOrigin() - memory.pose.getOrigin()) * share;
  const btVector3 turn = AngleOf(to.getRotation() * memory.pose.getRotation().inverse()) * share;
  if ((shift / seconds).distance(memory.linear) <= kLeapSpeed) {
    if (left > 1) to = Displaced(memory.pose, Zero(), shift, turn);
    memory.linear = shift / seconds;
    memory.angular = turn / seconds;
  }
  Carry(body, to);
}

void Dynamics::Collide(double seconds) {
  pairs_.clear();
  links_.clear();
  // What an awake body touches wakes, and joins the list.
  for (std::size_t i = 0; i < awake.size(); ++i) {  // NOLINT(modernize-loop-convert)
    Body& body = *awake[i];
    const auto rouse = [&](Body* other) {
      if (other != nullptr && other->IsDynamic()) body.IsDynamic() ? Wake(*other) : Disturb(*other);
    };
    const std::size_t start = pairs_.size();
    contacts.Find(
        space, body, step_, seconds, [&](const Body& other) { return links.Exempts(body, other); },
        pairs_);
    for (const Pair* pair : std::span(pairs_).subspan(start)) rouse(&pair->Other(body));
    links.ForEachLink(body, [&](const Link& link) {
      rouse(link.owner == &body ? link.other : link.owner);
      if (!body.IsDynamic() || DynamicOf(link.owner, link.other) != &body) return;
      links_.push_back(link);
      if (link.Spec().motor_strength > 0 && link.Spec().motor_speed != Vector3f())
        body.memory.still = 0;
    });
  }
  if (!std::ranges::is_sorted(awake, IsOlder)) std::ranges::sort(awake, IsOlder);
  if (!std::ranges::is_sorted(pairs_, ComesBefore)) std::ranges::sort(pairs_, ComesBefore);
  std::ranges::sort(links_, {}, [](const Link& link) {
    return std::pair(link.owner->memory.serial, link.index);
  });
}

void Dynamics::SolveIslands(double seconds) {
  for (std::size_t i = 0; i < awake.size(); ++i) awake[i]->slot = i;
  Partition islands(awake.size());
  const auto join = [&](const Body* a, const Body* b) {
    if (a->IsDynamic() && b != nullptr && b->IsDynamic()) islands.Join(a->slot, b->slot);
  };
  for (const Pair* pair : pairs_) join(pair->first, pair->second);
  for (const Link& link : links_) join(link.owner, link.other);

  ByIsland<Body*> bodies;
  ByIsland<Pair*> pairs;
  ByIsland<Link> joints;
  for (Body* body : awake) {
    if (body->IsDynamic()) bodies.Add(islands.Find(body->slot), body);
  }
  for (Pair* pair : pairs_) {
    if (IsSolved(*pair)) pairs.Add(islands.Find(DynamicOf(pair->first, pair->second)->slot), pair);
  }
  for (const Link& link : links_)
    joints.Add(islands.Find(DynamicOf(link.owner, link.other)->slot), link);
  bodies.Sort();
  pairs.Sort();
  joints.Sort();

  std::vector<Body*> members;
  for (std::size_t i = 0; i < awake.size(); ++i) {
    bodies.Take(i, members);
    if (members.empty()) continue;
    pairs.Take(i, island_.pairs);
    joints.Take(i, island_.links);
    std::vector<Mover>& movers = island_.movers;
    movers.assign(1, {});
    const auto add = [&](Body* body) {
      if (body == nullptr || body->IsStatic() ||
          (body->slot < movers.size() && movers[body->slot].body == body))
        return;
      body->slot = movers.size();
      movers.push_back({body});
    };
    for (Body* body : members) add(body);
    for (const Pair* pair : island_.pairs) add(pair->first), add(pair->second);
    for (const Link& link : island_.links) add(link.owner), add(link.other);
    Solve(seconds);
  }
}

void Dynamics::Solve(double seconds) {
  for (const Link& link : island_.links) List(*link.owner);
  solver_.Solve(island_, gravity, seconds);
  if (!island_.links.empty()) jointed_.push_back(island_);
  const std::size_t start = sleepers_.size();
  bool sleeps = true;
  for (const Mover& mover : island_.movers) {
    if (mover.mass == 0) continue;
    Body& body = *mover.body;
    if (!mover.shift.isZero() || !mover.turn.isZero()) displaced_.push_back(mover);
    const bool slow =
        std::max(mover.linear.length2(), mover.angular.length2()) < kSleepSpeed * kSleepSpeed;
    body.memory.still = slow && !body.spec.settings.bDisableSleep ? body.memory.still + seconds : 0;
    sleeps = sleeps && body.memory.still > kSleepSeconds;
    sleepers_.push_back(&body);
  }
  if (!sleeps) sleepers_.resize(start);
}

void Dynamics::Integrate(double seconds) {
  const std::vector<Allowance> allowed = SweepFastBodies(space, links, awake, seconds);
  for (std::size_t i = 0; i < awake.size(); ++i) {
    Body& body = *awake[i];
    if (!body.IsDynamic()) continue;
    body.pose =
        Displaced(body.pose, body.local_centre, body.memory.linear * (seconds * allowed[i].travel),
                  body.memory.angular * (seconds * allowed[i].turn));
  }
  for (const Mover& mover : displaced_) {
    Body& body = *mover.body;
    body.pose = Displaced(body.pose, body.local_centre, mover.shift, mover.turn);
  }
  for (Island& island : jointed_) {
    solver_.CloseJoints(island, seconds);
    for (const Mover& mover : island.movers) {
      if (mover.mass == 0) continue;
      BodyMemory& memory = mover.body->memory;
      const double travel = mover.body->pose.getOrigin().distance(memory.pose.getOrigin());
      if (travel > kDragSpeed * seconds) memory.still = 0;
    }
  }
  for (Body* body : awake) {
    if (!body->IsDynamic()) continue;
    List(*body);
    if (body->pose == body->memory.pose) continue;
    KeepFromCrossing(*body);
    body->moved = true;
    Carry(*body, body->pose);
  }
  displaced_.clear();
  jointed_.clear();
}

void Dynamics::SignalCollisions(bool last) {
  const auto add = [&](const Pair& pair, Contact contact) {
    contact.ongoing = pair.touching_since < update;
    signals.push_back(contact);
  };
  for (Pair* pair : pairs_) {
    const std::optional<Contact> contact = pair->Summary();
    if (!contact || pair->touching_since == 0) pair->touching_since = contact ? update : 0;
    if (contact && std::max(pair->first->heard_in, pair->second->heard_in) == update)
      add(*pair, *contact);
  }
  if (last) {
    std::vector<const Pair*> resting;
    for (const Body* listener : listeners) {
      for (const Pair* pair : listener->pairs) {
        const bool listed_by_first = pair->first != listener && pair->first->heard_in == update;
        if (pair->found_in != step_ && !listed_by_first) resting.push_back(pair);
      }
    }
    std::ranges::sort(resting, ComesBefore);
    for (const Pair* pair : resting) {
      if (const std::optional<Contact> contact = pair->Summary()) add(*pair, *contact);
    }
  }
}

void Dynamics::SignalVisits() {
  std::vector<Body*> all;
  if (std::exchange(revisit, false) && space.HasTriggers()) {
    for (const auto& [entity, body] : space.All()) {
      if (!body->IsStatic() || body->memory.awake) all.push_back(body.get());
    }
  }
  visits.Update(space, all.empty() ? awake : all, step_);
  visits.Append(signals);
}

void Dynamics::Rest() {
  for (Body* body : awake) {
    const bool pushes =
        body->IsCharacter() && body->spec.character && body->spec.character->vMove != Vector3f();
    if (!body->IsDynamic() && body->moved_in != step_ && !pushes) sleepers_.push_back(body);
  }
  if (sleepers_.empty()) return;
  for (Body* body : sleepers_) {
    body->memory.awake = false;
    body->memory.linear = body->memory.angular = Zero();
  }
  sleepers_.clear();
  std::erase_if(awake, [](const Body* body) { return !body->memory.awake; });
}

void Dynamics::Step(double seconds, double pace, std::uint32_t left,
                    FunctionRef<void(Entity)> walk) {
  ++step_;
  for (Body* body : awake) {
    if (body->spec.motion == Motion::kKinematic) Guide(*body, seconds * pace, left);
  }
  for (Body* body : awake) {
    if (!body->IsCharacter() || !body->spec.character) continue;
    const Body* ground = space.Find(body->spec.character->ground);
    const bool rides = ground != nullptr && !ground->IsCharacter();
    body->memory.linear = rides ? ground->VelocityAt(body->Centre()) : Zero();
  }
  std::partition(awake.begin(), awake.end(), [](const Body* body) { return !body->IsDynamic(); });
  Collide(seconds);
  SolveIslands(seconds);
  Integrate(seconds);
  for (const auto& [serial, body] : characters) {
    if (body->spec.character && !body->spec.character->bManualStep) walk(body->spec.entity);
  }
  SignalCollisions(left == 1);
  SignalVisits();
  Rest();
}

}  // namespace warren::physics
