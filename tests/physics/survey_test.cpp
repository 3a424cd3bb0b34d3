// What the module learns from the journal, against reading the whole world.

#include "survey.h"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <random>
#include <sstream>

#include "physics/lab.h"
#include "warren/checkpoint.h"
#include "warren/codec.h"
#include "warren/fields.h"
#include "warren/save.h"

namespace lab {
namespace {

std::ostream& operator<<(std::ostream& out, const Vector3f& v) {
  return out << v.x << ' ' << v.y << ' ' << v.z << ' ';
}

std::string TextOf(const physics::BodySpec& spec) {
  std::ostringstream out;
  out << std::hexfloat << static_cast<int>(spec.motion) << Encode(spec.settings)
      << Encode(spec.masks) << spec.place << ' ' << spec.build << ' ' << spec.fittings
      << spec.character.has_value();
  for (const auto* parts : {&spec.solids, &spec.triggers}) {
    out << '|';
    for (const physics::Part& part : *parts) {
      out << part.entity.Bits() << ' ' << static_cast<int>(part.shape) << part.size << part.position
          << Encode(part.rotation) << Encode(part.material);
    }
  }
  return out.str();
}

/// Keeps every body that a survey has found.
struct Surveyor {
  explicit Surveyor(World& world) : faults(world), survey(world) {}

  /// Returns the bodies that were read.
  std::vector<Entity> Update() {
    const physics::Survey::Findings findings = survey.Take();
    for (const Entity entity : findings.gone) bodies.erase(entity.Bits());
    std::vector<Entity> read;
    for (const physics::BodySpec& spec : findings.bodies) {
      bodies[spec.entity.Bits()] = TextOf(spec);
      read.push_back(spec.entity);
    }
    survey.Reader().Report(faults);
    faults.EndUpdate();
    return read;
  }

  physics::Faults faults;
  physics::Survey survey;
  std::map<std::uint64_t, std::string> bodies;
};

/// Makes random edits of every kind.
class Meddler : public Lab {
 public:
  explicit Meddler(unsigned seed) : random_(seed) { world.AddTemplate(Cart()); }

  void Meddle() {
    std::vector<Entity> all = {root};
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (const Entity child : world.Children(all[i])) all.push_back(child);
    }
    const Entity entity = all[Below(all.size())];
    const Entity other = all[Below(all.size())];
    const Value value = AnyComponent();
    const TypeInfo& type = value.Type();
    const auto put = [&] {
      if (world.Get(entity, type).data == nullptr) return Attempt(world.Add(entity, value));
      Assign(world.Modify(entity, type), value);
    };
    const std::function<void()> edits[] = {
        put,
        put,
        put,
        put,
        [&] { world.Create(entity); },
        [&] { world.SpawnEntityFromTemplate("Cart", entity); },
        [&] { all.size() > 25 ? Attempt(world.Destroy(entity)) : put(); },
        [&] { Attempt(world.SetParent(entity, other)); },
        [&] { Attempt(world.SetParent(entity, world.Parent(entity))); },
        [&] { Attempt(world.Remove(entity, type)); },
        [&] { Attempt(world.Remove<TransformComponent>(entity)); },
        [&] { Attempt(world.SetEnabled(entity, type, Below(2) == 0)); },
        [&] { Attempt(world.SetLifetime(entity, type, kFrame)); },
        [&] { Attempt(world.ApplyTemplateToEntity(EntityPatch(SphereCollider{Size()}), entity)); },
        [&] { world.Update(kFrame); },
        [&] { Upheave(entity, all.size()); }};
    edits[Below(std::size(edits))]();
  }

  std::size_t Below(std::size_t limit) { return random_() % limit; }

 private:
  /// Many edits are refused, which is harmless once the result has been read.
  static void Attempt(const Status& outcome) { static_cast<void>(static_cast<bool>(outcome)); }

  /// Now and then it is out of range.
  float Size() { return static_cast<float>(Below(25)) / 10; }
  TransformComponent AnyTransform() {
    return {.position = {Size(), Size(), 0},
            .rotation = AxisAngle({0, 1, 0}, Size()),
            .bInheritFromParent = Below(6) != 0};
  }

  Value AnyComponent() {
    const Value values[] = {
        Value(RigidBody{.bDynamic = Below(4) != 0, .bKinematic = Below(4) == 0, .fMass = Size()}),
        Value(SphereCollider{Size()}),
        Value(BoxCollider{.vExtents = {1, Size(), 1}, .bIsTrigger = Below(3) == 0}),
        Value(CapsuleCollider{Size()}),
        Value(CharacterController{}),
        Value(BallJoint{.vAnchor = {Size(), 0, 0}}),
        Value(CollisionMasks{static_cast<std::uint32_t>(Below(4))}),
        Value(AnyTransform()),
        Value(ScaleComponent{{1, Size(), 1}}),
        Value(MatrixComponent{Compose({1, 1, 1}, {}, {Size(), 0, 0})})};
    return values[Below(std::size(values))];
  }

  Template Cart() {
    const EntityPatch with_body(AnyTransform(), RigidBody{}, BoxCollider{{1, 1, 1 + Size()}});
    const EntityPatch without(AnyTransform(), SphereCollider{1 + Size()});
    return (Below(2) == 0 ? with_body : without).ToTemplate("Cart");
  }

  void Upheave(Entity entity, std::size_t count) {
    Checkpoint& checkpoint = checkpoints_[Below(checkpoints_.size())];
    const std::function<void()> upheavals[] = {
        [&] { ASSERT_TRUE(world.ReloadTemplates({Cart()})); },
        [&] { ASSERT_TRUE(world.Capture(checkpoint)); },
        [&] { ASSERT_TRUE(!checkpoint || world.Restore(checkpoint)); },
        [&] { ASSERT_TRUE(!checkpoint || world.Restore(checkpoint)); },
        [&] { ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world))); },
        [&] {
          if (entity == root || count > 40) return;
          ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world, {.subtree = entity})));
        }};
    upheavals[Below(std::size(upheavals))]();
  }

  std::mt19937 random_;
  std::array<Checkpoint, 3> checkpoints_;
};

TEST(SurveyTest, FollowingRandomEditsFindsWhatAFreshSurveyDoes) {
  std::size_t compared = 0;
  for (unsigned seed = 1; seed <= 4; ++seed) {
    Meddler lab(seed);
    lab.world.SetSystemEnabled("StepPhysics", seed % 2 == 0);
    Surveyor follower(lab.world);
    for (int round = 0; round < 600; ++round) {
      for (std::size_t edits = 1 + lab.Below(round % 10 == 0 ? 30 : 3); edits > 0; --edits) {
        lab.Meddle();
      }
      follower.Update();
      Surveyor fresh(lab.world);
      fresh.Update();
      EXPECT_THAT(lab.Reported(), testing::Each(testing::StartsWith("W061"))) << lab.messages;
      ASSERT_EQ(follower.bodies, fresh.bodies) << "seed " << seed << ", round " << round;
      compared += fresh.bodies.size();
    }
  }
  EXPECT_GT(compared, 10'000);
}

TEST_F(PhysicsTest, OnlyTheBodiesThatAnEditConcernsAreReadAgain) {
  const Entity level = Make(root, At(0, 0, 0), MatrixComponent{});
  const Entity wall = Make(level, BoxCollider{});
  const Entity door = Make(root, RigidBody{.bKinematic = true});
  const Entity handle = Make(door, SphereCollider{});
  const Entity decoration = Make(door, At(0, 0, 0), MatrixComponent{});
  Surveyor surveyor(world);
  EXPECT_THAT(surveyor.Update(), ElementsAre(door, wall));

  world.Modify<TransformComponent>(decoration)->position.x = 1;
  world.Destroy(world.Create(level));
  world.Add<Tally>(wall);
  Advance(3);
  EXPECT_THAT(surveyor.Update(), IsEmpty());
  world.Modify<SphereCollider>(handle)->fRadius = 2;
  EXPECT_THAT(surveyor.Update(), ElementsAre(door));
  world.Modify<TransformComponent>(level)->position.x = 1;
  EXPECT_THAT(surveyor.Update(), ElementsAre(wall));
}

TEST_F(PhysicsTest, ABodyFollowsAnAncestorsMatrixThatHasNoTransform) {
  const Entity mount = Make(root, MatrixComponent{});
  Make(mount, SphereCollider{});
  const AsyncRaycastRequest down = {{0, 9, 0}, {0, -9, 0}};
  EXPECT_EQ(Cast(down).at(0).distance, 8);
  world.Modify<MatrixComponent>(mount)->matrix = Compose({1, 1, 1}, {}, {0, 3, 0});
  EXPECT_EQ(Cast(down).at(0).distance, 5);
}

}  // namespace
}  // namespace lab
