#include <algorithm>
#include <functional>
#include <random>
#include <stdexcept>

#include "reload/studio.h"

namespace warren::test {
namespace {

#include "examples.inc"
#include "platform/host.h"

using derby::Components::Buff;
using derby::Components::Cache;
using derby::Components::Engine;
using derby::Components::Gun;
using derby::Components::Health;
using derby::Components::Mover;
using derby::Components::Stunned;
using derby::Components::Trace;

std::string VehicleAt(int speed) {
  return "Inherits: Chassis\nHealth: {most: 100, points: 100}\nMover: {speed: " +
         std::to_string(speed) + "}\n";
}

/// Follows a copy of the modules' files.
class ReloadFiles : public Studio {
 protected:
  ReloadFiles() {
    for (const char* name : {"entities", "parts", "models", "defaults.yml"}) {
      fs::copy(fs::path(RELOAD_SOURCE_DIR) / name, folder / name);
    }
    Start(0);
  }

  ReloadOptions Options(double settle_seconds) const {
    return {.paths = {{"derby", {Path("entities/")}, Path("defaults.yml"), {Path("models")}},
                      {"derby_parts", {Path("parts")}}},
            .settle_seconds = settle_seconds};
  }
  void Start(double settle_seconds) {
    reloader.emplace(world, Options(settle_seconds));
    ExpectNothingMore();
  }

  /// Saves a good file, and gives the templates that it changed.
  std::vector<std::string> Save(const std::string& name, const std::string& text) {
    Write(name, text);
    const ReloadReport report = Await();
    ExpectNothingMore();
    return report.templates;
  }
  Entity Spawn(const std::string& name) {
    return *world.SpawnEntityFromTemplate(name, world.Root());
  }
  float Speed(Entity entity) const { return world.Get<Mover>(entity)->speed; }
  std::string Name(Entity entity) const { return world.Get<Identifier>(entity)->name; }
  std::string ChildNames(Entity entity) const {
    std::string names;
    for (const Entity child : world.Children(entity)) names += Name(child) + " ";
    return names;
  }
  std::string Buffs(Entity entity) const {
    std::string text;
    for (const Buff& buff : world.GetAll<Buff>(entity)) {
      text += std::to_string(buff.power) + "x" + std::to_string(buff.stacks) + " ";
    }
    return text;
  }
};

TEST_F(ReloadFiles, TheModulesOwnLimitsHold) {
  Write("entities/Deep.yml", "Children: " + std::string(50, '[') + std::string(50, ']'));
  EXPECT_FALSE(Await().status);
  EXPECT_THAT(Heard(), AllOf(HasSubstr("40"), HasSubstr("max_nesting")));
}

TEST_F(ReloadFiles, ABasesSpeedReachesHeirsButNotOverridersOrLiveHealth) {
  const Entity tank = Spawn("Tank");
  const Entity racer = Spawn("Racer");
  const Entity turret = world.Find(tank, "turret");
  world.Modify<Health>(tank)->points = 40;
  EXPECT_THAT(Save("entities/Vehicle.yml", VehicleAt(5)), ElementsAre("Racer", "Tank", "Vehicle"));
  EXPECT_EQ(Speed(tank), 5);
  EXPECT_EQ(Speed(racer), 9);
  EXPECT_EQ(world.Get<Health>(tank)->points, 40);
  EXPECT_EQ(world.Find(tank, "turret"), turret);
  EXPECT_EQ(world.Get<Gun>(tank)->target, turret);
  EXPECT_EQ(Speed(Spawn("Tank")), 5);
}

TEST_F(ReloadFiles, ABrokenEditIsReportedOnceAndHoldsBackTheRest) {
  const Entity tank = Spawn("Tank");
  const std::uint64_t before = world.Hash();
  Write("entities/Vehicle.yml", VehicleAt(5));
  Write("entities/Racer.yml", "Inherits: Vehicle\nMover: {sped: 9}\n");
  const ReloadReport report = Await();
  EXPECT_FALSE(report.status);
  EXPECT_EQ(report.status.Diagnostics().size(), 1);
  EXPECT_THAT(Heard(), AllOf(HasSubstr("Racer.yml:2:9: error"), HasSubstr("did you mean 'speed'")));
  ExpectNothingMore();
  EXPECT_EQ(world.Hash(), before);
  EXPECT_EQ(world.ReadTemplate<Mover>("Tank")->speed, 2);
  Save("entities/Racer.yml", "Inherits: Vehicle\nMover: {speed: 9}\n");
  EXPECT_EQ(Speed(tank), 5);
}

TEST_F(ReloadFiles, AnInstanceUnderARunTimeEntityStaysThereThroughTwoReloads) {
  const Entity holder = world.Create(world.Root());
  const Entity tank = Spawn("Tank");
  ASSERT_TRUE(world.SetParent(tank, holder));
  const std::size_t count = world.EntityCount();
  for (const int speed : {3, 4}) {
    Save("entities/Vehicle.yml", VehicleAt(speed));
    EXPECT_EQ(Speed(tank), speed);
    EXPECT_EQ(world.Parent(tank), holder);
    EXPECT_EQ(world.EntityCount(), count);
  }
}

TEST_F(ReloadFiles, ABaseInAnotherModuleReachesItsHeirsAndItsFaultIsToldOnce) {
  const Entity tank = Spawn("Tank");
  EXPECT_THAT(Save("parts/Chassis.yml", "Identifier: {name: hull}\n"),
              ElementsAre("Chassis", "Racer", "Tank", "Vehicle"));
  EXPECT_EQ(Name(tank), "hull");
  Write("parts/Chassis.yml", "Identifier: {nam: hull}\n");
  EXPECT_EQ(Await().status.Diagnostics().size(), 1) << Heard();
}

TEST_F(ReloadFiles, AFileMayHaveANameInAnyScript) {
  ASSERT_TRUE(platform::StoreFile(Path("entities/épée 剣.yml"), "Mover:\r\n"));
  EXPECT_THAT(Await().templates, ElementsAre("épée 剣"));
}

TEST_F(ReloadFiles, ARenameThatChangesOnlyLetterCaseLeavesOneTemplate) {
  Write("entities/Raft.yml", "Mover:");
  Await();
  // Wine would take one step for no change.
  fs::rename(Path("entities/Raft.yml"), Path("aside"));
  fs::rename(Path("aside"), Path("entities/raft.yml"));
  EXPECT_THAT(Await().templates, ElementsAre("raft"));
  EXPECT_THAT(Heard(), HasSubstr("W0554"));
}

TEST_F(ReloadFiles, TheDefaultsFileIsFollowed) {
  Save("entities/Boat.yml", "Engine:\n");
  const Entity boat = Spawn("Boat");
  EXPECT_EQ(world.Get<Engine>(boat)->power, 5);
  EXPECT_THAT(Save("defaults.yml", "Engine: {power: 7}\n"), ElementsAre("Boat"));
  EXPECT_EQ(world.Get<Engine>(boat)->power, 7);
}

TEST_F(ReloadFiles, AModelsBonesAreFollowed) {
  if (RELOAD_READS_GLTF == 0) GTEST_SKIP() << "nlohmann_json was not found";
  Save("entities/Ship.yml", "Model: {name: mast.gltf}\n");
  const Entity pole = world.Find(Spawn("Ship"), "pole");
  std::string model = ReadAll(Path("models/mast.gltf"));
  EXPECT_THAT(Save("models/mast.gltf", model.replace(model.find('4'), 1, "8")),
              ElementsAre("Ship"));
  EXPECT_EQ(world.Get<TransformComponent>(pole)->position.y, 8);
}

TEST_F(ReloadFiles, TheBuildsImportersRunOnEditedModels) {
  Write("entities/Ship.yml", "Model: {name: mast.rig}\n");
  for (const char* text : {"first rig", "second rig"}) {
    Write("models/mast.rig", text);
    EXPECT_FALSE(Await().status);
    EXPECT_THAT(Heard(), HasSubstr(text));
  }
}

TEST_F(ReloadFiles, NewRenamedAndDeletedFilesAreFollowed) {
  EXPECT_THAT(Save("entities/air/fast/Jet.yml", "Mover: {speed: 30}\n"),
              ElementsAre("air/fast/Jet"));
  const Entity jet = Spawn("air/fast/Jet");
  fs::rename(Path("entities/air"), Path("entities/sky"));
  EXPECT_THAT(Await().templates, ElementsAre("sky/fast/Jet"));
  EXPECT_THAT(Heard(), AllOf(HasSubstr("'air/fast/Jet'"), HasSubstr("[W0554]")));
  EXPECT_THAT(Save("entities/sky/fast/Jet.yml", "Mover: {speed: 40}\n"),
              ElementsAre("sky/fast/Jet"));
  EXPECT_EQ(Speed(jet), 30);
  Save("entities/air/fast/Jet.json", R"({"Mover": {"speed": 50}})");
  EXPECT_EQ(Speed(jet), 50);

  fs::remove(Path("entities/Vehicle.yml"));
  EXPECT_FALSE(Await().status);
  EXPECT_THAT(Heard(), HasSubstr("there is no template 'Vehicle'"));
  EXPECT_EQ(Speed(Spawn("Tank")), 2);
}

TEST_F(ReloadFiles, AModulesTemplateShadowsItsDependencysUntilItIsDeleted) {
  const Entity crate = Spawn("Crate");
  Save("entities/Crate.yml", "Identifier: {name: own}\n");
  Write("parts/Crate.yml", "Identifier: {name: edited}\n");
  ExpectNothingMore();
  EXPECT_EQ(Name(crate), "own");
  fs::remove(Path("entities/Crate.yml"));
  EXPECT_THAT(Await().templates, ElementsAre("Crate"));
  EXPECT_EQ(Name(crate), "edited");
}

TEST_F(ReloadFiles, UnrelatedModulesMayNotShareAName) {
  Write("rival/Knight.yml", "Health: {hearts: 3}\n");
  ReloadOptions options = Options(0);
  options.paths.push_back({"derby_rival", {Path("rival")}});
  reloader.emplace(world, options);
  EXPECT_THAT(Await().templates, ElementsAre("Knight"));
  Write("rival/Tank.yml", "Health:\n");
  EXPECT_FALSE(Await().status);
  EXPECT_THAT(Heard(), HasSubstr("[W0553]"));
  EXPECT_EQ(Speed(Spawn("Tank")), 2);
}

TEST_F(ReloadFiles, AWarningIsToldOnce) {
  Write("entities/Boat.yml", "Engine: {Power: 1}\n");
  EXPECT_THAT(Await().templates, ElementsAre("Boat"));
  EXPECT_THAT(Heard(), HasSubstr("warning"));
  Save("entities/Vehicle.yml", VehicleAt(5));
}

TEST_F(ReloadFiles, EditsMadeBeforeTheStartAreCaught) {
  const Entity tank = Spawn("Tank");
  Write("entities/Vehicle.yml", VehicleAt(5));
  reloader.emplace(world, Options(10));
  reloader->Poll();
  EXPECT_EQ(Speed(tank), 5);
}

TEST_F(ReloadFiles, TheBuildsOwnFoldersAreFoundAndChangeNothing) {
  reloader.emplace(world);
  ExpectNothingMore();
  // Its base comes from where the build had it.
  reloader.emplace(world,
                   ReloadOptions{.paths = {{"derby", {Path("entities")}}}, .settle_seconds = 0});
  EXPECT_THAT(Save("entities/Vehicle.yml", VehicleAt(5)), ElementsAre("Racer", "Tank", "Vehicle"));
}

TEST_F(ReloadFiles, AMissingFolderIsAWarning) {
  reloader.emplace(world, ReloadOptions{.paths = {{"derby", {Path("nowhere")}}}});
  EXPECT_TRUE(reloader->Poll().status);
  EXPECT_THAT(Heard(), HasSubstr("[W0552]"));
  ExpectNothingMore();
}

TEST_F(ReloadFiles, AnEditorMaySaveByRenaming) {
  const Entity tank = Spawn("Tank");
  Start(0.05);
  Write("entities/.Vehicle.yml.swp", "not YAML: [");
  Write("entities/Vehicle.yml.tmp", VehicleAt(5));
  fs::rename(Path("entities/Vehicle.yml"), Path("entities/Vehicle.yml~"));
  EXPECT_TRUE(IsIdle(Await(0.1)));
  fs::rename(Path("entities/Vehicle.yml.tmp"), Path("entities/Vehicle.yml"));
  EXPECT_THAT(Await().templates, ElementsAre("Racer", "Tank", "Vehicle"));
  EXPECT_EQ(Speed(tank), 5);
  EXPECT_EQ(Heard(), "");
}

TEST_F(ReloadFiles, AnEditorMaySaveInSteps) {
  const Entity tank = Spawn("Tank");
  world.Modify<Health>(tank)->points = 40;
  Start(0.05);
  Write("entities/Vehicle.yml", "");
  EXPECT_TRUE(IsIdle(Await(0.1)));
  // The first half is a good template, which would take the tank's health away.
  std::ofstream file(Path("entities/Vehicle.yml"));
  file << "Inherits: Chassis\nMover: {speed: 5}\n" << std::flush;
  EXPECT_TRUE(IsIdle(Await(0.1)));
  file << "Health: {most: 100, points: 100}\n";
  file.close();
  EXPECT_THAT(Await().templates, ElementsAre("Racer", "Tank", "Vehicle"));
  EXPECT_EQ(world.Get<Health>(tank)->points, 40);
  EXPECT_EQ(Heard(), "");
}

TEST_F(ReloadFiles, AFileThatStaysEmptyIsReportedInTheEnd) {
  Start(0.001);
  Write("entities/Racer.yml", "");
  EXPECT_FALSE(Await().status);
}

TEST_F(ReloadFiles, ChangesThatNothingAnnouncesAreFound) {
  Write("elsewhere/Boat.yml", "Mover: {speed: 1}\n");
  test::MakeLink(Path("elsewhere/Boat.yml"), Path("entities/Boat.yml"));
  EXPECT_THAT(Await().templates, ElementsAre("Boat"));
  EXPECT_THAT(Save("elsewhere/Boat.yml", "Mover: {speed: 11}\n"), ElementsAre("Boat"));

  fs::rename(Path("parts"), Path("old parts"));
  EXPECT_FALSE(Await().status);
  Heard();
  fs::copy(Path("old parts"), Path("parts"));
  EXPECT_THAT(Save("parts/Crate.yml", "Identifier: {name: box}\n"), ElementsAre("Crate"));
}

TEST_F(ReloadFiles, TheManualsExamplesRun) {
  int frames = 0;
  Play(world, [&] { return frames++ < 60; });
  EXPECT_NEAR(world.Time(), 1, 1e-6);
  EXPECT_EQ(Heard(), "");
  EXPECT_FALSE(Reloader(world, OnTheDevKit()).Poll().status) << "this world has no 'game'";
}

// What live instances make of an edit.

TEST_F(ReloadFiles, PlayParametersOverridesAndStateKeepTheirValues) {
  Save("entities/Refit.yml",
       "Inherits: Tank\nOverrides: [{EntityWithID: turret, Mover: {turn: 8}}]\n");
  const Entity refit = Spawn("Refit");
  const Entity played = Spawn("Tank");
  const Entity given = *world.SpawnEntityFromTemplate(
      "Tank", world.Root(), EntityPatch().Change(Mover{}, Mover{.speed = 6}));
  world.Modify<Mover>(played)->speed = 4;
  world.SetEnabled<Health>(played, false);
  Write("entities/Vehicle.yml", "Mover: {speed: 5, turn: 1}\nHealth: {most: 50, points: 50}\n");
  Save("entities/Tank.yml",
       "Inherits: Vehicle\nChildren: [{Identifier: {name: turret}, Mover: {speed: 7, turn: 2}}]\n");

  EXPECT_EQ(Speed(played), 4);
  EXPECT_EQ(world.Get<Mover>(played)->turn, 1);
  EXPECT_EQ(Speed(given), 6);
  EXPECT_EQ(world.Get<Health>(played)->most, 50);
  EXPECT_EQ(world.Get<Health>(played)->points, 100);
  EXPECT_FALSE(world.IsEnabled<Health>(played));
  EXPECT_EQ(Speed(world.Find(refit, "turret")), 7);
  EXPECT_EQ(world.Get<Mover>(world.Find(refit, "turret"))->turn, 8);
  EXPECT_EQ(world.Get<Mover>(world.Find(played, "turret"))->turn, 2);
}

TEST_F(ReloadFiles, ComponentsComeAndGoButPlaysChoicesStay) {
  Save("entities/Boat.yml", "Health:\nCache:\n");
  const Entity plain = Spawn("Boat");
  const Entity played = Spawn("Boat");
  world.Remove<Cache>(played);
  world.Add(played, Engine{99});
  world.Add<Trace>(played);
  Save("entities/Boat.yml", "Cache: {size: 2}\nEngine:\nStunned:\n");

  EXPECT_FALSE(world.Has<Health>(plain));
  EXPECT_TRUE(world.Has<Stunned>(plain));
  EXPECT_TRUE(world.Has<Mover>(plain)) << "Engine needs it";
  EXPECT_EQ(world.GetRuntimeData<Cache>(plain)->loads, "load1 reload1 ");
  EXPECT_FALSE(world.Has<Cache>(played));
  EXPECT_TRUE(world.Has<Trace>(played));
  EXPECT_EQ(world.Get<Engine>(played)->power, 99);
}

TEST_F(ReloadFiles, AnEditThatMadeTheGameThrowCanBeUndone) {
  Save("entities/Boat.yml", "Health:\n");
  const Entity boat = Spawn("Boat");
  world.Observe<Stunned>(
      {.on_attach = [](Entity, const Stunned&) { throw std::runtime_error("stunned"); }});
  Write("entities/Boat.yml", "Health:\nStunned:\n");
  EXPECT_THROW(Await(), std::runtime_error);
  EXPECT_TRUE(world.Has<Stunned>(boat));
  Save("entities/Boat.yml", "Health:\n");
  EXPECT_FALSE(world.Has<Stunned>(boat));
}

TEST_F(ReloadFiles, ChildrenComeAndGoAndReferencesFollow) {
  const Entity first = Spawn("Tank");
  const Entity second = Spawn("Tank");
  const Entity turret = world.Find(first, "turret");
  const Entity rider = world.Create(turret);
  world.Destroy(world.Find(second, "turret"));
  Save("entities/Tank.yml", R"(
Gun: {target: mast/flag}
Children:
  - Identifier: {name: mast}
    Children:
      - {Identifier: {name: flag}, Gun: {target: ../..}, Trace: , Cache: ,
         InitializerEvents: [{Ping: {note: hello}}]}
  - {Identifier: {name: turret}, Children: [{Identifier: {name: barrel}}]}
)");
  EXPECT_EQ(ChildNames(first), "mast turret ");
  EXPECT_EQ(ChildNames(second), "mast ");
  EXPECT_EQ(world.Find(first, "turret"), turret);
  world.Update(1);
  for (const Entity tank : {first, second}) {
    const Entity flag = world.Find(tank, "mast/flag");
    EXPECT_EQ(world.Get<Gun>(tank)->target, flag);
    EXPECT_EQ(world.Get<Gun>(flag)->target, tank);
    EXPECT_THAT(world.Get<Trace>(flag)->text, testing::StartsWith("hello1 a1"));
  }

  const Entity barrel = world.Find(turret, "barrel");
  ASSERT_TRUE(world.Exists(barrel));
  Save("entities/Tank.yml", "Gun:\n");
  EXPECT_FALSE(world.Exists(turret));
  EXPECT_FALSE(world.Exists(barrel));
  EXPECT_FALSE(world.Get<Gun>(first)->target);
  EXPECT_EQ(world.Parent(rider), first);
}

TEST_F(ReloadFiles, ReorderedChildrenKeepTheirHandlesAndPlaysStayPut) {
  const auto file = [](const std::string& names) {
    std::string text = "Children:\n";
    for (const char name : names) text += std::string("  - Identifier: {name: ") + name + "}\n";
    return text;
  };
  Save("entities/Row.yml", file("abcd"));
  const Entity row = Spawn("Row");
  const Entity a = world.Find(row, "a");
  const Entity d = world.Find(row, "d");
  world.Add(world.Create(row), Identifier{"rider"});
  world.SetParent(d, world.Root());
  Save("entities/Row.yml", file("dcnab"));
  EXPECT_EQ(ChildNames(row), "c n a b rider ");
  EXPECT_EQ(world.Find(row, "a"), a);
  EXPECT_EQ(world.Parent(d), world.Root());
}

TEST_F(ReloadFiles, ALevelGainsEntitiesAfterItsFirstIsGone) {
  const std::string two = "- Identifier: {name: a}\n- Identifier: {name: b}\n";
  Save("entities/Level.yml", two);
  const Entity holder = world.Create(world.Root());
  world.Destroy(*world.SpawnEntityFromTemplate("Level", holder));
  Save("entities/Level.yml", two + "- Identifier: {name: c}\n");
  EXPECT_EQ(ChildNames(holder), "b c ");
}

TEST_F(ReloadFiles, ListsMapsTextAndOneofsFollowUnlessPlayChangedThem) {
  Save("entities/Post.yml", "Gun: {bursts: [1, 2], label: old, stock: {ap: 1}, single: 3}\n");
  const Entity plain = Spawn("Post");
  const Entity played = Spawn("Post");
  world.Modify<Gun>(played)->bursts.push_back(3);
  world.Modify<Gun>(played)->mode.single = 4;
  Save("entities/Post.yml", "Gun: {bursts: [], stock: {he: 2}, spread: 0.5, shell: Crate}\n");
  const Entity fresh = Spawn("Post");
  EXPECT_TRUE(Equal(*world.Get<Gun>(plain), *world.Get<Gun>(fresh)));
  const Gun& gun = *world.Get<Gun>(played);
  EXPECT_THAT(gun.bursts, ElementsAre(1, 2, 3));
  EXPECT_EQ(gun.which_mode, derby::Components::Gun_single_tag);
  EXPECT_FALSE(gun.has_label);
  EXPECT_THAT(gun.stock, ElementsAre(testing::Pair("he", 2)));
}

TEST_F(ReloadFiles, AMultiInstanceKeepsItsStateWhenOthersComeAndGo) {
  Save("entities/Mage.yml", "Buff: [{power: 1}, {power: 2}, {power: 3}]\n");
  const Entity mage = Spawn("Mage");
  for (const int i : {0, 1, 2}) world.Modify<Buff>(mage, i)->stacks = i + 1;
  Save("entities/Mage.yml", "Buff: [{power: 2}, {power: 30}]\n");
  EXPECT_EQ(Buffs(mage), "2x2 30x3 ");
  Save("entities/Mage.yml", "Buff: [{power: 5, stacks: 9}, {power: 2}, {power: 30}]\n");
  EXPECT_EQ(Buffs(mage), "5x9 2x2 30x3 ");
  Save("entities/Mage.yml", "Buff: [{power: 6, stacks: 9}, {power: 2}, {power: 30}]\n");
  EXPECT_EQ(Buffs(mage), "6x9 2x2 30x3 ");
}

TEST_F(ReloadFiles, TheMultiInstancesThatPlayAddedOrRemovedStaySo) {
  Save("entities/Mage.yml", "Buff: [{power: 1}, {power: 2}]\n");
  const Entity added = Spawn("Mage");
  const Entity removed = Spawn("Mage");
  const Entity both = Spawn("Mage");
  for (const Entity mage : {removed, both}) world.Remove<Buff>(mage, 0);
  for (const Entity mage : {added, both}) world.Add(mage, Buff{77});
  Save("entities/Mage.yml", "Buff: [{power: 1}, {power: 20}, {power: 3}]\n");
  EXPECT_EQ(Buffs(added), "1x0 20x0 77x0 3x0 ");
  EXPECT_EQ(Buffs(removed), "20x0 3x0 ");
  EXPECT_EQ(Buffs(both), "20x0 77x0 3x0 ");
  Save("entities/Mage.yml", "Health:\n");
  EXPECT_EQ(Buffs(added), "77x0 ");
  EXPECT_FALSE(world.Has<Buff>(removed));
  EXPECT_EQ(Buffs(both), "77x0 ");
}

/// A tree of up to three levels, whose children have distinct names or none.
std::string RandomEntity(std::mt19937& random, const std::string& name, int depth) {
  const auto number = [&] { return std::to_string(random() % 3); };
  std::string text = name.empty() ? "{" : "{Identifier: {name: " + name + "}, ";
  if (random() % 2 == 0) text += "Mover: {speed: " + number() + "}, ";
  if (random() % 3 == 0) text += "Engine: {power: " + number() + "}, ";
  if (random() % 3 == 0) text += "Stunned: {}, ";
  text += "Buff: [";
  for (auto left = random() % 5; left != 0; --left) text += "{power: " + number() + "}, ";
  text += "], ";
  std::vector<std::string> names = {"a", "b", "c", "", ""};
  std::shuffle(names.begin(), names.end(), random);
  names.resize(depth < 2 ? random() % 5 : 0);
  if (random() % 2 == 0) {
    const bool down = !names.empty() && !names[0].empty();
    text += "Gun: {target: " + (down ? names[0] : ".") + ", bursts: [" + number() + "]}, ";
  }
  text += "Children: [";
  for (const std::string& child : names) text += RandomEntity(random, child, depth + 1) + ", ";
  return text + "]}";
}

TEST_F(ReloadFiles, AnUntouchedInstanceIsAlwaysTheSameAsAFreshOne) {
  std::mt19937 random(7);
  Save("entities/Tree.yml", "Health:\n");
  Spawn("Tree");
  for (int edit = 0; edit < 40; ++edit) {
    const std::string text = RandomEntity(random, "", 0);
    Write("entities/Tree.yml", text);
    ASSERT_TRUE(reloader->Poll().status) << Heard();
    World fresh({.modules = {modules::derby()}});
    Reloader(fresh, Options(0)).Poll();
    ASSERT_TRUE(fresh.SpawnEntityFromTemplate("Tree", fresh.Root()));
    ASSERT_EQ(world.Hash(), fresh.Hash()) << text;
  }
}

}  // namespace
}  // namespace warren::test
