// Following the files of templates.

#include <algorithm>
#include <functional>
#include <random>
#include <stdexcept>

#include "reload/reload_files.h"

namespace warren::test {
namespace {

#include "examples.inc"
#include "platform/host.h"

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

}  // namespace
}  // namespace warren::test
