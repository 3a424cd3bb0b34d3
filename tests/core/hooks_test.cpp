#include "core/kit.h"
#include "hooks_suite.module.h"

namespace kit {
namespace {

class HearPings : public System {
 public:
  struct Inputs {
    Required<Probe> probe;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Ping& ping) {
    Say("ping " + std::to_string(ping.value) + " at", *inputs.probe.GetRuntimeData().loaded_id);
  }
};

class Burn : public System {
 public:
  struct Inputs {
    Required<Burning> burning;
  };
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    if (inputs.burning->heat != 0) outputs.health.Modify().points -= inputs.burning->heat;
  }
};

class HooksTest : public WorldTest {
 public:
  HooksTest() : WorldTest(modules::hooks_suite()) {}

  template <class T>
  ObserverId Watch(int T::*field) {
    const auto say = [field](const char* what) {
      return [=](Entity /*entity*/, const T& value) { Say(what, value.*field); };
    };
    return *world.Observe<T>({say("attach"), say("detach"), say("change")});
  }
};

TEST_F(HooksTest, AddActivatesThenWritesTheFieldsThenLoads) {
  LoadReason reason = LoadReason::kSpawn;
  script.on_loaded = [&](auto& /*probe*/, auto& handles) { reason = handles.Reason(); };
  const Entity entity = Make(root, Probe{7});
  EXPECT_THAT(Said(), ElementsAre("activate -1", "load 7"));
  EXPECT_EQ(reason, LoadReason::kAdd);
  world.Remove<Probe>(entity);
  EXPECT_THAT(Said(), ElementsAre("deactivate 7"));
}

TEST_F(HooksTest, TogglesAndMovesRunNoHooksAndKeepRuntimeData) {
  std::vector<Entity> entities;
  entities.reserve(50);
  for (int i = 0; i < 50; ++i) entities.push_back(Make(root, Probe{i}));
  Said();
  for (int i = 1; i < 50; i += 2) {
    world.SetEnabled<Probe>(entities[i], false);
    world.Add<Health>(entities[i]);
    world.SetParent(entities[i], entities[0]);
  }
  world.Update(0);
  EXPECT_THAT(Said(), IsEmpty());
  for (int i = 0; i < 50; ++i) EXPECT_EQ(*world.GetRuntimeData<Probe>(entities[i])->loaded_id, i);
}

TEST_F(HooksTest, DestroyDeactivatesEachOnceChildrenFirstWithTheParentReadable) {
  const Entity top = Make(root, Probe{0});
  for (const int branch : {10, 20}) {
    Make(Make(Make(top, Probe{branch + 1}), Probe{branch + 2}), Probe{branch + 3});
  }
  std::vector<int> parents;
  script.on_deactivate = [&](Component<Probe>& probe, auto& /*handles*/) {
    const World& view = probe.GetWorld();
    if (const auto* above = view.Get<Probe>(view.Parent(probe.GetEntity()))) {
      parents.push_back(above->id);
    }
  };
  Said();
  world.Destroy(top);
  EXPECT_THAT(Said(),
              ElementsAre("deactivate 13", "deactivate 12", "deactivate 11", "deactivate 23",
                          "deactivate 22", "deactivate 21", "deactivate 0"));
  EXPECT_THAT(parents, ElementsAre(12, 11, 0, 22, 21, 0));
}

TEST_F(HooksTest, DestroyingTheWorldDeactivatesEverythingAndDropsWhatIsQueued) {
  ProbeScript busy = {.on_deactivate = [](Component<Probe>& probe, auto& /*handles*/) {
    probe.GetCommands().Add(probe.GetCommands().Create(probe.GetEntity()),
                            Label{std::string(99, 'x'), {}});
    probe.Events().RegisterEvent(Note{std::string(99, 'x')});
  }};
  {
    World other({.modules = {modules::hooks_suite()}});
    other.SetService(&busy);
    other.Add(other.Root(), Probe{1});
    const Entity child = other.Create(other.Root());
    other.Add(child, Probe{2});
    other.SetEnabled<Probe>(child, false);
    Said();
  }
  EXPECT_THAT(Said(), ElementsAre("deactivate 2", "deactivate 1"));
}

TEST_F(HooksTest, HooksSpawnDestroyAndSend) {
  const Entity parent = Make(root, Probe{1});
  const Entity victim = Make(root);
  Entity spawned;
  script.on_deactivate = [&](Component<Probe>& probe, auto& /*handles*/) {
    spawned = probe.GetCommands().SpawnEntityFromTemplate(EntityPatch(Health{3}), root);
    probe.GetCommands().Destroy(victim);
    probe.Events().RegisterEventWithEntity(probe.GetEntity(), Ping{5}, ON_PARENTS);
  };
  world.Destroy(Make(Make(parent), Probe{2}));
  EXPECT_TRUE(world.Exists(victim));
  Said();
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("ping 5 at 1"));
  EXPECT_FALSE(world.Exists(victim));
  EXPECT_EQ(world.Get<Health>(spawned)->points, 3);
}

TEST_F(HooksTest, AStructuralCallInsideAHookIsRefused) {
  script.on_loaded = [&](Component<Probe>& probe, auto& /*handles*/) {
    EXPECT_FALSE(world.Destroy(probe.GetEntity()));
    world.Update(1);
  };
  EXPECT_TRUE(world.Exists(Make(root, Probe{})));
  EXPECT_THAT(Reported(), ElementsAre("W0407", "W0407"));
  EXPECT_EQ(world.Time(), 0);
}

TEST_F(HooksTest, ALongChainReactionRunsToItsEnd) {
  script.on_loaded = [&](Component<Probe>& probe, auto& /*handles*/) {
    if (probe->id == 1000) return;
    probe.GetCommands().SpawnEntityFromTemplate(EntityPatch(Probe{probe->id + 1}), root);
  };
  Make(root, Probe{1});
  world.Update(0);
  EXPECT_EQ(world.EntityCount(), 1 + 1000);
}

TEST_F(HooksTest, HooksThatSpawnForEverAreStopped) {
  Entity last;
  script.on_loaded = [&](Component<Probe>& probe, auto& /*handles*/) {
    last = probe.GetCommands().SpawnEntityFromTemplate(EntityPatch(Probe{}), root);
  };
  Make(root, Probe{});
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0408"));
  EXPECT_EQ(world.EntityCount(), 2 + 1024);
  EXPECT_FALSE(world.Exists(last));
  EXPECT_NE(world.Create(root), last);
}

TEST_F(HooksTest, ObserversHearAttachDetachAndToggles) {
  Make(root, Health{1});
  const ObserverId observer = Watch(&Health::points);
  const Entity entity = Make(root, Health{2});
  world.SetEnabled<Health>(entity, false);
  world.SetEnabled<Health>(entity, false);
  world.SetEnabled<Health>(entity, true);
  world.Add<Speed>(entity);
  world.Destroy(entity);
  EXPECT_THAT(Said(), ElementsAre("attach 1", "attach 2", "detach 2", "attach 2", "detach 2"));
  EXPECT_TRUE(world.StopObserving(observer));
  EXPECT_THAT(Codes(world.StopObserving(observer)), ElementsAre("W0405"));
  Make(root, Health{3});
  EXPECT_THAT(Said(), IsEmpty());
}

TEST_F(HooksTest, ObserversHearExactlyTheEntitiesThatWereModified) {
  Make(root, Health{10}, Burning{0});
  Make(root, Health{20}, Burning{1});
  const Entity edited = Make(root, Health{30});
  Watch(&Health::points);
  Said();
  world.Modify<Health>(edited)->points = 31;
  world.Modify<Health>(edited)->points = 32;
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("change 32", "change 19"));
}

TEST_F(HooksTest, ObserversHearEachInstanceAndSparseComponents) {
  Watch(&Buff::power);
  Watch(&Burning::heat);
  const Entity entity = Make(root, Buff{1, ""}, Buff{2, ""}, Burning{3});
  world.Remove<Buff>(entity, 0);
  world.Destroy(entity);
  EXPECT_THAT(Said(),
              ElementsAre("attach 1", "attach 2", "attach 3", "detach 1", "detach 3", "detach 2"));
}

TEST_F(HooksTest, AComponentWithALifetimeGoesAtTheEndOfItsLastUpdate) {
  const Entity entity = Make(root, Health{10});
  world.Add(entity, Burning{1}, 0.3F);
  world.Add(entity, Probe{4}, 0.3F);
  Said();
  for (int frame = 0; frame < 5; ++frame) world.Update(0.1F);
  EXPECT_EQ(world.Get<Health>(entity)->points, 7);
  EXPECT_THAT(Said(), ElementsAre("deactivate 4"));
}

TEST_F(HooksTest, AComponentThatIsAddedAgainHasANewLifetime) {
  const Entity entity = Make(root);
  world.Add(entity, Speed{}, 1);
  world.Remove<Speed>(entity);
  world.Add<Speed>(entity);
  world.Update(5);
  EXPECT_TRUE(world.Has<Speed>(entity));
}

TEST_F(HooksTest, EachInstanceOfAMultiComponentHasItsOwnRuntimeData) {
  const Entity entity = Make(root, Buff{}, Buff{});
  world.GetRuntimeData<Buff>(entity, 1)->mark = 7;
  EXPECT_EQ(world.GetRuntimeData<Buff>(entity)->mark, 0);
  world.Remove<Buff>(entity, 0);
  EXPECT_EQ(world.GetRuntimeData<Buff>(entity)->mark, 7);
  EXPECT_EQ(world.GetRuntimeData<Buff>(entity, 1), nullptr);
}

TEST_F(HooksTest, ALifetimeOfZeroLastsForOneUpdate) {
  const Entity entity = Make(root, Speed{});
  world.Add(entity, Health{}, 0);
  world.GetCommands().Defer(
      [&](World& /*world*/) { Say("both", world.Has<Health, Speed>(entity) ? 1 : 0); });
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("both 1"));
  EXPECT_FALSE((world.Has<Health, Speed>(entity) || world.Has<Speed, Health>(entity)));
}

TEST_F(HooksTest, EachInstanceOfAMultiComponentHasItsOwnLifetime) {
  const Entity entity = Make(root);
  world.Add(entity, Buff{1, "long"}, 3);
  world.Add(entity, Buff{2, "short"}, 1);
  world.Add(entity, Buff{3, "middle"}, 2);
  std::vector<std::string> left;
  for (int frame = 0; frame < 3; ++frame) {
    world.Update(1);
    left.emplace_back();
    for (const Buff& buff : world.GetAll<Buff>(entity)) left.back() += buff.source + " ";
  }
  EXPECT_THAT(left, ElementsAre("long middle ", "long ", ""));
  EXPECT_FALSE(world.Has<Buff>(entity));
}

TEST_F(HooksTest, WhatIsLeftOfALifetimeCanBeRead) {
  const Entity entity = Make(root, Health{10});
  world.Add(entity, Speed{}, 3);
  world.Add(entity, Buff{1, "long"}, 5);
  world.Add(entity, Buff{2, "short"}, 2);
  world.Update(0.5F);
  EXPECT_NEAR(world.RemainingLifetime<Speed>(entity), 2.5, 1e-4);
  EXPECT_NEAR(world.RemainingLifetime<Buff>(entity, 1), 1.5, 1e-4);
  EXPECT_EQ(world.RemainingLifetime<Health>(entity), warren::kForever);
  EXPECT_EQ(world.RemainingLifetime<Buff>(entity, 2), 0);
  EXPECT_EQ(world.RemainingLifetime<Burning>(entity), 0);
  EXPECT_EQ(world.RemainingLifetime<Speed>(Entity()), 0);
}

TEST_F(HooksTest, ALifetimeCanBeGivenExtendedShortenedAndTakenAway) {
  const Entity entity = Make(root, Counter{});
  world.Add(entity, Speed{}, 1);
  world.Add(entity, Shield{}, 1);
  world.Add(entity, Buff{1, "shortened"}, 9);
  world.Add(entity, Buff{2, "kept"}, 1);
  EXPECT_TRUE(world.SetLifetime<Counter>(entity, 1));
  EXPECT_TRUE(world.SetLifetime<Shield>(entity, kForever));
  EXPECT_TRUE(world.SetLifetime<Buff>(entity, 1, 0));
  EXPECT_TRUE(world.SetLifetime<Buff>(entity, kForever, 1));
  world.GetCommands().SetLifetime<Speed>(entity, 2);
  Only({});
  world.Update(0);
  world.Update(1);
  EXPECT_FALSE(world.Has<Counter>(entity));
  EXPECT_TRUE(world.Has<Speed>(entity));
  world.Update(1);
  EXPECT_FALSE(world.Has<Speed>(entity));
  world.Update(100);
  EXPECT_TRUE(world.Has<Shield>(entity));
  ASSERT_EQ(world.GetAll<Buff>(entity).size(), 1U);
  EXPECT_EQ(world.Get<Buff>(entity)->source, "kept");

  EXPECT_THAT(Codes(world.SetLifetime<Speed>(entity, 1)), ElementsAre("W0405"));
  EXPECT_THAT(Codes(world.SetLifetime<Buff>(entity, 1, 1)), ElementsAre("W0405"));
  EXPECT_THAT(Codes(world.SetLifetime<Shield>(entity, -1)), ElementsAre("W0409"));
}

TEST_F(HooksTest, AHookThatACommandRunsCanSendToAnEntityThatItCreates) {
  script.on_loaded = [&](Component<Probe>& probe, auto& /*handles*/) {
    if (probe->id != 1) return;
    const Entity child = probe.GetCommands().SpawnEntityFromTemplate(EntityPatch(Probe{2}), root);
    probe.Events().RegisterEventWithEntity(child, Ping{5});
  };
  world.GetCommands().Add(root, Probe{1});
  world.Update(0);
  EXPECT_THAT(Said(), testing::Contains("ping 5 at 2"));
}

TEST_F(HooksTest, InitializerEventsOvertakeThoseOfHooksAndSendNow) {
  script.on_loaded = [](Component<Probe>& probe, auto& /*handles*/) {
    probe.Events().RegisterEventWithEntity(probe.GetEntity(), Ping{3});
  };
  const Entity entity = *world.SpawnEntityFromTemplate(EntityPatch(Probe{0}).Send(Ping{1}), root);
  Said();
  world.SendNow(entity, Ping{2});
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("ping 1 at 0", "ping 2 at 0", "ping 3 at 0"));
}

TEST_F(HooksTest, TheDestructorOfARuntimeDataCannotRestructureTheWorldButCanStopObserving) {
  std::vector<std::string> codes;
  {
    World other({.modules = {modules::hooks_suite()},
                 .on_diagnostic = [&](const Diagnostic& fault) { codes.push_back(fault.code); }});
    const Entity child = other.Create(other.Root());
    for (const Entity entity : {child, other.Root()}) {
      other.Add<Probe>(entity);
      const ObserverId observer = *other.Observe<Health>({});
      other.GetRuntimeData<Probe>(entity)->resource.reset(&other, [observer](World* owner) {
        EXPECT_TRUE(owner->StopObserving(observer));
        owner->Create(owner->Root());
      });
    }
    other.Destroy(child);
  }
  EXPECT_THAT(codes, ElementsAre("W0407", "W0407"));
}

TEST_F(HooksTest, AnObserverDefersChangesAndStopsItself) {
  ObserverId self = {};
  self = *world.Observe<Health>({.on_attach = [&](Entity entity, const Health& /*health*/) {
    world.GetCommands().Add<Speed>(entity);
    EXPECT_TRUE(world.StopObserving(self));
  }});
  const Entity first = Make(root, Health{});
  const Entity second = Make(root, Health{});
  world.Update(0);
  EXPECT_TRUE(world.Has<Speed>(first));
  EXPECT_FALSE(world.Has<Speed>(second));
}

}  // namespace
}  // namespace kit
