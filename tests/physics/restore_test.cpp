// The simulation after a checkpoint has been restored.

#include "physics/lab.h"
#include "warren/checkpoint.h"
#include "warren/world_edit.h"

namespace lab {
namespace {

class RestoreTest : public testing::Test, public Lab {
 public:
  void Capture() { ASSERT_TRUE(world.Capture(checkpoint)); }
  void Restore() {
    ASSERT_TRUE(world.Restore(checkpoint));
    Heard() = {};
  }

  Checkpoint checkpoint;
};

TEST_F(RestoreTest, ABodyThatHasGoneToSleepFliesOnFromWhereItWas) {
  Floor();
  const Entity ball = Make(root, At(0, 5, 0), RigidBody{.vVelocity = {0, 2, 0}}, SphereCollider{});
  Advance(10);
  Capture();
  Advance(10);
  const Vector3f position = Position(ball);
  Advance(300);
  Restore();
  Advance(10);
  EXPECT_TRUE(Near(Position(ball), position, 1e-5F));
  EXPECT_TRUE(Near(Velocity(ball), {0, 2 - 9.81F * 20 * kFrame, 0}, 1e-4F));
  EXPECT_THAT(Heard().bumps, IsEmpty());
}

TEST_F(RestoreTest, BodiesVanishAndComeBack) {
  const Entity old = Make(root, At(0, 0, 0), SphereCollider{});
  Advance(1);
  Capture();
  world.Destroy(old);
  Make(root, At(0, 3, 0), SphereCollider{});
  const AsyncRaycastRequest down = {{0, 9, 0}, {0, -9, 0}, 9};
  ASSERT_EQ(Cast(down).at(0).distance, 5);
  Restore();
  const std::vector<RaycastHit> hits = Cast(down);
  ASSERT_EQ(hits.size(), 1);
  EXPECT_EQ(hits[0].entity, old);
  EXPECT_EQ(hits[0].distance, 8);
}

TEST_F(RestoreTest, EachRestoredEntryGetsOneExitAndAnUndoneOneNone) {
  const Entity zone = Make(root, BoxCollider{.vExtents = {2, 2, 2}, .bIsTrigger = true});
  const Entity leaver = Make(root, At(0, 0, 0), Drifting({6, 0, 0}), SphereCollider{});
  const Entity comer = Make(root, At(0, -8, 0), Drifting({0, 6, 0}), SphereCollider{});
  Advance(2);
  Capture();
  for (const bool destroys : {false, true, false}) {
    Restore();
    Advance(1);
    EXPECT_THAT(Heard().entered, IsEmpty());
    EXPECT_THAT(Heard().exited, IsEmpty());
    if (destroys) world.Destroy(leaver);
    Advance(70);
    EXPECT_THAT(Heard().entered, ElementsAre(std::pair(zone, comer)));
    EXPECT_THAT(Heard().exited, ElementsAre(std::pair(zone, leaver)));
  }
  Heard() = {};
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_THAT(Heard().exited, IsEmpty());
}

TEST_F(RestoreTest, APlatformCarriesItsLoadThoughEveryFrameIsRestored) {
  const Entity platform =
      Make(root, At(0, -1, 0), RigidBody{.bKinematic = true}, BoxCollider{.vExtents = {50, 1, 50}});
  const Entity crate = Make(root, At(0, 0.5F, 0), RigidBody{}, BoxCollider{});
  for (int frame = 0; frame < 60; ++frame) {
    for (int twice = 0; twice < 2; ++twice) {
      Capture();
      Restore();
    }
    world.Modify<TransformComponent>(platform)->position.x += kFrame;
    Advance(1);
  }
  EXPECT_NEAR(Velocity(crate).x, 1, 0.05F);
}

TEST_F(RestoreTest, OneCheckpointResumesAlikeEachTimeAndInAnotherWorld) {
  Floor();
  for (int i = 0; i < 12; ++i) {
    const auto at = static_cast<float>(i);
    Make(root, At(at / 9, 1 + at, 0), RigidBody{}, BoxCollider{}, Tally{});
  }
  Advance(40);
  Capture();
  Restore();
  Advance(60);
  const std::uint64_t hash = world.Hash();
  Lab other;
  for (Lab* lab : {static_cast<Lab*>(this), &other}) {
    ASSERT_TRUE(lab->world.Restore(checkpoint));
    lab->Advance(60);
    EXPECT_EQ(lab->world.Hash(), hash);
  }
}

TEST_F(RestoreTest, AReplicasBodyThatComesBackIsStillTheServers) {
  Entity replica;
  ASSERT_TRUE(WorldEdit::Apply(world, {.reason = LoadReason::kReplicate}, [&](WorldEdit& edit) {
    replica = edit.Create(root);
    edit.Set(replica, RigidBody{});
  }));
  const Entity own = Make(root, RigidBody{});
  Capture();
  world.Destroy(replica);
  world.Destroy(own);
  Lab other;
  for (Lab* lab : {static_cast<Lab*>(this), &other}) {
    ASSERT_TRUE(lab->world.Restore(checkpoint));
    lab->Advance(60);
    EXPECT_EQ(lab->Position(replica), Vector3f());
    EXPECT_NEAR(lab->Velocity(own).y, -9.81F, 1e-3F);
  }
}

TEST_F(RestoreTest, AFaultThatLastsThroughARestoreIsReportedOnce) {
  const Entity ball = Make(root, SphereCollider{0});
  Capture();
  Advance(2);
  Restore();
  Advance(2);
  EXPECT_THAT(Reported(), ElementsAre("W0610"));
  world.Modify<SphereCollider>(ball)->fRadius = 1;
  Advance(1);
  Restore();
  Advance(1);
  EXPECT_THAT(Reported(), ElementsAre("W0610"));
}

}  // namespace
}  // namespace lab
