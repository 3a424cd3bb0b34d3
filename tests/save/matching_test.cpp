// Which entity of a patched template is which, in a load and in a live reload.

#include "save/game_build.h"

namespace warren::test {
namespace {

using testing::HasSubstr;

constexpr const char* kCoins = R"(
  message Coin { required float x = 1; required int32 worth = 2; optional string note = 3; }
  message Door { required int32 lock = 1; }
  message Hero { required warren.Vector3f at = 1; })";

std::string Coins(std::initializer_list<const char*> coins, const std::string& name = {}) {
  std::string level = "Identifier: {name: room}\nChildren:\n";
  for (const char* fields : coins) {
    level += std::string("- Coin: {") + fields + "}\n";
    if (!name.empty()) level += "  Identifier: {name: " + name + "}\n";
  }
  return level;
}

class Patched : public testing::TestWithParam<bool> {
 public:
  void Start(const std::string& level) {
    game.world->AddTemplate(game.Compile(level));
    game.Spawn();
  }
  Entity Room() const { return *game.world->Children(game.Root()).begin(); }
  Entity Child(int index) const { return *std::next(game.world->Children(Room()).begin(), index); }
  std::string Each(const std::string& path) const { return game.OfChildren(Room(), path); }

  /// Returns what a load says.
  std::string Patch(const std::string& level) {
    if (GetParam()) return game.world->ReloadTemplates({game.Compile(level)}).ToString();
    const std::string bytes = game.Save();
    game.world->AddTemplate(game.Compile(level));
    return game.Load(bytes);
  }
  void ExpectGuess(const std::string& said, const std::string& guess) {
    EXPECT_THAT(said, GetParam() ? testing::Matcher<std::string>("")
                                 : testing::AllOf(HasSubstr(guess), HasSubstr("W0507")));
  }

  GameBuild game{kCoins};
};
INSTANTIATE_TEST_SUITE_P(By, Patched, testing::Bool(),
                         [](const auto& by) { return by.param ? "Reload" : "Load"; });

TEST_P(Patched, ATakenCoinStaysTakenWhenAnotherIsInserted) {
  for (const std::string name : {"", "coin"}) {
    Start(Coins({"x: 10", "x: 20", "x: 30"}, name));
    game.world->Destroy(Child(0));
    game.Set(Child(0), "Coin.note", std::string("seen"));
    EXPECT_EQ(Patch(Coins({"x: 5", "x: 10", "x: 20", "x: 30"}, name)), "");
    EXPECT_EQ(Each("Coin.x"), "5 20 30");
    EXPECT_EQ(game.Get(Child(1), "Coin.note"), "seen");
    game.world->Destroy(Room());
  }
}

TEST_P(Patched, CoinsThatAreReorderedOrRemovedAreKnownByTheirContent) {
  Start(Coins({"x: 10", "x: 20", "x: 30", "x: 40"}));
  game.world->Destroy(Child(2));
  EXPECT_EQ(Patch(Coins({"x: 40", "x: 30", "x: 20"})), "");
  EXPECT_EQ(Each("Coin.x"), "40 20");
}

TEST_P(Patched, AnEditedCoinIsTheSameOne) {
  Start(Coins({"x: 10", "x: 20", "x: 30"}));
  game.world->Destroy(Child(0));
  game.Set(Child(0), "Coin.worth", std::int64_t{7});
  EXPECT_EQ(Patch(Coins({"x: 11", "x: 21", "x: 31"})), "");
  EXPECT_EQ(Each("Coin.x"), "21 31");
  EXPECT_EQ(Each("Coin.worth"), "7 0");
}

TEST_P(Patched, AnEditBesideAnInsertionGoesByLikeness) {
  Start(Coins({"x: 10, worth: 1", "x: 20, worth: 2"}));
  game.world->Destroy(Child(0));
  ExpectGuess(Patch(Coins({"x: 99, worth: 9", "x: 12, worth: 1", "x: 20, worth: 2"})),
              "'room/#1' is now 'room/#2'");
  EXPECT_EQ(Each("Coin.x"), "99 20");
}

TEST_P(Patched, ADeletionAndAnInsertionDoNotShiftEditedCoins) {
  Start(Coins({"x: 10", "x: 20", "x: 30"}));
  game.world->Destroy(Child(1));
  ExpectGuess(Patch(Coins({"x: 20, worth: 1", "x: 30, worth: 1", "x: 99, worth: 1"})), "#2");
  EXPECT_EQ(Each("Coin.x"), "30 99");
}

TEST_P(Patched, ARenamedParentIsKnownByMostOfItsChildren) {
  const std::string coins = "Children: [{Coin: {x: 1}}, {Coin: {x: 2}}";
  Start("Children: [{Identifier: {name: cave}, " + coins + "]}]");
  game.world->Destroy(*game.world->Children(Child(0)).begin());
  ExpectGuess(Patch("Children: [{Identifier: {name: cavern}, " + coins + ", {Coin: {x: 3}}]}]"),
              "cavern");
  EXPECT_EQ(Each("Identifier.name") + " " + game.OfChildren(Child(0), "Coin.x"), "cavern 2 3");
}

TEST_P(Patched, ManyThatAreRenamedAndMovedTogetherAreTheSame) {
  Start(Coins({"x: 1", "x: 5", "x: 6", "x: 9"}, "coin"));
  game.world->Destroy(Child(1));
  ExpectGuess(Patch(Coins({"x: 21", "x: 25", "x: 26", "x: 29"}, "gem")), "gem");
  EXPECT_EQ(Each("Coin.x"), "21 26 29");
}

TEST_P(Patched, ARenamedChildThatWasDestroyedStaysAway) {
  const auto level = [](const std::string& name) {
    return "Children: [{Identifier: {name: " + name +
           "}, Door: {lock: 3}}, {Identifier: {name: wall}}]";
  };
  Start(level("door"));
  game.world->Destroy(Child(0));
  ExpectGuess(Patch(level("gate")), "door' is now '#1/gate'");
  EXPECT_EQ(Each("Identifier.name"), "wall");
}

TEST_P(Patched, AChildWithAnotherNameAndOtherContentIsNew) {
  Start("Children: [{Identifier: {name: door}, Door: {lock: 3}}]");
  game.world->Destroy(Child(0));
  EXPECT_EQ(Patch("Children: [{Identifier: {name: chest}, Coin: {}}]"), "");
  EXPECT_EQ(Each("Identifier.name"), "chest");
}

TEST_P(Patched, AStatedRenameIsNoGuessAndCountsOnce) {
  Start("Children: [{Identifier: {name: door}, Door: {lock: 3}}]");
  game.Set(Child(0), "Door.lock", std::int64_t{0});
  const std::string level = R"(Children:
    - {Identifier: {name: door}, Door: {lock: 3}}
    - {Identifier: {name: gate}, RenamedFrom: [hatch, door], Door: {lock: 8}, Coin: {}})";
  for (const std::string edit : {"", "\n    - {}"}) {
    EXPECT_EQ(Patch(level + edit), "");
    EXPECT_EQ(game.Get(game.world->Find(Room(), "gate"), "Door.lock"), "0");
    EXPECT_EQ(game.Get(game.world->Find(Room(), "door"), "Door.lock"), "3");
  }
}

TEST_P(Patched, AChildThatMovesToAnotherParentIsTheSameOne) {
  Start("Children: [{Identifier: {name: door}, Door: {lock: 3}}, {Identifier: {name: wing}}]");
  game.Set(Child(0), "Door.lock", std::int64_t{0});
  ExpectGuess(Patch("Children: [{Identifier: {name: wing}, Children: [{Identifier: {name: door}, "
                    "Door: {lock: 3}}]}]"),
              "wing/door");
  EXPECT_EQ(Each("Identifier.name"), "wing");
  EXPECT_EQ(game.OfChildren(Child(0), "Door.lock"), "0");
}

TEST_P(Patched, AVectorIsOneValue) {
  Start("Hero: {at: [0, 0, 0]}");
  game.Set(Room(), "Hero.at.x", 77.0);
  EXPECT_EQ(Patch("Hero: {at: [0, 0, 50]}"), "");
  EXPECT_EQ(game.Get(Room(), "Hero.at.x") + " " + game.Get(Room(), "Hero.at.z"), "77 0");
}

TEST(Matching, OnlyAnEntityThatATemplateCreatesCanBeRenamed) {
  const GameBuild game(kCoins);
  game.folder.Write("templates/Edit.yml", "~Merge:\nRenamedFrom: door\n");
  EXPECT_THAT(game.folder.Warren({"check"}).err, testing::ContainsRegex("Edit.yml:2:.*W0217"));
}

TEST(Matching, ASnapshotsEntitiesAreKnownAgainAfterAPatch) {
  GameBuild first(kCoins, Coins({"x: 10", "x: 20"}));
  first.Spawn();
  GameBuild second(kCoins, Coins({"x: 5", "x: 10", "x: 20"}));
  EXPECT_EQ(second.Load(first.Save({.snapshot = true})), "");
  second.world->ReloadTemplates({second.Compile(Coins({"x: 5", "x: 10, worth: 4", "x: 20"}))});
  EXPECT_EQ(second.OfChildren(second.Find("room"), "Coin.worth"), "4 0");
}

}  // namespace
}  // namespace warren::test
