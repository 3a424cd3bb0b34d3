#include "warren/components.warren.h"
#include "warren/math.h"
#include "warren/system.h"
#include "wide_compose.h"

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
    const Vector3f* scale = inputs.scale.Exists() ? &inputs.scale.Force()->scale : nullptr;
#if defined(WARREN_HAS_WIDE_COMPOSE)
    if (scene::CanComposeWide()) [[likely]] {
      return scene::ComposeWide(scale, local.rotation, local.position, parent, world);
    }
#endif
    if (scale != nullptr) {
      world = Compose(*scale, local.rotation, local.position, parent);
    } else {
      world = Compose({1, 1, 1}, local.rotation, local.position, parent);
    }
  }
};

}  // namespace
}  // namespace warren
