// Which files a reloader follows.

#include "platform/host.h"
#include "reload/studio.h"

namespace warren::test {
namespace {

/// Follows folders that start empty, for a copy of the module that can be given other importers.
class ReloadInputs : public Studio {
 protected:
  void Follow(const std::string& importer_command = "false") {
    if (importer_command.starts_with("sh ")) NeedPosixShell();
    importer_ = "rig=cd '" + folder.string() + "' && " + importer_command;
    importer_view_ = importer_;
    info_.sources.importers = {&importer_view_, 1};
    own_world_.emplace(WorldOptions{
        .modules = {Module(info_)},
        .on_diagnostic = [this](const Diagnostic& fault) { heard += fault.ToString() + "\n"; }});
    fs::copy(fs::path(RELOAD_SOURCE_DIR) / "entities", folder / "entities");
    reloader.emplace(*own_world_,
                     ReloadOptions{.paths = {{"derby", {Path("entities")}, {}, {Path("models")}},
                                             {"derby_parts", {}, Path("base.yml")}},
                                   .settle_seconds = 0});
    ExpectNothingMore();
  }
  void SetUp() override { Write("base.yml", "{}"); }
  void TearDown() override { reloader.reset(); }

  std::vector<std::string> Save(const std::string& name, const std::string& text) {
    Write(name, text);
    return Await().templates;
  }
  std::string FaultsAfterSaving(const std::string& name, const std::string& text) {
    Save(name, text);
    return Heard();
  }

 private:
  detail::ModuleInfo info_ = detail::InfoOf(modules::derby());
  std::string importer_;
  std::string_view importer_view_;
  std::optional<World> own_world_;
};

TEST_F(ReloadInputs, AnExtensionMayBeInAnyCase) {
  Follow();
  EXPECT_THAT(Save("entities/Upper.YML", "Mover: {speed: 1}"), ElementsAre("Upper"));
  EXPECT_THAT(Save("entities/Upper.YML", "Mover: {speed: 22}"), ElementsAre("Upper"));
}

TEST_F(ReloadInputs, ALinkedFolderIsFollowedWhereverItComesToLead) {
  Follow();
  Write("first/Boat.yml", "Mover: {speed: 1}");
  Write("second/Boat.yml", "Mover: {speed: 2}");
  test::MakeLink("../first", Path("entities/pack"));
  EXPECT_THAT(Await().templates, ElementsAre("pack/Boat"));
  EXPECT_THAT(Save("first/Boat.yml", "Mover: {speed: 33}"), ElementsAre("pack/Boat"));
  EXPECT_THAT(Save("first/deep/Raft.yml", "Mover:"), ElementsAre("pack/deep/Raft"));

  fs::remove(Path("entities/pack"));
  test::MakeLink("../second", Path("entities/pack"));
  EXPECT_THAT(Await().templates, ElementsAre("pack/Boat"));

  test::MakeLink("../third", Path("entities/later"));
  EXPECT_FALSE(Await().status);
  EXPECT_THAT(Heard(), HasSubstr("the link later leads nowhere"));
  ExpectNothingMore();
  EXPECT_THAT(Save("third/Jet.yml", "Mover:"), ElementsAre("later/Jet"));
}

TEST_F(ReloadInputs, ADependencysDefaultsFileIsFollowed) {
  Follow();
  EXPECT_THAT(Save("entities/Mage.yml", "Buff:"), ElementsAre("Mage"));
  EXPECT_THAT(Save("base.yml", "Buff: {power: 77}"), ElementsAre("Mage"));
}

TEST_F(ReloadInputs, AnImportersScriptAndWhatItImportsAreFollowed) {
  Write("models/mast.rig", "");
  Write("tools/rig.sh", "echo first");
  Follow("sh tools/rig.sh");
  EXPECT_THAT(FaultsAfterSaving("entities/Ship.yml", "Model: {name: mast.rig}"),
              HasSubstr("said 'first'"));
  Write("tools/helper.sh", "echo second");
  EXPECT_THAT(FaultsAfterSaving("tools/rig.sh", ". tools/helper.sh"), HasSubstr("said 'second'"));
  EXPECT_THAT(FaultsAfterSaving("tools/helper.sh", "echo third"), HasSubstr("said 'third'"));
  ExpectNothingMore();
}

TEST_F(ReloadInputs, AnImporterThatWritesAFileThatItNamesComesToRest) {
  Write("models/mast.rig", "");
  Write("rig.sh", "echo ran >>$1");
  Write("rig.log", "");
  Follow("sh rig.sh rig.log");
  Save("entities/Ship.yml", "Model: {name: mast.rig}");
  for (int i = 0; i < 20; ++i) reloader->Poll();
  EXPECT_EQ(ReadAll(Path("rig.log")), "ran\nran\n");
}

TEST_F(ReloadInputs, AnImporterRunsOnlyForAModelThatChanged) {
  if (RELOAD_READS_GLTF == 0) GTEST_SKIP() << "nlohmann_json was not found";
  std::string model = ReadAll(RELOAD_SOURCE_DIR "/models/mast.gltf");
  Write("models/mast.rig", model);
  Write("models/oar.rig", model);
  Write("rig.sh", R"(basename "$1" >>runs; cp "$1" "$2")");
  Follow("sh rig.sh");
  Save("entities/Ship.yml", "Model: {name: mast.rig}");
  Save("entities/Boat.yml", "Model: {name: oar.rig}");
  Save("entities/Yacht.yml", "Model: {name: mast.rig}");
  Save("entities/Ship.yml", "Model: {name: mast.rig}\nMover:");
  Save("entities/new/Raft.yml", "Mover:");
  EXPECT_EQ(ReadAll(Path("runs")), "mast.rig\noar.rig\n");
  EXPECT_THAT(Save("models/mast.rig", model.replace(model.find('4'), 1, "8")),
              ElementsAre("Ship", "Yacht"));
  Write("models/oar.bin", "");
  ExpectNothingMore();
  EXPECT_EQ(ReadAll(Path("runs")), "mast.rig\noar.rig\nmast.rig\noar.rig\n");
}

TEST_F(ReloadInputs, AnEditDuringACompilationIsAppliedTogetherWithIt) {
  if (RELOAD_READS_GLTF == 0) GTEST_SKIP() << "nlohmann_json was not found";
  Write("models/mast.rig", ReadAll(RELOAD_SOURCE_DIR "/models/mast.gltf"));
  Write("rig.sh", R"(echo 'Mover: {speed: 77}' >entities/Vehicle.yml; cp "$1" "$2")");
  Follow("sh rig.sh");
  EXPECT_THAT(Save("entities/Ship.yml", "Inherits: Vehicle\nModel: {name: mast.rig}"),
              ElementsAre("Racer", "Ship", "Tank", "Vehicle"));
  ExpectNothingMore();
}

TEST_F(ReloadInputs, AFileThatIsSkippedIsWarnedOfAtTheNextEdit) {
  Follow();
  Write("entities/Boat.txt", "Mover:");
  ExpectNothingMore();
  EXPECT_THAT(FaultsAfterSaving("entities/Raft.yml", "Mover:"), HasSubstr("Boat.txt"));
  EXPECT_EQ(FaultsAfterSaving("entities/Raft.yml", "Health:"), "");
}

#if defined(__linux__)
TEST_F(ReloadInputs, EditsWhoseAnnouncementsWereLostAreFoundAtOnce) {
  const int queue = std::stoi(ReadAll("/proc/sys/fs/inotify/max_queued_events"));
  if (queue > 100'000) GTEST_SKIP() << "the queue of events is too long to fill";
  Follow();
  for (int i = 0; i < 100; ++i) Write("entities/" + std::to_string(i) + ".yml", "Mover:");
  Await();
  std::ofstream files[] = {std::ofstream(Path("entities/.a")), std::ofstream(Path("entities/.b"))};
  for (int i = 0; i <= queue; ++i) files[i % 2] << '.' << std::flush;
  Write("entities/77.yml", "Health:\n");
  Write("entities/new/Raft.yml", "Mover:");
  EXPECT_THAT(reloader->Poll().templates, ElementsAre("77", "new/Raft"));
}
#endif

}  // namespace
}  // namespace warren::test
