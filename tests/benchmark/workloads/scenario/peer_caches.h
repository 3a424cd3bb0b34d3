#pragma once

#include <span>
#include <vector>

#include "scenario/forest.h"

// What the tuned peers keep by hand, and Warren keeps for its users.
namespace bench {

struct ParentPose {
  const Pose* pose;
};

struct OwnAndParentPose {
  Pose* own;
  const Pose* parent;
};

struct ActorTeam {
  const Team* team;
};

/// How many rows ahead to fetch a matrix that may be anywhere.
inline constexpr unsigned kPrefetchRows = 16;

/// A dirty list for a tree whose components stay where they are. It points to them in depth-first
/// order, so that a subtree is one stretch of the pointers.
class DirtySubtrees {
 public:
  /// `get(node, std::type_identity<T>())` points to a component. The whole tree starts dirty.
  void Index(const Tree& tree, const auto& get) {
    const std::type_identity<Pose> pose;
    for (std::uint32_t node = 0; node < tree.size(); ++node) {
      jobs_.push_back({get(node, pose), get(node, std::type_identity<Local>()),
                       node == 0 ? &kOrigin : get(tree[node].parent, pose)});
    }
    sizes_.assign(tree.size(), 1);
    for (std::size_t node = tree.size() - 1; node > 0; --node)
      sizes_[tree[node].parent] += sizes_[node];
    Mark(0);
  }

  /// Mark ancestors before their descendants.
  void Mark(std::uint32_t node) { dirty_.push_back(node); }

  void PlaceMarked() {
    for (const std::uint32_t top : dirty_) {
      for (const Job& job : std::span(jobs_).subspan(top, sizes_[top])) {
        Place(*job.pose, *job.local, *job.parent);
      }
    }
    dirty_.clear();
  }

 private:
  struct Job {
    Pose* pose;
    const Local* local;
    const Pose* parent;
  };

  std::vector<Job> jobs_;
  std::vector<std::uint32_t> sizes_;
  std::vector<std::uint32_t> dirty_;
};

}  // namespace bench
