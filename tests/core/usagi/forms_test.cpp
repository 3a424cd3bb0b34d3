// Each form in which Usagi code declares components, sends events and writes systems.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "usagi_events.warren.h"
#include "usagi_model.warren.h"
#include "usagi_suite.module.h"
#include "warren/warren.h"

struct warren::GPUHandles {
  std::vector<float> uploaded_scales;
};

// NOLINTBEGIN(readability-identifier-naming, google-build-using-namespace): Usagi's spelling.
namespace ported {
namespace {

using namespace warren;
using usg::Components::ModelAnimComponent;
using usg::Components::ModelComponent;
using usg::Components::Mount;
using usg::Events::LoudNoise;
using usg::Events::ScaleModel;

template <class Inputs, class Outputs>
Matrix4x4& WriteLocalMatrix(const Inputs& inputs, Outputs& outputs) {
  Matrix4x4& mOut = outputs.worldMtx.Modify().matrix;
  const Quaternionf& qRot = inputs.tran->rotation;
  mOut = qRot;
  mOut.Translate(inputs.tran->position.x, inputs.tran->position.y, inputs.tran->position.z);
  return mOut;
}

class SingleMatrix : public System {
 public:
  struct Inputs {
    Required<TransformComponent> tran;
    Optional<MatrixComponent, FromParents> parentMtx;
  };
  struct Outputs {
    Required<MatrixComponent> worldMtx;
  };

  DECLARE_SYSTEM(SYSTEM_TRANSFORM)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*fDelta*/) {
    Matrix4x4& mOut = WriteLocalMatrix(inputs, outputs);
    if (inputs.parentMtx.Exists() && inputs.tran->bInheritFromParent) {
      mOut = mOut * inputs.parentMtx.Force()->matrix;
    }
  }
};

// By name alone this would run after the parented half.
class SplitRootMatrix : public System {
 public:
  struct Inputs {
    Required<TransformComponent> tran;
  };
  struct Outputs {
    Required<MatrixComponent> worldMtx;
  };

  DECLARE_SYSTEM(SYSTEM_TRANSFORM)
  EXCLUSION(IfHas<MatrixComponent, FromParents>, IfHas<Mount>)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*fDelta*/) {
    WriteLocalMatrix(inputs, outputs);
  }
};

class SplitParentedMatrix : public System {
 public:
  struct Inputs {
    Required<TransformComponent> tran;
    Required<MatrixComponent, FromParents> parentMtx;
  };
  struct Outputs {
    Required<MatrixComponent> worldMtx;
  };

  DECLARE_SYSTEM(SYSTEM_TRANSFORM)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*fDelta*/) {
    Matrix4x4& mOut = WriteLocalMatrix(inputs, outputs);
    mOut = mOut * inputs.parentMtx.Force()->matrix;
  }
};

class ShrinkOwnerOnNoise : public System {
 public:
  struct Inputs {
    Required<EntityID, FromParentWith<ModelComponent> > target;
    Required<ModelAnimComponent, FromUnderCompInc<ModelComponent> > anim;
    Required<EventManagerHandle, FromSelfOrParents> eventManager;
  };
  struct Outputs {
    Optional<Mount> mount;
  };

  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const LoudNoise& /*evt*/) {
    if (!outputs.mount.Exists()) return;
    outputs.mount.Force().Modify().uClip = inputs.anim->uClip;
    const ScaleModel scaleModel = {0.5F};
    inputs.eventManager->handle->RegisterEventWithEntity(*inputs.target, scaleModel, ON_ENTITY);
  }
};

class ManageModel : public System {
 public:
  struct Inputs {
    Required<EventManagerHandle, FromParents> eventManager;
  };
  struct Outputs {
    Required<ModelComponent> model;
  };

  WARREN_DECLARE_SYSTEM(SYSTEM_POST_TRANSFORM)

  static void LateUpdate(const Inputs& inputs, Outputs& outputs, float /*fDelta*/) {
    if (!outputs.model->bDynamic) inputs.eventManager->handle->RegisterEvent(LoudNoise());
  }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const ScaleModel& evt) {
    outputs.model.GetRuntimeData().pModel->scale *= evt.fScale;
  }
  static void GPUUpdate(const Inputs& /*inputs*/, Outputs& outputs, GPUHandles* pGPUData) {
    pGPUData->uploaded_scales.push_back(outputs.model.GetRuntimeData().pModel->scale);
  }
};

TEST(UsagiFormsTest, HooksTakeAModelOnceAndGiveItBack) {
  ModelManager models;
  World world({.modules = {modules::usagi_suite()}});
  world.SetService(&models);
  const Entity ship = world.Create(world.Root());
  world.Add(ship, ModelComponent{"ship.vmdf"});
  EXPECT_TRUE(world.Get<ModelComponent>(ship)->bShadowCast);
  EXPECT_EQ(world.GetRuntimeData<ModelComponent>(ship)->pModel->file, "ship.vmdf");
  EXPECT_TRUE(world.ApplyTemplateToEntity(EntityPatch(Mount()), ship));
  EXPECT_EQ(models.in_use, 1);
  world.Destroy(ship);
  EXPECT_EQ(models.in_use, 0);
}

TEST(UsagiFormsTest, EventsAndLookupsStayWithinOneModel) {
  ModelManager models;
  World world({.modules = {modules::usagi_suite()}});
  world.SetService(&models);
  const EntityPatch mount(Mount{});
  const Entity horse = *world.SpawnEntityFromTemplate(
      EntityPatch(ModelComponent{"horse"}, ModelAnimComponent{7})
          .AddChild("saddle", mount)
          .AddChild("bell", EntityPatch(ModelComponent{"bell", false}).AddChild("clapper", mount)),
      world.Root());
  world.Update(0);
  EXPECT_EQ(world.Get<Mount>(world.Find(horse, "saddle"))->uClip, 7);
  EXPECT_EQ(world.Get<Mount>(world.Find(horse, "bell/clapper"))->uClip, 0);
  GPUHandles gpu;
  world.GPUUpdate(&gpu);
  EXPECT_THAT(gpu.uploaded_scales, testing::ElementsAre(0.5F, 1));
}

std::vector<Matrix4x4> MatricesWithout(const std::vector<std::string>& disabled) {
  World world({.modules = {modules::usagi_suite()}});
  for (const std::string& system : disabled) EXPECT_TRUE(world.SetSystemEnabled(system, false));
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): both worlds need the same tree.
  std::vector<Entity> entities = {world.Root()};
  std::vector<Entity> placed;
  for (int i = 0; i < 500; ++i) {
    const std::size_t back =
        random() % 10 == 0 ? entities.size() : std::min<std::size_t>(2, entities.size());
    const Entity entity = world.Create(entities[entities.size() - 1 - random() % back]);
    entities.push_back(entity);
    if (i % 5 == 0) continue;
    const auto number = static_cast<float>(i % 17);
    world.Add(entity, TransformComponent{{number, 1, 2}, AxisAngle({1, number, 3}, number)});
    world.Add<MatrixComponent>(entity);
    placed.push_back(entity);
  }
  world.Update(0);
  std::vector<Matrix4x4> matrices;
  matrices.reserve(placed.size());
  for (const Entity entity : placed) matrices.push_back(world.Get<MatrixComponent>(entity)->matrix);
  return matrices;
}

TEST(UsagiFormsTest, TheSingleAndTheSplitMatrixSystemsGiveEqualMatrices) {
  const std::vector<Matrix4x4> single = MatricesWithout({"SplitRootMatrix", "SplitParentedMatrix"});
  EXPECT_EQ(single, MatricesWithout({"SingleMatrix"}));
  EXPECT_THAT(single, testing::Not(testing::Contains(Matrix4x4())));
}

}  // namespace
}  // namespace ported
// NOLINTEND(readability-identifier-naming, google-build-using-namespace)
