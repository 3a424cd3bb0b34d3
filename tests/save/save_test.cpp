#include "warren/save.h"

#include "core/kit.h"
#include "generator/workspace.h"
#include "imaging.h"
#include "save_suite.module.h"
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

class SaveTest : public WorldTest {
 public:
  SaveTest() : WorldTest(modules::save_suite()) {}

  Entity Tank(Entity parent) { return *world.SpawnEntityFromTemplate("Tank", parent); }
  /// Replaces the world with a save, and returns the root's first child.
  Entity Restore(const std::string& bytes) {
    EXPECT_THAT(Codes(LoadFromMemory(world, bytes)), IsEmpty());
    return ChildrenOf(world, root).at(0);
  }
  Entity RoundTrip(bool snapshot = false) {
    return Restore(*SaveToMemory(world, {.snapshot = snapshot}));
  }
  void Define(const EntityPatch& patch) {
    ASSERT_TRUE(world.AddTemplate(patch.ToTemplate("Unit")));
  }
  Entity Unit() { return *world.SpawnEntityFromTemplate("Unit", root); }
  std::vector<std::string> NamesUnder(Entity parent) {
    std::vector<std::string> names;
    for (const Entity child : world.Children(parent))
      names.emplace_back(world.Get<Identifier>(child)->name);
    return names;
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
  detail::WorldImage image = *detail::DecodeSave(bytes, "", world.GetSchema(), SIZE_MAX);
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

TEST_F(SaveTest, ATemplateEditShowsThroughInWhatPlayHasNotTouched) {
  const auto label = [](const char* text, int number) { return Label{text, {number}}; };
  Define(EntityPatch(Health{10}, label("old", 1), Speed{1}, Shield{1})
             .AddChild("kept", EntityPatch(Health{1}))
             .AddChild("dropped", EntityPatch(Health{1}))
             .AddChild("dropped but hurt", EntityPatch(Health{1})));
  Entity unit = Unit();
  world.Modify<Label>(unit)->text = "mine";
  world.Modify<Shield>(unit)->strength = 50;
  world.Modify<Health>(world.Find(unit, "dropped but hurt"))->points = 0;
  const std::string delta = *SaveToMemory(world);
  const std::string snapshot = *SaveToMemory(world, {.snapshot = true});
  const std::uint64_t hash = world.Hash();
  Define(EntityPatch(Health{20}, label("new", 2), Probe{7})
             .AddChild("added", EntityPatch(Probe{8}).Send(Ping{}))
             .AddChild("kept", EntityPatch(Health{2})));

  unit = Restore(delta);
  EXPECT_EQ(world.Get<Health>(unit)->points, 20);
  EXPECT_TRUE(Equal(*world.Get<Label>(unit), label("mine", 2)));
  EXPECT_FALSE(world.Has<Speed>(unit));
  EXPECT_EQ(world.Get<Shield>(unit)->strength, 50);
  EXPECT_THAT(NamesUnder(unit), ElementsAre("added", "kept", "dropped but hurt"));
  EXPECT_EQ(world.Get<Health>(world.Find(unit, "kept"))->points, 2);
  EXPECT_THAT(Said(), ElementsAre("activate -1", "activate -1", "load 7", "load 8"));
  EXPECT_EQ(SaveToMemory(world)->find("Events.Ping"), std::string::npos);

  Restore(snapshot);
  EXPECT_EQ(world.Hash(), hash);
}

TEST_F(SaveTest, AnEditNeverChangesHalfOfAnIndivisibleValue) {
  Define(EntityPatch(Walker{{16, 2}, 0, 1}).AddChild("idle", EntityPatch(Walker{{5, 5}, 0, 1})));
  world.Modify<Walker>(Unit())->at.y = 3;
  const std::string delta = *SaveToMemory(world);
  Define(EntityPatch(Walker{{3, 1}, 4, 9}).AddChild("idle", EntityPatch(Walker{{6, 7}, 4, 9})));
  const Entity unit = Restore(delta);
  EXPECT_TRUE(Equal(*world.Get<Walker>(unit), Walker{{16, 3}, 4, 9}));
  EXPECT_TRUE(Equal(*world.Get<Walker>(world.Find(unit, "idle")), Walker{{6, 7}, 4, 9}));
}

TEST_F(SaveTest, AComputedMatrixDoesNotKeepAChildThatItsTemplateDropped) {
  World scene({.modules = {modules::save_suite(), modules::scene()}});
  const EntityPatch placed(TransformComponent{{1, 2, 3}}, MatrixComponent{});
  scene.AddTemplate(EntityPatch(placed).AddChild("prop", placed).ToTemplate("Unit"));
  scene.SpawnEntityFromTemplate("Unit", scene.Root());
  scene.Update(1);
  const std::string bytes = *SaveToMemory(scene);
  scene.AddTemplate(placed.ToTemplate("Unit"));
  ASSERT_TRUE(LoadFromMemory(scene, bytes));
  EXPECT_EQ(scene.EntityCount(), 2U);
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

Template Level(const std::vector<std::string>& names) {
  Template level = {"Level"};
  for (const std::string& name : names) level.patch.nodes.push_back({.name = name});
  return level;
}

TEST_F(SaveTest, ALevelGainsEntitiesOnceWhateverWasDestroyedOrCloned) {
  world.AddTemplate(Level({"wall", "tower"}));
  const Entity wall = *world.SpawnEntityFromTemplate("Level", root);
  Clone(world, wall);
  Clone(world, world.Find(root, "tower"));
  world.Destroy(wall);
  const std::string bytes = *SaveToMemory(world);
  ASSERT_TRUE(world.ReloadTemplates({Level({"wall", "tower", "gate"})}));
  EXPECT_THAT(NamesUnder(root), ElementsAre("tower", "gate", "wall", "tower"));
  Restore(bytes);
  EXPECT_THAT(NamesUnder(root), ElementsAre("tower", "gate", "wall", "tower"));
}

TEST_F(SaveTest, ALevelsEntitiesAreKnownByTheirNamesWhereverTheyStand) {
  const std::vector<std::vector<std::string>> versions = {{"gate", "wall", "tower"},
                                                          {"tower", "moat", "wall"},
                                                          {"keep", "wall", "tower"},
                                                          {"wall"},
                                                          {"gate", "wall"}};
  world.AddTemplate(Level({"wall", "tower"}));
  Make(root, Identifier{"before"});
  world.Add(*world.SpawnEntityFromTemplate("Level", root), Health{7});
  Make(root, Identifier{"after"});
  const auto expect_level = [&](std::vector<std::string> names) {
    names.insert(names.begin(), "before");
    names.emplace_back("after");
    EXPECT_EQ(NamesUnder(root), names);
    for (const Entity entity : world.Children(root)) {
      EXPECT_EQ(world.Has<Health>(entity), entity == world.Find(root, "wall"));
    }
  };
  const std::string bytes = *SaveToMemory(world);
  for (const std::vector<std::string>& names : versions) {
    const Entity wall = world.Find(root, "wall");
    ASSERT_TRUE(world.ReloadTemplates({Level(names)}));
    EXPECT_EQ(world.Find(root, "wall"), wall);
    expect_level(names);
    Restore(bytes);
    expect_level(names);
  }
}

TEST_F(SaveTest, ATemplatesOnlyTopEntityIsTheSameOneWhenRenamed) {
  world.AddTemplate(Level({"hut"}));
  const Entity home = *world.SpawnEntityFromTemplate("Level", root);
  world.Add(home, Health{7});
  const std::string bytes = *SaveToMemory(world);
  ASSERT_TRUE(world.ReloadTemplates({Level({"house"})}));
  EXPECT_EQ(world.Find(root, "house"), home);
  EXPECT_TRUE(world.Has<Health>(Restore(bytes)));
  EXPECT_THAT(NamesUnder(root), ElementsAre("house"));

  ASSERT_TRUE(world.ReloadTemplates({Level({"hut", "house"})}));
  EXPECT_THAT(NamesUnder(root), ElementsAre("hut", "house"));
  EXPECT_TRUE(world.Has<Health>(world.Find(root, "house")));
}

TEST_F(SaveTest, WhatATemplateDropsStaysWhileAComponentThatStaysNeedsIt) {
  Define(EntityPatch(Fuel{9})
             .AddChild("hurt", EntityPatch(Engine{1}))
             .AddChild("whole", EntityPatch(Engine{1})));
  Entity unit = Unit();
  world.Add<Engine>(unit);
  world.Modify<Engine>(world.Find(unit, "hurt"))->thrust = 0;
  const std::string bytes = *SaveToMemory(world);
  ASSERT_TRUE(world.ReloadTemplates({EntityPatch()
                                         .AddChild("hurt", EntityPatch())
                                         .AddChild("whole", EntityPatch())
                                         .ToTemplate("Unit")}));
  EXPECT_TRUE((world.Has<Engine, Fuel, Counter>(unit)));
  EXPECT_THAT(world.Components(world.Find(unit, "hurt")), ElementsAre(&TypeOf<Identifier>()));

  unit = Restore(bytes);
  ASSERT_TRUE((world.Has<Engine, Fuel, Counter>(unit)));
  EXPECT_EQ(world.Get<Fuel>(unit)->litres, 9);
  EXPECT_TRUE((world.Has<Engine, Fuel, Counter>(world.Find(unit, "hurt"))));
  EXPECT_THAT(world.Components(world.Find(unit, "whole")), ElementsAre(&TypeOf<Identifier>()));
}

TEST_F(SaveTest, AnEditThatWouldOverfillTheWorldIsRefusedByALoadAndAReload) {
  constexpr std::size_t kSide = 6000;  // Its square is past the 33,554,432 that a world holds.
  world.AddTemplate(Level({"wall"}));
  for (std::size_t i = 0; i < kSide; ++i) world.SpawnEntityFromTemplate("Level", root);
  const std::string bytes = *SaveToMemory(world);
  const std::uint64_t hash = world.Hash();
  const Template grown = Level(std::vector<std::string>(kSide, "wall"));
  EXPECT_THAT(Codes(world.ReloadTemplates({grown})), ElementsAre("W0419"));
  world.AddTemplate(grown);
  EXPECT_THAT(Codes(LoadFromMemory(world, bytes)), ElementsAre("W0419"));
  EXPECT_EQ(world.Hash(), hash);
  EXPECT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
}

TEST_F(SaveTest, ATemplateNeedNotListItsNodesDepthFirst) {
  Template wide = Level({"a", "b", "c", "d"});
  wide.patch.nodes[1].parent = wide.patch.nodes[2].parent = 0;
  wide.patch.nodes[3].parent = 1;
  ASSERT_TRUE(world.AddTemplate(wide) && world.SpawnEntityFromTemplate("Level", root));
  EXPECT_TRUE(world.Find(RoundTrip(), "b/d"));
}

TEST_F(SaveTest, TwoTemplatesThatHaveBecomeOneEachKeepTheirOwnBase) {
  Template orc = EntityPatch(Health{30}).AddChild("axe", EntityPatch()).ToTemplate("Orc");
  world.AddTemplate(orc);
  Define(EntityPatch(Health{10}));
  Unit();
  world.Modify<Health>(*world.SpawnEntityFromTemplate("Orc", root))->points = 10;
  const std::string bytes = *SaveToMemory(world);
  orc.aliases = {"Unit"};
  world.AddTemplate(orc);
  EXPECT_EQ(world.Get<Health>(Restore(bytes))->points, 30);
  const Entity wounded = ChildrenOf(world, root).at(1);
  EXPECT_EQ(world.Get<Health>(wounded)->points, 10);
  EXPECT_THAT(NamesUnder(wounded), ElementsAre("axe"));
}

TEST_F(SaveTest, WhatPlayTookOrStrippedOutlivesItsTemplateAndAListIsNotDoubled) {
  Define(EntityPatch().AddChild("sword", EntityPatch()).AddChild("lid", EntityPatch(Health{})));
  const Entity chest = Unit();
  world.Add(chest, Buff{1, {}});
  world.Remove<Health>(world.Find(chest, "lid"));
  world.SetParent(world.Find(chest, "sword"), root);
  const std::string bytes = *SaveToMemory(world);
  Define(EntityPatch(Buff{1, {}}));
  const Entity loaded = Restore(bytes);
  EXPECT_TRUE(world.Find(root, "sword") && world.Find(loaded, "lid"));
  EXPECT_EQ(world.GetAll<Buff>(loaded).size(), 1U);
}

TEST_F(SaveTest, AReloadAttachesTheInstanceThatWasInserted) {
  Define(EntityPatch(Buff{1, "a"}, Buff{2, "b"}));
  const Entity unit = Unit();
  const auto on_attach = [](Entity /*entity*/, const Buff& buff) { Say(buff.source, buff.power); };
  world.Observe<Buff>({.on_attach = on_attach});
  Said();
  world.ReloadTemplates(
      {EntityPatch(Buff{9, "new"}, Buff{1, "a"}, Buff{2, "b"}).ToTemplate("Unit")});
  EXPECT_THAT(Said(), ElementsAre("new 9"));
  EXPECT_EQ(world.Get<Buff>(unit)->source, "new");
}

TEST_F(SaveTest, ATemplateThatIsGoneLoadsFromTheCopyInTheSave) {
  Define(EntityPatch(Health{10}, Speed{3}).AddChild("part", EntityPatch(Buff{4, "part"})));
  world.Modify<Health>(Unit())->points = 9;
  World other({.modules = {modules::save_suite()}});
  const Result<Entity> loaded = LoadFromMemory(other, *SaveToMemory(world));
  EXPECT_TRUE(loaded);
  EXPECT_THAT(Codes(loaded), ElementsAre("W0505"));
  EXPECT_EQ(other.Hash(), world.Hash());
  EXPECT_THAT(Codes(LoadFromMemory(other, *SaveToMemory(other))), IsEmpty());
  EXPECT_EQ(other.Hash(), world.Hash());
}

TEST_F(SaveTest, ADeltaHoldsEachTemplateOnceAndLittleElse) {
  for (int i = 0; i < 200; ++i) Tank(root);
  world.Update(0);
  const std::string delta = *SaveToMemory(world);
  EXPECT_EQ(delta.find("a label that is too long"), delta.rfind("a label that is too long"));
  EXPECT_LT(delta.size() * 5, SaveToMemory(world, {.snapshot = true})->size());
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
