#pragma once

#include "plane.h"
#include "schema.h"

namespace tanks {

/// Spawn parameters that put an entity on the field, wherever its parent is.
inline EntityPatch Placed(const Vector3f& position, float heading) {
  return EntityPatch(TransformComponent{
      .position = position, .rotation = Rotation(heading), .bInheritFromParent = false});
}

}  // namespace tanks
