// Saves that the first version of a game wrote, in the second.

#include <limits>

#include "core/kit.h"
#include "generator/workspace.h"
#include "platform/pattern.h"
#include "saga.warren.h"
#include "saga2.module.h"
#include "warren/save.h"

namespace saga::Components {
namespace {

using kit::Codes;
using testing::ElementsAre;
using testing::HasSubstr;
using warren::Diff;
using warren::Entity;
using warren::Equal;
using warren::GetField;
using warren::SetField;
using warren::test::SourcePath;

class Evolution : public kit::WorldTest {
 public:
  Evolution() : WorldTest(warren::modules::saga2()) {
    EXPECT_EQ(folder.Run({WARREN_SAGA1, "write", "snapshot.save", "delta.save"}).err, "");
  }

  /// What both kinds of save must give.
  void ExpectTheSaga(const std::string& path) {
    SCOPED_TRACE(path);
    const warren::Status loaded = warren::Load(world, path);
    ASSERT_TRUE(loaded) << loaded.ToString();
    for (const char* warning :
         {"Curse; its 2 values are kept", "Pet; its 1 value is", "Omen", "W0504",
          "entity 1: saga.Components.Numbers.real must be at most 1", "Numbers.mood is given 2"}) {
      EXPECT_THAT(loaded.ToString(), HasSubstr(warning));
    }
    hero = world.Find(root, "hero");
    const Entity rat = kit::ChildrenOf(world, root).at(1);
    EXPECT_EQ(world.Time(), 2);
    EXPECT_EQ(world.Get<Stats>(hero)->magic, 1);
    EXPECT_EQ(world.Get<Wallet>(hero)->coins, 30U);
    EXPECT_EQ(world.Find(hero, "torch"), Entity());
    EXPECT_EQ(world.Get<Stats>(rat)->hp, 2);
    EXPECT_EQ(world.Get<Stats>(rat)->magic, 5);
    EXPECT_FALSE(world.IsEnabled<Stats>(rat));
    EXPECT_EQ(world.Get<Bond>(rat)->closest.with, hero);
    EXPECT_EQ(world.Get<Bond>(rat)->named.at("self"), rat);
    EXPECT_EQ(world.Get<Numbers>(root)->real, 2.5);
    EXPECT_EQ(world.Get<Numbers>(root)->mood, 2);
    EXPECT_EQ(world.Get<Wound>(rat)->depth, 4);
    // A wound needs both: the first since the save, and the second already when play removed it.
    EXPECT_TRUE(world.Has<Armour>(rat));
    EXPECT_FALSE(world.Has<Wallet>(rat));
    EXPECT_THAT(*warren::SaveToMemory(world), HasSubstr("Components.Present"));
    world.Update(1.5F);
    EXPECT_FALSE(world.Has<Wound>(rat));
  }

  /// The files in data/ are never written again: every later Warren must open them.
  std::vector<std::string> EveryVersionOf(const std::string& kind) const {
    const std::string data = SourcePath("tests/save/data").string();
    return {folder.Path(kind + ".save"), data + "/version1-" + kind + ".save",
            data + "/version2-" + kind + ".save"};
  }

  warren::test::Outcome Warren(std::vector<std::string> words, const char* version = "saga1") {
    words.insert(words.end(), {"--proto", (SourcePath("tests/save") / version).string()});
    return folder.Warren(words);
  }

  warren::test::Workspace folder;
  Entity hero;
};

TEST_F(Evolution, ASnapshotKeepsItsValuesAndNewFieldsHaveTheirDefaults) {
  for (const std::string& path : EveryVersionOf("snapshot")) {
    ExpectTheSaga(path);
    EXPECT_TRUE(Equal(*world.Get<Stats>(hero), Stats{"Squire", 4, 1, 20}));
    EXPECT_FALSE(world.Has<Armour>(hero));
    EXPECT_TRUE(world.Find(hero, "cloak"));
  }
}

TEST_F(Evolution, ADeltaFollowsTheNewTemplate) {
  for (const std::string& path : EveryVersionOf("delta")) {
    ExpectTheSaga(path);
    EXPECT_TRUE(Equal(*world.Get<Stats>(hero), Stats{"Knight", 8, 1, 25}));
    EXPECT_EQ(world.Get<Armour>(hero)->rating, 6);
    EXPECT_EQ(world.Get<Bond>(world.Find(hero, "sword"))->closest.with, hero);
    EXPECT_FALSE(world.Find(hero, "cloak"));
  }
}

TEST_F(Evolution, AChildThatItsTemplateDroppedIsKeptForItsUnknownData) {
  ASSERT_TRUE(
      world.AddTemplate(warren::EntityPatch(warren::Identifier{"hero"}).ToTemplate("Hero")));
  ASSERT_TRUE(warren::Load(world, folder.Path("delta.save")));
  EXPECT_FALSE(world.Find(root, "hero/cloak"));
  EXPECT_TRUE(world.Find(root, "hero/hound"));
  EXPECT_THAT(*warren::SaveToMemory(world), HasSubstr("woof"));
}

TEST_F(Evolution, UnknownTypesAreWrittenBackWithTheirReferencesRenumbered) {
  for (const bool snapshot : {false, true}) {
    ASSERT_TRUE(warren::Load(world, folder.Path(snapshot ? "snapshot.save" : "delta.save")));
    world.SetParent(world.Find(root, "hero"), Make(root, warren::Identifier{"inn"}));
    ASSERT_TRUE(warren::Save(world, folder.Path("second.save"), {.snapshot = snapshot}));
    const warren::test::Outcome back =
        folder.Run({WARREN_SAGA1, "again", "second.save", "back.save"});
    ASSERT_EQ(back.status, 0) << back.err;
    const std::string text = Warren({"dump", "back.save"}).out;
    EXPECT_THAT(text, HasSubstr("Pet: {owner: /inn/hero, prey: /_, sound: woof}"));
    EXPECT_THAT(text, HasSubstr("- {power: 1, ~expiry: 11.5}"));
    EXPECT_THAT(text, HasSubstr("- {power: 2}"));
    EXPECT_THAT(text, HasSubstr("value: {about: /_}"));
    EXPECT_THAT(text, testing::Not(HasSubstr("Stigma"))) << "play removed it";
  }
}

TEST_F(Evolution, ARemovedFieldOfAnyVersionIsKept) {
  for (const std::string& path : EveryVersionOf("delta")) {
    ASSERT_TRUE(warren::Load(world, path));
    ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
    EXPECT_THAT(LoadFromMemory(world, *SaveToMemory(world)).ToString(),
                HasSubstr("Stats has no field 4"))
        << path;
  }
}

TEST_F(Evolution, AValueThatNoLongerFitsIsAnErrorThatNamesIt) {
  const auto dump_with = [&](const std::string& from, const std::string& to) {
    folder.CopyIn(SourcePath("tests/save/saga1"), "proto");
    std::string schema = folder.Read("proto/saga.proto");
    folder.Write("proto/saga.proto", schema.replace(schema.find(from), from.size(), to));
    const warren::test::Outcome outcome = folder.Warren({"dump", "snapshot.save"});
    std::filesystem::remove_all(folder.Path("proto"));
    EXPECT_EQ(outcome.status, 1);
    return outcome.err;
  };
  EXPECT_THAT(dump_with("int32 small", "uint32 small"),
              HasSubstr("snapshot.save: error: entity 1: saga.Components.Numbers.small is an"));
  EXPECT_THAT(dump_with("uint32 coins", "string coins"), HasSubstr("W0508"));
  EXPECT_THAT(dump_with("option (warren.message).multi = true;", ""), HasSubstr("W0502"));
}

TEST_F(Evolution, EveryKindOfValueSurvives) {
  const Numbers extremes = {true,
                            INT32_MIN,
                            INT64_MIN,
                            255,
                            UINT64_MAX,
                            INT32_MIN,
                            -2,
                            -std::numeric_limits<double>::infinity(),
                            {-0.0F, std::numeric_limits<float>::quiet_NaN(), 1e-45F},
                            Mood_ANGRY,
                            {},
                            {1, 2, 3}};
  Numbers wordy = extremes;
  ASSERT_TRUE(SetField(wordy, "word", std::string(199, 'w')));
  Bond bare = {.luck = {}};
  ASSERT_TRUE(SetField(bare, "age", std::int64_t{3}) && SetField(bare, "words", std::string()));
  Make(Make(root, extremes), wordy, bare);
  for (const bool snapshot : {false, true}) {
    ASSERT_THAT(Codes(LoadFromMemory(world, *SaveToMemory(world, {.snapshot = snapshot}))),
                ElementsAre());
    const Entity first = kit::ChildrenOf(world, root).at(0);
    const Entity second = kit::ChildrenOf(world, first).at(0);
    EXPECT_TRUE(Equal(*world.Get<Numbers>(first), extremes));
    EXPECT_TRUE(Equal(*world.Get<Numbers>(second), wordy));
    EXPECT_TRUE(Equal(*world.Get<Bond>(second), bare));
  }
  EXPECT_THAT(*SaveToMemory(world), HasSubstr(Diff({}, wordy, {.skip_transient = true}).bytes));
}

TEST_F(Evolution, TextThatCppMadeTooLongIsKeptAndANeededTransientComesBack) {
  const Roster roster = {{"much too long", std::string(2, '\0')}};
  world.Modify<Cache>(Make(root, roster))->size = 1;
  const warren::Status loaded = LoadFromMemory(world, *SaveToMemory(world, {.snapshot = true}));
  EXPECT_TRUE(loaded);
  EXPECT_THAT(Codes(loaded), ElementsAre("W0304", "W0304"));
  const Entity entity = kit::ChildrenOf(world, root).at(0);
  EXPECT_TRUE(Equal(*world.Get<Roster>(entity), roster));
  EXPECT_EQ(world.Get<Cache>(entity)->size, 8);
}

TEST_F(Evolution, EachCopyOfASubtreeRefersWithinItself) {
  const Entity one = *world.SpawnEntityFromTemplate("Hero", root);
  const Entity sword = world.Find(one, "sword");
  world.Add(one, Bond{.closest = {sword, 1}, .others = {{one, 2}, {sword, 3}, {root, 4}}});
  ASSERT_TRUE(SetField(*world.Modify<Bond>(sword), "sworn.with", world.Find(one, "torch")));
  for (const bool snapshot : {false, true}) {
    const std::string bytes = *SaveToMemory(world, {.snapshot = snapshot, .subtree = one});
    for (const Entity copy : {*LoadFromMemory(world, bytes), *LoadFromMemory(world, bytes)}) {
      const Entity own = world.Find(copy, "sword");
      EXPECT_TRUE(Equal(*world.Get<Bond>(copy),
                        Bond{.closest = {own, 1}, .others = {{copy, 2}, {own, 3}, {{}, 4}}}));
      EXPECT_EQ(world.Get<Bond>(own)->closest.with, copy);
      EXPECT_EQ(std::get<Entity>(*GetField(*world.Get<Bond>(own), "sworn.with")),
                world.Find(copy, "torch"));
    }
  }
}

TEST_F(Evolution, DumpAndDiffNeedOnlyTheSchema) {
  warren::test::ExpectGolden("saves/dump.yml", Warren({"dump", "delta.save"}).out);
  const warren::test::Outcome same = Warren({"diff", "delta.save", "snapshot.save"});
  EXPECT_EQ(same.out + same.err, "");
  EXPECT_EQ(same.status, 0);

  ExpectTheSaga(folder.Path("delta.save"));
  ASSERT_TRUE(warren::Save(world, folder.Path("later.save")));
  const warren::test::Outcome differ = Warren({"diff", "snapshot.save", "later.save"}, "saga2");
  warren::test::ExpectGolden("saves/diff.txt", differ.out);
  EXPECT_EQ(differ.status, 1);
}

TEST_F(Evolution, ProtocReadsASaveByItsDeclaredFormat) {
  const warren::test::Outcome decoded = folder.Run(
      {"sh", "-c",
       R"("$0" -I "$1" --decode=warren.formats.SaveFile warren/formats/save.proto <delta.save)",
       warren::test::ProtocPath(), SourcePath("proto").string()});
  EXPECT_EQ(decoded.err, "");
  for (const char* part : {"delta: true", "name: \"Hero\"", "stage: LINGERING", "disabled: true"}) {
    EXPECT_THAT(decoded.out, HasSubstr(part));
  }
  EXPECT_THAT(decoded.out, testing::Not(warren::test::HasPattern("\n *[0-9]+(:| \\{)")));
}

}  // namespace
}  // namespace saga::Components
