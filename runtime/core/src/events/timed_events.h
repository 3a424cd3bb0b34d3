#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <vector>

#include "events/event_queue.h"
#include "warren/detail/world_index.h"
#include "warren/lingering.h"

namespace warren::detail {

struct DelayedEvent {
  Entity target;
  std::uint32_t targets;
  float lifetime;
  Value event;
};

/// Events that wait for their time, by due time and then oldest first.
using DelayedEvents = std::multimap<double, DelayedEvent>;

/// Events that have been delivered and whose lifetime has not run out.
class LingeringEvents {
 public:
  struct Record {
    double expiry;
    bool broadcast;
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

  /// It lasts as long as this object.
  Index& IndexFor(const TypeInfo& type);

  void Add(Record record);
  /// Drops those that end at `time` or before.
  void Expire(double time);
  /// Brings the indexes up to date.
  void Refresh() {
    if (stale_) Rebuild();
  }
  const std::vector<Record>& Records() const { return records_; }

 private:
  void Rebuild();

  std::vector<Record> records_;
  std::deque<Index> indexes_;
  std::vector<std::pair<std::uint64_t, std::size_t>> sorted_;
  bool stale_ = false;
};

/// Whether `type` is `base` or extends it.
bool IsOrExtends(const TypeInfo& type, const TypeInfo& base);

}  // namespace warren::detail
