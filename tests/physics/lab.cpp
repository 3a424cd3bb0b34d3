#include "physics/lab.h"

#include <bit>

namespace lab {
namespace {

void Mix(Optional<Tally>& tally, float value) {
  if (!tally.Exists()) return;
  std::uint32_t& digest = tally.Force().Modify().digest;
  digest = digest * 31 + std::bit_cast<std::uint32_t>(value);
}

class Listen : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Optional<Shell> shell;
  };
  struct Outputs {
    Optional<Tally> tally;
    Commands commands;
  };
  struct ColliderInputs {
    Required<EntityID> entity;
  };
  using TriggererInputs = ColliderInputs;

  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  COLLIDABLE(COLLM_ANY)
  TRIGGERABLE

  static void OnCollision(const Inputs& inputs, Outputs& outputs, const ColliderInputs& other,
                          const Collision& collision) {
    Heard().bumps.push_back({*inputs.self, *other.entity, collision});
    Mix(outputs.tally, collision.point.x);
    if (inputs.shell.Exists()) outputs.commands.Destroy(*inputs.self);
  }
  static void OnTrigger(const Inputs& inputs, Outputs& outputs, const TriggererInputs& other,
                        TriggerEventType type) {
    const bool enters = type == TriggerEventType::Enter;
    (enters ? Heard().entered : Heard().exited).emplace_back(*inputs.self, *other.entity);
    Mix(outputs.tally, enters ? 1 : 2);
  }
};

class Mourn : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
  };
  struct Outputs {};

  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const OnJointBroken& event) {
    Heard().broken.emplace_back(*inputs.self, event);
  }
};

class Scan : public System {
 public:
  struct Inputs {
    Required<Sonar> sonar;
    Service<PhysicsQueries> physics;
  };
  struct Outputs {
    Required<Tally> tally;
  };

  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const AsyncRaycastRequest& ray = inputs.sonar->ray;
    std::uint32_t& digest = outputs.tally.Modify().digest;
    const QueryShape ball = QueryShape::Sphere(0.5F);
    for (const auto& hits : {inputs.physics->RaycastAll(ray.vFrom, ray.vTo),
                             inputs.physics->SweepAll(ball, ray.vFrom, ray.vTo)}) {
      for (const RaycastHit& hit : hits)
        digest = digest * 31 + std::bit_cast<std::uint32_t>(hit.distance);
    }
    digest += static_cast<std::uint32_t>(inputs.physics->Overlap(ball, ray.vTo).size());
  }
};

class Look : public System {
 public:
  struct Inputs {
    Required<Eye> eye;
  };
  struct Outputs {
    Optional<Tally> tally;
  };

  DECLARE_SYSTEM(SYSTEM_PRE_PHYSICS)
  RAYCASTER

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    RaycastAsync(inputs, inputs.eye->ray);
  }
  static void OnRaycastHit(const Inputs& /*inputs*/, Outputs& outputs,
                           const RaycastResult& result) {
    Heard().rays.emplace_back(result.hits.begin(), result.hits.end());
    for (const RaycastHit& hit : result.hits) Mix(outputs.tally, hit.distance);
  }
};

}  // namespace

Log& Heard() {
  thread_local Log log;
  return log;
}

testing::AssertionResult Near(const Vector3f& actual, const Vector3f& expected, float tolerance) {
  if (Length(actual - expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure()
         << actual.x << " " << actual.y << " " << actual.z << " is not near " << expected.x << " "
         << expected.y << " " << expected.z;
}

CollisionMesh Cube(float half, const Quaternionf& turn) {
  CollisionMesh cube = {.name = "cube",
                        .indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                    2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5}};
  for (unsigned i = 0; i < 8; ++i) {
    const auto side = [&](unsigned bit) { return (i & bit) != 0 ? half : -half; };
    const Vector3f corner = Vector3f{side(1), side(2), side(4)} * turn;
    cube.vertices.insert(cube.vertices.end(), {corner.x, corner.y, corner.z});
  }
  return cube;
}

Lab::Lab(Module module, Executor* executor)
    : world({.modules = {module},
             .on_diagnostic = [this](const Diagnostic& diagnostic) { heard.push_back(diagnostic); },
             .executor = executor,
             .min_parallel_seconds = 0}) {
  Heard() = {};
}

Lab::~Lab() { EXPECT_THAT(Reported(), IsEmpty()) << messages; }

Entity Lab::Floor(const PhysicMaterial& material) {
  return Make(root, At(0, -1, 0), BoxCollider{.vExtents = {50, 1, 50}, .material = material});
}

void Lab::Advance(int frames, float dt) {
  for (int i = 0; i < frames; ++i) world.Update(dt);
}

std::vector<RaycastHit> Lab::Cast(const AsyncRaycastRequest& ray) {
  const Entity eye = Make(root, Eye{ray});
  Heard().rays.clear();
  world.Update(0);
  world.Destroy(eye);
  EXPECT_EQ(Heard().rays.size(), 1);
  return Heard().rays.at(0);
}

std::vector<std::string> Lab::Reported() {
  std::vector<std::string> codes;
  messages.clear();
  for (const Diagnostic& diagnostic : std::exchange(heard, {})) {
    codes.push_back(diagnostic.code);
    messages += diagnostic.ToString() + "\n";
  }
  return codes;
}

}  // namespace lab
