#include "warren/follower.h"

#include "core/kit.h"
#include "journal_suite.module.h"
#include "warren/checkpoint.h"

namespace kit {
namespace {

class FollowerTest : public WorldTest {
 public:
  FollowerTest() : WorldTest(modules::journal_suite()) { Only({}); }

  /// A letter for each kind of change to each component.
  std::vector<std::string> Kinds() {
    std::vector<std::string> kinds;
    for (const Changes::Component& change : follower.Take().components) {
      kinds.push_back(std::string(change.type->name) + ' ' + (change.added ? "a" : "") +
                      (change.removed ? "r" : "") + (change.toggled ? "t" : "") +
                      (change.written ? "w" : ""));
    }
    return kinds;
  }

  Follower follower = *Follower::Create(
      world, {.components = {&TypeOf<Health>(), &TypeOf<Burning>(), &TypeOf<Buff>()}});
};

TEST_F(FollowerTest, ListsTheNetChangesToTheTree) {
  const Entity parent = Make(root);
  const Entity child = Make(parent);
  const Entity other = Make(root);
  world.Destroy(Make(child));
  EXPECT_THAT(follower.Take().created, ElementsAre(parent, child, other));
  world.SetParent(other, child);
  world.SetParent(other, root);
  world.Destroy(parent);
  const Changes& changes = follower.Take();
  EXPECT_THAT(changes.created, IsEmpty());
  EXPECT_THAT(changes.moved, ElementsAre(other));
  EXPECT_THAT(changes.destroyed, ElementsAre(child, parent));
  EXPECT_THAT(follower.Take().destroyed, IsEmpty());
}

TEST_F(FollowerTest, ListsTheNetChangesToTheComponentsThatItFollows) {
  const Entity entity = Make(root, Health{}, Burning{}, Buff{}, Speed{});
  EXPECT_THAT(Kinds(), ElementsAre("Health a", "Burning a", "Buff a"));
  world.Modify<Health>(entity);
  world.Modify<Health>(entity);
  world.Modify<Speed>(entity);
  world.SetEnabled<Burning>(entity, false);
  world.Add<Buff>(entity);
  EXPECT_THAT(Kinds(), ElementsAre("Health w", "Burning t", "Buff w"));
  world.Remove<Health>(entity);
  world.Add<Health>(entity);
  world.Remove<Burning>(entity);
  EXPECT_THAT(Kinds(), ElementsAre("Health ar", "Burning r"));
  world.Add<Burning>(entity);
  world.Modify<Burning>(entity);
  world.Destroy(entity);
  EXPECT_THAT(Kinds(), ElementsAre("Health r", "Buff r"));
}

TEST_F(FollowerTest, EachKeepsItsOwnPlace) {
  const Entity entity = Make(root, Health{});
  Follower late = *Follower::Create(world, {.components = {&TypeOf<Health>()}});
  Follower deaf = *Follower::Create(world, {.components = {&TypeOf<Health>()}, .writes = false});
  EXPECT_THAT(Kinds(), ElementsAre("Health a"));
  world.Modify<Health>(entity);
  EXPECT_THAT(Kinds(), ElementsAre("Health w"));
  EXPECT_EQ(late.Take().components.size(), 1);
  EXPECT_THAT(deaf.Take().components, IsEmpty());
}

TEST_F(FollowerTest, RefusesAForeignTypeAndOutlivesItsWorld) {
  EXPECT_THAT(Codes(Follower::Create(world, {.components = {&TypeOf<Ping>()}})),
              ElementsAre("W0406"));
  auto brief = std::make_unique<World>();
  Follower orphan = *Follower::Create(*brief, {.components = {&TypeOf<Identifier>()}});
  brief->Add<Identifier>(brief->Create(brief->Root()));
  brief.reset();
  EXPECT_THAT(orphan.Take().created, IsEmpty());
}

class NewcomersTest : public WorldTest {
 public:
  NewcomersTest() : WorldTest(modules::journal_suite()) {}

  std::vector<Entity> Taken() {
    std::vector<Entity> entities;
    newcomers.Take(entities);
    return entities;
  }

  const Entity old = Make(root, Speed{}, Burning{});
  Newcomers newcomers = *Newcomers::Create(world, {&TypeOf<Speed>(), &TypeOf<Burning>()});
};

TEST_F(NewcomersTest, AreThoseThatHaveComeToHaveEveryComponent) {
  const Entity half = Make(root, Speed{});
  const Entity deep = world.Create(half, Speed{}, Burning{});
  const Entity spawned = *world.SpawnEntityFromTemplate(EntityPatch(Speed{}, Burning{}), root);
  world.Destroy(Make(root, Speed{}, Burning{}));
  world.Modify<Speed>(old);
  world.Add<Cell>(old);
  EXPECT_THAT(Taken(), ElementsAre(spawned, deep));
  world.Add<Burning>(half);
  world.SetEnabled<Speed>(deep, false);
  EXPECT_THAT(Taken(), ElementsAre(half));
  world.SetEnabled<Speed>(deep, true);
  EXPECT_THAT(Taken(), ElementsAre(deep));
  Make(root, Speed{}, Burning{});
  newcomers.Skip();
  EXPECT_THAT(Taken(), IsEmpty());
}

TEST_F(NewcomersTest, AreEveryoneAfterARestoreAndNobodyAfterTheWorld) {
  world.Destroy(Make(root, Speed{}, Burning{}));
  Checkpoint checkpoint;
  ASSERT_TRUE(world.Capture(checkpoint));
  Make(root, Speed{}, Burning{});
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_THAT(Taken(), ElementsAre(old));
  {
    World brief({.modules = {modules::journal_suite()}});
    newcomers = *Newcomers::Create(brief, {});
    const Entity bare = brief.Create(brief.Root());
    EXPECT_THAT(Taken(), ElementsAre(bare));
    brief.Create(brief.Root());
  }
  EXPECT_THAT(Taken(), IsEmpty());
}

}  // namespace
}  // namespace kit
