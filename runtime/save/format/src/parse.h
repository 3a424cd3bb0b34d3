#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "format.h"
#include "warren/detail/stored_types/stored_types.h"
#include "warren/detail/world_image.h"

// The first half of reading a save: its structure, which needs no schema.
namespace warren::detail::save {

/// Its views point into the save's bytes, and its numbers are in range.
struct StoredColumn {
  std::uint32_t type = 0;
  bool multi = false;
  bool whole = false;
  /// The whole message, in which there is one value for each entity.
  std::string_view bytes = {};
  std::vector<std::uint32_t> entities = {};
  std::vector<CellDetail> details = {};
  std::vector<std::uint32_t> needs = {};
};

struct StoredSave {
  StoredTypes types;
  std::vector<StoredColumn> columns;
  /// In the order of the image's templates.
  std::vector<std::vector<StoredColumn>> template_columns;
};

/// Fills in all of `image` but its components. Its events are all opaque.
/// Fails when the payload is not a well-formed save.
bool ParseSave(std::string_view payload, WorldImage& image, StoredSave& stored);

/// Calls `visit(entity, patch, detail)` for each cell, while it returns true.
template <class Visit>
bool ForEachCell(const StoredColumn& column, const Visit& visit) {
  const CellDetail none;
  auto detail = column.details.begin();
  std::size_t cell = 0;
  return ForEachRecord(column.bytes, [&](const Record& record) {
    if (record.number != ColumnField::kValues) return true;
    const bool detailed = detail != column.details.end() && detail->cell == cell;
    return visit(column.entities[cell++], record.value.text, detailed ? *detail++ : none);
  });
}

}  // namespace warren::detail::save
