#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "events/event_queue.h"
#include "storage/entities.h"
#include "warren/lingering.h"

namespace warren::detail {

struct DelayedEvent {
  Entity target;
  std::uint32_t targets;
  float lifetime;
  Value event;
};

/// Whether an event is for everyone, or for some part of the family of an entity that is alive.
inline bool IsAddressed(const Entities& entities, Entity target, std::uint32_t targets) {
  return targets == kEveryone || (targets != 0 && entities.Exists(target));
}

/// Events that wait for their time. One whose target is destroyed reaches nobody.
class DelayedEvents {
 public:
  void Add(double due, DelayedEvent event) { events_.emplace(due, std::move(event)); }
  bool AnyDue(double time) const { return !events_.empty() && events_.begin()->first <= time; }
  DelayedEvent TakeFirst() { return std::move(events_.extract(events_.begin()).mapped()); }
  /// Frees those whose targets are gone, often enough that they take constant memory.
  void Tidy(const Entities& entities);
  void Clear() { events_.clear(); }
  /// By due time, and then oldest first.
  const std::multimap<double, DelayedEvent>& All() const { return events_; }

 private:
  std::multimap<double, DelayedEvent> events_;
  /// How many `Tidy` last kept.
  std::size_t kept_ = 0;
};

/// Events that have been delivered, until their lifetime runs out or their last receiver goes.
class LingeringEvents {
 public:
  struct Record {
    double expiry;
    bool broadcast;
    /// Some may have been destroyed.
    std::vector<Entity> receivers;
    Value event;
  };

  /// What `Lingering<E>` reads for one `E`.
  struct Index {
    const TypeInfo* type = nullptr;
    std::vector<const void*> broadcast = {};
    /// Side by side, sorted by receiver and then oldest first.
    std::vector<std::uint64_t> receivers = {};
    std::vector<const void*> targeted = {};
  };

  explicit LingeringEvents(const Entities& entities) : entities_(entities) {}

  /// It lasts as long as this object.
  Index& IndexFor(const TypeInfo& type);

  void Add(Record record);
  /// Drops those that end at `time` or before, and those that have no receiver left.
  void Expire(double time);
  /// Brings the indexes up to date.
  void Refresh() {
    if (stale_) Rebuild();
  }
  const std::vector<Record>& Records() const { return records_; }

 private:
  void Rebuild();

  const Entities& entities_;
  std::vector<Record> records_;
  std::deque<Index> indexes_;
  std::vector<std::pair<std::uint64_t, std::size_t>> sorted_;
  bool stale_ = false;
};

/// Whether `type` is `base` or extends it.
bool IsOrExtends(const TypeInfo& type, const TypeInfo& base);

}  // namespace warren::detail
