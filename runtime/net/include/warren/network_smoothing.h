#pragma once

#include "warren/components.warren.h"
#include "warren/entity.h"
#include "warren/math_types.h"

namespace warren {

/// Says where a client should draw an entity. Another's moves between the server's states, a little
/// in the past. One that is predicted is where it is now, with its corrections spread over some
/// frames. Any other is where its transform says.
///
/// A system takes it as the input `Service<NetworkSmoothing>`, which exists only on a client. It
/// reads transforms, so call it from `GPUUpdate` or outside systems.
class NetworkSmoothing {
 public:
  NetworkSmoothing(const NetworkSmoothing&) = delete;
  NetworkSmoothing& operator=(const NetworkSmoothing&) = delete;

  /// The defaults, for an entity that has no transform.
  virtual TransformComponent Transform(Entity entity) const = 0;
  /// The world matrix, from such transforms of the entity and its ancestors.
  virtual Matrix4x4 Matrix(Entity entity) const = 0;

 protected:
  NetworkSmoothing() = default;
  ~NetworkSmoothing() = default;
};

}  // namespace warren
