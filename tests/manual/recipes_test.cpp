#include <gtest/gtest.h>

#include <map>

#include "cookbook.module.h"
#include "cookbook.warren.h"
#include "cookbook_events.warren.h"
#include "generator/workspace.h"
#include "warren/recording.h"
#include "warren/save.h"
#include "warren/warren.h"

// NOLINTBEGIN: the manual's style is that of a game, not of this project.
using namespace warren;
using namespace cookbook::Components;
using namespace cookbook::Events;
#include "examples.inc"
// NOLINTEND

namespace {

class Recipes : public testing::Test {
 public:
  template <class... T>
  Entity Place(float x, T... components) {
    return world.Create(world.Root(), TransformComponent{{x, 0, 0}}, MatrixComponent{},
                        std::move(components)...);
  }

  World world{{.modules = {modules::cookbook()},
               .on_diagnostic = [](const Diagnostic& fault) { FAIL() << fault.ToString(); }}};
  test::Workspace folder;
};

TEST_F(Recipes, AHunterTakesTheNearestPreyAndThenTheNext) {
  const Entity hunter = Place(0, Hunter{});
  const Entity far = Place(9, Prey{});
  const Entity near = Place(-3, Prey{});
  world.Update(1);
  ASSERT_EQ(world.Get<Hunter>(hunter)->prey, near);
  world.Destroy(near);
  world.Update(1);
  EXPECT_EQ(world.Get<Hunter>(hunter)->prey, far);
}

TEST_F(Recipes, ASectionFollowsThePlayerWithAMargin) {
  world.AddTemplate(EntityPatch(LastingName{"well"}).ToTemplate("Village"));
  Place(0, Section{{"Village"}, false});
  const Entity player = Place(0, LastingName{"player"});
  for (const auto& [x, loaded] : {std::pair(110, false), {90, true}, {110, true}, {130, false}}) {
    world.Modify<TransformComponent>(player)->position.x = static_cast<float>(x);
    world.Update(1);
    world.Update(1);
    EXPECT_EQ(world.Exists(world.FindNamed("well")), loaded) << x;
  }
}

TEST_F(Recipes, ABugReportPlaysAgain) {
  Recorder recorder = *KeepRecentPlay(world);
  const Entity bag = Place(0, Bag{});
  for (int second = 0; second < 100; ++second) {
    world.Events().RegisterEventWithEntity(bag, Stow{Place(0, Item{"coin", 1, 1})});
    world.Update(1);
  }
  ASSERT_TRUE(ReportABug(recorder, folder.Path("bug")));
  World other({.modules = {modules::cookbook()}});
  ASSERT_TRUE(Reproduce(other, folder.Path("bug")));
  EXPECT_EQ(other.Hash(), world.Hash());
  EXPECT_EQ(world.Get<Bag>(bag)->kilograms, 100);
}

TEST_F(Recipes, AnOldSaveIsMigratedOnceAndDrawn) {
  Place(5, Sprite{"tree", 3});
  world.Update(1);
  const std::string path = folder.Path("game");
  ASSERT_TRUE(Save(world, path, {.game_version = 1}) && LoadGame(world, path));
  ASSERT_TRUE(SaveGame(world, path) && LoadGame(world, path));
  const GPUHandles frame = Gather(world);
  ASSERT_EQ(frame.by_layer.size(), 1);
  EXPECT_EQ(frame.by_layer.begin()->first, 4);
  EXPECT_EQ(frame.by_layer.begin()->second.matrix.m[12], 5);
}

}  // namespace
