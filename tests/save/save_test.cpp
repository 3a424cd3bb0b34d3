#include "warren/save.h"

#include "generator/workspace.h"
#include "imaging.h"
#include "save/save_fixture.h"
#include "warren/detail/save_file.h"
#include "warren/scene.h"

namespace kit {
namespace {

#include "examples.inc"

struct Listen : System {
  struct Inputs {
    Required<Identifier> self;
    Lookup<Identifier> names;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Ping& ping) {
    Say(inputs.self->name + std::string(" pinged"), ping.value);
  }
  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Touch& touch) {
    const Identifier* other = inputs.names.Get(touch.other);
    Say(inputs.self->name + std::string(" touches ") + (other != nullptr ? other->name : "null"),
        0);
  }
};

class EitherSave : public SaveTest, public testing::WithParamInterface<bool> {};
INSTANTIATE_TEST_SUITE_P(Kinds, EitherSave, testing::Bool(),
                         [](const auto& kind) { return kind.param ? "Snapshot" : "Delta"; });

TEST_P(EitherSave, ARemovedComponentAndADestroyedChildStayAbsent) {
  Entity tank = Tank(root);
  world.Update(0);
  world.Remove<Health>(tank);
  world.Destroy(world.Find(tank, "turret/barrel"));
  const std::uint64_t hash = world.Hash();
  tank = RoundTrip(GetParam());
  EXPECT_FALSE(world.Has<Health>(tank));
  EXPECT_THAT(ChildrenOf(world, world.Find(tank, "turret")), IsEmpty());
  EXPECT_EQ(world.Get<Target>(tank)->entity, Entity());
  EXPECT_EQ(world.OriginOf(world.Find(tank, "turret")).name, "Tank");
  EXPECT_EQ(world.Hash(), hash);
}

TEST_P(EitherSave, TogglesInstancesLifetimesAndTimeAreKept) {
  Entity tank = Tank(root);
  world.Update(2);
  world.SetEnabled<Health>(tank, false);
  world.Add(tank, Shield{9}, 3);
  world.Add(root, Speed{4}, 1);
  world.SetEnabled<Speed>(root, false);
  Entity turret = world.Find(tank, "turret");
  world.SetEnabled<Burning>(turret, false);
  world.Add(turret, Buff{3, "timed"}, 1);
  tank = RoundTrip(GetParam());
  turret = world.Find(tank, "turret");
  EXPECT_EQ(world.Time(), 2);
  EXPECT_EQ(world.Get<Health>(tank)->points, 80);
  EXPECT_FALSE(world.IsEnabled<Health>(tank) || world.IsEnabled<Burning>(turret));
  EXPECT_TRUE(world.Has<Speed>(root) && !world.IsEnabled<Speed>(root));
  EXPECT_EQ(world.GetAll<Buff>(turret).size(), 3U);
  world.Update(1);
  EXPECT_EQ(world.GetAll<Buff>(turret).size(), 2U);
  EXPECT_TRUE(world.Has<Shield>(tank) && !world.Has<Speed>(root));
  world.Update(2);
  EXPECT_FALSE(world.Has<Shield>(tank));
}

TEST_P(EitherSave, LoadingRunsHooksOnceParentsFirstAndNoInitializerEvents) {
  Tank(root);
  world.Update(0);
  const std::uint64_t with_no_events_waiting = world.Hash();
  Said();
  script.on_loaded = [&](Component<Probe>& probe, ComponentLoadHandles& handles) {
    EXPECT_EQ(handles.Reason(), LoadReason::kLoad);
    EXPECT_EQ(probe.GetWorld().EntityCount(), 4U);
  };
  script.on_deactivate = [&](Component<Probe>& probe, ComponentLoadHandles& /*handles*/) {
    probe.GetCommands().Create(root);
    probe.Events().RegisterEvent(Ping{});
  };
  RoundTrip(GetParam());
  EXPECT_THAT(Said(), ElementsAre("deactivate 3", "deactivate 2", "deactivate 1", "activate -1",
                                  "activate -1", "activate -1", "load 1", "load 2", "load 3"));
  EXPECT_EQ(world.Hash(), with_no_events_waiting);
  world.Update(0);
  EXPECT_EQ(world.EntityCount(), 4U);
}

TEST_P(EitherSave, TransientDataIsNotSavedAndTheRootKeepsItsOwn) {
  Make(root, Scratch{5}, Padded{true, 2.5, 7});
  const std::string bytes = *SaveToMemory(world, {.snapshot = GetParam()});
  world.Add(root, Scratch{6});
  world.Add<Health>(root);
  const Entity entity = Restore(bytes);
  EXPECT_FALSE(world.Has<Scratch>(entity) || world.Has<Health>(root));
  EXPECT_TRUE(Equal(*world.Get<Padded>(entity), Padded{true, 2.5, 0}));
  EXPECT_EQ(world.Get<Scratch>(root)->value, 6);
}

TEST_P(EitherSave, ASubtreeLoadsUnderAParentWithTheTimeThatItHadLeft) {
  const Entity outside = Make(root);
  const Entity tank = Tank(Make(root));
  world.Update(5);
  world.Add(tank, Shield{}, 2);
  world.Add(world.Find(tank, "turret"), Target{outside});
  const std::string bytes = *SaveToMemory(world, {.snapshot = GetParam(), .subtree = tank});
  world.Update(100);

  const Entity copy = *LoadFromMemory(world, bytes, {.parent = outside});
  EXPECT_THAT(ChildrenOf(world, outside), ElementsAre(copy));
  EXPECT_EQ(world.Get<Target>(copy)->entity, world.Find(copy, "turret/barrel"));
  EXPECT_EQ(world.Get<Target>(world.Find(copy, "turret"))->entity, Entity());
  EXPECT_EQ(world.Parent(*LoadFromMemory(world, bytes)), root);
  EXPECT_TRUE(world.Exists(tank));
  EXPECT_EQ(world.Time(), 105);
  world.Update(1.5F);
  EXPECT_TRUE(world.Has<Shield>(copy));
  world.Update(0.5F);
  EXPECT_FALSE(world.Has<Shield>(copy));
}

TEST_P(EitherSave, AnOldNeedThatPlayRemovedStaysAwayAndANewOneBringsItsOwn) {
  const Entity car = Make(root, Engine{});
  ASSERT_TRUE(world.Remove<Fuel>(car) && world.Remove<Counter>(car));
  const std::string bytes = *SaveToMemory(world, {.snapshot = GetParam()});
  EXPECT_THAT(world.Components(Restore(bytes)), ElementsAre(&TypeOf<Engine>()));

  // As if an engine had needed only a counter when the save was made.
  detail::WorldImage image = *detail::DecodeSave(bytes, "", world.GetSchema());
  ASSERT_EQ(std::erase(image.columns.at(0).needs, &TypeOf<Fuel>()), 1U);
  ASSERT_TRUE(detail::RestoreImage(world, image, {}));
  const Entity loaded = ChildrenOf(world, root).at(0);
  ASSERT_TRUE((world.Has<Engine, Fuel, Counter>(loaded)));
  EXPECT_EQ(world.Get<Fuel>(loaded)->litres, 40);
}

TEST_P(EitherSave, UndeliveredInitializerEventsArriveOnceAndFirst) {
  world.Events().RegisterEventWithEntity(root, Ping{2}, ON_CHILDREN);
  Tank(root);
  RoundTrip(GetParam());
  Said();
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("tank pinged 1", "barrel touches tank 0", "tank pinged 2",
                                  "turret pinged 2", "barrel pinged 2"));
  RoundTrip(GetParam());
  Said();
  world.Update(0);
  EXPECT_THAT(Said(), IsEmpty());
}

TEST_P(EitherSave, ASubtreeTakesOnlyTheEventsThatAreAddressedToIt) {
  const Entity tank = Tank(root);
  const Entity turret = world.Find(tank, "turret");
  world.Update(5);
  world.Events().RegisterEventWithEntity(turret, Ping{1}, ON_CHILDREN);
  world.Events().RegisterEventWithEntity(turret, Ping{2}, ON_ENTITY, {.delay = 2});
  world.Events().RegisterEventWithEntity(tank, Ping{3}, ON_CHILDREN);
  world.Events().RegisterEvent(Ping{4});
  const std::string bytes = *SaveToMemory(world, {.snapshot = GetParam(), .subtree = turret});
  world.Update(100);
  ASSERT_TRUE(LoadFromMemory(world, bytes));
  Said();
  world.Update(1.5F);
  EXPECT_THAT(Said(), ElementsAre("barrel pinged 1"));
  world.Update(0.5F);
  EXPECT_THAT(Said(), ElementsAre("turret pinged 2"));
}

TEST_P(EitherSave, ModulesMayBeAddedAndReordered) {
  Tank(root);
  world.Update(0);
  World other({.modules = {modules::scene(), modules::save_suite()}});
  World reordered({.modules = {modules::save_suite(), modules::scene()}});
  ASSERT_TRUE(LoadFromMemory(other, *SaveToMemory(world, {.snapshot = GetParam()})));
  ASSERT_TRUE(LoadFromMemory(reordered, *SaveToMemory(other, {.snapshot = GetParam()})));
  EXPECT_EQ(reordered.Hash(), world.Hash());
}

TEST_P(EitherSave, AVeryDeepChainIsNoTrouble) {
  Entity last = root;
  for (int depth = 0; depth < 30'000; ++depth) last = world.Create(last);
  world.Add(last, Target{ChildrenOf(world, root).front()});
  const std::uint64_t hash = world.Hash();
  RoundTrip(GetParam());
  EXPECT_EQ(world.Hash(), hash);
}

TEST_F(SaveTest, ADelayKeepsItsRemainderThroughAPauseAndASave) {
  const auto waits = [&] { return SaveToMemory(world)->find("Events.Ping") != std::string::npos; };
  world.Events().RegisterEventWithEntity(Make(root), Ping{}, ON_ENTITY, {.delay = 3});
  world.Update(1);
  for (int frame = 0; frame < 1000; ++frame) world.Update(0);
  RoundTrip();
  world.Update(1.99F);
  EXPECT_TRUE(waits());
  world.Update(0.01F);
  EXPECT_FALSE(waits());
}

TEST_F(SaveTest, AnIgnoredFailureReachesTheHandler) {
  Save(world, "/dev/null/slot.save");
  Load(world, "/dev/null/slot.save");
  LoadFromMemory(world, "not a save");
  SaveToMemory(world, {.subtree = Entity()});
  EXPECT_EQ(Reported().size(), 4U);
}

TEST_F(SaveTest, AnIgnoredFailureInsideAnUpdateIsReportedOnce) {
  const std::string bytes = *SaveToMemory(world);
  world.GetCommands().Defer([&](World& /*world*/) {
    LoadFromMemory(world, bytes);
    LoadFromMemory(world, bytes, {.parent = Entity()});
    SaveToMemory(world, {.subtree = Entity()});
  });
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0407", "W0401", "W0401"));
}

TEST_F(SaveTest, AStringWithNoTerminatorIsRefusedRatherThanCut) {
  Identifier full;
  std::fill(std::begin(full.name), std::end(full.name), 'x');
  Make(root, full);
  EXPECT_THAT(SaveToMemory(world).ToString(),
              testing::ContainsRegex("entity 2: .*Identifier.name fills all.*W0509"));
}

TEST_F(SaveTest, WaitingCommandsAreAWarning) {
  world.GetCommands().Create(root);
  const Result<std::string> bytes = SaveToMemory(world);
  EXPECT_TRUE(bytes);
  EXPECT_THAT(Codes(bytes), ElementsAre("W0506"));
}

TEST_F(SaveTest, MisuseIsRefusedAndChangesNothing) {
  const std::string bytes = *SaveToMemory(world);
  const Entity entity = Make(root);
  EXPECT_THAT(Codes(SaveToMemory(world, {.subtree = Entity()})), ElementsAre("W0401"));
  EXPECT_THAT(Codes(LoadFromMemory(world, bytes, {.parent = Entity()})), ElementsAre("W0401"));
  script.on_loaded = [&](Component<Probe>& /*probe*/, ComponentLoadHandles& /*handles*/) {
    EXPECT_FALSE(SaveToMemory(world) || LoadFromMemory(world, bytes));
  };
  world.Add<Probe>(entity);
  world.GetCommands().Defer([&](World& /*world*/) { EXPECT_FALSE(LoadFromMemory(world, bytes)); });
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0407", "W0407", "W0407"));
  EXPECT_TRUE(world.Exists(entity));
}

TEST_F(SaveTest, TheManualsMigrationScalesOnlyOldSaves) {
  const test::Workspace folder;
  Make(root, Health{7});
  for (const std::uint32_t version : {1U, 2U}) {
    Save(world, folder.Path("slot.save"), {.game_version = version});
    ASSERT_TRUE(LoadAnyVersion(world, folder.Path("slot.save")));
    EXPECT_EQ(world.Get<Health>(ChildrenOf(world, root).at(0))->points, 70);
  }
  Save(world, folder.Path("slot.save"), {.game_version = 3});
  EXPECT_THAT(Codes(LoadAnyVersion(world, folder.Path("slot.save"))), ElementsAre("W0511"));
}

TEST_F(SaveTest, TheManualsExamplesWork) {
  const test::Workspace folder;
  const Entity tank = Tank(root);
  world.Update(0);
  EXPECT_EQ(world.Get<Health>(Clone(world, tank))->points, 80);
  QuickSave(world, folder.Path("quick.save"));
  world.Destroy(tank);
  QuickLoad(world, folder.Path("quick.save"));
  EXPECT_EQ(ChildrenOf(world, root).size(), 2U);
}

}  // namespace
}  // namespace kit
