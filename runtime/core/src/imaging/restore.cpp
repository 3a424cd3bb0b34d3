#include <algorithm>

#include "imaging/headroom.h"
#include "imaging/template_link.h"
#include "imaging/tree_builder.h"
#include "signals/absent_visitors.h"
#include "signals/contacts.h"
#include "spawning/template_values.h"
#include "warren/detail/imaging.h"
#include "world/structure.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

class Restorer {
 public:
  /// A `parent` of 0 replaces what the world holds.
  Restorer(WorldState& world, WorldImage& image, EntityIndex parent)
      : world_(world),
        image_(image),
        parent_(parent),
        delay_(parent != 0 ? world.time - image.time : 0) {}

  Result<Entity> Restore() {
    Status warnings;
    std::optional<TemplateLink> matched;
    if (!FitsInMemory([&] { matched.emplace(world_, image_, warnings); }))
      return world_.Fail(OutOfMemory());
    TemplateLink& link = *matched;
    const std::size_t kept = parent_ != 0 ? world_.storage.EntityCount() : 0;
    if (kept + image_.Count() + link.MostAdded() > kMaxEntities) return world_.RefuseMoreEntities();

    const std::size_t bytes = BytesToRestore(world_, image_) + link.MostBytes();
    if (!HasHeadroom(bytes)) return world_.Fail(OutOfMemory());
    TreeBuilder builder(world_, image_, parent_, delay_);
    if (!HasHeadroom(bytes + builder.Plan())) return world_.Fail(OutOfMemory());

    if (parent_ == 0) Clear();
    handles_ = builder.Build();
    ListNewMatrices();
    link.Apply(handles_);
    AddNeeds();
    for (ImageEvent& event : image_.events) AddEvent(event);
    world_.kept.Keep(image_, handles_, delay_);
    world_.exceptions.Hold([&] { world_.lifecycle.Welcome(Arrivals(), LoadReason::kLoad); });
    if (parent_ != 0) AdoptVisitors(world_, handles_);
    for (const ImageEvent* event : absent_visitors_) {
      ExitAbsentVisitor(world_, *static_cast<const AbsentVisitor*>(event->value->Data()));
    }
    world_.exceptions.Rethrow();
    return {handles_[1], warnings};
  }

 private:
  /// Leaves the root with only its `transient` components, which belong to the running program.
  void Clear() {
    Storage& storage = world_.storage;
    ForgetTriggers(world_);
    world_.lifetimes.DisableHidden();
    while (const EntityIndex first = storage.entities.LinksOf(kRootIndex).first_child) {
      world_.destruction.DestroyNow(first);
    }
    std::vector<ComponentStore*> stores;
    storage.ForEachComponent(kRootIndex, [&](ComponentStore& store, void* /*cell*/) {
      (store.type.Info().transient ? kept_on_root_ : stores).push_back(&store);
    });
    std::for_each(stores.rbegin(), stores.rend(),
                  [&](ComponentStore* store) { RemoveComponent(world_, kRootIndex, *store); });

    // What is queued, even by the hooks that have just run, was meant for the world that has gone.
    Outbox& outbox = world_.outbox;
    outbox.commands.Discard();
    outbox.events.Clear();
    outbox.delayed_events.Clear();
    outbox.destroys.clear();
    world_.initializers.Clear();
    world_.delayed.Clear();
    world_.lingering.Expire(kNever);
    world_.destruction.DestroyRequested();
    world_.destruction.ForgetDestroyed();
    world_.lifetimes.DropStaleAlarms();
    world_.kept.Clear();
    storage.entities.OriginOf(kRootIndex) = {};
    world_.time = image_.time;
    storage.Refresh();
  }

  /// A subtree is new where it is put. A whole world keeps its matrices, even the root's, apart
  /// from those that its save lists.
  void ListNewMatrices() {
    if (parent_ == 0) return world_.new_matrices.Clear();
    std::vector<ComponentStore*> stores;
    for (const ImageColumn& column : image_.columns) {
      stores.push_back(world_.storage.components.Find(column.type->id));
    }
    world_.new_matrices.NoteSpawn(stores, std::span(handles_).subspan(1));
  }

  /// Systems may require them. What a component needed already when it was saved, and its entity
  /// lacks, play had removed; so this adds only what is `transient` or newly needed.
  void AddNeeds() {
    for (const ImageColumn& column : image_.columns) {
      const ComponentStore& store = *world_.storage.components.Find(column.type->id);
      for (ComponentStore* needed : store.needs) {
        const TypeInfo& type = needed->type.Info();
        if (type.transient || std::count(column.needs.begin(), column.needs.end(), &type) == 0) {
          AddNeed(column, store, *needed);
        }
      }
    }
  }

  void AddNeed(const ImageColumn& column, const ComponentStore& store, ComponentStore& needed) {
    std::vector<Arrival> ignored;
    for (const ImageCell& cell : column.cells) {
      const Entity handle = handles_[cell.entity];
      const EntityIndex entity = IndexOf(handle);
      // The template may have dropped the entity, or the component.
      if (!world_.storage.entities.Exists(handle) || store.Find(entity) == nullptr) continue;
      ignored.clear();
      if (!PlaceIfAbsent(world_, entity, needed, ignored) || needed.type.Info().transient) continue;
      for (ComponentStore* next : needed.needs) PlaceIfAbsent(world_, entity, *next, ignored);
    }
  }

  void Bind(std::vector<Entity>& numbers) const {
    for (Entity& entity : numbers) entity = handles_[entity.Bits()];
  }

  void AddEvent(ImageEvent& event) {
    if (parent_ != 0 && event.targets == 0) return;  // Its "everyone" was another world.
    Bind(event.entities);
    const bool timed =
        event.stage != EventStage::kQueued && event.stage != EventStage::kInitializer;
    event.time = timed ? event.time + delay_ : 0;
    Bind(event.opaque.references);
    if (event.value) BindReferences(*event.value, handles_);
    world_.kept.KeepEvent(event);
    if (!event.value) return;
    if (&event.value->Type() == &TypeOf<PendingMatrices>()) {
      return world_.new_matrices.Restore(*static_cast<const PendingMatrices*>(event.value->Data()));
    }
    if (&event.value->Type() == &TypeOf<AbsentVisitor>()) {
      if (!event.entities.empty()) absent_visitors_.push_back(&event);
      return;
    }
    const Entity target = event.entities.empty() ? Entity() : event.entities.front();
    const std::uint32_t targets = event.targets != 0 ? event.targets : kEveryone;
    if (event.stage == EventStage::kLingering) {
      return world_.lingering.Add(
          {event.time, event.targets == 0, std::move(event.entities), std::move(*event.value)});
    }
    if (event.stage == EventStage::kDelayed) {
      return world_.delayed.Add(event.time,
                                {target, targets, event.lifetime, std::move(*event.value)});
    }
    EventQueue& queue = timed                                ? world_.outbox.delayed_events
                        : event.stage == EventStage::kQueued ? world_.outbox.events
                                                             : world_.initializers;
    AppendCopy(queue.Open(event.value->Type(), targets, event.lifetime, event.time), target,
               *event.value);
  }

  std::vector<Arrival> Arrivals() const {
    std::vector<Arrival> arrivals;
    const EntityIndex top = IndexOf(handles_[1]);
    const Storage& storage = world_.storage;
    const auto sparse = storage.components.Sparse();
    const bool sparse_heard =
        std::any_of(sparse.begin(), sparse.end(),
                    [](const ComponentStore* store) { return Lifecycle::IsHeard(*store); });
    for (EntityIndex entity = top; entity != 0; entity = storage.entities.Next(entity, top)) {
      if (sparse_heard || storage.tables.Of(entity).heard)
        world_.lifecycle.Collect(entity, false, arrivals);
    }
    std::erase_if(arrivals, [&](const Arrival& arrival) {
      return arrival.entity == kRootIndex &&
             std::count(kept_on_root_.begin(), kept_on_root_.end(), arrival.store) != 0;
    });
    return arrivals;
  }

  WorldState& world_;
  WorldImage& image_;
  EntityIndex parent_;
  double delay_;
  std::vector<Entity> handles_;
  std::vector<ComponentStore*> kept_on_root_;
  std::vector<const ImageEvent*> absent_visitors_;
};

}  // namespace

Result<Entity> RestoreImage(World& world, WorldImage& image, std::optional<Entity> parent) {
  WorldState& state = WorldState::Of(world);
  const Entity under = parent.value_or(world.Root());
  if (!state.CanChange(under)) return state.Refuse("Load", under);
  const bool replaces = image.whole && !parent;
  if (replaces && state.updating) {
    return state.Fail(Error(Code::kNotNow, "Load cannot replace a world during its Update; ",
                            "load between frames"));
  }
  return Restorer(state, image, replaces ? 0 : IndexOf(under)).Restore();
}

}  // namespace warren::detail
