#include "events/dispatcher.h"

#include <algorithm>
#include <utility>

#include "warren/detail/fields.h"
#include "world/world_state.h"

namespace warren::detail {

Dispatcher::Route& Dispatcher::RouteOf(const TypeInfo& type) {
  Route& route = routes_[type.id];
  if (route.type == nullptr) {
    route.type = &type;
    for (const SystemInstance* system : world_.systems.InOrder()) {
      if (!system->enabled) continue;
      // Within a system, the handler of the event itself goes before those of its bases.
      for (const TypeInfo* handled = &type; handled != nullptr; handled = handled->base) {
        const HandlerEntry* entry = system->HandlerOf(*handled);
        if (entry == nullptr) continue;
        route.handlers.push_back({system, entry->kernel, nullptr});
        route.changes_event = route.changes_event || entry->changes_event;
      }
    }
    if (route.changes_event) {
      route.original.emplace(type);
      route.copy.emplace(type);
    }
  }
  if (route.spans.size() < world_.storage.tables.Count()) AddNewTables(route);
  return route;
}

void Dispatcher::AddNewTables(Route& route) const {
  const Tables& tables = world_.storage.tables;
  for (auto id = static_cast<std::uint32_t>(route.spans.size()); id < tables.Count(); ++id) {
    const auto begin = static_cast<std::uint32_t>(route.by_table.size());
    for (Handler handler : route.handlers) {
      handler.match = handler.system->matcher->MatchOf(id);
      if (handler.match != nullptr) route.by_table.push_back(handler);
    }
    route.spans.push_back({begin, static_cast<std::uint32_t>(route.by_table.size())});
    if (route.spans.back().end == begin) continue;
    const auto place =
        std::partition_point(route.tables.begin(), route.tables.end(),
                             [&](const Table* other) { return VisitedBefore(*other, tables[id]); });
    route.tables.insert(place, &tables[id]);
  }
}

inline EventResult Dispatcher::Receive(const Route& route, Location location, void* event) {
  Outbox& outbox = world_.outbox;
  const HandlerSpan span = route.spans[location.Table()];
  const std::size_t row = location.Row();
  EventResult result = EventResult::Continue;
  void* terms[kMaxTerms];
  Batch batch = {.terms = terms,
                 .count = 1,
                 .outbox = &outbox,
                 .events = &outbox.event_handle,
                 .event = event,
                 .result = &result};
  for (std::uint32_t i = span.begin; i < span.end && result == EventResult::Continue; ++i) {
    const Handler& handler = route.by_table[i];
    const SystemInstance& system = *handler.system;
    batch.entities = handler.match->table->Handles() + row;
    if (world_.destruction.IsRequested(*batch.entities)) break;
    const bool any_hidden = world_.lifetimes.AnyHidden();
    if (!system.matcher->BindRow(*handler.match, row, any_hidden, terms)) continue;
    outbox.sender = &system.name;
    outbox.matcher = system.matcher.get();
    const std::uint64_t written = handler.kernel(batch) & system.watched_outputs;
    if (written != 0) {
      RecordWrites(*system.matcher, *handler.match, row, 1, written, world_.storage.now, outbox);
    }
    if (!outbox.retirements.empty()) world_.lifetimes.Retire(outbox.retirements);
    if (!outbox.destroys.empty()) world_.destruction.Request(outbox.destroys);
  }
  return result;
}

EventResult Dispatcher::ReceiveCopy(Route& route, Location location, void* original) {
  const HandlerSpan span = route.spans[location.Table()];
  if (span.begin == span.end) return EventResult::Continue;
  if (!route.changes_event) return Receive(route, location, original);
  Assign(*route.copy, {*route.type, original});
  return Receive(route, location, route.copy->Data());
}

void Dispatcher::Broadcast(Route& route, void* event) {
  const auto reach = [&](const RowRange& rows) {
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      const EventResult result = ReceiveCopy(route, Location(0, rows.table->id, row), event);
      if (result == EventResult::Stop || world_.Overflowing()) return false;
    }
    return true;
  };
  for (const Table* table : route.tables) {
    if (table->depth == kDepthCap) {
      const std::span<const RowRange> deep = world_.storage.tables.DeepOrder();
      static_cast<void>(std::all_of(deep.begin(), deep.end(), reach));
      return;
    }
    if (!reach({table, 0, table->size})) return;
  }
}

void Dispatcher::Linger(ConstView event, Entity target, EntityIndex above, std::uint32_t targets,
                        float lifetime) {
  const Entities& entities = world_.storage.entities;
  std::vector<Entity> receivers;
  if (target && (targets & ON_ENTITY) != 0) receivers.push_back(target);
  for (; above != 0 && (targets & ON_PARENTS) != 0; above = entities.ParentOf(above)) {
    receivers.push_back(entities.HandleOf(above));
  }
  if (target && (targets & ON_CHILDREN) != 0) {
    const EntityIndex top = IndexOf(target);
    for (EntityIndex below = entities.Next(top, top); below != 0;
         below = entities.Next(below, top)) {
      receivers.push_back(entities.HandleOf(below));
    }
  }
  world_.lingering.Add(
      {world_.TimeAfter(lifetime), targets == kEveryone, std::move(receivers), Value(event)});
}

bool Dispatcher::DeliverAlong(Route& route, void* event, Entity target, std::uint32_t targets,
                              float lifetime, bool expected) {
  const Entities& entities = world_.storage.entities;
  EntityIndex above = 0;
  if (entities.Exists(target)) {
    above = entities.ParentOf(IndexOf(target));
  } else if (targets != kEveryone) {
    // The last events of an entity that has just been destroyed still reach its ancestors.
    above = world_.destruction.LivingAncestorOf(target);
    if (above == 0) {
      if (expected) world_.Report(StaleEventTarget(*route.type, target), nullptr);
      return false;
    }
    target = Entity();
  }
  if (lifetime > 0) Linger({*route.type, event}, target, above, targets, lifetime);
  if (route.tables.empty()) return false;
  if (targets == kEveryone) {
    Broadcast(route, event);
    return false;
  }

  const bool downward = target && (targets & ON_CHILDREN) != 0;
  void* original = event;
  if (downward && route.changes_event) {
    Assign(*route.original, {*route.type, event});
    original = route.original->Data();
  }
  bool cancelled = false;
  const auto goes_on_after = [&](EntityIndex receiver) {
    const EventResult result = Receive(route, entities.LocationOf(receiver), event);
    cancelled = cancelled || result != EventResult::Continue;
    return result != EventResult::Stop;
  };
  if (target && (targets & ON_ENTITY) != 0 && !goes_on_after(IndexOf(target))) return true;
  for (; above != 0 && (targets & ON_PARENTS) != 0; above = entities.ParentOf(above)) {
    if (!goes_on_after(above)) return true;
  }
  if (!downward) return cancelled;
  const EntityIndex top = IndexOf(target);
  for (EntityIndex below = entities.Next(top, top); below != 0 && !world_.Overflowing();
       below = entities.Next(below, top)) {
    if (ReceiveCopy(route, entities.LocationOf(below), original) == EventResult::Stop) break;
  }
  return cancelled;
}

bool Dispatcher::Deliver(View event, Entity target, std::uint32_t targets, float lifetime,
                         bool expected) {
  const ActivityScope scope(world_, Activity::kSystem);
  return DeliverAlong(RouteOf(*event.type), event.data, target, targets, lifetime, expected);
}

void Dispatcher::DeliverToEntities(Route& route, const SegmentEntries& entries) {
  // Targets are looked up a group at a time, without branching on the result, so that the cache
  // misses overlap and the receivers that have no handler cost no misprediction.
  constexpr std::size_t kGroup = 128;
  const Entities& entities = world_.storage.entities;
  const HandlerSpan* spans = route.spans.data();
  std::size_t kept[kGroup];
  for (std::size_t first = 0; first < entries.Count() && !world_.Overflowing(); first += kGroup) {
    const std::size_t end = std::min(entries.Count(), first + kGroup);
    std::size_t count = 0;
    for (std::size_t i = first; i < end; ++i) {
      const Location location = entities.Locate(entries.Target(i));
      const HandlerSpan span = spans[location.Table()];
      kept[count] = i;
      count += static_cast<std::size_t>(span.begin != span.end) |
               static_cast<std::size_t>(location.Table() == 0);
    }
    for (std::size_t k = 0; k < count; ++k) {
      const Entity target = entries.Target(kept[k]);
      const Location location = entities.Locate(target);
      if (location.Table() != 0) {
        Receive(route, location, entries.Event(kept[k]));
      } else {
        DeliverAlong(route, entries.Event(kept[k]), target, ON_ENTITY, 0, true);
      }
    }
  }
}

void Dispatcher::Deliver(const EventQueue& queue) {
  const ActivityScope scope(world_, Activity::kSystem);
  Route* route = nullptr;
  for (const EventSegment* segment = queue.First(); segment != nullptr; segment = segment->next) {
    if (route == nullptr || route->type != segment->type) route = &RouteOf(*segment->type);
    const SegmentEntries entries(*segment);
    if (segment->targets == ON_ENTITY && segment->lifetime == 0) {
      DeliverToEntities(*route, entries);
      continue;
    }
    for (std::size_t i = 0; i < entries.Count() && !world_.Overflowing(); ++i) {
      DeliverAlong(*route, entries.Event(i), entries.Target(i), segment->targets, segment->lifetime,
                   true);
    }
  }
}

}  // namespace warren::detail
