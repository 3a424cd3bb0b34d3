// Values, time and smoothness on links that delay, lose and limit.

#include <gmock/gmock.h>

#include <cmath>

#include "net/harness.h"

namespace arena {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr LinkConditions kPoor = {.round_trip_seconds = 0.15, .loss = 0.05};

class Lossy : public testing::Test, public Lan {
 public:
  ~Lossy() override {
    EXPECT_THAT(host.codes, IsEmpty());
    EXPECT_THAT(host.left, IsEmpty());
  }

  /// Entities whose health says when it was written.
  std::vector<Entity> MakeClocks(int count) {
    std::vector<Entity> clocks(count);
    for (Entity& clock : clocks) clock = world.Create(host.root, Health{tick});
    return clocks;
  }
  void Wind(const std::vector<Entity>& clocks) {
    ++tick;
    for (const Entity clock : clocks) *world.Modify<Health>(clock) = {tick, -tick};
    Play();
  }
  /// In ticks.
  int Age(Entity clock) const {
    const Health& seen = *players[0].world.Get<Health>(Replica(clock));
    EXPECT_EQ(seen.armour, -seen.points) << "an entity's values arrive together";
    return tick - seen.points;
  }

  int tick = 0;
};

TEST_F(Lossy, RandomPlayConvergesForEveryClient) {
  const LinkConditions conditions[] = {
      {.round_trip_seconds = 0.1, .jitter_seconds = 0.03, .loss = 0.1, .reordering = 0.2},
      {.round_trip_seconds = 0.3, .loss = 0.3, .bytes_per_second = 8000},
      {.reordering = 0.5}};
  std::mt19937 random(5);
  std::vector<std::optional<std::vector<Entity>>> views(std::size(conditions));
  for (const LinkConditions& link : conditions) Join(link);
  for (int round = 0; round < 4; ++round) {
    for (int frame = 0; frame < 90; ++frame) {
      for (auto changes = random() % 10; changes > 0; --changes) Churn(world, random);
      const std::vector<Entity> all = AllEntities(world);
      const Entity any = all[random() % all.size()];
      if (frame % 30 == 7) host.server.SetView(1, *(views[0] = {any, all[random() % all.size()]}));
      if (frame % 5 == 0)
        world.Events().RegisterNetworkEventWithEntity(any, Note{}, ON_ENTITY, {false});
      if (frame % 4 == 0) world.Set(any, NetworkOwner{static_cast<ClientId>(random() % 4)});
      ASSERT_TRUE(links[2]->SetConditions({.reordering = 0.5, .down = frame / 20 == 2}));
      Play();
    }
    world.Update(10);  // No lifetime is left to end.
    Play(240);
    for (std::size_t i = 0; i < views.size(); ++i) {
      ASSERT_EQ(Describe(players[i]), Describe(host, views[i])) << round << ", client " << i;
      EXPECT_THAT(players[i].codes, IsEmpty());
    }
  }
}

TEST_F(Lossy, MovingValuesStayFreshAndNothingPilesUp) {
  const std::vector<Entity> clocks = MakeClocks(300);
  Join(kPoor);
  int oldest = 0;
  for (int frame = 0; frame < 120; ++frame) {
    Wind(clocks);
    for (const Entity clock : clocks) oldest = std::max(oldest, Age(clock));
  }
  EXPECT_LT(oldest, 30);
  EXPECT_NEAR(players[0].client.GetStatus().round_trip_seconds, 0.18, 0.03);
}

TEST_F(Lossy, AShortLinkIsFilledWithWhatHasWaitedAndMatters) {
  std::vector<Entity> clocks = MakeClocks(600);
  world.Add(clocks[300], NetworkInterest{.priority = 50});
  constexpr double kBytesPerSecond = 20'000;
  Join({.round_trip_seconds = 0.1, .bytes_per_second = kBytesPerSecond});
  for (int frame = 0; frame < 150; ++frame) Wind(clocks);
  const std::size_t before = links[0]->GetTraffic().received;
  int urgent = 0;
  int oldest = 0;
  for (int frame = 0; frame < 120; ++frame) {
    Wind(clocks);
    urgent = std::max(urgent, Age(clocks[300]));
    if (frame % 10 != 0) continue;
    for (const Entity clock : clocks) oldest = std::max(oldest, Age(clock));
  }
  // All of them take about 4,000 bytes, which is 12 ticks of the link.
  EXPECT_NEAR((links[0]->GetTraffic().received - before) / 2.0, kBytesPerSecond, 5000);
  EXPECT_LT(oldest, 36);
  EXPECT_LT(urgent, 18);
}

TEST_F(Lossy, ALostFrameDelaysOnlyTheEntitiesThatItNames) {
  const std::vector<Entity> clocks = MakeClocks(2);
  world.Add(clocks[0], Identifier{"loud"});
  Player& player = Join({.round_trip_seconds = 0.1});
  for (int frame = 0; frame < 30; ++frame) Wind(clocks);
  world.Events().RegisterNetworkEventWithEntity(clocks[0], Note{1}, ON_ENTITY, {false});
  links[0]->SetConditions({.round_trip_seconds = 0.1, .loss = 0.97});
  Wind(clocks);
  links[0]->SetConditions({.round_trip_seconds = 0.1});
  const int sent = tick;
  int waited = 0;
  for (; Said().empty(); ++waited) {
    ASSERT_LT(player.world.Get<Health>(Replica(clocks[0]))->points, sent) << "order holds";
    ASSERT_LE(Age(clocks[1]), 4);
    Wind(clocks);
  }
  EXPECT_GT(waited, 10);
  EXPECT_LE(Age(clocks[0]), 4);
}

TEST_F(Lossy, ALongValueArrivesAndItsChangesMerge) {
  const Entity entity = world.Create(host.root, Label{});
  Player& player = Join(kPoor);
  for (int frame = 0; frame < 60; ++frame) {
    world.Modify<Label>(entity)->text.assign(10'000, static_cast<char>('A' + frame));
    Play();
  }
  Play(120);
  EXPECT_EQ(Describe(player), Describe(host));
  EXPECT_LT(links[0]->GetTraffic().received, 100'000U);
}

TEST_F(Lossy, AnOutageEndsAConnectionOnlyAfterTheTimeout) {
  const std::vector<Entity> clocks = MakeClocks(3);
  Player& player = Join();
  links[0]->SetConditions({.down = true});
  for (int frame = 0; frame < 9 * 60; ++frame) Wind(clocks);
  links[0]->SetConditions({});
  for (int frame = 0; frame < 20; ++frame) Wind(clocks);
  EXPECT_EQ(Age(clocks[0]), 0);
  Play(11 * 60);
  ASSERT_FALSE(player.client.Ended()) << "a still world is not silence";
  links[0]->SetConditions({.down = true});
  Play(10 * 60 + 2);
  EXPECT_EQ(player.client.Ended()->reason, LeaveReason::kTimedOut);
  EXPECT_EQ(std::exchange(host.left, {}).at(0).second, LeaveReason::kTimedOut);
}

TEST_F(Lossy, AFieldIsRoundedToItsPrecisionAndAnyOtherIsExact) {
  Dial dial = {.level = 1,
               .depth = 0.9,
               .spot = {1.3F, -1.2F, 1e9F},
               .count = INT64_MIN,
               .small = -7,
               .exact = 0.1};
  const Entity entity = world.Create(host.root, dial);
  const World& mirror = Join().world;
  const auto arrives = [&](const Dial& expected) {
    Play(2);
    return Equal(*mirror.Get<Dial>(Replica(entity)), expected);
  };
  dial.depth = 1;
  dial.spot = {1.5F, -1, 1e9F};
  EXPECT_TRUE(arrives(dial));

  dial = {.level = 0.8F, .count = INT64_MAX, .exact = -0.0};
  SetField(dial, "word", std::string("oneof"));
  SetField(dial, "small", std::int64_t{3});
  world.Set(entity, dial);
  EXPECT_TRUE(arrives(dial));
  dial = {.level = 0.123F, .spot = {INFINITY, NAN, 0.1F}};
  SetField(dial, "number", std::int64_t{0});
  world.Set(entity, dial);
  EXPECT_TRUE(arrives(dial)) << "what cannot be rounded is sent exactly";
}

TEST_F(Lossy, AWalkersPoseTakesAtMostEightBytesAnUpdate) {
  constexpr int kWalkers = 100;
  constexpr int kFrames = 60;
  std::vector<Entity> walkers(kWalkers);
  for (Entity& walker : walkers)
    walker = world.Create(host.root, TransformComponent{}, NetworkPrecision{});
  const World& mirror = Join({.round_trip_seconds = 0.1, .loss = 0.02}).world;
  const auto walk = [&](int frames) {
    for (int frame = 0; frame < frames; ++frame, ++tick) {
      for (int i = 0; i < kWalkers; ++i) {
        // At 2 m/s over rolling ground, turning a radian a second.
        const float angle = static_cast<float>(i) + static_cast<float>(tick) * kTick;
        *world.Modify<TransformComponent>(walkers[i]) = {
            {7.0F * static_cast<float>(i) + 2 * std::cos(angle), std::sin(3 * angle) / 5,
             2 * std::sin(angle) - 300},
            {0, std::sin(angle / 2), 0, std::cos(angle / 2)}};
      }
      Play();
    }
  };
  walk(30);
  const std::size_t before = links[0]->GetTraffic().received;
  walk(kFrames);
  EXPECT_LE(links[0]->GetTraffic().received - before, 8U * kWalkers * kFrames)
      << "with headings and seals";

  Play(60);
  for (const Entity walker : walkers) {
    const TransformComponent& truth = *world.Get<TransformComponent>(walker);
    const TransformComponent& seen = *mirror.Get<TransformComponent>(Replica(walker));
    EXPECT_NEAR(seen.position.x, truth.position.x, 0.0051);
    const Vector3f ahead = {0, 0, 1};
    EXPECT_NEAR(Length(ahead * seen.rotation), 1, 1e-5);
    EXPECT_LT(Length(ahead * seen.rotation - ahead * truth.rotation), 0.5 * 3.1416 / 180);
  }
}

TEST_F(Lossy, ASteadyMoverIsDrawnWithoutFreezingOrJumping) {
  const Entity mover = world.Create(host.root, TransformComponent{});
  const Entity rider = world.Create(mover, TransformComponent{{0, 1, 0}});
  const NetworkClient& client =
      Join({.round_trip_seconds = 0.1, .jitter_seconds = 0.02, .loss = 0.05}).client;
  const auto drawn = [&] { return client.Smoothing().Matrix(Replica(rider)).Position(); };
  constexpr float kStep = 0.1F;
  float last = 0;
  for (int frame = 0; frame < 1200; ++frame) {
    world.Modify<TransformComponent>(mover)->position.x += kStep;
    Play();
    const float step = drawn().x - std::exchange(last, drawn().x);
    ASSERT_LE(step, 1.1F * kStep) << frame;
    ASSERT_GE(step, frame < 30 ? 0 : 0.9F * kStep) << frame;
  }
  const NetworkStatus status = client.GetStatus();
  EXPECT_NEAR(world.Time() - status.server_time, 0.05, 0.03);
  EXPECT_NEAR(status.server_time - status.drawn_time, 0.1, 0.02);
  EXPECT_NEAR(static_cast<double>(host.server.Tick() - status.server_tick), 4, 2);
  Play(60);
  EXPECT_EQ(drawn(), (Vector3f{world.Get<TransformComponent>(mover)->position.x, 1, 0}));
}

TEST_F(Lossy, AReplicaReadsItsLifetimesAndOnlyTheServerEndsThem) {
  const Entity entity = world.Create(host.root, Buff{1}, Health{});
  world.Add(entity, Buff{2}, 3);
  Player& player = Join({.round_trip_seconds = 0.1});
  world.SetLifetime<Health>(entity, 2);
  Play(60);
  const Entity replica = Replica(entity);
  EXPECT_EQ(player.world.RemainingLifetime<Buff>(replica, 0), kForever);
  EXPECT_NEAR(player.world.RemainingLifetime<Buff>(replica, 1),
              world.RemainingLifetime<Buff>(entity, 1), 0.1);
  EXPECT_NEAR(player.world.RemainingLifetime<Health>(replica), 1, 0.1);
  world.SetLifetime<Health>(entity, kForever);
  for (int i = 0; i < 20; ++i) player.world.Update(1);
  EXPECT_EQ(player.world.GetAll<Buff>(replica).size(), 2U);
  Play(150);
  EXPECT_EQ(player.world.GetAll<Buff>(replica).size(), 1U);
  EXPECT_EQ(player.world.RemainingLifetime<Health>(replica), kForever);
}

TEST(SimulatedLinks, DelayLoseReorderAndLimitAsTheyAreTold) {
  struct Arrival {
    int number;
    int time;
    bool operator==(const Arrival& other) const = default;
  };
  // Sends 60 bytes in each of 1,000 milliseconds.
  const auto carry = [](const LinkConditions& conditions, bool reliable, std::uint64_t seed = 1) {
    MemoryNetwork network;
    const std::unique_ptr<Transport> server = network.NewTransport();
    const std::unique_ptr<SimulatedLink> link =
        *SimulateLink(network.NewTransport(), conditions, seed);
    const Transport::Peer peer = *link->Connect({.port = *server->Listen({}, 1)});
    std::vector<Arrival> arrivals;
    for (int time = 0; time < 3000; ++time, network.Advance(1e-3)) {
      std::string packet = std::to_string(time);
      packet.resize(60, ' ');
      if (time < 1000) reliable ? link->Send(peer, packet) : link->SendUnreliable(peer, packet);
      link->Flush();
      while (const std::optional<Transport::Event> event = server->Poll()) {
        if (!event->packet.empty())
          arrivals.push_back({std::stoi(std::string(event->packet)), time});
      }
    }
    return arrivals;
  };
  const auto in_order = [](const std::vector<Arrival>& all) {
    return std::ranges::is_sorted(all, {}, &Arrival::number);
  };
  EXPECT_EQ(carry({.round_trip_seconds = 0.1}, false).at(7), (Arrival{7, 57}));
  EXPECT_NEAR(carry({.loss = 0.2}, false).size(), 800, 50);
  EXPECT_EQ(carry({.loss = 0.2}, false), carry({.loss = 0.2}, false));
  EXPECT_NE(carry({.loss = 0.2}, false), carry({.loss = 0.2}, false, 2));
  EXPECT_TRUE(in_order(carry({.jitter_seconds = 0.05}, false)));
  EXPECT_FALSE(in_order(carry({.reordering = 0.1}, false)));
  // With its headers, each takes 2 ms, and the queue holds a quarter of a second.
  EXPECT_NEAR(carry({.bytes_per_second = 50'000}, false).size(), 625, 2);
  EXPECT_THAT(carry({.down = true}, true), IsEmpty());
  const std::vector<Arrival> reliable = carry({.loss = 0.2, .reordering = 0.5}, true);
  EXPECT_TRUE(reliable.size() == 1000 && in_order(reliable));
  EXPECT_THAT(SimulateLink(MemoryNetwork().NewTransport(), {.loss = 2}).ToString(),
              testing::HasSubstr("W0751"));
}

}  // namespace
}  // namespace arena
