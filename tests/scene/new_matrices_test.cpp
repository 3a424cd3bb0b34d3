#include "core/kit.h"
#include "scene_suite.module.h"
#include "warren/save.h"
#include "warren/scene.h"

namespace kit {
namespace {

class NewMatricesTest : public WorldTest {
 protected:
  NewMatricesTest() : WorldTest(modules::scene_suite()) {}

  static EntityPatch Unwatched(float x) {
    return EntityPatch(TransformComponent{{x, 0, 0}}, MatrixComponent{});
  }
  static EntityPatch Watched(float x) { return Unwatched(x).Set(Selected{}); }
  Entity Spawn(const EntityPatch& patch, Entity parent) {
    return *world.SpawnEntityFromTemplate(patch, parent);
  }
  void MoveTo(Entity entity, float x) { world.Modify<TransformComponent>(entity)->position.x = x; }
  std::vector<std::string> Frame() {
    world.Update(0);
    return Said();
  }
};

TEST_F(NewMatricesTest, AFirstRunSeesWhereParentsAndChildrenAreHoweverTheyCame) {
  const EntityPatch pair = Watched(100).AddChild("", Watched(1));
  world.AddTemplate(pair.ToTemplate("Pair"));
  const std::function<void()> ways[] = {
      [&] { world.SpawnEntityFromTemplate("Pair", root); },
      [&] { Spawn(pair, root); },
      [&] { MoveTo(Spawn(Watched(0).AddChild("", Watched(1)), root), 100); },
      [&] { world.GetCommands().SpawnEntityFromTemplate("Pair", root); },
      [&] { world.Add(root, Label{"Pair"}); },
      [&] { world.ApplyTemplateToEntity(pair, Make(root)); },
      [&] {
        const Entity child = Make(root, MatrixComponent{}, Selected{}, TransformComponent{{1}});
        world.SetParent(child,
                        Make(root, TransformComponent{{100}}, MatrixComponent{}, Selected{}));
      }};
  for (const auto& way : ways) {
    way();
    EXPECT_THAT(Frame(), ElementsAre("run at 100", "run at 101"));
    world.Destroy(ChildrenOf(world, root).at(0));
  }
}

TEST_F(NewMatricesTest, ASpawnByGameplayIsPlacedBeforeTheNextCategory) {
  const Entity ship = Spawn(Unwatched(10).Set(Actor{}), root);
  world.AddTemplate(Watched(0).ToTemplate("warren/Temporary"));
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("run at 11"));
  MoveTo(ship, 20);
  EXPECT_THAT(Frame(), ElementsAre("run at 11", "run at 21")) << "the old one waits its turn";
}

TEST_F(NewMatricesTest, HandlersSeeTheMatrixAndMayMoveTheEntityBeforeItsFirstRun) {
  const Entity entity = Spawn(Watched(100).Send(Ping{5}), root);
  EXPECT_THAT(Frame(), ElementsAre("ping at 100", "run at 105"));
  world.Destroy(entity);
  world.SendNow(Spawn(Watched(7), root), Ping{1});
  EXPECT_THAT(Frame(), ElementsAre("ping at 7", "run at 8"));
}

TEST_F(NewMatricesTest, ASignalFromTheHostSeesTheMatrix) {
  const Contact visit = {Spawn(Watched(0), root), Spawn(Unwatched(100), root), true};
  ReportContacts(world, {&visit, 1});
  EXPECT_THAT(Said(), ElementsAre("visitor at 100"));
}

TEST_F(NewMatricesTest, AMatrixWithoutATransformIsTheGamesOwnUntilItGainsOrEnablesOne) {
  const Entity entity = Make(root, MatrixComponent{Compose({1, 1, 1}, {}, {50, 0, 0})}, Selected{});
  const Entity child = Spawn(Watched(1), Make(entity));
  EXPECT_THAT(Frame(), ElementsAre("run at 50", "run at 51"));
  world.Destroy(child);
  world.Add(entity, TransformComponent{{3, 0, 0}});
  EXPECT_THAT(Frame(), ElementsAre("run at 3"));
  world.SetEnabled<TransformComponent>(entity, false);
  MoveTo(entity, 4);
  EXPECT_THAT(Frame(), ElementsAre("run at 3"));
  world.SetEnabled<TransformComponent>(entity, true);
  EXPECT_THAT(Frame(), ElementsAre("run at 4"));
}

TEST_F(NewMatricesTest, NothingIsComputedWhileTheSystemIsDisabled) {
  world.SetSystemEnabled("UpdateWorldMatrix", false);
  Spawn(Watched(100), root);
  EXPECT_THAT(Frame(), ElementsAre("run at 0"));
}

TEST_F(NewMatricesTest, TheFirstMatrixIsTheSystemsToTheBitAndObserversHearOfIt) {
  std::vector<Entity> chain = {root};
  for (int i = 1; i < 40; ++i) {
    const auto x = static_cast<float>(i);
    chain.push_back(Make(chain.back(), ScaleComponent{{1.1F, -0.9F, 1}}, MatrixComponent{},
                         TransformComponent{{x, 1, 2}, AxisAngle({1, x, 3}, x), i != 9}));
  }
  std::size_t changes = 0;
  world.Observe<MatrixComponent>({.on_change = [&](Entity, const MatrixComponent&) { ++changes; }});
  world.GPUUpdate(nullptr);  // It syncs, and runs none of these systems.
  const std::uint64_t first = world.Hash();
  world.GPUUpdate(nullptr);
  EXPECT_EQ(changes, chain.size() - 1);
  world.Update(0);
  EXPECT_EQ(world.Hash(), first);
}

TEST_F(NewMatricesTest, AChildThatAnEditAddsIsPlacedOnAReloadAndOnALoad) {
  world.AddTemplate(Unwatched(100).ToTemplate("Level"));
  world.SpawnEntityFromTemplate("Level", root);
  world.Update(0);
  const std::string bytes = *SaveToMemory(world);
  world.ReloadTemplates({Unwatched(100).AddChild("new", Watched(1)).ToTemplate("Level")});
  EXPECT_THAT(Frame(), ElementsAre("run at 101"));
  LoadFromMemory(world, bytes);
  EXPECT_THAT(Frame(), ElementsAre("run at 101"));
}

TEST_F(NewMatricesTest, ALoadedSubtreeIsPlacedUnderItsNewParent) {
  const Entity original = Spawn(Watched(1), root);
  Frame();
  const std::string bytes = *SaveToMemory(world, {.subtree = original});
  world.Destroy(original);
  LoadFromMemory(world, bytes, {.parent = Spawn(Unwatched(100), root)});
  EXPECT_THAT(Frame(), ElementsAre("run at 101"));
}

TEST_F(NewMatricesTest, ALoadedWorldHasTheSavedHashAndKnowsWhichEntitiesAreNew) {
  world.ApplyTemplateToEntity(Unwatched(0), root);
  const Entity old = Spawn(Watched(0), root);
  Frame();
  MoveTo(old, 5);
  const Entity drafted = Spawn(Watched(50), root);
  world.SendNow(drafted, Ping{10});
  world.Events().RegisterEventWithEntity(drafted, Ping{0});
  Spawn(Watched(100), root);
  Said();
  const std::string bytes = *SaveToMemory(world);
  const std::uint64_t saved = world.Hash();
  const std::vector<std::string> future = Frame();
  EXPECT_THAT(future, ElementsAre("ping at 50", "run at 0", "run at 60", "run at 100"));
  const std::uint64_t later = world.Hash();
  ASSERT_TRUE(LoadFromMemory(world, bytes));
  EXPECT_EQ(world.Hash(), saved);
  EXPECT_EQ(*SaveToMemory(world), bytes);
  EXPECT_EQ(Frame(), future);
  EXPECT_EQ(world.Hash(), later);
}

}  // namespace
}  // namespace kit
