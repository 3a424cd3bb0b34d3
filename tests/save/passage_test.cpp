// A save that passes through a build which lacks some of what it holds.

#include "save/game_build.h"

namespace warren::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

/// What only the full build has stands between two `|`.
std::string Text(std::string_view marked, bool full) {
  std::string text;
  bool inside = false;
  for (const char c : marked) {
    inside = inside != (c == '|');
    if (c != '|' && (full || !inside)) text += c;
  }
  return text;
}

class Passage : public testing::TestWithParam<bool> {
 public:
  void Start(std::string_view schema, std::string_view level) {
    full.emplace(Text(schema, true), Text(level, true));
    lesser.emplace(Text(schema, false), Text(level, false));
    full->Spawn();
  }
  /// Twice through the lesser build, of which the second is a save of its own.
  std::string GoThere() {
    std::string said = lesser->Load(full->Save({.snapshot = GetParam()}));
    EXPECT_THAT(said + lesser->Load(lesser->Save({.snapshot = GetParam()})),
                Not(HasSubstr("error")));
    return said;
  }
  void ComeBack() { EXPECT_EQ(full->Load(lesser->Save({.snapshot = GetParam()})), ""); }
  std::string Of(const std::string& entity, const std::vector<std::string>& paths) {
    std::string text;
    for (const std::string& path : paths)
      text += (text.empty() ? "" : " ") + full->Get(full->Find(entity), path);
    return text;
  }

  std::optional<GameBuild> full;
  std::optional<GameBuild> lesser;
};
INSTANTIATE_TEST_SUITE_P(As, Passage, testing::Bool(),
                         [](const auto& as) { return as.param ? "Snapshot" : "Delta"; });

constexpr std::string_view kHero = R"(
  message Item { option (warren.message).kind = STRUCT; required string name = 1; |optional int32 wear = 2;| }
  message Hero {
    required int32 hp = 1;
    optional warren.EntityRef foe = 2;
    required Item held = 3;
    repeated Item bag = 4;
    map<string, Item> worn = 5;
    oneof mood { int32 calm = 6; |int32 rage = 7;| }
    |required int32 mana = 8; optional warren.EntityRef pet = 9; repeated int32 runes = 10;|
  })";
constexpr std::string_view kHeroLevel = R"(
  Identifier: {name: hero}
  Hero: {hp: 5, foe: rat, held: {name: axe|, wear: 1|}, worn: {head: {name: cap|, wear: 4|}},
         bag: [{name: rope|, wear: 2|}, {name: lamp|, wear: 3|}]|, rage: 6, mana: 10, pet: cat, runes: [7]|}
  Children: [{Identifier: {name: rat}}, {Identifier: {name: cat}}])";

TEST_P(Passage, UnknownFieldsComeBackAtAnyDepth) {
  Start(kHero, kHeroLevel);
  full->Spawn();
  full->Set(full->Find("hero"), "Hero.mana", std::int64_t{0});
  const std::uint64_t hash = full->world->Hash();
  EXPECT_THAT(GoThere(), ContainsRegex("Hero has no field 8 .mana.*W0504"));
  ComeBack();
  EXPECT_EQ(full->OfChildren(full->Root(), "Hero.mana"), "0 10");
  EXPECT_EQ(full->world->Hash(), hash);
}

TEST_P(Passage, TheyStayWithWhatPlayChangesAroundThem) {
  Start(kHero, kHeroLevel);
  GoThere();
  const Entity hero = lesser->Find("hero");
  lesser->world->SetParent(lesser->Find("hero/rat"), lesser->Root());
  lesser->world->SetParent(hero, lesser->Root());
  lesser->Set(hero, "Hero.hp", std::int64_t{4});
  lesser->Set(hero, "Hero.foe", hero);
  lesser->Set(hero, "Hero.calm", std::int64_t{1});
  lesser->Set(hero, "Hero.bag[0].name", std::string("lamp"));
  lesser->Set(hero, "Hero.bag[1].name", std::string("rope"));
  lesser->Set(hero, "Hero.bag[2].name", std::string("key"));
  lesser->Set(hero, "Hero.worn[feet].name", std::string("boots"));
  ComeBack();
  EXPECT_EQ(
      Of("hero", {"Hero.hp", "Hero.foe", "Hero.pet", "Hero.mana", "Hero.runes[0]", "Hero.calm"}),
      "4 hero cat 10 7 1");
  EXPECT_EQ(Of("hero", {"Hero.held.wear", "Hero.bag[0].wear", "Hero.bag[1].wear",
                        "Hero.bag[2].wear", "Hero.worn[head].wear", "Hero.worn[feet].wear"}),
            "1 3 2 0 4 0");
}

TEST_P(Passage, TheyGoWithTheirComponentAndWithAReservedNumber) {
  Start("message A { required int32 x = 1; |required string y = 2;| }",
        "{Identifier: {name: a}, A: {x: 1}}");
  full->Set(full->Find("a"), "A.y", std::string("secret"));
  GameBuild later("message A { required int32 x = 1; reserved 2; }",
                  "{Identifier: {name: a}, A: {x: 1}}");
  EXPECT_EQ(later.Load(full->Save({.snapshot = GetParam()})), "");
  EXPECT_THAT(later.Save(), Not(HasSubstr("secret")));

  GoThere();
  EXPECT_THAT(lesser->Save(), HasSubstr("secret"));
  lesser->world->Remove(lesser->Find("a"), lesser->Type("A"));
  lesser->world->Add(lesser->Find("a"), Value(lesser->Type("A")));
  ASSERT_EQ(lesser->Get(lesser->Find("a"), "A.x"), "0");
  EXPECT_THAT(lesser->Save(), Not(HasSubstr("secret")));
}

TEST_P(Passage, EachInstanceOfAMultiComponentKeepsItsOwn) {
  Start(
      "message Buff { option (warren.message).multi = true; required int32 id = 1; |required int32 "
      "power = 2;| }",
      "{Identifier: {name: a}, Buff: [{id: 1|, power: 10|}, {id: 2|, power: 20|}]}");
  GoThere();
  lesser->world->Remove(lesser->Find("a"), lesser->Type("Buff"), 0);
  ComeBack();
  EXPECT_EQ(
      full->Get(full->Find("a"), "Buff.power", 0) + full->Get(full->Find("a"), "Buff.power", 1),
      "20-");
}

TEST_P(Passage, InstancesThatHaveAllCountedDownKeepTheirOwn) {
  Start(
      "message Buff { option (warren.message).multi = true; required int32 left = 1; |required "
      "int32 power = 2;| }",
      "{Identifier: {name: a}, Buff: [{left: 10|, power: 100|}, {left: 9|, power: 2|}]}");
  GoThere();
  for (const std::int64_t i : {0, 1})
    SetField(lesser->world->Modify(lesser->Find("a"), lesser->Type("Buff"), i), "left", 9 - i);
  ComeBack();
  EXPECT_EQ(full->Get(full->Find("a"), "Buff.power", 0) + " " +
                full->Get(full->Find("a"), "Buff.power", 1),
            "100 2");
}

TEST_P(Passage, AnOlderBuildKnowsWhatHasBeenRenamed) {
  full.emplace(
      "message Wallet { option (warren.message).renamed_from = 'Purse'; "
      "required int64 gold = 1 [(warren.field).renamed_from = 'coins']; }",
      "{Identifier: {name: a}, Wallet: {gold: 1}}");
  lesser.emplace("message Purse { required int32 coins = 1; }",
                 "{Identifier: {name: a}, Purse: {coins: 1}}");
  full->Set(full->Spawn()[0], "Wallet.gold", std::int64_t{30});
  EXPECT_EQ(GoThere(), "");
  EXPECT_EQ(lesser->Get(lesser->Find("a"), "Purse.coins"), "30");
  ComeBack();
  EXPECT_EQ(Of("a", {"Wallet.gold"}), "30");
}

TEST_P(Passage, APendingEventKeepsItsOwn) {
  Start(
      "message Gift { option (warren.message).kind = EVENT; required int32 gold = 1; |required "
      "string from = 2;| }",
      "{InitializerEvents: [{Gift: {gold: 3|, from: uncle|}}]}");
  const std::uint64_t hash = full->world->Hash();
  GoThere();
  ComeBack();
  EXPECT_EQ(full->world->Hash(), hash);
}

constexpr std::string_view kAddOn =
    "message Body { required int32 size = 1; } |message Pet { required int32 mood = 1; }|";
constexpr std::string_view kAddOnLevel = R"(
  Identifier: {name: hero}
  |Pet: {mood: 1}|
  Children:
  - {Identifier: {name: hat}|, Body: {size: 1}|}
  |- {Identifier: {name: dog}, Pet: {mood: 2}, Children: [{Identifier: {name: collar}}]}
  - {Pet: {mood: 3}}
  - {Identifier: {name: cape}, Body: {size: 4}}|)";

TEST_P(Passage, AnAddOnsChildrenComeBackOnce) {
  Start(kAddOn, kAddOnLevel);
  full->Set(full->Find("hero/dog"), "Pet.mood", std::int64_t{9});
  const std::uint64_t hash = full->world->Hash();
  GoThere();
  ComeBack();
  EXPECT_EQ(full->OfChildren(full->Find("hero"), "Pet.mood"), "- 9 3 -");
  EXPECT_EQ(full->world->Hash(), hash);
}

TEST_P(Passage, WhatPlayTookAwayFromAnAddOnStaysAway) {
  Start(kAddOn, kAddOnLevel);
  full->world->Destroy(full->Find("hero/dog"));
  full->world->Destroy(full->Find("hero/cape"));
  full->world->Remove(full->Find("hero"), full->Type("Pet"));
  full->world->Remove(full->Find("hero/hat"), full->Type("Body"));
  const std::uint64_t hash = full->world->Hash();
  GoThere();
  EXPECT_EQ(full->Load(lesser->Save()), "");
  EXPECT_EQ(full->world->Hash(), hash);
}

TEST_P(Passage, WhatWasSpawnedWithoutTheAddOnGainsItsParts) {
  Start(kAddOn, kAddOnLevel);
  full->world->Destroy(full->Find("hero/dog"));
  GoThere();
  lesser->Set(lesser->Spawn()[0], "Identifier.name", std::string("late"));
  EXPECT_EQ(full->Load(lesser->Save()), "");
  EXPECT_EQ(full->OfChildren(full->Find("hero"), "Identifier.name"), "hat - cape");
  EXPECT_EQ(full->OfChildren(full->Find("late"), "Identifier.name"), "hat dog - cape");
  EXPECT_EQ(Of("late", {"Pet.mood"}), "1");
}

TEST_P(Passage, AReloadThatBringsAChildBackDoesNotDoubleIt) {
  const std::string_view level =
      "{Identifier: {name: hero}, Children: [{}|, {Identifier: {name: cape}, Body: {}}, "
      "{Identifier: {name: boots}}|]}";
  Start(kAddOn, level);
  full->Set(full->Find("hero/cape"), "Body.size", std::int64_t{8});
  full->world->Destroy(full->Find("hero/boots"));
  GoThere();
  lesser->world->ReloadTemplates({lesser->Compile(Text(level, true))});
  EXPECT_EQ(lesser->OfChildren(lesser->Find("hero"), "Body.size"), "- 8");
}

TEST_P(Passage, TheSaveDoesNotGrowWithEachPass) {
  Start(std::string(kHero) + std::string(kAddOn), std::string(kHeroLevel) + "\n  |Pet: {}|");
  full->Set(full->Find("hero"), "Hero.mana", std::int64_t{0});
  GoThere();
  const std::string bytes = lesser->Save({.snapshot = GetParam()});
  for (int pass = 0; pass < 3; ++pass) lesser->Load(lesser->Save({.snapshot = GetParam()}));
  EXPECT_EQ(lesser->Save({.snapshot = GetParam()}).size(), bytes.size());
}

}  // namespace
}  // namespace warren::test
