#include "travel.warren.h"
#include "warren/warren.h"

namespace travel {
namespace {

using namespace warren;      // NOLINT(google-build-using-namespace)
using namespace Components;  // NOLINT(google-build-using-namespace)

class Turn : public System {
 public:
  struct Inputs {
    Required<Spin> spin;
  };
  struct Outputs {
    Required<TransformComponent> transform;
    Random random;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    TransformComponent& own = outputs.transform.Modify();
    own.rotation = Normalized(own.rotation * AxisAngle(inputs.spin->axis, inputs.spin->rate * dt));
    own.position += Vector3f{0, 0, outputs.random.Uniform(0.5F, 2)} * own.rotation * dt;
  }
};

class Chase : public System {
 public:
  struct Inputs {
    Required<EntityID, FromLink<&Hunter::prey>> prey;
    Required<MatrixComponent, FromLink<&Hunter::prey>> target;
    Required<EventManagerHandle, FromParents> events;
  };
  struct Outputs {
    Required<Hunter> hunter;
    Required<TransformComponent> transform;
    Random random;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    const Vector3f way = Decompose(inputs.target->matrix).position - outputs.transform->position;
    outputs.transform.Modify().position += Normalized(way) * (outputs.hunter->speed * dt);
    outputs.hunter.Modify().distance = Length(way);
    if (Length(way) > 1 || !outputs.random.Chance(0.1)) return;
    const Bite bite = {static_cast<int>(outputs.random.Between(1, 4))};
    inputs.events->handle->RegisterEventWithEntity(*inputs.prey, bite);
  }
};

class Suffer : public System {
 public:
  struct Inputs {
    Many<Hunter, FromReferrers<&Hunter::prey>> hunters;
  };
  struct Outputs {
    Required<Prey> prey;
  };
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.prey.Modify().hunters = static_cast<std::uint32_t>(inputs.hunters.size());
  }

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Bite& bite) {
    outputs.prey.Modify().health -= bite.depth;
    outputs.prey.Modify().wounds.push_back(-(std::int64_t{bite.depth} << 40U));
  }
};

}  // namespace
}  // namespace travel
