// Templates as a game meets them: embedded by the build, and spawned into a world.
#include <gmock/gmock.h>

#include "authoring/workshop.h"
#include "examples.inc"
#include "garage.module.h"
#include "garage_components.warren.h"
#include "garage_events.warren.h"
#include "warren/save.h"
#include "warren/warren.h"

using garage::Components::Axle;
using garage::Components::Body;
using garage::Components::Buff;
using garage::Components::Flag;
using garage::Components::GunComponent;
using garage::Components::Health;
using garage::Components::Lists;
using garage::Components::Scalars;

namespace warren {
namespace {

/// The `bWasPreviouslyCalled` of each call of Health's hook.
struct HealthLoads {
  std::vector<bool> calls;
};

}  // namespace

template <>
void OnLoaded<Health>(Component<Health>& /*component*/, ComponentLoadHandles& handles,
                      bool bWasPreviouslyCalled) {
  handles.Get<HealthLoads>()->calls.push_back(bWasPreviouslyCalled);
}

namespace test {
namespace {

using testing::ElementsAre;

class AimAtHonks : public System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<GunComponent> gun;
  };

  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs,
                      const garage::Events::Honk& honk) {
    outputs.gun.Modify().target = honk.at;
    outputs.gun.Modify().ammo += static_cast<std::uint32_t>(honk.volume);
  }
};

class SpawnedTemplate : public testing::Test {
 public:
  SpawnedTemplate() { world.SetService(&loads); }

  Entity Spawn(std::string_view name) { return *world.SpawnEntityFromTemplate(name, world.Root()); }

  /// Compiles against the game's own generated tables, as a reload does.
  void AddTemplate(const std::string& name, std::string_view text) {
    Compilation result =
        CompileTemplates(world.GetSchema(), shop.options, {shop.Write(name + ".yml", text)});
    ASSERT_TRUE(result.status) << result.status.ToString();
    ASSERT_TRUE(world.AddTemplate(std::move(result.templates.front())));
  }

  void Reload(const std::string& name, std::string_view text) {
    Compilation result =
        CompileTemplates(world.GetSchema(), shop.options, {shop.Write(name + ".yml", text)});
    ASSERT_TRUE(result.status) << result.status.ToString();
    ASSERT_TRUE(world.ReloadTemplates(std::move(result.templates)));
  }

  template <class T>
  T Get(Entity from, std::string_view path = ".") const {
    const T* value = world.Get<T>(world.Find(from, path));
    EXPECT_NE(value, nullptr) << TypeOf<T>().name << " at " << path;
    return value != nullptr ? *value : T{};
  }

  Workshop shop;
  HealthLoads loads;
  World world{{.modules = {modules::garage()}}};
};

TEST_F(SpawnedTemplate, TheManualsExampleAddsAFolderUnlessItHasAFault) {
  shop.Write("@mod/Medic.yml", "Health: {max: 7}");
  shop.Write("@mod/Bad.yml", "Helth:");
  EXPECT_FALSE(AddMod(world, shop.Path("@mod")));
  EXPECT_FALSE(world.SpawnEntityFromTemplate("Medic", world.Root()));
  std::filesystem::remove(shop.Path("@mod/Bad.yml"));
  ASSERT_TRUE(AddMod(world, shop.Path("@mod")));
  EXPECT_EQ(Get<Health>(Spawn("Medic")).max, 7);
}

TEST_F(SpawnedTemplate, TheManualsExampleSpawnsWhatAFieldNames) {
  AddTemplate("shells/Heavy", "Health: {max: 9}");
  EXPECT_FALSE(Fire(world, GunComponent().shell));
  AddTemplate("Gunner", "Gun: {shell: shells/Heavy}");
  EXPECT_EQ(Get<Health>(*Fire(world, Get<GunComponent>(Spawn("Gunner")).shell)).max, 9);
}

TEST_F(SpawnedTemplate, AWorldSuggestsTheFolderThatANameLacks) {
  EXPECT_THAT(world.SpawnEntityFromTemplate("slug", world.Root()).ToString(),
              testing::HasSubstr("did you mean 'prefabs/slug'?"));
}

TEST_F(SpawnedTemplate, HasItsComponentsValuesConstantsAndChildren) {
  const Entity buggy = Spawn("Buggy.vent");
  EXPECT_TRUE(world.Has<Flag>(buggy));
  EXPECT_EQ(Get<TransformComponent>(buggy).rotation.w, 1);
  EXPECT_EQ(Get<Health>(buggy).max, 250);
  EXPECT_EQ(Get<Body>(buggy).extents.z, 4);
  EXPECT_EQ(Get<Body>(buggy).surface.grip, 0.75F);
  EXPECT_EQ(Get<Body>(buggy).surface.blend, garage::Blend_MAX);
  EXPECT_STREQ(Get<ModelComponent>(buggy).name, "cars/buggy.vmdf");
  EXPECT_FALSE(Get<ModelComponent>(buggy).bDynamic);
  EXPECT_TRUE(Get<ModelComponent>(buggy).bShadowCast);
  EXPECT_EQ(Get<TransformComponent>(buggy, "mast").position.y, 3);
  EXPECT_STREQ(Get<Identifier>(buggy, "mast/lamp").name, "lamp");
  EXPECT_EQ(world.EntityCount(), 1U + 3);
}

TEST_F(SpawnedTemplate, ReceivesItsInitializerEventsOnce) {
  const Entity buggy = Spawn("Buggy");
  world.Update(0);
  world.Update(0);
  EXPECT_EQ(Get<GunComponent>(buggy, "mast").ammo, 40U + 6);
  EXPECT_EQ(Get<GunComponent>(buggy, "mast").target, buggy);
  EXPECT_EQ(Get<GunComponent>(buggy).ammo, 10U);
}

TEST_F(SpawnedTemplate, OverridesAddComponentsAndChangeOnlyWhatTheyWrite) {
  const Entity buggy = Spawn("ArmedBuggy");
  EXPECT_EQ(Get<GunComponent>(buggy, "mast").rate, 8);
  EXPECT_EQ(Get<GunComponent>(buggy, "mast").ammo, 40U);
  EXPECT_EQ(Get<Axle>(buggy, "mast").length, 3);
  EXPECT_EQ(Axle{}.length, 2);
}

TEST_F(SpawnedTemplate, EachInstancePointsWithinItself) {
  for (const Entity buggy : {Spawn("Buggy"), Spawn("Buggy")}) {
    EXPECT_EQ(world.Parent(world.Parent(Get<GunComponent>(buggy).target)), buggy);
  }
  const std::vector<Entity> convoy = *world.SpawnAll("Convoy", world.Root());
  ASSERT_EQ(convoy.size(), 2U);
  EXPECT_EQ(Get<GunComponent>(convoy[0]).target, convoy[1]);
  EXPECT_EQ(Get<GunComponent>(convoy[1]).target, world.Find(convoy[1], "mast/lamp"));
}

TEST_F(SpawnedTemplate, APrefabAnswersToItsNameAndInheritsItsParent) {
  for (const Entity slug : {Spawn("garden:slug"), Spawn("garden:hungrySlug")}) {
    EXPECT_TRUE(world.Has<TransformComponent>(slug));
    EXPECT_EQ(Get<Scalars>(slug).blend, garage::Blend_MIN);
    EXPECT_TRUE(Get<Scalars>(slug).b);
    EXPECT_EQ(Get<Body>(slug).extents.y, 0.125F);
    EXPECT_EQ(Get<Lists>(slug).tags_count, 2U);
    EXPECT_STREQ(Get<Lists>(slug).tags[1], "garden:Squelch2");
    EXPECT_EQ(Get<GunComponent>(slug).rate, 0.5F);
  }
  EXPECT_EQ(Get<GunComponent>(Spawn("prefabs/slug")).ammo, 10U);
  EXPECT_EQ(Get<GunComponent>(Spawn("prefabs/hungry_slug")).ammo, 30U);
  EXPECT_EQ(world.ReadTemplate<GunComponent>("garden:hungrySlug")->ammo, 30U);
}

TEST_F(SpawnedTemplate, AMergeChangesOnlyWhatItWritesAndLoadsAgain) {
  const Entity buggy = Spawn("Buggy");
  world.Modify<Health>(buggy)->max = 13;
  ASSERT_TRUE(world.ApplyTemplateToEntity("Rally.vent", buggy));
  EXPECT_EQ(Get<Health>(buggy).regen, 0.0625F);
  EXPECT_EQ(Get<Health>(buggy).max, 13);
  EXPECT_TRUE(Get<Health>(buggy).immortal);
  EXPECT_EQ(Get<Scalars>(buggy).text, "stages/Dunes.lua");
  EXPECT_THAT(loads.calls, ElementsAre(false, true));
}

TEST_F(SpawnedTemplate, AMergeUsesTheDefaultsFileOnlyForComponentsThatItAdds) {
  const Entity buggy = Spawn("Buggy");
  ASSERT_TRUE(world.ApplyTemplateToEntity("Rally", buggy));
  EXPECT_EQ(Get<Scalars>(buggy).i32, 9);
  world.Modify<Scalars>(buggy)->i32 = 1;
  ASSERT_TRUE(world.ApplyTemplateToEntity("Rally", buggy));
  EXPECT_EQ(Get<Scalars>(buggy).i32, 1);
}

TEST_F(SpawnedTemplate, AMergeWithAMissingTargetChangesNothingAndCannotBeSpawned) {
  const Entity buggy = Spawn("Buggy");
  const std::uint64_t before = world.Hash();
  EXPECT_FALSE(world.ApplyTemplateToEntity("Standard", buggy));
  EXPECT_FALSE(world.SpawnEntityFromTemplate("Rally", world.Root()));
  EXPECT_EQ(world.Hash(), before);
  EXPECT_THAT(loads.calls, ElementsAre(false));
}

TEST_F(SpawnedTemplate, AMergeCanReshapeTheTreeAndPointIntoIt) {
  const Entity buggy = Spawn("Buggy");
  const Entity mast = world.Find(buggy, "mast");
  const Status applied = world.ApplyTemplateToEntity("Refit", buggy);
  ASSERT_TRUE(applied) << applied.ToString();
  EXPECT_EQ(world.EntityCount(), 1U + 4);
  EXPECT_FALSE(world.Has<Flag>(buggy));
  EXPECT_EQ(world.GetAll<Buff>(buggy).size(), 2U);
  EXPECT_EQ(Get<GunComponent>(buggy).target, mast);
  EXPECT_EQ(Get<GunComponent>(mast).rate, 4);
  EXPECT_EQ(Get<GunComponent>(mast).ammo, 1U);
  EXPECT_EQ(Get<GunComponent>(mast).target, world.Find(buggy, "spare"));
  EXPECT_EQ(Get<GunComponent>(mast, "lamp").target, mast);
  EXPECT_TRUE(world.Has<Axle>(world.Find(buggy, "spare")));

  AddTemplate("Strip", "~Merge:\nRemoveChildren: [mast]");
  ASSERT_TRUE(world.ApplyTemplateToEntity("Strip", buggy));
  EXPECT_FALSE(world.Exists(mast));
}

TEST_F(SpawnedTemplate, AMergeAmendsALiveListOrFailsWhole) {
  const Entity slug = Spawn("garden:slug");
  AddTemplate("More", "~Merge:\nFlag:\nLists: {tags: {append: [a, b], remove: [garden:Squelch1]}}");
  ASSERT_TRUE(world.ApplyTemplateToEntity("More", slug));
  EXPECT_THAT(Get<Lists>(slug).tags, ElementsAre(testing::StrEq("garden:Squelch2"),
                                                 testing::StrEq("a"), testing::StrEq("b")));
  ASSERT_TRUE(world.Remove<Flag>(slug));
  EXPECT_FALSE(world.ApplyTemplateToEntity("More", slug));
  EXPECT_FALSE(world.Has<Flag>(slug));
}

TEST_F(SpawnedTemplate, OverridesAndMergesReachBones) {
  if (!WARREN_READS_GLTF) GTEST_SKIP() << "nlohmann_json is absent";
  AddTemplate("Robot",
              "Model: {name: arm.gltf}\nOverrides: [{EntityWithID: elbow, Gun: {rate: 2}}]");
  const Entity robot = Spawn("Robot");
  EXPECT_EQ(Get<GunComponent>(robot, "shoulder/elbow").rate, 2);
  ASSERT_TRUE(world.ApplyTemplateToEntity("Standard", robot));
  const Entity hand = world.Find(robot, "shoulder/elbow/hand");
  EXPECT_EQ(Get<Health>(robot).max, 7);
  EXPECT_TRUE(world.Has<Flag>(hand));
  EXPECT_TRUE(world.Has<BoneComponent>(hand) && world.Has<MatrixComponent>(hand));
  EXPECT_EQ(Get<TransformComponent>(hand).position.y, 3);
}

TEST_F(SpawnedTemplate, ANameWithASlashIsReachedInAWorld) {
  AddTemplate("Rig", R"(
Children:
  - Identifier: {name: arm}
    Children:
      - Identifier: {name: L}
      - {Identifier: {name: L/R}, Children: [{Identifier: {name: tip}, Health: {max: 4}}]})");
  AddTemplate("ByName", "~Merge: {entityWithID: L/R}\nHealth: {max: 2}");
  AddTemplate("ByPath", "~Merge: {entityWithID: arm/L/R/tip}\nHealth: {max: 3}");
  const Entity rig = Spawn("Rig");
  ASSERT_TRUE(world.ApplyTemplateToEntity("ByName", rig));
  ASSERT_TRUE(world.ApplyTemplateToEntity("ByPath", rig));
  EXPECT_EQ(Get<Health>(rig, "arm/L/R").max, 2);
  EXPECT_EQ(Get<Health>(rig, "arm/L/R/tip").max, 3);
  EXPECT_FALSE(world.Has<Health>(world.Find(rig, "arm/L/R/../L")));
  EXPECT_EQ(world.ReadTemplate<Health>("Rig", "arm/L/R/tip")->max, 4);
}

TEST_F(SpawnedTemplate, AMergeReachesTheFoxsHead) {
  shop.options.model_folders = {CorpusPath("gltf")};
  if (CorpusPath("gltf").empty() || !WARREN_READS_GLTF)
    GTEST_SKIP() << "needs the shared corpus and nlohmann_json";
  AddTemplate("Fox", "Model: {name: Fox.glb}\nOverrides: [{EntityWithID: b_Neck_04, Flag: }]");
  AddTemplate("Hat", "~Merge: {entityWithID: b_Head_05}\nChildren: [Identifier: {name: hat}]");
  const Entity fox = Spawn("Fox");
  EXPECT_EQ(world.EntityCount(), 2U + 24);
  ASSERT_TRUE(world.ApplyTemplateToEntity("Hat", fox));
  Entity neck;
  for (std::vector<Entity> pending = {fox}; !pending.empty() && !world.Has<Flag>(neck);) {
    neck = pending.back();
    pending.pop_back();
    for (const Entity child : world.Children(neck)) pending.push_back(child);
  }
  EXPECT_NEAR(Get<TransformComponent>(neck, "b_Head_05").position.x, 13.377, 1e-3);
  EXPECT_TRUE(world.Find(neck, "b_Head_05/hat"));
}

TEST_F(SpawnedTemplate, SavesLeaveOutWhatIsNotPersistedWithItsDescendantsAndEvents) {
  AddTemplate("Camp", R"(
Identifier: {name: camp}
Gun: {target: spark}
Children:
  - {Identifier: {name: spark}, persisted: false, Gun: , InitializerEvents: [Honk: {volume: 5}],
     Children: [{persisted: true, Gun: }]}
  - {Identifier: {name: tent}, persisted: true, Gun: , InitializerEvents: [Honk: {volume: 2}]})");
  for (const bool snapshot : {false, true}) {
    for (const bool whole : {false, true}) {
      // This leaves a hole in the table that the spark and the tent share.
      const Entity earlier = Spawn("Camp");
      const Entity camp = Spawn("Camp");
      ASSERT_TRUE(world.Destroy(world.Find(earlier, "tent")));
      SaveOptions options = {.snapshot = snapshot};
      if (!whole) options.subtree = camp;
      const std::string saved = *SaveToMemory(world, options);
      World other{{.modules = {modules::garage()}}};
      ASSERT_TRUE(LoadFromMemory(other, saved));
      other.Update(0);
      Entity loaded;
      for (const Entity child : other.Children(other.Root())) loaded = child;
      EXPECT_EQ(std::ranges::distance(other.Children(loaded)), 1);
      EXPECT_FALSE(other.Get<GunComponent>(loaded)->target);
      EXPECT_EQ(other.Get<GunComponent>(loaded)->ammo, 10U);
      EXPECT_EQ(other.Get<GunComponent>(other.Find(loaded, "tent"))->ammo, 12U);
      if (!whole) {
        EXPECT_EQ(other.EntityCount(), 3U);
      }
    }
  }
}

TEST_F(SpawnedTemplate, ASubtreeThatIsAskedForIsSavedThoughNotPersisted) {
  AddTemplate("Spark", "persisted: false\nChildren: [Flag: ]");
  ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world, {.subtree = Spawn("Spark")})));
  EXPECT_EQ(world.EntityCount(), 5U);
  ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
  EXPECT_EQ(world.EntityCount(), 1U);
}

constexpr std::string_view kSettings = R"(
Health: {max: 5}
Gun: {rate: 2, ammo: 3, target: sun}
Flag:
Children: [Identifier: {name: sun}])";
constexpr std::string_view kEditedSettings = R"(
Identifier: {name: world}
Health: {max: 6}
Gun: {rate: 4, ammo: 4, target: moon}
Body:
Children: [Identifier: {name: sun}, Identifier: {name: moon}])";

class RootTemplate : public SpawnedTemplate {
 public:
  void Play() {
    AddTemplate("Settings", kSettings);
    ASSERT_TRUE(NewGame(world));
    world.Modify<GunComponent>(root)->ammo = 99;
  }

  void ExpectEditsAndPlay() const {
    EXPECT_EQ(world.OriginOf(root).name, "Settings");
    EXPECT_EQ(Get<Health>(root).max, 6);
    EXPECT_EQ(Get<GunComponent>(root).rate, 4);
    EXPECT_EQ(Get<GunComponent>(root).ammo, 99U);
    EXPECT_TRUE(world.Exists(Get<GunComponent>(root).target));
    EXPECT_EQ(Get<GunComponent>(root).target, world.Find(root, "moon"));
    EXPECT_TRUE(world.Has<Body>(root));
    EXPECT_FALSE(world.Has<Flag>(root));
    EXPECT_EQ(world.EntityCount(), 3U);
  }

  Entity root = world.Root();
};

TEST_F(RootTemplate, GivesTheRootItsComponentsChildrenHooksAndEvents) {
  AddTemplate("Settings",
              std::string(kSettings) + "\nInitializerEvents: [Honk: {volume: 2, at: sun}]");
  ASSERT_TRUE(world.Add(root, GunComponent{.rate = 9}));
  ASSERT_TRUE(world.SetRootTemplate("Settings"));
  EXPECT_THAT(loads.calls, ElementsAre(false));
  world.Update(0);
  EXPECT_EQ(Get<GunComponent>(root).rate, 2);
  EXPECT_EQ(Get<GunComponent>(root).ammo, 5U);
  EXPECT_EQ(world.Parent(Get<GunComponent>(root).target), root);
}

TEST_F(RootTemplate, FollowsALiveEdit) {
  Play();
  Reload("Settings", kEditedSettings);
  ExpectEditsAndPlay();
}

TEST_F(RootTemplate, FollowsAPatchOnLoadingAndLiveEditsAfterThat) {
  Play();
  const std::string saved = *SaveToMemory(world);
  AddTemplate("Settings", kEditedSettings);
  ASSERT_TRUE(LoadFromMemory(world, saved));
  ExpectEditsAndPlay();
  Reload("Settings", kSettings);
  EXPECT_EQ(Get<Health>(root).max, 5);
  EXPECT_EQ(world.EntityCount(), 2U);
}

TEST_F(RootTemplate, GoesWithTheWorldThatALoadReplaces) {
  const std::string without = *SaveToMemory(world);
  Play();
  ASSERT_TRUE(LoadFromMemory(world, without));
  EXPECT_EQ(world.OriginOf(root).name, "");
  Reload("Settings", kEditedSettings);
  EXPECT_FALSE(world.Has<Body>(root));
  EXPECT_TRUE(world.SetRootTemplate("Settings"));
}

TEST_F(RootTemplate, NoEditTakesTheRootAway) {
  Play();
  const std::string saved = *SaveToMemory(world);
  for (const char* text : {"[{Identifier: {name: a}}, {Identifier: {name: b}}]", "{}",
                           "{Identifier: {name: sun}, Children: [{Health: {max: 5}, Flag: }]}"}) {
    Reload("Settings", kSettings);
    ASSERT_TRUE(LoadFromMemory(world, saved));
    Reload("Settings", text);
    EXPECT_TRUE(world.Exists(root) && !world.Parent(root)) << text;
    ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world))) << text;
    ASSERT_TRUE(LoadFromMemory(world, saved)) << text;
    EXPECT_TRUE(world.Exists(root) && !world.Parent(root)) << text;
  }
}

TEST_F(RootTemplate, AListAMergeAndASecondTemplateAreRefused) {
  AddTemplate("List", "[Body: , Body: ]");
  AddTemplate("Merge", "{~Merge: , Body: }");
  EXPECT_THAT(world.SetRootTemplate("List").ToString(), testing::HasSubstr("has one entry"));
  EXPECT_THAT(world.SetRootTemplate("Merge").ToString(), testing::HasSubstr("W0416"));
  Play();
  EXPECT_THAT(world.SetRootTemplate("Buggy").ToString(), testing::HasSubstr("already has"));
  EXPECT_FALSE(world.Has<Body>(root));
}

}  // namespace
}  // namespace test
}  // namespace warren
