// The calls of World that concern the whole of it: its life, its systems and events.

#include "warren/world.h"

#include "frame/sync.h"
#include "matching/query_parser.h"
#include "matching/query_state.h"
#include "systems/explain.h"
#include "warren/profiler.h"
#include "world/world_state.h"

namespace warren {

using detail::Activity;

World::World(WorldOptions options) : World(std::move(options), nullptr) { state_->systems.Start(); }

World::World(WorldOptions options, std::nullptr_t /*unstarted*/)
    : state_(std::make_unique<detail::WorldState>(*this, index_, std::move(options))) {
  detail::AddCoreExtensions(*this);
  state_->extensions.Load(state_->modules);
}

World::~World() {
  state_->context.host = nullptr;
  for (const std::weak_ptr<Profiler>& attached : std::exchange(state_->context.profilers, {})) {
    if (const std::shared_ptr<Profiler> profiler = attached.lock()) profiler->OnWorldEnd();
  }
  // Whatever the observers captured may be gone already.
  state_->editor.hooks.SilenceObservers();
  const detail::ActivityScope scope(state_->context, Activity::kCallback);
  // It makes no list of the entities, since memory may have run out.
  const detail::Entities& entities = state_->storage.GetEntities();
  for (detail::EntityIndex entity = entities.FirstLeaf(detail::kRootIndex); entity != 0;
       entity = entities.NextChildrenFirst(entity, detail::kRootIndex)) {
    state_->editor.hooks.Dismiss(std::span(&entity, 1));
  }
  // The destructor of a RuntimeData may still use the world, so it goes while that is whole.
  state_->storage.Clear();
  state_->extensions.Clear();
  state_->queues.Clear();
  state_->context.exceptions.ReportAll();
}

const Status& World::StartupStatus() const { return state_->startup; }

const Schema& World::GetSchema() const { return state_->schema; }

void World::Report(const Status& faults) const {
  state_->context.Report(faults, state_->context.sender);
}

Random World::RandomOf(Entity entity) { return {&state_->random, entity}; }

double World::Time() const { return state_->context.time; }

EventManager& World::Events() {
  return state_->queues.OutboxFor("Events", "an EventManagerHandle input").event_api;
}

Commands& World::GetCommands() {
  return state_->queues.OutboxFor("GetCommands", "a Commands output").command_api;
}

Result<bool> World::Deliver(Entity entity, View event, std::uint32_t targets) {
  WARREN_HOST_CALL(state_->context, kSendNow, .entity = entity, .type = event.type,
                   .value = event.data, .number = targets);
  if (state_->context.IsFree()) state_->sync.SettleLinks();
  if (!state_->context.CanChange(entity)) return state_->context.Refuse("SendNow", entity);
  if (const Status known = state_->context.CheckEvent(*event.type); !known)
    return state_->context.Fail(known);
  state_->queues.destruction.Request(state_->queues.outbox.destroys);
  state_->extensions.Notify(&Extension::BeforeHandlers);
  state_->sync.DeliverInitializers();
  const bool cancelled = state_->dispatcher.Deliver(
      event, entity, targets & (ON_ENTITY | ON_PARENTS | ON_CHILDREN), 0);
  state_->context.exceptions.Rethrow();
  return cancelled;
}

Status World::SetSystemEnabled(std::string_view name, bool enabled) {
  WARREN_HOST_CALL(state_->context, kSetSystemEnabled, .name = name, .flag = enabled);
  if (!state_->context.CanChange(Root())) return state_->context.Refuse("SetSystemEnabled", Root());
  return state_->context.Fail(state_->systems.SetEnabled(name, enabled));
}

bool World::IsSystemEnabled(std::string_view name) const {
  const Result<std::size_t> place = detail::FindSystem(state_->systems.InOrder(), name);
  return place && state_->systems.IsEnabled(*state_->systems.InOrder()[*place]);
}

Status World::ReplaceSystem(std::string_view name, std::string_view replacement) {
  WARREN_HOST_CALL(state_->context, kReplaceSystem, .name = name, .text = replacement);
  if (!state_->context.CanChange(Root())) return state_->context.Refuse("ReplaceSystem", Root());
  return state_->context.Fail(state_->systems.Replace(name, replacement));
}

std::vector<SystemVerdict> World::Explain(Entity entity) const {
  if (!Exists(entity)) return {};
  if (state_->context.CurrentActivity() != Activity::kSystem) {
    for (detail::ReferenceIndex& link : state_->links.All())
      state_->links.CatchUp(link, detail::Moment::kOpen);
    state_->storage.RepairLinks();
  }
  return detail::Explain(state_->systems, detail::IndexOf(entity));
}

std::vector<Ambiguity> World::Ambiguities() const {
  return state_->systems.Ambiguities(state_->storage.Components());
}

Result<CachedQuery> World::CreateQuery(const QueryFilter& filter) {
  if (!state_->context.CanChange(Root())) return state_->context.Refuse("CreateQuery", Root());
  auto query = detail::QueryState::Create(state_->queries, filter);
  if (!query) return state_->context.Fail(query);
  return CachedQuery(std::move(*query));
}

Result<CachedQuery> World::CreateQuery(std::string_view text) {
  const Result<QueryFilter> filter = detail::ParseQuery(state_->schema, text);
  if (!filter) return state_->context.Fail(filter);
  return CreateQuery(*filter);
}

void World::SetService(const detail::ServiceKey& key, void* service) {
  state_->context.ServiceSlot(key) = service;
}

void* World::FindService(const detail::ServiceKey& key) const {
  return state_->context.FindService(key);
}

}  // namespace warren
