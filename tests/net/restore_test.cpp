// Checkpoints, restored on a server and on a client.

#include <gmock/gmock.h>

#include <array>

#include "net/harness.h"
#include "warren/checkpoint.h"

namespace arena {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Restoring : public testing::Test, public Game {
 public:
  ~Restoring() override {
    EXPECT_THAT(host.codes, IsEmpty());
    for (const Player& each : players) EXPECT_THAT(each.codes, IsEmpty());
  }

  static Checkpoint Captured(const World& of) {
    Checkpoint checkpoint;
    EXPECT_TRUE(of.Capture(checkpoint));
    return checkpoint;
  }
  Entity Replica(Entity entity) const { return player.client.EntityOf(host.server.IdOf(entity)); }
  /// Without an update, in which a tank's lifetime would pass.
  void Sync() {
    host.server.Send();
    for (Player& each : players) each.client.Receive();
  }

  World& world = host.world;
  Entity root = host.root;
  Player& player = Join();
};

TEST_F(Restoring, AServerThatGoesBackTakesItsClientsAlong) {
  const Entity doomed = host.Make(root, "doomed");
  const Entity hunter = host.Make(root, "hunter");
  world.Add(hunter, Aim{doomed});
  world.Add(hunter, Health{7});
  Step();
  const Checkpoint before = Captured(world);
  const Entity replica = Replica(hunter);
  const NetworkId old_id = host.server.IdOf(doomed);
  world.Destroy(doomed);
  world.Modify<Health>(hunter)->points = 1;
  world.SetParent(hunter, host.Make(root, "later"));
  Step();

  ASSERT_TRUE(world.Restore(before));
  Step();
  EXPECT_EQ(Describe(player), Describe(host));
  EXPECT_EQ(Replica(hunter), replica);
  EXPECT_EQ(player.world.Get<Health>(replica)->points, 7);
  EXPECT_EQ(player.world.Get<Aim>(replica)->target, player.world.Find(player.root, "doomed"));
  EXPECT_NE(host.server.IdOf(doomed), old_id);
}

TEST_F(Restoring, AHandleThatComesToMeanAnotherTemplatesEntityGetsAnotherReplica) {
  const Entity child = host.Make(root, "child");
  const Checkpoint fork = Captured(world);
  const Entity tank = *world.SpawnEntityFromTemplate("Tank", root);
  world.SetParent(child, tank);
  const Checkpoint with_tank = Captured(world);
  ASSERT_TRUE(world.Restore(fork));
  ASSERT_EQ(host.Make(root, "rock"), tank);
  world.SetParent(child, tank);
  const Checkpoint with_rock = Captured(world);
  Sync();
  const Entity child_replica = Replica(child);

  for (const bool is_tank : {true, false, true}) {
    const NetworkId old_id = host.server.IdOf(tank);
    ASSERT_TRUE(world.Restore(is_tank ? with_tank : with_rock));
    Sync();
    EXPECT_EQ(Describe(player), Describe(host));
    EXPECT_EQ(player.world.Has<Look>(Replica(tank)), is_tank);
    EXPECT_NE(host.server.IdOf(tank), old_id);
    EXPECT_EQ(Replica(child), child_replica);
  }
}

TEST_F(Restoring, AViewShowsASubtreeThatComesBack) {
  const Entity zone = host.Make(root, "zone");
  host.Make(root, "hidden");
  ASSERT_TRUE(host.server.SetView(player.client.Id(), {zone}));
  const Checkpoint before = Captured(world);
  world.Destroy(zone);
  Step();
  ASSERT_TRUE(world.Restore(before));
  Step();
  EXPECT_TRUE(Replica(zone));
  EXPECT_EQ(player.world.EntityCount(), 2U);
}

TEST_F(Restoring, AClientCatchesUpAtItsNextReceiveAndKeepsWhatIsItsOwn) {
  const Entity stays = host.Make(root, "stays");
  const Entity goes = host.Make(root, "goes");
  world.Add(stays, Health{7});
  world.Add<Stunned>(stays);
  Step();
  const Entity replica = Replica(stays);
  const Entity gone_replica = Replica(goes);
  const Entity own = player.Make(replica, "own");
  player.world.Add(replica, Buff{3});
  const Checkpoint before = Captured(player.world);
  world.Destroy(goes);
  world.Modify<Health>(stays)->points = 1;
  world.Remove<Stunned>(stays);
  const Entity comes = host.Make(root, "comes");
  world.Add(comes, Probe{4});
  Step();
  Said();

  ASSERT_TRUE(player.world.Restore(before));
  EXPECT_EQ(player.world.Get<Health>(replica)->points, 7);
  // It takes the handle that the newest replica had.
  const Entity local = player.Make(player.root, "local");
  EXPECT_EQ(player.client.IdOf(local), 0U);
  EXPECT_FALSE(Replica(comes));
  Said();
  player.client.Receive();
  EXPECT_THAT(Said(), ElementsAre("arrived 4 over 0"));
  EXPECT_EQ(Replica(stays), replica);
  EXPECT_EQ(player.world.Get<Health>(replica)->points, 1);
  EXPECT_FALSE(player.world.Has<Stunned>(replica));
  EXPECT_FALSE(player.world.Exists(gone_replica));
  EXPECT_TRUE(player.world.Remove<Buff>(replica));
  EXPECT_TRUE(player.world.Destroy(own));
  EXPECT_TRUE(player.world.Destroy(local));
  EXPECT_EQ(Describe(player), Describe(host));
}

TEST_F(Restoring, AClientMayGoBackToBeforeItJoinedOrToAnotherConnection) {
  world.Add(root, Health{1});
  host.Make(root, "first");
  Game other;
  other.host.world.Add(other.host.root, Label{"other"});
  other.host.Make(other.host.Make(other.host.root, "a"), "b");
  const Checkpoint elsewhere = Captured(other.Join().world);
  const Checkpoint empty = Captured(Place().world);
  for (const Checkpoint* checkpoint : {&empty, &elsewhere}) {
    Step();
    ASSERT_TRUE(player.world.Restore(*checkpoint));
    Step();
    EXPECT_EQ(Describe(player), Describe(host));
    EXPECT_EQ(player.world.Get<NetworkSession>(player.root)->self, player.client.Id());
  }
}

TEST_F(Restoring, DestroyingAClientTakesAwayTheReplicasThatARestoreBroughtBack) {
  const Entity entity = host.Make(root, "entity");
  world.Add(root, Health{1});
  Step();
  const Checkpoint before = Captured(player.world);
  world.Destroy(entity);
  world.Remove<Health>(root);
  Step();
  ASSERT_TRUE(player.world.Restore(before));
  { const NetworkClient last = std::move(player.client); }
  EXPECT_EQ(player.world.EntityCount(), 1U);
  EXPECT_FALSE(player.world.Has<Health>(player.root));
  EXPECT_TRUE(player.world.Restore(before));
}

TEST_F(Restoring, AClientThatGoesBackKeepsNoLifetimeThatTheServerHasLifted) {
  const Entity entity = host.Make(root);
  world.Add(entity, Health{}, 1);
  Sync();
  Checkpoint checkpoint;
  ASSERT_TRUE(player.world.Capture(checkpoint));
  world.SetLifetime<Health>(entity, kForever);
  Sync();
  ASSERT_TRUE(player.world.Restore(checkpoint));
  Sync();
  EXPECT_EQ(player.world.RemainingLifetime<Health>(Replica(entity)), kForever);
}

TEST_F(Restoring, RandomRestoresOnEitherEndLeaveEveryViewExact) {
  std::mt19937 random(16);
  Player& partial = Join();
  std::vector<Entity> view;
  std::array<Checkpoint, 4> of_server;
  std::array<Checkpoint, 4> of_clients;
  const auto shuffle = [&](World& shuffled, std::array<Checkpoint, 4>& checkpoints) {
    Checkpoint& checkpoint = checkpoints[random() % checkpoints.size()];
    const auto choice = random() % 12;
    if (choice == 0) return static_cast<bool>(shuffled.Capture(checkpoint));
    return choice != 1 || !checkpoint || shuffled.Restore(checkpoint);
  };
  for (int frame = 0; frame < 500; ++frame) {
    for (auto changes = random() % 6; changes > 0; --changes) {
      Churn(world, random);
      ASSERT_TRUE(shuffle(world, of_server));
    }
    if (frame % 25 == 0) {
      const std::vector<Entity> all = AllEntities(world);
      view = {all[random() % all.size()], all[random() % all.size()]};
      ASSERT_TRUE(host.server.SetView(partial.client.Id(), view));
    }
    if (frame % 3 != 0) world.Update(0.25F);
    if (frame % 7 == 0) continue;
    host.server.Receive();
    host.server.Send();
    for (Player& each : players) {
      for (int i = 0; i < 3; ++i) ASSERT_TRUE(shuffle(each.world, of_clients));
      each.Step();
    }
    ASSERT_EQ(Describe(player), Describe(host)) << frame;
    ASSERT_EQ(Describe(partial), Describe(host, view)) << frame;
  }
  EXPECT_GT(world.EntityCount(), 10U);
}

}  // namespace
}  // namespace arena
