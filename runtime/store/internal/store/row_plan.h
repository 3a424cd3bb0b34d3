#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "store/tables.h"
#include "warren/function_ref.h"

namespace warren::detail {

class Storage;

/// New entities, numbered from 1 with parents first.
struct TreeSketch {
  struct Node {
    /// 0 for one at the top.
    std::uint32_t parent = 0;
    /// Its components that are in tables, from `Storage::ShapeWith`.
    const Shape* shape = nullptr;
    /// Its table is at least this deep.
    std::uint32_t least_depth = 0;
  };
  struct SparseCell {
    std::uint32_t number;
    const ComponentStore* store;
    bool enabled;
  };
  /// Nodes in the order of their rows. If they are all that a table gains, and it is empty, it also
  /// gets the holes.
  struct Rows {
    std::span<const std::uint32_t> numbers;
    std::span<const std::uint32_t> holes;
  };

  /// By number, so the first is unused.
  std::vector<Node> nodes = {{}};
  std::vector<SparseCell> sparse = {};
  /// Empty, or else it names each node once. Without it, rows are in the order of their numbers.
  std::vector<Rows> order = {};
};

/// The one way in which rows come to be. It plans a block of rows for each table, with the links
/// between them worked out, so that building the same tree again only copies.
class RowPlan {
 public:
  /// For a parent whose table is of `parent_depth`. It makes tables, but changes nothing that
  /// shows.
  RowPlan(Storage& storage, const TreeSketch& sketch, std::uint32_t parent_depth);

  /// False once `Build` may no longer be called.
  bool IsCurrent(const Tables& tables) const { return version_ == tables.LayoutVersion(); }
  /// Has `Build` fill the table cells of plain components with these bytes.
  void Preset(FunctionRef<const void*(std::uint32_t number, const ComponentStore&)> value_of);
  /// About how many bytes the tables must grow by, as they are or once they have been emptied.
  std::size_t BytesToGrow(bool emptied) const;

  /// Gives reserved handles their entities, under `parent` and before its child `before`, or last.
  /// For each copy of the tree, `handles` has a null one and then one for each number. Before
  /// anything else uses the store, the caller must construct each cell that is not preset; that of
  /// a `multi` component is an empty list.
  void Build(Storage& storage, EntityIndex parent, EntityIndex before,
             std::span<const Entity> handles);
  /// The same for one entity with no list and no sparse component, which takes no planning.
  static void BuildOne(Storage& storage, Table& table, EntityIndex parent, EntityIndex before,
                       Entity handle);

 private:
  /// The nodes that share a table, by row. A hole has the number 0.
  struct Group {
    Table* table;
    std::vector<std::uint32_t> numbers = {};
    std::vector<std::uint32_t> holes = {};
    bool has_lists = false;
    std::size_t first_row = 0;
  };
  struct Place {
    std::uint32_t group;
    std::uint32_t offset;
  };
  /// One preset column of a group.
  struct PresetCells {
    const Column* column;
    std::uint32_t group;
    std::size_t offset;
    std::size_t size;
  };
  struct GroupLinks {
    LinkColumn* column;
    std::uint32_t group;
    /// For each row, where its source is. The group may also be `kAbove` or `kHole`.
    std::vector<Place> sources;
  };
  struct CacheLinks {
    AncestorCache* cache;
    /// By group, the column that a link to one of its rows points into, or null.
    std::vector<const Column*> targets = {};
    std::vector<GroupLinks> groups = {};
    bool looks_above = false;
  };
  static constexpr std::uint32_t kAbove = UINT32_MAX;
  static constexpr std::uint32_t kHole = UINT32_MAX - 1;

  void PlanTree(const TreeSketch& sketch);
  std::vector<Place> PlanRows(Tables& tables, const TreeSketch& sketch, std::uint32_t parent_depth);
  void AddHoles(const TreeSketch::Rows& rows, std::span<Place> places);
  void PlanLinks(AncestorCache& cache, std::span<const Place> places);

  void PlaceRows(Storage& storage, std::span<const Entity> handles, std::size_t copies);
  void WriteTree(Entities& entities, EntityIndex parent, EntityIndex before,
                 const Entity* handles) const;
  void WriteLinks(EntityIndex parent, std::size_t copies) const;
  void AddSparseCells(Storage& storage, const Entity* handles) const;
  void Record(Storage& storage, std::span<const Entity> handles, std::size_t copies) const;

  std::size_t version_;
  /// By number, in numbers. A top node has no parent or siblings here.
  std::vector<Links> tree_;
  std::vector<std::uint32_t> tops_;
  std::vector<Group> groups_;
  std::vector<PresetCells> presets_;
  std::vector<std::byte> bytes_;
  std::vector<CacheLinks> links_;
  std::vector<TreeSketch::SparseCell> sparse_;
};

}  // namespace warren::detail
