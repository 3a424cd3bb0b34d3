#include "core/kit.h"
#include "order_suite.module.h"

namespace kit {
namespace {

enum GameCategory { kAfterInput = SYSTEM_EARLY + 1 };

/// A system that says its name when it runs on an entity with `Health`.
#define SPEAKER(Name, category, Access, ...)                                        \
  struct Name : System {                                                            \
    using Inputs = Access::Inputs;                                                  \
    using Outputs = Access::Outputs;                                                \
    DECLARE_SYSTEM(category)                                                        \
    __VA_ARGS__                                                                     \
    static void Run(const Inputs& /*inputs*/, Outputs& /*outputs*/, float /*dt*/) { \
      Journal().emplace_back(#Name);                                                \
    }                                                                               \
  }

struct Reads {
  struct Inputs {
    Required<Health> health;
  };
  struct Outputs {};
};
struct Writes {
  struct Inputs {};
  struct Outputs {
    Required<Health> health;
  };
};
struct WritesActors : Writes {
  struct Inputs {
    Required<Actor> actor;
  };
};
struct InheritsAndWrites : Writes {
  struct Inputs {
    Optional<Health, FromParents> above;
  };
};

SPEAKER(Zero, SYSTEM_EARLY, Reads);
SPEAKER(Input, kAfterInput, Reads);
SPEAKER(Alpha, SYSTEM_PHYSICS, Reads, RUN_AFTER("Gamma", "Zero"));
SPEAKER(Beta, SYSTEM_PHYSICS, Reads);
SPEAKER(Gamma, SYSTEM_PHYSICS, Reads);
SPEAKER(Omega, SYSTEM_PHYSICS, Reads, RUN_BEFORE("kit::Beta"));

SPEAKER(Follower, SYSTEM_TRANSFORM, InheritsAndWrites);
SPEAKER(Leader, SYSTEM_TRANSFORM, Writes);
SPEAKER(Contrary, SYSTEM_TRANSFORM, Writes, RUN_AFTER("Follower"));

SPEAKER(HealActors, SYSTEM_DEFAULT_PRIORITY, WritesActors);
SPEAKER(HealOthers, SYSTEM_DEFAULT_PRIORITY, Writes, EXCLUSION(IfHas<Actor>));
SPEAKER(Poison, SYSTEM_DEFAULT_PRIORITY, Writes, RUN_AFTER("HealOthers"));

struct Late : System {
  using Inputs = Reads::Inputs;
  using Outputs = Reads::Outputs;
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void LateUpdate(const Inputs& /*inputs*/, Outputs& /*outputs*/, float /*dt*/) {
    Journal().emplace_back("Late");
  }
};

struct LateAlone : System {
  DECLARE_SYSTEM(SYSTEM_EARLY)
  static void LateUpdate(World& /*world*/, float /*dt*/) { Journal().emplace_back("LateAlone"); }
};

namespace other {
SPEAKER(Input, SYSTEM_POST_TRANSFORM, Reads);
}

class OrderTest : public WorldTest {
 public:
  OrderTest() : WorldTest(modules::order_suite()) {}

  std::vector<std::string> Frame(const std::vector<std::string>& systems) {
    Only(systems);
    world.Update(0);
    return Said();
  }

  Entity entity = Make(root, Health{});
};

TEST_F(OrderTest, CategoriesAscendAndLateUpdatesFollowEveryRun) {
  EXPECT_THAT(Frame({"LateAlone", "Late", "Leader", "kit::Input", "Zero", "Beta"}),
              ElementsAre("Zero", "Input", "Beta", "Leader", "Late", "LateAlone"));
}

TEST_F(OrderTest, OfTheReadySystemsTheSmallestNameGoesNext) {
  EXPECT_THAT(Frame({"Alpha", "Beta", "Gamma", "Omega"}),
              ElementsAre("Gamma", "Alpha", "Omega", "Beta"));
}

TEST_F(OrderTest, AWriterGoesBeforeOneThatInheritsUnlessThatClosesACycle) {
  EXPECT_THAT(Frame({"Contrary", "Follower", "Leader"}),
              ElementsAre("Leader", "Follower", "Contrary"));
}

TEST_F(OrderTest, TheReportNamesUnorderedWritersUnlessExclusionsKeepThemApart) {
  const std::vector<Ambiguity> pairs = world.Ambiguities();
  ASSERT_EQ(pairs.size(), 1);
  EXPECT_EQ(pairs[0].first, "kit::HealActors");
  EXPECT_EQ(pairs[0].second, "kit::Poison");
  EXPECT_THAT(pairs[0].components, ElementsAre("kit.Components.Health"));
  world.SetSystemEnabled("Poison", false);
  EXPECT_THAT(world.Ambiguities(), IsEmpty());
}

TEST_F(OrderTest, AReplacementTakesThePlaceOfTheOldSystem) {
  Only({"Zero", "Gamma", "Alpha", "Omega"});
  EXPECT_TRUE(world.ReplaceSystem("Alpha", "Leader"));
  EXPECT_TRUE(world.ReplaceSystem("Omega", "Zero"));
  world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("Gamma", "Leader", "Zero"));
}

TEST_F(OrderTest, AnUnknownOrAmbiguousNameIsAnError) {
  const Status unknown = world.SetSystemEnabled("Gama", false);
  EXPECT_THAT(Codes(unknown), ElementsAre("W0412"));
  EXPECT_THAT(unknown.ToString(), HasSubstr("did you mean 'Gamma'?"));
  EXPECT_THAT(world.ReplaceSystem("Zero", "Input").ToString(),
              HasSubstr("kit::Input, kit::other::Input"));
}

TEST_F(OrderTest, ExplainGivesTheFirstTermThatFails) {
  const auto reason = [&](const std::string& system) {
    for (const SystemVerdict& verdict : world.Explain(entity)) {
      if (verdict.system != system) continue;
      EXPECT_EQ(verdict.runs, verdict.reason == "runs");
      return verdict.reason;
    }
    return std::string();
  };
  EXPECT_EQ(reason("kit::HealOthers"), "runs");
  EXPECT_EQ(reason("kit::HealActors"), "Required<Actor> finds nothing");
  world.Add<Actor>(entity);
  EXPECT_EQ(reason("kit::HealOthers"), "excluded by IfHas<Actor>");
  world.SetEnabled<Health>(entity, false);
  EXPECT_EQ(reason("kit::HealActors"), "Required<Health> is disabled");
  world.SetSystemEnabled("HealActors", false);
  EXPECT_EQ(reason("kit::HealActors"), "the system is disabled");
}

TEST(ModulesTest, AWorldRunsOnlyTheSystemsOfItsModules) {
  const World bare;
  EXPECT_THAT(bare.Explain(bare.Root()), IsEmpty());
  const World twice({.modules = {modules::order_suite(), modules::order_suite()}});
  EXPECT_TRUE(twice.StartupStatus());
  EXPECT_EQ(twice.Explain(twice.Root()).size(), 15);
}

}  // namespace
}  // namespace kit
