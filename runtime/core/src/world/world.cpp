// The calls of World that concern the whole of it: its life, its systems and events.

#include "warren/world.h"

#include <algorithm>

#include "matching/query_state.h"
#include "systems/explain.h"
#include "world/sync.h"
#include "world/world_state.h"

namespace warren {

using detail::Activity;

World::World(WorldOptions options)
    : state_(std::make_unique<detail::WorldState>(*this, index_, std::move(options))) {}

World::~World() {
  // Whatever the observers captured may be gone already.
  state_->lifecycle.SilenceObservers();
  state_->activity = Activity::kCallback;
  // It makes no list of the entities, since memory may have run out.
  const detail::Entities& entities = state_->storage.entities;
  for (detail::EntityIndex entity = entities.FirstLeaf(detail::kRootIndex); entity != 0;
       entity = entities.NextChildrenFirst(entity, detail::kRootIndex)) {
    state_->lifecycle.Dismiss(std::span(&entity, 1));
  }
  // The destructor of a RuntimeData may still use the world, so it goes while that is whole.
  state_->storage.Clear();
  state_->exceptions.ReportAll();
}

const Status& World::StartupStatus() const { return state_->startup; }

const Schema& World::GetSchema() const { return state_->schema; }

void World::Report(const Status& faults) const { state_->Report(faults, state_->outbox.sender); }

double World::Time() const { return state_->time; }

EventManager& World::Events() {
  return state_->OutboxFor("Events", "an EventManagerHandle input").event_api;
}

Commands& World::GetCommands() {
  return state_->OutboxFor("GetCommands", "a Commands output").command_api;
}

Result<bool> World::Deliver(Entity entity, View event, std::uint32_t targets) {
  if (!state_->CanChange(entity)) return state_->Refuse("SendNow", entity);
  if (const Status known = state_->CheckEvent(*event.type); !known) return state_->Fail(known);
  state_->storage.RepairLinks();
  state_->destruction.Request(state_->outbox.destroys);
  state_->new_matrices.Draft();
  detail::DeliverInitializers(*state_);
  const bool cancelled = state_->dispatcher.Deliver(
      event, entity, targets & (ON_ENTITY | ON_PARENTS | ON_CHILDREN), 0);
  state_->exceptions.Rethrow();
  return cancelled;
}

Status World::SetSystemEnabled(std::string_view name, bool enabled) {
  if (!state_->CanChange(Root())) return state_->Refuse("SetSystemEnabled", Root());
  state_->scheduler.Replan();
  state_->dispatcher.ForgetRoutes();
  return state_->Fail(state_->systems.SetEnabled(name, enabled));
}

Status World::ReplaceSystem(std::string_view name, std::string_view replacement) {
  if (!state_->CanChange(Root())) return state_->Refuse("ReplaceSystem", Root());
  state_->scheduler.Replan();
  state_->dispatcher.ForgetRoutes();
  return state_->Fail(state_->systems.Replace(name, replacement));
}

std::vector<SystemVerdict> World::Explain(Entity entity) const {
  if (!Exists(entity)) return {};
  return detail::Explain(state_->systems, detail::IndexOf(entity));
}

std::vector<Ambiguity> World::Ambiguities() const {
  return state_->systems.Ambiguities(state_->storage.components);
}

Result<CachedQuery> World::CreateQuery(const QueryFilter& filter) {
  if (!state_->CanChange(Root())) return state_->Refuse("CreateQuery", Root());
  auto query = detail::QueryState::Create(*state_, filter);
  if (!query) return state_->Fail(query);
  return CachedQuery(std::move(*query));
}

void World::SetService(const void* key, void* service) {
  std::erase_if(state_->services, [&](const auto& known) { return known.first == key; });
  state_->services.emplace_back(key, service);
}

}  // namespace warren
