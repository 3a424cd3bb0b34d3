#include "store/storage.h"

#include <algorithm>
#include <utility>

namespace warren::detail {

Storage::Storage(const Schema& schema, ProvidedTypes provided, WorldIndex& index)
    : entities_(index),
      components_(schema, provided, entities_, index),
      tables_(components_, entities_),
      journal_(components_, tables_, entities_) {
  Entity root;
  entities_.Allocate(&root, 1);
  Table& table = tables_.At(tables_.ShapeOf({Shape::MakeEntry(kEntityIdComponent, true),
                                             Shape::MakeEntry(kRootTagComponent, true)}),
                            0);
  const std::size_t row = tables_.Append(table, 1);
  table.Handles()[row] = root;
  entities_.SetLocation(root, table.id, row);
}

void Storage::ForEachHolder(const ComponentStore& store,
                            FunctionRef<void(EntityIndex, void*)> visit) const {
  if (store.sparse) {
    return store.sparse->ForEachOwner(
        [&](EntityIndex entity) { visit(entity, store.sparse->Find(entity)); });
  }
  for (const Table* table : tables_.Occupied()) {
    const Column* column = store.ColumnIn(table->id);
    for (std::size_t row = 0; column != nullptr && row < table->size; ++row) {
      if (const Entity entity = table->Handles()[row]) visit(IndexOf(entity), column->At(row));
    }
  }
}

void Storage::Clear() {
  // One at a time, so that what each frees makes room for the bookkeeping of the next.
  for (EntityIndex entity = entities_.FirstLeaf(kRootIndex); entity != kRootIndex;) {
    const EntityIndex leaf = std::exchange(entity, entities_.NextChildrenFirst(entity, kRootIndex));
    Destroy(std::span(&leaf, 1));
  }
  std::vector<const ComponentStore*> stores;
  ForEachComponent(kRootIndex,
                   [&](const ComponentStore& store, void* /*cell*/) { stores.push_back(&store); });
  for (const ComponentStore* store : stores) Detach(kRootIndex, *store);
}

void Storage::Create(Entity entity, EntityIndex parent, EntityIndex before,
                     std::span<const ComponentStore* const> stores) {
  Shape* shape = &tables_.BareShape();
  for (const ComponentStore* store : stores) {
    assert(!store->sparse && !store->type.IsMulti());
    shape = &tables_.Change(*shape, store->id, Presence::kEnabled);
  }
  RowPlan::BuildOne(*this, tables_.At(*shape, tables_.Of(parent).depth + 1), parent, before,
                    entity);
}

const Shape& Storage::ShapeWith(const Shape& shape, const ComponentStore& store, bool enabled) {
  assert(!store.sparse);
  const Presence presence = enabled ? Presence::kEnabled : Presence::kDisabled;
  if (const Shape* known = Tables::Neighbour(shape, store.id, presence)) return *known;
  return tables_.Change(tables_.ShapeOf(shape.entries), store.id, presence);
}

void Storage::SetSerials(std::span<const Entity> handles, std::span<const std::uint64_t> serials,
                         std::uint64_t last) {
  assert(handles.size() == serials.size() && rearranged_);
  for (std::size_t i = 0; i < handles.size(); ++i) {
    assert(serials[i] <= last);
    entities_.SetSerial(IndexOf(handles[i]), serials[i]);
  }
  entities_.SetLastSerial(last);
}

void Storage::DestroyCells(EntityIndex entity, const Table& table, std::size_t row) {
  if (hidden_count_ != 0) {
    ForEachComponent(entity,
                     [&](const ComponentStore& store, void* /*cell*/) { Unhide(entity, store); });
  }
  if (table.needs_destroy_ || table.listed_) {
    for (const Column& column : table.columns) {
      if (column.store->type.NeedsDestroy()) column.store->type.DestroyCell(column.At(row));
      Journal::List(*column.store, table.Handles()[row], kRemoved);
    }
  }
  for (const ComponentStore* store : components_.Sparse()) {
    if (store->sparse->Count() == 0) continue;
    if (void* cell = store->sparse->Find(entity)) {
      store->type.DestroyCell(cell);
      components_[store->id].sparse->Erase(entity);
      Journal::List(*store, table.Handles()[row], kRemoved);
    }
  }
}

std::span<const EntityIndex> Storage::ListSubtree(EntityIndex top) {
  subtree_.clear();
  entities_.PrefetchAround(top);
  for (EntityIndex entity = entities_.FirstLeaf(top); entity != 0;
       entity = entities_.NextChildrenFirst(entity, top)) {
    Prefetch(&entities_.LocationOf(entity));
    subtree_.push_back(entity);
  }
  return subtree_;
}

void Storage::Destroy(std::span<const EntityIndex> subtree) {
  assert(subtree.back() != kRootIndex && entities_.IsAlive(subtree.back()));
  entities_.Settle();
  entities_.Unlink(subtree.back());
  if (journal_.ListsTree()) {
    for (const EntityIndex entity : subtree) journal_.List(entities_.HandleOf(entity), kRemoved);
  }
  const bool any_outside_tables =
      hidden_count_ != 0 || std::ranges::any_of(components_.Sparse(), [](const auto* store) {
        return store->sparse->Count() != 0;
      });
  for (const EntityIndex entity : subtree) {
    const Location location = entities_.LocationOf(entity);
    Table& table = tables_[location.Table()];
    if (any_outside_tables || table.needs_destroy_ || table.listed_)
      DestroyCells(entity, table, location.Row());
    tables_.Vacate(table, location.Row());
    entities_.Release(entity);
  }
  entity_count_ -= subtree.size();
  destroyed_count_ += subtree.size();
  for (const auto& cache : tables_.Caches()) cache->ForgetDestroyed();
  links_stale_ = rows_stale_ = rearranged_ = true;
}

bool Storage::IsInSubtree(EntityIndex entity, EntityIndex top) const {
  const std::uint32_t top_depth = tables_.Of(top).depth;
  if (top_depth == kDepthCap && !entities_.HasChildren(top)) return entity == top;
  const std::uint32_t last_depth = std::min(top_depth + 1, kDepthCap);
  while (entity != top && tables_.Of(entity).depth >= last_depth)
    entity = entities_.ParentOf(entity);
  return entity == top;
}

std::uint64_t Storage::SurveySubtree(EntityIndex top) const {
  // Most subtrees are small and use few of the caches, which one short walk finds out.
  constexpr int kShortWalk = 32;
  std::uint64_t caches = 0;
  EntityIndex member = top;
  for (int step = 0; member != 0 && step < kShortWalk; ++step) {
    const Table& table = tables_.Of(member);
    table.PrefetchRow(entities_.LocationOf(member).Row());
    caches |= table.linked_caches_;
    member = entities_.Next(member, top);
  }
  return member == 0 ? caches : ~std::uint64_t{0};
}

void Storage::SetParent(EntityIndex entity, EntityIndex parent, EntityIndex before) {
  assert(entities_.IsAlive(entity) && entities_.IsAlive(parent) && !IsInSubtree(parent, entity));
  assert(before == 0 || (before != entity && entities_.ParentOf(before) == parent));
  const Links& links = entities_.LinksOf(entity);
  for (const EntityIndex neighbour :
       {links.parent, links.next, links.previous, entities_.LinksOf(parent).first_child}) {
    Prefetch(&entities_.LinksOf(neighbour));
  }
  std::uint64_t caches = SurveySubtree(entity);
  if (tables_.Of(entity).depth == kDepthCap) tables_.InvalidateDeepOrder();
  entities_.Unlink(entity);
  entities_.Link(entity, parent, before);
  journal_.NoteMove(entity);
  // A row has to move only when it would not come after its parent's. Deep rows also move up, or
  // repeated moves would sink them to the cap. Below an entity that stays, everything does.
  constexpr std::uint32_t kDeepestKept = kDepthCap / 2;
  for (EntityIndex member = entity; member != 0;) {
    const Table& from = tables_.Of(member);
    const std::uint32_t least = tables_.Of(entities_.ParentOf(member)).depth + 1;
    const bool stays = least <= from.depth && from.depth <= kDeepestKept;
    Table& to = tables_.At(*from.shape_, stays ? from.depth : least);
    if (&to != &from) tables_.Move(member, to);
    caches |= to.linked_caches_;
    member = entities_.Next(member, entity, &to != &from);
  }
  for (const auto& cache : tables_.Caches()) {
    if ((caches & cache->Bit()) == 0 && !cache->HasInnerAnchors()) continue;
    cache->InvalidateMoved(entity);
    cache->RepairDirty();  // While the subtree is still in the processor's cache.
  }
  links_stale_ = rows_stale_ = rearranged_ = true;
}

void Storage::InvalidateDependants(EntityIndex entity, const ComponentStore& sparse) {
  if (sparse.caches_.empty()) return;
  if (entities_.HasChildren(entity)) {
    for (AncestorCache* cache : sparse.caches_) cache->Invalidate(entity);
  }
  links_stale_ = true;
}

void* Storage::Attach(EntityIndex entity, const ComponentStore& store) {
  assert(entities_.IsAlive(entity) && store.Find(entity) == nullptr);
  journal_.Note(store, entity, kAdded, true);
  if (store.sparse) {
    InvalidateDependants(entity, store);
    return components_[store.id].sparse->Insert(entity);
  }
  return MoveTo<Presence::kEnabled>(entity, store);
}

std::size_t Storage::AttachInstance(EntityIndex entity, const ComponentStore& store,
                                    double expiry) {
  assert(store.type.IsMulti());
  auto* list = static_cast<MultiList*>(store.Find(entity));
  if (list != nullptr) {
    journal_.Note(store, entity, kRecounted, false);
  } else {
    list = new (Attach(entity, store)) MultiList();
  }
  return store.type.InsertInstance(*list, expiry);
}

void Storage::Detach(EntityIndex entity, const ComponentStore& store) {
  assert(entities_.IsAlive(entity) && store.Find(entity) != nullptr);
  if (store.AnyHidden()) Unhide(entity, store);
  if (store.type.NeedsDestroy()) store.type.DestroyCell(store.Find(entity));
  if (store.IsFollowed())
    journal_.NoteFollowed(store, entity, kRemoved, store.FindEnabled(entity) != nullptr);
  if (!store.sparse) {
    MoveTo<Presence::kAbsent>(entity, store);
    return;
  }
  InvalidateDependants(entity, store);
  components_[store.id].sparse->Erase(entity);
}

void Storage::DetachInstances(EntityIndex entity, const ComponentStore& store,
                              std::span<const std::size_t> indices) {
  auto& list = *static_cast<MultiList*>(store.Find(entity));
  assert(store.type.IsMulti() && indices.size() < list.size &&
         std::is_sorted(indices.begin(), indices.end()));
  store.type.EraseInstances(list, indices);
  journal_.Note(store, entity, kRecounted, false);
}

void Storage::SetEnabled(EntityIndex entity, const ComponentStore& store, bool enabled) {
  assert(store.Find(entity) != nullptr && (store.FindEnabled(entity) != nullptr) != enabled);
  journal_.Note(store, entity, kToggled, true);
  if (!store.sparse) {
    enabled ? MoveTo<Presence::kEnabled>(entity, store)
            : MoveTo<Presence::kDisabled>(entity, store);
    return;
  }
  InvalidateDependants(entity, store);
  components_[store.id].sparse->SetEnabled(entity, enabled);
}

void Storage::Hide(EntityIndex entity, const ComponentStore& store) {
  assert(store.Find(entity) != nullptr);
  if (!components_[store.id].hidden_.Insert(entity)) return;
  ++hidden_count_;
  journal_.Note(store, entity, kToggled, false);
}

bool Storage::Unhide(EntityIndex entity, const ComponentStore& store) {
  if (!components_[store.id].hidden_.Erase(entity)) return false;
  --hidden_count_;
  journal_.Note(store, entity, kToggled, false);
  return true;
}

void Storage::SetFlagged(const ComponentStore& store, bool flagged) {
  ComponentStore& own = components_[store.id];
  if (std::exchange(own.flagged_, flagged) == flagged) return;
  if (store.sparse) flagged ? ++flagged_sparse_count_ : --flagged_sparse_count_;
  tables_.Reclassify(own);
}

bool Storage::FindFlaggedSparse() const {
  const auto sparse = components_.Sparse();
  return std::any_of(sparse.begin(), sparse.end(), [](const ComponentStore* store) {
    return store->flagged_ && store->sparse->Count() != 0;
  });
}

const AncestorCache& Storage::AcquireCache(Source source, const ComponentStore& type,
                                           const ComponentStore* marker) {
  links_stale_ = true;
  return tables_.AcquireCache(source, components_[type.id],
                              marker != nullptr ? &components_[marker->id] : nullptr);
}

void Storage::Compact() {
  if (tables_.Compact()) rearranged_ = true;
  rows_stale_ = false;
  links_stale_ = true;
}

void Storage::Tidy() {
  if (rows_stale_) Compact();
  const std::size_t version = tables_.LayoutVersion();
  tables_.Trim();
  // A copy knows its tables by their ids.
  if (version != tables_.LayoutVersion()) rearranged_ = true;
  for (const ComponentStore* store : components_.Sparse()) {
    if (!components_[store->id].sparse->Trim()) continue;
    for (AncestorCache* cache : store->caches_) cache->InvalidateAll();
  }
  journal_.Trim();
  constexpr std::size_t kFewEntities = 4096;
  if (subtree_.capacity() > entity_count_ + kFewEntities) subtree_ = std::vector<EntityIndex>();
  links_stale_ = true;
  RepairLinks();
}

}  // namespace warren::detail
