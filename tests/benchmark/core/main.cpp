// Prints what checkpoints, following, spawning and everyday calls cost. Each figure is the median
// of its rounds.

#include <malloc.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

#include "core_timed.module.h"
#include "timed.warren.h"
#include "warren/checkpoint.h"
#include "warren/follower.h"
#include "warren/save.h"
#include "warren/scene.h"
#include "warren/warren.h"

namespace {

using timed::Components::Leader;
using timed::Components::Position;
using timed::Components::Pulse;
using timed::Components::Velocity;
using warren::Entity;
using warren::EntityPatch;
using warren::World;

warren::WorldOptions OptionsWith(warren::Module module) {
  return {.modules = {module}, .on_diagnostic = [](const warren::Diagnostic& fault) {
            std::puts(fault.ToString().c_str());
            std::abort();
          }};
}

/// `prepare` is not timed.
double Microseconds(warren::FunctionRef<void()> work, warren::FunctionRef<void()> prepare = {}) {
  std::vector<double> rounds(201);
  for (double& round : rounds) {
    if (prepare) prepare();
    const auto start = std::chrono::steady_clock::now();
    work();
    round =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(rounds.begin(), rounds.end());
  return rounds[rounds.size() / 2];
}

std::vector<Entity> Spawn(World& world, const EntityPatch& patch, std::size_t count) {
  world.AddTemplate(patch.ToTemplate("One"));
  std::vector<Entity> crowd(count);
  for (Entity& entity : crowd) entity = *world.SpawnEntityFromTemplate("One", world.Root());
  world.Update(0);
  return crowd;
}

void TimeCheckpoints() {
  constexpr std::size_t kCount = 10'000;
  World world(OptionsWith(warren::modules::scene()));
  const std::vector<Entity> crowd =
      Spawn(world, EntityPatch(warren::TransformComponent{}, warren::MatrixComponent{}), kCount);
  const std::string from(
      kCount * (sizeof(warren::TransformComponent) + sizeof(warren::MatrixComponent)), 'x');
  std::string to(from.size(), ' ');
  const double copy = Microseconds([&] { std::memcpy(to.data(), from.data(), from.size()); });
  if (to != from) std::abort();

  warren::Checkpoint checkpoint;
  const auto capture = [&] { world.Capture(checkpoint); };
  const auto restore = [&] { world.Restore(checkpoint); };
  const auto churn = [&] { world.Destroy(world.Create(crowd.front())); };
  const auto play = [&] {
    for (const Entity entity : crowd)
      world.Modify<warren::TransformComponent>(entity)->position.x += 1;
    world.Update(1);
  };
  std::uint64_t hash = 0;
  std::printf("10,000 entities; memcpy of their components takes %.1f us\n", copy);
  std::printf("  capture                     %5.2f times\n", Microseconds(capture) / copy);
  std::printf("  capture, structure changed  %5.2f\n", Microseconds(capture, churn) / copy);
  std::printf("  restore                     %5.2f\n", Microseconds(restore, play) / copy);
  std::printf("  restore, structure changed  %5.2f\n", Microseconds(restore, churn) / copy);
  std::printf("  hash                        %5.2f\n",
              Microseconds([&] { hash = world.Hash(); }) / copy);
  if (hash == 0) std::abort();
}

void TimeFollowing() {
  World plain(OptionsWith(warren::modules::core_timed()));
  World followed(OptionsWith(warren::modules::core_timed()));
  for (World* world : {&plain, &followed})
    Spawn(*world, EntityPatch(Position{}, Velocity{{1, 2, 3}}), 100'000);
  const auto follower =
      warren::Follower::Create(followed, {.components = {&warren::TypeOf<Position>()}});
  const double without = Microseconds([&] { plain.Update(1); });
  const double with = Microseconds([&] { followed.Update(1); });
  std::printf("W1 on 100,000: %.1f us, and %.1f us with its output followed\n", without, with);
}

void TimeSpawning() {
  constexpr std::size_t kCount = 10'000;
  World world(OptionsWith(warren::modules::core_timed()));
  world.AddTemplate(EntityPatch(Position{}, Velocity{}).ToTemplate("One"));
  Entity group = world.Create(world.Root());
  const auto clear = [&] {
    group = world.Reset(group);
    world.Update(0);
  };
  const auto one_by_one = [&] {
    for (std::size_t i = 0; i < kCount; ++i) world.SpawnEntityFromTemplate("One", group);
  };
  const auto at_once = [&] { world.SpawnMany("One", group, kCount); };
  std::printf("Spawning 10,000 of one entity: %.0f us one by one, and %.0f us by SpawnMany\n",
              Microseconds(one_by_one, clear), Microseconds(at_once, clear));
}

void TimeEverydayCalls(std::size_t count) {
  World world(OptionsWith(warren::modules::core_timed()));
  EntityPatch level;
  for (std::size_t i = 0; i < count; ++i)
    level.AddChild("n" + std::to_string(i), EntityPatch(Position{}));
  world.AddTemplate(level.ToTemplate("Level"));
  const Entity top = *world.SpawnEntityFromTemplate("Level", world.Root());
  std::vector<warren::CachedQuery> queries;
  for (const Entity child : world.Children(top)) {
    world.Events().RegisterEventWithEntity(child, Pulse{}, warren::ON_ENTITY, {.lifetime = 1e6F});
    world.Events().RegisterEventWithEntity(child, Pulse{}, warren::ON_ENTITY, {.delay = 1e6F});
    if (queries.size() < count / 10 + 201)
      queries.push_back(*world.CreateQuery(warren::QueryFilter().Include<Position>()));
  }
  world.Update(0);
  const std::string name = "n" + std::to_string(count - 1);
  const Entity leaf = world.Find(top, name);
  const warren::Patch merge = EntityPatch().Override(name, EntityPatch(Position{{1, 0, 0}}));
  std::size_t bytes = 0;
  std::printf("%7zu", count);
  std::printf("%9.2f", Microseconds([&] { bytes = world.Find(top, name).Bits(); }));
  std::printf("%9.2f", Microseconds([&] { world.ApplyTemplateToEntity(merge, top); }));
  std::printf("%9.2f", Microseconds([&] { queries.pop_back(); }));
  std::printf("%9.2f", Microseconds([&] {
                world.Events().RegisterEventWithEntity(top, Pulse{}, warren::ON_ENTITY,
                                                       {.lifetime = 1});
                world.Update(1);
              }));
  std::printf("%9.2f", Microseconds([&] {
                const std::string save = *warren::SaveToMemory(world, {.subtree = leaf});
                bytes = save.size();
                world.Destroy(*warren::LoadFromMemory(world, save, {.parent = top}));
              }));
  std::printf("%9zu\n", bytes);
}

double HeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

/// All but a section of 100 link to one entity, which links to a name in the section.
void TimeLinks(std::size_t count) {
  World world(OptionsWith(warren::modules::core_timed()));
  const std::vector<Entity> crowd = Spawn(world, EntityPatch(Leader{}), count);
  const Entity leader = world.Create(world.Root(), Leader{world.FindNamed("boss")});
  const auto once = [&](warren::FunctionRef<void()> work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    world.Update(0);
    const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
    return time.count() / static_cast<double>(count);
  };
  const double before = HeapBytes();
  std::printf("%8zu%9.0f", count, once([&] {
                for (const Entity each : crowd) world.Modify<Leader>(each)->who = leader;
              }));
  std::printf("%9.0f", (HeapBytes() - before) / static_cast<double>(count));
  std::size_t next = 0;
  std::printf("%9.2f", Microseconds([&] {
                world.Modify<Leader>(crowd[next++ * 7919 % count])->who = world.Root();
                world.Update(0);
              }));
  Entity section = world.Create(world.Root(), warren::LastingName{"boss"});
  for (int i = 1; i < 100; ++i) world.Create(section, Position{}, Leader{section});
  std::printf("%9.0f", Microseconds([&] {
                section = *warren::LoadFromMemory(world, *warren::Unload(world, section));
                world.Update(0);
              }));
  std::printf("%9.0f\n", once([&] { world.Destroy(leader); }));
}

}  // namespace

int main(int argc, char** /*argv*/) {
  TimeCheckpoints();
  TimeFollowing();
  TimeSpawning();
  if (argc > 1) return 0;
  std::puts("  level     find    merge     drop   linger    clone    bytes   (us)");
  for (const std::size_t count : {1'000, 100'000}) TimeEverydayCalls(count);
  std::puts("   links  link ns    bytes relink us  swap us clear ns");
  for (const std::size_t count : {10'000, 1'000'000}) TimeLinks(count);
}
