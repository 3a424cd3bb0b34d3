#include <cmath>

#include "core/kit.h"
#include "events_suite.module.h"

namespace kit {
namespace {

/// A system that handles events for entities with a `Counter`, which names them in the journal.
struct Listener : System {
  struct Inputs {
    Required<Counter> name;
    Required<EntityID> self;
    Required<EventManagerHandle, FromSelfOrParents> events;
  };
  struct Outputs {
    Commands commands;
  };
};

class Listen : public Listener {
 public:
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Ping& ping) {
    Say("ping " + std::to_string(ping.value) + " at", inputs.name->count);
  }
  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Note& note) {
    Say(note.text, inputs.name->count);
  }
  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Damage& damage) {
    Say("damage " + std::to_string(damage.amount) + " at", inputs.name->count);
  }
  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Echo& echo) {
    for (int i = 0; i < echo.copies; ++i) {
      inputs.events->handle->RegisterEventWithEntity(*inputs.self, echo);
    }
    if (echo.copies == 0) inputs.events->handle->RegisterEventWithEntity(*inputs.self, Ping{0});
  }
};

/// Takes its strength off damage. A strength of 100 cancels it, and one of 200 stops it.
class Absorb : public System {
 public:
  struct Inputs {
    Required<Shield> shield;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static EventResult OnEvent(const Inputs& inputs, Outputs& /*outputs*/, Damage& damage) {
    if (inputs.shield->strength == 200) return EventResult::Stop;
    if (inputs.shield->strength == 100) return EventResult::Cancel;
    damage.amount -= inputs.shield->strength;
    return EventResult::Continue;
  }
};

class Ignite : public Listener {
 public:
  DECLARE_SYSTEM(SYSTEM_PHYSICS)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& /*outputs*/, const FireDamage& fire) {
    Say("heat", fire.heat);
  }
};

/// A shell: it damages what it touches, tells its family, and is destroyed.
class Explode : public Listener {
 public:
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Touch& touch) {
    outputs.commands.Destroy(*inputs.self);
    EventManager& events = *inputs.events->handle;
    events.RegisterEventWithEntity(touch.other, Damage{10});
    events.RegisterEventWithEntity(*inputs.self, Note{"boom"},
                                   ON_ENTITY | ON_PARENTS | ON_CHILDREN);
  }
};

class DropFlag : public System {
 public:
  struct Inputs {
    Required<Actor> flag;
    Required<EntityID> self;
    Required<EntityID, FromRoot> root;
  };
  struct Outputs {
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Note& /*note*/) {
    outputs.commands.SetParent(*inputs.self, *inputs.root);
  }
};

class SumRecentDamage : public System {
 public:
  struct Inputs {
    Lingering<Damage> damage;
  };
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    for (const Damage& damage : inputs.damage) outputs.health.Modify().points -= damage.amount;
  }
};

class EventsTest : public WorldTest {
 public:
  EventsTest()
      : WorldTest(modules::events_suite(),
                  {.max_cascade_generations = 64, .max_cascade_bytes = 1U << 20U}) {}

  std::vector<std::string> Frame(float dt = 0) {
    world.Update(dt);
    return Said();
  }

  EventManager& events = world.Events();
  Entity top = Make(root, Counter{1});
  Entity parent = Make(top, Counter{2});
  Entity self = Make(parent, Counter{3});
  Entity left = Make(self, Counter{4});
  Entity right = Make(self, Counter{6});
  Entity grandchild = Make(left, Counter{5});
};

TEST_F(EventsTest, ReceiversAreTheEntityThenAncestorsThenDescendants) {
  events.RegisterEventWithEntity(self, Note{"n"}, ON_ENTITY | ON_PARENTS | ON_CHILDREN);
  EXPECT_THAT(Said(), IsEmpty());
  EXPECT_THAT(Frame(), ElementsAre("n 3", "n 2", "n 1", "n 4", "n 5", "n 6"));
  events.RegisterEventWithEntity(self, Note{"up"}, ON_PARENTS);
  events.RegisterEventWithEntity(left, Note{"down"}, ON_CHILDREN);
  EXPECT_THAT(Frame(), ElementsAre("up 2", "up 1", "down 5"));
}

TEST_F(EventsTest, ABroadcastReachesEveryoneParentsFirst) {
  events.RegisterEvent(Note{"n"});
  EXPECT_THAT(Frame(), ElementsAre("n 1", "n 2", "n 3", "n 4", "n 6", "n 5"));
}

TEST_F(EventsTest, TheQueueIsFirstInFirstOutAcrossTypesAndChunks) {
  std::vector<std::string> expected;
  for (int i = 0; i < 3000; ++i) {
    if (i % 1000 < 900) {
      events.RegisterEventWithEntity(top, Ping{i});
      expected.push_back("ping " + std::to_string(i) + " at 1");
    }
    if (i % 1000 >= 800) {
      events.RegisterEventWithEntity(self, Note{std::string(40, 'a')});
      expected.push_back(std::string(40, 'a') + " 3");
    }
  }
  EXPECT_EQ(Frame(), expected);
}

TEST_F(EventsTest, AChangeCarriesUpButEachDescendantGetsTheOriginal) {
  for (const Entity shielded : {self, parent, left}) world.Add(shielded, Shield{1});
  events.RegisterEventWithEntity(self, Damage{9}, ON_ENTITY | ON_PARENTS | ON_CHILDREN);
  EXPECT_THAT(Frame(), ElementsAre("damage 8 at 3", "damage 7 at 2", "damage 7 at 1",
                                   "damage 8 at 4", "damage 9 at 5", "damage 9 at 6"));
  events.RegisterEvent(Damage{9});
  EXPECT_THAT(Frame(), ElementsAre("damage 9 at 1", "damage 8 at 2", "damage 8 at 3",
                                   "damage 9 at 6", "damage 8 at 4", "damage 9 at 5"));
}

TEST_F(EventsTest, CancelEndsOneReceiverAndStopEndsThemAll) {
  world.Add(self, Shield{100});
  events.RegisterEventWithEntity(self, Damage{9}, ON_ENTITY | ON_PARENTS);
  EXPECT_THAT(Frame(), ElementsAre("damage 9 at 2", "damage 9 at 1"));
  world.Modify<Shield>(self)->strength = 200;
  events.RegisterEventWithEntity(left, Damage{9}, ON_ENTITY | ON_PARENTS | ON_CHILDREN);
  events.RegisterEventWithEntity(top, Damage{8}, ON_CHILDREN);
  events.RegisterEvent(Damage{7});
  EXPECT_THAT(Frame(),
              ElementsAre("damage 9 at 4", "damage 8 at 2", "damage 7 at 1", "damage 7 at 2"));
}

TEST_F(EventsTest, TheHandlersOfABaseEventJoinTheChainInSystemOrder) {
  world.Add(self, Shield{2});
  events.RegisterEventWithEntity(self, FireDamage{{9}, 30});
  events.RegisterEventWithEntity(self, Damage{5});
  EXPECT_THAT(Frame(), ElementsAre("heat 30", "damage 7 at 3", "damage 3 at 3"));
}

TEST_F(EventsTest, SendNowReturnsTheEventAsItsAncestorsLeftIt) {
  world.Add(self, Shield{2});
  world.Add(left, Shield{50});
  auto sent = world.SendNow(self, Damage{9}, ON_ENTITY | ON_CHILDREN);
  EXPECT_EQ(sent->event.amount, 7);
  EXPECT_FALSE(sent->cancelled);
  EXPECT_EQ(Said().size(), 4);
  world.Add(top, Shield{100});
  EXPECT_TRUE(world.SendNow(self, Damage{9}, ON_PARENTS)->cancelled);
}

TEST_F(EventsTest, AShellThatTouchesTwoTanksInOneFrameHitsOne) {
  const Entity shell = Make(root, Counter{9});
  events.RegisterEventWithEntity(shell, Touch{top});
  events.RegisterEventWithEntity(shell, Touch{parent});
  EXPECT_THAT(Frame(), ElementsAre("damage 10 at 1"));
  EXPECT_FALSE(world.Exists(shell));
}

TEST_F(EventsTest, ADyingEntitysLastEventsReachTheOthersWhoCanStillLeave) {
  world.Add<Actor>(right);
  events.RegisterEventWithEntity(self, Touch{root});
  EXPECT_THAT(Frame(), ElementsAre("boom 2", "boom 1", "boom 4", "boom 5", "boom 6"));
  EXPECT_FALSE(world.Exists(left));
  EXPECT_EQ(world.Parent(right), root);
}

TEST_F(EventsTest, EventsFromHandlersJoinTheSameSync) {
  events.RegisterEventWithEntity(self, Echo{0});
  EXPECT_THAT(Frame(), ElementsAre("ping 0 at 3"));
}

TEST_F(EventsTest, AnEndlessCascadeIsDroppedAndNamed) {
  for (const int copies : {1, 3}) {
    events.RegisterEventWithEntity(self, Echo{copies});
    world.Update(0);
    EXPECT_THAT(Reported(), ElementsAre("W0408"));
    EXPECT_THAT(messages, HasSubstr("kit.Events.Echo"));
    EXPECT_THAT(messages, HasSubstr(copies == 1 ? "64 generations" : "bytes"));
    events.RegisterEventWithEntity(self, Ping{1});
    EXPECT_THAT(Frame(), ElementsAre("ping 1 at 3"));
  }
}

TEST_F(EventsTest, DelayedEventsArriveInOrderOfTime) {
  events.RegisterEventWithEntity(top, Note{"late"}, ON_ENTITY, {.delay = 2});
  events.RegisterEventWithEntity(top, Note{"soon"}, ON_ENTITY, {.delay = 0.3F});
  events.RegisterEventWithEntity(top, Note{"middle"}, ON_ENTITY, {.delay = 1});
  events.RegisterEventWithEntity(grandchild, Note{"lost"}, ON_ENTITY, {.delay = 1});
  EXPECT_THAT(Frame(0.1F), IsEmpty());
  EXPECT_THAT(Frame(0.1F), IsEmpty());
  EXPECT_THAT(Frame(0.1F), ElementsAre("soon 1"));
  world.Destroy(grandchild);
  EXPECT_THAT(Frame(10), ElementsAre("middle 1", "late 1"));
}

TEST_F(EventsTest, APauseKeepsADelaysRemainderWhileOtherEventsDrain) {
  events.RegisterEventWithEntity(top, Note{"due"}, ON_ENTITY, {.delay = 3});
  Frame(1);
  for (int frame = 0; frame < 1000; ++frame) {
    events.RegisterEventWithEntity(top, Note{"now"});
    ASSERT_THAT(Frame(0), ElementsAre("now 1"));
  }
  EXPECT_THAT(Frame(1.5F), IsEmpty());
  EXPECT_THAT(Frame(0.5F), ElementsAre("due 1"));
}

TEST_F(EventsTest, AnEventWithALifetimeLingersOnItsReceivers) {
  for (const Entity entity : {top, self, left}) world.Add(entity, Health{1000});
  events.RegisterEventWithEntity(self, FireDamage{{100}, 0}, ON_ENTITY | ON_CHILDREN,
                                 {.lifetime = 2});
  events.RegisterEvent(Damage{1}, {.delay = 2, .lifetime = 1});
  events.RegisterEventWithEntity(top, Damage{500});
  for (int frame = 0; frame < 6; ++frame) world.Update(1);
  // Each is seen in the update that delivers it, and in those that its lifetime reaches.
  EXPECT_EQ(world.Get<Health>(top)->points, 1000 - 2);
  EXPECT_EQ(world.Get<Health>(self)->points, 1000 - 300 - 2);
  EXPECT_EQ(world.Get<Health>(left)->points, 1000 - 300 - 2);
}

TEST_F(EventsTest, BadTimesAndStaleTargetsAreReported) {
  events.RegisterEvent(Ping{}, {.delay = -1});
  events.RegisterEvent(Ping{}, {.lifetime = NAN});
  world.Update(NAN);
  world.Update(-1);
  EXPECT_THAT(Reported(), ElementsAre("W0409", "W0409", "W0409", "W0409"));
  world.Destroy(grandchild);
  events.RegisterEventWithEntity(grandchild, Ping{});
  events.RegisterEventWithEntity(Entity(), Ping{}, ON_PARENTS);
  EXPECT_THAT(Frame(), IsEmpty());
  EXPECT_THAT(Reported(), ElementsAre("W0401", "W0401"));
}

TEST_F(EventsTest, AWeeksDelayOrLifetimeEndsOnItsFrame) {
  constexpr float kWeek = 7 * 24 * 3600;
  constexpr float kFrame = 1.0F / 128;
  events.RegisterEventWithEntity(top, Note{"due"}, ON_ENTITY, {.delay = kWeek});
  world.Add(top, Speed{}, kWeek);
  EXPECT_THAT(Frame(kWeek - 1), IsEmpty());
  for (int frame = 0; frame < 127; ++frame) ASSERT_THAT(Frame(kFrame), IsEmpty());
  EXPECT_TRUE(world.Has<Speed>(top));
  EXPECT_THAT(Frame(kFrame), ElementsAre("due 1"));
  EXPECT_FALSE(world.Has<Speed>(top));
}

TEST_F(EventsTest, AStepAfterWhichTimeWouldStopIsRefused) {
  world.Update(1e18F);
  EXPECT_EQ(world.Time(), 0);
  world.Update(1e12F);  // As a float, it is 4096 less.
  world.Update(4096);
  world.Update(4096);
  EXPECT_THAT(Reported(), ElementsAre("W0409", "W0409"));
  EXPECT_EQ(world.Time(), 1e12);
  world.Update(0.001F);
  EXPECT_NEAR(world.Time() - 1e12, 0.001, 1e-4);
}

TEST_F(EventsTest, CommandsThatQueueTooMuchAreNotDroppedInSilence) {
  world.AddTemplate(EntityPatch().Send(Ping{}).ToTemplate("Noisy"));
  for (int i = 0; i < 20'000; ++i) world.GetCommands().SpawnEntityFromTemplate("Noisy", root);
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0408"));
  EXPECT_THAT(messages, HasSubstr("commands, kit.Events.Ping"));
}

}  // namespace
}  // namespace kit
