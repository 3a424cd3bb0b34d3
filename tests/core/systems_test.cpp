#include "core/kit.h"
#include "systems_suite.module.h"

namespace kit {
namespace {

struct CountChanged : System {
  struct Inputs {
    Changed<Health> health;
    Changed<Burning> burning;
  };
  struct Outputs {
    Required<Counter> visits;
  };
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    ++outputs.visits.Modify().count;
  }
};

/// Writes only where the entity has a negative speed.
struct Bleed : System {
  struct Inputs {
    Required<Speed> speed;
  };
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    if (inputs.speed->value < 0) --outputs.health.Modify().points;
  }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Damage& damage) {
    outputs.health.Modify().points -= damage.amount;
  }
};

struct Tally : System {
  struct RootInputs {
    Query<Health, Optional<Shield>> all;
  };
  struct RootOutputs {
    Required<Counter> total;
  };
  struct Inputs {
    Required<Counter, FromRoot> total;
    Required<Target> target;
    Lookup<Health> health;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void BeginUpdate(const RootInputs& inputs, RootOutputs& outputs, float /*dt*/) {
    int& total = outputs.total.Modify().count = 0;
    inputs.all.ForEach([&](Entity /*entity*/, const Health& health, const Shield* shield) {
      total += health.points + (shield != nullptr ? shield->strength : 0);
    });
  }
  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Say("total", inputs.total->count);
    const Health* health = inputs.health.Get(inputs.target->entity);
    Say("target", health != nullptr ? health->points : -1);
  }
};

struct FadeBuffs : System {
  struct Inputs {
    Required<Buff> oldest;
  };
  struct Outputs {
    Many<Buff> buffs;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Say("oldest", inputs.oldest->power);
    for (std::size_t i = 0; i < outputs.buffs.size(); ++i) {
      if (--outputs.buffs.Modify(i).power == 0) outputs.buffs.Erase(i);
    }
  }
};

/// A shield takes one ping, and is gone for the next.
struct BreakShield : System {
  struct Inputs {};
  struct Outputs {
    Required<Shield> shield;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static EventResult OnEvent(const Inputs& /*inputs*/, Outputs& outputs, Ping& /*ping*/) {
    outputs.shield.Ignore();
    return EventResult::Cancel;
  }
};

struct FeelPing : System {
  struct Inputs {
    Optional<Shield, FromParents> cover;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  EXCLUSION(IfHas<Shield>)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Ping& ping) {
    Say(inputs.cover.Exists() ? "covered" : "felt", ping.value);
  }
};

struct IgnoreBuff : System {
  struct Inputs {
    Required<Buff> any;
  };
  struct Outputs {
    Many<Buff> buffs;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    outputs.buffs.Ignore(0);
  }
};

struct InheritBuffs : System {
  struct Inputs {
    Required<Buff, FromParents> any;
    Many<Buff, FromParents> buffs;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Say("inherited", inputs.buffs[0].power);
  }
};

/// What the two systems below do, given the world through a back door and by right.
std::function<void(World&)> action;
World* back_door = nullptr;

struct Trespass : System {
  struct Inputs {
    Required<Actor> actor;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& /*inputs*/, Outputs& /*outputs*/, float /*dt*/) {
    action(*back_door);
  }
};

struct Administer : System {
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(World& world, float /*dt*/) { action(world); }
};

std::function<void(Commands&, Entity)> command;

struct Order : System {
  struct Inputs {
    Required<Actor> actor;
    Required<EntityID> self;
  };
  struct Outputs {
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    command(outputs.commands, *inputs.self);
  }
};

struct ForceAbsent : System {
  struct Inputs {
    Optional<Fuel> fuel;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Say("fuel", inputs.fuel.Force()->litres);
  }
};

class SystemsTest : public WorldTest {
 public:
  SystemsTest() : WorldTest(modules::systems_suite()) {}

  std::vector<std::string> Frame() {
    world.Update(0);
    return Said();
  }
};

TEST_F(SystemsTest, ChangedSkipsWhatNobodyTouched) {
  Only({"CountChanged", "Bleed"});
  std::vector<Entity> entities(2000);
  for (Entity& entity : entities) entity = Make(root, Health{}, Burning{}, Speed{}, Counter{});
  const auto visits = [&](std::size_t i) { return world.Get<Counter>(entities[i])->count; };
  Frame();
  Frame();
  EXPECT_EQ(visits(0), 1);

  world.Modify<Speed>(entities[0])->value = -1;
  world.Modify<Health>(entities[400]);
  world.Modify<Burning>(entities[800]);
  world.Events().RegisterEventWithEntity(entities[1200], Damage{1});
  Frame();
  Frame();
  EXPECT_THAT((std::array{visits(0), visits(400), visits(800), visits(1200), visits(1999)}),
              ElementsAre(3, 2, 2, 2, 1));
}

TEST_F(SystemsTest, BeginUpdateRunsOnceBeforeItsSystemsEntities) {
  Only({"Tally"});
  const Entity shielded = Make(root, Health{10}, Shield{5});
  const Entity doomed = Make(root, Health{20});
  Make(root, Target{shielded});
  Make(root, Target{doomed});
  EXPECT_THAT(Frame(), IsEmpty());
  world.Add<Counter>(root);
  EXPECT_THAT(Frame(), ElementsAre("total 35", "target 10", "total 35", "target 20"));
  world.Destroy(doomed);
  world.SetEnabled<Health>(shielded, false);
  EXPECT_THAT(Frame(), ElementsAre("total 0", "target -1", "total 0", "target -1"));
}

TEST_F(SystemsTest, ManyWritesAndErasesSingleInstances) {
  Only({"FadeBuffs"});
  const Entity entity = Make(root, Buff{1, "a"}, Buff{3, "b"}, Buff{2, "c"});
  EXPECT_THAT(Frame(), ElementsAre("oldest 1"));
  EXPECT_EQ(world.GetAll<Buff>(entity).size(), 2);
  EXPECT_EQ(world.Modify<Buff>(entity, 1)->source, "c");
  EXPECT_EQ(world.Modify<Buff>(entity, 2), nullptr);
  EXPECT_THAT(Codes(world.Remove<Buff>(entity, 2)), ElementsAre("W0405"));
  EXPECT_THAT(Frame(), ElementsAre("oldest 2"));
  EXPECT_THAT(Frame(), ElementsAre("oldest 1"));
  EXPECT_THAT(Frame(), IsEmpty());
}

TEST_F(SystemsTest, IgnoreHidesAtOnceFromTheEntityAndLaterFromItsDescendants) {
  Only({"BreakShield", "FeelPing"});
  const Entity parent = Make(root, Shield{});
  const Entity child = Make(parent);
  world.Events().RegisterEventWithEntity(parent, Ping{1});
  world.Events().RegisterEventWithEntity(parent, Ping{2}, ON_ENTITY | ON_CHILDREN);
  EXPECT_THAT(Frame(), ElementsAre("felt 2", "covered 2"));
  EXPECT_FALSE(world.Has<Shield>(parent));
  world.SendNow(child, Ping{3});
  EXPECT_THAT(Said(), ElementsAre("felt 3"));
}

TEST_F(SystemsTest, StructuralCallsInsideASystemAreRefusedAndNameIt) {
  Only({"Trespass"});
  const Entity entity = Make(root, Actor{});
  const CachedQuery query = *world.CreateQuery(QueryFilter());
  back_door = &world;
  action = [&](World& inside) {
    inside.Create(root);
    inside.Destroy(entity);
    inside.Add<Health>(entity);
    inside.Remove<Actor>(entity);
    inside.SetEnabled<Actor>(entity, false);
    inside.SetParent(entity, root);
    inside.SpawnEntityFromTemplate(EntityPatch(), root);
    inside.SendNow(entity, Damage{});
    inside.Events().RegisterEvent(Damage{}, {.delay = 1});
    inside.GetCommands().Destroy(inside.GetCommands().Create(root));
    inside.SetSystemEnabled("Bleed", true);
    inside.Update(1);
    EXPECT_EQ(query.Count(), 0);
  };
  const std::uint64_t before = world.Hash();
  world.Update(0);
  EXPECT_EQ(Reported(), std::vector<std::string>(14, "W0407"));
  EXPECT_THAT(messages, HasSubstr("in kit::Trespass: World::Create"));
  EXPECT_EQ(world.Hash(), before);
}

TEST_F(SystemsTest, WhatAnExclusiveSystemSpawnsIsInitialisedBeforeTheNextSystemRuns) {
  Only({"Administer", "Bleed", "Tally"});
  world.Add<Counter>(root);
  action = [&](World& inside) {
    const Entity spawned =
        *inside.SpawnEntityFromTemplate(EntityPatch(Health{50}, Speed{}).Send(Damage{8}), root);
    inside.Add(spawned, Target{spawned});
    EXPECT_FALSE(inside.Add<Health>(spawned));
  };
  EXPECT_THAT(Frame(), ElementsAre("total 42", "target 42"));
  EXPECT_THAT(Reported(), ElementsAre("W0404"));
}

TEST_F(SystemsTest, CommandsWaitForTheSyncAndTheirHandlesWorkAtOnce) {
  Only({"Order", "Bleed"});
  const Entity actor = Make(root, Actor{});
  Entity child;
  Entity doomed;
  command = [&](Commands& commands, Entity self) {
    child = commands.Create(self);
    EXPECT_FALSE(world.Exists(child));
    commands.Add(self, Target{child});
    commands.Add(child, Health{5});
    commands.ApplyTemplateToEntity(EntityPatch(Speed{-1}), child);
    doomed = commands.Create(child);
    commands.Destroy(doomed);
    commands.Destroy(doomed);
    commands.Remove<Actor>(self);
  };
  Frame();
  EXPECT_EQ(world.Get<Target>(actor)->entity, child);
  EXPECT_EQ(world.Get<Health>(child)->points, 4);
  EXPECT_FALSE(world.Exists(doomed));
}

TEST_F(SystemsTest, AFaultyCommandIsReportedAndTheRestApply) {
  Only({"Order"});
  const Entity actor = Make(root, Actor{});
  Entity orphan;
  command = [&](Commands& commands, Entity self) {
    commands.Destroy(Entity());
    commands.Destroy(root);
    EXPECT_FALSE(commands.SpawnEntityFromTemplate("Nothing", self));
    orphan = commands.Create(Entity());
    commands.SetParent(self, self);
    commands.Add<Health>(self);
  };
  Frame();
  EXPECT_THAT(Reported(), ElementsAre("W0401", "W0403", "W0414", "W0401", "W0402"));
  EXPECT_THAT(messages, HasSubstr("in kit::Order: SetParent"));
  EXPECT_TRUE(world.Has<Health>(actor));
  EXPECT_NE(Make(root), orphan);
}

TEST_F(SystemsTest, ForcingAnAbsentComponentAbortsWithAMessage) {
  Only({"ForceAbsent"});
  EXPECT_DEATH_IF_SUPPORTED(world.Update(0), "Fuel is absent; test Exists");
}

TEST_F(SystemsTest, DescendantsKeepAnIgnoredListUntilTheNextSync) {
  Only({"IgnoreBuff", "InheritBuffs"});
  Make(Make(root, Buff{4, ""}));
  EXPECT_THAT(Frame(), ElementsAre("inherited 4"));
  EXPECT_THAT(Frame(), IsEmpty());
}

TEST_F(SystemsTest, IgnoreHoldsForAnEntityThatTookTheSlotOfAnother) {
  Only({"BreakShield", "FeelPing"});
  const Entity first = Make(root, Shield{});
  world.SendNow(first, Ping{1});
  world.Destroy(first);
  const Entity second = Make(root, Shield{});
  world.SendNow(second, Ping{2});
  world.Events().RegisterEventWithEntity(second, Ping{3});
  EXPECT_THAT(Frame(), ElementsAre("felt 3"));
}

TEST_F(SystemsTest, AddingOrMergingReplacesAnIgnoredComponent) {
  Only({"BreakShield"});
  const Entity added = Make(root, Shield{});
  const Entity merged = Make(root, Shield{});
  world.SendNow(root, Ping{}, ON_CHILDREN);
  EXPECT_FALSE(world.IsEnabled<Shield>(added));
  EXPECT_TRUE(world.Add(added, Shield{8}));
  EXPECT_TRUE(world.ApplyTemplateToEntity(EntityPatch(Shield{9}), merged));
  Frame();
  ASSERT_TRUE(world.IsEnabled<Shield>(added) && world.IsEnabled<Shield>(merged));
  EXPECT_EQ(world.Get<Shield>(added)->strength + world.Get<Shield>(merged)->strength, 17);
}

TEST_F(SystemsTest, ASystemThatIsDisabledDuringAnUpdateStopsAtOnce) {
  Only({"Administer", "FadeBuffs"});
  Make(root, Buff{5, ""});
  action = [](World& inside) { inside.SetSystemEnabled("FadeBuffs", false); };
  EXPECT_THAT(Frame(), IsEmpty());
}

}  // namespace
}  // namespace kit
