#include "warren/checkpoint.h"

#include "core/kit.h"
#include "extension_suite.module.h"

namespace kit {
namespace {

struct ReportChanges : System {
  struct Inputs {
    Changed<Shield> shield;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Say("changed", inputs.shield->strength);
  }
};

struct HearPings : System {
  struct Inputs {
    Required<Counter> counter;
    Lingering<Ping> pings;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Say("visit", inputs.counter->count);
    for (const Ping& ping : inputs.pings) Say("lingers", ping.value);
  }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& /*outputs*/, const Ping& ping) {
    Say("ping", ping.value);
  }
};

class CheckpointTest : public WorldTest {
 public:
  CheckpointTest() : WorldTest(modules::extension_suite()) {}

  /// Everything that is said, and the handles that are made, in some frames.
  static std::vector<std::string> Future(World& played) {
    Said();
    for (int frame = 0; frame < 4; ++frame) {
      played.Update(1);
      Journal().push_back(std::to_string(played.Create(played.Root()).Bits()) + " " +
                          std::to_string(played.Hash()));
    }
    return Said();
  }

  Checkpoint checkpoint;
};

TEST_F(CheckpointTest, BringsBackTheSameFutureHereAndInAnotherWorld) {
  std::vector<Entity> counters;
  for (int i = 0; i < 6; ++i) counters.push_back(Make(root, Counter{i}, Label{"text"}, Shield{i}));
  world.Events().RegisterEventWithEntity(counters[0], Ping{1}, ON_ENTITY, {.lifetime = 3});
  world.Events().RegisterEventWithEntity(counters[1], Ping{2}, ON_ENTITY, {.delay = 2.5F});
  world.Update(1);
  world.Events().RegisterEventWithEntity(counters[2], Ping{3}, ON_PARENTS | ON_ENTITY);
  world.Destroy(counters[2]);
  world.Add(root, Counter{9}, 2);
  world.Modify<Shield>(counters[4]);
  const Entity promised = world.GetCommands().Create(root);
  world.GetCommands().Add(promised, Label{"late"});
  world.GetCommands().Destroy(counters[3]);
  ASSERT_TRUE(world.Capture(checkpoint));
  const std::uint64_t hash = world.Hash();
  const std::vector<std::string> future = Future(world);
  EXPECT_THAT(future, testing::IsSupersetOf({"changed 4", "lingers 1", "ping 2", "ping 3"}));
  EXPECT_THAT(future, testing::Not(testing::Contains("changed 5")));

  World other({.modules = {modules::extension_suite()}});
  other.Add<Probe>(other.Create(other.Root()));
  for (World* restored : {&world, &other, &world}) {
    restored->SetSystemEnabled("HearPings", false);
    ASSERT_TRUE(restored->Restore(checkpoint));
    EXPECT_EQ(restored->Hash(), hash);
    EXPECT_FALSE(restored->Exists(promised));
    EXPECT_EQ(Future(*restored), future);
    EXPECT_EQ(restored->Get<Label>(promised)->text, "late");
  }
}

TEST_F(CheckpointTest, RuntimeDataStaysOnWhatLivesThroughAndTheRestHaveHooks) {
  const Entity stays = Make(root, Probe{1});
  const Entity goes = Make(root, Probe{2});
  const Entity replaced = Make(root, Probe{3});
  const int* kept = world.GetRuntimeData<Probe>(stays)->loaded_id.get();
  ASSERT_TRUE(world.Capture(checkpoint));
  world.Add<Speed>(stays);
  world.Modify<Probe>(stays)->id = 10;
  world.Destroy(goes);
  world.Remove<Probe>(replaced);
  world.Add(replaced, Probe{4});
  Make(replaced, Probe{5});
  Said();
  std::vector<LoadReason> reasons;
  script.on_loaded =
      script.on_deactivate = [&](Component<Probe>& probe, ComponentLoadHandles& handles) {
        reasons.push_back(handles.Reason());
        probe.Modify().id = 99;
        probe.GetCommands().Create(probe.GetEntity());
      };
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_THAT(Said(), ElementsAre("deactivate 5", "deactivate 4", "activate -1", "activate -1",
                                  "load 2", "load 3"));
  EXPECT_EQ(reasons, std::vector(4, LoadReason::kRestore));
  EXPECT_EQ(world.GetRuntimeData<Probe>(stays)->loaded_id.get(), kept);
  EXPECT_EQ(world.Get<Probe>(stays)->id, 1);
  // What the hooks did the first time is in the checkpoint.
  EXPECT_EQ(world.Get<Probe>(goes)->id, 2);
  world.Update(0);
  EXPECT_EQ(world.EntityCount(), 4);
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_THAT(Said(), IsEmpty());
}

TEST_F(CheckpointTest, EachInstanceKeepsItsOwnRuntimeData) {
  const Entity entity = Make(root, Buff{1}, Buff{2});
  world.GetRuntimeData<Buff>(entity, 0)->mark = 1;
  world.GetRuntimeData<Buff>(entity, 1)->mark = 2;
  ASSERT_TRUE(world.Capture(checkpoint));
  world.Remove<Buff>(entity, 0);
  world.Add(entity, Buff{3});
  world.GetRuntimeData<Buff>(entity, 1)->mark = 3;
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_EQ(world.GetAll<Buff>(entity)[0].power, 1);
  EXPECT_EQ(world.GetRuntimeData<Buff>(entity, 0)->mark, 0);
  EXPECT_EQ(world.GetRuntimeData<Buff>(entity, 1)->mark, 2);
}

TEST_F(CheckpointTest, ObserversSeeTheChangesThatARestoreMakes) {
  Make(root, Health{1});
  const Entity written = Make(root, Health{2});
  const Entity disabled = Make(root, Health{3});
  const auto say = [](const char* what) {
    return [what](Entity /*entity*/, const Health& health) { Say(what, health.points); };
  };
  world.Observe<Health>({say("attach"), say("detach"), say("change")});
  ASSERT_TRUE(world.Capture(checkpoint));
  world.Modify<Health>(written)->points = 20;
  world.SetEnabled<Health>(disabled, false);
  Make(root, Health{4});
  world.Update(0);
  Said();
  ASSERT_TRUE(world.Restore(checkpoint));
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("detach 4", "attach 3", "change 2"));
}

TEST_F(CheckpointTest, OutlastsTheTablesThatItWasTakenFrom) {
  const Entity entity = Make(root, Health{7}, Label{"kept"});
  ASSERT_TRUE(world.Capture(checkpoint));
  const std::uint64_t hash = world.Hash();
  world.Destroy(entity);
  for (int set = 0; set < 64; ++set) {
    Entity link = root;
    for (int depth = 0; depth < 8; ++depth) {
      link = Make(link, Speed{}, Cell{}, Actor{}, Fuel{}, Target{}, Padded{});
      const std::vector<const TypeInfo*> types = world.Components(link);
      for (std::size_t bit = 0; bit < 6; ++bit)
        world.SetEnabled(link, *types[bit], (set >> bit & 1) != 0);
    }
    world.Destroy(ChildrenOf(world, root).front());
  }
  for (int frame = 0; frame < 12; ++frame) world.Update(0);
  Make(Make(root, Walker{}), Scratch{});
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_EQ(world.Hash(), hash);
  EXPECT_EQ(world.Get<Label>(entity)->text, "kept");
}

TEST_F(CheckpointTest, RefusesWhatItCannotDoAndChangesNothing) {
  EXPECT_THAT(Codes(world.Restore(checkpoint)), ElementsAre("W0423"));
  ASSERT_TRUE(world.Capture(checkpoint));
  const Entity entity = Make(root);
  world.GetCommands().Defer([&, owned = std::make_unique<int>()](World& updating) {
    EXPECT_THAT(Codes(updating.Capture(checkpoint)), ElementsAre("W0407"));
    EXPECT_THAT(Codes(updating.Restore(checkpoint)), ElementsAre("W0407"));
  });
  EXPECT_THAT(Codes(world.Capture(checkpoint)), ElementsAre("W0423"));
  world.Update(0);
  EXPECT_THAT(Reported(), ElementsAre("W0407", "W0407"));
  EXPECT_TRUE(world.Exists(entity));

  World bare;
  EXPECT_THAT(Codes(bare.Restore(checkpoint)), ElementsAre("W0423"));
  World edited({.modules = {modules::extension_suite()}});
  edited.AddTemplate(EntityPatch(Health{}).ToTemplate("Extra"));
  EXPECT_THAT(Codes(edited.Restore(checkpoint)), ElementsAre("W0423"));
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_FALSE(world.Exists(entity));
}

TEST_F(CheckpointTest, AHookThatThrowsLeavesTheRestoreWhole) {
  const Entity entity = Make(root, Probe{1});
  ASSERT_TRUE(world.Capture(checkpoint));
  const std::uint64_t hash = world.Hash();
  world.Destroy(entity);
  script.on_loaded = [](Component<Probe>& /*probe*/, ComponentLoadHandles& /*handles*/) {
    throw std::runtime_error("no");
  };
  EXPECT_THROW(world.Restore(checkpoint), std::runtime_error);
  EXPECT_EQ(world.Hash(), hash);
}

TEST_F(CheckpointTest, WhatItBringsBackFollowsTheReloadsThatItMissed) {
  const auto version = [](int number) {
    EntityPatch patch(Health{number}, Shield{});
    for (int i = 0; i < number; ++i) patch.AddChild("c" + std::to_string(i), EntityPatch(Cell{i}));
    return patch.ToTemplate("Edited");
  };
  world.AddTemplate(version(1));
  const Entity entity = *world.SpawnEntityFromTemplate("Edited", root);
  world.Modify<Shield>(entity)->strength = 5;
  ASSERT_TRUE(world.Capture(checkpoint));
  world.Destroy(entity);
  // A version that passes through the played value does not make it the template's.
  ASSERT_TRUE(world.ReloadTemplates({EntityPatch(Health{}, Shield{5}).ToTemplate("Edited")}));
  ASSERT_TRUE(world.ReloadTemplates({version(3)}));
  for (const int number : {3, 4}) {
    ASSERT_TRUE(world.Restore(checkpoint));
    EXPECT_EQ(world.Get<Health>(entity)->points, number);
    EXPECT_EQ(ChildrenOf(world, entity).size(), number);
    EXPECT_EQ(world.Get<Shield>(entity)->strength, 5);
    ASSERT_TRUE(world.ReloadTemplates({version(number + 1)}));
    EXPECT_EQ(world.Get<Health>(entity)->points, number + 1);
  }
}

}  // namespace
}  // namespace kit
