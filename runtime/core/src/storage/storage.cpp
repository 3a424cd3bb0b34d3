#include "storage/storage.h"

#include <algorithm>
#include <utility>

#include "warren/detail/change_log.h"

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

void Storage::Clear() {
  // One at a time, so that what each frees makes room for the bookkeeping of the next.
  for (EntityIndex entity = entities.FirstLeaf(kRootIndex); entity != kRootIndex;) {
    const EntityIndex leaf = std::exchange(entity, entities.NextChildrenFirst(entity, kRootIndex));
    Destroy(std::span(&leaf, 1));
  }
  std::vector<ComponentStore*> stores;
  ForEachComponent(kRootIndex,
                   [&](ComponentStore& store, void* /*cell*/) { stores.push_back(&store); });
  for (ComponentStore* store : stores) Detach(kRootIndex, *store);
}

void Storage::Create(Entity entity, EntityIndex parent, EntityIndex before) {
  entities.Settle();
  Table& table = tables.At(*bare_shape_, tables.Of(parent).depth + 1);
  const std::size_t row = tables.Append(table, 1);
  table.Handles()[row] = entity;
  entities.SetLocation(entity, table.id, row);
  entities.Link(IndexOf(entity), parent, before);
  entities.OriginOf(IndexOf(entity)) = {};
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

std::span<const EntityIndex> Storage::ListSubtree(EntityIndex top) {
  subtree_.clear();
  for (EntityIndex entity = entities.FirstLeaf(top); entity != 0;
       entity = entities.NextChildrenFirst(entity, top)) {
    Prefetch(&entities.LocationOf(entity));
    subtree_.push_back(entity);
  }
  return subtree_;
}

void Storage::Destroy(std::span<const EntityIndex> subtree) {
  entities.Settle();
  entities.Unlink(subtree.back());
  for (Changes* log : entities.logs) {
    for (const EntityIndex entity : subtree) log->destroyed.push_back(entities.HandleOf(entity));
  }
  for (const EntityIndex entity : subtree) {
    Table& table = tables.Of(entity);
    const std::size_t row = entities.LocationOf(entity).Row();
    DestroyCells(entity, table, row);
    tables.Vacate(table, row);
    entities.Release(entity);
  }
  entity_count_ -= subtree.size();
  for (const auto& cache : tables.Caches()) cache->ForgetDestroyed();
  links_stale_ = rows_stale_ = true;
}

bool Storage::IsInSubtree(EntityIndex entity, EntityIndex top) const {
  const std::uint32_t top_depth = tables.Of(top).depth;
  if (top_depth == kDepthCap && !entities.HasChildren(top)) return entity == top;
  const std::uint32_t last_depth = std::min(top_depth + 1, kDepthCap);
  while (entity != top && tables.Of(entity).depth >= last_depth) entity = entities.ParentOf(entity);
  return entity == top;
}

std::uint64_t Storage::SurveySubtree(EntityIndex top) const {
  // Most subtrees are small and use few of the caches, which one short walk finds out.
  constexpr int kShortWalk = 32;
  std::uint64_t caches = 0;
  EntityIndex member = top;
  for (int step = 0; member != 0 && step < kShortWalk; ++step) {
    const Table& table = tables.Of(member);
    table.PrefetchRow(entities.LocationOf(member).Row());
    caches |= table.linked_caches;
    member = entities.Next(member, top);
  }
  return member == 0 ? caches : ~std::uint64_t{0};
}

void Storage::SetParent(EntityIndex entity, EntityIndex parent) {
  const Links& links = entities.LinksOf(entity);
  for (const EntityIndex neighbour :
       {links.parent, links.next, links.previous, entities.LinksOf(parent).first_child}) {
    Prefetch(&entities.LinksOf(neighbour));
  }
  std::uint64_t caches = SurveySubtree(entity);
  if (tables.Of(entity).depth == kDepthCap) tables.InvalidateDeepOrder();
  entities.Unlink(entity);
  entities.Link(entity, parent);
  // A row has to move only when it would not come after its parent's. Deep rows also move up, or
  // repeated moves would sink them to the cap. Below an entity that stays, everything does.
  constexpr std::uint32_t kDeepestKept = kDepthCap / 2;
  for (EntityIndex member = entity; member != 0;) {
    const Table& from = tables.Of(member);
    const std::uint32_t least = tables.Of(entities.ParentOf(member)).depth + 1;
    const bool stays = least <= from.depth && from.depth <= kDeepestKept;
    Table& to = tables.At(*from.shape, stays ? from.depth : least);
    if (&to != &from) tables.Move(member, to);
    caches |= to.linked_caches;
    member = entities.Next(member, entity, &to != &from);
  }
  for (const auto& cache : tables.Caches()) {
    if ((caches & cache->Bit()) == 0 && !cache->HasInnerAnchors()) continue;
    cache->InvalidateMoved(entity);
    cache->RepairDirty();  // While the subtree is still in the processor's cache.
  }
  links_stale_ = rows_stale_ = true;
}

void Storage::MoveTo(EntityIndex entity, const ComponentStore& store, Presence presence) {
  const Table& from = tables.Of(entity);
  from.PrefetchRow(entities.LocationOf(entity).Row());
  Prefetch(&entities.LinksOf(entity));
  tables.Move(entity, tables.At(tables.Change(*from.shape, store.id, presence), from.depth));
  if (store.gains != nullptr && presence == Presence::kEnabled) {
    store.gains->push_back(entities.HandleOf(entity));
  }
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
  links_stale_ = true;
}

void Storage::MarkWritten(EntityIndex entity, ComponentStore& store, Tick tick) const {
  if (store.sparse) return store.sparse->MarkWritten(entity, tick);
  const Location location = entities.LocationOf(entity);
  store.ColumnIn(location.Table())->written[location.Row() / kBlockRows] = tick;
}

}  // namespace warren::detail
