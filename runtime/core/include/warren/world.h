#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warren/cached_query.h"
#include "warren/children.h"
#include "warren/detail/world_index.h"
#include "warren/events.h"
#include "warren/hooks.h"
#include "warren/many.h"
#include "warren/observer.h"
#include "warren/random.h"
#include "warren/reach.h"
#include "warren/result.h"
#include "warren/system_report.h"
#include "warren/template.h"
#include "warren/unread_failures.h"
#include "warren/world_options.h"

namespace warren {

class Schema;

namespace detail {
class CheckpointBase;
class WorldState;

/// A value that is moved into a new entity.
struct NewComponent {
  const TypeInfo* type;
  void* value;
};
}  // namespace detail

/// The lifetime of a component that stays until it is removed.
inline constexpr float kForever = std::numeric_limits<float>::infinity();

/// One entity of a template.
struct TemplateOrigin {
  std::string name = {};
  /// The entity's place in the template's `Patch::nodes`.
  std::size_t node = 0;
  /// Shared by the entities that were spawned together.
  std::uint32_t spawn = 0;
  /// Stands for the same entity of the template through any reload, in this world.
  std::uint32_t key = 0;
};

/// One tree of entities, with its systems, events and templates. Worlds share nothing mutable; use
/// each from one thread at a time.
///
/// A call that fails changes nothing, and if its result is ignored the diagnostic handler hears
/// why. Structural calls (those that create, destroy, move, add, remove or toggle) fail inside a
/// system, a hook or an observer, which use `Commands` instead. Pointers to components last until
/// the next structural call or sync point.
///
/// When a hook, an observer, a command or a system throws, the call that led to it finishes its
/// work, and then throws the first such exception.
class World {
 public:
  explicit World(WorldOptions options = {});
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  /// Runs `OnDeactivate` for every component, children first.
  ~World();

  /// The faults in the world's modules. The systems and templates at fault are left out.
  const Status& StartupStatus() const;
  const Schema& GetSchema() const;
  /// Tells the diagnostic handler of faults that have no caller to return to.
  void Report(const Status& faults) const;

  /// Always exists, and holds world-wide components.
  Entity Root() const;
  /// A new last child of `parent`. On failure it is null, and the diagnostic handler hears why.
  Entity Create(Entity parent);
  /// The same with components, and those that they `need`. Their hooks run once all are there.
  template <class T, class... More>
  Entity Create(Entity parent, T component, More... more) {
    return CreateMoved(parent, {}, component, more...);
  }
  /// Destroys the entity and its subtree, children first.
  Status Destroy(Entity entity);
  /// Destroys the entity, and puts an empty one in its place among its siblings. Fails as `Create`.
  Entity Reset(Entity entity);
  bool Exists(Entity entity) const;
  /// How many entities there are, the root included.
  std::size_t EntityCount() const;

  /// Null for the root.
  Entity Parent(Entity entity) const;
  ChildRange Children(Entity entity) const;
  /// Makes `entity` the last child of `parent`. Fails when `parent` is inside its subtree.
  Status SetParent(Entity entity, Entity parent);
  /// Follows `Identifier` names, `.` and `..` from `from`, as in "turret/barrel". Of several
  /// children with one name it takes the first. Null when there is no such entity.
  Entity Find(Entity from, std::string_view path) const;
  /// The entity that has a `LastingName`. While there is none it is null; kept in a component, that
  /// null becomes the entity when it is loaded.
  Entity FindNamed(std::string_view lasting_name) const;
  /// The entities whose enabled link points to `target`, oldest first, as in
  /// `Referrers<&Target::who>(hero)`.
  template <auto kLink>
  std::vector<Entity> Referrers(Entity target) const {
    using Link = FromReferrers<kLink>;
    return Referrers(target, Link::LinkInfo(), Link::kLinkField);
  }
  std::vector<Entity> Referrers(Entity target, const TypeInfo& type, const FieldInfo& link) const {
    return Referrers(target, &type, link.number);
  }
  /// The entity's stream, for use outside systems. That of a stale handle gives zeros.
  Random RandomOf(Entity entity);

  /// Adds a component, and those that it `needs`. It is removed at the end of the update in which
  /// `lifetime` seconds have passed. Fails when it is already there, unless it is `multi`, or has
  /// been erased or ignored and is thus replaced.
  template <class T>
  Status Add(Entity entity, T value = {}, float lifetime = kForever) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      if (void* cell =
              lifetime == kForever ? TryAdd<kIsSparse<T>>(entity, StoreOf<T>()) : nullptr) {
        if constexpr (!std::is_empty_v<T>) new (cell) T(value);
        return {};
      }
      // A copy, so that the way above can keep the value in registers.
      T copy = value;
      return AddMoved(entity, Writable<T>(), &copy, lifetime);
    } else {
      return AddMoved(entity, Writable<T>(), &value, lifetime);
    }
  }
  /// As `Add`; or, if the entity has the component, overwrites it and gives it that lifetime from
  /// now. It then loads again, and stays disabled if it was.
  template <class T>
  Status Set(Entity entity, T value = {}, float lifetime = kForever) {
    static_assert(!detail::HasTrait<T>(detail::kMultiTrait),
                  "warren: Set cannot tell which instance of a multi component is meant; use Add");
    return SetMoved(entity, Writable<T>(), &value, lifetime);
  }
  /// Removes a component: every instance, when it is `multi`. Fails when it is not there.
  template <class T>
  Status Remove(Entity entity) {
    if (TryRemove<kIsSparse<T>>(entity, StoreOf<T>())) return {};
    return Remove(entity, Writable<T>());
  }
  /// Removes one instance of a `multi` component.
  template <class T>
  Status Remove(Entity entity, std::size_t instance) {
    return Remove(entity, Writable<T>(), instance);
  }
  /// Gives a component that is there a new lifetime, counted from now; `kForever` takes it away.
  template <class T>
  Status SetLifetime(Entity entity, float lifetime, std::size_t instance = 0) {
    return SetLifetime(entity, Writable<T>(), lifetime, instance);
  }
  /// A disabled component keeps its data, but systems, lookups and queries do not see it.
  template <class T>
  Status SetEnabled(Entity entity, bool enabled) {
    return SetEnabled(entity, Writable<T>(), enabled);
  }
  template <class T>
  bool IsEnabled(Entity entity) const {
    return IsEnabled(entity, *detail::ComponentInfo<T>());
  }

  /// Whether each of the components is there, enabled or not.
  template <class T, class... More>
  bool Has(Entity entity) const {
    return ((Cell<T>(entity) != nullptr) && ... && (Cell<More>(entity) != nullptr));
  }
  /// The component, enabled or not, or null. For a `multi` one, its first instance.
  template <class T>
  const T* Get(Entity entity) const {
    static_assert(!std::is_same_v<T, EventManagerHandle>, "warren: use World::Events()");
    void* cell = Cell<T>(entity);
    return cell != nullptr ? detail::ValueInCell<T>(cell) : nullptr;
  }
  /// Every instance of a `multi` component.
  template <class T>
  Instances<T> GetAll(Entity entity) const {
    return Instances<T>(Cell<T>(entity));
  }
  /// The component for writing, or null. Records the change.
  template <class T>
  T* Modify(Entity entity, std::size_t instance = 0) {
    return static_cast<T*>(Modify(entity, Writable<T>(), instance).data);
  }
  /// The seconds until the component is removed: `kForever` when it has no lifetime, and 0 when it
  /// is not there or has been erased or ignored.
  template <class T>
  float RemainingLifetime(Entity entity, std::size_t instance = 0) const {
    return RemainingLifetime(entity, *detail::ComponentInfo<T>(), instance);
  }
  /// The component's `RuntimeData`, or null.
  template <class T>
  RuntimeData<T>* GetRuntimeData(Entity entity, std::size_t instance = 0) {
    return FindRuntimeData<T>(entity, instance);
  }
  template <class T>
  const RuntimeData<T>* GetRuntimeData(Entity entity, std::size_t instance = 0) const {
    return FindRuntimeData<T>(entity, instance);
  }

  // The same calls for a type that is chosen at run time, from `GetSchema()`. A view of a component
  // that is not there has no `data`.
  std::vector<const TypeInfo*> Components(Entity entity) const;
  Status Add(Entity entity, Value value, float lifetime = kForever);
  /// A `multi` component gains an instance.
  Status Set(Entity entity, Value value, float lifetime = kForever);
  Status Remove(Entity entity, const TypeInfo& type);
  Status Remove(Entity entity, const TypeInfo& type, std::size_t instance);
  Status SetLifetime(Entity entity, const TypeInfo& type, float lifetime, std::size_t instance = 0);
  Status SetEnabled(Entity entity, const TypeInfo& type, bool enabled);
  bool IsEnabled(Entity entity, const TypeInfo& type) const;
  ConstView Get(Entity entity, const TypeInfo& type, std::size_t instance = 0) const;
  View Modify(Entity entity, const TypeInfo& type, std::size_t instance = 0);
  float RemainingLifetime(Entity entity, const TypeInfo& type, std::size_t instance = 0) const;

  /// Spawns a template as the last children of `parent`, and returns its first entity. `parameters`
  /// patches that entity before any hook runs.
  Result<Entity> SpawnEntityFromTemplate(std::string_view name, Entity parent,
                                         const Patch& parameters = {});
  /// Spawns an entity built in C++, as by `EntityPatch`.
  Result<Entity> SpawnEntityFromTemplate(const Patch& patch, Entity parent);
  /// Spawns a template, and returns each entity of its top level.
  Result<std::vector<Entity>> SpawnAll(std::string_view name, Entity parent);
  /// Spawns a template `count` times, or not at all, and returns the first entity of each.
  Result<std::vector<Entity>> SpawnMany(std::string_view name, Entity parent, std::size_t count);
  /// Spawns a template of one entry as the root itself, which then follows edits to it. Its
  /// components replace the root's of those types. Fails if the root has a template already.
  Status SetRootTemplate(std::string_view name);
  /// Applies a template's `~Merge` entries to `entity`. Its other entries become children.
  Status ApplyTemplateToEntity(std::string_view name, Entity entity);
  Status ApplyTemplateToEntity(const Patch& patch, Entity entity);
  /// Adds a template, or replaces the one of that name for later spawns.
  Status AddTemplate(Template compiled);
  /// As `AddTemplate`, for all of them or none, and brings what was spawned from them up to date:
  /// each field that still holds the old template's value takes the new one, unless it is `state`,
  /// and components and children come and go as they did in the template.
  Status ReloadTemplates(std::vector<Template> compiled);
  /// The template that the entity was spawned from. Its name is empty when there is none.
  TemplateOrigin OriginOf(Entity entity) const;
  /// Reads a `.vent` file and adds its template.
  Status LoadTemplate(const std::string& path);
  /// A component of a template's first entity, or of the one at `path` below it, without spawning
  /// it; or null. It lasts until the template is replaced. Entity references in it are stale.
  template <class T>
  const T* ReadTemplate(std::string_view name, std::string_view path = {}) const {
    return static_cast<const T*>(
        detail::ReadTemplate(*this, name, path, *detail::ComponentInfo<T>()));
  }

  /// Queues events from outside systems. Systems use `EventManagerHandle`.
  EventManager& Events();
  /// Defers structural calls from observers and query visitors. Systems use a `Commands` output.
  Commands& GetCommands();
  /// Delivers an event, or a `Value` that holds one, at once, after any `InitializerEvents` that
  /// are waiting. Commands and events from its handlers wait for the next sync point.
  template <class E>
  Result<Delivery<E>> SendNow(Entity entity, E event, std::uint32_t targets = ON_ENTITY) {
    const Result<bool> cancelled = Deliver(entity, detail::EventView(event), targets);
    if (!cancelled) return ReportUnlessRead<Status>(*this, cancelled);
    return Delivery<E>{std::move(event), *cancelled};
  }

  /// Advances world time by `dt` seconds, and runs every `Run`, then every `LateUpdate`. A `dt`
  /// that is negative, or leaps past 1e12 seconds, is reported and does nothing.
  void Update(float dt);
  /// An `Update` in which only that system runs and handles events, enabled or not. It is for
  /// tests.
  Status RunSystem(std::string_view name, float dt);
  /// Runs every `GPUUpdate`, on the calling thread.
  void GPUUpdate(GPUHandles* handles);
  /// The sum of every `dt` so far.
  double Time() const;

  /// Systems are named with or without their namespaces. One that is enabled during an update first
  /// runs in the next phase.
  Status SetSystemEnabled(std::string_view name, bool enabled);
  /// False too when the world has no such system.
  bool IsSystemEnabled(std::string_view name) const;
  /// Disables `name`, and enables `replacement` in its category and its place in the order.
  Status ReplaceSystem(std::string_view name, std::string_view replacement);
  /// Every system, in order, with why it does or does not run on `entity`.
  std::vector<SystemVerdict> Explain(Entity entity) const;
  std::vector<Ambiguity> Ambiguities() const;

  Result<CachedQuery> CreateQuery(const QueryFilter& filter);
  /// The same from text, such as "Health.points < 50, !Shield(parents)".
  Result<CachedQuery> CreateQuery(std::string_view text);
  /// Starts with `on_attach` for each enabled `T` that is already there.
  template <class T>
  Result<ObserverId> Observe(const Observer<T>& observer) {
    using Untyped = detail::UntypedObserver;
    return AddObserver(Writable<T>(),
                       {Untyped::Wrap(observer.on_attach), Untyped::Wrap(observer.on_detach),
                        Untyped::Wrap(observer.on_change)});
  }
  Result<ObserverId> Observe(const TypeInfo& type, const Observer<ConstView>& observer);
  /// Also works inside a hook or an observer.
  Status StopObserving(ObserverId observer);

  /// Lends a service to hooks, through `ComponentLoadHandles`, and to systems, as a `Service<T>`.
  /// It must outlive the world, or be withdrawn with null.
  template <class T>
  void SetService(T* service) {
    SetService(detail::kServiceKey<T>, service);
  }
  /// Null when none has been lent.
  template <class T>
  T* GetService() const {
    return static_cast<T*>(FindService(detail::kServiceKey<T>));
  }

  /// A digest of the tree, every component, lifetimes, waiting events and the time. It leaves out
  /// `transient` data and `RuntimeData`, and does not depend on handle values or padding.
  std::uint64_t Hash() const;
  /// Copies the world into a `Checkpoint`, of <warren/checkpoint.h>; and makes it again as one has
  /// it. Both work between frames only.
  Status Capture(detail::CheckpointBase& checkpoint) const;
  Status Restore(const detail::CheckpointBase& checkpoint);

 private:
  friend class Commands;
  friend class detail::WorldState;

  /// Once this one has finished, the destructor runs even if a system's `OnWorldStart` throws.
  World(WorldOptions options, std::nullptr_t /*unstarted*/);

  template <class T>
  static constexpr bool kIsSparse = detail::HasTrait<T>(detail::kSparseTrait);

  template <class T>
  static const TypeInfo& Writable() {
    static_assert(!detail::kIsProvided<T>, "warren: the world provides this component itself");
    return *detail::ComponentInfo<T>();
  }

  /// It uses the handle `reserved` unless that is null.
  template <class... T>
  Entity CreateMoved(Entity parent, Entity reserved, T&... components) {
    constexpr auto kIsAllowed = []<class U>(U* /*type*/) {
      return detail::HasTrait<U>(detail::kMultiTrait) || (int{std::is_same_v<U, T>} + ...) == 1;
    };
    static_assert((kIsAllowed(static_cast<T*>(nullptr)) && ...),
                  "warren: Create was given a component twice that is not multi");
    const detail::NewComponent values[] = {{&Writable<T>(), &components}...};
    return CreateFrom(parent, reserved, values);
  }

  /// Null when the world has no such component.
  template <class T>
  const detail::ComponentStore* StoreOf() const {
    return index_.Slot(detail::Reflect<T>::kId).store;
  }

  template <class T>
  void* Cell(Entity entity) const {
    static_assert(detail::HasTrait<T>(detail::kComponentTrait),
                  "warren: this type is not a component");
    if constexpr (kIsSparse<T>) {
      return SparseCell(entity, StoreOf<T>());
    } else {
      return index_.Find(detail::Reflect<T>::kId, detail::CellSize<T>(), entity);
    }
  }

  template <class T>
  RuntimeData<T>* FindRuntimeData(Entity entity, std::size_t instance) const {
    detail::CheckRuntimeData(TypeOf<T>(), detail::StoredSize<T>());
    void* cell = Cell<T>(entity);
    if (cell == nullptr) return nullptr;
    const bool multi = detail::HasTrait<T>(detail::kMultiTrait);
    if (instance >= (multi ? static_cast<const detail::MultiList*>(cell)->size : 1)) return nullptr;
    auto* first = reinterpret_cast<std::byte*>(detail::ValueInCell<T>(cell));
    return &detail::RuntimeDataOf(reinterpret_cast<T*>(first + instance * detail::StoredSize<T>()));
  }

  Entity CreateFrom(Entity parent, Entity reserved,
                    std::span<const detail::NewComponent> components);
  std::vector<Entity> Referrers(Entity target, const TypeInfo* type, std::uint32_t field) const;
  void* SparseCell(Entity entity, const detail::ComponentStore* store) const;
  /// These handle the common case, and do nothing in any other.
  template <bool kSparse>
  void* TryAdd(Entity entity, const detail::ComponentStore* store);
  template <bool kSparse>
  bool TryRemove(Entity entity, const detail::ComponentStore* store);
  /// These may move from `value`.
  Status AddMoved(Entity entity, const TypeInfo& type, void* value, float lifetime);
  Status SetMoved(Entity entity, const TypeInfo& type, void* value, float lifetime);
  Result<bool> Deliver(Entity entity, View event, std::uint32_t targets);
  Result<ObserverId> AddObserver(const TypeInfo& type, detail::UntypedObserver observer);
  void SetService(const detail::ServiceKey& key, void* service);
  void* FindService(const detail::ServiceKey& key) const;

  detail::WorldIndex index_;
  std::unique_ptr<detail::WorldState> state_;
};

}  // namespace warren
