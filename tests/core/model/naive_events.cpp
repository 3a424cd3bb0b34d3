#include "core/model/naive_events.h"

#include <algorithm>

namespace kit::model {

using warren::EventResult;

std::vector<Entity> NaiveEvents::Upward(const Sent& event) const {
  std::vector<Entity> receivers;
  if ((event.targets & warren::ON_PARENTS) != 0) receivers = model_.Ancestors(event.target);
  if ((event.targets & warren::ON_ENTITY) != 0) receivers.insert(receivers.begin(), event.target);
  return receivers;
}

std::vector<Entity> NaiveEvents::Downward(const Sent& event) const {
  if ((event.targets & warren::ON_CHILDREN) == 0) return {};
  const std::vector<Entity> subtree = model_.Subtree(event.target);
  return {subtree.begin() + 1, subtree.end()};
}

EventResult NaiveEvents::Receive(Entity entity, int& amount, std::vector<Sighting>& taken) const {
  if (const Instance* shield = model_.Find(entity, {kShield})) {
    amount += shield->value;
    if (shield->value % 8 == 0) return EventResult::Stop;
    if (shield->value % 8 == 1) return EventResult::Cancel;
  }
  if (model_.Find(entity, {kHealth, From::kSelfOrParents}) != nullptr) {
    taken.emplace_back(entity, amount);
  }
  return EventResult::Continue;
}

warren::Delivery<Events::Damage> NaiveEvents::Deliver(const Sent& event,
                                                      std::vector<Sighting>& taken) const {
  warren::Delivery<Events::Damage> delivery = {{event.amount}};
  for (const Entity receiver : Upward(event)) {
    const EventResult result = Receive(receiver, delivery.event.amount, taken);
    delivery.cancelled = delivery.cancelled || result != EventResult::Continue;
    if (result == EventResult::Stop) return delivery;
  }
  for (const Entity receiver : Downward(event)) {
    int copy = event.amount;
    if (Receive(receiver, copy, taken) == EventResult::Stop) break;
  }
  return delivery;
}

void NaiveEvents::DeliverDue(double time, std::vector<Sighting>& taken) {
  std::stable_sort(queue_.begin(), queue_.end(), [](const Sent& a, const Sent& b) {
    return a.delayed != b.delayed ? b.delayed : a.due < b.due;
  });
  for (const Sent& event : queue_) {
    if (event.due > time || !model_.Exists(event.target)) continue;
    Deliver(event, taken);
    if (event.lifetime == 0) continue;
    for (const std::vector<Entity>& receivers : {Upward(event), Downward(event)}) {
      for (const Entity receiver : receivers) {
        live_.push_back({{receiver, event.amount}, time + event.lifetime});
      }
    }
  }
  std::erase_if(queue_, [&](const Sent& event) { return event.due <= time; });
}

std::vector<Sighting> NaiveEvents::Lingering() const {
  std::vector<Sighting> sightings;
  for (const Live& live : live_) {
    if (model_.Exists(live.sighting.first)) sightings.push_back(live.sighting);
  }
  return sightings;
}

void NaiveEvents::Expire(double time) {
  std::erase_if(live_, [&](const Live& live) { return live.expiry <= time; });
}

}  // namespace kit::model
