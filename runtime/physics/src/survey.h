#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "spec_reader.h"
#include "warren/follower.h"

namespace warren::physics {

/// Finds in the world's journal which bodies may have changed, and reads those alone.
class Survey {
 public:
  /// No order here depends on handles or addresses.
  struct Findings {
    /// Read this first. They are bodies no more, or have a fault; some were never found.
    std::span<const Entity> gone;
    /// New, or read again. Limbs are in the order of the tree.
    std::span<const BodySpec> bodies;
  };

  explicit Survey(World& world);

  /// What has changed since the last call; at first every body, in the world's visiting order. It
  /// lasts until the next call.
  Findings Take();
  /// Has a body read again, for a change that is not in the journal.
  void Doubt(Entity entity);
  SpecReader& Reader() { return reader_; }

 private:
  /// An entity that is, or has been, a body, a limb or an ancestor of one. No other can matter
  /// until it gains one of the `Members`.
  struct Node {
    Entity entity = {};
    /// As `OwnerOf` last gave it.
    Entity owner = {};
    /// The last round in which each of these functions had it.
    std::uint64_t touched = 0;
    std::uint64_t swept = 0;
    std::uint64_t marked = 0;
    /// Whether a child may have a node.
    bool branches = false;
    /// Whether it is in `anchors_`.
    bool anchored = false;
  };
  /// A node whose matrix is the game's to write, as it has no transform. The scene module writes
  /// every other matrix in every frame, so these are compared instead of being followed.
  struct Anchor {
    Entity entity;
    Matrix4x4 matrix;
  };

  Node* Find(Entity entity);
  /// These two invalidate pointers to nodes.
  Node& FindOrAdd(Entity entity);
  void AddAncestors(Entity entity);

  void Drop(std::span<const Entity> destroyed);
  void Note(const Changes::Component& change);
  /// Null unless the entity has a matrix and no transform.
  const Matrix4x4* AnchorMatrix(Entity entity) const;
  void AddIfAnchor(Node& node);
  void CompareAnchors();

  /// Has the entity's owner found again, and both the old and the new one read.
  void Touch(Node& node);
  void TouchMeshes();
  /// Touches the bodies and limbs of a subtree.
  void Sweep(Entity top);
  void FindOwner(Entity entity);
  /// Has a body read.
  void Mark(Entity body);
  void ListLimbs(Entity body);
  void Read(Entity body);

  const World& world_;
  SpecReader reader_;
  /// The tree and the components that specs are made of; and which entities have a matrix.
  Follower edits_;
  Follower matrices_;
  /// By slot.
  std::vector<Node> nodes_;
  std::vector<Anchor> anchors_;
  std::uint64_t round_ = 1;

  // These last for one round.
  std::vector<Entity> touched_;
  std::vector<Entity> marked_;
  std::vector<Entity> gone_;
  /// The first `count_` are in use.
  std::vector<BodySpec> specs_;
  std::size_t count_ = 0;
  std::vector<Entity> limbs_;
  std::vector<Entity> stack_;
};

}  // namespace warren::physics
