#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "store/component_store.h"
#include "warren/detail/lookup_source.h"

namespace warren::detail {

/// Keeps, for the tables that need it, what one lookup finds among each row's strict ancestors.
///
/// A *source* is an entity at which the lookup stops. Every entity inherits a link from the nearest
/// source above it. Usually the link is the component's address, and a source that changes or moves
/// has its dependants rewritten. The root, and any entity whose change has rewritten very many
/// links, is an *anchor*: its dependants hold its number instead, so its changes rewrite nothing.
///
/// Links may be out of date between a structural change and the next `Repair`.
class AncestorCache {
 public:
  /// `source` is `kParents`, which has no marker, `kParentWith` or `kUnder`.
  AncestorCache(Source source, ComponentStore& type, ComponentStore* marker, std::size_t number);
  AncestorCache(const AncestorCache&) = delete;
  AncestorCache& operator=(const AncestorCache&) = delete;
  ~AncestorCache();

  bool Is(Source source, const ComponentStore& type, const ComponentStore* marker) const {
    return source == source_ && &type == &type_ && marker == marker_;
  }
  const ComponentStore& Type() const { return type_; }
  /// Few caches share one.
  std::uint64_t Bit() const { return bit_; }
  bool HasInnerAnchors() const { return !is_anchor_.Empty(); }
  bool InvolvesSparse() const { return type_.sparse || (marker_ != nullptr && marker_->sparse); }
  /// Whether the lookup stops at an entity that has the component, the marker, or both.
  bool StopsAt(bool has_type, bool has_marker) const {
    return has_marker || (has_type && source_ != Source::kParentWith);
  }
  /// Whether the lookup stops at every row of the table, leaving sparse components aside.
  bool StopsAt(const Table& table) const;

  bool IsSource(EntityIndex entity) const;

  const LinkColumn* ColumnIn(std::uint32_t table) const {
    return table < columns_.size() ? columns_[table] : nullptr;
  }
  LinkColumn* ColumnIn(std::uint32_t table) {
    return table < columns_.size() ? columns_[table] : nullptr;
  }
  /// For a table that has none. Its links are right after the next `Repair` at the latest.
  LinkColumn& AddColumn(Table& table);
  void RemoveColumn(Table& table);
  /// Forgets every anchor, for a store whose rows have all been replaced. `Fill` must follow for
  /// each column, in visiting order.
  void Reset();
  /// Finds the link of each row.
  void Fill(LinkColumn& column);
  /// For sources that have all moved.
  void InvalidateAll() { rebuild_ = true; }

  /// The cell that a link stands for, or null.
  void* Resolve(void* link) const { return IsAnchor(link) ? resolved_[AnchorOf(link)] : link; }
  void* ResolveAnchor(std::size_t anchor) const { return resolved_[anchor]; }
  /// What the lookup finds above an entity whose table may have no link column.
  void* FindAbove(EntityIndex entity) const;
  /// The link for a new child of `parent`. It is right after the next `Repair` at the latest.
  void* LinkBelow(EntityIndex parent);

  /// Notes that what `entity` passes down may have changed.
  void Invalidate(EntityIndex entity) { AddDirty({entity, false}); }
  /// Notes that it has a new parent, so what it inherits may have changed too.
  void InvalidateMoved(EntityIndex entity) { AddDirty({entity, true}); }
  /// Frees the anchors of entities that have just been destroyed.
  void ForgetDestroyed() {
    if (!is_anchor_.Empty()) DropDeadAnchors();
  }
  /// Does early some of what the next `Repair` would.
  void RepairDirty();
  void Repair();

 private:
  friend class Tables;

  struct Anchor {
    EntityIndex entity = 0;
    void* inherited = nullptr;
  };

  struct Dirty {
    EntityIndex entity;
    bool moved;
  };

  bool IsSource(EntityIndex entity, void*& cell) const;
  /// 0 when the entity is not an anchor.
  std::size_t AnchorNumber(EntityIndex entity) const;
  /// Looks at no more than `steps` ancestors, which it counts down. Fails when they run out.
  bool FindLinkBelow(EntityIndex parent, std::size_t& steps, void*& link) const;
  /// Gives the entity its link, and says whether it passes that link on to its children.
  bool Inherit(EntityIndex entity, void* link);
  /// Rewrites the links of `top`'s dependants, and counts them.
  std::size_t PushDown(EntityIndex top, void* link);
  void PrefetchForRepair(std::size_t position) const;
  bool RepairFrom(Dirty dirty, std::size_t& steps);
  void Rebuild();
  void ResolveAnchors();
  void AddDirty(Dirty dirty) {
    if (column_count_ == 0 || rebuild_) return;
    dirty_.push_back(dirty);
    // The list stays bounded however long the world goes without a sync point.
    rebuild_ = dirty_.size() > entities_.SlotCount() + 64;
  }
  void Promote(EntityIndex entity);
  void DropDeadAnchors();

  Source source_;
  ComponentStore& type_;
  ComponentStore* marker_;
  const Entities& entities_;
  std::uint64_t bit_;
  std::size_t users_ = 0;
  std::vector<LinkColumn*> columns_;
  std::size_t column_count_ = 0;
  std::vector<Dirty> dirty_;
  bool rebuild_ = false;
  /// How many entities have been visited since the last `Repair`.
  std::size_t steps_taken_ = 0;
  std::array<Anchor, kAnchorCount> anchors_ = {};
  std::array<void*, kAnchorCount> resolved_ = {};
  /// The anchors other than the root.
  EntityBits is_anchor_;
};

}  // namespace warren::detail
