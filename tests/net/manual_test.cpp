// Runs the examples of docs/network.md.

#include <gmock/gmock.h>

#include <chrono>

#include "net_manual.module.h"
#include "tanks.warren.h"
#include "warren/net.h"
#include "warren/warren.h"

// NOLINTBEGIN(google-build-using-namespace): the manual assumes them.
using namespace warren;
using namespace tanks;
// NOLINTEND(google-build-using-namespace)

namespace {

#include "examples.inc"

TEST(NetworkManual, AClientDrivesItsTank) {
  World served({.modules = {modules::net_manual()}});
  World shown({.modules = {modules::net_manual()}});
  const Template tank = EntityPatch(TransformComponent{}, Fuel{}).ToTemplate("Tank");
  served.AddTemplate(tank);
  shown.AddTemplate(tank);
  NetworkServer server = *StartServer(served, 0);
  NetworkClient client = *StartClient(shown, server.Port());
  const auto play_until = [&](const auto& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    while (!done() && std::chrono::steady_clock::now() < deadline) {
      Frame(served, server, 0);
      Frame(shown, client, 0);
    }
    return done();
  };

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
