#include "allocation_suite.module.h"
#include "core/allocation_counter.h"
#include "core/kit.h"

namespace kit {
namespace {

/// Each frame every actor spawns a shell and sends it the event that destroys it.
struct Fire : System {
  struct Inputs {
    Required<Actor> actor;
    Required<EntityID> self;
    Optional<Burning> burning;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const Entity shell = outputs.commands.SpawnEntityFromTemplate("Shell", *inputs.self);
    inputs.events->handle->RegisterEventWithEntity(shell, Ping{}, ON_ENTITY | ON_PARENTS);
    inputs.burning.Exists() ? outputs.commands.Remove<Burning>(*inputs.self)
                            : outputs.commands.Add<Burning>(*inputs.self);
  }
};

struct Explode : System {
  struct Inputs {
    Required<EntityID> self;
    Required<Speed> shell;
    Required<Actor, FromParents> owner;
  };
  struct Outputs {
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Ping& /*ping*/) {
    outputs.commands.Destroy(*inputs.self);
  }
};

TEST(AllocationTest, ASteadyFrameAllocatesNothingEvenWithSpawnsAndEvents) {
  World world({.modules = {modules::allocation_suite()}});
  world.AddTemplate(
      EntityPatch(Speed{}, TransformComponent{}, MatrixComponent{}).ToTemplate("Shell"));
  for (int i = 0; i < 1000; ++i) {
    world.SpawnEntityFromTemplate(EntityPatch(Actor{}, TransformComponent{}, MatrixComponent{}),
                                  world.Root());
  }
  for (int frame = 0; frame < 4; ++frame) world.Update(0.1F);
  const std::size_t before = AllocationCount();
  for (int frame = 0; frame < 10; ++frame) world.Update(0.1F);
  const std::size_t after = AllocationCount();
  EXPECT_GT(before, 0);
  EXPECT_EQ(after, before);
  EXPECT_EQ(world.EntityCount(), 1001);
}

TEST(AllocationTest, RenewingLifetimesInEveryFrameTakesNoMoreMemory) {
  for (const float dt : {0.0F, 0.125F}) {
    World world({.modules = {modules::allocation_suite()}});
    const Entity entity = world.Create(world.Root());
    world.Add(entity, Counter{}, 1000);
    world.Add(entity, Buff{1, "left"}, 1000);
    world.Add(entity, Buff{2, "renewed"}, 1);
    world.Add(entity, Shield{}, 1);
    const auto play = [&](int frames) {
      for (int frame = 0; frame < frames; ++frame) {
        world.SetLifetime<Shield>(entity, 2000);
        world.SetLifetime<Buff>(entity, 2000, 1);
        world.Update(dt);
      }
    };
    play(400);
    const std::size_t before = AllocationCount();
    play(2000);
    EXPECT_EQ(AllocationCount(), before);

    world.Update(1000);
    EXPECT_FALSE(world.Has<Counter>(entity));
    EXPECT_TRUE(world.Has<Shield>(entity));
    EXPECT_EQ(world.GetAll<Buff>(entity).size(), 1U);
    world.Update(1000);
    EXPECT_FALSE(world.Has<Shield>(entity) || world.Has<Buff>(entity));
  }
}

TEST(AllocationTest, EventsAreFreedWithTheirLastReceiver) {
  World world({.modules = {modules::allocation_suite()}});
  const auto play = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame) {
      const Entity entity = world.Create(world.Root());
      world.Events().RegisterEventWithEntity(entity, Damage{}, ON_ENTITY, {.lifetime = kForever});
      world.Events().RegisterEventWithEntity(entity, Damage{}, ON_ENTITY, {.delay = 1e6F});
      world.Update(0.1F);
      world.Destroy(entity);
    }
  };
  play(10);
  const std::size_t before = LiveAllocationCount();
  play(2000);
  EXPECT_LT(LiveAllocationCount(), before + 1000) << "delayed events are freed in batches";
}

}  // namespace
}  // namespace kit
