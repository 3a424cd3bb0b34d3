// A client whose hooks and observers throw.

#include <gmock/gmock.h>

#include <stdexcept>

#include "net/harness.h"

namespace arena {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Throwing : public testing::Test, public Game {
 public:
  ~Throwing() override {
    HooksThrow() = false;
    EXPECT_THAT(player.codes, IsEmpty());
  }

  Entity MakeProbe(const std::string& name, int id) {
    const Entity entity = host.Make(host.root, name);
    world.Add(entity, Probe{id});
    return entity;
  }

  World& world = host.world;
  Player& player = Join();
};

TEST_F(Throwing, TheWholeFrameIsAppliedBeforeTheFirstExceptionIsThrown) {
  const Entity first = MakeProbe("first", 1);
  const Entity second = MakeProbe("second", 2);
  Step();
  world.Destroy(first);
  world.Destroy(second);
  const Entity third = MakeProbe("third", 3);
  world.Events().RegisterNetworkEventWithEntity(third, Note{9}, ON_ENTITY, {.locally = false});
  host.Step();
  Said();

  HooksThrow() = true;
  EXPECT_THAT([&] { player.client.Receive(); },
              testing::ThrowsMessage<std::runtime_error>("arrived 3 over 0"));
  EXPECT_THAT(Said(), ElementsAre("arrived 3 over 0", "1 note 9 at third", "went 1", "went 2"));
  EXPECT_THAT(player.Reported(), ElementsAre("W0422", "W0422"));
  EXPECT_EQ(Describe(player), Describe(host));
}

TEST_F(Throwing, RandomChangesArriveThoughEveryObserverThrows) {
  bool throws = true;
  const auto fail = [&throws](Entity /*entity*/, const auto& /*component*/) {
    if (throws) throw std::runtime_error("observer");
  };
  ASSERT_TRUE(player.world.Observe<Health>({.on_attach = fail, .on_detach = fail}));
  ASSERT_TRUE(player.world.Observe<Buff>({.on_attach = fail, .on_detach = fail}));
  std::mt19937 random(4);
  int thrown = 0;
  for (int frame = 0; frame < 150; ++frame) {
    for (auto changes = random() % 12; changes > 0; --changes) Churn(world, random);
    host.Step();
    try {
      player.client.Receive();
    } catch (const std::runtime_error&) {
      ++thrown;
    }
    EXPECT_EQ(Describe(player), Describe(host)) << frame;
    if (HasFailure()) break;
  }
  throws = false;
  { const NetworkClient last = std::move(player.client); }
  EXPECT_GT(thrown, 50);
  EXPECT_THAT(player.Reported(), testing::Each("W0422"));
}

TEST_F(Throwing, DestroyingTheClientReportsWhatItsReplicasThrow) {
  MakeProbe("first", 1);
  MakeProbe("second", 2);
  Step();
  HooksThrow() = true;
  { const NetworkClient last = std::move(player.client); }
  EXPECT_THAT(player.Reported(), ElementsAre("W0422", "W0422"));
  EXPECT_EQ(player.world.EntityCount(), 1U);
}

}  // namespace
}  // namespace arena
