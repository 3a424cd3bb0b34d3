#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "queues/event_queue.h"
#include "systems/system_context.h"

namespace warren::detail {

/// Delivers events to handlers. The world's structure does not change while it works.
class Dispatcher final : TableListener {
 public:
  explicit Dispatcher(const SystemContext& world);
  Dispatcher(const Dispatcher&) = delete;
  Dispatcher& operator=(const Dispatcher&) = delete;
  ~Dispatcher() { world_.storage.StopListening(*this); }

  /// Delivers a queue's events in order, stopping early when the sync point overflows.
  void Deliver(const EventQueue& queue);
  /// Delivers one event, which handlers may change, to everyone or a living target. Returns whether
  /// the entity or one of its ancestors cancelled it.
  bool Deliver(View event, Entity target, std::uint32_t targets, float lifetime);

 private:
  struct Handler {
    const SystemInstance* system;
    Kernel kernel;
    const Match* match;
    int priority;
  };
  struct HandlerSpan {
    std::uint32_t begin;
    std::uint32_t end;
    /// A column that the first of them uses, to fetch ahead.
    const Column* used;
    /// Whether there are any, or this is the table of stale handles.
    bool needs_a_look;
  };
  /// The handlers of one type of event.
  struct Route {
    const TypeInfo* type = nullptr;
    /// By priority and then in system order, without a match.
    std::vector<Handler> handlers = {};
    /// By table id, the part of `by_table` whose inputs may match there.
    std::vector<HandlerSpan> spans = {};
    std::vector<Handler> by_table = {};
    /// The tables that are newer than those.
    std::vector<std::uint32_t> new_tables = {};
    bool changes_event = false;
    /// Where handlers that change the event get their copies from, and put them.
    std::optional<Value> original = {};
    std::optional<Value> copy = {};
  };

  Route& RouteOf(const TypeInfo& type);
  static void AddTable(Route& route, std::uint32_t id);
  void OnNewTable(const Table& table) override;
  void OnDroppedTables(std::span<const Table* const> /*tables*/) override { routes_.clear(); }
  void DeliverToEntities(Route& route, const EventSegment& segment);
  bool DeliverAlong(Route& route, void* event, Entity target, std::uint32_t targets, float lifetime,
                    std::uint64_t epoch);
  void Broadcast(Route& route, void* event);
  void Linger(ConstView event, Entity target, EntityIndex above, std::uint32_t targets,
              float lifetime);
  Zone ZoneOf(const SystemInstance& system) const;
  EventResult Receive(const Route& route, Entity entity, Location location, void* event);
  EventResult ReceiveCopy(Route& route, Entity entity, void* original);

  const SystemContext world_;
  std::unordered_map<TypeId, Route> routes_;
  /// `SystemSet::Version` when the routes were made.
  std::size_t version_ = 0;

  // What the current handler is called with. No handler can start another delivery.
  Batch batch_;
  void* terms_[kMaxTerms] = {};
  Entity receiver_;
  const std::string* sender_ = nullptr;
  EventResult result_ = EventResult::Continue;
};

}  // namespace warren::detail
