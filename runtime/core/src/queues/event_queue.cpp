#include "queues/event_queue.h"

#include <cstring>

namespace warren::detail {

EventSegment& EventQueue::Open(const TypeInfo& type, std::uint32_t targets, float lifetime,
                               double due) {
  Close();
  const std::size_t stride = EventStride(type.layout.size, type.layout.alignment);
  std::byte* entries = nullptr;
  EventSegment& segment = segments_.Push(stride, EventOffset(type.layout.alignment), entries);
  segment = {.type = &type,
             .targets = targets,
             .lifetime = lifetime,
             .due = due,
             .begin = entries,
             .end = entries,
             .limit = lifetime != 0 || due != 0 ? entries + stride : segments_.Limit()};
  open_ = &segment;
  return segment;
}

View AppendCopy(EventSegment& segment, Entity entity, ConstView event) {
  const TypeInfo& type = *event.type;
  void* copy = segment.end + EventOffset(type.layout.alignment);
  if (type.layout.lifetime != nullptr) {
    type.layout.lifetime->copy_construct(type, copy, event.data);
  } else {
    std::memcpy(copy, event.data, type.layout.size);
  }
  new (segment.end) Entity(entity);
  segment.end += EventStride(type.layout.size, type.layout.alignment);
  return {type, copy};
}

View EventQueue::Push(Entity entity, ConstView event) {
  return AppendCopy(Open(*event.type, ON_ENTITY, 0, 0), entity, event);
}

void EventQueue::Close() {
  if (open_ != &closed_) segments_.EndPayloadAt(open_->end);
  open_ = &closed_;
}

void EventQueue::Take(EventQueue& other) {
  if (other.Empty()) return;
  Close();
  other.Close();
  segments_.Take(other.segments_);
}

void EventQueue::Assign(const EventQueue& other) {
  Clear();
  const EventSegment* copied = nullptr;
  other.ForEach([&](const EventSegment& segment, Entity target, ConstView event) {
    const std::size_t stride = EventStride(event.type->layout.size, event.type->layout.alignment);
    if (std::exchange(copied, &segment) != &segment ||
        static_cast<std::size_t>(open_->limit - open_->end) < stride) {
      Open(*segment.type, segment.targets, segment.lifetime, segment.due).epoch = segment.epoch;
    }
    AppendCopy(*open_, target, event);
  });
  Close();
}

void EventQueue::Clear() {
  for (const EventSegment* segment = First(); segment != nullptr; segment = segment->next) {
    const LifetimeOps* lifetime = segment->type->layout.lifetime;
    if (lifetime == nullptr) continue;
    const SegmentEntries entries(*segment);
    for (std::size_t i = 0; i < entries.Count(); ++i) {
      lifetime->destroy(*segment->type, entries.Event(i));
    }
  }
  open_ = &closed_;
  segments_.Clear();
}

}  // namespace warren::detail
