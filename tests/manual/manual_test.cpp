#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <unordered_map>

#include "game.module.h"
#include "game.warren.h"
#include "game_events.warren.h"
#include "game_links.warren.h"
#include "warren/checkpoint.h"
#include "warren/parallel.h"
#include "warren/save.h"
#include "warren/warren.h"

// NOLINTBEGIN: the manual's style is that of a game, not of this project.
using namespace warren;
using namespace game::Components;
using namespace game::Events;
#include "examples.inc"
int Mixer::Play(const char* file) { return file[0]; }
void Mixer::Stop(int /*voice*/) {}
// NOLINTEND

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

TEST(ManualTest, ThreatsAndBurdensAreSummed) {
  World world({.modules = {modules::game()}});
  const Entity hero = world.Create(world.Root(), Threat{}, Mass{70}, Burden{});
  world.Create(world.Create(hero, Mass{1}, Burden{}), Mass{4}, Burden{});
  const Entity wolf = world.Create(world.Root(), Health{20}, Target{hero}, Grudge{hero, 3},
                                   Grudge{world.Root(), 5});
  world.Add(hero, Target{wolf});
  world.Update(0);
  EXPECT_EQ(world.Get<Threat>(hero)->level, 43);
  EXPECT_EQ(world.Get<Burden>(hero)->total, 75);
}

TEST(ManualTest, AQuestFollowsItsBossThroughAnUnload) {
  World world({.modules = {modules::game()}});
  EXPECT_TRUE(TheQuestFollowsItsBoss(world));
  EXPECT_EQ(world.Get<Health>(world.FindNamed("lich"))->points, 900);
}

TEST(ManualTest, TheGridFollowsEntitiesThatComeMoveAndGo) {
  World world({.modules = {modules::game()}});
  ASSERT_TRUE(world.StartupStatus());
  world.Add<Running>(world.Root());
  Grid grid(world);
  const Entity mover = *world.SpawnEntityFromTemplate(
      EntityPatch(TransformComponent{}, Velocity{{6, 0, 0}}, Boost{}), world.Root());
  EXPECT_THAT(grid.Near({1, 0, 1}), ElementsAre(mover));
  world.Update(1);
  EXPECT_THAT(grid.Near({1, 0, 1}), IsEmpty());
  EXPECT_THAT(grid.Near({19, 0, 1}), ElementsAre(mover));
  world.Destroy(mover);
  EXPECT_THAT(grid.Near({19, 0, 1}), IsEmpty());
}

TEST(ManualTest, AShieldTakesItsStrengthOffDelayedFireDamage) {
  World world({.modules = {modules::game()}});
  const Entity turret = *world.SpawnEntityFromTemplate(Turret(50).Set(Shield{2}), world.Root());
  Ignite(world, turret);
  world.Update(1);
  EXPECT_EQ(world.Get<Health>(turret)->points, 47);
  world.Remove<Shield>(turret);
  EXPECT_EQ(TotalHealth(world), 47);
}

TEST(ManualTest, TheRecipeForAUnitTestPasses) { EXPECT_TRUE(AStunnedEntityStaysPut()); }

TEST(ManualTest, LookingAheadLeavesTheWorldAsItWas) {
  World world({.modules = {modules::game()}});
  const Entity turret = *world.SpawnEntityFromTemplate(Turret(50).Set(Shield{2}), world.Root());
  Ignite(world, turret);
  const std::uint64_t hash = world.Hash();
  Checkpoint scratch;
  EXPECT_EQ(HealthAfter(world, turret, 60, scratch), 47);
  EXPECT_EQ(world.Get<Health>(turret)->points, 50);
  EXPECT_EQ(world.Hash(), hash);
}

TEST(ManualTest, OnlyTheEnabledShieldsOfDirectChildrenProtectTheirWearer) {
  World world({.modules = {modules::game()}});
  const Entity knight = *world.SpawnEntityFromTemplate(
      EntityPatch(Health{50})
          .AddChild("helm", EntityPatch(Shield{1}))
          .AddChild("broken", EntityPatch(Shield{2}))
          .AddChild("bag", EntityPatch().AddChild("spare", EntityPatch(Shield{4})))
          .AddChild("mail", EntityPatch(Shield{8})),
      world.Root());
  world.SetEnabled<Shield>(world.Find(knight, "broken"), false);
  EXPECT_EQ(world.SendNow(knight, Damage{20})->event.amount, 11);
  EXPECT_EQ(world.Get<Health>(knight)->points, 39);
}

}  // namespace
