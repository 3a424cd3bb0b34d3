#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "warren/entity.h"
#include "warren/reflection.h"
#include "warren/result.h"

namespace warren {

class World;

/// One field of one entity's component.
struct FieldAddress {
  Entity entity = {};
  const TypeInfo* type = nullptr;
  /// Such as "position.x" or "slots[2]". A message stands for all that is in it, and an empty path
  /// for the whole component.
  std::string path = {};
  std::size_t instance = 0;
};

struct FieldChange {
  /// As "frame 12: game::TakeDamage::OnEvent(Damage), sent by game::Shoot: 100 -> 93".
  std::string ToString() const;

  /// The world's `FrameCount`. A change between two frames has that of the earlier.
  std::uint64_t frame = 0;
  /// The `Zone::Name` of the system, handler, hook or commands; or "the host".
  std::string author = {};
  /// For a handler, the system that queued its event, if that is known.
  std::string sender = {};
  /// As text. It is "absent" while there is no such entity, component or element.
  std::string before = {};
  std::string after = {};
};

/// Tells of each change to one field, for as long as it lives. It may outlive its world.
class FieldWatch {
 public:
  /// `on_change` is called on the world's thread as soon as the author's call has ended, so a
  /// breakpoint in it stops inside the frame. It may read the world, and must not throw. Call this
  /// between frames.
  static Result<FieldWatch> Create(World& world, FieldAddress field,
                                   std::function<void(const FieldChange&)> on_change);

  /// Tells of the host's own last change, which otherwise waits for the world's next work.
  void Poll();

 private:
  class State;
  explicit FieldWatch(std::shared_ptr<State> state) : state_(std::move(state)) {}

  std::shared_ptr<State> state_;
};

}  // namespace warren
