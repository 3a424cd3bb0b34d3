#pragma once

#include "bullet/space.h"

namespace warren::physics {

/// Which way is up for a character.
inline btVector3 UpOf(const Vector3f& gravity) {
  return DirectionOf(-ToBullet(gravity), {0, 1, 0});
}

/// As `Engine::Walk`. It only reads.
Stride WalkThrough(const Space& space, const Body& character, const Stride& from,
                   const Vector3f& gravity, double seconds, bool carried);

}  // namespace warren::physics
