#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/sweep.h"
#include "queues/event_queue.h"
#include "store/storage.h"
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
  using Visit = FunctionRef<void(double due, const DelayedEvent&)>;

  void Add(double due, DelayedEvent event);
  bool AnyDue(double time) const {
    return !events_.empty() && events_.begin()->first.first <= time;
  }
  DelayedEvent TakeFirst();
  /// Frees those whose targets are gone, often enough that they take constant memory.
  void Tidy(const Storage& storage);
  void Clear() { *this = {}; }
  /// By due time, and then oldest first: all of them, or those for some entities.
  void ForEach(Visit visit) const;
  void ForEachTo(std::span<const Entity> targets, Visit visit) const;

 private:
  /// The due time, and a number that rises.
  using Key = std::pair<double, std::uint64_t>;

  std::map<Key, DelayedEvent> events_;
  std::set<std::pair<std::uint64_t, Key>> by_target_;
  std::uint64_t added_ = 0;
  SweepTimer sweeps_;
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
  using Visit = FunctionRef<void(const Record&)>;

  /// What `Lingering<E>` reads for one `E`. Each list is oldest first.
  struct Index {
    const TypeInfo* type = nullptr;
    std::vector<const void*> broadcast = {};
    std::unordered_map<Entity, std::vector<const void*>> targeted = {};
  };

  /// What a system's `Erase` or `Ignore` asks for.
  struct Ending {
    const void* event;
    bool at_once;
  };

  explicit LingeringEvents(Storage& storage) : storage_(storage) {}

  /// It lasts as long as this object.
  const Index& IndexFor(const TypeInfo& type);

  void Add(Record record);
  /// Drops those that end at `time` or before, and those that have no receiver left.
  void Expire(double time);
  /// Has them end now, or by `time`, and empties the list. No system may be running.
  void EndEarly(std::vector<Ending>& endings, double time);
  void Clear();
  /// Adds the newest to the indexes.
  void Refresh() {
    if (indexed_ != added_) IndexNewest();
  }
  /// Oldest first: all of them, or those that reached some entities.
  void ForEach(Visit visit) const;
  void ForEachTo(std::span<const Entity> receivers, Visit visit) const;

 private:
  struct Kept {
    Record record;
    std::size_t living = 0;
    bool ended = false;
  };

  static void AddTo(Index& index, const Record& record, const Entities& entities);
  void IndexNewest();
  void ForgetReceiver(Entity receiver);
  void End(std::uint64_t number);
  void EraseEnded();

  Storage& storage_;
  /// By a number that rises from 1.
  std::map<std::uint64_t, Kept> records_;
  std::set<std::pair<double, std::uint64_t>> by_expiry_;
  std::unordered_map<Entity, std::vector<std::uint64_t>> by_receiver_;
  std::unordered_map<const void*, std::uint64_t> by_value_;
  /// Follows destruction while there is a receiver.
  std::optional<Feed> destroyed_;
  std::deque<Index> indexes_;
  std::uint64_t added_ = 0;
  std::uint64_t indexed_ = 0;
  std::vector<std::uint64_t> ended_;
};

/// Whether `type` is `base` or extends it.
bool IsOrExtends(const TypeInfo& type, const TypeInfo& base);

}  // namespace warren::detail
