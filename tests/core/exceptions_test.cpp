// The game's code throws, and the game catches it. Part of the module of hooks_test.cpp.

#include <stdexcept>

#include "core/kit.h"
#include "core/thread_executor.h"
#include "hooks_suite.module.h"
#include "warren/save.h"

namespace kit {
namespace {

/// Counts its calls in `x`, and then throws if `reach` is negative.
struct Fragile : System {
  struct Inputs {};
  struct Outputs {
    Required<Cell> cell;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Count(Outputs& outputs) {
    ++outputs.cell.Modify().x;
    if (outputs.cell->reach < 0) throw std::runtime_error("cell");
  }
  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) { Count(outputs); }
  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Note& /*note*/) {
    Count(outputs);
  }
};

struct Afterwards : System {
  struct Inputs {};
  struct Outputs {
    Required<Cell> cell;
  };
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    ++outputs.cell.Modify().y;
  }
};

/// The message of what the call throws.
template <class Call>
std::string ThrownBy(const Call& call) {
  try {
    call();
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "nothing";
}

class ExceptionsTest : public WorldTest {
 public:
  ExceptionsTest() : WorldTest(modules::hooks_suite()) {}

  /// A hook that throws for the probes of these ids.
  static auto FailFor(const std::vector<int>& ids) {
    return [ids](Component<Probe>& probe, ComponentLoadHandles& /*handles*/) {
      if (std::count(ids.begin(), ids.end(), probe->id) != 0) {
        throw std::runtime_error("probe " + std::to_string(probe->id));
      }
    };
  }
  static EntityPatch Family() {
    return EntityPatch(Probe{1})
        .AddChild("a", EntityPatch(Probe{2}))
        .AddChild("b", EntityPatch(Probe{3}).Send(Ping{7}));
  }
  Entity SpawnFamily() {
    world.AddTemplate(Family().ToTemplate("Family"));
    const Entity top = *world.SpawnEntityFromTemplate("Family", root);
    world.Update(0);
    Said();
    return top;
  }
  /// What the hooks have said, apart from `OnActivate`.
  static std::vector<std::string> Hooks() {
    std::vector<std::string> said = Said();
    std::erase(said, "activate -1");
    return said;
  }
};

TEST_F(ExceptionsTest, ASpawnOrAMergeFinishesWhenOnLoadedThrows) {
  world.AddTemplate(Family().ToTemplate("Family"));
  script.on_loaded = FailFor({1});
  const std::function<void()> ways[] = {
      [&] { world.SpawnEntityFromTemplate("Family", root); },
      [&] { world.SpawnEntityFromTemplate("Family", root, EntityPatch(Speed{})); },
      [&] { world.ApplyTemplateToEntity(Family(), Make(root)); }};
  for (const auto& way : ways) {
    EXPECT_EQ(ThrownBy(way), "probe 1");
    world.Update(0);
    EXPECT_THAT(Hooks(), ElementsAre("load 1", "load 2", "load 3", "ping 7 at 3"));
  }
}

TEST_F(ExceptionsTest, AComponentGetsItsFieldsAndLoadsWhenOnActivateThrows) {
  OnProbeActivated() = [] { throw std::runtime_error("activate"); };
  EXPECT_EQ(ThrownBy([&] { world.Add(root, Probe{5}); }), "activate");
  EXPECT_THAT(Said(), ElementsAre("activate -1", "load 5"));
}

TEST_F(ExceptionsTest, EachProbeIsDeactivatedOnceWhenOneThrows) {
  script.on_deactivate = FailFor({3});
  const std::function<void(Entity)> ways[] = {[&](Entity top) { world.Destroy(top); },
                                              [&](Entity top) { world.Reset(top); },
                                              [&](Entity top) {
                                                world.GetCommands().Destroy(top);
                                                world.Update(0);
                                              }};
  for (const auto& way : ways) {
    const Entity top = SpawnFamily();
    EXPECT_EQ(ThrownBy([&] { way(top); }), "probe 3");
    EXPECT_FALSE(world.Exists(top));
    world.Update(0);
    EXPECT_THAT(Said(), ElementsAre("deactivate 2", "deactivate 3", "deactivate 1"));
  }
  EXPECT_EQ(world.EntityCount(), 2) << "the root, and what Reset made";
}

TEST_F(ExceptionsTest, AComponentGoesWhenItsOnDeactivateThrows) {
  script.on_deactivate = FailFor({1});
  world.Add(root, Probe{1});
  EXPECT_EQ(ThrownBy([&] { world.Remove<Probe>(root); }), "probe 1");
  EXPECT_TRUE(world.Add(root, Probe{1}, 1));
  const Entity other = Make(root);
  world.Add(other, Probe{2}, 1);
  EXPECT_EQ(ThrownBy([&] { world.Update(1); }), "probe 1");
  EXPECT_FALSE(world.Has<Probe>(root) || world.Has<Probe>(other));
}

TEST_F(ExceptionsTest, ALoadFinishesAndThrowsTheFirstExceptionAndReportsTheRest) {
  SpawnFamily();
  const std::uint64_t hash = world.Hash();
  const std::string bytes = *SaveToMemory(world);
  script.on_deactivate = FailFor({2});
  script.on_loaded = FailFor({1});
  EXPECT_EQ(ThrownBy([&] { LoadFromMemory(world, bytes); }), "probe 2");
  EXPECT_THAT(Reported(), ElementsAre("W0422"));
  EXPECT_THAT(messages, HasSubstr("'probe 1'"));
  EXPECT_THAT(Hooks(), ElementsAre("deactivate 2", "deactivate 3", "deactivate 1", "load 1",
                                   "load 2", "load 3"));
  EXPECT_EQ(world.Hash(), hash);
  world.Update(0);
}

TEST_F(ExceptionsTest, AReloadFinishesWhenAHookThrows) {
  const Entity top = SpawnFamily();
  script.on_deactivate = FailFor({2});
  const EntityPatch edited = EntityPatch(Probe{4}).AddChild("b", EntityPatch(Probe{3}));
  EXPECT_EQ(ThrownBy([&] { world.ReloadTemplates({edited.ToTemplate("Family")}); }), "probe 2");
  EXPECT_THAT(Hooks(), ElementsAre("deactivate 2", "reload 4"));
  EXPECT_EQ(ChildrenOf(world, top).size(), 1);
}

TEST_F(ExceptionsTest, AWorldThatIsDestroyedReportsWhatItsHooksThrow) {
  ProbeScript failing = {.on_deactivate = FailFor({2})};
  {
    World other({.modules = {modules::hooks_suite()},
                 .on_diagnostic = [&](const Diagnostic& fault) { heard.push_back(fault); }});
    other.SetService(&failing);
    other.SpawnEntityFromTemplate(Family(), other.Root());
    Said();
  }
  EXPECT_THAT(Said(), ElementsAre("deactivate 2", "deactivate 3", "deactivate 1"));
  EXPECT_THAT(Reported(), ElementsAre("W0422"));
}

TEST_F(ExceptionsTest, OtherObserversHearWhenOneThrows) {
  const auto fail = [](Entity, const Health&) { throw std::runtime_error("observer"); };
  const auto say = [](const char* what) {
    return [=](Entity, const Health& health) { Say(what, health.points); };
  };
  world.Observe<Health>({fail, fail, fail});
  world.Observe<Health>({say("attach"), say("detach"), say("change")});
  EXPECT_EQ(ThrownBy([&] { world.Add(root, Health{1}); }), "observer");
  world.Modify<Health>(root)->points = 2;
  EXPECT_EQ(ThrownBy([&] { world.Update(0); }), "observer");
  EXPECT_EQ(ThrownBy([&] { world.SetEnabled<Health>(root, false); }), "observer");
  EXPECT_FALSE(world.IsEnabled<Health>(root));
  EXPECT_THAT(Said(), ElementsAre("attach 1", "change 2", "detach 2"));
}

TEST_F(ExceptionsTest, AnObserverWhoseIdNeverArrivesIsNotAdded) {
  Make(root, Health{});
  const auto fail = [](Entity, const Health&) { throw std::runtime_error("observer"); };
  EXPECT_EQ(ThrownBy([&] { world.Observe<Health>({.on_attach = fail}); }), "observer");
  EXPECT_EQ(ThrownBy([&] { Make(root, Health{}); }), "nothing");
}

TEST_F(ExceptionsTest, LaterCommandsRunAndCatchOnlyTheirOwnExceptions) {
  const auto captured = std::make_shared<int>();
  script.on_loaded = FailFor({1});
  world.GetCommands().Defer([captured](World&) { throw std::runtime_error("command"); });
  std::vector<std::string> caught;
  for (const int id : {0, 1}) {
    world.GetCommands().Defer(
        [&, id](World&) { caught.push_back(ThrownBy([&] { Make(root, Probe{id}); })); });
  }
  EXPECT_EQ(ThrownBy([&] { world.Update(0); }), "command");
  EXPECT_THAT(caught, ElementsAre("nothing", "probe 1"));
  EXPECT_EQ(captured.use_count(), 1);
}

TEST_F(ExceptionsTest, EventsReachTheOtherReceiversWhenAHandlerThrows) {
  Only({"Fragile"});
  const Entity parent = Make(root, Cell{});
  const Entity child = Make(parent, Cell{.reach = -1});
  EXPECT_EQ(ThrownBy([&] { world.SendNow(child, Note{}, ON_ENTITY | ON_PARENTS); }), "cell");
  EXPECT_EQ(world.Get<Cell>(parent)->x, 1);
  world.Events().RegisterEventWithEntity(child, Note{});
  world.Events().RegisterEventWithEntity(parent, Note{});
  EXPECT_EQ(ThrownBy([&] { world.GPUUpdate(nullptr); }), "cell");
  EXPECT_EQ(world.Get<Cell>(parent)->x, 2);
  EXPECT_EQ(world.Get<Cell>(child)->x, 2);
}

TEST_F(ExceptionsTest, EveryEntityHasItsTurnWhenASystemThrowsOnAnyThread) {
  ThreadExecutor threads(2);
  for (Executor* executor : {static_cast<Executor*>(&threads), static_cast<Executor*>(nullptr)}) {
    World other({.modules = {modules::hooks_suite()},
                 .on_diagnostic = [&](const Diagnostic& fault) { heard.push_back(fault); },
                 .executor = executor,
                 .min_parallel_seconds = 0});
    std::vector<Entity> cells;
    for (int i = 0; i < 600; ++i) {
      cells.push_back(other.Create(other.Root()));
      other.Add(cells.back(), Cell{.reach = i % 7 == 0 ? -1 : 0});
    }
    EXPECT_EQ(ThrownBy([&] { other.Update(0); }), "cell");
    EXPECT_THAT(Reported(), ElementsAre("W0422")) << "once for all the rest";
    std::size_t changes = 0;
    other.Observe<Cell>({.on_change = [&](Entity, const Cell&) { ++changes; }});
    other.SetSystemEnabled("Afterwards", false);
    EXPECT_EQ(ThrownBy([&] { other.Update(0); }), "cell");
    EXPECT_THAT(Reported(), ElementsAre("W0422"));
    EXPECT_EQ(changes, cells.size()) << "what it wrote before it threw counts";
    for (const Entity cell : cells) {
      ASSERT_EQ(other.Get<Cell>(cell)->x, 2);
      ASSERT_EQ(other.Get<Cell>(cell)->y, 1);
    }
  }
  EXPECT_GT(threads.TasksRun(), 0);
}

TEST_F(ExceptionsTest, AQueryStillWorksAfterItsPredicateOrVisitorThrows) {
  Make(root, Health{});
  bool fails = true;
  const CachedQuery query =
      *world.CreateQuery(QueryFilter().Include<Health>().Where([&](const QueryRow& /*row*/) {
        if (std::exchange(fails, false)) throw std::runtime_error("predicate");
        return true;
      }));
  EXPECT_EQ(ThrownBy([&] { query.Count(); }), "predicate");
  const auto fail = [](const QueryRow& /*row*/) { throw std::runtime_error("visitor"); };
  EXPECT_EQ(ThrownBy([&] { query.ForEach(fail); }), "visitor");
  Make(root, Health{});
  EXPECT_EQ(query.Count(), 2);
}

}  // namespace
}  // namespace kit
