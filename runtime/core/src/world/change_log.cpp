#include "warren/detail/change_log.h"

#include <algorithm>

#include "world/world_state.h"

namespace warren::detail {

ChangeLog::ChangeLog(World& world, std::span<const TypeInfo* const> types) : world_(world) {
  WorldState& state = WorldState::Of(world);
  state.storage.entities.logs.push_back(&open_);
  for (const TypeInfo* type : types) {
    ComponentStore& store = *state.storage.components.Find(type->id);
    store.logs.push_back(&open_);
    // The world notes writes, arrivals and removals only for components that have an observer.
    const UntypedObserver idle = {{}, {}, [](Entity /*entity*/, const void* /*value*/) {}};
    followed_.emplace_back(type, state.lifecycle.AddObserver(store, idle));
  }
}

ChangeLog::~ChangeLog() {
  WorldState& state = WorldState::Of(world_);
  std::erase(state.storage.entities.logs, &open_);
  for (const auto& [type, observer] : followed_) {
    std::erase(state.storage.components.Find(type->id)->logs, &open_);
    state.lifecycle.RemoveObserver(observer);
  }
}

const Changes& ChangeLog::Take() {
  // Observers hear of these writes only at the next sync point.
  for (const auto& [entity, store] : WorldState::Of(world_).outbox.changes) {
    if (std::find(store->logs.begin(), store->logs.end(), &open_) != store->logs.end()) {
      open_.Touch(entity, store->type.Info());
    }
  }
  std::swap(open_, taken_);
  open_.placed.clear();
  open_.destroyed.clear();
  open_.touched.clear();
  return taken_;
}

Entity ChangeLog::Previous(Entity entity) const {
  const Entities& entities = WorldState::Of(world_).storage.entities;
  const Links& links = entities.LinksOf(IndexOf(entity));
  const bool first = entities.LinksOf(links.parent).first_child == IndexOf(entity);
  return first ? Entity() : entities.HandleOf(links.previous);
}

Entity ChangeLog::Next(Entity entity) const {
  return NextSibling(WorldState::Of(world_).storage.entities, entity);
}

bool ChangeLog::IsPromised(Entity entity) const {
  const Entities& entities = WorldState::Of(world_).storage.entities;
  return !entities.Exists(entity) && !entities.IsStale(entity);
}

}  // namespace warren::detail
