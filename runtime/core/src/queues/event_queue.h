#pragma once

#include <cstddef>
#include <cstdint>

#include "queues/arena.h"
#include "warren/events.h"
#include "warren/value.h"

namespace warren::detail {

/// The entries of a segment, by position.
class SegmentEntries {
 public:
  explicit SegmentEntries(const EventSegment& segment)
      : begin_(segment.begin),
        offset_(EventOffset(segment.type->layout.alignment)),
        stride_(EventStride(segment.type->layout.size, segment.type->layout.alignment)),
        count_(static_cast<std::size_t>(segment.end - segment.begin) / stride_) {}

  std::size_t Count() const { return count_; }
  Entity Target(std::size_t i) const { return *reinterpret_cast<Entity*>(begin_ + i * stride_); }
  void* Event(std::size_t i) const { return begin_ + i * stride_ + offset_; }

 private:
  std::byte* begin_;
  std::size_t offset_;
  std::size_t stride_;
  std::size_t count_;
};

/// Fills the entry that a new segment has room for, and returns the copy.
View AppendCopy(EventSegment& segment, Entity entity, ConstView event);

/// Events, first in, first out. Neighbours that are sent alike share a segment.
class EventQueue {
 public:
  explicit EventQueue(ChunkPool& pool) : segments_(pool) {}
  EventQueue(const EventQueue&) = delete;
  EventQueue& operator=(const EventQueue&) = delete;
  ~EventQueue() { Clear(); }

  bool Empty() const { return segments_.Empty(); }
  const EventSegment* First() const { return segments_.First(); }
  const EventSegment* Last() const { return segments_.Last(); }
  /// Calls `visit(segment, target, event)` for each, in order.
  template <class Visit>
  void ForEach(const Visit& visit) const {
    for (const EventSegment* segment = First(); segment != nullptr; segment = segment->next) {
      const SegmentEntries entries(*segment);
      for (std::size_t i = 0; i < entries.Count(); ++i) {
        visit(*segment, entries.Target(i), ConstView(*segment->type, entries.Event(i)));
      }
    }
  }
  /// The segment that takes more entries. It has no type when there is none.
  EventSegment* const* OpenSegment() const { return &open_; }

  /// Starts a segment with room for an entry. One with a lifetime or a due time takes only that
  /// one.
  EventSegment& Open(const TypeInfo& type, std::uint32_t targets, float lifetime, double due);
  /// Queues a copy of `event` to one entity, and returns the copy.
  View Push(Entity entity, ConstView event);
  /// Moves every event of `other` to the end of this queue.
  void Take(EventQueue& other);
  /// Makes this a copy of `other`.
  void Assign(const EventQueue& other);
  /// Makes the next event start a segment.
  void Close();
  void CloseUnlessFrom(const std::string* sender) {
    if (open_->sender != sender) Close();
  }
  void Clear();

 private:
  RecordQueue<EventSegment> segments_;
  EventSegment closed_;
  EventSegment* open_ = &closed_;
};

}  // namespace warren::detail
