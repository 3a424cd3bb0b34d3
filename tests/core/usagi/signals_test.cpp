// The physics signals in Usagi's syntax, fed by hand as a game's own engine would feed them.

#include <cmath>

#include "core/kit.h"
#include "signals_suite.module.h"
#include "warren/save.h"

namespace kit {
namespace {

enum Group { kWall = 1, kTank = 2, kShell = 4 };

/// Each entity says who it is by its `Counter`.
class Bump : public System {
 public:
  struct Inputs {
    Required<Counter> id;
  };
  struct Outputs {
    Required<Health> health;
  };
  struct ColliderInputs {
    Required<warren::EntityID> entity;
    Required<Counter> id;
    Optional<Shield, FromSelfOrParents> shield;
  };

  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  COLLIDABLE(~kWall)

  static void OnCollision(const Inputs& inputs, Outputs& outputs, const ColliderInputs& other,
                          const warren::Collision& collision) {
    outputs.health.Modify().points -= other.shield.Exists() ? other.shield.Force()->strength : 1;
    Journal().push_back(
        std::to_string(inputs.id->count) + (collision.first_contact ? " hits " : " touches ") +
        std::to_string(other.id->count) + (collision.normal.y > 0 ? " from above" : " from below"));
  }
};

class Explode : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Burning> shell;
  };
  struct Outputs {
    Commands commands;
  };
  struct ColliderInputs {};

  WARREN_DECLARE_SYSTEM(SYSTEM_EARLY)
  WARREN_COLLIDABLE(warren::COLLM_ANY)

  static void OnCollision(const Inputs& inputs, Outputs& outputs, const ColliderInputs& /*other*/,
                          const Collision& collision) {
    Say("explodes at", static_cast<int>(collision.point.x + collision.depth));
    outputs.commands.Destroy(*inputs.self);
  }
};

class Gate : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Optional<Burning> single_use;
  };
  struct Outputs {
    Commands commands;
  };
  struct TriggererInputs {
    Required<Counter> id;
  };

  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  TRIGGERABLE

  static void OnTrigger(const Inputs& inputs, Outputs& outputs, const TriggererInputs& other,
                        warren::TriggerEventType type) {
    Say(type == TriggerEventType::Enter ? "enter" : "exit", other.id->count);
    if (inputs.single_use.Exists()) outputs.commands.Destroy(*inputs.self);
  }
};

class Look : public System {
 public:
  struct Inputs {
    Required<Speed> range;
    Required<Counter> id;
    Lookup<Counter> ids;
  };
  struct Outputs {};

  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RAYCASTER

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    warren::AsyncRaycastRequest req;
    req.uMaxHits = 2;
    req.uFilter = ~kShell;
    req.uRaycastId = 7;
    req.vTo = req.vFrom - inputs.range->value * Vector3f{0, 1, 0};
    RaycastAsync(inputs, req);
  }
  static void OnRaycastHit(const Inputs& in, Outputs& /*out*/, const RaycastResult& result) {
    std::string text = std::to_string(in.id->count) + " ray " +
                       std::to_string(result.request.uRaycastId) + " sees";
    for (const RaycastHit& hit : result.hits)
      text += " " + std::to_string(in.ids.Get(hit.entity)->count);
    Journal().push_back(text);
  }
};

class LookWhenPinged : public System {
 public:
  struct Inputs {};
  struct Outputs {};

  WARREN_DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  WARREN_RAYCASTER

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Ping& /*ping*/) {
    RaycastAsync(inputs, {.vTo = {1, 0, 0}, .uRaycastId = 9});
  }
  static void OnRaycastHit(const Inputs& /*in*/, Outputs& /*out*/, const RaycastResult& result) {
    Say("pinged ray", static_cast<int>(result.request.uRaycastId));
  }
};

// These two only conflict with the others: no test has an `Actor`.
struct Dent : System {
  struct Inputs {
    Required<Actor> actor;
  };
  struct Outputs {
    Required<Shield> shield;
  };
  struct ColliderInputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  COLLIDABLE(COLLM_ANY)

  static void OnCollision(const Inputs& /*inputs*/, Outputs& /*outputs*/,
                          const ColliderInputs& /*other*/, const Collision& /*collision*/) {}
};

struct Tally : System {
  using Inputs = Dent::Inputs;
  struct Outputs {
    Required<Counter> visits;
  };
  struct TriggererInputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  TRIGGERABLE
  RAYCASTER

  static void OnTrigger(const Inputs& /*inputs*/, Outputs& /*outputs*/,
                        const TriggererInputs& /*other*/, TriggerEventType /*type*/) {}
  static void OnRaycastHit(const Inputs& /*in*/, Outputs& /*out*/, const RaycastResult& /*hits*/) {}
};

class SignalsTest : public WorldTest {
 public:
  SignalsTest() : WorldTest(modules::signals_suite()) {}

  Entity Tank(int id) { return Make(root, Counter{id}, Health{}); }
  /// What the handlers say of these contacts.
  std::vector<std::string> Report(const std::vector<Contact>& contacts) {
    Said();
    EXPECT_TRUE(ReportContacts(world, contacts));
    return Said();
  }
  std::vector<std::string> Answer(const std::vector<RaycastHit>& found) {
    EXPECT_TRUE(AnswerRaycasts(world, [&](const AsyncRaycastRequest& /*ray*/,
                                          std::vector<RaycastHit>& hits) { hits = found; }));
    return Said();
  }
  static Contact On(Entity upper, Entity lower) {
    return {.first = upper, .second = lower, .point = {10, 0, 0}, .normal = {0, 1, 0}, .depth = 2};
  }
  static Contact In(Entity trigger, Entity visitor) { return {trigger, visitor, true}; }
};

TEST_F(SignalsTest, BothSidesHearACollisionAndWhetherItIsNew) {
  const Entity a = Tank(1);
  const Entity b = Tank(2);
  EXPECT_THAT(Report({On(a, b), On(b, a), On(a, a), On(a, Entity())}),
              ElementsAre("1 hits 2 from above", "2 hits 1 from below"));
  EXPECT_THAT(Report({On(b, a)}), ElementsAre("2 touches 1 from above", "1 touches 2 from below"));
  EXPECT_THAT(Report({}), IsEmpty());
  EXPECT_THAT(Report({On(a, b)}), ElementsAre("1 hits 2 from above", "2 hits 1 from below"));
}

TEST_F(SignalsTest, ColliderInputsReadTheOtherEntityAndItsAncestors) {
  const Entity tank = Tank(1);
  const Entity ram = Make(Make(root, Shield{30}), Counter{2});
  int changes = 0;
  world.Observe<Health>({.on_change = [&](Entity, const Health&) { ++changes; }});
  EXPECT_THAT(Report({On(tank, Make(root)), On(tank, ram)}), ElementsAre("1 hits 2 from above"));
  world.Update(0);
  EXPECT_EQ(world.Get<Health>(tank)->points, 70);
  EXPECT_EQ(changes, 1);
  world.SetSystemEnabled("Bump", false);
  EXPECT_THAT(Report({On(tank, ram)}), IsEmpty());
}

TEST_F(SignalsTest, EachGroupMustMeetTheOtherFilterAndTheHandlersMask) {
  const Entity a = Tank(1);
  const Entity b = Tank(2);
  world.Add(a, CollisionMasks{kTank, kShell});
  world.Add(b, CollisionMasks{kWall});
  EXPECT_THAT(Report({On(a, b), In(a, b), In(b, a)}), IsEmpty());
  world.Modify<CollisionMasks>(a)->uFilter = kWall;
  EXPECT_THAT(Report({On(a, b)}), ElementsAre("2 hits 1 from below"));
  world.SetEnabled<CollisionMasks>(b, false);
  EXPECT_THAT(Report({On(a, b)}), testing::SizeIs(2));
}

TEST_F(SignalsTest, AShellThatTouchesTwoTanksHitsOnce) {
  const Entity shell = Make(root, Counter{9}, Health{}, Burning{});
  const Entity fin = Make(shell, Counter{8});
  const Entity second = Tank(2);
  EXPECT_THAT(Report({On(shell, Tank(1)), On(shell, second), On(second, fin)}),
              ElementsAre("explodes at 12", "1 hits 9 from below"));
  world.Update(0);
  EXPECT_FALSE(world.Exists(shell));
}

TEST_F(SignalsTest, OnlyTheTriggerHearsOfEachEntryAndExit) {
  const Entity gate = Tank(0);
  const Entity a = Tank(1);
  const Entity b = Tank(2);
  EXPECT_THAT(Report({In(gate, a), In(gate, a)}), ElementsAre("enter 1"));
  EXPECT_THAT(Report({In(gate, a)}), IsEmpty());
  EXPECT_THAT(Report({In(gate, b)}), ElementsAre("exit 1", "enter 2"));
  EXPECT_THAT(Report({In(gate, b), In(gate, a)}), ElementsAre("enter 1"));
  world.Destroy(gate);
  EXPECT_THAT(Report({}), IsEmpty());
}

TEST_F(SignalsTest, ADestroyedVisitorExitsOnceAndBeforeItsHooks) {
  const Entity gate = Make(root);
  const Entity now = Make(root, Counter{1}, Probe{1});
  const Entity holder = Make(root);
  const Entity later = Make(holder, Counter{2});
  Report({In(gate, now), In(gate, later)});
  world.Destroy(now);
  EXPECT_THAT(Said(), ElementsAre("exit 1", HasSubstr("deactivate")));
  world.GetCommands().Destroy(holder);
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("exit 2"));
  EXPECT_THAT(Report({}), IsEmpty());
}

TEST_F(SignalsTest, ADyingTriggerHearsNoMore) {
  const Entity a = Tank(1);
  const Entity b = Tank(2);
  const Entity coin = Make(root, Burning{});
  EXPECT_THAT(Report({In(coin, a), In(coin, b)}), ElementsAre("enter 1"));
  EXPECT_THAT(Report({In(Make(a), a)}), ElementsAre("enter 1"));
  world.Destroy(a);
  EXPECT_THAT(Said(), IsEmpty());

  const Entity plate = Make(root);
  const Entity c = Tank(3);
  Report({In(plate, b), In(plate, c)});
  world.Add<Burning>(plate);
  for (const Entity entity : {b, c}) world.GetCommands().Destroy(entity);
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("exit 2"));
  EXPECT_FALSE(world.Exists(plate));
}

TEST_F(SignalsTest, ALoadSendsNoExitsAndRemembersWhoWasInside) {
  const Entity visitor = Tank(1);
  EXPECT_THAT(Report({In(Make(root), visitor)}), ElementsAre("enter 1"));
  ASSERT_TRUE(LoadFromMemory(world, *SaveToMemory(world)));
  EXPECT_THAT(Said(), IsEmpty());
  EXPECT_THAT(Report({}), ElementsAre("exit 1"));
}

TEST_F(SignalsTest, OnlyHandlersOfOneSignalAreAmbiguous) {
  // Tally also writes what Bump and Look read, but no contact or ray goes to it and to them.
  std::vector<std::string> pairs;
  for (const Ambiguity& pair : world.Ambiguities()) {
    for (const std::string& component : pair.components) {
      pairs.push_back(pair.first + " " + pair.second + " " + component);
    }
  }
  EXPECT_THAT(pairs, ElementsAre("kit::Bump kit::Dent kit.Components.Shield",
                                 "kit::Gate kit::Tally kit.Components.Counter"));
}

TEST_F(SignalsTest, HitsGoNearestFirstToTheRequestingSystemAndEntity) {
  Make(root, Counter{1}, Speed{});
  const Entity near = Tank(2);
  const Entity shell = Make(root, Counter{5}, CollisionMasks{kShell});
  const auto at = [](Entity entity, float distance) {
    return RaycastHit{.entity = entity, .distance = distance};
  };
  world.Update(0);
  EXPECT_THAT(Answer({at(Tank(4), 9), at(near, 3), at(Tank(3), 5), at(near, 2), at(shell, 1),
                      at(Entity(), 0)}),
              ElementsAre("1 ray 7 sees 2 3"));
  world.Events().RegisterEventWithEntity(near, Ping{});
  world.Update(0);
  EXPECT_THAT(Answer({}), ElementsAre("pinged ray 9", "1 ray 7 sees"));
  EXPECT_THAT(Answer({}), IsEmpty());
}

TEST_F(SignalsTest, ARayThatNoEngineAnswersHitsNothingAFrameLater) {
  const Entity eye = Make(root, Counter{1}, Speed{});
  world.Update(0);
  EXPECT_THAT(Said(), IsEmpty());
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("1 ray 7 sees"));
  EXPECT_THAT(Reported(), ElementsAre("W0601"));
  world.Destroy(eye);
  EXPECT_THAT(Answer({}), IsEmpty());
}

TEST_F(SignalsTest, ARayThatIsNotANumberNeverReachesTheEngine) {
  const Entity eye = Make(root, Counter{1}, Speed{NAN});
  world.Update(0);
  EXPECT_THAT(Answer({{eye}}), ElementsAre("1 ray 7 sees"));
  EXPECT_THAT(Reported(), ElementsAre("W0602"));
}

TEST_F(SignalsTest, AWorldWithoutSignalsKeepsNoStateForThem) {
  Report({});
  Answer({});
  world.Update(1);
  EXPECT_THAT(world.Components(root), IsEmpty());
}

TEST_F(SignalsTest, AnEngineCannotReportFromInsideAHook) {
  script.on_loaded = [&](Component<Probe>&, ComponentLoadHandles&) {
    ReportContacts(world, {});
    AnswerRaycasts(world, {});
  };
  Make(root, Probe{});
  EXPECT_THAT(Reported(), ElementsAre("W0407", "W0407"));
}

}  // namespace
}  // namespace kit
