#include "core/kit.h"
#include "entities_suite.module.h"

namespace kit {
namespace {

/// Counts each entity's depth from its parent's, which only works parents first.
class CountDepth : public System {
 public:
  struct Inputs {
    Optional<Counter, FromParents> above;
  };
  struct Outputs {
    Required<Counter> depth;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.depth.Modify().count = inputs.above.Exists() ? inputs.above.Force()->count + 1 : 1;
  }
};

class Heal : public System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Ping& ping) {
    outputs.health.Modify().points += ping.value;
  }
};

class EntitiesTest : public WorldTest {
 public:
  EntitiesTest() : WorldTest(modules::entities_suite()) {}
};

TEST_F(EntitiesTest, AFailureInAnUpdateIsNotReportedAgainByItsCaller) {
  world.GetCommands().Defer([](World& same) {
    Status failed = same.Add(Entity(), Health{});
    same.Report(failed);
    same.Report(Status(failed));
  });
  world.Update(0);
  EXPECT_EQ(Reported().size(), 1);
}

TEST_F(EntitiesTest, AFailureThatNobodyLooksAtIsReportedOnce) {
  world.Destroy(root);
  world.SpawnEntityFromTemplate("Missing", root);
  world.SpawnAll("Missing", root);
  world.SendNow(Entity(), Ping{});
  EXPECT_THAT(Reported(), ElementsAre("W0403", "W0414", "W0414", "W0401"));
  {
    const Status kept = world.Destroy(root);
    const std::vector<Status> copies(2, kept);
    EXPECT_THAT(Reported(), IsEmpty());
  }
  EXPECT_THAT(Reported(), ElementsAre("W0403"));
  world.GetCommands().Defer([](World& later) { later.SpawnAll("Missing", later.Root()); });
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0414"));
}

TEST_F(EntitiesTest, AFailureThatIsLookedAtOrOutlivesItsWorldIsNotReported) {
  EXPECT_FALSE(world.Destroy(root));
  EXPECT_THAT(Codes(world.Destroy(root)), ElementsAre("W0403"));
  EXPECT_THAT(world.Destroy(root).ToString(), HasSubstr("W0403"));
  Status().Add(world.Destroy(root));
  {
    Status outliving;
    World brief({.on_diagnostic = [this](const Diagnostic& one) { heard.push_back(one); }});
    outliving = brief.Destroy(brief.Root());
  }
  EXPECT_THAT(Reported(), IsEmpty());
}

TEST_F(EntitiesTest, ChildrenKeepTheirOrder) {
  const Entity a = Make(root);
  const Entity b = Make(root);
  const Entity c = Make(root);
  const Entity d = Make(root);
  EXPECT_TRUE(world.Destroy(b));
  EXPECT_TRUE(world.SetParent(a, root));
  EXPECT_THAT(ChildrenOf(world, root), ElementsAre(c, d, a));
  EXPECT_EQ(world.Children(root).size(), 3);
  EXPECT_EQ(world.Parent(a), root);
  EXPECT_EQ(world.Parent(root), Entity());
}

TEST_F(EntitiesTest, ALoopOverChildrenMayDestroyTheCurrentOne) {
  for (int i = 0; i < 5; ++i) Make(root);
  for (const Entity child : world.Children(root)) world.Destroy(child);
  EXPECT_EQ(world.EntityCount(), 1);
}

TEST_F(EntitiesTest, ALoopOverChildrenVisitsEachOnceWhileItReordersThem) {
  const Entity a = Make(root);
  const Entity b = Make(root);
  std::vector<Entity> visited;
  for (const Entity child : world.Children(root)) {
    ASSERT_LT(visited.size(), 2);
    visited.push_back(child);
    world.SetParent(child, root);
  }
  EXPECT_THAT(visited, ElementsAre(a, b));
}

TEST_F(EntitiesTest, NullAndStaleHandlesReadNothingAndWriteADiagnostic) {
  const Entity stale = Make(root, Health{});
  world.Destroy(stale);
  const Entity heir = Make(root, Health{7}, Burning{});
  for (const Entity bad : {Entity(), stale, Entity::FromBits(~std::uint64_t{0})}) {
    EXPECT_FALSE(world.Exists(bad));
    EXPECT_EQ(world.Get<Health>(bad), nullptr);
    EXPECT_FALSE(world.Has<Burning>(bad));
    EXPECT_FALSE(world.Parent(bad));
    EXPECT_FALSE(world.Find(bad, "."));
    EXPECT_TRUE(world.Children(bad).empty());
    EXPECT_THAT(world.Explain(bad), IsEmpty());
    for (const Status& status :
         {world.Destroy(bad), world.Add<Speed>(bad), world.Remove<Health>(bad),
          world.SetEnabled<Health>(bad, false), world.SetParent(bad, root),
          world.SetParent(heir, bad), Status(world.SendNow(bad, Ping{})),
          world.ApplyTemplateToEntity(EntityPatch(), bad),
          Status(world.SpawnEntityFromTemplate(EntityPatch(), bad))}) {
      EXPECT_THAT(Codes(status), ElementsAre("W0401"));
    }
    EXPECT_FALSE(world.Create(bad));
    EXPECT_FALSE(world.Reset(bad));
    EXPECT_EQ(world.Modify<Health>(bad), nullptr);
    EXPECT_THAT(Reported(), ElementsAre("W0401", "W0401", "W0401"));
  }
  EXPECT_EQ(world.Get<Health>(heir)->points, 7);
  EXPECT_EQ(world.EntityCount(), 2);
}

TEST_F(EntitiesTest, AHandleNeverComesBack) {
  const Entity first = Make(root);
  world.Destroy(first);
  for (int i = 0; i < 70'000; ++i) {
    const Entity entity = world.Create(root);
    ASSERT_TRUE(world.Exists(entity));
    ASSERT_FALSE(world.Exists(first));
    world.Destroy(entity);
  }
}

TEST_F(EntitiesTest, TheRootStays) {
  EXPECT_THAT(Codes(world.Destroy(root)), ElementsAre("W0403"));
  EXPECT_THAT(Codes(world.SetParent(root, Make(root))), ElementsAre("W0403"));
  EXPECT_FALSE(world.Reset(root));
  EXPECT_THAT(Reported(), ElementsAre("W0403"));
  world.Add<Counter>(root);
  world.Update(0);
  EXPECT_EQ(world.Get<Counter>(root)->count, 1);
}

TEST_F(EntitiesTest, AFlagMovedToTheRootOutlivesItsTank) {
  const Entity tank = Make(root, Counter{});
  const Entity turret = Make(tank, Counter{});
  const Entity flag = Make(turret, Counter{});
  world.Update(0);
  EXPECT_TRUE(world.SetParent(flag, root));
  EXPECT_TRUE(world.Destroy(tank));
  world.Update(0);
  EXPECT_FALSE(world.Exists(turret));
  EXPECT_THAT(ChildrenOf(world, root), ElementsAre(flag));
  EXPECT_EQ(world.Get<Counter>(flag)->count, 1);
}

TEST_F(EntitiesTest, AnEntityCannotMoveUnderItselfOrItsGrandchild) {
  const Entity a = Make(root);
  const Entity grandchild = Make(Make(a));
  const std::uint64_t before = world.Hash();
  EXPECT_THAT(Codes(world.SetParent(a, grandchild)), ElementsAre("W0402"));
  EXPECT_THAT(Codes(world.SetParent(a, a)), ElementsAre("W0402"));
  EXPECT_EQ(world.Parent(a), root);
  EXPECT_EQ(world.Hash(), before);
}

TEST_F(EntitiesTest, ResetLeavesAnEmptyEntityWithANewHandleInTheSamePlace) {
  const Entity a = Make(root);
  const Entity b = Make(root, Probe{1});
  const Entity c = Make(root);
  const Entity child = Make(b);
  Said();
  const Entity fresh = world.Reset(b);
  EXPECT_THAT(Said(), ElementsAre("deactivate 1"));
  EXPECT_THAT(ChildrenOf(world, root), ElementsAre(a, fresh, c));
  EXPECT_FALSE(world.Exists(b) || world.Exists(child) || world.Has<Probe>(fresh));
}

TEST_F(EntitiesTest, FindFollowsNames) {
  const Entity turret = Make(root, Identifier{"turret"});
  const Entity barrel = Make(turret, Identifier{"barrel"});
  Make(turret, Identifier{"barrel"});
  EXPECT_EQ(world.Find(root, "turret/barrel"), barrel);
  EXPECT_EQ(world.Find(barrel, "../../turret/."), turret);
  EXPECT_FALSE(world.Find(root, "barrel"));
  EXPECT_FALSE(world.Find(root, ".."));
}

TEST_F(EntitiesTest, AddAndRemoveSayWhatIsWrong) {
  const Entity entity = Make(root, Health{3}, Burning{4});
  EXPECT_THAT(Codes(world.Add<Health>(entity)), ElementsAre("W0404"));
  EXPECT_THAT(Codes(world.Add<Burning>(entity)), ElementsAre("W0404"));
  EXPECT_THAT(Codes(world.Remove<Speed>(entity)), ElementsAre("W0405"));
  EXPECT_THAT(Codes(world.SetEnabled<Speed>(entity, true)), ElementsAre("W0405"));
  EXPECT_THAT(Codes(world.Add(entity, Speed{}, -1)), ElementsAre("W0409"));
  EXPECT_EQ(world.Get<Health>(entity)->points, 3);
  EXPECT_EQ(world.Modify<Speed>(entity), nullptr);
  World bare;
  EXPECT_THAT(Codes(bare.Add<Health>(bare.Root())), ElementsAre("W0406"));
  EXPECT_EQ(bare.Get<Health>(bare.Root()), nullptr);
}

TEST_F(EntitiesTest, AddBringsWhatAComponentNeeds) {
  const Entity entity = Make(root, Counter{9}, Engine{2});
  EXPECT_EQ(world.Get<Fuel>(entity)->litres, 40);
  EXPECT_EQ(world.Get<Counter>(entity)->count, 9);
  EXPECT_TRUE(world.Has<Counter>(Make(root, Engine{})));
}

TEST_F(EntitiesTest, CreateTakesEveryKindOfComponentAndHooksSeeThemAll) {
  script.on_loaded = [&](Component<Probe>& probe, ComponentLoadHandles& /*handles*/) {
    Say("buffs", static_cast<int>(world.GetAll<Buff>(probe.GetEntity()).size()));
  };
  Buff strong;
  strong.power = 2;
  const Entity entity = world.Create(root, Probe{4}, Engine{2}, Buff{}, Burning{3}, strong,
                                     Label{std::string(50, 'x')}, Counter{9}, Actor{});
  EXPECT_THAT(Said(), ElementsAre("activate -1", "load 4", "buffs 2"));
  EXPECT_EQ(world.GetAll<Buff>(entity)[1].power, 2);
  EXPECT_EQ(world.Get<Burning>(entity)->heat, 3);
  EXPECT_EQ(world.Get<Label>(entity)->text.size(), 50);
  EXPECT_EQ(world.Get<Fuel>(entity)->litres, 40);
  EXPECT_EQ(world.Get<Counter>(entity)->count, 9);
  EXPECT_TRUE(world.Has<Actor>(entity));
}

TEST_F(EntitiesTest, CreateWithComponentsCanWaitAndFailsWhole) {
  const Entity later = world.GetCommands().Create(root, Health{5}, Label{"late"});
  const Entity gone = Make(root);
  const Entity orphan = world.GetCommands().Create(gone, Health{6});
  world.Destroy(gone);
  EXPECT_FALSE(world.Exists(later));
  world.Update(0);
  EXPECT_EQ(world.Get<Label>(later)->text, "late");
  EXPECT_FALSE(world.Exists(orphan));
  EXPECT_THAT(Reported(), ElementsAre("W0401"));

  std::vector<std::string> codes;
  World bare({.on_diagnostic = [&](const Diagnostic& fault) { codes.push_back(fault.code); }});
  EXPECT_FALSE(bare.Create(bare.Root(), Lifetime{}, Health{}));
  EXPECT_EQ(bare.EntityCount(), 1);
  EXPECT_THAT(codes, ElementsAre("W0406"));
}

TEST_F(EntitiesTest, AValueCanBeCopiedFromTheTableThatItIsAddedTo) {
  const std::string text(100, 'x');
  const Entity first = Make(root, Label{text, {1, 2}});
  for (int i = 0; i < 100; ++i) {
    const Entity entity = Make(root);
    world.Add(entity, *world.Get<Label>(first));
    ASSERT_EQ(world.Get<Label>(entity)->text, text);
  }
}

TEST_F(EntitiesTest, ADisabledComponentKeepsItsDataAndMatchesNothing) {
  const Entity parent = Make(root, Counter{50});
  const Entity child = Make(parent, Counter{});
  world.SetEnabled<Counter>(parent, false);
  world.Update(0);
  EXPECT_TRUE(world.Has<Counter>(parent));
  EXPECT_FALSE(world.IsEnabled<Counter>(parent));
  EXPECT_EQ(world.Get<Counter>(parent)->count, 50);
  EXPECT_EQ(world.Get<Counter>(child)->count, 1);
  world.SetEnabled<Counter>(parent, true);
  world.Update(0);
  EXPECT_EQ(world.Get<Counter>(child)->count, 2);
}

TEST_F(EntitiesTest, AChainOfAHundredThousandIsUpdatedSignalledAndDestroyed) {
  constexpr int kLength = 100'000;
  const Entity top = Make(root, Counter{}, Health{0});
  Entity last = top;
  for (int i = 1; i < kLength; ++i) last = Make(last, Counter{}, Health{0});
  world.Events().RegisterEventWithEntity(top, Ping{1}, ON_CHILDREN);
  world.Events().RegisterEventWithEntity(last, Ping{10}, ON_PARENTS);
  world.Update(0);
  EXPECT_EQ(world.Get<Counter>(last)->count, kLength);
  EXPECT_EQ(world.Get<Health>(last)->points, 1);
  EXPECT_EQ(world.Get<Health>(top)->points, 10);
  const std::uint64_t hash = world.Hash();
  EXPECT_TRUE(world.Destroy(top));
  EXPECT_NE(world.Hash(), hash);
  EXPECT_EQ(world.EntityCount(), 1);
}

TEST_F(EntitiesTest, DeepEntitiesThatSwapPlacesAreStillVisitedParentsFirst) {
  Entity deep = root;
  for (int i = 0; i < 20; ++i) deep = Make(deep, Counter{});
  const Entity older = Make(deep, Counter{});
  const Entity younger = Make(deep, Counter{});
  world.Update(0);
  world.SetParent(older, younger);
  world.Modify<Counter>(younger)->count = 0;
  world.Update(0);
  EXPECT_EQ(world.Get<Counter>(older)->count, 22);
}

TEST_F(EntitiesTest, LeavesAlongALongBareChainFindWhatIsAtItsTop) {
  std::vector<Entity> leaves;
  Entity link = Make(root, Counter{});
  for (int i = 0; i < 20'000; ++i) {
    link = world.Create(link);
    leaves.push_back(Make(link, Counter{}));
  }
  world.Update(0);
  for (const Entity leaf : leaves) ASSERT_EQ(world.Get<Counter>(leaf)->count, 2);
}

TEST_F(EntitiesTest, AParentHoldsAMillionChildrenAndLosesThemOneByOne) {
  const Entity parent = Make(root);
  std::vector<Entity> children(1'000'000);
  for (Entity& child : children) child = world.Create(parent);
  EXPECT_EQ(world.EntityCount(), children.size() + 2);
  // From the middle outward, which is neither end of the list.
  for (std::size_t i = 0; i < children.size(); ++i) {
    world.Destroy(children[(i + children.size() / 2) % children.size()]);
  }
  world.Update(0);
  EXPECT_TRUE(world.Children(parent).empty());
}

TEST_F(EntitiesTest, TheHashIgnoresHandlesPaddingAndTransientData) {
  World other({.modules = {modules::entities_suite()}});
  for (int i = 0; i < 10; ++i) other.Destroy(other.Create(other.Create(other.Root())));
  for (const Entity child : other.Children(other.Root())) other.Destroy(child);
  const auto build = [](World& target, unsigned char padding, int transient) {
    const Entity a = target.Create(target.Root());
    const Entity b = target.Create(a);
    target.Add(a, Target{b});
    target.Add<Padded>(b);
    auto* padded = target.Modify<Padded>(b);
    std::fill_n(reinterpret_cast<unsigned char*>(padded), sizeof(Padded), padding);
    padded->flag = true;
    padded->value = 2;
    padded->cache = transient;
    if (transient != 0) target.Add(b, Scratch{transient});
    return b;
  };
  EXPECT_NE(build(world, 0x00, 0), build(other, 0xff, 5));
  EXPECT_EQ(world.Hash(), other.Hash());
}

TEST_F(EntitiesTest, TheHashSeesEveryKindOfState) {
  const Entity a = Make(root, Health{}, Target{});
  const Entity b = Make(root);
  std::vector<std::uint64_t> hashes = {world.Hash()};
  const std::function<void()> changes[] = {
      [&] { world.Modify<Health>(a)->points = 1; },
      [&] { world.Modify<Target>(a)->entity = b; },
      [&] { world.SetEnabled<Health>(a, false); },
      [&] { world.Add<Actor>(b); },
      [&] { world.Add<Selected>(b); },
      [&] { world.Add<Buff>(b); },
      [&] { world.Add<Buff>(b); },
      [&] { world.Add<Speed>(b); },
      [&] { world.Remove<Speed>(b), world.Add(b, Speed{}, 9); },
      [&] { world.SetParent(a, root); },
      [&] { world.SetParent(a, b); },
      [&] { world.Events().RegisterEvent(Ping{}, {.delay = 5}); },
      [&] { world.Events().RegisterEvent(Note{}); },
      [&] { world.Update(1); },
      [&] { world.Events().RegisterEvent(Note{}, {.lifetime = 1}), world.Update(0); },
  };
  for (const auto& change : changes) {
    change();
    EXPECT_THAT(hashes, testing::Not(testing::Contains(world.Hash()))) << hashes.size();
    hashes.push_back(world.Hash());
  }
}

}  // namespace
}  // namespace kit
