// Links, their clean-up, and the lookups that follow them.

#include <algorithm>

#include "core/kit.h"
#include "core/thread_executor.h"
#include "link_suite.module.h"
#include "warren/checkpoint.h"
#include "warren/save.h"
#include "web.warren.h"

namespace kit {
namespace {

using namespace web::Components;  // NOLINT(google-build-using-namespace): as a game would.

struct Choose : System {
  struct Inputs {
    Required<Target> wanted;
  };
  struct Outputs {
    Required<Aim> aim;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.aim.Modify().who = inputs.wanted->entity;
  }
};

struct Hunt : System {
  struct Inputs {
    Required<Health, FromLink<&Aim::who>> prey;
  };
  struct Outputs {
    Required<Counter> seen;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.seen.Modify().count = inputs.prey->points;
  }
};

struct Notice : System {
  struct Inputs {
    Changed<Shield, FromLink<&Aim::who>> shield;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Say("shield", inputs.shield->strength);
  }
};

struct Answer : System {
  struct Inputs {
    Required<Hub> hub;
    Many<EntityID, FromReferrers<&Aim::who>> hunters;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Ping& /*ping*/) {
    Say("hunters", static_cast<int>(inputs.hunters.size()));
  }
};

/// Each takes its leader's count plus one, so the result shows the order of the calls.
struct Follow : System {
  struct Inputs {
    Required<Cell, FromLink<&Watch::who>> leader;
  };
  struct Outputs {
    Required<Cell> cell;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.cell.Modify().x = inputs.leader->x + 1;
  }
};

struct Weigh : System {
  struct Inputs {
    Required<Weight> own;
    Many<Total, FromChildren> parts;
  };
  struct Outputs {
    Computed<Total> total;
  };
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Say("weighed", inputs.own->value);
    int& sum = outputs.total.Modify().value = inputs.own->value;
    for (const Total& part : inputs.parts) sum += part.value;
  }
};

struct Count : System {
  struct Inputs {
    Many<Bond, FromReferrers<&Bond::to>> bonds;
  };
  struct Outputs {
    Required<Pull> pull;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    for (const Bond& bond : inputs.bonds) outputs.pull.Modify().value += bond.strength;
  }
};

class LinkTest : public WorldTest {
 public:
  LinkTest() : WorldTest(modules::link_suite()) {}
};

TEST_F(LinkTest, EachRuleAppliesAtTheNextSyncPoint) {
  const Entity doomed = Make(root);
  const Entity other = Make(root);
  const Entity holder = Make(root, Watch{doomed}, Aim{doomed}, Leash{doomed},
                             Squad{{doomed, other, doomed}}, Bond{doomed, 1}, Bond{other, 2});
  const Entity owned = Make(root, Owned{doomed});
  const Entity child = Make(owned);
  world.Destroy(doomed);
  world.Update(0);
  EXPECT_EQ(world.Get<Watch>(holder)->who, doomed);
  EXPECT_EQ(world.Get<Aim>(holder)->who, Entity());
  EXPECT_FALSE(world.Has<Leash>(holder));
  EXPECT_THAT(world.Get<Squad>(holder)->members, ElementsAre(other));
  ASSERT_EQ(world.GetAll<Bond>(holder).size(), 1);
  EXPECT_EQ(world.Get<Bond>(holder)->strength, 2);
  EXPECT_FALSE(world.Exists(owned) || world.Exists(child));
  EXPECT_THAT(world.Referrers<&Watch::who>(doomed), IsEmpty());
}

TEST_F(LinkTest, ClearingKeepsTheShapeOfItsField) {
  const Entity doomed = Make(root);
  Rack rack;
  rack.has_spare = true;
  rack.spare = rack.slots[0] = rack.few[0] = doomed;
  rack.slots[1] = rack.few[1] = root;
  rack.few_count = 2;
  const Entity holder = Make(root, rack);
  world.Destroy(doomed);
  world.Update(0);
  rack = *world.Get<Rack>(holder);
  EXPECT_FALSE(rack.has_spare || rack.spare);
  EXPECT_THAT(rack.slots, ElementsAre(Entity(), root));
  EXPECT_THAT(std::span(rack.few, rack.few_count), ElementsAre(root));
}

TEST_F(LinkTest, ACircleOfOwnersLongerThanAnyCascadeEnds) {
  const Entity first = Make(root, Owned{});
  Entity last = first;
  for (int i = 0; i < 3000; ++i) last = Make(root, Owned{last});
  world.Modify<Owned>(first)->by = last;
  world.GetCommands().Destroy(last);
  world.Update(0);
  EXPECT_EQ(world.EntityCount(), 1);
}

TEST_F(LinkTest, TheRootOutlivesItsOwner) {
  world.Add(root, Owned{Make(root)});
  world.Destroy(world.Get<Owned>(root)->by);
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0403"));
  EXPECT_EQ(world.Get<Owned>(root)->by, Entity());
}

TEST_F(LinkTest, ALinkToAReservedHandleWaitsForItsEntity) {
  const Entity parent = Make(root);
  const Entity born = world.GetCommands().Create(root);
  const Entity stillborn = world.GetCommands().Create(parent);
  const Entity holder = Make(root, Owned{born}, Aim{stillborn});
  EXPECT_THAT(world.Referrers<&Owned::by>(born), IsEmpty());
  world.Destroy(parent);
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0401"));
  EXPECT_THAT(world.Referrers<&Owned::by>(born), ElementsAre(holder));
  EXPECT_EQ(world.Get<Aim>(holder)->who, Entity());
}

TEST_F(LinkTest, AWriteThroughAnEarlierPointerReachesTheIndex) {
  const Entity prey = Make(root);
  const Entity hunter = Make(root, Aim{});
  Aim* aim = world.Modify<Aim>(hunter);
  EXPECT_THAT(world.Referrers<&Aim::who>(prey), IsEmpty());
  aim->who = prey;
  world.Update(0);
  EXPECT_THAT(world.Referrers<&Aim::who>(prey), ElementsAre(hunter));
}

TEST_F(LinkTest, ASystemSeesWhatTheOneBeforeItHasLinked) {
  const Entity hunter = Make(root, Aim{}, Counter{}, Target{Make(root, Health{7})});
  world.Update(0);
  EXPECT_EQ(world.Get<Counter>(hunter)->count, 7);
}

TEST_F(LinkTest, ACachedTargetIsFollowedWhenItMoves) {
  const Entity prey = Make(root, Health{7});
  const Entity hunter = Make(root, Aim{prey}, Counter{});
  const auto settle_then = [&](const auto& change) {
    for (int i = 0; i < 3; ++i) world.Update(0);
    change();
    if (world.Has<Health>(prey)) ++world.Modify<Health>(prey)->points;
    world.Update(0);
    return world.Get<Counter>(hunter)->count;
  };
  EXPECT_EQ(settle_then([] {}), 8);
  EXPECT_EQ(settle_then([&] { world.Add<Actor>(prey); }), 9);
  EXPECT_EQ(settle_then([&] {
              for (int i = 0; i < 2000; ++i) Make(root, Health{}, Actor{});
            }),
            10);
  EXPECT_EQ(settle_then([&] { world.SetEnabled<Health>(prey, false); }), 10);
}

TEST_F(LinkTest, AChangedInputVisitsAnEntityWhoseLinkComesBack) {
  const Entity boss = Make(root, Shield{9});
  const Entity hunter = Make(root, Aim{boss});
  const auto after = [&](const Status& /*change*/) {
    world.Update(0);
    return Said();
  };
  Said();
  EXPECT_THAT(after({}), ElementsAre("shield 9"));
  EXPECT_THAT(after(world.Remove<Aim>(hunter)), IsEmpty());
  EXPECT_THAT(after(world.Set(boss, Shield{5})), IsEmpty());
  EXPECT_THAT(after(world.Add(hunter, Aim{boss})), ElementsAre("shield 5"));
  EXPECT_THAT(after(world.SetEnabled<Aim>(hunter, false)), IsEmpty());
  EXPECT_THAT(after(world.SetEnabled<Aim>(hunter, true)), ElementsAre("shield 5"));
  EXPECT_THAT(after(world.Set(hunter, Aim{boss})), IsEmpty());
}

TEST_F(LinkTest, AHandlerNeverSeesWhatIsToBeCleanedUp) {
  const Entity hub = Make(root, Hub{});
  const Entity owner = Make(root);
  Make(root, Aim{hub});
  Make(root, Aim{hub}, Owned{owner});
  world.Destroy(owner);
  world.SendNow(hub, Ping{});
  EXPECT_THAT(Said(), ElementsAre("hunters 1"));
}

TEST_F(LinkTest, ATotalIsRightInOneFrameAndCostsOnlyItsBranch) {
  std::vector<Entity> chain = {root};
  for (int i = 1; i <= 40; ++i) chain.push_back(Make(chain.back(), Weight{i}, Total{}));
  world.Update(0);
  EXPECT_EQ(world.Get<Total>(chain[1])->value, 40 * 41 / 2);
  Said();
  world.Update(0);
  EXPECT_THAT(Said(), IsEmpty());
  world.Modify<Weight>(chain[2])->value = 102;
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("weighed 102", "weighed 1"));
  world.Destroy(chain[31]);
  world.Update(0);
  EXPECT_EQ(world.Get<Total>(chain[1])->value, 30 * 31 / 2 + 100);
  Said();
}

TEST_F(LinkTest, ReferrersKeepTheirOrderThroughMovesAndSaves) {
  const Entity hub = Make(root, Identifier{"hub"});
  const Entity group = Make(root);
  for (int id = 0; id < 300; ++id) Make(id % 2 == 0 ? root : group, Tag{id}, Aim{});
  std::vector<Entity> tagged = world.CreateQuery(QueryFilter().Include<Tag>())->Entities();
  std::for_each(tagged.rbegin(), tagged.rend(), [&](Entity each) {
    world.Modify<Aim>(each)->who = hub;
    if (world.Referrers<&Aim::who>(hub).size() % 3 == 0) world.Add<Actor>(each);
  });
  ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
  int next = 0;
  for (const Entity each : world.Referrers<&Aim::who>(world.Find(root, "hub")))
    EXPECT_EQ(world.Get<Tag>(each)->id, next++);
  EXPECT_EQ(next, 300);
}

TEST_F(LinkTest, ExplainSpellsTheLookups) {
  const Entity hunter = Make(root, Aim{}, Counter{});
  const auto reason = [&] {
    const std::vector<SystemVerdict> verdicts = world.Explain(hunter);
    return std::ranges::find(verdicts, "kit::Hunt", &SystemVerdict::system)->reason;
  };
  EXPECT_EQ(reason(), "Required<Health, FromLink<&Aim::who>> finds nothing");
  world.Modify<Aim>(hunter)->who = Make(root, Health{});
  EXPECT_EQ(reason(), "runs");
  const std::vector<Ambiguity> pairs = world.Ambiguities();
  ASSERT_EQ(pairs.size(), 1);
  EXPECT_THAT(pairs[0].components, ElementsAre("web.Components.Aim"));
}

TEST_F(LinkTest, WhatIsNoLinkIsRefusedByName) {
  EXPECT_THAT(world.Referrers(root, TypeOf<Quest>(), TypeOf<Quest>().fields[0]), IsEmpty());
  EXPECT_THAT(Reported(), ElementsAre("W0426"));
  EXPECT_THAT(Codes(world.CreateQuery(QueryFilter().Include<Bond, FromReferrers<&Bond::to>>())),
              ElementsAre("W0426"));
}

TEST(LinkThreadTest, ASystemThatWritesWhatItReadsThroughALinkIsNotSplit) {
  ThreadExecutor executor(2);
  World world(
      {.modules = {modules::link_suite()}, .executor = &executor, .min_parallel_seconds = 0});
  Entity last = world.Create(world.Root(), Cell{});
  for (int i = 0; i < 3000; ++i) last = world.Create(world.Root(), Cell{}, Watch{last});
  world.Update(0);
  EXPECT_EQ(world.Get<Cell>(last)->x, 3000);
}

// Going through every instance for each target would take minutes.
TEST_F(LinkTest, EachOfACrowdFindsItsOwnEdgeAmongManyInstances) {
  const Entity boss = Make(root);
  std::vector<Entity> crowd(60'000);
  for (std::size_t i = 0; i < crowd.size(); ++i)
    world.Add(boss, Bond{crowd[i] = world.Create(root, Pull{}), static_cast<int>(i)});
  world.Destroy(crowd[5]);
  world.Update(0);
  for (const int i : {0, 6, 59'999})
    EXPECT_EQ(world.Get<Pull>(crowd[static_cast<std::size_t>(i)])->value, i);
}

// Any quadratic step would keep this from ending.
TEST_F(LinkTest, AQuarterMillionLinksToOneEntityComeAndGo) {
  const Entity hub = Make(root, Hub{});
  const Entity other = Make(root);
  const Entity leader = Make(root, Squad{});
  std::vector<Entity> hunters(250'000);
  for (Entity& hunter : hunters) hunter = world.Create(root, Aim{other}, Owned{hub});
  world.Modify<Squad>(leader)->members = hunters;
  for (std::size_t i = 0; i < hunters.size(); ++i)
    world.Modify<Aim>(hunters[i * 7919 % hunters.size()])->who = hub;
  EXPECT_TRUE(world.Referrers<&Aim::who>(hub) == hunters);
  world.Destroy(hub);
  world.Update(0);
  EXPECT_EQ(world.EntityCount(), 3);
  EXPECT_THAT(world.Get<Squad>(leader)->members, IsEmpty());
}

}  // namespace
}  // namespace kit
