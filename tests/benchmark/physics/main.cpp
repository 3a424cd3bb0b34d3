// Prints the CPU times of docs/physics/cost.md. Any fault ends the program.

#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include "scenes.h"
#include "warren/checkpoint.h"
#include "warren/physics.h"
#include "warren/save.h"
#include "warren/warren.h"

namespace bench {
namespace {

using warren::Entity;
using warren::RigidBody;
using warren::Vector3f;

[[noreturn]] void Fail(const std::string& why) {
  std::puts(why.c_str());
  std::exit(1);
}

struct Level {
  explicit Level(const Scene& scene) {
    world.Create(world.Root(),
                 warren::BoxCollider{{kFloorHalfSize, 1, kFloorHalfSize}, {0, -1, 0}});
    for (int i = 0; i < scene.Count(); ++i) {
      const auto [x, y, z] = PlaceOf(i);
      boxes.push_back(
          world.Create(world.Root(), warren::TransformComponent{{x, y, z}}, warren::BoxCollider{}));
      if (i < scene.fixed) continue;
      world.Add(boxes.back(), RigidBody{.bDisableSleep = i >= scene.fixed + scene.asleep,
                                        .vAngularVelocity = {0, scene.spin, 0}});
      if (scene.spin != 0)
        world.Modify<warren::BoxCollider>(boxes.back())->material = {0, 0, 0,
                                                                     warren::CombineMode_MIN};
    }
  }

  void Frame() { world.Update(kFrame); }
  double Settle() {
    return SettledMicroseconds([&] { Frame(); });
  }

  warren::World world{{.modules = {warren::modules::physics()},
                       .on_diagnostic = [](const auto& fault) { Fail(fault.ToString()); }}};
  std::vector<Entity> boxes;
};

void RaceBullet() {
  std::vector<double> alone(kScenes.size());
  std::FILE* peer = popen("'" WARREN_BULLET_ALONE "'", "r");
  for (double& time : alone) {
    char line[64];
    if (peer == nullptr || std::fgets(line, sizeof line, peer) == nullptr) Fail("no Bullet");
    time = std::stod(line);
  }
  pclose(peer);
  std::printf("%-28s %12s %12s %6s\n", "An update of one step", "Warren", "Bullet", "ratio");
  for (std::size_t i = 0; i < kScenes.size(); ++i) {
    const double time = Level(kScenes[i]).Settle();
    std::printf("%-28s %9.0f us %9.0f us %6.2f\n", kScenes[i].name, time, alone[i],
                time / alone[i]);
  }
}

void EditInBulk() {
  std::printf("\n%-28s %12s %12s %12s\n", "An edit and its update", "new masses", "load",
              "destroy");
  for (const int count : {10'000, 40'000}) {
    Level level({"", 0, count, 0});
    level.Frame();
    const double masses = Microseconds([&] {
      for (const Entity box : level.boxes) level.world.Modify<RigidBody>(box)->fMass = 2;
      level.Frame();
    });
    const std::string save = *warren::SaveToMemory(level.world);
    const double load = Microseconds([&] {
      warren::LoadFromMemory(level.world, save);
      level.Frame();
    });
    const auto bodies = level.world.CreateQuery(warren::QueryFilter().Any<RigidBody>())->Entities();
    const double destroy = Microseconds([&] {
      for (const Entity box : bodies) level.world.Destroy(box);
      level.Frame();
    });
    std::printf("%-28d %9.0f ms %9.0f ms %9.0f ms\n", count, masses / 1e3, load / 1e3,
                destroy / 1e3);
  }
}

void Repeat() {
  std::printf("\n%-28s %12s %12s %16s %12s\n", kScenes[1].name, "update", "capture",
              "restore, update", "save");
  for (const bool repeatable : {false, true}) {
    Level level(kScenes[1]);
    level.world.Add(level.world.Root(), warren::PhysicsScene{.bRepeatable = repeatable});
    const double update = level.Settle();
    warren::Checkpoint checkpoint;
    const double capture = MedianMicroseconds([&] { level.world.Capture(checkpoint); });
    const double restore = MedianMicroseconds([&] {
      level.world.Restore(checkpoint);
      level.Frame();
    });
    std::printf("%-28s %9.0f us %9.0f us %13.0f us %9zu kB\n",
                repeatable ? "bRepeatable" : "default", update, capture, restore,
                warren::SaveToMemory(level.world)->size() / 1000);
  }
}

void WalkAndAsk() {
  constexpr int kCount = 100;
  Level level(kScenes[0]);
  const warren::PhysicsQueries& physics = warren::QueryPhysics(level.world);
  const auto ask = [](const char* name, const auto& finds) {
    const double time = MedianMicroseconds([&] {
      for (int i = 0; i < kCount; ++i) {
        const auto [x, y, z] = PlaceOf(97 * i);
        if (!finds(Vector3f{x, y, z})) Fail("a query found nothing");
      }
    });
    std::printf("%-28s %9.1f us\n", name, time / kCount);
  };
  std::printf("\nAmong %s\n", kScenes[0].name);
  const Vector3f up = {3, 9, 3};
  const auto ball = warren::QueryShape::Sphere(1);
  ask("a ray", [&](const Vector3f& at) { return physics.Raycast(at + up, at).has_value(); });
  ask("a sweep", [&](const Vector3f& at) { return physics.Sweep(ball, at + up, at).has_value(); });
  ask("an overlap", [&](const Vector3f& at) { return !physics.Overlap(ball, at).empty(); });
  for (int i = 0; i < kCount; ++i) {
    level.world.Create(level.world.Root(),
                       warren::TransformComponent{{static_cast<float>(2 * i + 1), 1, 0}},
                       warren::CapsuleCollider{0.4F}, warren::CharacterController{{0, 0, 3}});
  }
  std::printf("%-28s %9.1f us\n", "a walking character", level.Settle() / kCount);
}

template <class Collider>
void RestOnHills(const char* name) {
  constexpr int kSide = 101;
  constexpr int kRow = 10;
  Level level({"", 0, 0, 0});
  warren::World& world = level.world;
  warren::HeightFieldCollider hills = {.uColumns = kSide, .fColumnScale = 0.5F, .fRowScale = 0.5F};
  for (int row = 0; row < kSide; ++row) {
    for (int column = 0; column < kSide; ++column) {
      hills.heights.push_back(3 + std::sin(0.2F * static_cast<float>(row)) *
                                      std::sin(0.2F * static_cast<float>(column)));
    }
  }
  world.Create(world.Root(), hills);
  for (int row = 0; row < kRow; ++row) {
    for (int column = 0; column < kRow; ++column) {
      const Vector3f at = {static_cast<float>(3 * row - 14), 5,
                           static_cast<float>(3 * column - 14)};
      world.Create(world.Root(), warren::TransformComponent{at}, Collider{},
                   RigidBody{.bDisableSleep = true});
    }
  }
  std::printf("%-28s %9.1f us\n", name, level.Settle() / (kRow * kRow));
}

void RestOnHills() {
  std::printf("\nAn awake body on hills\n");
  RestOnHills<warren::SphereCollider>("a sphere");
  RestOnHills<warren::CapsuleCollider>("a capsule");
  RestOnHills<warren::BoxCollider>("a box");
  RestOnHills<warren::CylinderCollider>("a cylinder");
  RestOnHills<warren::ConeCollider>("a cone");
}

}  // namespace
}  // namespace bench

int main() {
  bench::RaceBullet();
  bench::EditInBulk();
  bench::Repeat();
  bench::WalkAndAsk();
  bench::RestOnHills();
}
