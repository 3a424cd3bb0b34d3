#pragma once

#include <span>
#include <vector>

#include "storage/tables.h"

namespace warren::detail {

/// A world's entities and components. Its operations are unchecked and run no hooks.
class Storage {
 public:
  Storage(const Schema& schema, WorldIndex& index);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  /// Destroys everything but the bare root. Nothing else runs the last cells' destructors.
  void Clear();

  std::size_t EntityCount() const { return entity_count_; }

  /// Gives a reserved handle an entity with no components, before the sibling `before` or last.
  void Create(Entity entity, EntityIndex parent, EntityIndex before = 0);
  /// Counts entities whose rows, locations and links the caller has written itself.
  void NoteCreated(std::size_t count) {
    entity_count_ += count;
    links_stale_ = true;
  }
  /// Called by whoever has vacated rows itself.
  void NoteHoles() { rows_stale_ = true; }
  /// The members of a subtree, children first. The list lasts until the next call.
  std::span<const EntityIndex> ListSubtree(EntityIndex top);
  /// Destroys a subtree, as `ListSubtree` gave it.
  void Destroy(std::span<const EntityIndex> subtree);
  void Destroy(EntityIndex top) { Destroy(ListSubtree(top)); }
  void SetParent(EntityIndex entity, EntityIndex parent);
  bool IsInSubtree(EntityIndex entity, EntityIndex top) const;

  /// Gives the entity an enabled, uninitialised cell of a component that it lacks.
  void* Attach(EntityIndex entity, ComponentStore& store) {
    if (!store.sparse) return AttachInTable(entity, store);
    NoteSparseChange(entity, store);
    return store.sparse->Insert(entity);
  }
  /// Destroys the entity's cell.
  void Detach(EntityIndex entity, ComponentStore& store) {
    if (store.type.NeedsDestroy()) store.type.DestroyCell(store.Find(entity));
    if (!store.sparse) return MoveTo(entity, store, Presence::kAbsent);
    NoteSparseChange(entity, store);
    store.sparse->Erase(entity);
  }
  void SetEnabled(EntityIndex entity, ComponentStore& store, bool enabled);
  /// Records a write for `Changed` inputs.
  void MarkWritten(EntityIndex entity, ComponentStore& store, Tick tick) const;

  /// Visits each of the entity's components, enabled or not, except those that the world provides.
  /// Those in tables come first; each group is in the order of names.
  template <class Visit>
  void ForEachComponent(EntityIndex entity, const Visit& visit) const {
    const std::size_t row = entities.LocationOf(entity).Row();
    for (const Column& column : tables.Of(entity).columns) {
      if (column.store->id >= kFirstSchemaComponent) visit(*column.store, column.At(row));
    }
    for (ComponentStore* store : components.Sparse()) {
      if (void* cell = store->sparse->Find(entity)) visit(*store, cell);
    }
  }

  /// Brings the ancestor caches up to date. It moves nothing.
  void RepairLinks() {
    if (!links_stale_) return;
    for (const auto& cache : tables.Caches()) cache->Repair();
    links_stale_ = false;
  }
  void InvalidateLinks() { links_stale_ = true; }
  /// Fills holes and repairs links, as systems need.
  void Refresh() {
    if (!rows_stale_) return RepairLinks();
    tables.Compact();
    rows_stale_ = false;
    links_stale_ = true;
    RepairLinks();
  }

  /// The tick of writes made outside systems: later than every system's last run.
  Tick now = 1;
  Entities entities;
  ComponentRegistry components;
  Tables tables;
  /// Counts link columns being added to tables that already existed.
  std::size_t link_version = 0;

 private:
  void* AttachInTable(EntityIndex entity, ComponentStore& store);
  void MoveTo(EntityIndex entity, const ComponentStore& store, Presence presence);
  void NoteSparseChange(EntityIndex entity, const ComponentStore& store) {
    if (store.presence_watched) PublishSparseChange(entity, store);
  }
  void PublishSparseChange(EntityIndex entity, const ComponentStore& store);
  /// The `Bit` of every cache that may have a link in the subtree. Fetches its rows on the way.
  std::uint64_t SurveySubtree(EntityIndex top) const;
  void DestroyCells(EntityIndex entity, const Table& table, std::size_t row);

  Shape* bare_shape_;
  std::vector<EntityIndex> subtree_;
  std::size_t entity_count_ = 0;
  bool links_stale_ = true;
  bool rows_stale_ = false;
};

}  // namespace warren::detail
