#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bulk_codec.h"
#include "format.h"
#include "kept_cells.h"
#include "origin_index.h"

namespace warren::detail::save {

/// For a template's references. One that is a live handle, as C++ can make, counts as null.
inline std::uint32_t NodeNumber(Entity node) {
  return node.Bits() <= UINT32_MAX ? static_cast<std::uint32_t>(node.Bits()) : 0;
}

/// Gives each reference that the codec writes its place in a list, after `skipped` others.
struct ReferenceLister {
  Entity operator()(Entity reference) const {
    const std::uint32_t number = number_of(reference);
    if (number == 0) return {};
    list.push_back(number);
    return Entity::FromBits(skipped + list.size());
  }

  Numbering number_of;
  std::vector<std::uint32_t>& list;
  std::size_t skipped = 0;
};

/// A template's stored values in the order of the file, by type. The cells point into it.
using TemplateColumns = std::vector<ImageColumn>;
TemplateColumns ColumnsOf(Prefab& prefab);

/// Writes the fields of one `Column`, which end with `Finish`.
class ColumnWriter {
 public:
  ColumnWriter(WireWriter& out, std::uint32_t type, bool multi, Numbering number_of);

  void AddWhole(const BulkCodec& codec, std::span<const ImageCell> cells);
  void AddKept(std::uint32_t entity, const KeptRun& run);
  /// Adds the cells that differ from their nodes', and the removal of those that are gone. It
  /// leaves out the entities of `kept[0]`; the rest of those are the templates'.
  void AddDifferences(const WorldImage& image, OriginIndex& origins, const ImageColumn& column,
                      std::span<const TemplateColumns> templates, std::span<const KeptCells> kept);
  void Finish();

 private:
  /// What a node has of the column's type.
  struct NodeCells {
    std::span<const ImageCell> cells = {};
    /// How many references its first cell lists.
    std::size_t references = 0;
  };

  /// Adds what is needed for one entity's cells.
  void AddDifference(OriginIndex& origins, const BulkCodec& codec, const TypeInfo& type,
                     std::span<const ImageCell> cells, const NodeCells& node);
  void AddRemoval(std::uint32_t entity);
  /// Ends the cell whose value and references have been written.
  void EndCell(std::uint32_t entity, bool disabled, double expiry);

  WireWriter& out_;
  Numbering number_of_;
  std::vector<std::uint32_t> entities_;
  CellDetail detail_;
  WireWriter details_;
  bool has_references_ = false;
};

}  // namespace warren::detail::save
