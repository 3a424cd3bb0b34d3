#include <algorithm>
#include <unordered_map>

#include "capture_events.h"
#include "capture_references.h"
#include "capture_templates.h"
#include "imaging.h"
#include "kept_data.h"
#include "lifecycle/editor.h"
#include "warren/components.warren.h"
#include "world/runtime_state.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

/// Entities' numbers in an image, by slot. A subtree's cost nothing for the rest of the world.
class Numbers {
 public:
  Numbers(const Entities& entities, bool whole)
      : entities_(&entities), all_(whole ? entities.SlotCount() : 0) {}

  void Set(EntityIndex entity, std::uint32_t number) {
    (all_.empty() ? some_[entity] : all_[entity]) = number;
  }
  std::uint32_t Of(EntityIndex entity) const {
    if (!all_.empty()) return all_[entity];
    const auto found = some_.find(entity);
    return found != some_.end() ? found->second : 0;
  }
  std::uint32_t operator()(Entity entity) const {
    return entities_->Exists(entity) ? Of(IndexOf(entity)) : 0;
  }

 private:
  const Entities* entities_;
  std::vector<std::uint32_t> all_;
  std::unordered_map<EntityIndex, std::uint32_t> some_;
};

class Capturer {
 public:
  Capturer(WorldState& world, EntityIndex top, Imaging imaging)
      : world_(world),
        storage_(world.storage),
        entities_(storage_.GetEntities()),
        top_(top),
        everything_(imaging == Imaging::kEverything) {
    image_.whole = top == kRootIndex;
    image_.delta = imaging == Imaging::kDelta;
    image_.time = world.context.time;
  }

  WorldImage Capture() {
    AddTree();
    if (!image_.whole) RankSerials();
    image_.whole ? AddAllTables() : AddTablesOfSubtree();
    for (ComponentId id = kFirstSchemaComponent; id < storage_.Components().Count(); ++id) {
      AddColumn(storage_.Components()[id]);
    }
    image_.number_of = std::move(numbers_);
    CaptureEvents(world_, image_, members_);
    if (kept_ != nullptr) kept_->AddToEvents(image_);
    return std::move(image_);
  }

 private:
  struct Rows {
    const Table* table;
    std::vector<std::uint32_t> rows = {};
  };

  /// Its parent has been numbered, if it will be.
  bool IsPersisted(EntityIndex entity) const {
    const auto* persistence = static_cast<const Persistence*>(persistence_.FindVisible(entity));
    return (persistence == nullptr || persistence->persisted) &&
           numbers_.Of(entities_.ParentOf(entity)) != 0;
  }

  void AddTree() {
    if (image_.whole) {
      image_.parents.reserve(storage_.EntityCount() + 1);
      image_.origins.reserve(storage_.EntityCount() + 1);
      image_.serials.reserve(storage_.EntityCount());
      image_.last_serial = entities_.LastSerial();
      image_.seed = world_.random.all.seed;
      image_.fates = world_.lasting.fates;
    }
    TemplateCapturer templates(world_, image_, top_);
    for (EntityIndex entity = top_; entity != 0; entity = entities_.Next(entity, top_)) {
      if (entity != top_ && !everything_ && !IsPersisted(entity)) continue;
      numbers_.Set(entity, static_cast<std::uint32_t>(image_.parents.size()));
      image_.parents.push_back(numbers_.Of(entities_.ParentOf(entity)));
      image_.origins.push_back(templates.Add(entities_.OriginOf(entity)));
      image_.serials.push_back(entities_.SerialOf(entity));
      if (const std::optional<std::uint64_t> stream = world_.random.StateOf(entity)) {
        image_.stream_owners.push_back(numbers_.Of(entity));
        image_.streams.push_back(*stream);
      }
      if (!image_.whole) members_.push_back(entities_.HandleOf(entity));
      if (kept_ != nullptr) kept_->AddTo(image_, entities_.HandleOf(entity));
    }
  }

  void RankSerials() {
    std::vector<std::uint64_t> sorted = image_.serials;
    std::ranges::sort(sorted);
    for (std::uint64_t& serial : image_.serials)
      serial =
          static_cast<std::uint64_t>(std::ranges::lower_bound(sorted, serial) - sorted.begin());
    image_.last_serial = sorted.size() - 1;
  }

  void AddRow(const Table& table, std::uint32_t row) {
    if (rows_.empty() || rows_.back().table != &table) {
      rows_.push_back({&table});
      image_.tables.push_back({.depth = table.depth});
    }
    rows_.back().rows.push_back(row);
    image_.tables.back().entities.push_back(numbers_.Of(IndexOf(table.Handles()[row])));
  }

  void AddAllTables() {
    for (const Table* table : storage_.GetTables().Occupied()) {
      for (std::uint32_t row = 0; row < table->size; ++row) {
        const Entity handle = table->Handles()[row];
        if (handle && numbers_.Of(IndexOf(handle)) != 0) AddRow(*table, row);
      }
      // The holes are where they were only if no row has been left out.
      if (!rows_.empty() && rows_.back().table == table &&
          rows_.back().rows.size() + table->holes.size() == table->size) {
        image_.tables.back().holes = table->holes;
      }
    }
  }

  void AddTablesOfSubtree() {
    std::vector<std::pair<const Table*, std::uint32_t>> places;
    for (EntityIndex entity = top_; entity != 0; entity = entities_.Next(entity, top_)) {
      if (numbers_.Of(entity) == 0) continue;
      places.emplace_back(&storage_.GetTables().Of(entity), entities_.LocationOf(entity).Row());
    }
    std::sort(places.begin(), places.end(), [](const auto& a, const auto& b) {
      return a.first != b.first ? VisitedBefore(*a.first, *b.first) : a.second < b.second;
    });
    for (const auto& [table, row] : places) AddRow(*table, row);
  }

  void AddColumn(const ComponentStore& store) {
    const bool transient = store.type.Info().transient;
    if ((transient && !everything_) || (store.sparse && store.sparse->Count() == 0)) return;
    ImageColumn column = {&store.type.Info()};
    std::size_t count = 0;
    for (const auto& [table, rows] : rows_) {
      if (store.ColumnIn(table->id) != nullptr) count += rows.size();
    }
    column.cells.reserve(count);
    const bool simple =
        !store.sparse && !store.type.IsMulti() && !world_.editor.lifetimes.IsUsedFor(store);
    for (std::size_t i = 0; i < rows_.size(); ++i) {
      const auto& [table, rows] = rows_[i];
      const Column* stored = store.ColumnIn(table->id);
      for (std::size_t k = 0; k < rows.size() && (stored != nullptr || store.sparse); ++k) {
        const EntityIndex entity = IndexOf(table->Handles()[rows[k]]);
        if (simple) {
          column.cells.push_back(
              {stored->At(rows[k]), kNever, image_.tables[i].entities[k], !stored->enabled});
        } else if (void* cell = store.Find(entity)) {
          AddCells(store, entity, cell, column.cells);
        }
      }
    }
    if (transient) std::erase_if(column.cells, [](const auto& cell) { return cell.entity == 1; });
    if (column.cells.empty()) return;
    for (const TypeInfo* needed : world_.schema.NeedsOf(*column.type)) {
      if (!needed->transient) column.needs.push_back(needed);
    }
    image_.columns.push_back(std::move(column));
  }

  void AddCells(const ComponentStore& store, EntityIndex entity, void* cell,
                std::vector<ImageCell>& cells) const {
    const bool disabled = store.FindVisible(entity) == nullptr;
    if (!store.type.IsMulti()) {
      const double expiry = world_.editor.lifetimes.ExpiryOf({entities_.HandleOf(entity), &store});
      return cells.push_back({cell, expiry, numbers_.Of(entity), disabled});
    }
    // Nothing will see an ignored instance again.
    const auto& list = *static_cast<const MultiList*>(cell);
    for (std::size_t i = 0; i < list.visible; ++i) {
      cells.push_back(
          {store.type.Instance(cell, i), list.states[i].expiry, numbers_.Of(entity), disabled});
    }
  }

  WorldState& world_;
  const Storage& storage_;
  const Entities& entities_;
  const ComponentStore& persistence_ = *storage_.Find(TypeOf<Persistence>().id);
  const KeptData* kept_ = KeptData::Of(world_.context.api);
  EntityIndex top_;
  bool everything_;
  /// Empty for a whole world.
  std::vector<Entity> members_;
  WorldImage image_;
  Numbers numbers_{entities_, top_ == kRootIndex};
  /// For each of the image's tables, where its entities are.
  std::vector<Rows> rows_;
};

}  // namespace

Result<WorldImage> CaptureImage(const World& world, Entity top, Imaging imaging) {
  WorldState& state = WorldState::Of(world);
  if (!state.context.CanChange(top)) return state.context.Refuse("Save", top);
  Status warnings;
  if (!state.queues.outbox.commands.Empty() || !state.queues.outbox.destroys.empty() ||
      state.queues.destruction.AnyRequested()) {
    warnings = AsWarning(Error(SaveCode::kCommandsNotSaved,
                               "commands are waiting for the next sync point, and the save lacks "
                               "what they will do; call Update(0) first"));
  }
  warnings.Add(StoreRuntimeData(state.storage, IndexOf(top), StoreFor::kSave));
  state.lasting.Resolve(Moment::kOpen);
  WorldImage image = Capturer(state, IndexOf(top), imaging).Capture();
  warnings.Add(CarryReferences(state, image));
  state.context.exceptions.Rethrow();
  return {std::move(image), warnings};
}

Status UnloadSubtree(World& world, Entity top) {
  WorldState& state = WorldState::Of(world);
  WARREN_HOST_CALL(state.context, kUnload, .entity = top);
  if (IndexOf(top) == kRootIndex) return state.context.Fail(RootIsFixed("Unload"));
  Status warnings = WarnOfReferrers(state, IndexOf(top));
  WatchLinkedNames(state, IndexOf(top));
  const Override unloading = state.lasting.Unloading();
  state.editor.Destroy(IndexOf(top));
  // Thrown from here, a hook's exception would take the only copy of the subtree with it.
  if (!state.context.IsUpdating()) state.context.exceptions.ReportAll();
  return warnings;
}

}  // namespace warren::detail
