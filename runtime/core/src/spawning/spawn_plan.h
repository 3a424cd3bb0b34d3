#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "spawning/prefab.h"
#include "storage/storage.h"

namespace warren::detail {

/// How to copy a prefab into the tables of one depth: a block of rows for each table, with the
/// links between them worked out beforehand.
struct SpawnPlan {
  SpawnPlan(Storage& storage, const Prefab& prefab, std::uint32_t top_depth);

  /// Builds the entities under `parent`, running no hooks. `handles[n]` is for node number `n`, and
  /// `handles[0]` is null.
  void Build(Storage& storage, const Prefab& prefab, EntityIndex parent,
             std::span<const Entity> handles, std::uint32_t spawn);

  /// `Storage::link_version` when it was made.
  std::size_t link_version;

 private:
  /// The nodes that share a table.
  struct Group {
    Table* table;
    std::vector<std::uint32_t> numbers;
    std::size_t first_row = 0;
  };
  struct Place {
    std::uint32_t group;
    std::uint32_t offset;
  };
  /// One column of a group, for a component that is no more than its bytes.
  struct Copy {
    const Column* column;
    std::uint32_t group;
    std::size_t offset;
    std::size_t size;
  };
  /// One row's link. Without a `source` column it finds nothing, or what is above the template.
  struct Link {
    LinkColumn* column;
    Place place;
    const Column* source;
    Place source_place;
  };
  struct CacheLinks {
    AncestorCache* cache;
    std::vector<Link> inside = {};
    std::vector<Link> from_above = {};
  };
  struct Leftover {
    std::uint32_t number;
    const Prefab::Part* part;
  };

  void PlanCopies(const Prefab& prefab, std::uint32_t group);
  void PlanLinks(const Prefab& prefab, AncestorCache& cache, std::span<const Place> places);
  std::size_t RowOf(Place place) const { return groups_[place.group].first_row + place.offset; }
  void WriteLinks(EntityIndex parent) const;
  void BuildLeftovers(std::span<const Entity> handles) const;

  std::vector<Group> groups_;
  std::vector<Copy> copies_;
  std::vector<std::byte> bytes_;
  std::vector<CacheLinks> links_;
  /// The parts that are constructed one by one, and those with references to translate.
  std::vector<Leftover> constructed_;
  std::vector<Leftover> referring_;
};

}  // namespace warren::detail
