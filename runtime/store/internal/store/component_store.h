#pragma once

#include <array>
#include <optional>
#include <vector>

#include "store/component_type.h"
#include "store/entities.h"
#include "store/entity_bits.h"
#include "store/sparse_set.h"
#include "store/table.h"

namespace warren::detail {

class Feed;
class RowFeed;
class RowSet;

/// Where one type of component is in one world. Only `Storage` has one that is not const.
class ComponentStore {
 public:
  ComponentStore(const TypeInfo& info, ComponentId component, const Entities& all)
      : type(info), id(component), entities(all) {
    if (info.sparse) own_sparse_ = &sparse.emplace(type);
    Classify();
  }

  /// See `Storage::SetFlagged`.
  bool IsFlagged() const { return flagged_; }
  bool IsFollowed() const { return followed_; }
  /// How many feeds follow writes to it.
  std::size_t WriteFollowers() const { return written_.size(); }
  bool AnyHidden() const { return !hidden_.Empty(); }

  const Column* ColumnIn(std::uint32_t table) const {
    return table < columns_.size() ? columns_[table] : nullptr;
  }
  const Column* EnabledColumnIn(std::uint32_t table) const {
    const Column* column = ColumnIn(table);
    return column != nullptr && column->enabled ? column : nullptr;
  }

  /// An entity's cell, or null.
  void* Find(EntityIndex entity) const {
    if (sparse) return sparse->Find(entity);
    const Location location = entities.LocationOf(entity);
    const Column* column = ColumnIn(location.Table());
    return column != nullptr ? column->At(location.Row()) : nullptr;
  }
  void* FindEnabled(EntityIndex entity) const {
    if (sparse) return sparse->FindEnabled(entity);
    const Location location = entities.LocationOf(entity);
    const Column* column = EnabledColumnIn(location.Table());
    return column != nullptr ? column->At(location.Row()) : nullptr;
  }
  /// As the entity's own systems see it.
  void* FindVisible(EntityIndex entity) const {
    return !hidden_.Empty() && hidden_.Has(entity) ? nullptr : FindEnabled(entity);
  }

  const ComponentType type;
  const ComponentId id;
  const Entities& entities;
  /// Empty unless the component is `sparse`.
  std::optional<SparseSet> sparse;

 private:
  friend class AncestorCache;
  friend class ComponentRegistry;
  friend class Feed;
  friend class Journal;
  friend class RowFeed;
  friend class Storage;
  friend class StorageCopy;
  friend class Tables;

  void Classify() {
    followed_ = !feeds_.empty() || !row_feeds_.empty();
    bare_ = type.IsPlain() && type.Info().needs.empty() && !flagged_ &&
            (!sparse || caches_.empty()) && !followed_;
  }

  /// By table id, up to the last table that has had the component.
  std::vector<Column*> columns_;
  std::vector<std::byte*> column_data_;
  /// The caches whose lookups stop at this component.
  std::vector<AncestorCache*> caches_;
  std::vector<Feed*> feeds_;
  std::vector<RowFeed*> row_feeds_;
  /// Where both kinds of feed keep its writes.
  std::vector<RowSet*> written_;
  /// Where each `RowFeed` that wants them keeps the entities that are created with it.
  std::vector<RowSet*> births_;
  /// See `Storage::Hide`.
  EntityBits hidden_;
  /// By `Presence`, the way that the last such change took. As a rule the next takes it too, and
  /// the processor can then go ahead while it waits to learn where the entity is.
  mutable std::array<Passage, 3> passages_ = {};
  bool flagged_ = false;
  bool followed_ = false;
  /// Whether a `Feed` follows writes to it.
  bool writes_listed_ = false;
  /// Whether adding or removing it involves nothing else.
  bool bare_ = false;
  /// `sparse`, for a store that has only a const reference at hand.
  SparseSet* own_sparse_ = nullptr;
};

}  // namespace warren::detail
