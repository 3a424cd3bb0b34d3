// The rules of examples/tanks. Expected values come from its templates.

#include <gtest/gtest.h>
#include <warren/lua.h>
#include <warren/net.h>
#include <warren/parallel.h>
#include <warren/save.h>

#include <chrono>

#include "app/match.h"
#include "platform/host.h"
#include "play/route.h"
#include "tanks_motion.module.h"
#include "tanks_play.module.h"
#include "tanks_view.module.h"
#include "view/screen.h"

namespace tanks {
namespace {

void Fail(const warren::Diagnostic& fault) { ADD_FAILURE() << fault.ToString(); }

class Game : public warren::World {
 public:
  explicit Game(std::uint64_t seed = 1, warren::Executor* executor = nullptr)
      : World({.modules = {warren::modules::tanks_play(), warren::modules::tanks_view()},
               .on_diagnostic = Fail,
               .executor = executor,
               .min_parallel_seconds = 0}) {
    Report(ConfigureScripts(*this, {.random_seed = seed, .on_print = [](std::string_view) {}}));
    Report(StartMatch(*this));
  }

  void Play(int frames) {
    for (int frame = 0; frame < frames; ++frame) Update(kFrameSeconds);
  }
  Entity At(const std::string& path) const { return Find(FindArena(*this), path); }
  const Match& Score() const { return *Get<Match>(FindArena(*this)); }
  Vector3f Position(Entity entity) const { return Get<MatrixComponent>(entity)->matrix.Position(); }
  void MoveTo(Entity tank, const Vector3f& position) {
    Modify<TransformComponent>(tank)->position = position;
    Play(3);
  }
  float Hurt(Entity tank, float amount) {
    Report(SendNow(tank, Damage{amount, {}}));
    return Get<Health>(tank)->lost;
  }
};

// The tanks stand in their places, with no bots, supplies or spawn shields.
class Tanks : public testing::Test {
 public:
  Tanks() {
    for (const char* system : {"PlanRoute", "FollowRoute", "SupplyPad"}) {
      game.Report(game.SetSystemEnabled(system, false));
    }
    for (int step = 0; step < 6; ++step) game.Update(0.5F);
    red = game.At("red/alpha/tank");
    blue = game.At("blue/alpha/tank");
    flag = game.At("blue/base/flag");
  }

  void Give(const char* pickup) {
    game.Report(game.SendNow(red, game.ReadTemplate<Pickup>(pickup)->grant));
    game.Play(1);
  }
  void Capture() {
    game.MoveTo(red, {25, 0, 0});
    game.MoveTo(red, {-24, 0, 0});
  }

  Game game;
  Entity red;
  Entity blue;
  Entity flag;
};

TEST_F(Tanks, AShellHurtsAnEnemyInSightButNotOneBehindAWall) {
  game.Modify<Controls>(red)->fire_at_will = true;
  game.MoveTo(blue, {4, 0, 0});
  game.MoveTo(red, {-4, 0, 0});
  EXPECT_FALSE(game.Get<Turret>(game.Find(red, "turret"))->target);

  game.Modify<TransformComponent>(blue)->position = {-14, 0, 0};
  game.Play(80);
  EXPECT_EQ(game.Get<Turret>(game.Find(red, "turret"))->target, blue);
  EXPECT_EQ(game.Get<Health>(blue)->lost, 20);
}

TEST_F(Tanks, ShieldsStackReduceCancelAndRunOutOneByOne) {
  Give("pickups/Shield");
  EXPECT_EQ(game.Hurt(red, 20), 8);
  game.Update(6);
  Give("pickups/Shield");
  EXPECT_EQ(game.Hurt(red, 20), 8);
  game.Update(7);
  EXPECT_EQ(game.Hurt(red, 20), 16);
  game.Update(6);
  EXPECT_EQ(game.Hurt(red, 20), 36);
}

TEST_F(Tanks, PickupsMultiplyTheSpeed) {
  const Entity pickup = *game.SpawnEntityFromTemplate("pickups/Speed", game.At("red/alpha"));
  Give("pickups/Speed");
  game.Modify<Controls>(red)->throttle = 1;
  game.Play(90);
  EXPECT_FALSE(game.Exists(pickup));
  EXPECT_NEAR(Length(game.Get<RigidBody>(red)->vVelocity), 6.5 * 1.3 * 1.3, 0.05);
}

TEST_F(Tanks, AFlagOutlivesItsCarrierWhoRespawns) {
  game.MoveTo(red, {25, 0, 0});
  ASSERT_EQ(game.Parent(flag), red);
  game.MoveTo(red, {0, 5, 0});
  game.Hurt(red, 100);
  game.Play(2);
  EXPECT_FALSE(game.Exists(red));
  EXPECT_LT(Distance(game.Position(flag), {0, 5, 0}), 0.01);

  game.MoveTo(blue, {0, 5, 0});
  EXPECT_LT(Distance(game.Position(flag), {25, 0, 0}), 0.01);
  EXPECT_FALSE(game.At("red/alpha/tank"));
  game.Update(5);
  EXPECT_TRUE(game.At("red/alpha/tank"));
}

TEST_F(Tanks, ATankThatAToolDestroysIsReplaced) {
  game.Report(game.Destroy(red));
  game.Play(1);
  game.Update(5);
  EXPECT_TRUE(game.At("red/alpha/tank"));
}

TEST_F(Tanks, CapturesWinTheMatchAndARematchRecallsACarriedFlag) {
  for (int capture = 0; capture < 6; ++capture) Capture();
  EXPECT_EQ(game.Score().red, 5);
  EXPECT_EQ(game.Score().blue, 0);
  EXPECT_STREQ(game.Score().result, "red wins");

  game.MoveTo(red, {25, 0, 0});
  ASSERT_EQ(game.Parent(flag), red);
  game.Events().RegisterEventWithEntity(FindArena(game), Rematch{});
  game.Play(40);
  EXPECT_EQ(game.Score().red, 0);
  EXPECT_EQ(game.At("blue/base/flag"), flag);
  EXPECT_LT(Distance(game.Position(game.At("red/alpha/tank")), {-27.5F, -12, 0}), 0.01);
}

TEST_F(Tanks, ALoadedCarrierCanStillCapture) {
  game.MoveTo(red, {25, 0, 0});
  game.Report(LoadFromMemory(game, *SaveToMemory(game)));
  game.MoveTo(game.At("red/alpha/tank"), {-24, 0, 0});
  EXPECT_EQ(game.Score().red, 1);
}

TEST_F(Tanks, AClientDrivesItsOwnTankAndDrawsWhatTheServerDraws) {
  warren::test::NeedEnet();
  warren::NetworkServer server = *warren::NetworkServer::Listen(game);
  warren::World replica({.modules = {warren::modules::tanks_view()}, .on_diagnostic = Fail});
  warren::NetworkClient client =
      *warren::NetworkClient::Connect(replica, {.address = {.port = server.Port()}});
  const auto exchange = [&] {
    server.Receive();
    std::vector<std::uint32_t> players = server.Clients();
    players.insert(players.begin(), 0);
    SeatPlayers(game, players);
    game.Update(0);
    server.Send();
    client.Receive();
    replica.Update(0);
    client.Send();
  };
  const auto until = [&](const auto& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!done() && std::chrono::steady_clock::now() < deadline) exchange();
    return done();
  };
  ASSERT_TRUE(until([&] { return client.Id() != 0; }));
  replica.Modify<Controls>(client.EntityOf(server.IdOf(blue)))->throttle = 1;
  ASSERT_TRUE(until([&] { return game.Get<Controls>(blue)->throttle == 1; }));
  EXPECT_EQ(game.Get<Controls>(red)->throttle, 0);

  const auto triangles = [](warren::World& world) {
    GPUHandles screen;
    world.GPUUpdate(&screen);
    std::vector<std::size_t> counts;
    for (const Canvas::Mesh& mesh : screen.canvas.Layers()) counts.push_back(mesh.indices.size());
    return counts;
  };
  EXPECT_GT(triangles(game)[Layer_HULLS], 0);
  EXPECT_EQ(triangles(replica), triangles(game));

  // The client's own bodies are simulated, and meet replicas, which only the server moves.
  const Entity twin = client.EntityOf(server.IdOf(blue));
  const Vector3f place = replica.Get<TransformComponent>(twin)->position;
  const Entity stone = *replica.SpawnEntityFromTemplate(
      EntityPatch(TransformComponent{place + Vector3f{0, 0, 4}}, warren::SphereCollider{},
                  RigidBody{.bDisableGravity = true, .vVelocity = {0, 0, -9}}),
      replica.Root());
  replica.Modify<RigidBody>(twin)->vVelocity = {5, 0, 0};
  for (int frame = 0; frame < 30; ++frame) replica.Update(kFrameSeconds);
  EXPECT_EQ(replica.Get<TransformComponent>(twin)->position, place);
  EXPECT_NEAR(replica.Get<TransformComponent>(stone)->position.z, 2, 0.02);

  client.Leave();
  EXPECT_TRUE(until([&] { return !game.Has<NetworkOwner>(game.At("blue/alpha")); }));
}

TEST_F(Tanks, AClientsTankAnswersAtOnceAndStopsAtAWallDespiteLag) {
  warren::MemoryNetwork network;
  warren::NetworkServer server =
      *warren::NetworkServer::Listen(game, {.transport = network.NewTransport()});
  warren::World replica({.modules = {warren::modules::tanks_motion()}, .on_diagnostic = Fail});
  warren::NetworkClient client = *warren::NetworkClient::Connect(
      replica, {.address = {.port = server.Port()},
                .transport = *SimulateLink(network.NewTransport(),
                                           {.round_trip_seconds = 0.15, .loss = 0.02})});
  const auto exchange = [&] {
    network.Advance(kFrameSeconds);
    server.Receive();
    SeatPlayers(game, std::vector<std::uint32_t>{0, 1});
    game.Update(kFrameSeconds);
    server.Send();
    client.Receive();
    replica.Update(kFrameSeconds);
    client.Send();
  };
  for (int frame = 0; frame < 80; ++frame) exchange();
  const Entity twin = client.EntityOf(server.IdOf(blue));
  ASSERT_TRUE(replica.Has<warren::NetworkPredicted>(twin));
  const auto here = [&] { return replica.Get<TransformComponent>(twin)->position; };
  const auto there = [&] { return game.Get<TransformComponent>(blue)->position; };
  const Vector3f start = here();
  replica.Modify<Controls>(twin)->throttle = -1;
  exchange();
  EXPECT_GT(Length(here() - start), 0.005);
  EXPECT_LT(Length(there() - start), 0.001);
  for (int frame = 0; frame < 120; ++frame) exchange();
  EXPECT_LT(Length(game.Get<RigidBody>(blue)->vVelocity), 0.1) << "it has backed into the fence";
  EXPECT_GT(Length(there() - start), 1);
  EXPECT_LT(Length(here() - there()), 0.02);
}

TEST_F(Tanks, NoOrderIsLeftToTheNames) {
  for (const warren::Ambiguity& pair : game.Ambiguities()) {
    ADD_FAILURE() << pair.first << " and " << pair.second;
  }
}

TEST(TanksRoute, GoesRoundTheNearerEndOfAWall) {
  const Obstacle walls[] = {{{0, 0, 0}, {1, 5, 0}}};
  EXPECT_EQ(NextWaypoint(walls, {-10, 1, 0}, {10, 1, 0}, 2), (Vector3f{-3, 7, 0}));
  EXPECT_EQ(NextWaypoint(walls, {-10, 9, 0}, {10, 9, 0}, 2), (Vector3f{10, 9, 0}));
}

// Unlike the program, this splits even the smallest work between the threads.
TEST(TanksMatch, IsTheSameOnTwoThreads) {
  warren::TbbExecutor executor(2);
  Game serial(3);
  Game parallel(3, &executor);
  serial.Play(600);
  parallel.Play(600);
  EXPECT_EQ(serial.Hash(), parallel.Hash());
}

TEST(TanksMatch, BotsOfBothSidesCapture) {
  if constexpr (TANKS_OPTIMISED == 0) GTEST_SKIP() << "The game is not optimised";
  int red = 0;
  int blue = 0;
  for (std::uint64_t seed = 2; seed < 6; ++seed) {
    Game game(seed);
    game.Play(6000);
    red += game.Score().red;
    blue += game.Score().blue;
  }
  EXPECT_GT(red, 0);
  EXPECT_GT(blue, 0);
}

TEST(TanksMatch, TenThousandFramesHaveCapturesRepeatAndHoldTheirMemory) {
  if constexpr (TANKS_OPTIMISED == 0) GTEST_SKIP() << "The game is not optimised";
  Game first;
  first.Play(4000);
  const std::size_t warm = warren::test::HeapInUse();
  first.Play(6000);
  // Tables still grow a little at each new peak. The allowance is one small block a frame.
  EXPECT_LT(warren::test::HeapInUse(), warm + 6000 * 32);
  EXPECT_GT(first.Score().red + first.Score().blue, 0);

  warren::TbbExecutor executor(2);
  Game second(1, &executor);
  second.Play(10000);
  EXPECT_EQ(first.Hash(), second.Hash());
}

}  // namespace
}  // namespace tanks
