#include <algorithm>

#include "imaging/tree_builder.h"
#include "spawning/rebase.h"
#include "spawning/spawn_plan.h"
#include "warren/detail/fields.h"
#include "warren/detail/imaging.h"
#include "world/structure.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

/// Enough of a prefab to compare with the template as it is now.
std::unique_ptr<Prefab> PrefabOf(WorldState& world, const ImageTemplate& saved,
                                 const std::string& name) {
  auto prefab = std::make_unique<Prefab>(Template());
  prefab->nodes.resize(saved.Count());
  for (std::size_t i = 0; i < saved.Count(); ++i)
    prefab->nodes[i].links.parent = saved.parents[i + 1];
  world.templates.lineage.GiveKeys(
      name, prefab->nodes, [&](std::size_t i) -> std::string_view { return saved.names[i + 1]; });
  for (const ImageColumn& column : saved.columns) {
    ComponentStore* store = world.storage.components.Find(column.type->id);
    const bool has_references = HasReferences(*column.type);
    for (const ImageCell& cell : column.cells) {
      std::vector<Prefab::Part>& parts = prefab->nodes[cell.entity - 1].parts;
      if (parts.empty() || parts.back().store != store)
        parts.push_back({store, {}, has_references});
      parts.back().instances.emplace_back(ConstView(*column.type, cell.value));
    }
  }
  return prefab;
}

class Restorer {
 public:
  /// A `parent` of 0 replaces what the world holds.
  Restorer(WorldState& world, WorldImage& image, EntityIndex parent)
      : world_(world),
        image_(image),
        parent_(parent),
        delay_(parent != 0 ? world.time - image.time : 0) {}

  Result<Entity> Restore() {
    MatchTemplates();
    const std::size_t kept = parent_ != 0 ? world_.storage.EntityCount() : 0;
    if (kept + image_.Count() + MostAdded() > kMaxEntities) return world_.RefuseMoreEntities();

    if (parent_ == 0) Clear();
    handles_ = TreeBuilder(world_, image_, parent_, delay_).Build();
    SetOrigins();
    for (ImageEvent& event : image_.events) AddEvent(event);
    for (OpaqueComponent& component : image_.opaque) {
      component.entity = handles_[component.entity.Bits()];
      if (component.expiry != kRetired) component.expiry += delay_;
      Bind(component.value.references);
      world_.opaque_components.push_back(std::move(component));
    }
    // A template's edit may put new entities beside the top one, and those must load too.
    const Entities& entities = world_.storage.entities;
    const EntityIndex top = IndexOf(handles_[1]);
    std::vector<Arrival> arrivals;
    for (Rebase& rebase : rebases_) rebase.Spare(top);
    RebaseSubtree(world_, top, rebases_, arrivals);
    arrivals.clear();
    for (EntityIndex each = top; each != 0; each = entities.LinksOf(each).next)
      Collect(each, arrivals);
    world_.lifecycle.Welcome(arrivals, LoadReason::kLoad);
    return {handles_[1], warnings_};
  }

 private:
  void MatchTemplates() {
    for (const ImageTemplate& saved : image_.templates) {
      const TemplateSlot* slot = world_.templates.TryFind(saved.name);
      if (slot == nullptr || slot->prefab->nodes.empty()) {
        saved_.emplace_back();
        if (!image_.delta) continue;
        warnings_.Add(
            AsWarning(Error(Code::kTemplateGone, "this world has no template '", saved.name,
                            "', so its entities are as the save recorded them")));
        continue;
      }
      const Prefab& now = *slot->prefab;
      saved_.push_back(PrefabOf(world_, saved, now.source.name));
      if (image_.delta) rebases_.emplace_back(world_, *saved_.back(), now, Rebase::Occasion::kLoad);
    }
  }

  std::size_t MostAdded() const {
    std::size_t per_spawn = 0;
    for (const Rebase& rebase : rebases_) per_spawn = std::max(per_spawn, rebase.AddedCount());
    return per_spawn == 0 ? 0 : per_spawn * SpawnCount();
  }

  std::uint32_t SpawnCount() const {
    std::uint32_t count = 0;
    for (const ImageOrigin& origin : image_.origins) count = std::max(count, origin.spawn + 1);
    return count;
  }

  /// Leaves the root with only its `transient` components, which belong to the running program.
  void Clear() {
    Storage& storage = world_.storage;
    world_.lifetimes.DisableHidden();
    while (const EntityIndex first = storage.entities.LinksOf(kRootIndex).first_child) {
      world_.destruction.DestroyNow(first);
    }
    std::vector<ComponentStore*> stores;
    storage.ForEachComponent(kRootIndex, [&](ComponentStore& store, void* /*cell*/) {
      if (!store.type.Info().transient) stores.push_back(&store);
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
    world_.delayed.clear();
    world_.lingering.Expire(kNever);
    world_.destruction.DestroyRequested();
    world_.destruction.ForgetDestroyed();
    world_.lifetimes.ForgetDestroyed();
    world_.opaque_components.clear();
    world_.opaque_events.clear();
    world_.time = image_.time;
    storage.Refresh();
  }

  void SetOrigins() {
    if (image_.templates.empty()) return;
    const std::uint32_t first_spawn = world_.templates.lineage.NextSpawn(SpawnCount());
    for (std::size_t number = 1; number < handles_.size(); ++number) {
      const ImageOrigin& origin = image_.origins[number];
      if (origin.source == 0 || saved_[origin.source - 1] == nullptr) continue;
      world_.storage.entities.OriginOf(IndexOf(handles_[number])) = {
          saved_[origin.source - 1]->nodes[origin.node - 1].key, first_spawn + origin.spawn};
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
    if (!event.value) {
      Bind(event.opaque.references);
      return world_.opaque_events.push_back(std::move(event));
    }
    BindReferences(*event.value, handles_);
    const Entity target = event.entities.empty() ? Entity() : event.entities.front();
    const std::uint32_t targets = event.targets != 0 ? event.targets : kEveryone;
    if (event.stage == EventStage::kLingering) {
      return world_.lingering.Add(
          {event.time, event.targets == 0, std::move(event.entities), std::move(*event.value)});
    }
    if (event.stage == EventStage::kDelayed) {
      world_.delayed.emplace(
          event.time, DelayedEvent{target, targets, event.lifetime, std::move(*event.value)});
      return;
    }
    EventQueue& queue = timed                                ? world_.outbox.delayed_events
                        : event.stage == EventStage::kQueued ? world_.outbox.events
                                                             : world_.initializers;
    AppendCopy(queue.Open(event.value->Type(), targets, event.lifetime, event.time), target,
               *event.value);
  }

  void Collect(EntityIndex top, std::vector<Arrival>& arrivals) const {
    const Storage& storage = world_.storage;
    const auto sparse = storage.components.Sparse();
    const bool sparse_heard =
        std::any_of(sparse.begin(), sparse.end(),
                    [](const ComponentStore* store) { return Lifecycle::IsHeard(*store); });
    for (EntityIndex entity = top; entity != 0; entity = storage.entities.Next(entity, top)) {
      if (sparse_heard || storage.tables.Of(entity).heard)
        world_.lifecycle.Collect(entity, false, arrivals);
    }
    std::erase_if(arrivals, [](const Arrival& arrival) {
      return arrival.entity == kRootIndex && arrival.store->type.Info().transient;
    });
  }

  WorldState& world_;
  WorldImage& image_;
  EntityIndex parent_;
  double delay_;
  /// For each of the image's templates; null when the world has none of that name.
  std::vector<std::unique_ptr<Prefab>> saved_;
  std::vector<Rebase> rebases_;
  std::vector<Entity> handles_;
  Status warnings_;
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
