// Runs the examples of the network's pages.

#include <gmock/gmock.h>

#include <chrono>
#include <functional>

#include "beacon.warren.h"
#include "net_manual.module.h"
#include "platform/host.h"
#include "runner.warren.h"
#include "tanks.warren.h"
#include "warren/net.h"
#include "warren/warren.h"

// NOLINTBEGIN(google-build-using-namespace): the manual assumes them.
using namespace warren;
using namespace tanks;
using namespace beacon::Components;
using namespace runner::Components;
// NOLINTEND(google-build-using-namespace)

namespace {

#include "examples.inc"

class NetworkManual : public testing::Test {
 public:
  NetworkManual() {
    const Template tank =
        EntityPatch(TransformComponent{}, Fuel{}, Stick{}, Legs{}).ToTemplate("Tank");
    served.AddTemplate(tank);
    shown.AddTemplate(tank);
  }

  bool PlayUntil(NetworkServer& server, NetworkClient& client, const std::function<bool()>& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!done() && std::chrono::steady_clock::now() < deadline) {
      Frame(served, server, 0);
      Frame(shown, client, 0);
    }
    return done();
  }

  World served{{.modules = {modules::net_manual()}}};
  World shown{{.modules = {modules::net_manual()}}};
};

TEST_F(NetworkManual, AChargeIsRoundedOverAPoorLink) {
  EXPECT_EQ(ChargeSeenOverAPoorLink(served, shown), 0.75F);
}

TEST_F(NetworkManual, AReturningPlayerHasTheSameRunnerAndItAnswersAtOnce) {
  warren::test::NeedEnet();
  const NetworkKey key;
  const std::string secret = NetworkKey().Secret();
  NetworkServer server = *HostLastingWorld(served, key);
  for (int visit = 0; visit < 2; ++visit) {
    NetworkClient client = *Rejoin(shown, server.Port(), secret, key.Public());
    ASSERT_TRUE(PlayUntil(server, client, [&] { return client.Id() != 0; }));
    ASSERT_EQ(served.EntityCount(), 2U);
    const Entity mine = *shown.Children(shown.Root()).begin();
    ASSERT_TRUE(PlayUntil(server, client, [&] { return shown.Has<NetworkPredicted>(mine); }));
    EXPECT_GT(PlayTick(shown, client, mine, 1).Position().z, 0);
  }
}

TEST_F(NetworkManual, AClientDrivesItsTank) {
  warren::test::NeedEnet();
  NetworkServer server = *StartServer(served, 0);
  NetworkClient client = *StartClient(shown, server.Port());
  const auto play_until = [&](const auto& done) { return PlayUntil(server, client, done); };

  ASSERT_TRUE(play_until([&] { return client.Id() != 0; }));
  const Entity mine = *shown.Children(shown.Root()).begin();
  EXPECT_EQ(shown.Get<NetworkOwner>(mine)->client, client.Id());
  PressForward(shown);
  ASSERT_TRUE(play_until([&] { return shown.Get<Fuel>(mine)->litres == 99; }));
  EXPECT_EQ(shown.Get<TransformComponent>(mine)->position.z, 1);
  client.Leave();
  EXPECT_TRUE(play_until([&] { return served.EntityCount() == 1; }));
}

}  // namespace
