// A character wanders over a random course for ten minutes.

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "physics/lab.h"
#include "warren/authoring.h"

namespace lab {
namespace {

class Course : public Lab {
 public:
  static constexpr float kHalf = 14;

  /// Steps, ramps, posts and `model`, within a wall.
  Course(unsigned seed, const MeshCollider& model) : dice_(seed) {
    world.SetSystemEnabled("Listen", false);
    Floor();
    for (const float side : {-kHalf, kHalf}) {
      Make(root, At(side, 0, 0), BoxCollider{{0.1F, 30, kHalf}});
      Make(root, At(0, 0, side), BoxCollider{{kHalf, 30, 0.1F}});
    }
    for (int i = 0; i < 36; ++i) {
      TransformComponent place = {{dice_.Between(-kHalf, kHalf), 0, dice_.Between(-kHalf, kHalf)},
                                  AxisAngle({0, 1, 0}, dice_.Between(0, 2 * kPi))};
      if (i % 9 == 0) {
        Make(root, place, model);
      } else if (i % 9 == 1) {
        Make(root, place, CylinderCollider{dice_.Between(0.2F, 1), dice_.Between(0.2F, 3)});
      } else if (i % 2 == 0) {
        Make(root, place,
             BoxCollider{
                 {dice_.Between(0.5F, 2), dice_.Between(0.05F, 0.7F), dice_.Between(0.5F, 2)}});
      } else {
        place.rotation = AxisAngle({0, 0, 1}, dice_.Between(5, 70) * kDegree) * place.rotation;
        Make(root, place, BoxCollider{{2, 1, 1.5F}, {0, -1, 0}});
      }
    }
    hero_ = Make(root, At(0, 6, 0), CapsuleCollider{0.4F, 1}, CharacterController{});
  }

  void Wander(int seconds) {
    float travelled = 0;
    float wanted = 0;
    for (int second = 0; second < seconds && !testing::Test::HasFailure(); ++second) {
      SCOPED_TRACE(second);
      const Vector3f start = Position(hero_);
      const Vector3f move =
          Vector3f{dice_.Between(1, 7), 0, 0} * AxisAngle({0, 1, 0}, dice_.Between(0, 2 * kPi));
      world.Modify<CharacterController>(hero_)->vMove = move;
      world.Modify<CharacterController>(hero_)->bJump = dice_.Below(6) == 0;
      for (int i = 0; i < 15; ++i) Take(move);
      travelled += Length(Position(hero_) - start);
      wanted += Length(move);
    }
    EXPECT_GT(travelled, wanted * 0.6F);
  }

 private:
  /// Four steps.
  void Take(const Vector3f& move) {
    const Vector3f from = Position(hero_);
    Advance(1, 4 * kFrame);
    const Vector3f at = Position(hero_);
    const PhysicsQueries& physics = QueryPhysics(world);
    const QueryShape body = QueryShape::Capsule(0.4F, 1);
    ASSERT_THAT(physics.Overlap(body, at, {.ignore = hero_}), IsEmpty()) << "it has sunk in";
    ASSERT_FALSE(physics.Raycast(from, at, {.ignore = hero_})) << "it has passed through";
    const bool grounded = world.Get<CharacterController>(hero_)->bGrounded;
    airborne_ = grounded ? 0 : airborne_ + 4 * kFrame;
    ASSERT_LT(airborne_, 3) << "it hangs in the air";
    if (Length(at - from) > Length(move) * kFrame / 4) return;
    // If it has hardly moved, something that it may not climb must be in its way.
    const Vector3f raised = at + Vector3f{0, 0.35F, 0};
    const auto hits = physics.SweepAll(body, at, at + Normalized(move) * 0.05F, {.ignore = hero_});
    const auto is_wall = [&](const RaycastHit& hit) {
      const Vector3f inward = Normalized(Vector3f{-hit.normal.x, 0, -hit.normal.z});
      const Vector3f top = hit.point + inward * 0.005F;
      const auto tread = physics.Raycast(top + Vector3f{0, 0.05F, 0}, top - Vector3f{0, 0.01F, 0},
                                         {.ignore = hero_});
      return hit.point.y > at.y - 0.9F + 0.34F || !tread || tread->normal.y < 0.71F;
    };
    ASSERT_TRUE(std::ranges::any_of(hits, is_wall) ||
                physics.Sweep(body, raised, raised + Normalized(move) * 0.1F, {.ignore = hero_}) ||
                physics.Sweep(body, at, at + Normalized(move) * 0.05F + Vector3f{0, 0.05F, 0},
                              {.ignore = hero_}))
        << "it is stuck";
  }

  Dice dice_;
  Entity hero_;
  float airborne_ = 0;
};

TEST(CourseTest, ACharacterWandersForTenMinutesWithoutSinkingOrSticking) {
  Course(1, {"island.gltf", "Mound"}).Wander(600);
}

TEST(CourseTest, AndSoItDoesOverARealModel) {
  namespace fs = std::filesystem;
  const char* shared = std::getenv("WARREN_SHARED_DIR");
  const fs::path models =
      fs::path(shared != nullptr ? shared : WARREN_SOURCE_DIR "/../shared") / "corpus/gltf";
  if (!fs::exists(models / "Fox.glb")) GTEST_SKIP() << "there is no " << models / "Fox.glb";
  const std::string source =
      testing::TempDir() + "Fox" + std::to_string(std::random_device()()) + ".yml";
  std::ofstream(source) << "MeshCollider: {szCollisionModel: Fox.glb}";
  Course course(2, {.szCollisionModel = "Fox.glb", .vCenter = {0, -1.2F, 0}, .fMeshScale = 0.04F});
  const Compilation fox =
      CompileTemplates(course.world.GetSchema(), {.model_folders = {models.string()}}, {source});
  fs::remove(source);
  ASSERT_TRUE(fox.status) << fox.status.ToString();
  EXPECT_EQ(fox.templates.at(0).meshes.at(0).mesh->indices.size(), 1728);
  course.world.AddTemplate(fox.templates[0]);
  course.Wander(600);
}

}  // namespace
}  // namespace lab
