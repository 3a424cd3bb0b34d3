// The calls of World that concern one component of one entity.

#include <algorithm>
#include <array>

#include "world/structure.h"
#include "world/world_state.h"

namespace warren {
namespace {

using detail::Code;
using detail::ComponentStore;
using detail::IndexOf;
using detail::WorldState;

/// Null when the world lacks the component, or provides it itself.
ComponentStore* WritableStore(const WorldState& world, const TypeInfo& type) {
  ComponentStore* store = world.storage.components.Find(type.id);
  return store != nullptr && store->id >= detail::kFirstSchemaComponent ? store : nullptr;
}

[[gnu::cold]] Diagnostic NotWritable(const WorldState& world, const TypeInfo& type) {
  if (world.storage.components.Find(type.id) == nullptr) return detail::UnknownType(type);
  return Error(Code::kUnknownType, "the world provides ", type.full_name,
               " itself, so it can only be read");
}

/// Why a structural call that needs the component to be there fails.
[[gnu::cold]] Status RefuseExisting(WorldState& world, std::string_view call, Entity entity,
                                    const TypeInfo& type) {
  if (!world.CanChange(entity)) return world.Refuse(call, entity);
  if (WritableStore(world, type) == nullptr) return world.Fail(NotWritable(world, type));
  return world.Fail(
      Error(Code::kNotThere, call, " found no ", type.full_name, " on the entity; test Has first"));
}

[[gnu::cold]] Status RefuseLifetime(WorldState& world, const TypeInfo& type, float lifetime) {
  return world.Fail(Error(Code::kBadTime, type.full_name, " was given a lifetime of ", lifetime,
                          "; give seconds that are not negative"));
}

[[gnu::cold]] Status RefuseAdd(WorldState& world, Entity entity, const TypeInfo& type,
                               float lifetime) {
  if (!world.CanChange(entity)) return world.Refuse("Add", entity);
  if (world.storage.components.Find(type.id) == nullptr)
    return world.Fail(detail::UnknownType(type));
  if (!(lifetime >= 0)) return RefuseLifetime(world, type, lifetime);
  return world.Fail(Error(Code::kAlreadyThere, "the entity already has ", type.full_name,
                          "; use Modify or SetLifetime, or make the component multi"));
}

/// The store, when a structural call may be made on a component that the entity has.
ComponentStore* Existing(WorldState& world, Entity entity, const TypeInfo& type) {
  ComponentStore* store = WritableStore(world, type);
  const bool there =
      store != nullptr && world.CanChange(entity) && store->Find(IndexOf(entity)) != nullptr;
  return there ? store : nullptr;
}

inline bool IsSimpleSparseChange(const WorldState& world, Entity entity,
                                 const ComponentStore* store) {
  return store != nullptr && store->IsBareSparse() && world.CanChange(entity);
}

void AddWithHooks(WorldState& world, Entity entity, ComponentStore& store, void* value,
                  float lifetime) {
  std::vector<detail::Arrival>& arrivals = world.lifecycle.NewArrivals();
  store.type.MoveInstance(
      detail::PlaceInstance(world, IndexOf(entity), store, world.TimeAfter(lifetime), arrivals),
      value);
  detail::PlaceNeeds(world, IndexOf(entity), store, arrivals);
  world.lifecycle.Welcome(arrivals, LoadReason::kAdd);
}

}  // namespace

void* World::SparseCell(Entity entity, const ComponentStore* store) const {
  return store != nullptr && Exists(entity) ? store->Find(IndexOf(entity)) : nullptr;
}

void* World::TryInsertSparse(Entity entity, ComponentStore* store) {
  if (!IsSimpleSparseChange(*state_, entity, store)) return nullptr;
  detail::SparseSet& set = *store->sparse;
  if (!set.HasRoomFor(IndexOf(entity)) || set.Has(IndexOf(entity))) return nullptr;
  return set.InsertInRoom(IndexOf(entity));
}

bool World::TryEraseSparse(Entity entity, ComponentStore* store) {
  if (!IsSimpleSparseChange(*state_, entity, store) || store->has_expiries ||
      !store->sparse->Has(IndexOf(entity))) {
    return false;
  }
  store->sparse->Erase(IndexOf(entity));
  return true;
}

std::vector<const TypeInfo*> World::Components(Entity entity) const {
  std::vector<const TypeInfo*> types;
  if (!Exists(entity)) return types;
  state_->storage.ForEachComponent(IndexOf(entity), [&](ComponentStore& store, void* /*cell*/) {
    types.push_back(&store.type.Info());
  });
  std::sort(types.begin(), types.end(),
            [](const TypeInfo* a, const TypeInfo* b) { return a->full_name < b->full_name; });
  return types;
}

Status World::Add(Entity entity, Value value, float lifetime) {
  const Status known = state_->CheckType(value.Type(), TypeKind::kComponent);
  return known ? AddMoved(entity, value.Type(), value.Data(), lifetime) : state_->Fail(known);
}

Status World::AddMoved(Entity entity, const TypeInfo& type, void* value, float lifetime) {
  WorldState& world = *state_;
  ComponentStore* store = world.storage.components.Find(type.id);
  if (store == nullptr || !world.CanChange(entity) || !(lifetime >= 0)) {
    return RefuseAdd(world, entity, type, lifetime);
  }
  if (!type.multi && store->Find(IndexOf(entity)) != nullptr) {
    if (!world.lifetimes.IsRetired({entity, store}))
      return RefuseAdd(world, entity, type, lifetime);
    detail::RemoveComponent(world, IndexOf(entity), *store);
  }
  if (lifetime == kForever && !type.multi && store->needs.empty() &&
      !detail::Lifecycle::IsHeard(*store)) {
    store->type.MoveInstance(world.storage.Attach(IndexOf(entity), *store), value);
  } else {
    AddWithHooks(world, entity, *store, value, lifetime);
  }
  return {};
}

Status World::Remove(Entity entity, const TypeInfo& type) {
  ComponentStore* store = Existing(*state_, entity, type);
  if (store == nullptr) return RefuseExisting(*state_, "Remove", entity, type);
  detail::RemoveComponent(*state_, IndexOf(entity), *store);
  state_->exceptions.Rethrow();
  return {};
}

Status World::Remove(Entity entity, const TypeInfo& type, std::size_t instance) {
  ComponentStore* store = Existing(*state_, entity, type);
  if (store == nullptr) return RefuseExisting(*state_, "Remove", entity, type);
  if (instance >= store->type.InstanceCount(store->Find(IndexOf(entity)))) {
    return state_->Fail(Error(Code::kNotThere, "Remove found no instance ", instance, " of ",
                              type.full_name, " on the entity; count them with GetAll"));
  }
  detail::RemoveInstances(*state_, IndexOf(entity), *store, std::array{instance});
  state_->exceptions.Rethrow();
  return {};
}

Status World::SetLifetime(Entity entity, const TypeInfo& type, float lifetime,
                          std::size_t instance) {
  ComponentStore* store = Existing(*state_, entity, type);
  if (store == nullptr) return RefuseExisting(*state_, "SetLifetime", entity, type);
  if (!(lifetime >= 0)) return RefuseLifetime(*state_, type, lifetime);
  if (instance >= store->type.InstanceCount(store->Find(IndexOf(entity))) ||
      state_->lifetimes.ExpiryOf({entity, store}, instance) == detail::kRetired) {
    return state_->Fail(Error(Code::kNotThere, "SetLifetime found no instance ", instance, " of ",
                              type.full_name, ", or one that has been erased; use Add"));
  }
  state_->lifetimes.Renew({entity, store}, instance, state_->TimeAfter(lifetime));
  return {};
}

Status World::SetEnabled(Entity entity, const TypeInfo& type, bool enabled) {
  ComponentStore* store = Existing(*state_, entity, type);
  if (store == nullptr) return RefuseExisting(*state_, "SetEnabled", entity, type);
  const bool all_ignored =
      store->type.IsMulti() &&
      static_cast<detail::MultiList*>(store->Find(IndexOf(entity)))->visible == 0;
  detail::ToggleComponent(*state_, IndexOf(entity), *store, enabled && !all_ignored);
  state_->exceptions.Rethrow();
  return {};
}

bool World::IsEnabled(Entity entity, const TypeInfo& type) const {
  const ComponentStore* store = state_->storage.components.Find(type.id);
  return store != nullptr && Exists(entity) && store->FindVisible(IndexOf(entity)) != nullptr;
}

ConstView World::Get(Entity entity, const TypeInfo& type, std::size_t instance) const {
  const ComponentStore* store = state_->storage.components.Find(type.id);
  void* cell = store != nullptr && Exists(entity) ? store->Find(IndexOf(entity)) : nullptr;
  if (cell == nullptr || instance >= store->type.InstanceCount(cell)) return {};
  return {store->type.Info(), store->type.Instance(cell, instance)};
}

View World::Modify(Entity entity, const TypeInfo& type, std::size_t instance) {
  if (!Exists(entity)) {
    state_->Report(AsWarning(detail::StaleHandle("Modify", entity)), nullptr);
    return {};
  }
  ComponentStore* store = WritableStore(*state_, type);
  void* cell = store != nullptr ? store->Find(IndexOf(entity)) : nullptr;
  if (cell == nullptr || instance >= store->type.InstanceCount(cell)) return {};
  if (store->tracked || store->changes_observed)
    state_->lifecycle.NoteWrite(IndexOf(entity), *store);
  return {store->type.Info(), store->type.Instance(cell, instance)};
}

float World::RemainingLifetime(Entity entity, const TypeInfo& type, std::size_t instance) const {
  if (Get(entity, type, instance).data == nullptr) return 0;
  ComponentStore* store = state_->storage.components.Find(type.id);
  const double expiry = state_->lifetimes.ExpiryOf({entity, store}, instance);
  return static_cast<float>(std::max(expiry - state_->time, 0.0));
}

Result<ObserverId> World::Observe(const TypeInfo& type, const Observer<ConstView>& observer) {
  const Status known = state_->CheckType(type, TypeKind::kComponent);
  if (!known) return state_->Fail(known);
  const auto wrap = [&](const auto& callback) -> detail::UntypedObserver::Callback {
    if (!callback) return {};
    return [callback, &type](Entity entity, const void* value) { callback(entity, {type, value}); };
  };
  return AddObserver(
      type, {wrap(observer.on_attach), wrap(observer.on_detach), wrap(observer.on_change)});
}

Result<ObserverId> World::AddObserver(const TypeInfo& type, detail::UntypedObserver observer) {
  if (!state_->CanChange(Root())) return state_->Refuse("Observe", Root());
  ComponentStore* store = state_->storage.components.Find(type.id);
  if (store == nullptr) return state_->Fail(detail::UnknownType(type));
  return state_->lifecycle.AddObserver(*store, std::move(observer));
}

Status World::StopObserving(ObserverId observer) {
  if (state_->activity == detail::Activity::kSystem) return state_->Refuse("StopObserving", Root());
  if (state_->lifecycle.RemoveObserver(observer)) return {};
  return state_->Fail(Error(Code::kNotThere, "StopObserving found no such observer in this world"));
}

}  // namespace warren
