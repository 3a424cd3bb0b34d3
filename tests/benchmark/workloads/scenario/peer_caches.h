#pragma once

#include "scenario/arithmetic.h"

// Components in which the tuned peers cache what Warren's lookups find.
namespace bench {

struct ParentPose {
  const Pose* pose;
};

struct ActorTeam {
  const Team* team;
};

struct NearestWind {
  const Wind* own;
  const Wind* above;
  const NearestWind* parent;
};

/// Visit parents first. One pass over every node is far faster than a walk down the subtree.
inline void Repair(NearestWind& nearest) {
  if (nearest.parent == nullptr) return;
  nearest.above = nearest.parent->own != nullptr ? nearest.parent->own : nearest.parent->above;
}

/// How many rows ahead to fetch a matrix that may be anywhere.
inline constexpr unsigned kPrefetchRows = 16;

}  // namespace bench
