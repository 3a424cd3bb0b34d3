// The calls of World that concern the whole of it: its life, its frames, systems and events.

#include "warren/world.h"

#include <algorithm>

#include "matching/query_state.h"
#include "world/sync.h"
#include "world/world_state.h"

namespace warren {

using detail::Activity;

World::World(WorldOptions options)
    : state_(std::make_unique<detail::WorldState>(*this, index_, std::move(options))) {}

World::~World() {
  // Whatever the observers captured may be gone already.
  state_->lifecycle.RemoveObservers();
  state_->lifecycle.Dismiss(state_->storage.ListSubtree(detail::kRootIndex));
}

const Status& World::StartupStatus() const { return state_->startup; }

const Schema& World::GetSchema() const { return state_->schema; }

void World::Report(const Status& faults) const { state_->Report(faults, state_->outbox.sender); }

void World::Update(float dt) { detail::Update(*state_, dt); }

void World::GPUUpdate(GPUHandles* handles) { detail::GpuUpdate(*state_, handles); }

double World::Time() const { return state_->time; }

EventManager& World::Events() {
  if (state_->activity != Activity::kSystem) return state_->outbox.event_api;
  state_->Fail(
      detail::Error(detail::Code::kNotNow,
                    "World::Events was called inside a system, and drops what it is given; "
                    "add an EventManagerHandle input"));
  return state_->closed_outbox.event_api;
}

Result<bool> World::SendNow(Entity entity, const TypeInfo& type, void* event,
                            std::uint32_t targets) {
  if (!state_->CanChange(entity)) return state_->Refuse("SendNow", entity);
  state_->storage.RepairLinks();
  state_->destruction.Request(state_->outbox.destroys);
  return state_->dispatcher.Deliver({type, event}, entity,
                                    targets & (ON_ENTITY | ON_PARENTS | ON_CHILDREN), 0, true);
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
