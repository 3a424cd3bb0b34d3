// Saves of a small part of a large level.

#include <functional>

#include "save/save_fixture.h"
#include "warren/detail/save_file.h"
#include "warren/envelope.h"

namespace kit {
namespace {

/// A level's children. Chest n has n health, and a lid that has too.
struct Chest {
  std::string name;
  EntityPatch patch;
};
using Chests = std::vector<Chest>;

EntityPatch ChestOf(int health, int lid) {
  return EntityPatch(Health{health}).AddChild("lid", EntityPatch(Health{lid}));
}

Chests MakeChests(int count, bool named) {
  Chests chests;
  for (int i = 0; i < count; ++i)
    chests.push_back({named ? "c" + std::to_string(i) : "", ChestOf(i, i)});
  return chests;
}

class Excerpts : public SaveTest {
 public:
  static constexpr int kCount = 300;
  static constexpr int kChosen = 150;

  void Install(const Chests& chests) {
    EntityPatch level;
    for (const Chest& chest : chests) level.AddChild(chest.name, chest.patch);
    Define(level);
  }
  /// Returns the chests.
  std::vector<Entity> Spawn(const Chests& chests) {
    Install(chests);
    return ChildrenOf(world, Unit());
  }
  std::string Saved(Entity top, bool snapshot = false) {
    return *SaveToMemory(world, {.snapshot = snapshot, .subtree = top});
  }
  Entity Loaded(const std::string& bytes) { return *LoadFromMemory(world, bytes); }
  int HealthOf(Entity entity, const std::string& path = {}) {
    const Health* health = world.Get<Health>(path.empty() ? entity : world.Find(entity, path));
    return health != nullptr ? health->points : -1;
  }
  detail::WorldImage Decoded(const std::string& bytes) {
    return *detail::DecodeSave(bytes, "", world.GetSchema());
  }
};

/// Whether the chests have names.
class EitherLevel : public Excerpts, public testing::WithParamInterface<bool> {
 public:
  /// Saves the chosen chest, edits the level, and loads the chest.
  Entity Across(const std::function<void(Chests&)>& edit) {
    Chests chests = MakeChests(kCount, GetParam());
    const std::string bytes = Saved(Spawn(chests)[kChosen]);
    edit(chests);
    Install(chests);
    return Loaded(bytes);
  }
};
INSTANTIATE_TEST_SUITE_P(Chests, EitherLevel, testing::Bool(),
                         [](const auto& kind) { return kind.param ? "Named" : "Unnamed"; });

TEST_P(EitherLevel, TheBytesOfOneChestDoNotGrowWithTheLevel) {
  for (const bool snapshot : {false, true}) {
    const std::size_t small = Saved(Spawn(MakeChests(200, GetParam()))[100], snapshot).size();
    const std::size_t large = Saved(Spawn(MakeChests(4000, GetParam()))[2000], snapshot).size();
    EXPECT_LT(large, small + small / 4);
    EXPECT_LT(large, 3000U);
  }
}

TEST_P(EitherLevel, ACloneIsOfTheSameNodeAndFollowsAReload) {
  for (const bool snapshot : {false, true}) {
    Chests chests = MakeChests(kCount, GetParam());
    const Entity chest = Spawn(chests)[kChosen];
    const Result<Entity> clone = LoadFromMemory(world, Saved(chest, snapshot));
    EXPECT_THAT(Codes(clone), IsEmpty());
    EXPECT_EQ(world.OriginOf(*clone).node, world.OriginOf(chest).node);
    EntityPatch level;
    chests[kChosen].patch = ChestOf(kChosen, 7000);
    for (const Chest& each : chests) level.AddChild(each.name, each.patch);
    ASSERT_TRUE(world.ReloadTemplates({level.ToTemplate("Unit")}));
    EXPECT_EQ(HealthOf(*clone, "lid"), 7000);
  }
}

TEST_P(EitherLevel, AnEditShowsThroughWhateverWasInsertedAndRemoved) {
  const Entity chest = Across([](Chests& chests) {
    chests[kChosen].patch = ChestOf(5000, 6000).AddChild("key", EntityPatch(Health{1}));
    chests.erase(chests.begin() + kChosen + 3);
    for (int i = 0; i < 40; ++i) chests.insert(chests.begin() + 60, {"", ChestOf(-i - 2, 0)});
  });
  EXPECT_EQ(HealthOf(chest), 5000);
  EXPECT_EQ(HealthOf(chest, "lid"), 6000);
  EXPECT_THAT(NamesUnder(chest), ElementsAre("lid", "key"));
}

TEST_P(EitherLevel, AChestThatWasRemovedIsNotTakenForAnother) {
  const Entity chest = Across([](Chests& chests) { chests.erase(chests.begin() + kChosen); });
  EXPECT_EQ(HealthOf(chest), kChosen);
  EXPECT_EQ(world.OriginOf(chest).name, "");
}

TEST_P(EitherLevel, ALidThatWasRemovedIsNotTakenForAnother) {
  const Entity chest =
      Across([](Chests& chests) { chests[kChosen].patch = EntityPatch(Health{kChosen}); });
  EXPECT_EQ(world.OriginOf(chest).node, 2U * kChosen + 1);
  EXPECT_THAT(ChildrenOf(world, chest), IsEmpty());
}

TEST_P(EitherLevel, AChestIsKnownFarFromItsNeighbours) {
  const Entity chest = Across([](Chests& chests) { std::swap(chests[kChosen], chests[40]); });
  EXPECT_EQ(world.OriginOf(chest).node, 2U * 40 + 1);
}

TEST_P(EitherLevel, AChestIsKnownUnderANewName) {
  const Entity chest = Across([](Chests& chests) { chests[kChosen].name = "hoard"; });
  EXPECT_EQ(world.Find(root, "hoard"), chest);
}

TEST_P(EitherLevel, AChestIsKnownUnderANewParent) {
  const Entity chest = Across([](Chests& chests) {
    chests[40].patch.AddChild(chests[kChosen].name, chests[kChosen].patch);
    chests.erase(chests.begin() + kChosen);
  });
  EXPECT_EQ(world.OriginOf(chest).node, 2U * 40 + 3);
}

TEST_P(EitherLevel, WhatOnlyAnotherVersionHasPassesThrough) {
  Chests full = MakeChests(kCount, GetParam());
  const Chests lesser = full;
  full[kChosen].patch.AddChild("taken", EntityPatch(Speed{1})).AddChild("hurt", ChestOf(9, 9));
  const Entity original = Spawn(full)[kChosen];
  world.Destroy(world.Find(original, "taken"));
  world.Modify<Health>(world.Find(original, "hurt"))->points = 8;
  const std::string first = Saved(original);
  Install(lesser);
  const std::string second = Saved(Loaded(first));
  EXPECT_LT(second.size(), 3000U);
  Install(full);
  const Entity chest = Loaded(second);
  EXPECT_THAT(NamesUnder(chest), ElementsAre("lid", "hurt"));
  EXPECT_EQ(HealthOf(chest, "hurt"), 8);
}

TEST_F(Excerpts, OneOfManyEqualLeavesIsKnownByItsPlace) {
  Chests chests(kCount, {"", EntityPatch(Health{1})});
  const std::vector<Entity> leaves = Spawn(chests);
  const std::string chosen = Saved(leaves[kChosen]);
  const std::string next = Saved(leaves[kChosen + 1]);
  chests[kChosen].patch = EntityPatch(Health{2});
  Install(chests);
  EXPECT_EQ(HealthOf(Loaded(chosen)), 2);
  EXPECT_EQ(HealthOf(Loaded(next)), 1);
}

TEST_F(Excerpts, AnUnnamedEditIsAGuessOnlyIfSiblingsHaveComeOrGone) {
  Chests chests = MakeChests(kCount, false);
  const std::string bytes = Saved(Spawn(chests)[kChosen]);
  chests[kChosen].patch = ChestOf(5000, kChosen);
  Install(chests);
  EXPECT_THAT(Codes(LoadFromMemory(world, bytes)), IsEmpty());
  chests.erase(chests.begin() + 60);
  Install(chests);
  EXPECT_THAT(LoadFromMemory(world, bytes).ToString(), HasSubstr("'#1/#151' is now '#1/#150'"));
}

TEST_F(Excerpts, AStatedRenameIsFollowedWithoutAGuess) {
  Chests chests = MakeChests(kCount, true);
  const std::string bytes = Saved(Spawn(chests)[kChosen]);
  chests.erase(chests.begin() + kChosen);
  EntityPatch level;
  for (std::size_t i = 0; i < chests.size(); ++i) {
    if (i == 40) level.AddChild("hoard", ChestOf(5000, 6000));
    level.AddChild(chests[i].name, chests[i].patch);
  }
  Template edited = level.ToTemplate("Unit");
  edited.patch.nodes[2 * 40 + 1].renamed_from = {"c150"};
  world.AddTemplate(edited);
  const Result<Entity> chest = LoadFromMemory(world, bytes);
  EXPECT_THAT(Codes(chest), IsEmpty());
  EXPECT_EQ(HealthOf(*chest, "lid"), 6000);
}

TEST_F(Excerpts, ReferencesStayInsideTheCopyAndTransientPartsComeBack) {
  EntityPatch level;
  for (int i = 0; i < kCount; ++i) {
    level.AddChild("", EntityPatch(Health{1}, Scratch{5}).AddChild("lid", EntityPatch(Health{1})));
  }
  Template linked = level.ToTemplate("Unit");
  for (std::uint64_t i = 1; i < linked.patch.nodes.size(); ++i) {
    // A chest refers to its lid, and a lid to a chest far away.
    const Target target = {Entity::FromBits(i % 2 == 1 ? i + 2 : 80)};
    linked.patch.nodes[i].components.push_back(
        {.type = TypeOf<Target>().id, .values = {Diff({}, target)}});
  }
  ASSERT_TRUE(world.AddTemplate(linked));
  const Entity chest = Loaded(Saved(ChildrenOf(world, Unit())[kChosen]));
  const Entity lid = world.Find(chest, "lid");
  EXPECT_EQ(world.Get<Target>(chest)->entity, lid);
  EXPECT_EQ(world.Get<Target>(lid)->entity, Entity());
  EXPECT_TRUE(world.Has<Scratch>(chest));
}

TEST_F(Excerpts, AnEntryOfALongListIsSmallAndGainsNoOtherEntry) {
  Template list = {"List"};
  for (int i = 0; i < 2000; ++i) list.patch.nodes.push_back({.name = "e" + std::to_string(i)});
  world.AddTemplate(list);
  world.SpawnEntityFromTemplate("List", root);
  const std::string bytes = Saved(world.Find(root, "e1000"));
  EXPECT_LT(bytes.size(), 3000U);
  list.patch.nodes.push_back({.name = "new"});
  world.AddTemplate(list);
  const Entity holder = Make(root);
  ASSERT_TRUE(LoadFromMemory(world, bytes, {.parent = holder}));
  EXPECT_THAT(NamesUnder(holder), ElementsAre("e1000"));
}

TEST_F(Excerpts, AWorldWithoutTheTemplateUsesTheCopy) {
  World other({.modules = {modules::save_suite()}});
  const Result<Entity> chest =
      LoadFromMemory(other, Saved(Spawn(MakeChests(kCount, true))[kChosen]));
  EXPECT_THAT(Codes(chest), ElementsAre("W0505"));
  EXPECT_EQ(other.Get<Health>(other.Find(*chest, "lid"))->points, kChosen);
}

TEST_F(Excerpts, PlacesThatCannotBeAreRefused) {
  const std::string bytes = Saved(Spawn(MakeChests(kCount, true))[kChosen]);
  const auto load_with =
      [&](const std::function<void(detail::WorldImage&, detail::Prefab&)>& damage) {
        detail::WorldImage image = Decoded(bytes);
        image.number_of = [](Entity number) { return static_cast<std::uint32_t>(number.Bits()); };
        damage(image, *image.templates.at(0).prefab);
        return Codes(LoadFromMemory(world, *detail::EncodeSave(image)));
      };
  const auto refused = ElementsAre("W0501");
  EXPECT_THAT(load_with([](auto&, auto&) {}), IsEmpty());
  EXPECT_THAT(load_with([](auto& image, auto&) { image.whole = true; }), refused);
  EXPECT_THAT(load_with([](auto&, auto& saved) { saved.places.pop_back(); }), refused);
  EXPECT_THAT(load_with([](auto&, auto& saved) { saved.places[3].number = 0; }), refused);
  EXPECT_THAT(load_with([](auto&, auto& saved) { saved.places[3].number = 3; }), refused);
  EXPECT_THAT(load_with([](auto&, auto& saved) { saved.places[3].rank = 1; }), refused);
  EXPECT_THAT(load_with([](auto&, auto& saved) { saved.places.back().rank = UINT32_MAX; }),
              refused);
  // A number past the template's end is only not believed.
  EXPECT_THAT(load_with([](auto&, auto& saved) { saved.places.back().number = UINT32_MAX; }),
              IsEmpty());
}

TEST_F(Excerpts, DamageBehindAGoodChecksumIsRefusedOrLoads) {
  constexpr StoredFormat kFormat = {"WSAV", 2, "save"};
  const std::string bytes = Saved(Spawn(MakeChests(70, false))[35]);
  ASSERT_TRUE(Decoded(bytes).templates.at(0).prefab->IsExcerpt());
  const std::string payload(OpenEnvelope(kFormat, bytes, "")->payload);
  for (std::size_t i = 0; i < payload.size(); ++i) {
    std::string changed = payload;
    changed[i] = static_cast<char>(changed[i] + (i % 2 == 0 ? 1 : -1));
    const std::size_t count = world.EntityCount();
    const Result<Entity> top = LoadFromMemory(world, SealEnvelope(kFormat, changed));
    if (top) {
      EXPECT_TRUE(LoadFromMemory(world, Saved(*top))) << i;
    } else {
      EXPECT_EQ(world.EntityCount(), count) << i;
    }
  }
}

}  // namespace
}  // namespace kit
