#include "systems/dispatcher.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "warren/detail/compiler.h"
#include "warren/fields.h"

namespace warren::detail {
namespace {

const Column kNoColumn = {};

}  // namespace

Dispatcher::Dispatcher(const SystemContext& world)
    : world_(world),
      batch_{.terms = terms_,
             .entities = &receiver_,
             .count = 1,
             .outbox = &world.queues.outbox,
             .events = &world.queues.outbox.event_handle,
             .result = &result_} {
  world.storage.Listen(*this);
}

void Dispatcher::OnNewTable(const Table& table) {
  for (auto& [id, route] : routes_) route.new_tables.push_back(table.id);
}

Dispatcher::Route& Dispatcher::RouteOf(const TypeInfo& type) {
  if (std::exchange(version_, world_.systems.Version()) != world_.systems.Version())
    routes_.clear();
  world_.systems.RefreshFollowed();
  Route& route = routes_[type.id];
  if (route.type == nullptr) {
    route.type = &type;
    for (const SystemInstance* system : world_.systems.InOrder()) {
      if (!system->enabled) continue;
      const auto add = [&](const HandlerEntry* entry) {
        if (entry == nullptr) return;
        route.handlers.push_back({system, entry->kernel, nullptr,
                                  entry->has_priority ? entry->priority : system->category});
        route.changes_event = route.changes_event || entry->changes_event;
      };
      // Within a system, the handler of the event itself goes before those of its bases.
      for (const TypeInfo* handled = &type; handled != nullptr; handled = handled->base) {
        add(system->HandlerOf(handled));
      }
      add(system->HandlerOf(nullptr));
    }
    std::ranges::stable_sort(route.handlers, {}, &Handler::priority);
    if (route.changes_event) {
      route.original.emplace(type);
      route.copy.emplace(type);
    }
    AddTable(route, 0);
    world_.storage.GetTables().ForEach([&](const Table& table) { AddTable(route, table.id); });
  }
  for (const std::uint32_t id : route.new_tables) AddTable(route, id);
  route.new_tables.clear();
  batch_.event_type = &type;
  return route;
}

void Dispatcher::AddTable(Route& route, std::uint32_t id) {
  const auto begin = static_cast<std::uint32_t>(route.by_table.size());
  for (Handler handler : route.handlers) {
    handler.match = handler.system->matcher->MatchOf(id);
    if (handler.match != nullptr) route.by_table.push_back(handler);
  }
  if (id >= route.spans.size()) route.spans.resize(id + 1);
  HandlerSpan& span = route.spans[id] = {begin, static_cast<std::uint32_t>(route.by_table.size()),
                                         &kNoColumn, route.by_table.size() != begin || id == 0};
  if (span.end == begin) return;
  for (const Binding& binding : route.by_table[begin].match->bindings) {
    if (binding.column != nullptr && binding.stride != 0) span.used = binding.column;
  }
}

Zone Dispatcher::ZoneOf(const SystemInstance& system) const {
  return {.kind = Zone::Kind::kHandler,
          .owner = system.name,
          .function = "OnEvent",
          .type = batch_.event_type,
          .entity = receiver_,
          .event = batch_.event,
          .sender = sender_ != nullptr ? *sender_ : std::string_view()};
}

WARREN_GNU(always_inline)
inline EventResult Dispatcher::Receive(const Route& route, Entity entity, Location location,
                                       void* event) {
  const SystemContext& world = world_;
  Outbox& outbox = world.queues.outbox;
  const HandlerSpan& span = route.spans[location.Table()];
  const std::size_t row = location.Row();
  receiver_ = entity;
  batch_.event = event;
  result_ = EventResult::Continue;
  const Handler* const end = route.by_table.data() + span.end;
  for (const Handler* handler = route.by_table.data() + span.begin; handler != end; ++handler) {
    if (world.queues.destruction.IsRequested(entity)) break;
    const SystemInstance& system = *handler->system;
    const Matcher& matcher = *system.matcher;
    system.Prepare(Matcher::Use::kCall);
    if (!matcher.BindRow(*handler->match, row, world.lifetimes.AnyHidden(), terms_)) continue;
    outbox.sender = &system.name;
    outbox.matcher = &matcher;
    batch_.followed = system.followed_outputs;
    const auto describe = [&] { return ZoneOf(system); };
    world.Obey(system, describe, [&] { handler->kernel(batch_); });
    if (!outbox.destroys.empty()) world.queues.destruction.Request(outbox.destroys);
    if (result_ != EventResult::Continue) break;
  }
  return result_;
}

EventResult Dispatcher::ReceiveCopy(Route& route, Entity entity, void* original) {
  const Location location = world_.storage.GetEntities().Locate(entity);
  const HandlerSpan& span = route.spans[location.Table()];
  if (span.begin == span.end) return EventResult::Continue;
  if (route.changes_event) Assign(*route.copy, {*route.type, original});
  return Receive(route, entity, location, route.changes_event ? route.copy->Data() : original);
}

void Dispatcher::Broadcast(Route& route, void* event) {
  const auto reach = [&](const RowRange& rows) {
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      const EventResult result = ReceiveCopy(route, rows.table->Handles()[row], event);
      if (result == EventResult::Stop || world_.queues.Overflowing()) return false;
    }
    return true;
  };
  for (const Table* table : world_.storage.GetTables().Occupied()) {
    if (!route.spans[table->id].needs_a_look) continue;
    if (table->depth == kDepthCap) {
      const std::span<const RowRange> deep = world_.storage.GetTables().DeepOrder();
      static_cast<void>(std::all_of(deep.begin(), deep.end(), reach));
      return;
    }
    if (!reach({table, 0, table->size})) return;
  }
}

void Dispatcher::Linger(ConstView event, Entity target, EntityIndex above, std::uint32_t targets,
                        float lifetime) {
  const Entities& entities = world_.storage.GetEntities();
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
  world_.queues.lingering.Add({world_.context.TimeAfter(lifetime), targets == kEveryone,
                               std::move(receivers), Value(event)});
}

bool Dispatcher::DeliverAlong(Route& route, void* event, Entity target, std::uint32_t targets,
                              float lifetime, std::uint64_t epoch) {
  const Entities& entities = world_.storage.GetEntities();
  EntityIndex above = 0;
  if (entities.Exists(target)) {
    above = entities.ParentOf(IndexOf(target));
  } else if (targets != kEveryone) {
    // The last events of an entity that has just been destroyed still reach its ancestors.
    above = world_.queues.destruction.LivingAncestorOf(target, epoch);
    if (above == 0) {
      world_.context.Report(StaleEventTarget(*route.type, target), nullptr);
      return false;
    }
    target = Entity();
  }
  if (lifetime > 0) Linger({*route.type, event}, target, above, targets, lifetime);
  if (route.by_table.empty()) return false;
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
    const EventResult result =
        Receive(route, entities.HandleOf(receiver), entities.LocationOf(receiver), event);
    cancelled = cancelled || result != EventResult::Continue;
    return result != EventResult::Stop;
  };
  if (target && (targets & ON_ENTITY) != 0 && !goes_on_after(IndexOf(target))) return true;
  for (; above != 0 && (targets & ON_PARENTS) != 0; above = entities.ParentOf(above)) {
    if (!goes_on_after(above)) return true;
  }
  if (!downward) return cancelled;
  const EntityIndex top = IndexOf(target);
  for (EntityIndex below = entities.Next(top, top); below != 0 && !world_.queues.Overflowing();
       below = entities.Next(below, top)) {
    if (ReceiveCopy(route, entities.HandleOf(below), original) == EventResult::Stop) break;
  }
  return cancelled;
}

bool Dispatcher::Deliver(View event, Entity target, std::uint32_t targets, float lifetime) {
  const ActivityScope scope(world_.context, Activity::kSystem);
  sender_ = nullptr;
  return DeliverAlong(RouteOf(*event.type), event.data, target, targets, lifetime, 0);
}

void Dispatcher::DeliverToEntities(Route& route, const EventSegment& segment) {
  // Targets are looked up a group at a time, without branching on the result, so that the cache
  // misses overlap and the receivers that have no handler cost no misprediction.
  constexpr std::size_t kGroup = 64;
  const SegmentEntries entries(segment);
  const Entities& entities = world_.storage.GetEntities();
  const HandlerSpan* spans = route.spans.data();
  Location locations[kGroup];
  for (std::size_t first = 0; first < entries.Count() && !world_.queues.Overflowing();
       first += kGroup) {
    const std::size_t count = std::min(entries.Count() - first, kGroup);
    const std::size_t ahead = std::min(entries.Count() - first - count, kGroup);
    std::uint64_t wanted = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const Location location = locations[i] = entities.Locate(entries.Target(first + i));
      const HandlerSpan& span = spans[location.Table()];
      Prefetch(span.used->At(location.Row()));
      entities.PrefetchLocation(entries.Target(first + ahead + i));
      wanted |= std::uint64_t{span.needs_a_look} << i;
    }
    for (; wanted != 0; wanted &= wanted - 1) {
      const auto i = static_cast<std::size_t>(std::countr_zero(wanted));
      const Entity target = entries.Target(first + i);
      if (locations[i].Table() != 0) [[likely]] {
        Receive(route, target, locations[i], entries.Event(first + i));
      } else {
        DeliverAlong(route, entries.Event(first + i), target, ON_ENTITY, 0, segment.epoch);
      }
    }
  }
}

void Dispatcher::Deliver(const EventQueue& queue) {
  const ActivityScope scope(world_.context, Activity::kSystem);
  Route* route = nullptr;
  for (const EventSegment* segment = queue.First(); segment != nullptr; segment = segment->next) {
    if (route == nullptr || route->type != segment->type) route = &RouteOf(*segment->type);
    sender_ = segment->sender;
    if (segment->targets == ON_ENTITY && segment->lifetime == 0) {
      DeliverToEntities(*route, *segment);
      continue;
    }
    const SegmentEntries entries(*segment);
    for (std::size_t i = 0; i < entries.Count() && !world_.queues.Overflowing(); ++i) {
      DeliverAlong(*route, entries.Event(i), entries.Target(i), segment->targets, segment->lifetime,
                   segment->epoch);
    }
  }
}

}  // namespace warren::detail
