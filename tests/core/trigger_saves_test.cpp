// Entries and exits pair up, also across saves. Part of the module of usagi/signals_test.cpp.

#include <stdexcept>

#include "core/kit.h"
#include "signals_suite.module.h"
#include "warren/save.h"

namespace kit {
namespace {

/// A cell's `x` counts the visitors that have health, and its `y` adds up all that it reads of
/// them.
struct Weigh : System {
  struct Inputs {};
  struct Outputs {
    Required<Cell> scales;
  };
  struct TriggererInputs {
    Required<EntityID> entity;
    Required<Health> health;
    Optional<Speed, FromParents> carrier;
    Many<Buff> buffs;
    Optional<Target> target;
    Lookup<Engine> engines;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  TRIGGERABLE

  static void OnTrigger(const Inputs& /*inputs*/, Outputs& outputs, const TriggererInputs& other,
                        TriggerEventType type) {
    int weight = other.health->points;
    if (other.carrier.Exists()) weight += static_cast<int>(other.carrier.Force()->value);
    for (const Buff& buff : other.buffs) weight += buff.power;
    if (other.target.Exists()) weight += other.engines.Get(other.target.Force()->entity)->thrust;
    const int sign = type == TriggerEventType::Enter ? 1 : -1;
    outputs.scales.Modify().x += sign;
    outputs.scales.Modify().y += sign * weight;
    if (!Entity(*other.entity)) Say("nobody weighs", weight);
    if (weight < 0) throw std::runtime_error("weightless");
  }
};

class TriggerSavesTest : public WorldTest {
 public:
  TriggerSavesTest() : WorldTest(modules::signals_suite()) {}

  /// Reports each trigger and visitor, as all that there are.
  void Inside(const std::vector<std::pair<Entity, Entity>>& visits) {
    std::vector<Contact> contacts;
    contacts.reserve(visits.size());
    for (const auto& [trigger, visitor] : visits) contacts.push_back({trigger, visitor, true});
    EXPECT_TRUE(ReportContacts(world, contacts));
  }
  std::string Saved(Entity top) { return *SaveToMemory(world, {.subtree = top}); }
  Entity Loaded(const std::string& bytes) { return *LoadFromMemory(world, bytes); }
  Entity FirstChild(Entity entity) { return ChildrenOf(world, entity).at(0); }
  int Count(Entity trigger) { return world.Get<Cell>(trigger)->x; }

  Entity room = Make(root);
  Entity plate = Make(room, Cell{});
  Entity hero = Make(root, Health{});
};

TEST_F(TriggerSavesTest, AVisitorThatASaveLeftOutExitsOnLoadingAndMayEnterAgain) {
  const Entity crate = Make(root);  // The handler does not hear of it.
  Inside({{plate, hero}, {plate, crate}});
  const std::uint64_t hash = world.Hash();
  const std::string bytes = Saved(room);
  EXPECT_EQ(world.Hash(), hash);
  world.Destroy(room);
  plate = FirstChild(Loaded(bytes));
  EXPECT_EQ(Count(plate), 0);
  Inside({{plate, hero}, {plate, crate}});
  EXPECT_EQ(Count(plate), 1);
  Inside({});
  EXPECT_EQ(Count(plate), 0);
}

TEST_F(TriggerSavesTest, TheExitReadsWhatTheVisitorHadEvenInAWorldThatNeverHeldIt) {
  const Entity rider = Make(Make(root, Speed{20}), Health{1}, Buff{300, "a"}, Buff{4000, "b"},
                            Target{Make(room, Engine{50000})});
  Inside({{plate, rider}});
  EXPECT_EQ(world.Get<Cell>(plate)->y, 54321);
  World other({.modules = {modules::signals_suite()}});
  const Entity copy = ChildrenOf(other, *LoadFromMemory(other, Saved(room))).at(0);
  EXPECT_THAT(Said(), ElementsAre("nobody weighs 54321"));
  EXPECT_EQ(other.Get<Cell>(copy)->x, 0);
  EXPECT_EQ(other.Get<Cell>(copy)->y, 0);
}

TEST_F(TriggerSavesTest, ACloneAndItsOriginalCountApart) {
  Inside({{plate, hero}});
  const Entity clone = Loaded(Saved(plate));
  EXPECT_EQ(Count(plate), 1);
  EXPECT_EQ(Count(clone), 0);
  Inside({{plate, hero}, {clone, hero}});
  EXPECT_EQ(Count(plate) + Count(clone), 2);
  world.Destroy(plate);
  world.Destroy(hero);
  EXPECT_EQ(Count(clone), 0);
}

TEST_F(TriggerSavesTest, AVisitorThatIsSavedWithItsTriggerStaysInsideUntilItLeaves) {
  world.SetParent(hero, plate);
  Inside({{plate, hero}});
  const Entity stays = Loaded(Saved(plate));
  const Entity leaves = Loaded(Saved(plate));
  EXPECT_EQ(Count(leaves), 1);
  Inside({{stays, FirstChild(stays)}});
  EXPECT_EQ(Count(stays), 1);
  EXPECT_EQ(Count(leaves), 0);
}

TEST_F(TriggerSavesTest, AVisitorThatIsSavedWithoutItsTriggerEntersAfresh) {
  Inside({{plate, hero}});
  const std::string bytes = Saved(hero);
  world.Destroy(hero);
  hero = Loaded(bytes);
  const Entity twin = Loaded(bytes);
  EXPECT_EQ(Count(plate), 0);
  Inside({{plate, hero}});
  world.Destroy(twin);
  EXPECT_EQ(Count(plate), 1);
  Inside({});
  EXPECT_EQ(Count(plate), 0);
}

TEST_F(TriggerSavesTest, AWholeWorldKeepsItsVisitsInPlaceOfAnotherOrUnderAParent) {
  Inside({{plate, hero}});
  const std::string bytes = *SaveToMemory(world);
  plate = FirstChild(FirstChild(Loaded(bytes)));
  const Entity nested = FirstChild(FirstChild(*LoadFromMemory(world, bytes, {.parent = root})));
  EXPECT_EQ(Count(plate), 1);
  EXPECT_EQ(Count(nested), 1);
  Inside({});
  EXPECT_EQ(Count(plate), 0);
  EXPECT_EQ(Count(nested), 0);
}

TEST_F(TriggerSavesTest, AVisitorThatLosesWhatTheHandlerRequiresStillExitsOnce) {
  for (int way = 0; way < 8; ++way) {
    SCOPED_TRACE(way);
    hero = Make(root, Health{7});
    Inside({{plate, hero}});
    (way & 1) != 0 ? world.Remove<Health>(hero) : world.SetEnabled<Health>(hero, false);
    Inside({{plate, hero}});
    if ((way & 2) != 0) {
      const std::uint64_t hash = world.Hash();
      plate = FirstChild(FirstChild(Loaded(*SaveToMemory(world))));
      hero = ChildrenOf(world, root).back();
      EXPECT_EQ(world.Hash(), hash);
    }
    EXPECT_EQ(Count(plate), 1);
    if ((way & 4) != 0) world.Destroy(hero);
    Inside({});
    Inside({});
    EXPECT_EQ(Count(plate), 0);
    EXPECT_EQ(world.Get<Cell>(plate)->y, 0);
    EXPECT_THAT(Said(), testing::Not(testing::Contains("nobody weighs 7")));
  }
}

TEST_F(TriggerSavesTest, AVisitorThatGainsItWhileInsideDoesNotExit) {
  const Entity crate = Make(root);
  Inside({{plate, crate}});
  world.Add<Health>(crate);
  Inside({{plate, crate}});
  EXPECT_EQ(Count(Loaded(Saved(plate))), 0);
  Inside({});
  EXPECT_EQ(Count(plate), 0);
}

TEST_F(TriggerSavesTest, AVisitorExitsThoughAPatchTakesItsComponent) {
  const auto level = [](const EntityPatch& guest) {
    EntityPatch patch(Cell{});
    patch.AddChild("guest", guest);
    return patch.ToTemplate("Level");
  };
  world.AddTemplate(level(EntityPatch(Health{7})));
  plate = *world.SpawnEntityFromTemplate("Level", root);
  Inside({{plate, FirstChild(plate)}});
  const std::string bytes = *SaveToMemory(world);
  world.ReloadTemplates({level(EntityPatch(Speed{}))});
  plate = ChildrenOf(world, Loaded(bytes)).back();
  EXPECT_FALSE(world.Has<Health>(FirstChild(plate)));
  EXPECT_EQ(Count(plate), 1);
  Inside({});
  EXPECT_EQ(Count(plate), 0);
  EXPECT_EQ(world.Get<Cell>(plate)->y, 0);
}

TEST_F(TriggerSavesTest, AnExitWaitsUntilItsSystemCanHearIt) {
  Inside({{plate, hero}});
  world.SetSystemEnabled("Weigh", false);
  Inside({{plate, Make(root, Health{})}});
  world.SetSystemEnabled("Weigh", true);
  world.SetEnabled<Cell>(plate, false);
  Inside({});
  world.SetEnabled<Cell>(plate, true);
  EXPECT_EQ(Count(plate), 1);
  EXPECT_EQ(Count(Loaded(Saved(plate))), 0);
  const std::string bytes = *SaveToMemory(world);
  plate = FirstChild(FirstChild(Loaded(bytes)));
  EXPECT_EQ(Count(FirstChild(FirstChild(*LoadFromMemory(world, bytes, {.parent = root})))), 0);
  Inside({});
  Inside({});
  EXPECT_EQ(Count(plate), 0);
}

TEST_F(TriggerSavesTest, AVisitEndsForASystemThatIsRenamedOrThatAnOldSaveDoesNotName) {
  Inside({{plate, hero}});
  for (std::uint64_t& name : world.Modify<TriggerState>(hero)->visits.at(0).owed) ++name;
  Inside({});
  EXPECT_EQ(Count(plate), 0);
  Inside({{plate, hero}});
  world.Modify<TriggerState>(hero)->visits.clear();
  EXPECT_EQ(Count(Loaded(Saved(plate))), 0);
  Inside({});
  EXPECT_EQ(Count(plate), 0);
}

TEST_F(TriggerSavesTest, AVisitorThatIsNotPersistedExitsWhenTheWorldIsLoaded) {
  const Entity spark = Make(root, Health{7}, Persistence{.persisted = false});
  const Entity fire = Make(root, Cell{}, Persistence{.persisted = false});
  Inside({{plate, hero}, {plate, spark}, {fire, hero}});
  plate = FirstChild(FirstChild(Loaded(*SaveToMemory(world))));
  EXPECT_THAT(Said(), ElementsAre("nobody weighs 7"));
  EXPECT_EQ(Count(plate), 1);
  Inside({});
  EXPECT_EQ(Count(plate), 0);
}

TEST_F(TriggerSavesTest, AReportFinishesWhenAHandlerThrows) {
  const Entity ghost = Make(root, Health{-1});
  EXPECT_THROW(Inside({{plate, ghost}, {plate, hero}}), std::runtime_error);
  EXPECT_EQ(Count(plate), 2);
  EXPECT_THROW(Inside({}), std::runtime_error);
  EXPECT_EQ(Count(plate), 0);
}

TEST_F(TriggerSavesTest, AnEngineInsideAnUpdateFinishesItsStepWhenAHandlerThrows) {
  const Entity ghost = Make(root, Health{-1});
  bool finished = false;
  world.GetCommands().Defer([&](World& /*world*/) {
    Inside({{plate, ghost}});
    world.Destroy(hero);
    finished = true;
  });
  EXPECT_THROW(world.Update(0), std::runtime_error);
  EXPECT_TRUE(finished);
}

}  // namespace
}  // namespace kit
