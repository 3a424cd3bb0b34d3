// Lasting names, and sections that are unloaded and come back.

#include <stdexcept>

#include "core/kit.h"
#include "link_suite.module.h"
#include "warren/checkpoint.h"
#include "warren/save.h"
#include "web.warren.h"

namespace kit {
namespace {

using namespace web::Components;  // NOLINT(google-build-using-namespace): as a game would.

class LastingNameTest : public WorldTest {
 public:
  LastingNameTest() : WorldTest(modules::link_suite()) {}

  Entity Spawn(std::string_view name) { return *world.SpawnEntityFromTemplate(name, root); }
  Entity BossOf(std::string_view giver) const {
    return world.Get<Quest>(world.FindNamed(giver))->boss;
  }
};

TEST_F(LastingNameTest, AReferenceIsNullUntilItsEntityIsLoaded) {
  Spawn("Town");
  EXPECT_EQ(BossOf("mayor"), Entity());
  EXPECT_FALSE(BossOf("mayor"));
  EXPECT_EQ(BossOf("mayor").Bits(), 0);
  const Entity crypt = Spawn("Crypt");
  const Entity lich = world.Find(crypt, "throne");
  EXPECT_EQ(world.FindNamed("lich"), lich);
  EXPECT_EQ(BossOf("mayor"), lich);
  EXPECT_EQ(world.Get<Quest>(world.FindNamed("mayor"))->steps[1].giver, lich);
  EXPECT_THAT(world.Referrers<&Aim::who>(world.FindNamed("mayor")), ElementsAre(lich));
  world.Destroy(crypt);
  EXPECT_EQ(BossOf("mayor"), Entity());
  EXPECT_EQ(BossOf("mayor"), world.FindNamed("lich"));
  const Entity again = Spawn("Crypt");
  EXPECT_EQ(BossOf("mayor"), world.Find(again, "throne"));
}

TEST_F(LastingNameTest, SectionsKeepTheirReferencesInAnyOrderOfUnloading) {
  for (const bool snapshot : {false, true}) {
    const Entity town = Spawn("Town");
    const Entity crypt = Spawn("Crypt");
    // These were made in play, and no template has them.
    const Entity minion = Make(town, LastingName{"minion"}, Owned{world.FindNamed("lich")});
    world.Add(world.FindNamed("lich"), Squad{{minion}});
    const Result<std::string> crypt_bytes = Unload(world, crypt, {.snapshot = snapshot});
    EXPECT_THAT(Codes(crypt_bytes), IsEmpty());
    world.Update(0);
    ASSERT_TRUE(world.Exists(minion));
    EXPECT_EQ(world.Get<Owned>(minion)->by, Entity());
    const std::string town_bytes = *Unload(world, town, {.snapshot = snapshot});
    EXPECT_EQ(world.EntityCount(), 1);

    const Entity new_crypt = *LoadFromMemory(world, *crypt_bytes);
    const Entity lich = world.FindNamed("lich");
    world.Update(0);
    EXPECT_THAT(world.Get<Squad>(lich)->members, ElementsAre(Entity()));
    const Entity new_town = *LoadFromMemory(world, town_bytes);
    EXPECT_EQ(BossOf("mayor"), lich);
    EXPECT_EQ(world.Get<Aim>(lich)->who, world.FindNamed("mayor"));
    EXPECT_THAT(world.Get<Squad>(lich)->members, ElementsAre(world.FindNamed("minion")));
    // To be destroyed is not to be unloaded.
    world.Destroy(new_crypt);
    world.Update(0);
    EXPECT_FALSE(world.FindNamed("minion"));
    world.Destroy(new_town);
  }
}

TEST_F(LastingNameTest, ASaveAndACheckpointKeepWhatAReferenceAwaits) {
  Spawn("Town");
  const Entity copier = Make(root, LastingName{"copier"}, Quest{BossOf("mayor")});
  world.Modify<Quest>(copier)->steps = {{world.FindNamed("lich")}};
  const std::uint64_t hash = world.Hash();
  const std::string bytes = *SaveToMemory(world);
  Checkpoint checkpoint;
  ASSERT_TRUE(world.Capture(checkpoint));
  for (const bool restores : {true, false}) {
    Spawn("Crypt");
    ASSERT_TRUE(restores ? world.Restore(checkpoint) : Status(LoadFromMemory(world, bytes)));
    EXPECT_EQ(world.Hash(), hash);
    EXPECT_FALSE(world.FindNamed("lich"));
    const Entity crypt = Spawn("Crypt");
    EXPECT_EQ(BossOf("copier"), world.Find(crypt, "throne"));
    EXPECT_EQ(world.Get<Quest>(world.FindNamed("copier"))->steps[0].giver, BossOf("mayor"));
    world.Destroy(crypt);
  }
}

TEST_F(LastingNameTest, ALinkIsCleanedUpIfItsTargetDiedWhileItsSectionWasOut) {
  const Entity crypt = Spawn("Crypt");
  const Entity lich = world.FindNamed("lich");
  const Entity town = Make(root, Squad{{lich, Make(root, LastingName{"traveller"})}}, Quest{lich});
  Make(town, Owned{lich});
  const std::string bytes = *Unload(world, town);
  ASSERT_TRUE(Unload(world, world.FindNamed("traveller")));
  Checkpoint while_alive;
  ASSERT_TRUE(world.Capture(while_alive));
  world.Destroy(crypt);
  ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
  Entity back = *LoadFromMemory(world, bytes);
  world.Update(0);
  EXPECT_TRUE(world.Children(back).empty());
  EXPECT_EQ(world.Get<Squad>(back)->members.size(), 1);
  Spawn("Crypt");
  EXPECT_EQ(world.Get<Quest>(back)->boss, world.FindNamed("lich"));

  ASSERT_TRUE(world.Restore(while_alive));
  ASSERT_TRUE(Unload(world, crypt));
  back = *LoadFromMemory(world, bytes);
  world.Update(0);
  EXPECT_FALSE(world.Children(back).empty());
}

TEST_F(LastingNameTest, ASectionLoadsAfterAPatchHasMovedItsNameElsewhere) {
  const auto lair = [](bool has_dragon) {
    EntityPatch patch(Weight{1});
    if (has_dragon) patch.AddChild("dragon", EntityPatch(LastingName{"dragon"}, Weight{2}));
    return patch.ToTemplate("Lair");
  };
  for (const bool played : {false, true}) {
    ASSERT_TRUE(world.AddTemplate(lair(true)));
    const Entity section = Spawn("Lair");
    world.Add(section, Quest{world.FindNamed("dragon")});
    if (played) world.Modify<Weight>(world.FindNamed("dragon"))->value = 3;
    const std::string bytes = *Unload(world, section);
    ASSERT_TRUE(world.AddTemplate(lair(false)));
    const Entity moved = Make(root, LastingName{"dragon"});
    const Result<Entity> back = LoadFromMemory(world, bytes);
    ASSERT_TRUE(back);
    world.Update(0);
    EXPECT_EQ(Reported().size(), played ? 1 : 0);
    EXPECT_EQ(world.FindNamed("dragon"), moved);
    EXPECT_EQ(world.Get<Quest>(*back)->boss, played ? world.Find(*back, "dragon") : moved);
    world.Destroy(*back);
    world.Destroy(moved);
  }
}

TEST_F(LastingNameTest, ClearingAReferenceEndsItsWait) {
  Spawn("Town");
  world.Modify<Quest>(world.FindNamed("mayor"))->boss = {};
  const std::string bytes = *SaveToMemory(world);
  ASSERT_TRUE(LoadFromMemory(world, bytes));
  Spawn("Crypt");
  EXPECT_EQ(BossOf("mayor"), Entity());
}

TEST_F(LastingNameTest, AResolvedReferenceStillFollowsAnEditOfItsTemplate) {
  const auto board = [&](std::string_view boss) {
    const World empty;
    return EntityPatch(Quest{empty.FindNamed(boss)}, LastingName{"board"}).ToTemplate("Board");
  };
  ASSERT_TRUE(world.AddTemplate(board("lich")));
  Spawn("Town");
  Spawn("Crypt");
  Spawn("Board");
  const std::string bytes = *SaveToMemory(world);
  ASSERT_TRUE(world.ReloadTemplates({board("mayor")}));
  EXPECT_EQ(BossOf("board"), world.FindNamed("mayor"));
  ASSERT_TRUE(LoadFromMemory(world, bytes));
  EXPECT_EQ(BossOf("board"), world.FindNamed("mayor"));
}

TEST_F(LastingNameTest, NoCallGivesANameTwice) {
  const Entity crypt = Spawn("Crypt");
  const Entity spare = Make(root, LastingName{"spare"});
  const Entity bare = Make(root);
  const std::string bytes = *SaveToMemory(world, {.subtree = crypt});
  const std::uint64_t hash = world.Hash();
  const Status refusals[] = {
      world.SpawnEntityFromTemplate("Crypt", root),
      world.SpawnMany("Crypt", root, 1),
      world.SpawnMany("Town", root, 2),
      world.SpawnEntityFromTemplate("Town", root, EntityPatch(LastingName{"lich"})),
      world.SetRootTemplate("Crypt"),
      LoadFromMemory(world, bytes),
      world.Add(bare, LastingName{"lich"}),
      world.Set(spare, LastingName{"lich"})};
  for (const Status& refusal : refusals) EXPECT_THAT(Codes(refusal), ElementsAre("W0425"));
  EXPECT_FALSE(world.Create(root, LastingName{"lich"}));
  EXPECT_THAT(Reported(), ElementsAre("W0425"));
  EXPECT_EQ(world.Hash(), hash);
}

TEST_F(LastingNameTest, ANameThatIsWrittenTwiceMeansTheOlderEntity) {
  const Entity older = Make(root, LastingName{"a"});
  const Entity newer = Make(root, LastingName{"b"});
  const Entity holder = Make(root, Quest{older});
  *world.Modify<LastingName>(newer) = {"a"};
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0425"));
  EXPECT_EQ(world.FindNamed("a"), older);
  world.Destroy(older);
  world.Update(0);
  EXPECT_EQ(world.Get<Quest>(holder)->boss, newer);
}

TEST_F(LastingNameTest, EachOtherReferenceThatIsCutGivesAWarning) {
  const Entity section = Make(root);
  const Entity outsider = Make(root);
  const Entity insider = Make(section, Quest{outsider, {{outsider}, {section}}}, Aim{outsider});
  world.Add(outsider, Watch{insider});
  const Result<std::string> saved = SaveToMemory(world, {.subtree = section});
  EXPECT_THAT(Codes(saved), ElementsAre("W0512", "W0512", "W0512"));
  EXPECT_THAT(saved.Diagnostics()[0].message, HasSubstr("1 reference in Aim.who leads out of"));
  const Result<std::string> unloaded = Unload(world, section);
  ASSERT_EQ(unloaded.Diagnostics().size(), 4);
  EXPECT_THAT(unloaded.Diagnostics()[3].message, HasSubstr("1 reference in Watch.who leads into"));
  EXPECT_THAT(Codes(Unload(world, root)), ElementsAre("W0403"));
}

TEST_F(LastingNameTest, AHookThatThrowsLosesNoSection) {
  const Entity section = Make(root, Probe{1});
  script.on_deactivate = [](auto& /*probe*/, auto& /*handles*/) { throw std::runtime_error("no"); };
  const Result<std::string> bytes = Unload(world, section);
  script.on_deactivate = {};
  EXPECT_THAT(Reported(), ElementsAre("W0422"));
  EXPECT_TRUE(world.Has<Probe>(*LoadFromMemory(world, *bytes)));
}

}  // namespace
}  // namespace kit
