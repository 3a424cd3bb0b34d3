#include <stdexcept>

#include "core/kit.h"
#include "core/thread_executor.h"
#include "journal_suite.module.h"

namespace kit {
namespace {

struct SeeOwn : System {
  struct Inputs {
    Changed<Health> health;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)
  EXCLUSION(IfHas<Selected>)
  SERIAL_SYSTEM

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Say("own", inputs.health->points);
  }
};

struct SeeInherited : System {
  struct Inputs {
    Required<Cell> cell;
    Changed<Shield, FromParents> shield;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)
  SERIAL_SYSTEM

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Say("under", inputs.cell->x);
  }
};

/// Writes to some rows and not to their neighbours.
struct HealSevenths : System {
  struct Inputs {
    Required<Actor> actor;
  };
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float dt) {
    if (dt > 0 && outputs.health->points % 7 == 0) outputs.health.Modify().points += 1'000'001;
  }
};

struct CountDown : System {
  struct Inputs {
    Changed<Counter, FromParents> above;
  };
  struct Outputs {
    Required<Counter> counter;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  SERIAL_SYSTEM

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Say("count", outputs.counter.Modify().count = inputs.above->count + 1);
  }
};

bool& Damp() {
  thread_local bool damp = false;
  return damp;
}

struct Smoulder : System {
  struct Inputs {
    Required<Walker> walker;
    Optional<Fuel> fuel;
    Optional<Burning, FromParents> above;
  };
  struct Outputs {
    Computed<Burning> burning;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    if (std::exchange(Damp(), false)) throw std::runtime_error("damp");
    auto& heat = outputs.burning.Modify().heat;
    heat = inputs.above.Exists() ? inputs.above.Force()->heat + 1 : 1;
    if (inputs.fuel.Exists()) heat += inputs.fuel.Force()->litres;
    Say("heat", heat);
  }
};

class ChangedTest : public WorldTest {
 public:
  ChangedTest() : WorldTest(modules::journal_suite()) {}

  std::vector<std::string> Visits() {
    world.Update(0);
    return Said();
  }
};

TEST_F(ChangedTest, VisitsOnlyTheEntitiesThatWereWritten) {
  std::vector<Entity> crowd;
  for (int i = 0; i < 1000; ++i) crowd.push_back(Make(root, Health{i}));
  EXPECT_EQ(Visits().size(), 1000);
  EXPECT_THAT(Visits(), IsEmpty());
  world.Modify<Health>(crowd[300]);
  world.Modify<Health>(crowd[999]);
  // The last row fills this one's place, and others change tables.
  world.Destroy(crowd[5]);
  world.Add<Speed>(crowd[300]);
  world.Add<Speed>(crowd[301]);
  world.SetParent(crowd[302], crowd[303]);
  EXPECT_THAT(Visits(), UnorderedElementsAre("own 300", "own 999"));
  EXPECT_THAT(Visits(), IsEmpty());
}

TEST_F(ChangedTest, SeesAWriteThatAnExclusionHidOnceThatIsLifted) {
  const Entity entity = Make(root, Health{1});
  Visits();
  world.Add<Selected>(entity);
  world.Remove<Selected>(entity);
  EXPECT_THAT(Visits(), IsEmpty());
  world.Add<Selected>(entity);
  world.Modify<Health>(entity)->points = 2;
  EXPECT_THAT(Visits(), IsEmpty());
  world.Remove<Selected>(entity);
  EXPECT_THAT(Visits(), ElementsAre("own 2"));
}

TEST(ChangedOnThreads, SeesExactlyTheRowsThatASystemWrote) {
  ThreadExecutor executor(3);
  for (Executor* used : std::vector<Executor*>{nullptr, &executor}) {
    World world(
        {.modules = {modules::journal_suite()}, .executor = used, .min_parallel_seconds = 0});
    std::vector<std::string> expected;
    for (int i = 0; i < 3000; ++i) {
      const int points = i < 1000 ? 0 : i;
      world.SpawnEntityFromTemplate(EntityPatch(Actor{}, Health{points}), world.Root());
      if (points % 7 == 0) expected.push_back("own " + std::to_string(points + 1'000'001));
    }
    world.Update(0);
    Said();
    world.Update(1);
    EXPECT_EQ(Said(), expected);
  }
}

TEST_F(ChangedTest, WorksThroughALookup) {
  const Entity left = Make(root, Shield{});
  const Entity middle = Make(left, Cell{1});
  const Entity leaf = Make(middle, Cell{2});
  const Entity shielded = Make(left, Cell{3}, Shield{});
  Make(shielded, Cell{4});
  const Entity right = Make(root, Shield{});
  Make(right, Cell{5});
  EXPECT_EQ(Visits().size(), 5);
  world.Modify<Shield>(left);
  EXPECT_THAT(Visits(), UnorderedElementsAre("under 1", "under 2", "under 3"));
  world.Remove<Shield>(shielded);
  EXPECT_THAT(Visits(), ElementsAre("under 4"));
  world.Add<Shield>(middle);
  EXPECT_THAT(Visits(), ElementsAre("under 2"));
  world.SetParent(middle, right);
  EXPECT_THAT(Visits(), ElementsAre("under 1"));
  world.Add<Speed>(right);
  world.Modify<Cell>(leaf);
  EXPECT_THAT(Visits(), IsEmpty());
}

TEST_F(ChangedTest, IgnoresWhatALookupWouldNotFindEitherWay) {
  const Entity holder = Make(root, Shield{});
  const Entity middle = Make(holder);
  Make(middle, Cell{1});
  Visits();
  world.Add<Shield>(middle);
  world.SetEnabled<Shield>(middle, false);
  EXPECT_THAT(Visits(), IsEmpty());
  world.Modify<Shield>(middle);
  EXPECT_THAT(Visits(), IsEmpty());
  world.Remove<Shield>(middle);
  world.SetEnabled<Shield>(holder, false);
  world.SetEnabled<Shield>(holder, true);
  EXPECT_THAT(Visits(), IsEmpty());
  world.Remove<Shield>(holder);
  world.Add<Shield>(holder);
  EXPECT_THAT(Visits(), ElementsAre("under 1"));
}

TEST_F(ChangedTest, AComputedOutputFollowsEveryInputAndItsOwnOverwriting) {
  const Entity top = Make(root, Walker{}, Burning{1});
  const Entity leaf = Make(Make(top), Walker{}, Burning{});
  const Entity other = Make(root, Walker{}, Burning{});
  EXPECT_THAT(Visits(), ElementsAre("heat 1", "heat 1", "heat 2"));
  EXPECT_THAT(Visits(), IsEmpty());
  world.Add(top, Fuel{10});
  EXPECT_THAT(Visits(), ElementsAre("heat 11", "heat 12"));
  world.Modify<Burning>(leaf)->heat = 0;
  EXPECT_THAT(Visits(), ElementsAre("heat 12"));
  world.Modify<Walker>(other);
  EXPECT_THAT(Visits(), ElementsAre("heat 1"));
}

TEST_F(ChangedTest, AComputedOutputIsTriedAgainAfterAnException) {
  const Entity entity = Make(root, Walker{}, Burning{});
  Visits();
  world.Add(entity, Fuel{10});
  Damp() = true;
  EXPECT_THROW(world.Update(0), std::runtime_error);
  EXPECT_THAT(Visits(), ElementsAre("heat 11"));
  EXPECT_THAT(Visits(), IsEmpty());
}

TEST_F(ChangedTest, VisitsScatteredRowsInOrderAmongThoseThatAreExcluded) {
  std::vector<Entity> crowd;
  for (int i = 0; i < 400; ++i) crowd.push_back(Make(root, Health{i}));
  for (std::size_t i = 0; i < crowd.size(); i += 11) world.Add<Selected>(crowd[i]);
  Visits();
  std::vector<std::string> expected;
  for (std::size_t i = 0; i < crowd.size(); ++i) {
    if (i * i % 7 < 2 && (i < 100 || i > 250)) continue;
    world.Modify<Health>(crowd[i]);
    if (i % 11 != 0) expected.push_back("own " + std::to_string(i));
  }
  EXPECT_EQ(Visits(), expected);
}

TEST_F(ChangedTest, AWriteReachesEveryDepthInOneRun) {
  std::vector<Entity> chain = {Make(root, Counter{})};
  for (int i = 0; i < 40; ++i) chain.push_back(Make(chain.back(), Counter{}));
  Make(Make(root, Counter{}), Counter{});
  EXPECT_EQ(Visits().size(), 41);
  EXPECT_THAT(Visits(), IsEmpty());
  world.Modify<Counter>(chain[10])->count = 100;
  EXPECT_EQ(Visits().size(), 30);
  EXPECT_EQ(world.Get<Counter>(chain.back())->count, 130);
  EXPECT_THAT(Visits(), IsEmpty());
}

}  // namespace
}  // namespace kit
