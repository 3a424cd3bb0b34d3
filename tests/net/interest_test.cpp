// What a client is not sent: what is far away, and what is another's.

#include <gmock/gmock.h>

#include "net/harness.h"

namespace arena {
namespace {

using testing::HasSubstr;

class Interest : public testing::Test, public Game {
 public:
  Entity Replica(Entity entity, std::size_t player = 0) const {
    return players[player].client.EntityOf(host.server.IdOf(entity));
  }

  World& world = host.world;
};

TEST_F(Interest, AClientSeesWhatIsWithinItsRadiusAndNothingWellBeyond) {
  constexpr float kRadius = 20;
  Join();
  std::mt19937 random(2);
  const auto wander = [&](Entity entity, float most) {
    world.Modify<TransformComponent>(entity)->position.x +=
        most * (static_cast<float>(random() % 201) / 100 - 1);
  };
  const auto x_of = [&](Entity entity) {
    const auto* above = world.Get<TransformComponent>(world.Parent(entity));
    return world.Get<TransformComponent>(entity)->position.x +
           (above != nullptr ? above->position.x : 0);
  };
  const Entity eye = world.Create(host.root, TransformComponent{});
  const Entity ship = world.Create(host.root, TransformComponent{});
  std::vector<Entity> things(40);
  const auto make = [&](Entity& thing) {
    thing =
        world.Create(random() % 2 == 0 ? ship : host.root, TransformComponent{}, NetworkInterest{});
    world.Create(thing);
    wander(thing, 50);
  };
  std::ranges::for_each(things, make);
  ASSERT_TRUE(host.server.SetFocus(1, eye, kRadius));
  std::array<int, 2> verdicts = {};
  for (int frame = 0; frame < 200; ++frame) {
    wander(frame % 20 == 0 ? ship : eye, frame % 10 == 0 ? 10 : 0.6F);
    wander(things[random() % things.size()], 10);
    Entity& renewed = things[random() % things.size()];
    world.Destroy(renewed);
    make(renewed);
    Step();
    for (const Entity thing : things) {
      const float distance = std::abs(x_of(thing) - x_of(eye));
      const bool seen = static_cast<bool>(Replica(thing));
      ASSERT_TRUE(seen ? distance <= 1.2F * kRadius : distance > kRadius)
          << frame << ": " << distance;
      ASSERT_EQ(static_cast<bool>(Replica(*world.Children(thing).begin())), seen);
      ++verdicts[seen ? 1 : 0];
    }
  }
  EXPECT_THAT(verdicts, testing::Each(testing::Gt(1000)));
  host.server.SetFocus(1, {}, 0);
  Step();
  EXPECT_EQ(Describe(players[0]), Describe(host));
}

TEST_F(Interest, DistanceHidesNothingThatIsTheClientsOwnOrExempt) {
  Join();
  host.server.SetFocus(1, host.root, 1);
  std::array<Entity, 4> far;
  for (Entity& entity : far)
    entity = world.Create(host.root, TransformComponent{{9, 0, 0}}, NetworkInterest{});
  Step();
  EXPECT_EQ(players[0].world.EntityCount(), 1U);
  world.Add(far[0], NetworkOwner{1});
  world.Modify<NetworkInterest>(far[1])->by_distance = false;
  world.Remove<NetworkInterest>(far[2]);
  Step();
  EXPECT_TRUE(Replica(far[0]) && Replica(far[1]) && Replica(far[2]) && !Replica(far[3]));
}

TEST_F(Interest, WhatIsForTheOwnerFollowsOwnershipAndReachesNoOther) {
  const Entity house = world.Create(host.root);
  const Entity safe =
      world.Create(house, Wallet{7}, Dial{.count = 1, .pin = 1234, .diary = "dear diary"});
  Join();
  Join();
  EXPECT_THAT(hub.sent, testing::Not(HasSubstr("diary")));
  for (const ClientId owner : {1, 2, 0, 1}) {
    world.Set(house, NetworkOwner{owner});
    Step();
    ++world.Modify<Wallet>(safe)->coins;
    Step();
    for (ClientId client = 1; client <= 2; ++client) {
      const World& mirror = players[client - 1].world;
      const Entity replica = Replica(safe, client - 1);
      const Wallet* wallet = mirror.Get<Wallet>(replica);
      EXPECT_EQ(wallet != nullptr ? wallet->coins : -1,
                client == owner ? world.Get<Wallet>(safe)->coins : -1);
      EXPECT_TRUE(Equal(*mirror.Get<Dial>(replica),
                        client == owner ? *world.Get<Dial>(safe) : Dial{.count = 1}));
    }
  }
  world.Remove<NetworkOwner>(house);
  Step();
  hub.sent.clear();
  Step();
  const std::size_t quiet = std::exchange(hub.sent, {}).size();
  ++world.Modify<Wallet>(safe)->coins;
  ++world.Modify<Dial>(safe)->pin;
  Step();
  EXPECT_EQ(hub.sent.size(), quiet) << "others do not even learn that it has changed";
}

}  // namespace
}  // namespace arena
