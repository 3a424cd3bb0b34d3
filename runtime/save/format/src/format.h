#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "warren/detail/codec/records.h"
#include "warren/detail/stored_types/numbers.h"
#include "warren/detail/world_image.h"
#include "warren/envelope.h"

// The field numbers and lists of warren/formats/save.proto.
namespace warren::detail::save {

inline constexpr StoredFormat kFormat = {"WSAV", 2, "save"};

struct SaveField {
  enum : std::uint8_t {
    kWhole = 1,
    kDelta,
    kTime,
    kTypeNames = TypeListField::kTypeNames,
    kParents,
    kTemplates,
    kNodes,
    kSpawns,
    kTables,
    kColumns,
    kEvents,
    kTypes = TypeListField::kTypes,
    kEnums = TypeListField::kEnums,
    kGameVersion,
    kBuried,
    kSerials,
    kLastSerial,
    kStreamOwners,
    kStreams,
    kSeed,
    kFates,
  };
};
struct RenameField {
  enum : std::uint8_t { kNode = 1, kName };
};
struct TemplateField {
  enum : std::uint8_t {
    kName = 1,
    kParents,
    kNames,
    kColumns,
    kRenamedFrom,
    kBygone,
    kPlaces,
    kWholeDigest
  };
};
struct PlaceField {
  enum : std::uint8_t { kNumber = 1, kRank, kSeal, kSoleName, kSoleContent };
};
struct TableField {
  enum : std::uint8_t { kDepth = 1, kEntities, kHoles };
};
struct ColumnField {
  enum : std::uint8_t { kType = 1, kMulti, kValues, kEntities, kDetails, kNeeds, kWhole };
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
void WriteList(WireWriter& out, std::uint32_t number, std::span<const std::uint64_t> list,
               Listing listing);
/// Appends a packed list. Steps go on from the last number.
bool TakeList(const Record& record, std::vector<std::uint32_t>& list, Listing listing);
bool TakeList(const Record& record, std::vector<std::uint64_t>& list, Listing listing);

/// What a reference in a patch stands for, given the list that it counts into.
inline Entity Listed(std::span<const Entity> references, Entity reference) {
  return reference.Bits() <= references.size() ? references[reference.Bits() - 1] : Entity();
}

/// Visits each entity's cells.
template <class Visit>
void ForEachRun(std::span<const ImageCell> cells, const Visit& visit) {
  while (!cells.empty()) {
    std::size_t count = 1;
    while (count < cells.size() && cells[count].entity == cells[0].entity) ++count;
    visit(cells.first(count));
    cells = cells.subspan(count);
  }
}

}  // namespace warren::detail::save
