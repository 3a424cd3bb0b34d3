#include "storage/storage.h"

#include <algorithm>

namespace warren::detail {

Storage::Storage(const Schema& schema, WorldIndex& index)
    : entities(index),
      components(schema, entities, index),
      tables(components, entities, now),
      bare_shape_(&tables.ShapeOf({Shape::MakeEntry(kEntityIdComponent, true)})) {
  Entity root;
  entities.Allocate(&root, 1);
  Table& table =
      tables.At(tables.Change(*bare_shape_, kEventManagerComponent, Presence::kEnabled), 0);
  const std::size_t row = tables.Append(table, 1);
  table.Handles()[row] = root;
  entities.SetLocation(root, table.id, row);
  NoteCreated(1);
}

Storage::~Storage() {
  for (EntityIndex entity = entities.FirstLeaf(kRootIndex); entity != 0;
       entity = entities.NextChildrenFirst(entity, kRootIndex)) {
    DestroyCells(entity, tables.Of(entity), entities.LocationOf(entity).Row());
  }
}

void Storage::Create(Entity entity, EntityIndex parent, EntityIndex before) {
  entities.Settle();
  Table& table = tables.At(*bare_shape_, tables.Of(parent).depth + 1);
  const std::size_t row = tables.Append(table, 1);
  table.Handles()[row] = entity;
  entities.SetLocation(entity, table.id, row);
  entities.Link(IndexOf(entity), parent, before);
  for (const auto& column : table.link_columns) {
    column->links[row] = column->cache->LinkBelow(parent);
    column->Count(column->links[row], 1);
  }
  NoteCreated(1);
}

inline void Storage::DestroyCells(EntityIndex entity, const Table& table, std::size_t row) {
  if (table.needs_destroy) {
    for (const Column& column : table.columns) {
      if (column.store->type.NeedsDestroy()) column.store->type.DestroyCell(column.At(row));
    }
  }
  for (ComponentStore* store : components.Sparse()) {
    if (store->sparse->Count() == 0) continue;
    if (void* cell = store->sparse->Find(entity)) {
      store->type.DestroyCell(cell);
      store->sparse->Erase(entity);
    }
  }
}

void Storage::Destroy(EntityIndex top) {
  entities.Settle();
  entities.Unlink(top);
  for (EntityIndex entity = entities.FirstLeaf(top); entity != 0;) {
    const EntityIndex next = entities.NextChildrenFirst(entity, top);
    Table& table = tables.Of(entity);
    const std::size_t row = entities.LocationOf(entity).Row();
    DestroyCells(entity, table, row);
    tables.Vacate(table, row);
    NoteStructure(entity);
    entities.Release(entity);
    --entity_count_;
    entity = next;
  }
  for (const auto& cache : tables.Caches()) cache->ForgetDestroyed();
  links_stale_ = rows_stale_ = true;
}

void Storage::SetParent(EntityIndex entity, EntityIndex parent) {
  if (tables.Of(entity).depth == kDepthCap) tables.InvalidateDeepOrder();
  entities.Unlink(entity);
  entities.Link(entity, parent);
  for (const auto& cache : tables.Caches()) cache->Invalidate(entity);
  // Where an entity keeps its table, so does everything below it.
  for (EntityIndex member = entity; member != 0;) {
    const Table& from = tables.Of(member);
    Table& to = tables.At(*from.shape, tables.Of(entities.ParentOf(member)).depth + 1);
    if (&to != &from) tables.Move(member, to);
    member = entities.Next(member, entity, &to != &from);
  }
  NoteStructure(entity);
  links_stale_ = rows_stale_ = true;
}

void Storage::MoveTo(EntityIndex entity, const ComponentStore& store, Presence presence) {
  const Table& from = tables.Of(entity);
  tables.Move(entity, tables.At(tables.Change(*from.shape, store.id, presence), from.depth));
  NoteStructure(entity);
  links_stale_ = rows_stale_ = true;
}

void* Storage::AttachInTable(EntityIndex entity, ComponentStore& store) {
  MoveTo(entity, store, Presence::kEnabled);
  return store.Find(entity);
}

void Storage::SetEnabled(EntityIndex entity, ComponentStore& store, bool enabled) {
  if (!store.sparse) {
    return MoveTo(entity, store, enabled ? Presence::kEnabled : Presence::kDisabled);
  }
  NoteSparseChange(entity, store);
  store.sparse->SetEnabled(entity, enabled);
}

void Storage::PublishSparseChange(EntityIndex entity, const ComponentStore& store) {
  tables.Of(entity).arrived[entities.LocationOf(entity).Row() / kBlockRows] = now;
  if (entities.HasChildren(entity)) {
    for (AncestorCache* cache : store.caches) cache->Invalidate(entity);
  }
  NoteStructure(entity);
  links_stale_ = true;
}

void Storage::MarkWritten(EntityIndex entity, const ComponentStore& store, Tick tick) const {
  if (store.sparse) return store.sparse->MarkWritten(entity, tick);
  const Location location = entities.LocationOf(entity);
  store.ColumnIn(location.Table())->written[location.Row() / kBlockRows] = tick;
}

}  // namespace warren::detail
