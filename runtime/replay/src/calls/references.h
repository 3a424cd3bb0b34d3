#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "world/world_state.h"

namespace warren::replay {

/// Translates handles to and from the numbers that stand for them in a recording, which mean the
/// same in any world that plays it. warren/formats/recording.proto describes them.
class References {
 public:
  explicit References(detail::WorldState& world) : world_(world) {}

  Entity Store(Entity handle);
  Entity Load(Entity stored);
  /// The same for the references in a patch.
  void Translate(Patch& patch, ReferenceMap map) const;

  /// Notes the handles that commands have reserved. Call it between frames only.
  void FollowCommands();
  /// Once the commands have run or been dropped.
  void ForgetCommands();
  /// After a restore, which may have given a handle to another entity.
  void ForgetEntities();

 private:
  Entity FindSerial(std::uint64_t serial);

  detail::WorldState& world_;
  std::vector<Entity> promised_;
  std::unordered_map<Entity, std::uint64_t> promise_numbers_;
  const detail::Command* last_command_ = nullptr;
  /// Made when it is first needed. Some entries are of entities that have gone.
  std::unordered_map<std::uint64_t, Entity> by_serial_;
  std::optional<detail::Feed> created_;
};

}  // namespace warren::replay
