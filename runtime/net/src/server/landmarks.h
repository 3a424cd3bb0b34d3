#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/shadow.h"
#include "warren/math_types.h"

namespace warren::net {

/// Where the entities are that distance can hide.
class Landmarks {
 public:
  explicit Landmarks(const World& world) : world_(world) {}

  static Vector3f PositionOf(const World& world, Entity entity);

  /// Catches up with a frame. While they are not `needed`, that costs nothing and changes nothing.
  void Follow(const Shadow& shadow, const Delta& delta, bool needed);

  /// Null unless the entity is one.
  const Vector3f* At(Slot slot) const {
    return slot < entries_.size() && entries_[slot].place != kNowhere ? &entries_[slot].position
                                                                      : nullptr;
  }
  std::span<const Slot> All() const { return all_; }
  /// Those that this frame has moved, made or unmade.
  std::span<const Slot> Moved() const { return moved_; }

 private:
  static constexpr std::uint32_t kNowhere = UINT32_MAX;
  struct Entry {
    Vector3f position = {};
    /// In `all_`.
    std::uint32_t place = kNowhere;
    Serial visited = 0;
  };

  void Visit(Slot slot, Entity entity);
  void Remove(Slot slot);

  const World& world_;
  bool current_ = false;
  /// By slot.
  std::vector<Entry> entries_;
  std::vector<Slot> all_;
  std::vector<Slot> moved_;
};

}  // namespace warren::net
