#include "core/kit.h"
#include "sections_suite.module.h"
#include "warren/checkpoint.h"
#include "warren/save.h"

namespace kit {
namespace {

class Sections : public WorldTest {
 public:
  Sections() : WorldTest(modules::sections_suite()) {
    Define("Cave", EntityPatch(Health{1})
                       .AddChild("bat", EntityPatch(Health{2}))
                       .AddChild("boss", EntityPatch(Health{3}, LastingName{"boss"}))
                       .AddChild("pit", EntityPatch(Section{{"Pit"}})));
    Define("Pit", EntityPatch(Health{4}, LastingName{"pit"}));
    world.Create(root, Section{{"Cave"}}, LastingName{"section"});
    world.Create(root, Target{}, LastingName{"hero"});
  }

  void Define(const std::string& name, const EntityPatch& patch) {
    ASSERT_TRUE(world.AddTemplate(patch.ToTemplate(name)));
  }
  Entity Named(std::string_view name) const { return world.FindNamed(name); }
  int Points(std::string_view name) const { return world.Get<Health>(Named(name))->points; }
  /// A section inside another takes one more update.
  void Want(bool loaded) {
    world.Modify<Section>(Named("section"))->loaded = loaded;
    world.Update(1);
    world.Update(1);
  }
};

TEST_F(Sections, ContentIsSpawnedOnceAndComesBackAsItWasLeft) {
  Want(false);
  EXPECT_EQ(world.EntityCount(), 3);
  Want(true);
  world.Modify<Health>(Named("boss"))->points = 30;
  world.Modify<Health>(Named("pit"))->points = 40;
  world.Destroy(world.Find(Named("boss"), "../bat"));
  world.Modify<Target>(Named("hero"))->entity = Named("boss");
  const std::size_t count = world.EntityCount();

  Want(false);
  EXPECT_EQ(world.EntityCount(), 3);
  EXPECT_FALSE(world.Get<Target>(Named("hero"))->entity);
  Want(true);
  EXPECT_EQ(world.EntityCount(), count);
  EXPECT_EQ(Points("boss"), 30);
  EXPECT_EQ(Points("pit"), 40);
  EXPECT_EQ(world.Get<Target>(Named("hero"))->entity, Named("boss"));
}

TEST_F(Sections, ASaveAndACheckpointHoldWhatIsUnloaded) {
  Want(true);
  world.Modify<Health>(Named("boss"))->points = 30;
  Want(false);
  const std::string bytes = *SaveToMemory(world);
  Checkpoint checkpoint;
  ASSERT_TRUE(world.Capture(checkpoint));
  Want(true);
  const std::uint64_t hash = world.Hash();

  ASSERT_TRUE(world.Restore(checkpoint));
  Want(true);
  EXPECT_EQ(world.Hash(), hash);
  EXPECT_THAT(Codes(LoadFromMemory(world, bytes)), IsEmpty());
  Want(true);
  EXPECT_EQ(Points("boss"), 30);
  EXPECT_EQ(world.Hash(), hash);
}

TEST_F(Sections, AnEditOfTheTemplateShowsInWhatWasUnloaded) {
  Want(true);
  Want(false);
  Define("Pit", EntityPatch(Health{5}, LastingName{"pit"}));
  Want(true);
  EXPECT_EQ(Points("pit"), 5);
}

TEST_F(Sections, AMigrationReachesWhatIsUnloadedOnceAndAtAnyDepth) {
  Want(true);
  world.Modify<Health>(Named("boss"))->points = 30;
  world.Add(Named("boss"), Target{Named("hero")});
  world.Add(Named("pit"), Target{Named("boss")});
  world.Modify<Health>(Named("pit"))->points = 40;
  world.Modify<Section>(world.Parent(Named("pit")))->loaded = false;
  world.Update(1);
  Want(false);

  const auto migrate = [](Migration& migration) {
    Health* health = migration.As<Health>();
    if (health == nullptr || migration.Version() != 7) return;
    health->points = static_cast<int>(std::get<std::int64_t>(*migration.Take("points"))) * 10;
  };
  for (const std::uint32_t version : {7U, 8U}) {
    const std::string bytes = *SaveToMemory(world, {.game_version = version});
    EXPECT_THAT(Codes(LoadFromMemory(world, bytes, {.migrate = migrate})), IsEmpty());
  }
  Want(true);
  world.Modify<Section>(world.Find(Named("boss"), "../pit"))->loaded = true;
  world.Update(1);
  EXPECT_EQ(Points("boss"), 300);
  EXPECT_EQ(Points("pit"), 400);
  EXPECT_EQ(world.Get<Target>(Named("boss"))->entity, Named("hero"));
  EXPECT_EQ(world.Get<Target>(Named("pit"))->entity, Named("boss"));
}

TEST_F(Sections, AMigrationCanRefuseWhatIsUnloaded) {
  Want(true);
  Want(false);
  const auto migrate = [](Migration& migration) {
    if (migration.As<Health>() != nullptr) migration.Refuse("too old");
  };
  const Status loaded = LoadFromMemory(world, *SaveToMemory(world), {.migrate = migrate});
  EXPECT_THAT(Codes(loaded), ElementsAre("W0511"));
  EXPECT_THAT(loaded.ToString(), HasSubstr("too old"));
}

TEST_F(Sections, NestedSavesShareTheLimitsOfAMigration) {
  const auto nested = [&](int depth, std::size_t padding) {
    const Entity holder = world.Create(root, SectionState{});
    world.Create(holder, LastingName{"leaf"});
    std::string bytes = *Unload(world, holder);
    for (int i = 0; i < depth; ++i) {
      const Entity outer = world.Create(root, SectionState{.stored = bytes});
      for (std::size_t j = 0; j < padding; ++j) world.Create(outer, Health{});
      bytes = *Unload(world, outer);
    }
    return bytes;
  };
  const auto load = [&](const std::string& bytes, std::size_t max_bytes) {
    return Codes(LoadFromMemory(
        world, bytes, {.parent = root, .max_bytes = max_bytes, .migrate = [](Migration&) {}}));
  };
  EXPECT_THAT(load(nested(100, 0), 1 << 24), IsEmpty());
  EXPECT_THAT(load(nested(101, 0), 1 << 24), ElementsAre("W0503"));
  EXPECT_THAT(load(nested(1, 1000), 200'000), IsEmpty());
  EXPECT_THAT(load(nested(10, 1000), 200'000), ElementsAre("W0503"));
}

TEST_F(Sections, ContentThatTheGameHasDestroyedStaysAway) {
  Want(true);
  world.Destroy(world.Parent(Named("boss")));
  Want(false);
  Want(true);
  EXPECT_EQ(world.EntityCount(), 3);

  world.Remove<SectionState>(Named("section"));
  Want(true);
  EXPECT_EQ(Points("boss"), 3);
}

TEST_F(Sections, ContentThatCannotComeBackIsKept) {
  Want(true);
  world.Modify<Health>(Named("boss"))->points = 30;
  Want(false);
  const Entity usurper = world.Create(root, LastingName{"boss"});
  Want(true);
  EXPECT_THAT(Reported(), ElementsAre("W0425", "W0514"));
  EXPECT_THAT(messages, HasSubstr("of 'Cave' was not loaded"));
  world.Destroy(usurper);
  Want(true);
  EXPECT_EQ(Points("boss"), 30);
}

TEST_F(Sections, WithoutItsStateALoadedSectionStartsAfresh) {
  Want(true);
  const std::size_t count = world.EntityCount();
  for (const bool loaded : {true, false}) {
    world.Modify<Health>(Named("boss"))->points = 30;
    world.Remove<SectionState>(Named("section"));
    Want(loaded);
    EXPECT_EQ(world.EntityCount(), loaded ? count : 3);
    Want(true);
    EXPECT_EQ(Points("boss"), 3);
  }
}

TEST_F(Sections, OneCanTakeThePlaceOfAnotherInOneUpdate) {
  Define("Ruin", EntityPatch(Health{9}, LastingName{"boss"}));
  const Entity ruin = world.Create(root, Section{{"Ruin"}, false});
  for (const bool ruined : {false, true, false, true}) {
    world.Modify<Section>(ruin)->loaded = ruined;
    Want(!ruined);
    EXPECT_EQ(Points("boss"), ruined ? 9 : 3);
  }
}

TEST_F(Sections, ContentCannotHoldItself) {
  Define("Pit", EntityPatch(Section{{"Cave"}}));
  Want(true);
  Want(true);
  EXPECT_THAT(Reported(), ElementsAre("W0513", "W0514"));
}

TEST_F(Sections, ContentMustBeOneEntry) {
  Template two = EntityPatch(Health{}).ToTemplate("Cave");
  two.patch.nodes.push_back(two.patch.nodes[0]);
  ASSERT_TRUE(world.AddTemplate(two));
  Want(true);
  EXPECT_THAT(Reported(), ElementsAre("W0513", "W0514"));
  EXPECT_EQ(world.EntityCount(), 3);
}

}  // namespace
}  // namespace kit
