#include <cstdio>
#include <fstream>

#include "core/kit.h"
#include "rival_templates.module.h"
#include "spawn_suite.module.h"

namespace kit {
namespace {

struct Greet : System {
  struct Inputs {
    Required<Probe> probe;
    Lookup<Probe> others;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Say("run", inputs.probe->id);
  }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& /*outputs*/, const Ping& ping) {
    Say("ping", ping.value);
  }
  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Touch& touch) {
    Say("touch", inputs.others.Get(touch.other)->id);
  }
};

struct Factory : System {
  struct Inputs {
    Required<Actor> actor;
    Required<EntityID> self;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const Entity tank = outputs.commands.SpawnEntityFromTemplate("Tank", *inputs.self);
    inputs.events->handle->RegisterEventWithEntity(tank, Ping{2});
  }
};

class SpawnTest : public WorldTest {
 public:
  SpawnTest() : WorldTest(modules::spawn_suite(), {.max_template_entities = 10}) {}

  Entity Tank(const Patch& parameters = {}) {
    return *world.SpawnEntityFromTemplate("Tank.vent", root, parameters);
  }
};

TEST_F(SpawnTest, EachInstanceGetsEveryKindOfComponentAndItsOwnReferences) {
  for (const Entity tank : {Tank(), Tank()}) {
    const Entity turret = world.Find(tank, "turret");
    EXPECT_EQ(world.Get<Health>(tank)->points, 80);
    EXPECT_THAT(world.Get<Label>(tank)->numbers, ElementsAre(1, 2));
    EXPECT_EQ(world.Get<Target>(tank)->entity, world.Find(turret, "barrel"));
    EXPECT_EQ(world.Get<Burning>(turret)->heat, 3);
    EXPECT_EQ(world.GetAll<Buff>(turret)[1].power, 2);
    EXPECT_EQ(world.Get<Fuel>(turret)->litres, 40);
  }
}

TEST_F(SpawnTest, OnLoadedWaitsForTheWholeTreeAndGoesParentsFirst) {
  script.on_loaded = [&](Component<Probe>& probe, ComponentLoadHandles& handles) {
    EXPECT_EQ(handles.Reason(), LoadReason::kSpawn);
    EXPECT_TRUE(probe.GetWorld().Find(root, "tank/turret/barrel"));
  };
  Tank();
  EXPECT_THAT(Said(), ElementsAre("activate -1", "activate -1", "activate -1", "load 1", "load 2",
                                  "load 3"));
}

TEST_F(SpawnTest, InitializerEventsComeBeforeOtherEventsAndTheFirstRun) {
  Make(root, Actor{});
  world.Update(0);
  const std::vector<std::string> said = Said();
  EXPECT_THAT(std::vector(said.begin() + 6, said.end()),
              ElementsAre("ping 1", "touch 1", "ping 2", "run 1", "run 2", "run 3"));
}

TEST_F(SpawnTest, SpawnManyIsTheSameAsSpawningOneByOne) {
  const EntityPatch limb =
      EntityPatch(Cell{2}, Burning{}, Buff{}).AddChild("tip", EntityPatch(Cell{3}));
  const Template plain = EntityPatch(Health{7}, Label{"text"})
                             .AddChild("left", limb)
                             .AddChild("right", limb)
                             .Send(Ping{1})
                             .ToTemplate("Plain");
  for (const char* name : {"Plain", "Tank"}) {
    const auto play = [&](bool at_once) {
      World own({.modules = {modules::spawn_suite()}});
      own.AddTemplate(plain);
      const CachedQuery cells =
          *own.CreateQuery(QueryFilter().Include<Cell>().Include<Health, FromParents>());
      std::vector<Entity> firsts = *own.SpawnMany(name, own.Root(), at_once ? 300 : 0);
      while (firsts.size() < 300) firsts.push_back(*own.SpawnEntityFromTemplate(name, own.Root()));
      for (const Entity first : firsts) {
        own.Modify<Health>(first)->points = static_cast<int>(own.OriginOf(first).spawn);
        Journal().push_back(std::to_string(first.Bits()));
      }
      cells.ForEach([](const QueryRow& row) { Say("under", row.Get<Health>()->points); });
      own.Update(0);
      Journal().push_back(std::to_string(own.Hash()));
      return Said();
    };
    Said();
    const std::vector<std::string> expected = play(false);
    Said();
    EXPECT_EQ(play(true), expected) << name;
  }
}

TEST_F(SpawnTest, SpawnManySpawnsAllOrNone) {
  EXPECT_THAT(Codes(world.SpawnMany("Tank", root, SIZE_MAX / 2 + 1)), ElementsAre("W0419"));
  EXPECT_THAT(Codes(world.SpawnMany("Tank", {}, 2)), ElementsAre("W0401"));
  EXPECT_THAT(Codes(world.SpawnMany("Tnak", root, 2)), ElementsAre("W0414"));
  EXPECT_EQ(world.EntityCount(), 1);
}

TEST_F(SpawnTest, AListSpawnsEveryEntry) {
  const Entity first = *world.SpawnEntityFromTemplate("Pair", root);
  EXPECT_EQ(world.Get<Health>(first)->points, 1);
  const std::vector<Entity> pair = *world.SpawnAll("Pair", root);
  ASSERT_EQ(pair.size(), 2);
  EXPECT_EQ(world.Get<Health>(pair[1])->points, 2);
  EXPECT_EQ(world.Children(root).size(), 4);
}

TEST_F(SpawnTest, ParametersPatchTheEntityBeforeAnyHookRuns) {
  const Entity owner = Make(root);
  const Entity tank = Tank(EntityPatch(Probe{7}, Target{owner}, TransformComponent{{1, 2, 3}})
                               .Change(Label{}, Label{"new", {}})
                               .Remove<Health>()
                               .Override("barrel", EntityPatch().Remove<Probe>()));
  EXPECT_THAT(Said(), ElementsAre("activate -1", "activate -1", "load 7", "load 2"));
  EXPECT_EQ(world.Get<Target>(tank)->entity, owner);
  EXPECT_EQ(world.Get<TransformComponent>(tank)->position, (Vector3f{1, 2, 3}));
  EXPECT_EQ(world.Get<Label>(tank)->text, "new");
  EXPECT_THAT(world.Get<Label>(tank)->numbers, ElementsAre(1, 2));
  EXPECT_FALSE(world.Has<Health>(tank));
}

TEST_F(SpawnTest, AFailedSpawnLeavesNothingAndRunsNoHook) {
  const std::uint64_t before = world.Hash();
  const auto fails = [&](std::string_view name, const Patch& parameters) {
    return Codes(world.SpawnEntityFromTemplate(name, root, parameters));
  };
  EXPECT_THAT(fails("Tank", EntityPatch().Override("wheel", EntityPatch())), ElementsAre("W0417"));
  EXPECT_THAT(fails("Tank", {{{.target = NodeTarget::kSelf, .remove = true}}}),
              ElementsAre("W0418"));
  EXPECT_THAT(fails("Upgrade", {}), ElementsAre("W0416"));
  EXPECT_THAT(fails("Tnak", {}), ElementsAre("W0414"));
  EXPECT_THAT(world.SpawnEntityFromTemplate("Tnak", root).ToString(), HasSubstr("'Tank'?"));
  EXPECT_THAT(Said(), IsEmpty());
  EXPECT_EQ(world.Hash(), before);
}

EntityPatch Robot(int health) {
  return EntityPatch(Health{health}, Engine{}, Buff{1, ""}, Buff{2, ""})
      .AddChild("arm", EntityPatch().AddChild("hand", EntityPatch(Speed{3})));
}

TEST_F(SpawnTest, ATemplateBuiltInCppSpawnsAlikeByNameAndDirectly) {
  World other({.modules = {modules::spawn_suite()}});
  ASSERT_TRUE(other.AddTemplate(Robot(5).ToTemplate("Robot")));
  ASSERT_TRUE(other.SpawnEntityFromTemplate("Robot", other.Root()));
  const Entity robot = *world.SpawnEntityFromTemplate(Robot(5), root);
  EXPECT_EQ(world.Get<Speed>(world.Find(robot, "arm/hand"))->value, 3);
  EXPECT_TRUE(world.Has<Fuel>(robot));
  EXPECT_EQ(world.Hash(), other.Hash());
}

TEST_F(SpawnTest, ATemplateCanBeReadWithoutSpawningIt) {
  EXPECT_EQ(world.ReadTemplate<Health>("Tank")->points, 80);
  EXPECT_EQ(world.ReadTemplate<Probe>("Tank", "turret/barrel")->id, 3);
  EXPECT_EQ(world.ReadTemplate<Speed>("Tank"), nullptr);
  EXPECT_EQ(world.ReadTemplate<Probe>("Tank", "wheel"), nullptr);
  EXPECT_EQ(world.ReadTemplate<Health>("Nothing"), nullptr);
  EXPECT_EQ(world.EntityCount(), 1);
}

TEST_F(SpawnTest, AVentFileLoadsAtRunTimeAndADamagedOneChangesNothing) {
  const std::string path = testing::TempDir() + "warren_spawn_test.vent";
  const std::string bytes = EncodeTemplate(Robot(6).ToTemplate("Tank"));
  std::ofstream(path, std::ios::binary) << bytes.substr(0, bytes.size() - 1);
  EXPECT_FALSE(world.LoadTemplate(path));
  EXPECT_EQ(world.Get<Health>(Tank())->points, 80);
  std::ofstream(path, std::ios::binary) << bytes;
  EXPECT_TRUE(world.LoadTemplate(path));
  EXPECT_EQ(world.Get<Health>(Tank())->points, 6);
  EXPECT_EQ(std::remove(path.c_str()), 0);
  EXPECT_FALSE(world.LoadTemplate(path));
}

TEST_F(SpawnTest, MalformedPatchesAreRefused) {
  const auto both = [&](const Patch& patch) {
    std::vector<std::string> codes = Codes(world.AddTemplate({.name = "Bad", .patch = patch}));
    EXPECT_EQ(Codes(world.ApplyTemplateToEntity(patch, root)), codes);
    return codes;
  };
  const ValuePatch far = Diff({}, Target{Entity::FromBits(9)});
  const TypeId target = TypeOf<Target>().id;
  EXPECT_THAT(both({{{.parent = 0}}}), ElementsAre("W0418"));
  EXPECT_THAT(both({{{.components = {{.type = target, .values = {far}}}}}}), ElementsAre("W0418"));
  EXPECT_THAT(both({{{.components = {{.type = target, .values = {{}, {}}}}}}}),
              ElementsAre("W0418"));
  EXPECT_THAT(both({{{.components = {{.type = TypeOf<Ping>().id}}}}}), ElementsAre("W0406"));
  EXPECT_THAT(
      world.AddTemplate(Robot(1).Override("hand", EntityPatch()).ToTemplate("Bad")).ToString(),
      HasSubstr("cannot hold an Override"));
  EXPECT_THAT(both({std::vector<NodePatch>(11)}), ElementsAre("W0419"));
  EXPECT_EQ(world.EntityCount(), 1);
}

TEST_F(SpawnTest, AMergeWritesOnlyItsFieldsAndLoadsItsEntitiesAgain) {
  const Entity tank = Tank();
  world.Modify<Label>(tank)->text = "live";
  script.on_loaded = [](auto& /*probe*/, ComponentLoadHandles& handles) {
    EXPECT_EQ(handles.Reason(), LoadReason::kMerge);
  };
  Said();
  EXPECT_TRUE(world.ApplyTemplateToEntity("Upgrade", tank));
  EXPECT_THAT(Said(), ElementsAre("reload 1", "reload 3"));
  EXPECT_EQ(world.Get<Label>(tank)->text, "live");
  EXPECT_THAT(world.Get<Label>(tank)->numbers, ElementsAre(1, 2, 3));
  EXPECT_EQ(world.Get<Shield>(tank)->strength, 9);
  EXPECT_EQ(world.Get<Speed>(world.Find(tank, "turret/barrel"))->value, 4);
}

TEST_F(SpawnTest, AMergeWithAMissingTargetChangesNothing) {
  const Entity tank = Tank();
  world.Destroy(world.Find(tank, "turret/barrel"));
  const std::uint64_t before = world.Hash();
  const Status status = world.ApplyTemplateToEntity("Upgrade", tank);
  EXPECT_THAT(Codes(status), ElementsAre("W0417"));
  EXPECT_THAT(status.ToString(),
              HasSubstr("template 'Upgrade': the entity has no descendant 'barrel'"));
  EXPECT_EQ(world.Hash(), before);
}

TEST_F(SpawnTest, AMergeReplacesAMultiListAndReachesChildrenThatItAdded) {
  const Entity tank = Tank();
  EXPECT_TRUE(world.ApplyTemplateToEntity(EntityPatch()
                                              .Override("turret", EntityPatch(Buff{9, ""}))
                                              .AddChild("flag", EntityPatch())
                                              .Override("flag", EntityPatch(Speed{2})),
                                          tank));
  EXPECT_EQ(world.GetAll<Buff>(world.Find(tank, "turret")).size(), 1);
  EXPECT_EQ(world.Get<Speed>(world.Find(tank, "flag"))->value, 2);
}

TEST_F(SpawnTest, AModulesTemplateShadowsItsDependencysButNotARivals) {
  EXPECT_EQ(world.ReadTemplate<Health>("Shadowed")->points, 2);
  const World clashing({.modules = {modules::spawn_suite(), modules::rival_templates()},
                        .on_diagnostic = [](const Diagnostic& /*diagnostic*/) {}});
  EXPECT_THAT(Codes(clashing.StartupStatus()), ElementsAre("W0415"));
  EXPECT_EQ(clashing.ReadTemplate<Health>("Shadowed"), nullptr);
}

}  // namespace
}  // namespace kit
