#pragma once

#include <cstdint>
#include <vector>

#include "core/model/witness.h"

namespace kit::model {

/// The specification of what happens to `Damage` events under the witness's handlers.
class NaiveEvents {
 public:
  struct Sent {
    Entity target;
    std::uint32_t targets;
    int amount;
    double due = 0;
    float lifetime = 0;
    bool delayed = false;
  };

  explicit NaiveEvents(const NaiveWorld& model) : model_(model) {}

  void Queue(const Sent& event) { queue_.push_back(event); }
  /// Delivers what is due, and appends what each receiver takes to `taken`.
  void DeliverDue(double time, std::vector<Sighting>& taken);
  warren::Delivery<Events::Damage> Deliver(const Sent& event, std::vector<Sighting>& taken) const;

  std::vector<Sighting> Lingering() const;
  void Expire(double time);
  void Rename(const Renaming& renaming) {
    for (Sent& event : queue_) renaming.Apply(event.target);
    for (Live& live : live_) renaming.Apply(live.sighting.first);
  }

 private:
  struct Live {
    Sighting sighting;
    double expiry;
  };

  /// The receivers of an event: the entity and its ancestors, or its descendants.
  std::vector<Entity> Upward(const Sent& event) const;
  std::vector<Entity> Downward(const Sent& event) const;
  warren::EventResult Receive(Entity entity, int& amount, std::vector<Sighting>& taken) const;

  const NaiveWorld& model_;
  std::vector<Sent> queue_;
  std::vector<Live> live_;
};

}  // namespace kit::model
