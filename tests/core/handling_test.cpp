// Ending a lingering event, the priority of one handler, and a system's start.

#include <stdexcept>

#include "core/kit.h"
#include "core/thread_executor.h"
#include "handling_suite.module.h"
#include "warren/save.h"

namespace kit {
namespace {

bool& StartThrows() {
  static bool throws = false;
  return throws;
}

struct Setup : System {
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnWorldStart(World& world) {
    world.Add(world.Root(), Probe{9});
    if (StartThrows()) throw std::runtime_error("no start");
  }
};

/// It erases the hits that are as strong as its shield, and ignores the weaker ones.
struct Douse : System {
  struct Inputs {
    Required<Shield> shield;
  };
  struct Outputs {
    Lingering<FireDamage> fires;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    for (std::size_t i = 0; i < outputs.fires.size(); ++i) {
      if (outputs.fires[i].amount == inputs.shield->strength) outputs.fires.Erase(i);
      if (outputs.fires[i].amount < inputs.shield->strength) outputs.fires.Ignore(i);
    }
  }
};

struct Suffer : System {
  struct Inputs {
    Lingering<Damage> hits;
  };
  struct Outputs {
    Required<Counter> counter;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    int& sum = outputs.counter.Modify().count = 0;
    for (const Damage& hit : inputs.hits) sum += hit.amount;
  }
};

struct Guard : System {
  struct Inputs {};
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)
  HANDLER_PRIORITY(Ping, SYSTEM_EARLY)
  HANDLER_PRIORITY(Note, SYSTEM_POST_TRANSFORM)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& /*outputs*/, const Ping& /*event*/) {
    Say("guard", 1);
  }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& /*outputs*/, const Echo& /*event*/) {
    Say("guard", 2);
  }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& /*outputs*/, const Note& /*event*/) {
    Say("guard", 3);
  }
};

struct Listen : System {
  struct Inputs {
    Required<Actor> actor;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& /*outputs*/, const AnyEvent& /*event*/) {
    Say("listen", 0);
  }
};

TEST(HandlingTest, AnErasedEventLastsTheUpdateAndAnIgnoredOneGoesAtOnce) {
  ThreadExecutor threads(2);
  for (Executor* executor : std::initializer_list<Executor*>{nullptr, &threads}) {
    World world(
        {.modules = {modules::handling_suite()}, .executor = executor, .min_parallel_seconds = 0});
    const Entity victim = world.Create(world.Root(), Counter{}, Shield{10});
    const Entity bystander = world.Create(world.Root(), Counter{});
    for (const int amount : {1, 10, 100})
      world.Events().RegisterEventWithEntity(victim, FireDamage{{amount}}, ON_ENTITY, {0, 9});
    world.Events().RegisterEvent(FireDamage{{2}}, {0, 9});
    world.Update(1);
    EXPECT_EQ(world.Get<Counter>(victim)->count, 110);
    EXPECT_EQ(world.Get<Counter>(bystander)->count, 0);
    world.Remove<Shield>(victim);
    world.Update(0);
    EXPECT_EQ(world.Get<Counter>(victim)->count, 100);
  }
  Said();
}

TEST(HandlingTest, APriorityMovesOneHandlerOfASystem) {
  World world({.modules = {modules::handling_suite()}});
  const Entity actor = world.Create(world.Root(), Actor{});
  Said();
  world.SendNow(actor, Ping{});
  world.SendNow(actor, Echo{});
  world.SendNow(actor, Note{});
  EXPECT_THAT(Said(),
              ElementsAre("guard 1", "listen 0", "listen 0", "guard 2", "listen 0", "guard 3"));
}

TEST(HandlingTest, ASystemStartsOnceWithItsWorld) {
  World world({.modules = {modules::handling_suite()}});
  world.Modify<Probe>(world.Root())->id = 4;
  ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
  world.Update(0);
  EXPECT_EQ(world.Get<Probe>(world.Root())->id, 4);
  Said();
}

TEST(HandlingTest, AWorldWhoseStartThrowsIsTakenDown) {
  Said();
  StartThrows() = true;
  EXPECT_THROW(World({.modules = {modules::handling_suite()}}), std::runtime_error);
  StartThrows() = false;
  EXPECT_EQ(Said().back(), "deactivate 9");
}

}  // namespace
}  // namespace kit
