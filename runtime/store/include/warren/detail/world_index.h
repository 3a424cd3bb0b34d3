#pragma once

#include <cstddef>
#include <cstdint>

#include "warren/detail/compiler.h"
#include "warren/entity.h"
#include "warren/reflection.h"

// The part of a world's storage that `World::Get` reads inline.
namespace warren::detail {

class ComponentStore;

using EntityIndex = std::uint32_t;
using ComponentId = std::uint32_t;

constexpr EntityIndex IndexOf(Entity entity) { return static_cast<EntityIndex>(RawBits(entity)); }
constexpr std::uint64_t GenerationOf(Entity entity) { return RawBits(entity) >> 32U; }

/// Where an entity slot's row is. Table 0 has no columns, and stands for "not alive".
class Location {
 public:
  static constexpr std::uint32_t kRowBits = 26;
  static constexpr std::uint32_t kTableBits = 22;
  static constexpr std::uint32_t kMaxGeneration = 0xffff;

  Location() = default;
  constexpr Location(std::uint64_t generation, std::uint64_t table, std::uint64_t row)
      : bits_(table << (kRowBits + 16) | row << 16U | generation) {}

  constexpr std::uint32_t Generation() const { return bits_ & kMaxGeneration; }
  constexpr std::uint32_t Row() const { return (bits_ >> 16U) & ((1U << kRowBits) - 1); }
  constexpr std::uint32_t Table() const {
    return static_cast<std::uint32_t>(bits_ >> (kRowBits + 16));
  }

 private:
  std::uint64_t bits_;
};

/// One slot of the hash table from type ids to components.
struct TypeSlot {
  TypeId id = 0;
  /// The component's column in each table, or null.
  std::byte* const* columns = nullptr;
  std::size_t table_count = 0;
  const ComponentStore* store = nullptr;
};

struct WorldIndex {
  static constexpr std::size_t Hash(TypeId id) { return static_cast<std::size_t>(id ^ id >> 32U); }

  /// An empty slot when the world has no such component.
  const TypeSlot& Slot(TypeId id) const {
    const TypeSlot& first = slots[Hash(id) & slot_mask];
    if (first.id == id) [[likely]] {
      return first;
    }
    return Probe(id);
  }
  WARREN_GNU(pure) const TypeSlot& Probe(TypeId id) const;

  /// The cell of a component that is stored in tables, or null.
  std::byte* Find(TypeId id, std::size_t cell_size, Entity entity) const {
    const TypeSlot& slot = Slot(id);
    std::byte* const* columns = slot.columns;
    const std::size_t table_count = slot.table_count;
    const Location* all = locations;
    if (IndexOf(entity) >= location_count) return nullptr;
    const Location location = all[IndexOf(entity)];
    if (location.Generation() != GenerationOf(entity)) return nullptr;
    if (location.Table() >= table_count) return nullptr;
    std::byte* column = columns[location.Table()];
    return column != nullptr ? column + location.Row() * cell_size : nullptr;
  }

  const Location* locations = nullptr;
  std::size_t location_count = 0;
  const TypeSlot* slots = nullptr;
  std::size_t slot_mask = 0;
};

}  // namespace warren::detail
