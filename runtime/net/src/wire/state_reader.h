#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "wire/bits.h"
#include "wire/type_table.h"

namespace warren::net {

/// What a state says of one component. It takes memory in proportion to its bits.
struct PartUpdate {
  struct Number {
    std::size_t place;
    /// How many low bits are given, or 0 for all.
    unsigned width;
    std::uint64_t bits;
  };

  /// It has no numbers or patches. Only its type and count are set unless it is `headed`, and its
  /// grain only if it is `whole`.
  Packed head;
  bool headed = false;
  bool whole = false;
  std::vector<Number> numbers = {};
  std::vector<std::pair<std::size_t, std::string>> patches = {};
};

/// One entity's state, which can be read without knowing the entity.
struct StateUpdate {
  NetworkId entity = 0;
  /// All the entity's components, in rising order, if they are given. `owned` comes with them.
  std::optional<std::vector<TypeIndex>> listed = {};
  bool owned = false;
  /// By rising type.
  std::vector<PartUpdate> parts = {};
};

Fault ReadState(BitReader& in, const TypeTable& types, StateUpdate& state);

/// What the part becomes. `old` is null if the entity lacks it.
Fault Resolve(const Packing& packing, const PartUpdate& update, const Packed* old, Packed& result);

}  // namespace warren::net
