// What a save holds of templates, and how it follows their edits.

#include "save/save_fixture.h"
#include "warren/scene.h"

namespace kit {
namespace {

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

Template Level(const std::vector<std::string>& names) {
  Template level = {"Level"};
  for (const std::string& name : names) level.patch.nodes.push_back({.name = name});
  return level;
}

TEST_F(SaveTest, ALevelGainsEntitiesOnceWhateverWasDestroyedOrCloned) {
  world.AddTemplate(Level({"wall", "tower"}));
  const Entity wall = *world.SpawnEntityFromTemplate("Level", root);
  for (const Entity entry : {wall, world.Find(root, "tower")})
    ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world, {.subtree = entry}), {.parent = root}));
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

}  // namespace
}  // namespace kit
