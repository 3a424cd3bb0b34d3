// The calls of World that concern one component of one entity.

#include <algorithm>
#include <array>

#include "lifecycle/editor.h"
#include "warren/detail/compiler.h"
#include "warren/fields.h"
#include "warren/introspection.h"
#include "world/world_state.h"

namespace warren {
namespace {

using detail::Code;
using detail::ComponentStore;
using detail::IndexOf;
using detail::WorldState;

/// Null when the world lacks the component, or provides it itself.
const ComponentStore* WritableStore(const WorldState& world, const TypeInfo& type) {
  const ComponentStore* store = world.storage.Find(type.id);
  return store != nullptr && store->id >= detail::kFirstSchemaComponent ? store : nullptr;
}

WARREN_GNU(cold) Diagnostic NotWritable(const WorldState& world, const TypeInfo& type) {
  if (world.storage.Find(type.id) == nullptr) return detail::UnknownType(type);
  return Error(Code::kUnknownType, "the world provides ", type.full_name,
               " itself, so it can only be read");
}

/// Why a structural call that needs the component to be there fails.
WARREN_GNU(cold)
Status RefuseExisting(WorldState& world, std::string_view call, Entity entity,
                      const TypeInfo& type) {
  if (!world.context.CanChange(entity)) return world.context.Refuse(call, entity);
  if (WritableStore(world, type) == nullptr) return world.context.Fail(NotWritable(world, type));
  return world.context.Fail(
      Error(Code::kNotThere, call, " found no ", type.full_name, " on the entity; test Has first"));
}

WARREN_GNU(cold) Status RefuseLifetime(WorldState& world, const TypeInfo& type, float lifetime) {
  return world.context.Fail(Error(Code::kBadTime, type.full_name, " was given a lifetime of ",
                                  lifetime, "; give seconds that are not negative"));
}

WARREN_GNU(cold)
Status RefuseAdd(WorldState& world, Entity entity, const TypeInfo& type, float lifetime) {
  if (!world.context.CanChange(entity)) return world.context.Refuse("Add", entity);
  if (world.storage.Find(type.id) == nullptr) return world.context.Fail(detail::UnknownType(type));
  if (!(lifetime >= 0)) return RefuseLifetime(world, type, lifetime);
  return world.context.Fail(Error(Code::kAlreadyThere, "the entity already has ", type.full_name,
                                  "; use Modify or SetLifetime, or make the component multi"));
}

/// The store, when a structural call may be made on a component that the entity has.
const ComponentStore* Existing(WorldState& world, Entity entity, const TypeInfo& type) {
  const ComponentStore* store = WritableStore(world, type);
  const bool there = store != nullptr && world.context.CanChange(entity) &&
                     store->Find(IndexOf(entity)) != nullptr;
  return there ? store : nullptr;
}

WARREN_GNU(cold) View RefuseModify(WorldState& world, Entity entity) {
  world.context.Report(AsWarning(detail::StaleHandle("Modify", entity)), nullptr);
  return {};
}

inline View Lend(WorldState& world, Entity entity, const ComponentStore* store,
                 std::size_t instance) {
  if (!world.storage.GetEntities().Exists(entity)) return RefuseModify(world, entity);
  void* cell = store != nullptr ? store->Find(IndexOf(entity)) : nullptr;
  if (cell == nullptr || instance >= store->type.InstanceCount(cell)) return {};
  return {store->type.Info(), store->type.Instance(cell, instance)};
}

Status CheckName(WorldState& world, Entity entity, const ComponentStore& store, const void* value) {
  if (&store != &world.lasting.Store()) return {};
  return world.context.Fail(world.lasting.CheckFree(detail::LastingNames::NameIn(value), entity));
}

void AddWithHooks(WorldState& world, Entity entity, const ComponentStore& store, void* value,
                  float lifetime) {
  std::vector<detail::Arrival>& arrivals = world.editor.hooks.NewArrivals();
  store.type.MoveInstance(world.editor.PlaceInstance(IndexOf(entity), store,
                                                     world.context.TimeAfter(lifetime), arrivals),
                          value);
  world.editor.PlaceNeeds(IndexOf(entity), store, arrivals);
  world.editor.hooks.Welcome(arrivals, LoadReason::kAdd);
}

}  // namespace

void* World::SparseCell(Entity entity, const ComponentStore* store) const {
  return store != nullptr && store->entities.Exists(entity) ? store->Find(IndexOf(entity))
                                                            : nullptr;
}

template <bool kSparse>
void* World::TryAdd(Entity entity, const ComponentStore* store) {
  if (store == nullptr || !state_->context.MayHurry()) return nullptr;
  return state_->storage.TryAttachQuickly<kSparse>(entity, *store);
}
template void* World::TryAdd<false>(Entity, const ComponentStore*);
template void* World::TryAdd<true>(Entity, const ComponentStore*);

template <bool kSparse>
bool World::TryRemove(Entity entity, const ComponentStore* store) {
  return store != nullptr && state_->context.MayHurry() &&
         !state_->editor.lifetimes.IsUsedFor(*store) &&
         state_->storage.TryDetachQuickly<kSparse>(entity, *store);
}
template bool World::TryRemove<false>(Entity, const ComponentStore*);
template bool World::TryRemove<true>(Entity, const ComponentStore*);

std::vector<const TypeInfo*> World::Components(Entity entity) const {
  std::vector<const TypeInfo*> types;
  if (!Exists(entity)) return types;
  state_->storage.ForEachComponent(
      IndexOf(entity),
      [&](const ComponentStore& store, void* /*cell*/) { types.push_back(&store.type.Info()); });
  std::sort(types.begin(), types.end(),
            [](const TypeInfo* a, const TypeInfo* b) { return a->full_name < b->full_name; });
  return types;
}

Status World::Add(Entity entity, Value value, float lifetime) {
  const Status known = state_->context.CheckType(value.Type(), TypeKind::kComponent);
  return known ? AddMoved(entity, value.Type(), value.Data(), lifetime)
               : state_->context.Fail(known);
}

Status World::Set(Entity entity, Value value, float lifetime) {
  const TypeInfo& type = value.Type();
  const Status known = state_->context.CheckType(type, TypeKind::kComponent);
  if (!known) return state_->context.Fail(known);
  return type.multi ? AddMoved(entity, type, value.Data(), lifetime)
                    : SetMoved(entity, type, value.Data(), lifetime);
}

Status World::AddMoved(Entity entity, const TypeInfo& type, void* value, float lifetime) {
  WARREN_HOST_CALL(state_->context, kAdd, .entity = entity, .type = &type, .value = value,
                   .seconds = lifetime);
  WorldState& world = *state_;
  const ComponentStore* store = world.storage.Find(type.id);
  if (store == nullptr || !world.context.CanChange(entity) || !(lifetime >= 0)) {
    return RefuseAdd(world, entity, type, lifetime);
  }
  if (Status free = CheckName(world, entity, *store, value); !free) return free;
  if (!type.multi && store->Find(IndexOf(entity)) != nullptr) {
    if (!world.editor.lifetimes.IsRetired({entity, store}))
      return RefuseAdd(world, entity, type, lifetime);
    world.editor.Remove(IndexOf(entity), *store);
  }
  if (lifetime == kForever && !type.multi && type.needs.empty() && !store->IsFlagged()) {
    store->type.MoveInstance(world.storage.Attach(IndexOf(entity), *store), value);
  } else {
    AddWithHooks(world, entity, *store, value, lifetime);
  }
  return {};
}

Status World::SetMoved(Entity entity, const TypeInfo& type, void* value, float lifetime) {
  WARREN_HOST_CALL(state_->context, kSet, .entity = entity, .type = &type, .value = value,
                   .seconds = lifetime);
  WorldState& world = *state_;
  if (!world.context.CanChange(entity)) return world.context.Refuse("Set", entity);
  const ComponentStore* store = Existing(world, entity, type);
  if (store == nullptr || !(lifetime >= 0) || world.editor.lifetimes.IsRetired({entity, store}))
    return AddMoved(entity, type, value, lifetime);
  if (Status free = CheckName(world, entity, *store, value); !free) return free;
  Assign(Modify(entity, type), {type, value});
  if (lifetime != kForever || world.editor.lifetimes.IsUsedFor(*store))
    world.editor.lifetimes.Renew({entity, store}, 0, world.context.TimeAfter(lifetime));
  if (store->IsFlagged()) {
    const detail::Arrival again = {IndexOf(entity), store, 0, true};
    world.editor.hooks.Welcome({&again, 1}, LoadReason::kAdd);
  }
  return {};
}

Status World::Remove(Entity entity, const TypeInfo& type) {
  WARREN_HOST_CALL(state_->context, kRemove, .entity = entity, .type = &type);
  const ComponentStore* store = Existing(*state_, entity, type);
  if (store == nullptr) return RefuseExisting(*state_, "Remove", entity, type);
  state_->editor.Remove(IndexOf(entity), *store);
  state_->context.exceptions.Rethrow();
  return {};
}

Status World::Remove(Entity entity, const TypeInfo& type, std::size_t instance) {
  WARREN_HOST_CALL(state_->context, kRemoveInstance, .entity = entity, .type = &type,
                   .number = instance);
  const ComponentStore* store = Existing(*state_, entity, type);
  if (store == nullptr) return RefuseExisting(*state_, "Remove", entity, type);
  if (instance >= store->type.InstanceCount(store->Find(IndexOf(entity)))) {
    return state_->context.Fail(Error(Code::kNotThere, "Remove found no instance ", instance,
                                      " of ", type.full_name,
                                      " on the entity; count them with GetAll"));
  }
  state_->editor.RemoveInstances(IndexOf(entity), *store, std::array{instance});
  state_->context.exceptions.Rethrow();
  return {};
}

Status World::SetLifetime(Entity entity, const TypeInfo& type, float lifetime,
                          std::size_t instance) {
  WARREN_HOST_CALL(state_->context, kSetLifetime, .entity = entity, .type = &type,
                   .number = instance, .seconds = lifetime);
  const ComponentStore* store = Existing(*state_, entity, type);
  if (store == nullptr) return RefuseExisting(*state_, "SetLifetime", entity, type);
  if (!(lifetime >= 0)) return RefuseLifetime(*state_, type, lifetime);
  if (instance >= store->type.InstanceCount(store->Find(IndexOf(entity))) ||
      state_->editor.lifetimes.ExpiryOf({entity, store}, instance) == detail::kRetired) {
    return state_->context.Fail(Error(Code::kNotThere, "SetLifetime found no instance ", instance,
                                      " of ", type.full_name,
                                      ", or one that has been erased; use Add"));
  }
  state_->editor.lifetimes.Renew({entity, store}, instance, state_->context.TimeAfter(lifetime));
  return {};
}

Status World::SetEnabled(Entity entity, const TypeInfo& type, bool enabled) {
  WARREN_HOST_CALL(state_->context, kSetEnabled, .entity = entity, .type = &type, .flag = enabled);
  const ComponentStore* store = Existing(*state_, entity, type);
  if (store == nullptr) return RefuseExisting(*state_, "SetEnabled", entity, type);
  const bool all_ignored =
      store->type.IsMulti() &&
      static_cast<detail::MultiList*>(store->Find(IndexOf(entity)))->visible == 0;
  state_->editor.Toggle(IndexOf(entity), *store, enabled && !all_ignored);
  state_->context.exceptions.Rethrow();
  return {};
}

bool World::IsEnabled(Entity entity, const TypeInfo& type) const {
  const ComponentStore* store = state_->storage.Find(type.id);
  return store != nullptr && store->entities.Exists(entity) &&
         store->FindVisible(IndexOf(entity)) != nullptr;
}

ConstView World::Get(Entity entity, const TypeInfo& type, std::size_t instance) const {
  const ComponentStore* store = state_->storage.Find(type.id);
  void* cell = store != nullptr && Exists(entity) ? store->Find(IndexOf(entity)) : nullptr;
  if (cell == nullptr || instance >= store->type.InstanceCount(cell)) return {};
  return {store->type.Info(), store->type.Instance(cell, instance)};
}

View ModifyUnrecorded(World& world, Entity entity, const TypeInfo& type, std::size_t instance) {
  WorldState& state = WorldState::Of(world);
  return Lend(state, entity, WritableStore(state, type), instance);
}

View World::Modify(Entity entity, const TypeInfo& type, std::size_t instance) {
  const ComponentStore* store = WritableStore(*state_, type);
  const View view = Lend(*state_, entity, store, instance);
  if (view.data == nullptr) return view;
  state_->storage.NoteWrite(IndexOf(entity), *store);
  state_->names.NoteLent(IndexOf(entity), *store);
  if (detail::HostListener* host = state_->context.Host()) host->Lend(entity, type, instance);
  return view;
}

float World::RemainingLifetime(Entity entity, const TypeInfo& type, std::size_t instance) const {
  if (Get(entity, type, instance).data == nullptr) return 0;
  const ComponentStore* store = state_->storage.Find(type.id);
  const double expiry = state_->editor.lifetimes.ExpiryOf({entity, store}, instance);
  return static_cast<float>(std::max(expiry - state_->context.time, 0.0));
}

Result<ObserverId> World::Observe(const TypeInfo& type, const Observer<ConstView>& observer) {
  const Status known = state_->context.CheckType(type, TypeKind::kComponent);
  if (!known) return state_->context.Fail(known);
  const auto wrap = [&](const auto& callback) -> detail::UntypedObserver::Callback {
    if (!callback) return {};
    return [callback, &type](Entity entity, const void* value) { callback(entity, {type, value}); };
  };
  return AddObserver(
      type, {wrap(observer.on_attach), wrap(observer.on_detach), wrap(observer.on_change)});
}

Result<ObserverId> World::AddObserver(const TypeInfo& type, detail::UntypedObserver observer) {
  if (!state_->context.CanChange(Root())) return state_->context.Refuse("Observe", Root());
  const ComponentStore* store = state_->storage.Find(type.id);
  if (store == nullptr) return state_->context.Fail(detail::UnknownType(type));
  return state_->editor.hooks.AddObserver(*store, std::move(observer));
}

Status World::StopObserving(ObserverId observer) {
  if (state_->context.CurrentActivity() == detail::Activity::kSystem)
    return state_->context.Refuse("StopObserving", Root());
  if (state_->editor.hooks.RemoveObserver(observer)) return {};
  return state_->context.Fail(
      Error(Code::kNotThere, "StopObserving found no such observer in this world"));
}

}  // namespace warren
