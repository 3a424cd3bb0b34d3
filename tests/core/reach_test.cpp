// What a system can reach beyond its own entity, and running one system alone.

#include <cmath>
#include <stdexcept>

#include "core/kit.h"
#include "core/thread_executor.h"
#include "reach_suite.module.h"
#include "warren/follower.h"

namespace kit {
namespace {

struct Ledger {
  std::vector<int> entries;
};

struct Audit : System {
  struct Inputs {
    Required<Counter> counter;
    Service<Ledger> ledger;
  };
  struct Outputs {
    Required<Cell> cell;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.cell.Modify().x =
        inputs.ledger.Exists() ? static_cast<int>(inputs.ledger->entries.size()) : -1;
  }
};

struct Account : System {
  struct Inputs {
    Required<Shield> shield;
  };
  struct Outputs {
    Service<Ledger> ledger;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    if (inputs.shield->strength < 0) throw std::runtime_error("in debt");
    outputs.ledger.Modify().entries.push_back(inputs.shield->strength);
  }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Ping& ping) {
    outputs.ledger.Modify().entries.push_back(ping.value);
  }
};

struct Strike : System {
  struct Inputs {
    Required<Target> target;
  };
  struct Outputs {
    Lookup<Health> health;
    Lookup<Buff> buffs;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const Entity prey = inputs.target->entity;
    if (Buff* second = outputs.buffs.Modify(prey, 1)) second->power = 0;
    Health* health = outputs.health.Modify(prey);
    if (health == nullptr) return;
    health->points -= 10;
    for (const Buff& buff : outputs.buffs.GetAll(prey)) health->points += buff.power;
  }
};

/// Points the target at the entity that the label names, and takes that template's health.
struct Seek : System {
  struct Inputs {
    Required<EntityID> self;
    Required<Label> label;
    EntityTree tree;
    TemplateData templates;
  };
  struct Outputs {
    Required<Target> target;
    Optional<Health> health;
  };
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const Entity parent = inputs.tree.Parent(*inputs.self);
    outputs.target.Modify().entity = inputs.tree.Find(parent, inputs.label->text);
    const auto* health = inputs.templates.Read<Health>(inputs.label->text);
    if (health != nullptr) outputs.health.Force().Modify() = *health;
  }
};

struct Countdown : System {
  struct Inputs {
    Required<Selected> selected;
    Many<Buff> buffs;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)
  SERIAL_SYSTEM

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    for (std::size_t i = 0; i < inputs.buffs.size(); ++i) {
      const float left = inputs.buffs.RemainingLifetime(i);
      Say("left", left == kForever ? -1 : static_cast<int>(std::lround(left)));
    }
  }
};

Buff BuffOf(int power) {
  Buff buff;
  buff.power = power;
  return buff;
}

Identifier Called(const std::string& name) {
  Identifier identifier;
  EXPECT_TRUE(SetField(identifier, "name", name));
  return identifier;
}

class ReachTest : public WorldTest {
 public:
  ReachTest() : WorldTest(modules::reach_suite()) {}

  Ledger ledger;
};

TEST(Services, AreWrittenInVisitingOrderAndNeverBesideAReader) {
  ThreadExecutor executor(3);
  World world(
      {.modules = {modules::reach_suite()}, .executor = &executor, .min_parallel_seconds = 0});
  Ledger ledger;
  world.SetService(&ledger);
  std::vector<int> expected;
  std::vector<Entity> readers;
  for (int i = 0; i < 2000; ++i) {
    world.Create(world.Root(), Shield{expected.emplace_back(i)});
    readers.push_back(world.Create(world.Root(), Counter{}, Cell{}));
  }
  for (int frame = 0; frame < 3; ++frame) {
    ledger.entries.clear();
    world.Update(0);
    EXPECT_EQ(ledger.entries, expected);
    for (const Entity reader : readers) ASSERT_EQ(world.Get<Cell>(reader)->x, 2000);
  }
}

TEST_F(ReachTest, AServiceMayComeAndGoAndItsUsersAreAmbiguous) {
  const Entity reader = Make(root, Counter{}, Cell{});
  for (Ledger* lent : {&ledger, static_cast<Ledger*>(nullptr)}) {
    world.SetService(lent);
    world.Update(0);
    EXPECT_EQ(world.GetService<Ledger>(), lent);
    EXPECT_EQ(world.Get<Cell>(reader)->x, lent != nullptr ? 0 : -1);
  }
  ASSERT_EQ(world.Ambiguities().size(), 1);
  EXPECT_THAT(world.Ambiguities().front().components, ElementsAre("kit::Ledger"));
  Make(root, Shield{});
  EXPECT_DEATH_IF_SUPPORTED(world.Update(0), "no service kit::Ledger; lend one with SetService");
}

TEST(LookupOutputs, WriteToOtherEntitiesOnOneThreadAndRecordIt) {
  ThreadExecutor executor(3);
  World world(
      {.modules = {modules::reach_suite()}, .executor = &executor, .min_parallel_seconds = 0});
  const Entity boss = world.Create(world.Root(), Health{100'000}, BuffOf(3), BuffOf(4));
  const Entity bare = world.Create(world.Root(), BuffOf(5));
  world.Create(world.Root(), Health{});
  for (int i = 0; i < 3000; ++i) world.Create(world.Root(), Target{i % 3 == 0 ? bare : boss});
  world.Create(world.Root(), Target{});
  Follower follower = *Follower::Create(world, {.components = {&TypeOf<Health>()}});
  for (int frame = 1; frame <= 3; ++frame) {
    world.Update(0);
    EXPECT_EQ(world.Get<Health>(boss)->points, 100'000 - frame * 2000 * 7);
    const Changes& changes = follower.Take();
    ASSERT_EQ(changes.components.size(), 1);
    EXPECT_EQ(changes.components.front().entity, boss);
  }
  EXPECT_EQ(world.Get<Buff>(bare)->power, 5);
}

TEST(EntityTrees, FindWhatTheWorldFindsAsNamesChange) {
  ThreadExecutor executor(3);
  World world(
      {.modules = {modules::reach_suite()}, .executor = &executor, .min_parallel_seconds = 0});
  const auto name = [](std::size_t number) { return "n" + std::to_string(number % 700); };
  std::vector<Entity> crowd;
  for (std::size_t i = 0; i < 600; ++i)
    crowd.push_back(world.Create(world.Root(), Called(name(i)), Label{name(i * 7)}, Target{}));
  for (std::size_t frame = 0; frame < 6; ++frame) {
    *world.Modify<Identifier>(crowd[frame * 7]) = Called(name(630 + frame * 7));
    world.Destroy(std::exchange(crowd[frame * 7 + 1], crowd.back()));
    crowd.pop_back();
    world.Update(0);
    for (const Entity entity : crowd) {
      Entity expected;
      for (const Entity child : world.Children(world.Root())) {
        if (!expected && world.Get<Label>(entity)->text == world.Get<Identifier>(child)->name)
          expected = child;
      }
      ASSERT_EQ(world.Get<Target>(entity)->entity, expected);
    }
  }
}

TEST_F(ReachTest, ASystemReadsATemplateAsItIsNow) {
  const Entity entity = Make(root, Label{"Potion"}, Target{}, Health{});
  for (const int points : {25, 40}) {
    world.AddTemplate(EntityPatch(Health{points}).ToTemplate("Potion"));
    world.Update(0);
    EXPECT_EQ(world.Get<Health>(entity)->points, points);
  }
}

TEST_F(ReachTest, ManyGivesEachInstancesRemainingTime) {
  const Entity entity = Make(root, Selected{}, Buff{});
  world.Add(entity, Buff{}, 5);
  world.Update(2);
  EXPECT_THAT(Said(), ElementsAre("left -1", "left 3"));
}

TEST_F(ReachTest, SetAddsOrReplacesAndRestartsTheLifetime) {
  const Entity entity = Make(root);
  world.GetCommands().Set(entity, Probe{1}, 3);
  world.Update(0);
  world.Update(2);
  world.GetCommands().Set(entity, Probe{2}, 3);
  world.Update(0);
  world.Update(2);
  EXPECT_THAT(Said(), ElementsAre("activate -1", "load 1", "reload 2"));
  world.Update(1);
  EXPECT_FALSE(world.Has<Probe>(entity));

  EXPECT_TRUE(world.Set(entity, Burning{1}, 1));
  EXPECT_TRUE(world.Set(entity, Burning{2}));
  world.Update(5);
  EXPECT_THAT(Codes(world.Set(entity, Burning{3}, -1)), ElementsAre("W0409"));
  EXPECT_THAT(Codes(world.Set({}, Burning{3})), ElementsAre("W0401"));
  EXPECT_EQ(world.Get<Burning>(entity)->heat, 2);
}

TEST_F(ReachTest, RunSystemRunsOneAloneAndLeavesTheOthersAsTheyWere) {
  world.SetService(&ledger);
  const Entity entity = Make(root, Shield{7}, Counter{}, Cell{50});
  world.SetSystemEnabled("Account", false);
  world.Events().RegisterEventWithEntity(entity, Ping{1});
  ASSERT_TRUE(world.RunSystem("Account", 2));
  EXPECT_THAT(ledger.entries, ElementsAre(1, 7));
  EXPECT_EQ(world.Get<Cell>(entity)->x, 50);
  EXPECT_EQ(world.Time(), 2);

  world.Modify<Shield>(entity)->strength = -1;
  EXPECT_THROW(world.RunSystem("Account", 0), std::runtime_error);
  EXPECT_THAT(Codes(world.RunSystem("Acount", 0)), ElementsAre("W0412"));
  world.Update(0);
  EXPECT_EQ(world.Get<Cell>(entity)->x, 2);
}

}  // namespace
}  // namespace kit
