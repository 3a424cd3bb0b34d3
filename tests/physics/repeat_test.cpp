// With bRepeatable, a run that is interrupted is the run that was not.

#include <functional>

#include "physics/lab.h"
#include "warren/checkpoint.h"
#include "warren/determinism.h"
#include "warren/recording.h"
#include "warren/save.h"

namespace lab {
namespace {

/// A level with some of everything, which is edited between frames as the frame's number decides.
class Yard : public Lab {
 public:
  Yard() { AddCollisionMesh(world, Cube(0.4F)); }

  void Build(bool repeatable = true) {
    world.Add(root, PhysicsScene{.bRepeatable = repeatable});
    world.Add<Tally>(Floor());
    world.Modify<TransformComponent>(Spawn("Mound"))->position.z = 9;
    Make(root, BoxCollider{.vExtents = {9, 1, 3}, .bIsTrigger = true}, Tally{});
    Make(root, Identifier{"shelf"}, At(-8, 1, 0), BoxCollider{});
    for (const float y : {2.0F, 3.0F})
      Make(root, At(-8, y, 0), RigidBody{.fMass = y * y * y * y}, BoxCollider{}, Tally{});
    const Entity deck = Make(root, Identifier{"deck"}, At(8, 0, 0), RigidBody{.bKinematic = true},
                             BoxCollider{{2, 0.2F, 2}});
    Make(root, At(8, 0.7F, 0), RigidBody{}, CylinderCollider{});
    Make(root, At(9, 1.3F, 1), CharacterController{{0, 0, 1.5F}}, Tally{});
    Entity last = deck;
    for (int i = 0; i < 3; ++i) {
      last = Make(root, At(5 - static_cast<float>(i), 3, 0), RigidBody{}, SphereCollider{0.4F},
                  RevoluteJoint{.other = last,
                                .vAnchor = {0.5F, 0, 0},
                                .vAxis = {0, 0, 1},
                                .fMaxAngleDegrees = 60,
                                .breakForce = {400}});
    }
    const Entity hook = Make(root, Identifier{"hook"}, At(-4, 5, 5), SphereCollider{});
    Make(root, At(-4, 3, 5), RigidBody{}, SphereCollider{0.3F}, BallJoint{hook, {0, 2, 0}});
  }

  void Edit(int frame) {
    Dice dice(static_cast<unsigned>(frame));
    world.Modify<TransformComponent>(world.Find(root, "deck"))->position.x +=
        frame % 60 < 40 ? 0.01F : 0;
    if (frame == 150) world.Destroy(world.Find(root, "hook"));
    if (frame == 160) world.SetEnabled<BoxCollider>(world.Find(root, "shelf"), false);
    for (int i = 0; i < (frame % 30 == 0 ? 2 : 0); ++i) {
      const Entity body =
          Make(root,
               TransformComponent{{dice.Between(-1, 4), 3, dice.Between(0, 8)},
                                  AxisAngle({1, 2, 3}, dice.Between(0, 3))},
               RigidBody{.vVelocity = {0, -dice.Between(0, 40), 0}}, Tally{}, Lifetime{2});
      i == 0 ? world.Add(body, MeshCollider{.szCollisionModel = "cube", .bConvex = true})
             : world.Add<ConeCollider>(body);
      Make(body, At(0.5F, 0, 0), CapsuleCollider{0.2F});
    }
  }

  std::uint64_t Play(int frame) {
    Advance(1, frame % 3 == 0 ? 0.005F : 0.03F);
    Heard() = {};
    return world.Hash();
  }
};

TEST(RepeatTest, ARecordingAndTheCheckNeedNoSetting) {
  Yard plain;
  Yard yard;
  std::vector<std::uint64_t> hashes;
  const auto play = [&](Yard& each, int frame) {
    each.Edit(frame);
    return each.Play(frame);
  };
  plain.Build(false);
  yard.Build(false);
  for (int frame = 0; frame < 170; ++frame) hashes.push_back(play(plain, frame));
  for (int frame = 0; frame < 20; ++frame) play(yard, frame);
  Recorder recorder = *Recorder::Start(yard.world, {.seconds = 3});
  for (int frame = 20; frame < 170; ++frame)
    ASSERT_EQ(play(yard, frame), hashes[static_cast<std::size_t>(frame)]) << frame;

  Yard other;
  EXPECT_EQ(Playback::OpenFromMemory(other.world, *recorder.SaveToMemory())->Play().ToString(), "");
  EXPECT_EQ(other.world.Hash(), hashes.back());
  ASSERT_EQ(recorder.Seek(140).ToString(), "");
  const std::optional<Divergence> found = *CheckDeterminism(yard.world, {.frames = 60});
  EXPECT_FALSE(found) << found->ToString();
  for (int frame = 140; frame < 170; ++frame)
    ASSERT_EQ(play(yard, frame), hashes[static_cast<std::size_t>(frame)]) << frame;
}

TEST(RepeatTest, ASaveOrACheckpointResumesToTheBitWhereverItIsTaken) {
  constexpr int kFrames = 200;
  Yard plain;
  plain.Build();
  std::vector<std::uint64_t> hashes;
  for (int frame = 0; frame < kFrames; ++frame) {
    plain.Edit(frame);
    hashes.push_back(plain.Play(frame));
  }

  Yard yard;
  yard.Build();
  Checkpoint checkpoint;
  bool slept = false;
  for (int frame = 0; frame < kFrames; ++frame) {
    // The edits are in what is stored, and the simulation has yet to see them.
    yard.Edit(frame);
    if (frame % 4 == 1) QueryPhysics(yard.world);
    const std::uint64_t before = yard.world.Hash();
    if (frame % 10 == 0) {
      ASSERT_TRUE(LoadFromMemory(yard.world, *SaveToMemory(yard.world)));
    } else if (frame % 10 == 1 || frame % 10 == 5) {
      ASSERT_TRUE(yard.world.Capture(checkpoint));
      yard.Advance(2);
      ASSERT_TRUE(yard.world.Restore(checkpoint));
    }
    ASSERT_EQ(yard.world.Hash(), before) << frame;
    ASSERT_EQ(yard.Play(frame), hashes[static_cast<std::size_t>(frame)]) << frame;
    slept = slept || std::ranges::count_if(
                         yard.world.Get<PhysicsState>(yard.root)->bodies,
                         [](const auto& body) { return !body.awake && !body.motion.empty(); }) >= 3;
  }
  EXPECT_TRUE(slept);

  Yard loaded;
  Yard restored;
  ASSERT_TRUE(LoadFromMemory(loaded.world, *SaveToMemory(yard.world)));
  ASSERT_TRUE(yard.world.Capture(checkpoint));
  ASSERT_TRUE(restored.world.Restore(checkpoint));
  for (int frame = kFrames; frame < kFrames + 20; ++frame) {
    for (Yard* each : {&plain, &loaded, &restored}) each->Edit(frame);
    const std::uint64_t hash = plain.Play(frame);
    ASSERT_EQ(loaded.Play(frame), hash) << frame;
    ASSERT_EQ(restored.Play(frame), hash) << frame;
  }
}

/// Makes one edit, which depends only on the seed and the tree. The first child is the floor.
void EditAtRandom(Lab& lab, unsigned seed) {
  Dice dice(seed);
  World& world = lab.world;
  std::vector<Entity> all = {lab.root};
  for (std::size_t i = 0; i < all.size(); ++i) {
    for (const Entity child : world.Children(all[i])) all.push_back(child);
  }
  const TransformComponent place =
      At(dice.Between(-2, 2), dice.Between(0.5F, 2), dice.Between(-2, 2));
  if (all.size() < 8) {
    lab.Make(lab.root, place, BoxCollider{}, RigidBody{}, Tally{});
    return;
  }
  const Entity entity = all[2 + dice.Below(all.size() - 2)];
  const Entity other = all[2 + dice.Below(all.size() - 2)];
  const bool heads = dice.Below(2) == 0;
  const std::function<Status()> edits[] = {
      [&] { return world.Destroy(entity); },
      [&] { return world.Set(entity, place); },
      [&] {
        return world.Set(entity,
                         RigidBody{.bKinematic = heads, .fMass = 30, .vImpulse = {9, 9, 0}});
      },
      [&] { return world.Set(entity, SphereCollider{.bIsTrigger = heads}); },
      [&] { return world.Set(entity, BallJoint{.other = other, .breakForce = {900}}); },
      [&] {
        return world.Set(entity, RevoluteJoint{.fMinAngleDegrees = -30, .bEnableMotor = heads});
      },
      [&] {
        return heads ? world.Set(entity, CharacterController{{1, 0, 0}})
                     : world.Remove<CharacterController>(entity);
      },
      [&] { return world.SetEnabled<BoxCollider>(entity, heads); },
      [&] { return world.SetEnabled<RigidBody>(entity, heads); },
      [&] { return SetParentInPlace(world, entity, heads ? other : lab.root); }};
  // Some are refused, which is harmless once the result has been read.
  static_cast<void>(static_cast<bool>(edits[dice.Below(std::size(edits))]()));
}

TEST(RepeatTest, RandomEditsHaveTheSameResultThoughEveryFrameIsResumed) {
  Lab plain;
  Lab resumed;
  for (Lab* lab : {&plain, &resumed}) {
    lab->world.Add(lab->root, PhysicsScene{.bRepeatable = true});
    lab->Floor();
  }
  Checkpoint checkpoint;
  for (unsigned frame = 0; frame < 150; ++frame) {
    for (Lab* lab : {&plain, &resumed}) EditAtRandom(*lab, frame);
    if (frame % 2 == 0) {
      ASSERT_TRUE(LoadFromMemory(resumed.world, *SaveToMemory(resumed.world)));
    } else {
      ASSERT_TRUE(resumed.world.Capture(checkpoint));
      EditAtRandom(resumed, frame + 1000);
      resumed.Advance(1);
      ASSERT_TRUE(resumed.world.Restore(checkpoint));
    }
    for (Lab* lab : {&plain, &resumed}) {
      lab->Advance(1, frame % 5 == 0 ? 0.004F : 0.025F);
      EXPECT_THAT(lab->Reported(), testing::Each("W0616")) << lab->messages;
    }
    ASSERT_EQ(resumed.world.Hash(), plain.world.Hash()) << frame;
  }
}

TEST(RepeatTest, WithoutItASaveHoldsNoMemoryAndDamagedMemoryIsSkipped) {
  Lab lab;
  lab.world.Add(lab.root, PhysicsScene{.bRepeatable = true});
  lab.Floor();
  lab.Make(lab.root, Identifier{"box"}, At(0, 0.5F, 0), RigidBody{}, BoxCollider{});
  lab.Advance(10);
  ASSERT_TRUE(LoadFromMemory(lab.world, *SaveToMemory(lab.world)));
  PhysicsState& state = *lab.world.Modify<PhysicsState>(lab.root);
  ASSERT_EQ(state.bodies.size(), 2);
  state.pairs.push_back({.first = 0, .second = 9});
  state.bodies.push_back(state.bodies[0]);
  state.bodies[1].motion.assign(20, NAN);
  ASSERT_TRUE(LoadFromMemory(lab.world, *SaveToMemory(lab.world)));
  lab.Advance(10);
  EXPECT_TRUE(Near(lab.Position(lab.world.Find(lab.root, "box")), {0, 0.5F, 0}, 0.005F));

  lab.world.Modify<PhysicsScene>(lab.root)->bRepeatable = false;
  ASSERT_TRUE(LoadFromMemory(lab.world, *SaveToMemory(lab.world)));
  EXPECT_THAT(lab.world.Get<PhysicsState>(lab.root)->bodies, IsEmpty());
}

}  // namespace
}  // namespace lab
