// The simulation among the world's other features: edits, the hierarchy, faults and determinism.

#include <cmath>
#include <functional>
#include <memory>
#include <random>

#include <algorithm>
#include <numeric>

#include "core/thread_executor.h"
#include "physics/lab.h"
#include "platform/host.h"
#include "warren/save.h"

namespace lab {
namespace {

using testing::HasSubstr;

/// A ball of radius 1 that has gone to sleep on the floor.
struct Resting : Lab {
  Resting() { Advance(150); }

  Entity floor = Floor();
  Entity ball = Make(root, At(0, 1, 0), RigidBody{}, SphereCollider{});
};

TEST(EditsTest, ASleepingBallFallsWhateverTakesTheFloorAway) {
  const std::function<void(Resting&)> edits[] = {
      [](Resting& r) { r.world.Destroy(r.floor); },
      [](Resting& r) { r.world.Remove<BoxCollider>(r.floor); },
      [](Resting& r) { r.world.SetEnabled<BoxCollider>(r.floor, false); },
      [](Resting& r) { r.world.SetEnabled<SphereCollider>(r.ball, false); },
      [](Resting& r) { r.world.Modify<BoxCollider>(r.floor)->bIsTrigger = true; },
      [](Resting& r) { r.world.Modify<BoxCollider>(r.floor)->vCenter.x = 200; },
      [](Resting& r) { r.world.Modify<TransformComponent>(r.floor)->position.x = 200; },
      [](Resting& r) { r.world.Modify<TransformComponent>(r.ball)->position.x = 200; },
      [](Resting& r) { r.world.Add(r.floor, CollisionMasks{0}); },
      [](Resting& r) { r.world.Add<RigidBody>(r.floor); },
      [](Resting& r) { r.world.ApplyTemplateToEntity(EntityPatch(CollisionMasks{0}), r.ball); },
      [](Resting& r) {
        r.world.SetParent(r.floor, r.Make(r.root, At(200, 0, 0), MatrixComponent{}));
      },
  };
  for (const auto& edit : edits) {
    Resting lab;
    edit(lab);
    lab.Advance(60);
    EXPECT_NEAR(lab.Velocity(lab.ball).y, -9.81F, 0.2F) << "edit " << &edit - edits;
  }
}

TEST(EditsTest, SizesMassesMaterialsAndGravityChangeLive) {
  Resting lab;
  World& world = lab.world;
  world.Modify<SphereCollider>(lab.ball)->fRadius = 2;
  lab.Advance(200);
  EXPECT_NEAR(lab.Position(lab.ball).y, 2, 0.01F);
  world.Add(lab.ball, ScaleComponent{{0.25F, 0.25F, 0.25F}});
  lab.Advance(200);
  EXPECT_NEAR(lab.Position(lab.ball).y, 0.5F, 0.01F);
  world.Add(lab.root, PhysicsScene{{0, 1, 0}});
  lab.Advance(60);
  EXPECT_NEAR(lab.Velocity(lab.ball).y, 1, 1e-3F);

  world.SetEnabled<RigidBody>(lab.ball, false);
  const Vector3f held = lab.Position(lab.ball);
  lab.Advance(10);
  EXPECT_EQ(lab.Position(lab.ball), held);
  world.SetEnabled<RigidBody>(lab.ball, true);
  lab.Advance(1);
  world.ApplyTemplateToEntity(
      EntityPatch(RigidBody{.bDisableGravity = true, .fMass = 4, .vImpulse = {0, -8, 0}}),
      lab.ball);
  world.Modify<BoxCollider>(lab.floor)->material.fBounciness = 1;
  lab.Advance(60);
  EXPECT_NEAR(lab.Velocity(lab.ball).y, 1, 0.01F);
}

TEST_F(PhysicsTest, AReloadedTemplateResizesItsBodiesAndLeavesTheirVelocities) {
  const auto ball = [](float radius, float speed) {
    return EntityPatch(At(0, 1, 0), RigidBody{.vVelocity = {speed, 0, 0}}, SphereCollider{radius})
        .ToTemplate("Ball");
  };
  Floor();
  world.AddTemplate(ball(1, 0));
  const Entity entity = *world.SpawnEntityFromTemplate("Ball", root);
  Advance(150);
  ASSERT_TRUE(world.ReloadTemplates({ball(0.5F, 9)}));
  Advance(60);
  EXPECT_TRUE(Near(Position(entity), {0, 0.5F, 0}, 0.01F));
  ASSERT_TRUE(world.ReloadTemplates({ball(0, 9)}));
  Advance(1);
  EXPECT_THAT(Reported(), ElementsAre("W0610"));
  EXPECT_THAT(messages, HasSubstr("SphereCollider of an unnamed entity from the template Ball"));
}

TEST_F(PhysicsTest, ABodyUnderATurnedAndScaledParentFallsStraightDown) {
  Floor();
  const Entity parent = Make(root, TransformComponent{{5, 10, 0}, AxisAngle({1, 2, 3}, 1)},
                             MatrixComponent{}, ScaleComponent{{2, 2, 2}});
  const Entity ball = Make(parent, At(1, 0, 0), RigidBody{}, SphereCollider{});
  const Vector3f start = Position(ball);
  Advance(300);
  EXPECT_TRUE(Near(Position(ball), {start.x, 2, start.z}, 0.02F));
  world.Modify<TransformComponent>(parent)->position.x += 7;
  Advance(5);
  SetParentInPlace(world, ball, root);
  Advance(5);
  EXPECT_TRUE(Near(Position(ball), {start.x + 7, 2, start.z}, 0.02F));
}

TEST_F(PhysicsTest, ADynamicChildIsFreeOfItsDynamicParentUntilItLosesItsBody) {
  const Entity child = Make(root, At(0, 5, 0), Drifting(), SphereCollider{});
  Advance(1);
  RigidBody spinning = Drifting({1, 0, 0});
  spinning.vAngularVelocity = {0, 0, 1};
  const Entity parent = Make(root, spinning, SphereCollider{});
  world.SetParent(child, parent);
  Advance(180);
  EXPECT_TRUE(Near(Position(parent), {3, 0, 0}, 1e-3F));
  EXPECT_TRUE(Near(Position(child), {0, 5, 0}, 1e-3F));
  const AsyncRaycastRequest at_child = {{0, 5, 9}, {0, 5, 0}};
  EXPECT_EQ(Cast(at_child).at(0).entity, child);
  world.Remove<RigidBody>(child);
  EXPECT_EQ(Cast(at_child).at(0).entity, parent);
  SetParentInPlace(world, child, root);
  EXPECT_EQ(Cast(at_child).at(0).entity, child);
}

TEST_F(PhysicsTest, EachBadNumberIsReportedOnceAndHarmsNoOtherBody) {
  Floor();
  const Entity bystander = Make(root, At(9, 1, 0), RigidBody{}, SphereCollider{});
  const auto expect = [&](const char* code, const auto&... components) {
    const Entity entity = Make(root, Identifier{"odd"}, RigidBody{}, SphereCollider{});
    Advance(1);
    const auto write = [&]<class T>(const T& value) {
      if (!world.Has<T>(entity)) world.Add<T>(entity);
      *world.Modify<T>(entity) = value;
    };
    (write(components), ...);
    Advance(3);
    EXPECT_THAT(Reported(), ElementsAre(code));
    EXPECT_THAT(messages, HasSubstr("'odd'"));
    world.Destroy(entity);
  };
  for (const float bad : {0.0F, -1.0F, NAN, INFINITY, 1e30F}) {
    SCOPED_TRACE(bad);
    expect("W0610", SphereCollider{bad});
    expect("W0610", BoxCollider{{1, bad, 1}});
    expect("W0610", CapsuleCollider{bad});
    expect("W0611", RigidBody{.fMass = bad});
    if (bad == 0) continue;
    expect("W0610", CapsuleCollider{1, bad});
    expect("W0610", SphereCollider{.material = {.fStaticFriction = bad}});
    expect("W0610", SphereCollider{.material = {.fBounciness = bad}});
    expect("W0611", RigidBody{.fDensity = bad});
    expect("W0611", RigidBody{.fAngularDamping = bad});
    if (bad < 0) continue;
    expect("W0610", SphereCollider{1, {bad, 0, 0}});
    expect("W0612", At(0, bad, 0));
    expect("W0612", TransformComponent{.rotation = {bad, 0, 0, 1}});
    expect("W0613", RigidBody{.vVelocity = {bad, 0, 0}});
    expect("W0613", RigidBody{.vTorque = {bad, 0, 0}});
    expect("W0613", RigidBody{.vForce = {bad, 0, 0}});
    expect("W0613", RigidBody{.vAngularImpulse = {bad, 0, 0}});
  }
  expect("W0612", ScaleComponent{{1, 0, 1}});
  for (const PhysicsScene& scene :
       {PhysicsScene{{NAN, 0, 0}}, PhysicsScene{.uStepsPerSecond = 0}}) {
    world.Add(root, scene);
    Advance(3);
    EXPECT_THAT(Reported(), ElementsAre("W0614"));
    world.Remove<PhysicsScene>(root);
    Advance(1);
  }
  EXPECT_TRUE(Near(Position(bystander), {9, 1, 0}, 0.01F));
}

TEST_F(PhysicsTest, ABodyWithABadLimbStaysPutUntilThatIsCorrected) {
  const Entity body = Make(root, RigidBody{}, SphereCollider{});
  const Entity limb = Make(body, SphereCollider{0});
  Advance(5);
  EXPECT_THAT(Reported(), ElementsAre("W0610"));
  EXPECT_EQ(Position(body), Vector3f());
  world.Modify<SphereCollider>(limb)->fRadius = 1;
  Advance(60);
  EXPECT_NEAR(Velocity(body).y, -9.81F, 1e-3F);
}

TEST_F(PhysicsTest, AJumbleOfExtremeBodiesNeverWritesWhatIsNotANumber) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): a failure must repeat.
  const auto power = [&](int low, int high) {
    return std::pow(
        10.0F, static_cast<float>(low) + static_cast<float>(random() % ((high - low) * 9)) / 9);
  };
  std::vector<Entity> bodies;
  for (std::size_t i = 0; i < 600; ++i) {
    bodies.push_back(
        Make(root, At(power(-1, 1), 0, power(-1, 1)),
             RigidBody{.bEnableCCD = i % 2 == 0,
                       .lockPosition = {.z = i % 5 == 0},
                       .lockRotation = {.x = i % 5 == 0, .y = i % 7 == 0},
                       .fMass = power(-5, 12),
                       .vAngularVelocity = {0, power(-3, 5), power(-3, 5)}},
             BoxCollider{
                 {power(-2, 5), power(-2, 5), power(-2, 5)}, {}, {power(-3, 6), power(-3, 6), 1}}));
    if (i % 3 == 0) world.Add(bodies.back(), CapsuleCollider{power(-2, 5), power(-2, 5)});
    if (i >= 12) world.Destroy(bodies[i - 12]);
    Advance(1);
    for (const Entity body : world.Children(root)) {
      ASSERT_TRUE(std::isfinite(Length(Position(body)) + Length(Velocity(body)))) << i;
    }
  }
  for (const Bump& bump : Heard().bumps) {
    const Collision& hit = bump.collision;
    ASSERT_TRUE(std::isfinite(Length(hit.point) + Length(hit.normal) + hit.depth));
  }
  EXPECT_THAT(Reported(), testing::AllOf(testing::Not(IsEmpty()), testing::Each("W0613")));
}

/// Bodies of every kind rain into a trigger, and the oldest are destroyed.
class Brawl : public Lab {
 public:
  explicit Brawl(Executor* executor = nullptr) : Lab(modules::physics_lab(), executor) {
    world.Add<Tally>(Floor());
    Make(root, BoxCollider{.vExtents = {2, 2, 2}, .bIsTrigger = true}, Tally{});
  }

  void Play(int frames) {
    for (int i = 0; i < frames; ++i, ++frame_) {
      const auto any = [&] { return static_cast<float>(random_() % 600) / 100 - 3; };
      const Entity body = Make(root, TransformComponent{{any(), 5, any()}}, Tally{}, Lifetime{1},
                               RigidBody{.bEnableCCD = frame_ % 2 == 0, .vVelocity = {0, -20, 0}},
                               Eye{{{any(), 9, 0}, {0, -1, 0}, 3}});
      if (frame_ % 3 != 0) world.Add<BoxCollider>(body);
      if (frame_ % 3 != 1) Make(body, At(0.5F, 0, 0), CapsuleCollider{});
      if (frame_ % 7 == 0) world.Add<Shell>(body);
      Advance(1, frame_ % 2 == 0 ? 0.01F : 0.04F);
      Heard() = {};
    }
  }

 private:
  std::mt19937 random_{3};  // NOLINT(cert-msc32-c, cert-msc51-cpp): every brawl is the same.
  int frame_ = 0;
};

TEST(DeterminismTest, ABrawlHashesTheSameWhateverTheThreadsHandlesAndAddresses) {
  const auto add_eyes = [](Brawl& brawl) {
    for (int i = 0; i < 1100; ++i) {
      const float x = static_cast<float>(i) / 200 - 3;
      brawl.Make(brawl.root, Eye{{{x, 9, 0}, {x, -1, 0}}}, Tally{}, Lifetime{1});
    }
  };
  Brawl first;
  add_eyes(first);
  first.Play(30);
  const std::uint64_t with_eyes = first.world.Hash();
  first.Play(170);
  EXPECT_NE(first.world.Get<Tally>(*first.world.Children(first.root).begin())->digest, 0);

  kit::ThreadExecutor threads(2);
  Brawl second(&threads);
  std::vector<Entity> spare(300);
  for (Entity& entity : spare) entity = second.world.Create(second.root);
  for (std::size_t i = 0; i < spare.size(); ++i) second.world.Destroy(spare[i * 7 % spare.size()]);
  add_eyes(second);
  std::vector<std::vector<char>> clutter(500);
  for (std::size_t frame = 0; frame < 200; ++frame) {
    for (std::size_t i = 0; i < 20; ++i) {
      clutter[(frame * 131 + i * 17) % clutter.size()] = std::vector<char>((frame + i) * 16 % 900);
    }
    second.Play(1);
    if (frame == 29) {
      EXPECT_EQ(second.world.Hash(), with_eyes);
    }
  }
  EXPECT_GT(threads.TasksRun(), 0);
  EXPECT_EQ(first.world.Hash(), second.world.Hash());
}

TEST(SavesTest, ALoadedTriggerHearsAnExitForEachEntryThatItWasSavedWith) {
  Lab lab;
  World& world = lab.world;
  const Entity zone = lab.Make(lab.root, BoxCollider{.vExtents = {2, 2, 2}, .bIsTrigger = true});
  const Entity ball = lab.Make(lab.root, At(0, 0, 0), Drifting({6, 0, 0}), SphereCollider{});
  lab.Advance(2);
  const std::string bytes = *SaveToMemory(world, {.subtree = zone});
  world.Destroy(zone);
  const Entity loaded = *LoadFromMemory(world, bytes);
  lab.Advance(60);
  EXPECT_THAT(Heard().entered, ElementsAre(std::pair(zone, ball), std::pair(loaded, ball)));
  EXPECT_THAT(Heard().exited, ElementsAre(std::pair(loaded, Entity()), std::pair(loaded, ball)));
}

TEST(SavesTest, VelocitiesContactsAndTheRemainderSurvive) {
  Lab before;
  before.Floor();
  before.Make(before.root, Identifier{"zone"},
              BoxCollider{.vExtents = {9, 9, 9}, .bIsTrigger = true});
  before.Make(before.root, Identifier{"still"}, At(0, 1, 0), RigidBody{}, SphereCollider{});
  before.Make(before.root, Identifier{"flying"}, At(0, 5, 0), Drifting({1, 0, 0}),
              SphereCollider{});
  before.Advance(180);
  before.Advance(1, 0.75F * kFrame);
  ASSERT_EQ(Heard().entered.size(), 2);
  const std::string bytes = *SaveToMemory(before.world);

  Lab fresh;
  for (Lab* lab : {&fresh, &before}) {
    World& world = lab->world;
    ASSERT_TRUE(LoadFromMemory(world, bytes));
    Heard() = {};
    const Entity flying = world.Find(lab->root, "flying");
    lab->Advance(1, 0.25F * kFrame);
    EXPECT_TRUE(Near(lab->Position(flying), {181 * kFrame, 5, 0}, 1e-3F));
    lab->Advance(10);
    EXPECT_THAT(Heard().entered, IsEmpty());
    EXPECT_THAT(Heard().exited, IsEmpty());
    EXPECT_EQ(Heard().bumps.size(), 22);
    for (const Bump& bump : Heard().bumps) EXPECT_FALSE(bump.collision.first_contact);

    ASSERT_TRUE(LoadFromMemory(world, bytes));
    Heard() = {};
    const std::pair visit = {world.Find(lab->root, "zone"), world.Find(lab->root, "still")};
    world.Destroy(visit.second);
    EXPECT_THAT(Heard().exited, ElementsAre(visit));
  }
}

TEST(SavesTest, AWaitingRayIsAnsweredAfterALoad) {
  Lab lab;
  lab.Floor();
  const Entity eye = lab.Make(lab.root, Eye{{{0, 5, 0}, {0, -5, 0}}});
  lab.world.SetSystemEnabled("StepPhysics", false);
  lab.Advance(1);
  lab.world.Modify<Eye>(eye)->ray.vFrom.y = 7;
  Lab other;
  ASSERT_TRUE(LoadFromMemory(other.world, *SaveToMemory(lab.world)));
  other.Advance(1);
  ASSERT_EQ(Heard().rays.size(), 2);
  EXPECT_EQ(Heard().rays[0].at(0).distance, 5);
  EXPECT_EQ(Heard().rays[1].at(0).distance, 7);
}

TEST(SavesTest, OneSaveResumesAlikeInAFreshWorldAndInAUsedOne) {
  Brawl used;
  used.Play(100);
  const std::string bytes = *SaveToMemory(used.world);
  const std::uint64_t saved = used.world.Hash();
  used.Play(20);
  Lab fresh;
  for (Lab* lab : {&fresh, static_cast<Lab*>(&used)}) {
    ASSERT_TRUE(LoadFromMemory(lab->world, bytes));
    EXPECT_EQ(lab->world.Hash(), saved);
    lab->Advance(30);
  }
  EXPECT_EQ(fresh.world.Hash(), used.world.Hash());
}

TEST(MemoryTest, SpawningAndDestroyingForALongTimeTakesNoMore) {
  const std::size_t at_first = warren::test::HeapInUse();
  Brawl brawl;
  if (warren::test::HeapInUse() == at_first)
    GTEST_SKIP() << "a sanitizer has replaced the allocator";
  brawl.Play(1000);
  std::vector<double> growth;
  for (int round = 0; round < 5; ++round) {
    const auto before = static_cast<double>(warren::test::HeapInUse());
    brawl.Play(500);
    growth.push_back(static_cast<double>(warren::test::HeapInUse()) - before);
  }
  // A table doubles at a new peak, and when that comes depends on the platform's arithmetic.
  std::ranges::sort(growth);
  EXPECT_LT(growth.back(), 96 * 1024);
  EXPECT_LT(std::accumulate(growth.begin(), growth.end() - 1, 0.0), 48 * 1024);
}

}  // namespace
}  // namespace lab
