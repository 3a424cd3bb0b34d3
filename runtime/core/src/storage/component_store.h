#pragma once

#include <optional>
#include <vector>

#include "storage/component_type.h"
#include "storage/entities.h"
#include "storage/entity_bits.h"
#include "storage/sparse_set.h"
#include "storage/table.h"

namespace warren::detail {

/// Where one type of component is in one world.
struct ComponentStore {
  ComponentStore(const TypeInfo& info, ComponentId component, const Entities& all)
      : type(info),
        id(component),
        entities(all),
        sparse(info.sparse ? std::optional<SparseSet>(type) : std::nullopt) {}

  /// Whether it is sparse, and adding or removing it does nothing else: no hook, observer, cache
  /// or destructor is involved.
  bool IsBareSparse() const {
    return bare_sparse && !presence_watched && !observed && !has_kept_fields;
  }

  Column* ColumnIn(std::uint32_t table) const {
    return table < columns.size() ? columns[table] : nullptr;
  }
  Column* EnabledColumnIn(std::uint32_t table) const {
    Column* column = ColumnIn(table);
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
    return !hidden.Empty() && hidden.Has(entity) ? nullptr : FindEnabled(entity);
  }

  ComponentType type;
  ComponentId id;
  const Entities& entities;
  /// Empty unless the component is `sparse`.
  std::optional<SparseSet> sparse;
  /// By table id, up to the last table that has the component.
  std::vector<Column*> columns;
  std::vector<std::byte*> column_data;
  /// The caches whose lookups stop at this component.
  std::vector<AncestorCache*> caches;
  /// Entities that have ignored the component since the last sync point, which will disable it.
  EntityBits hidden;
  /// Empty between uses: it finds the entities that are in a list of changes twice.
  EntityBits changed;
  /// Every component that `needs` reaches from this one.
  std::vector<ComponentStore*> needs;
  /// Those of each `ChangeLog` that follows the component.
  std::vector<Changes*> logs;
  /// Where to list the entities that gain or enable it one at a time, or null. Not for `sparse`
  /// ones.
  std::vector<Entity>* gains = nullptr;
  /// Whether some system has a `Changed` input of it.
  bool tracked = false;
  /// Whether it has ever been given a lifetime, erased or ignored.
  bool has_expiries = false;
  /// Whether a loaded save has given it fields that the schema lacks.
  bool has_kept_fields = false;
  /// Whether an ancestor cache, or a system with a `Changed` input, depends on who has it.
  bool presence_watched = false;
  /// Whether it has an observer; and one with `on_change`.
  bool observed = false;
  bool changes_observed = false;
  /// The part of `IsBareSparse` that the schema settles.
  bool bare_sparse = sparse && type.IsPlain() && !type.HasHooks() && type.Info().needs.empty();
};

}  // namespace warren::detail
