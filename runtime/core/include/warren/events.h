#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>

#include "warren/detail/term_spec.h"
#include "warren/value.h"

namespace warren {

/// Who receives an event. Combine them with `|`.
enum EventTarget : std::uint32_t {
  ON_ENTITY = 1,
  /// All its ancestors, nearest first.
  ON_PARENTS = 2,
  /// All its descendants, parents first.
  ON_CHILDREN = 4,
};

/// In place of those, the targets of an event for every entity.
inline constexpr std::uint32_t kEveryone = 1U << 31U;

/// What a handler that takes `E&` returns.
enum class EventResult : std::uint8_t {
  Continue,
  /// Skips this receiver's remaining handlers.
  Cancel,
  /// Also skips the remaining receivers.
  Stop,
};

/// In seconds of world time.
struct EventTiming {
  float delay = 0;
  /// How long `Lingering<E>` shows the event once it has been delivered.
  float lifetime = 0;
};

/// Where a network event goes.
struct NetworkRouting {
  /// Whether this world receives it too.
  bool locally = true;
  /// On a server, the only client that is sent it. 0 is every client.
  std::uint32_t client = 0;
};

/// A handler that takes `const AnyEvent&` receives every event, after its system's other handlers.
struct AnyEvent : ConstView {};

namespace detail {

struct Outbox;

template <class E>
View EventView(E& event) {
  return {EventInfo<E>(), &event};
}
inline View EventView(Value& event) { return event; }

/// Queued events of one type and one set of targets. Each entry is an `Entity`, then the event.
struct EventSegment {
  EventSegment* next = nullptr;
  const TypeInfo* type = nullptr;
  std::uint32_t targets = 0;
  float lifetime = 0;
  double due = 0;
  /// `Destruction::Epoch` when the events were sent.
  std::uint64_t epoch = 0;
  /// The system that sent the first. While the world is profiled, it sent them all.
  const std::string* sender = nullptr;
  std::byte* begin = nullptr;
  std::byte* end = nullptr;
  std::byte* limit = nullptr;
};

constexpr std::size_t EventOffset(std::size_t alignment) {
  return AlignUp(sizeof(Entity), alignment);
}
constexpr std::size_t EventStride(std::size_t size, std::size_t alignment) {
  return AlignUp(EventOffset(alignment) + size, EventOffset(alignment));
}

}  // namespace detail

/// Queues events for the next sync point. Faults go to the world's diagnostic handler. An event
/// whose type is chosen at run time is given as a `Value`.
class EventManager {
 public:
  EventManager(const EventManager&) = delete;
  EventManager& operator=(const EventManager&) = delete;

  /// Queues `event` to `entity`, its ancestors or its descendants.
  template <class E>
  void RegisterEventWithEntity(Entity entity, const E& event, std::uint32_t targets = ON_ENTITY,
                               EventTiming timing = {}) {
    Queue(entity, event, targets & (ON_ENTITY | ON_PARENTS | ON_CHILDREN), timing);
  }

  /// Queues `event` to every entity.
  template <class E>
  void RegisterEvent(const E& event, EventTiming timing = {}) {
    Queue(Entity(), event, kEveryone, timing);
  }

  /// As the two above, and also sends the event from a server to its clients, or from a client to
  /// its server. A world with no network sends nothing.
  template <class E>
  void RegisterNetworkEventWithEntity(Entity entity, const E& event,
                                      std::uint32_t targets = ON_ENTITY,
                                      NetworkRouting routing = {}) {
    if (routing.locally) RegisterEventWithEntity(entity, event, targets);
    QueueRemote(entity, event, targets & (ON_ENTITY | ON_PARENTS | ON_CHILDREN), routing.client);
  }
  template <class E>
  void RegisterNetworkEvent(const E& event, NetworkRouting routing = {}) {
    if (routing.locally) RegisterEvent(event);
    QueueRemote(Entity(), event, kEveryone, routing.client);
  }

 private:
  friend struct detail::Outbox;
  EventManager(detail::Outbox* outbox, detail::EventSegment* const* open)
      : outbox_(outbox), open_(open) {}

  template <class E>
  void Queue(Entity entity, const E& event, std::uint32_t targets, EventTiming timing) {
    constexpr std::size_t kStride = detail::EventStride(sizeof(E), alignof(E));
    const TypeInfo& type = detail::EventInfo<E>();
    detail::EventSegment* segment = *open_;
    if (segment->type != &type || segment->targets != targets || timing.delay != 0 ||
        timing.lifetime != 0 || static_cast<std::size_t>(segment->limit - segment->end) < kStride) {
      segment = Open(type, targets, timing);
      if (segment == nullptr) return;
    }
    std::byte* entry = segment->end;
    new (entry + detail::EventOffset(alignof(E))) E(event);
    new (entry) Entity(entity);
    segment->end = entry + kStride;
  }

  void Queue(Entity entity, const Value& event, std::uint32_t targets, EventTiming timing);
  void QueueRemote(Entity entity, ConstView event, std::uint32_t targets, std::uint32_t client);

  /// A new segment with room for one entry, or null after a diagnostic.
  detail::EventSegment* Open(const TypeInfo& type, std::uint32_t targets, EventTiming timing);

  detail::Outbox* outbox_;
  detail::EventSegment* const* open_;
};

/// What `World::SendNow` returns.
template <class E>
struct Delivery {
  /// As the handlers of the entity and its ancestors left it.
  E event;
  /// Whether one of them returned `Cancel` or `Stop`.
  bool cancelled = false;
};

}  // namespace warren
