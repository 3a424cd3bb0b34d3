#include "store/ancestor_cache.h"

#include <cassert>
#include <cstdint>
#include <utility>

namespace warren::detail {
namespace {

constexpr std::size_t kRootAnchor = 1;
/// An entity becomes an anchor when its change rewrites this many links.
constexpr std::size_t kAnchorThreshold = 2048;
/// How far a new entity looks up for its link before leaving that to the next repair.
constexpr std::size_t kEagerSteps = 32;

void* AnchorLink(std::size_t anchor) {
  return reinterpret_cast<void*>(anchor);  // NOLINT(performance-no-int-to-ptr): never dereferenced.
}

}  // namespace

AncestorCache::AncestorCache(Source source, ComponentStore& type, ComponentStore* marker,
                             std::size_t number)
    : source_(source),
      type_(type),
      marker_(marker),
      entities_(type.entities),
      bit_(std::uint64_t{1} << (number % 64)) {
  anchors_[kRootAnchor].entity = kRootIndex;
  for (ComponentStore* store : {&type, marker != &type ? marker : nullptr}) {
    if (store == nullptr) continue;
    store->caches_.push_back(this);
    store->Classify();
  }
}

AncestorCache::~AncestorCache() {
  for (ComponentStore* store : {&type_, marker_}) {
    if (store == nullptr) continue;
    std::erase(store->caches_, this);
    store->Classify();
  }
}

bool AncestorCache::StopsAt(const Table& table) const {
  const bool has_type = type_.EnabledColumnIn(table.id) != nullptr;
  if (marker_ == nullptr) return has_type;
  // With a sparse marker, any holder of the component may be a source.
  return StopsAt(has_type,
                 marker_->sparse ? has_type : marker_->EnabledColumnIn(table.id) != nullptr);
}

LinkColumn& AncestorCache::AddColumn(Table& table) {
  assert(ColumnIn(table.id) == nullptr);
  if (table.id >= columns_.size()) columns_.resize(table.id + 1);
  LinkColumn& column = *table.link_columns_.emplace_back(new LinkColumn{this, &table});
  columns_[table.id] = &column;
  ++column_count_;
  table.linked_caches_ |= bit_;
  column.links.resize(table.capacity);
  Fill(column);
  return column;
}

void AncestorCache::RemoveColumn(Table& table) {
  std::erase_if(table.link_columns_, [&](const auto& column) { return column->cache == this; });
  table.linked_caches_ = 0;
  for (const auto& column : table.link_columns_) table.linked_caches_ |= column->cache->Bit();
  columns_[table.id] = nullptr;
  // With no column, nothing keeps the anchors up to date.
  if (--column_count_ == 0) Reset();
}

void AncestorCache::Reset() {
  anchors_ = {};
  anchors_[kRootAnchor].entity = kRootIndex;
  is_anchor_.Clear();
  dirty_.clear();
  rebuild_ = false;
}

void AncestorCache::Fill(LinkColumn& column) {
  const Table& table = *column.table;
  column.anchored = 0;
  column.per_anchor = {};
  // At the cap, a row's parent may be a later row.
  if (table.depth == kDepthCap && table.size != 0) rebuild_ = true;
  EntityIndex parent = 0;
  void* link = nullptr;
  std::int32_t siblings = 0;
  for (std::size_t row = 0; row < table.size; ++row) {
    const Entity entity = table.Handles()[row];
    if (!entity) continue;
    if (table.depth != kDepthCap && entities_.ParentOf(IndexOf(entity)) != parent) {
      column.Count(link, std::exchange(siblings, 0));
      parent = entities_.ParentOf(IndexOf(entity));
      link = LinkBelow(parent);
    }
    column.links[row] = link;
    ++siblings;
  }
  column.Count(link, siblings);
}

inline bool AncestorCache::IsSource(EntityIndex entity, void*& cell) const {
  cell = type_.FindEnabled(entity);
  return StopsAt(cell != nullptr, marker_ != nullptr && marker_->FindEnabled(entity) != nullptr);
}

bool AncestorCache::IsSource(EntityIndex entity) const {
  void* cell = nullptr;
  return IsSource(entity, cell);
}

inline std::size_t AncestorCache::AnchorNumber(EntityIndex entity) const {
  if (entity == kRootIndex) return kRootAnchor;
  if (is_anchor_.Empty() || !is_anchor_.Has(entity)) return 0;
  std::size_t anchor = kRootAnchor;
  while (anchors_[anchor].entity != entity) ++anchor;
  return anchor;
}

bool AncestorCache::FindLinkBelow(EntityIndex parent, std::size_t& steps, void*& link) const {
  for (; parent != 0; parent = entities_.ParentOf(parent)) {
    if (steps == 0) return false;
    --steps;
    if (const std::size_t anchor = AnchorNumber(parent)) {
      link = AnchorLink(anchor);
      return true;
    }
    if (IsSource(parent, link)) return true;
    // If this link is out of date, the repair that corrects it also reaches whoever copied it.
    const Location location = entities_.LocationOf(parent);
    if (const LinkColumn* column = ColumnIn(location.Table())) {
      link = column->links[location.Row()];
      return true;
    }
  }
  link = nullptr;
  return true;
}

void* AncestorCache::FindAbove(EntityIndex entity) const {
  for (entity = entities_.ParentOf(entity); entity != 0; entity = entities_.ParentOf(entity)) {
    void* cell = nullptr;
    if (IsSource(entity, cell)) return cell;
  }
  return nullptr;
}

void* AncestorCache::LinkBelow(EntityIndex parent) {
  std::size_t steps = kEagerSteps;
  void* link = nullptr;
  if (FindLinkBelow(parent, steps, link)) return link;
  Invalidate(parent);
  return nullptr;
}

inline bool AncestorCache::Inherit(EntityIndex entity, void* link) {
  const Location location = entities_.LocationOf(entity);
  if (LinkColumn* column = ColumnIn(location.Table())) {
    void*& stored = column->links[location.Row()];
    if (IsAnchor(stored) || IsAnchor(link)) {
      column->Count(stored, -1);
      column->Count(link, 1);
    }
    stored = link;
  }
  if (const std::size_t anchor = AnchorNumber(entity)) {
    anchors_[anchor].inherited = link;
    return false;
  }
  return entities_.HasChildren(entity) && !IsSource(entity);
}

std::size_t AncestorCache::PushDown(EntityIndex top, void* link) {
  std::size_t visited = 0;
  for (EntityIndex entity = entities_.Next(top, top); entity != 0; ++visited) {
    entity = entities_.Next(entity, top, Inherit(entity, link));
  }
  return visited;
}

bool AncestorCache::RepairFrom(Dirty dirty, std::size_t& steps) {
  const EntityIndex entity = dirty.entity;
  const bool anchor = AnchorNumber(entity) != 0;
  void* link = nullptr;
  const bool source = IsSource(entity, link);
  if (dirty.moved || !source) {
    void* inherited = nullptr;
    if (!FindLinkBelow(entities_.ParentOf(entity), steps, inherited)) return false;
    Inherit(entity, inherited);
    if (source) return true;
    link = inherited;
  }
  if (anchor) return true;
  const std::size_t visited = PushDown(entity, link);
  if (visited >= kAnchorThreshold) Promote(entity);
  if (visited > steps) return false;
  steps -= visited;
  return true;
}

void AncestorCache::Rebuild() {
  Inherit(kRootIndex, nullptr);
  for (EntityIndex entity = kRootIndex; entity != 0; entity = entities_.Next(entity, kRootIndex)) {
    void* cell = nullptr;
    if (const std::size_t anchor = AnchorNumber(entity)) {
      PushDown(entity, AnchorLink(anchor));
    } else if (IsSource(entity, cell)) {
      PushDown(entity, cell);
    }
  }
}

inline void AncestorCache::PrefetchForRepair(std::size_t position) const {
  // A repair follows a short chain of loads, each of which is likely to miss the cache. Each is
  // started some repairs before the next one needs its result.
  constexpr std::size_t kStage = 4;
  if (position + 3 * kStage >= dirty_.size()) return;
  const auto fetch = [&](EntityIndex entity) {
    Prefetch(&entities_.LinksOf(entity));
    Prefetch(&entities_.LocationOf(entity));
  };
  const auto neighbour = [&](Dirty dirty) {
    const Links& links = entities_.LinksOf(dirty.entity);
    return dirty.moved ? links.parent : links.first_child;
  };
  fetch(dirty_[position + 3 * kStage].entity);
  fetch(neighbour(dirty_[position + 2 * kStage]));
  const Dirty soon = dirty_[position + kStage];
  const EntityIndex written = soon.moved ? soon.entity : neighbour(soon);
  fetch(entities_.LinksOf(written).next);
  const Location location = entities_.LocationOf(written);
  if (const LinkColumn* column = ColumnIn(location.Table()))
    Prefetch(&column->links[location.Row()]);
}

void AncestorCache::RepairDirty() {
  // Overlapping subtrees could make the repairs quadratic, so past this they give way to a rebuild.
  const std::size_t budget = 2 * entities_.SlotCount() + 64;
  std::size_t steps = budget - steps_taken_;
  for (std::size_t i = 0; i < dirty_.size() && !rebuild_; ++i) {
    PrefetchForRepair(i);
    if (entities_.IsAlive(dirty_[i].entity) && !RepairFrom(dirty_[i], steps)) rebuild_ = true;
  }
  dirty_.clear();
  steps_taken_ = budget - steps;
}

void AncestorCache::Repair() {
  if (!dirty_.empty()) RepairDirty();
  steps_taken_ = 0;
  if (rebuild_) Rebuild();
  rebuild_ = false;
  ResolveAnchors();
}

void AncestorCache::ResolveAnchors() {
  const std::size_t end = is_anchor_.Empty() ? kRootAnchor + 1 : kAnchorCount;
  for (std::size_t number = kRootAnchor; number < end; ++number) {
    void* link = anchors_[number].entity != 0 ? AnchorLink(number) : nullptr;
    while (link != nullptr && IsAnchor(link)) {
      const Anchor& anchor = anchors_[AnchorOf(link)];
      if (!IsSource(anchor.entity, link)) link = anchor.inherited;
    }
    resolved_[number] = link;
  }
}

void AncestorCache::Promote(EntityIndex entity) {
  for (std::size_t number = kRootAnchor; number < kAnchorCount; ++number) {
    if (anchors_[number].entity != 0) continue;
    anchors_[number] = {entity};
    std::size_t steps = SIZE_MAX;
    FindLinkBelow(entities_.ParentOf(entity), steps, anchors_[number].inherited);
    is_anchor_.Insert(entity);
    PushDown(entity, AnchorLink(number));
    return;
  }
}

void AncestorCache::DropDeadAnchors() {
  for (Anchor& anchor : anchors_) {
    if (entities_.IsAlive(anchor.entity)) continue;
    is_anchor_.Erase(anchor.entity);
    anchor = {};
  }
}

}  // namespace warren::detail
