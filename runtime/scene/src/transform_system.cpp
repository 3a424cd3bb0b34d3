#include "warren/components.warren.h"
#include "warren/math.h"
#include "warren/system.h"

namespace warren {
namespace {

class UpdateWorldMatrix : public System {
 public:
  struct Inputs {
    Required<TransformComponent> transform;
    Optional<ScaleComponent> scale;
    Optional<MatrixComponent, FromParents> parent;
  };
  struct Outputs {
    Computed<MatrixComponent> world;
  };

  WARREN_DECLARE_SYSTEM(SYSTEM_TRANSFORM)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    static constexpr Matrix4x4 kIdentity = {};
    const TransformComponent& local = *inputs.transform;
    const Matrix4x4& parent = inputs.parent.Exists() && local.bInheritFromParent
                                  ? inputs.parent.Force()->matrix
                                  : kIdentity;
    Matrix4x4& world = outputs.world.Modify().matrix;
    if (inputs.scale.Exists()) {
      world = Compose(inputs.scale.Force()->scale, local.rotation, local.position, parent);
    } else {
      world = Compose({1, 1, 1}, local.rotation, local.position, parent);
    }
  }
};

}  // namespace
}  // namespace warren
