#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "records.h"
#include "warren/detail/envelope.h"
#include "warren/detail/world_image.h"

// The field numbers and lists of warren/formats/save.proto.
namespace warren::detail::save {

inline constexpr StoredFormat kFormat = {"WSAV", 1, "save"};

struct SaveField {
  enum : std::uint8_t {
    kWhole = 1,
    kDelta,
    kTime,
    kTypes,
    kParents,
    kTemplates,
    kNodes,
    kSpawns,
    kTables,
    kColumns,
    kEvents,
  };
};
struct TemplateField {
  enum : std::uint8_t { kName = 1, kParents, kNames, kColumns };
};
struct TableField {
  enum : std::uint8_t { kDepth = 1, kEntities, kHoles };
};
struct ColumnField {
  enum : std::uint8_t { kType = 1, kMulti, kValues, kEntities, kDetails, kNeeds };
};
struct DetailField {
  enum : std::uint8_t { kCell = 1, kReferences, kDisabled, kExpiry, kRemoved };
};
struct EventField {
  enum : std::uint8_t {
    kType = 1,
    kValue,
    kReferences,
    kStage,
    kTargets,
    kEntities,
    kTime,
    kLifetime
  };
};

struct CellDetail {
  bool IsEmpty() const { return references.empty() && !disabled && expiry == kNever && !removed; }

  std::vector<std::uint32_t> references = {};
  double expiry = kNever;
  std::uint32_t cell = 0;
  bool disabled = false;
  bool removed = false;
};

enum class Listing : std::uint8_t { kPlain, kSteps };

/// Writes a packed list, unless it is empty.
void WriteList(WireWriter& out, std::uint32_t number, std::span<const std::uint32_t> list,
               Listing listing);
/// Appends a packed list. Steps go on from the last number.
bool TakeList(const Record& record, std::vector<std::uint32_t>& list, Listing listing);

}  // namespace warren::detail::save
