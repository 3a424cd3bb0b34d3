#pragma once

#include <cassert>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "store/journal.h"
#include "store/row_plan.h"
#include "store/tables.h"

namespace warren::detail {

/// A world's entities and components. Anyone may read its parts, and write the values in cells, but
/// its structure changes only through these calls. They assert what they require, call none of the
/// game's code but constructors and destructors, and tell the journal.
class Storage {
 public:
  Storage(const Schema& schema, ProvidedTypes provided, WorldIndex& index);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  const Entities& GetEntities() const { return entities_; }
  const Tables& GetTables() const { return tables_; }
  const ComponentRegistry& Components() const { return components_; }
  /// Null when the world has no such component.
  const ComponentStore* Find(TypeId id) const { return components_.Find(id); }
  Journal& GetJournal() { return journal_; }
  std::size_t EntityCount() const { return entity_count_; }
  /// How many entities have ever been destroyed.
  std::uint64_t DestroyedCount() const { return destroyed_count_; }
  bool HasRoomFor(std::size_t count) const { return entity_count_ + count <= kMaxEntities; }
  bool IsInSubtree(EntityIndex entity, EntityIndex top) const;

  /// Visits each of the entity's components, enabled or not, except those that are provided. Those
  /// in tables come first; each group is in the order of names.
  template <class Visit>
  void ForEachComponent(EntityIndex entity, const Visit& visit) const {
    const std::size_t row = entities_.LocationOf(entity).Row();
    for (const Column& column : tables_.Of(entity).columns) {
      if (column.store->id >= kFirstSchemaComponent) visit(*column.store, column.At(row));
    }
    for (const ComponentStore* store : components_.Sparse()) {
      if (void* cell = store->sparse->Find(entity)) visit(*store, cell);
    }
  }
  /// Visits each entity that has the component, and its cell, in no particular order.
  void ForEachHolder(const ComponentStore& store,
                     FunctionRef<void(EntityIndex, void*)> visit) const;

  // Handles. `Entities` describes these.
  Entity Reserve() { return entities_.Reserve(); }
  void Allocate(Entity* handles, std::size_t count) {
    entities_.Allocate(handles, count);
    rearranged_ = true;
  }
  Entity Allocate() {
    rearranged_ = true;
    return entities_.Allocate();
  }
  void Settle() {
    if (entities_.HasReservations()) rearranged_ = true;
    entities_.Settle();
  }
  void CancelReservations() { entities_.CancelReservations(); }
  void ReleaseIfUnused(Entity entity) {
    entities_.ReleaseIfUnused(entity);
    rearranged_ = true;
  }

  /// Gives a reserved handle an entity, before the sibling `before` or last. It has these
  /// components, which are in tables and not `multi`, and whose cells the caller must construct at
  /// once.
  void Create(Entity entity, EntityIndex parent, EntityIndex before = 0,
              std::span<const ComponentStore* const> stores = {});
  /// For a `RowPlan`. A shape lasts until the next `Tidy`.
  const Shape& BareShape() const { return tables_.BareShape(); }
  const Shape& ShapeWith(const Shape& shape, const ComponentStore& store, bool enabled);
  void SetOrigin(EntityIndex entity, Origin origin) {
    entities_.OriginOf(entity) = origin;
    rearranged_ = true;
  }
  /// Gives entities that have just been built the serials that a save holds.
  void SetSerials(std::span<const Entity> handles, std::span<const std::uint64_t> serials,
                  std::uint64_t last);
  /// The members of a subtree, children first. The list lasts until the next call.
  std::span<const EntityIndex> ListSubtree(EntityIndex top);
  /// Destroys a subtree, as `ListSubtree` gave it.
  void Destroy(std::span<const EntityIndex> subtree);
  /// Destroys everything but the bare root. Nothing else runs the last cells' destructors.
  void Clear();
  /// Makes it a child of `parent`, before the sibling `before` or last.
  void SetParent(EntityIndex entity, EntityIndex parent, EntityIndex before = 0);

  /// Gives the entity an enabled, uninitialised cell of a component that it lacks.
  void* Attach(EntityIndex entity, const ComponentStore& store);
  /// Makes room for an uninitialised instance of a `multi` component, which the entity need not
  /// have, and returns its index.
  std::size_t AttachInstance(EntityIndex entity, const ComponentStore& store, double expiry);
  /// Destroys the entity's cell.
  void Detach(EntityIndex entity, const ComponentStore& store);
  /// Destroys the instances at `indices`, which ascend and leave at least one.
  void DetachInstances(EntityIndex entity, const ComponentStore& store,
                       std::span<const std::size_t> indices);
  /// These two handle a component that involves nothing else, and otherwise do nothing. The handle
  /// may be any.
  template <bool kSparse>
  void* TryAttachQuickly(Entity entity, const ComponentStore& store) {
    const Location location = entities_.Locate(entity);
    if (!store.bare_ || location.Table() == 0) return nullptr;
    if constexpr (kSparse) {
      return store.own_sparse_->TryInsert(IndexOf(entity));
    } else {
      if (store.ColumnIn(location.Table()) != nullptr) return nullptr;
      return MoveTo<Presence::kEnabled>(entity, location, store);
    }
  }
  template <bool kSparse>
  bool TryDetachQuickly(Entity entity, const ComponentStore& store) {
    const Location location = entities_.Locate(entity);
    if (!store.bare_ || location.Table() == 0 || hidden_count_ != 0) return false;
    if constexpr (kSparse) {
      if (!store.sparse->Has(IndexOf(entity))) return false;
      store.own_sparse_->Erase(IndexOf(entity));
    } else {
      if (store.ColumnIn(location.Table()) == nullptr) return false;
      MoveTo<Presence::kAbsent>(entity, location, store);
    }
    return true;
  }
  void SetEnabled(EntityIndex entity, const ComponentStore& store, bool enabled);
  /// A hidden component is still enabled, but `FindVisible` misses it. Hiding moves nothing.
  void Hide(EntityIndex entity, const ComponentStore& store);
  bool AnyHidden() const { return hidden_count_ != 0; }
  /// Returns whether it was hidden.
  bool Unhide(EntityIndex entity, const ComponentStore& store);
  /// Whoever writes to a cell says so.
  void NoteWrite(EntityIndex entity, const ComponentStore& store) {
    if (store.WriteFollowers() != 0) journal_.NoteWrite(store, entity);
  }

  /// Sets a mark that means nothing to the store, and that tables sum up for their components.
  void SetFlagged(const ComponentStore& store, bool flagged);
  /// Whether an entity may have a flagged component outside its table.
  bool AnyFlaggedSparse() const { return flagged_sparse_count_ != 0 && FindFlaggedSparse(); }

  // What a reader of tables and ancestors needs. `Tables` describes these.
  void Listen(TableListener& listener) { tables_.Listen(listener); }
  void StopListening(TableListener& listener) { tables_.StopListening(listener); }
  const AncestorCache& AcquireCache(Source source, const ComponentStore& type,
                                    const ComponentStore* marker);
  void ReleaseCache(const AncestorCache& cache) { tables_.ReleaseCache(cache); }
  const LinkColumn& AcquireLinks(const AncestorCache& cache, const Table& table) {
    links_stale_ = true;
    return tables_.AcquireLinks(cache, tables_[table.id]);
  }
  void ReleaseLinks(const LinkColumn& column) { tables_.ReleaseLinks(column); }

  /// Brings the ancestor caches up to date. It moves nothing.
  void RepairLinks() {
    if (!links_stale_) return;
    for (const auto& cache : tables_.Caches()) cache->Repair();
    links_stale_ = false;
  }
  /// Fills holes and repairs links, as a reader of whole tables needs.
  void Refresh() {
    if (rows_stale_) Compact();
    RepairLinks();
  }
  /// Gives back the room that a burst of growth has left over.
  void Fit() {
    entities_.Fit();
    if (tables_.Fit()) links_stale_ = true;
    RepairLinks();
  }
  /// As `Refresh`, and frees most of the memory that has gone unused since the last call.
  void Tidy();

  /// Describes the first invariant that is broken, or is empty. It takes time in proportion to the
  /// world.
  std::string Validate() const;

 private:
  friend class RowPlan;
  friend class StorageCopy;

  void Compact();
  template <Presence kPresence>
  void* MoveTo(EntityIndex entity, const ComponentStore& store) {
    return MoveTo<kPresence>(entities_.HandleOf(entity), entities_.LocationOf(entity), store);
  }
  template <Presence kPresence>
  void* MoveTo(Entity entity, Location location, const ComponentStore& store) {
    links_stale_ = rows_stale_ = rearranged_ = true;
    return tables_.Move<kPresence>(entity, location, store);
  }
  void InvalidateDependants(EntityIndex entity, const ComponentStore& sparse);
  /// The `Bit` of every cache that may have a link in the subtree. Fetches its rows on the way.
  std::uint64_t SurveySubtree(EntityIndex top) const;
  bool FindFlaggedSparse() const;
  void DestroyCells(EntityIndex entity, const Table& table, std::size_t row);
  std::string ValidateTable(const Table& table) const;
  std::string ValidateTree() const;

  Entities entities_;
  ComponentRegistry components_;
  Tables tables_;
  Journal journal_;
  /// These two are kept between uses, so that those allocate nothing.
  std::vector<EntityIndex> subtree_;
  std::vector<Shape::Entry> entries_;
  std::size_t entity_count_ = 1;
  std::uint64_t destroyed_count_ = 0;
  /// How many cells are hidden.
  std::size_t hidden_count_ = 0;
  std::size_t flagged_sparse_count_ = 0;
  bool links_stale_ = true;
  bool rows_stale_ = false;

  /// Tells this store from any other, even after its end.
  std::shared_ptr<const char> identity_ = std::make_shared<const char>();
  /// Unless they have been `rearranged_`, the slots and rows are as in a copy of that number.
  std::uint64_t arrangement_ = 0;
  std::uint64_t arrangements_made_ = 0;
  bool rearranged_ = true;
};

}  // namespace warren::detail
