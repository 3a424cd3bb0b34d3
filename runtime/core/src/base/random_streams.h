#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "store/entities.h"

namespace warren::detail {

/// SplitMix64's one-to-one mixing of a word.
constexpr std::uint64_t Scramble(std::uint64_t word) {
  word = (word ^ word >> 30U) * 0xbf58476d1ce4e5b9U;
  word = (word ^ word >> 27U) * 0x94d049bb133111ebU;
  return word ^ word >> 31U;
}

/// Each entity's stream of random numbers, a SplitMix64. One starts from the world's seed and the
/// entity's serial, so it takes no state until it is drawn from.
class RandomStreams {
 public:
  struct Stream {
    /// One more than the serial of the entity that it belongs to.
    std::uint64_t owner = 0;
    std::uint64_t state = 0;
  };
  struct State {
    std::uint64_t seed = 0;
    /// By slot.
    std::vector<Stream> streams = {};
  };

  RandomStreams(const Entities& entities, std::uint64_t seed) : all{seed}, entities_(entities) {}

  /// After this, several threads may draw at once, each for entities of its own.
  void MakeRoom() {
    if (all.streams.size() < entities_.SlotCount()) all.streams.resize(entities_.SlotCount());
  }
  /// Both do nothing for an entity that does not exist.
  std::uint64_t Draw(Entity entity);
  void Set(Entity entity, std::uint64_t state);
  /// Empty for a living entity whose stream is untouched.
  std::optional<std::uint64_t> StateOf(EntityIndex entity) const {
    if (entity >= all.streams.size() || all.streams[entity].owner != entities_.SerialOf(entity) + 1)
      return {};
    return all.streams[entity].state;
  }

  State all;
  /// While it is set, it gains each entity whose stream changes.
  std::vector<Entity>* changed = nullptr;

 private:
  const Entities& entities_;
};

}  // namespace warren::detail
