// What each kind of change has compiled again. Every update is also compared with a whole
// compilation.

#include <fstream>

#include "authoring/mirror.h"
#include "platform/host.h"

namespace warren::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

class Recompiling : public testing::Test, public Mirror {
 protected:
  Recompiling() {
    Write("@defaults.yml", "{}");
    Write("@dependency/Base.yml", "Health: {max: 1}");
    Write("Tank.yml", "Inherits: Base\nGun: {shell: Shell}");
    Write("Heavy.yml", "Inherits: Tank");
    Write("Convoy.yml", "Children: [{Inherits: Heavy}]");
    Write("ammo/Shell.yml", "Flag:");
    Write("Rock.yml", "Flag:");
  }
  void SetUp() override { EXPECT_THAT(Update(), SizeIs(5)); }

  std::set<std::string> Save(const std::string& name, const std::string& text) {
    Write(name, text);
    return Update();
  }
  std::set<std::string> Delete(const std::string& name) {
    Remove(name);
    return Update();
  }
};

TEST_F(Recompiling, NoChangeReadsNothing) {
  EXPECT_THAT(Update(), IsEmpty());
  EXPECT_EQ(files_read, 0U);
}

TEST_F(Recompiling, AReferenceIsCheckedAgainWhenItsLastingNameComesOrGoes) {
  EXPECT_THAT(Save("Turret.yml", "Gun: {target: {named: boss}}"), ElementsAre("Turret"));
  EXPECT_THAT(Save("Rock.yml", "LastingName: {name: boss}"), ElementsAre("Rock", "Turret"));
  EXPECT_THAT(Save("Rock.yml", "LastingName: {name: boss}\nLamp:"), ElementsAre("Rock"));
  EXPECT_THAT(Delete("Rock.yml"), ElementsAre("Rock", "Turret"));
  EXPECT_THAT(Save("@dependency/Crypt.yml", "LastingName: {name: boss}"), ElementsAre("Turret"));
}

TEST_F(Recompiling, AnEditReachesHeirsThroughChainsAndChildren) {
  EXPECT_THAT(Save("Rock.yml", "Lamp:"), ElementsAre("Rock"));
  EXPECT_EQ(files_read, 2U) << "it and the defaults";
  EXPECT_THAT(Save("Heavy.yml", "Inherits: Tank\nLamp:"), ElementsAre("Convoy", "Heavy"));
  EXPECT_THAT(Save("@dependency/Base.yml", "Lamp:"), ElementsAre("Convoy", "Heavy", "Tank"));
  Save("Heavy.yml", "Inherits: Rock");
  EXPECT_THAT(Save("Tank.yml", "Lamp:"), ElementsAre("Tank"));
  EXPECT_THAT(Save("@dependency/Base.yml", "Flag:"), IsEmpty());
}

TEST_F(Recompiling, AReferenceDependsOnANameAndNotOnWhatItHolds) {
  EXPECT_THAT(Save("ammo/Shell.yml", "Lamp:"), ElementsAre("ammo/Shell"));
  EXPECT_THAT(Save("Tree.yml", "Lamp:"), ElementsAre("Tree"));
  EXPECT_THAT(Save("Rock.yml", "name: Shell"), ElementsAre("Convoy", "Heavy", "Rock", "Tank"));
  EXPECT_THAT(Delete("Rock.yml"), ElementsAre("Convoy", "Heavy", "Rock", "Tank"));
  EXPECT_THAT(Delete("ammo"), ElementsAre("Convoy", "Heavy", "Tank", "ammo/Shell"));
  EXPECT_FALSE(compiler->Faults());
}

TEST_F(Recompiling, AFileThatShadowsABaseTakesItsHeirs) {
  EXPECT_THAT(Save("Base.yml", "Inherits: Base\nLamp:"),
              ElementsAre("Base", "Convoy", "Heavy", "Tank"));
  EXPECT_THAT(Delete("Base.yml"), ElementsAre("Base", "Convoy", "Heavy", "Tank"));
}

TEST_F(Recompiling, AFaultElsewhereStaysWithoutBeingCompiledAgain) {
  Save("Tank.yml", "Health: {mix: 1, Regen: 0}");
  EXPECT_THAT(Save("Rock.yml", "Lamp:"), ElementsAre("Rock"));
  EXPECT_THAT(compiler->Faults().Diagnostics(), SizeIs(2));
  EXPECT_THAT(compiler->Faults({}).Diagnostics(), SizeIs(1));
  EXPECT_THAT(Save("Light.yml", "Inherits: Tank"), ElementsAre("Light"));
  EXPECT_THAT(Save("Tank.yml", "Health:"), ElementsAre("Convoy", "Heavy", "Light", "Tank"));
  EXPECT_TRUE(compiler->Faults());
}

TEST_F(Recompiling, AFaultThatHeirsCauseInABaseNamesTheFirstOfThem) {
  Save("Rock.yml", "Gun: {target: top}\nChildren: [{Identifier: {name: top}}]");
  for (const char* name : {"B.yml", "C.yml", "A.yml"})
    Save(name, "Inherits: Rock\nRemoveChildren: top");
  for (const char* name : {"A.yml", "B.yml", "C.yml"}) Save(name, "Flag:");
  EXPECT_TRUE(compiler->Faults());
}

TEST_F(Recompiling, ACircleIsReportedWhereAWholeCompilationEntersIt) {
  Write("Yin.yml", "Inherits: Yang");
  Save("Yang.yml", "Inherits: Yin");
  for (const char* text : {"Inherits: Yin", "Inherits: Yang", "Inherits: Yin", "Flag:"})
    Save("A.yml", text);
}

TEST_F(Recompiling, ASuggestionFollowsTheNamesThatThereAre) {
  Save("Rock.yml", "Inherits: Bouldr");
  EXPECT_THAT(Save("Boulder.yml", "Flag:"), ElementsAre("Boulder", "Rock"));
}

TEST_F(Recompiling, ABaseThatWasEditedUnannouncedTakesItsOtherHeirsAlong) {
  Save("Light.yml", "Inherits: Tank");
  shop.Write("Tank.yml", "Lamp:");
  EXPECT_THAT(Save("Light.yml", "Inherits: Tank\nFlag:"),
              ElementsAre("Convoy", "Heavy", "Light", "Tank"));
}

TEST_F(Recompiling, TheDefaultsReachEveryTemplate) {
  EXPECT_THAT(Save("@defaults.yml", "Gun: {shell: Rock}"), SizeIs(5));
  EXPECT_THAT(Save("Rock.yml", "Lamp:"), ElementsAre("Rock"));
  EXPECT_THAT(Delete("Rock.yml"), SizeIs(5));
}

TEST_F(Recompiling, TheEndOfALongChainHasTheSameBytesAlone) {
  for (int i = 1; i <= 40; ++i) {
    Write("L" + std::to_string(i) + ".yml",
          "Inherits: " + (i == 1 ? "Base" : "L" + std::to_string(i - 1)) +
              "\nHealth: {max: " + std::to_string(i) + "}");
  }
  Update();
  EXPECT_THAT(Save("L40.yml", "Inherits: L39\nHealth: {max: 7}"), ElementsAre("L40"));
}

TEST_F(Recompiling, SuggestionsRunOutWhereTheyWouldInAWholeCompilation) {
  // Each unknown name is compared with 1,100 others.
  std::string children = "Children:\n";
  for (int i = 0; i < 1100; ++i) Write("many/" + std::to_string(i) + ".yml", "Flag:");
  for (int i = 0; i < 950; ++i) children += "- Inherits: " + std::string(30, 'x') + "\n";
  Save("Zoo.yml", "Inherits: Rok");
  Save("Army.yml", children);
  EXPECT_THAT(compiler->Faults().ToString(), Not(testing::HasSubstr("did you mean 'Rock'")));
  Delete("Army.yml");
  EXPECT_THAT(compiler->Faults().ToString(), testing::HasSubstr("did you mean 'Rock'"));
}

class Reimporting : public testing::Test, public Mirror {
 protected:
  void SetUp() override {
    if (!WARREN_READS_GLTF) GTEST_SKIP() << "nlohmann_json is absent";
    Write("@tools/rig.sh", script_);
    NeedPosixShell();
    shop.options.importers = {{"rig", "cd \"" + shop.Path("@tools") + "\" && sh rig.sh"}};
    shop.options.model_folders = {shop.Path("@first"), shop.Path("@models")};
    Write("@first/unused.rig", "");
    Write("@models/mast.rig", ModelWith("pole"));
    Write("@models/oar.rig", ModelWith("blade"));
    Write("Ship.yml", "Model: {name: mast.rig}");
    Write("Yacht.yml", "Model: {name: mast.rig}");
    Write("Boat.yml", "Model: {name: oar.rig}");
    EXPECT_EQ(Runs(), "oar.rig mast.rig ");
  }

  /// Updates, and gives the models that were imported for it.
  std::string Runs() {
    std::filesystem::remove(shop.Path("@runs"));
    compiled_ = UpdateOnly();
    std::string runs;
    std::ifstream log(shop.Path("@runs"));
    for (std::string line; std::getline(log, line);) runs += line + " ";
    EXPECT_THAT(Update(), IsEmpty());
    return runs;
  }

  std::string script_ = R"(basename "$1" >>../runs; cp "$1" "$2")";
  std::set<std::string> compiled_;
};

TEST_F(Reimporting, EditingATemplateRunsNoImporter) {
  for (const char* text : {"Model: {name: mast.rig}\nFlag:", "[", "Model: {name: oar.rig}"}) {
    Write("Ship.yml", text);
    EXPECT_EQ(Runs(), "");
    EXPECT_THAT(compiled_, ElementsAre("Ship"));
  }
}

TEST_F(Reimporting, ASharedModelIsImportedOnceWhenItOrItsBufferChanges) {
  for (const char* name : {"@models/mast.rig", "@models/mast.bin", "@first/mast.rig"}) {
    Write(name, ModelWith("spar"));
    EXPECT_EQ(Runs(), "mast.rig ") << name;
    EXPECT_THAT(compiled_, ElementsAre("Ship", "Yacht"));
  }
  Write("@models/mast.rig", "It is shadowed now.");
  Write("@first/unused.rig", "So is this.");
  EXPECT_EQ(Runs(), "");
  EXPECT_THAT(compiled_, IsEmpty());
}

TEST_F(Reimporting, AnEditedImporterRunsForAllItsModels) {
  Write("@tools/rig.sh", script_ + "\n");
  EXPECT_EQ(Runs(), "oar.rig mast.rig ");
}

TEST_F(Reimporting, AMissingModelIsImportedWhenItComes) {
  Remove("@models/oar.rig");
  EXPECT_EQ(Runs(), "");
  EXPECT_FALSE(compiler->Faults());
  Write("@models/oar.rig", ModelWith("blade"));
  EXPECT_EQ(Runs(), "oar.rig ");
  EXPECT_TRUE(compiler->Faults());
}

}  // namespace
}  // namespace warren::test
