#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "scenario/forest.h"

// What happens to the forest from frame to frame. Nodes are named by their indices in `Forest`.
namespace bench {

/// W6's changes. Half of a frame's edits undo the frame before. Each of the others moves a node,
/// with its subtree, to any joint of another actor. So subtrees go both up and down, and the mean
/// depth and the number of highlights stay as they are.
class Churn {
 public:
  struct Edit {
    std::uint32_t moved;
    std::uint32_t parent;
    /// Gains a `Highlight` if `add` is set, and otherwise loses it.
    std::uint32_t toggled;
    bool add;
  };

  explicit Churn(std::size_t entities);
  /// One edit for each hundred entities. The first frame has nothing to undo.
  const std::vector<Edit>& NextFrame();

 private:
  /// A joint from `first_joint` on, of an actor with an even number or an odd one.
  std::uint32_t PickNode(std::size_t parity, std::size_t first_joint);

  std::size_t actors_;
  std::size_t moves_;
  Dice dice_;
  std::vector<bool> away_;
  std::vector<bool> highlighted_;
  std::vector<Edit> edits_;
};

/// Picks the actors that move in W16 and W17.
class ActorPicker {
 public:
  explicit ActorPicker(std::size_t entities);
  /// The roots of one in a hundred actors, at random and without repeats.
  const std::vector<std::uint32_t>& NextFrame();

 private:
  Dice dice_;
  std::vector<std::uint32_t> roots_;
  std::vector<std::uint32_t> picked_;
};

/// What a restore has to undo. Before each capture the first picked actor moves for good, so that
/// the checksum also shows a capture that was skipped.
enum class Mishap : std::uint8_t {
  /// The picked actors move.
  kMoves,
  /// They also lose their `LastJoint`.
  kLosses,
};

/// A leaf, and the last child of the actor's root.
constexpr std::size_t LastJoint(std::uint32_t actor_root) { return actor_root + kActorSize - 1; }

}  // namespace bench
