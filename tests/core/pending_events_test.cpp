// Events whose targets die while they wait. The handlers are those of events_test.cpp.

#include <random>

#include "core/kit.h"
#include "events_suite.module.h"
#include "warren/save.h"

namespace kit {
namespace {

class PendingEventsTest : public WorldTest {
 public:
  PendingEventsTest() : WorldTest(modules::events_suite()) {}

  /// What is heard of `play(child)` must be the same whether or not an unrelated event is
  /// queued first, and whether or not the world is then saved and loaded.
  template <class Play>
  std::vector<std::string> Heard(const Play& play) {
    std::vector<std::vector<std::string>> outcomes;
    for (const bool unrelated : {false, true}) {
      for (const bool saved : {false, true}) {
        const Entity parent = Make(root, Counter{1});
        const Entity child = Make(parent, Counter{2});
        if (unrelated) events.RegisterEventWithEntity(root, Ping{});
        play(child);
        const std::uint64_t hash = world.Hash();
        if (saved) LoadFromMemory(world, *SaveToMemory(world));
        EXPECT_EQ(world.Hash(), hash);
        world.Update(1);
        outcomes.push_back(Said());
      }
    }
    EXPECT_THAT(outcomes, testing::Each(outcomes.front()));
    return outcomes.front();
  }

  EventManager& events = world.Events();
};

TEST_F(PendingEventsTest, ADelayedEventGoesWithItsTarget) {
  const auto play = [&](Entity child) {
    events.RegisterEventWithEntity(child, Note{"late"}, ON_PARENTS, {.delay = 1});
    world.Destroy(child);
  };
  EXPECT_THAT(Heard(play), IsEmpty());
}

TEST_F(PendingEventsTest, AnEventSentBeforeADestructionReachesTheAncestorsAndOneSentAfterDoesNot) {
  const auto before = [&](Entity child) {
    events.RegisterEventWithEntity(child, Note{"before"}, ON_PARENTS);
    world.Destroy(child);
  };
  const auto after = [&](Entity child) {
    world.Destroy(child);
    events.RegisterEventWithEntity(child, Note{"after"}, ON_PARENTS);
  };
  const auto both = [&](Entity child) {
    before(child);
    events.RegisterEventWithEntity(child, Note{"after"}, ON_PARENTS);
  };
  EXPECT_THAT(Heard(before), ElementsAre("before 1"));
  EXPECT_THAT(Reported(), IsEmpty());
  EXPECT_THAT(Heard(after), IsEmpty());
  EXPECT_THAT(Heard(both), ElementsAre("before 1"));
  EXPECT_THAT(Reported(), testing::AllOf(testing::SizeIs(4), testing::Each("W0401")));
}

TEST_F(PendingEventsTest, ALingeringEventGoesWithItsLastReceiver) {
  const std::uint64_t empty_hash = world.Hash();
  const Entity parent = Make(root, Health{});
  const Entity child = Make(parent);
  events.RegisterEventWithEntity(parent, Damage{1}, ON_ENTITY | ON_CHILDREN,
                                 {.lifetime = kForever});
  events.RegisterEventWithEntity(child, Damage{1}, ON_CHILDREN, {.lifetime = kForever});
  world.Update(0);
  world.Destroy(child);
  world.Update(0);
  world.Update(0);
  EXPECT_EQ(world.Get<Health>(parent)->points, 97);
  EXPECT_THAT(*SaveToMemory(world), HasSubstr("kit.Events.Damage"));
  world.Destroy(parent);
  EXPECT_EQ(world.Hash(), empty_hash);
  EXPECT_THAT(*SaveToMemory(world), testing::Not(HasSubstr("kit.Events.Damage")));
}

/// Sends, destroys, moves and updates at random. Entities are chosen by their place in the tree, so
/// that a seed does the same to a world and to its copy.
void PlayAtRandom(World& world, unsigned seed, int steps) {
  std::mt19937 random(seed);
  for (int step = 0; step < steps; ++step) {
    std::vector<Entity> all = {world.Root()};
    for (std::size_t i = 0; i < all.size(); ++i) {
      for (const Entity child : world.Children(all[i])) all.push_back(child);
    }
    const Entity entity = all[random() % all.size()];
    const Entity other = all[random() % all.size()];
    const auto seconds = [&] { return static_cast<float>(random() % 3); };
    const EventTiming timing = {seconds(), seconds()};
    const auto targets = static_cast<std::uint32_t>(random() % 8);
    const auto choice = random() % 12;
    if (choice < 3) {
      world.SpawnEntityFromTemplate(
          EntityPatch(Counter{step}, Health{}, Probe{step}).Send(Ping{step}), entity);
    } else if (choice < 7) {
      world.Events().RegisterEventWithEntity(entity, Damage{step}, targets, timing);
    } else if (choice == 7) {
      world.Events().RegisterEvent(Damage{step}, timing);
    } else if (choice == 8) {
      world.Update(seconds() / 2);
    } else if (choice == 9) {
      static_cast<void>(static_cast<bool>(world.SetParent(entity, other)));
    } else if (entity != world.Root()) {
      world.Destroy(entity);
      world.Events().RegisterEventWithEntity(entity, Note{"too late"}, targets, timing);
    }
  }
}

TEST_F(PendingEventsTest, RandomWorldsKeepTheirHashAndTheirFutureAcrossASave) {
  ProbeScript last_words = {.on_deactivate = [](Component<Probe>& probe, auto& /*handles*/) {
    probe.Events().RegisterEventWithEntity(probe.GetEntity(), Note{"bye"}, ON_ENTITY | ON_PARENTS);
  }};
  const WorldOptions options = {.modules = {modules::events_suite()},
                                .on_diagnostic = [](const Diagnostic& fault) {
                                  EXPECT_EQ(fault.code, "W0401") << fault.ToString();
                                }};
  World original(options);
  World copy(options);
  original.SetService(&last_words);
  copy.SetService(&last_words);
  const std::string empty = *SaveToMemory(original);
  const auto future = [](World& played, unsigned seed) {
    Said();
    PlayAtRandom(played, seed, 8);
    for (int frame = 0; frame < 3; ++frame) played.Update(1);
    return std::pair(Said(), played.Hash());
  };
  for (unsigned seed = 0; seed < 400; ++seed) {
    ASSERT_TRUE(LoadFromMemory(original, empty));
    PlayAtRandom(original, seed, 24);
    ASSERT_TRUE(LoadFromMemory(copy, *SaveToMemory(original)));
    ASSERT_EQ(copy.Hash(), original.Hash()) << "seed " << seed;
    ASSERT_EQ(future(copy, ~seed), future(original, ~seed)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace kit
