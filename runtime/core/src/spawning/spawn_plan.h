#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "store/storage.h"
#include "warren/detail/prefab.h"

namespace warren::detail {

/// A prefab's `RowPlan` for parents of one depth, and the values that the plan cannot just copy.
class SpawnPlan {
 public:
  SpawnPlan(Storage& storage, const Prefab& prefab, std::uint32_t parent_depth);

  bool IsCurrent(const Storage& storage) const { return rows_.IsCurrent(storage.GetTables()); }
  /// Builds copies of the entities under `parent`, running no hooks. `handles` is as for a
  /// `RowPlan`, and the spawns are numbered from `spawn` on.
  void Build(Storage& storage, const Prefab& prefab, EntityIndex parent,
             std::span<const Entity> handles, std::uint32_t spawn);

 private:
  struct Leftover {
    std::uint32_t number;
    const Prefab::Part* part;
    const ComponentStore* store;
  };

  void Finish(Storage& storage, const Prefab& prefab, std::span<const Entity> handles,
              std::uint32_t spawn) const;

  RowPlan rows_;
  /// The parts that are constructed one by one, and those with references to translate.
  std::vector<Leftover> constructed_;
  std::vector<Leftover> referring_;
};

}  // namespace warren::detail
