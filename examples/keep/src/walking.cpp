// How characters move. A client runs these systems for its own hero without waiting for the host.

#include <algorithm>
#include <numbers>

#include "keep.h"

namespace keep {

class Walk : public System {
 public:
  struct Inputs {
    Required<Controls> controls;
    Optional<Burden> burden;
  };
  struct Outputs {
    Required<Legs> legs;
    Required<CharacterController> character;
    Required<TransformComponent> transform;
  };
  DECLARE_SYSTEM(SYSTEM_PRE_PHYSICS)
  RUNS_ON(kPredicted)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    const Vector3f way = Normalized(Vector3f{inputs.controls->east, 0, inputs.controls->south});
    const float weight = inputs.burden.Exists() ? inputs.burden.Force()->weight : 0;
    const float speed = outputs.legs->speed * std::max(0.6F, 1 - weight / 60);
    outputs.character.Modify().vMove = way * speed;

    float& stride = outputs.legs.Modify().stride;
    if (way == Vector3f{}) {
      stride = 0;
      return;
    }
    stride = std::fmod(stride + 2.5F * speed * dt, 2 * std::numbers::pi_v<float>);
    outputs.transform.Modify().rotation = AxisAngle(kUp, std::atan2(way.x, way.z));
  }
};

class SwingLimbs : public System {
 public:
  struct Inputs {
    Required<Limb> limb;
    Required<Legs, FromParents> legs;
  };
  struct Outputs {
    Required<TransformComponent> bone;
  };
  DECLARE_SYSTEM(SYSTEM_POST_PHYSICS)
  RUNS_ON(kPredicted)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.bone.Modify().rotation =
        AxisAngle({1, 0, 0}, inputs.limb->swing * std::sin(inputs.legs->stride));
  }
};

}  // namespace keep
