// `Find` among many siblings, where it uses an index.

#include <random>

#include "core/kit.h"
#include "journal_suite.module.h"
#include "warren/checkpoint.h"
#include "warren/introspection.h"

namespace kit {
namespace {

void Rename(Identifier& identifier, const std::string& name) {
  EXPECT_TRUE(SetField(identifier, "name", name));
}

class FindTest : public WorldTest {
 public:
  FindTest() : WorldTest(modules::journal_suite()) {}

  Entity Named(Entity parent, const std::string& name) {
    Identifier identifier;
    Rename(identifier, name);
    return Make(parent, identifier);
  }
  Entity Scan(Entity parent, const std::string& name) const {
    for (const Entity child : world.Children(parent)) {
      if (NameOf(world, child) == name) return child;
    }
    return {};
  }
};

TEST_F(FindTest, AgreesWithAScanThroughRandomEdits) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const auto any_name = [&] { return "n" + std::to_string(random() % 60); };
  const std::array parents = {Make(root), Make(root)};
  for (int i = 0; i < 200; ++i) Named(parents[i % 2], any_name());
  Checkpoint checkpoint;
  world.Capture(checkpoint);
  for (int step = 0; step < 3000; ++step) {
    const Entity parent = parents[random() % 2];
    Named(parent, any_name());
    const std::vector<Entity> children = ChildrenOf(world, parent);
    const Entity child = children[random() % children.size()];
    switch (random() % 16) {
      case 0:
        Rename(*world.Modify<Identifier>(Named(parent, "")), any_name());
        break;
      case 1:
        world.SetParent(child, parents[random() % 2]);
        break;
      case 2: {
        const Entity fresh = world.Reset(child);
        world.Add<Identifier>(fresh);
        Rename(*world.Modify<Identifier>(fresh), any_name());
        break;
      }
      case 3:
        if (world.Has<Identifier>(child)) world.Remove<Identifier>(child);
        break;
      case 4:
        if (world.Has<Identifier>(child)) Rename(*world.Modify<Identifier>(child), any_name());
        break;
      case 5:
        random() % 4 == 0 ? world.Restore(checkpoint) : world.Capture(checkpoint);
        break;
      case 6:
        world.Update(0);
        break;
      default:
        world.Destroy(child);
    }
    const std::string name = any_name();
    if (random() % 3 != 0) {
      ASSERT_EQ(world.Find(parent, name), Scan(parent, name)) << step;
    }
  }
}

TEST_F(FindTest, SeesANameThatIsWrittenAfterASearch) {
  std::vector<Identifier*> names;
  for (int i = 0; i < 100; ++i) Named(root, "old");
  for (const Entity child : world.Children(root)) names.push_back(world.Modify<Identifier>(child));
  EXPECT_EQ(world.Find(root, "old"), ChildrenOf(world, root)[0]);
  Rename(*names[0], "first");
  Rename(*names[70], "with/slash");
  EXPECT_EQ(world.Find(root, "old"), ChildrenOf(world, root)[1]);
  EXPECT_EQ(world.Find(root, "with/slash"), ChildrenOf(world, root)[70]);
}

TEST_F(FindTest, AnOverrideReachesEveryNamesakeAsLeavesGainAndLoseChildren) {
  std::mt19937 random(4);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const auto any_name = [&] { return "n" + std::to_string(random() % 5); };
  std::vector<Entity> all;
  for (int i = 0; i < 100; ++i) all.push_back(Named(root, any_name()));
  for (int step = 1; step < 300; ++step) {
    const Entity some = all[random() % all.size()];
    if (step % 3 == 0) {
      world.SetParent(some, root);
    } else if (step % 10 == 1) {
      world.Destroy(some);
      std::erase_if(all, [&](Entity entity) { return !world.Exists(entity); });
    } else {
      all.push_back(Named(some, any_name()));
    }
    const std::string name = any_name();
    ASSERT_TRUE(
        world.ApplyTemplateToEntity(EntityPatch().Override(name, EntityPatch(Health{step})), root));
    for (const Entity entity : all) {
      const Health* health = world.Get<Health>(entity);
      ASSERT_EQ(health != nullptr && health->points == step, NameOf(world, entity) == name) << step;
    }
  }
}

TEST_F(FindTest, AnOverrideInALargeLevelGoesLevelByLevelAndKeepsToItsSubtree) {
  const Entity level = Named(root, "lamp");
  std::vector<Entity> rooms;
  for (int i = 0; i < 300; ++i) Named(rooms.emplace_back(Named(level, "room")), "wall");
  const std::vector<Entity> lamps = {Named(rooms[200], "lamp"), Named(level, "lamp"),
                                     Named(rooms[9], "lamp"), Named(rooms[9], "torch"),
                                     Named(root, "lamp")};
  for (std::size_t i = 0; i < lamps.size(); ++i) world.Add(lamps[i], Probe{static_cast<int>(i)});
  const auto light = [&](EntityPatch patch) {
    Said();
    EXPECT_TRUE(world.ApplyTemplateToEntity(patch.Override("lamp", EntityPatch(Health{})), level));
    return Said();
  };
  // The first searches walk the level, and the later ones use the index.
  for (int i = 0; i < 4; ++i)
    EXPECT_THAT(light(EntityPatch()), ElementsAre("reload 1", "reload 2", "reload 0"));
  Rename(*world.Modify<Identifier>(lamps[3]), "lamp");
  world.Destroy(rooms[200]);
  EXPECT_THAT(light(EntityPatch().AddChild("lamp", EntityPatch())),
              ElementsAre("reload 1", "reload 2", "reload 3"));
  EXPECT_TRUE(world.Has<Health>(ChildrenOf(world, level).back()));
  EXPECT_FALSE(world.Has<Health>(level));
}

TEST_F(FindTest, AMergeReachesOneOfManyChildren) {
  for (int i = 0; i < 100; ++i) Named(Named(root, "n" + std::to_string(i)), "tip");
  ASSERT_TRUE(
      world.ApplyTemplateToEntity(EntityPatch().Override("n70/tip", EntityPatch(Health{7})), root));
  EXPECT_EQ(world.Get<Health>(world.Find(root, "n70/tip"))->points, 7);
  EXPECT_FALSE(world.Has<Health>(world.Find(root, "n7/tip")));
}

}  // namespace
}  // namespace kit
