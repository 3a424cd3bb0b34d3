#include <algorithm>

#include "headroom.h"
#include "image_rows.h"
#include "imaging.h"
#include "kept_data.h"
#include "lifecycle/editor.h"
#include "spawning/template_values.h"
#include "template_link.h"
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
        delay_(parent != 0 ? world.context.time - image.time : 0) {}

  Result<Entity> Restore() {
    if (Status unique = CheckNames(); !unique) return world_.context.Fail(unique);
    Status warnings;
    std::optional<TemplateLink> matched;
    if (!FitsInMemory([&] { matched.emplace(world_, image_, warnings); }))
      return world_.context.Fail(OutOfMemory());
    TemplateLink& link = *matched;
    const std::size_t kept = parent_ != 0 ? world_.storage.EntityCount() : 0;
    if (kept + image_.Count() + link.MostAdded() > kMaxEntities)
      return world_.context.RefuseMoreEntities();

    const std::size_t bytes = BytesToRestore(world_, image_) + link.MostBytes();
    if (!HasHeadroom(bytes)) return world_.context.Fail(OutOfMemory());
    std::optional<ImageRows> rows;
    if (!FitsInMemory([&] { rows.emplace(world_.editor, image_, parent_); }) ||
        !HasHeadroom(bytes + rows->BytesToGrow()))
      return world_.context.Fail(OutOfMemory());

    if (parent_ == 0) Clear();
    handles_ = rows->Build(delay_);
    rows.reset();
    for (std::size_t i = 0; i < image_.streams.size(); ++i)
      world_.random.Set(handles_[image_.stream_owners[i]], image_.streams[i]);
    world_.lasting.Resolve(Moment::kOpen);
    const std::vector<Value> notes = TakeNotes();
    const LoadedPart part = {parent_ == 0, std::span(handles_).subspan(1), notes};
    world_.extensions.Notify(&Extension::OnLoad, part);
    link.Apply(handles_);
    AddNeeds();
    world_.lasting.Resolve(Moment::kOpen);
    for (ImageEvent& event : image_.events) AddEvent(event);
    kept_.Keep(image_, handles_, delay_);
    world_.context.exceptions.Hold(
        [&] { world_.editor.hooks.Welcome(Arrivals(), LoadReason::kLoad); });
    world_.extensions.Run(&Extension::AfterLoad, part);
    world_.context.exceptions.Rethrow();
    return {handles_[1], warnings};
  }

 private:
  Status CheckNames() const {
    world_.lasting.CatchUp(Moment::kOpen);
    for (const ImageColumn& column : image_.columns) {
      if (parent_ == 0 || column.type->id != world_.lasting.Store().type.Info().id) continue;
      for (const ImageCell& cell : column.cells) {
        const std::string_view name = LastingNames::NameIn(cell.value);
        Status free = world_.lasting.CheckFree(name);
        if (!free && !HasLeftTemplate(name, image_.origins[cell.entity], *column.type)) return free;
      }
    }
    return {};
  }

  /// Whether an entity had its name from a template that no longer gives it. A patch has then moved
  /// the name elsewhere, which must not make the section unloadable.
  bool HasLeftTemplate(std::string_view name, ImageOrigin origin, const TypeInfo& type) const {
    if (origin.source == 0) return false;
    const auto has_it = [&](const Prefab::Node& node) {
      const Prefab::Part* part = node.PartOf(type);
      return part != nullptr && LastingNames::NameIn(part->instances.front().Data()) == name;
    };
    const Prefab& saved = *image_.templates[origin.source - 1].prefab;
    const TemplateSlot* now = world_.templates.TryFind(saved.name);
    return now != nullptr && has_it(saved.nodes[origin.node - 1]) &&
           std::ranges::none_of(now->prefab->nodes, has_it);
  }

  /// Leaves the root with only its `transient` components, which belong to the running program.
  void Clear() {
    Storage& storage = world_.storage;
    world_.extensions.Notify(&Extension::BeforeReplace);
    world_.editor.DisableHidden();
    while (const EntityIndex first = storage.GetEntities().LinksOf(kRootIndex).first_child) {
      world_.editor.Destroy(first);
    }
    std::vector<const ComponentStore*> stores;
    storage.ForEachComponent(kRootIndex, [&](const ComponentStore& store, void* /*cell*/) {
      (store.type.Info().transient ? kept_on_root_ : stores).push_back(&store);
    });
    std::for_each(stores.rbegin(), stores.rend(),
                  [&](const ComponentStore* store) { world_.editor.Remove(kRootIndex, *store); });

    // What is queued, even by the hooks that have just run, was meant for the world that has gone.
    world_.queues.DiscardCommands();
    world_.queues.Clear();
    world_.editor.lifetimes.DropStaleAlarms();
    kept_.Clear();
    storage.SetOrigin(kRootIndex, {});
    world_.context.time = image_.time;
    world_.random.all = {.seed = image_.seed};
    world_.lasting.fates = std::move(image_.fates);
    storage.Refresh();
  }

  std::vector<Value> TakeNotes() {
    std::vector<Value> notes;
    const auto is_note = [](const ImageEvent& event) {
      return event.stage == EventStage::kNote && event.value;
    };
    for (ImageEvent& event : image_.events) {
      if (is_note(event)) BindReferences(notes.emplace_back(std::move(*event.value)), handles_);
    }
    std::erase_if(image_.events, is_note);
    return notes;
  }

  /// Systems may require them. What a component needed already when it was saved, and its entity
  /// lacks, play had removed; so this adds only what is `transient` or newly needed.
  void AddNeeds() {
    const Editor::Unannounced scope(world_.editor, true);
    for (const ImageColumn& column : image_.columns) {
      const auto was_needed = [&](const TypeInfo& type) {
        return !type.transient && std::count(column.needs.begin(), column.needs.end(), &type) != 0;
      };
      const auto needs = world_.schema.NeedsOf(*column.type);
      if (std::all_of(needs.begin(), needs.end(),
                      [&](const TypeInfo* type) { return was_needed(*type); }))
        continue;
      const ComponentStore& store = *world_.storage.Find(column.type->id);
      for (const ImageCell& cell : column.cells) {
        const Entity entity = handles_[cell.entity];
        // The template may have dropped the entity, or the component.
        if (!world_.storage.GetEntities().Exists(entity) || store.Find(IndexOf(entity)) == nullptr)
          continue;
        AddNeedsOf(IndexOf(entity), store, was_needed);
      }
    }
  }

  void AddNeedsOf(EntityIndex entity, const ComponentStore& store,
                  FunctionRef<bool(const TypeInfo&)> was_needed) {
    std::vector<const ComponentStore*> added;
    const auto skipped = [&](const TypeInfo& type) {
      const ComponentStore* needed = world_.storage.Find(type.id);
      if (was_needed(type)) return true;
      if (!type.transient && needed->Find(entity) == nullptr) added.push_back(needed);
      return false;
    };
    std::vector<Arrival> ignored;
    world_.editor.PlaceNeeds(entity, store, ignored, skipped);
    // One that is new has never had its own needs.
    for (const ComponentStore* each : added) world_.editor.PlaceNeeds(entity, *each, ignored);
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
    if (event.value) {
      BindReferences(*event.value, handles_);
      world_.lasting.Bind(*event.value);
    }
    kept_.KeepEvent(event);
    if (!event.value) return;
    const Entity target = event.entities.empty() ? Entity() : event.entities.front();
    const std::uint32_t targets = event.targets != 0 ? event.targets : kEveryone;
    if (event.stage == EventStage::kLingering) {
      return world_.queues.lingering.Add(
          {event.time, event.targets == 0, std::move(event.entities), std::move(*event.value)});
    }
    if (event.stage == EventStage::kDelayed) {
      return world_.queues.delayed.Add(event.time,
                                       {target, targets, event.lifetime, std::move(*event.value)});
    }
    EventQueue& queue = timed                                ? world_.queues.outbox.delayed_events
                        : event.stage == EventStage::kQueued ? world_.queues.outbox.events
                                                             : world_.queues.initializers;
    AppendCopy(queue.Open(event.value->Type(), targets, event.lifetime, event.time), target,
               *event.value);
  }

  std::vector<Arrival> Arrivals() const {
    std::vector<Arrival> arrivals;
    const EntityIndex top = IndexOf(handles_[1]);
    const Storage& storage = world_.storage;
    const bool any_sparse = storage.AnyFlaggedSparse();
    for (EntityIndex entity = top; entity != 0; entity = storage.GetEntities().Next(entity, top)) {
      if (any_sparse || storage.GetTables().Of(entity).flagged)
        world_.editor.hooks.Collect(entity, false, arrivals);
    }
    std::erase_if(arrivals, [&](const Arrival& arrival) {
      return arrival.entity == kRootIndex &&
             std::count(kept_on_root_.begin(), kept_on_root_.end(), arrival.store) != 0;
    });
    return arrivals;
  }

  WorldState& world_;
  KeptData& kept_ = GetExtension<KeptData>(world_.context.api);
  WorldImage& image_;
  EntityIndex parent_;
  double delay_;
  std::vector<Entity> handles_;
  std::vector<const ComponentStore*> kept_on_root_;
};

}  // namespace

Result<Entity> RestoreImage(World& world, WorldImage& image, std::optional<Entity> parent) {
  WorldState& state = WorldState::Of(world);
  const Entity under = parent.value_or(world.Root());
  if (!state.context.CanChange(under)) return state.context.Refuse("Load", under);
  const bool replaces = image.whole && !parent;
  if (replaces && state.context.IsUpdating()) {
    return state.context.Fail(Error(
        Code::kNotNow, "Load cannot replace a world during its Update; ", "load between frames"));
  }
  return Restorer(state, image, replaces ? 0 : IndexOf(under)).Restore();
}

}  // namespace warren::detail
