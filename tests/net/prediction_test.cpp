// Where systems run, inputs, and prediction.

#include <gmock/gmock.h>

#include "net/harness.h"
#include "warren/checkpoint.h"
#include "warren/introspection.h"
#include "warren/recording.h"

namespace arena {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string WhyNot(const World& world, Entity entity, const std::string& system) {
  for (const SystemVerdict& verdict : world.Explain(entity)) {
    if (verdict.system == "arena::" + system) return verdict.reason;
  }
  return {};
}

TEST(Roles, EachSystemRunsWhereItSaysAndAnUndeclaredOneSkipsReplicas) {
  Game game;
  Player player({.transport = game.hub.NewTransport()});
  for (World* world : {&game.host.world, &player.world}) {
    world->AddTemplate(EntityPatch(Turns{}, Health{1}).ToTemplate("Counter"));
    for (const char* system : {"Undeclared", "Heal"}) world->SetSystemEnabled(system, true);
  }
  player.Step();
  const Entity served = *game.host.world.SpawnEntityFromTemplate("Counter", game.host.root);
  const Entity own = *player.world.SpawnEntityFromTemplate("Counter", player.root);
  game.host.Step();
  player.world.Events().RegisterEvent(Note{5});
  player.Step();
  const Entity replica = player.client.EntityOf(game.host.server.IdOf(served));
  EXPECT_TRUE(Equal(*game.host.world.Get<Turns>(served), Turns{1, 0, 1, 1}));
  EXPECT_TRUE(Equal(*player.world.Get<Turns>(replica), Turns{0, 1, 1, 0}));
  EXPECT_TRUE(Equal(*player.world.Get<Turns>(own), Turns{0, 1, 1, 1}));
  EXPECT_EQ(player.world.Get<Health>(replica)->points, 1);
  EXPECT_EQ(player.world.Get<Health>(own)->points, 6);

  EXPECT_THAT(player.Reported(), ElementsAre("W0758"));
  EXPECT_THAT(player.last_diagnostic, HasSubstr("replicas: arena::Heal, arena::Undeclared;"));
  EXPECT_THAT(WhyNot(player.world, replica, "Heal"), HasSubstr("no RUNS_ON and writes Health"));
  EXPECT_THAT(WhyNot(player.world, replica, "Undeclared"), HasSubstr("has Commands"));
  EXPECT_THAT(WhyNot(player.world, own, "OnServer"), HasSubstr("RUNS_ON(kServer)"));
  EXPECT_EQ(WhyNot(player.world, own, "Heal"), "runs");
}

TEST(Roles, AllRunWithoutANetworkOrOnAServerThatHasAPlayer) {
  Place place;
  const Entity entity = place.world.Create(place.root, Turns{});
  MemoryNetwork network;
  for (const bool has_player : {true, false}) {
    const auto server = NetworkServer::Listen(
        place.world, {.transport = network.NewTransport(), .has_player = has_player});
    place.world.Update(0);
  }
  place.world.Update(0);
  EXPECT_TRUE(Equal(*place.world.Get<Turns>(entity), Turns{3, 2, 3, 0}));
}

class Predicting : public testing::Test, public Lan {
 public:
  /// Joins, and plays until the client predicts its walker.
  void Start(const LinkConditions& conditions) {
    const Template model = EntityPatch(Identifier{"w"}, TransformComponent{}, NetworkPrecision{},
                                       Walker{}, Keys{}, Strides{})
                               .ToTemplate("Walker");
    mine = &Join(conditions).world;
    world.AddTemplate(model);
    mine->AddTemplate(model);
    walker = *world.SpawnEntityFromTemplate("Walker", host.root, EntityPatch(NetworkOwner{1}));
    stranger = *world.SpawnEntityFromTemplate("Walker", host.root);
    Play(60);
    ASSERT_TRUE(mine->Has<NetworkPredicted>(own = Replica(walker)));
  }
  void Press(const Keys& keys, int ticks = 1) {
    *mine->Modify<Keys>(own) = keys;
    Play(ticks);
  }
  /// Returns how many jumps it asked for.
  int Mash(int ticks) {
    int jumps = 0;
    for (int i = 0; i < ticks; ++i) {
      const Keys keys = {static_cast<float>(random() % 201) / 100 - 1, random() % 10 == 0};
      jumps += keys.jump ? 1 : 0;
      Press(keys);
    }
    return jumps;
  }
  float Here() const { return mine->Get<TransformComponent>(own)->position.x; }
  float There() const { return world.Get<TransformComponent>(walker)->position.x; }
  std::uint64_t Corrections() const { return players[0].client.GetStatus().corrections; }

  std::mt19937 random{1};
  World* mine = nullptr;
  Entity walker;
  Entity stranger;
  Entity own;
};

TEST_F(Predicting, AKeyIsAnsweredAtOnceAndACleanLinkNeedsNoCorrection) {
  Start({.round_trip_seconds = 0.15, .jitter_seconds = 0.01});
  Press({1});
  EXPECT_EQ(Here(), 2.5F * kTick);
  EXPECT_EQ(There(), 0);
  const int jumps = Mash(300);
  Press({}, 200);
  EXPECT_EQ(Corrections(), 0U);
  EXPECT_EQ(Here(), There()) << "its owner gets it exactly, whatever its precision";
  EXPECT_EQ(world.Get<Walker>(walker)->jumps, jumps);
  EXPECT_EQ(mine->EntityCount(), world.EntityCount()) << "only the server's commands count";
  EXPECT_THAT(WhyNot(*mine, Replica(stranger), "Walk"), HasSubstr("Required<Walker>"));
}

TEST_F(Predicting, UnderLossEachInputIsStillAppliedOnce) {
  Start({.round_trip_seconds = 0.15, .jitter_seconds = 0.02, .loss = 0.15, .reordering = 0.1});
  const int jumps = Mash(600);
  Press({}, 200);
  EXPECT_EQ(world.Get<Walker>(walker)->jumps, jumps);
  EXPECT_EQ(Here(), There());
  EXPECT_LT(Corrections(), 10U);
}

TEST_F(Predicting, RecordingsHoldTheInputsAndLookingBackSendsNone) {
  Start({.round_trip_seconds = 0.1, .loss = 0.1});
  Recorder of_server = *Recorder::Start(world);
  Recorder of_client = *Recorder::Start(*mine);
  Mash(90);
  const std::uint64_t corrected = Corrections();
  for (const auto& [recorder, entity] :
       {std::pair(&of_server, walker), std::pair(&of_client, own)}) {
    const auto changes = recorder->FindChanges({entity, &TypeOf<TransformComponent>()}, 1000);
    EXPECT_EQ(changes.ToString(), "");
    EXPECT_GT(changes->size(), 60U);
  }
  Mash(30);
  Press({}, 60);
  EXPECT_NEAR(Here(), There(), 0.011);
  EXPECT_LE(Corrections(), corrected + 2);
  for (Recorder* recorder : {&of_server, &of_client}) {
    Place alone;
    alone.world.AddTemplate(*FindTemplate(world, "Walker"));
    EXPECT_EQ(Playback::OpenFromMemory(alone.world, *recorder->SaveToMemory())->Play().ToString(),
              "");
  }
}

TEST_F(Predicting, InterferenceIsCorrectedOnceAndSmoothlyAndNoEventRepeats) {
  Start({.round_trip_seconds = 0.2});
  Press({1}, 30);
  Said();
  const int strides = mine->Get<Strides>(own)->count;
  world.Modify<TransformComponent>(walker)->position.x -= 2;
  const auto drawn = [&] { return players[0].client.Smoothing().Transform(own).position.x; };
  float leap = 0;
  float drawn_leap = 0;
  for (int i = 0; i < 90; ++i) {
    const float before = Here();
    const float drawn_before = drawn();
    Press({1, i == 2});
    leap = std::max(leap, before - Here());
    drawn_leap = std::max(drawn_leap, drawn_before - drawn());
  }
  EXPECT_EQ(Corrections(), 1U);
  EXPECT_NEAR(leap, 2 - 5 * kTick, 1e-3);
  EXPECT_LT(drawn_leap, 0.25);
  EXPECT_EQ(drawn(), Here());
  EXPECT_THAT(Said(), ElementsAre("1 note 1 at w", "0 note 1 at w"));
  EXPECT_EQ(mine->Get<Strides>(own)->count, strides + 90)
      << "what does not replicate goes back too";
}

TEST_F(Predicting, AClientThatSendsMoreMovesNoFaster) {
  Start({});
  Press({1}, 60);
  const float start = There();
  for (int i = 0; i < 120; ++i) {
    for (int extra = 0; extra < 4; ++extra) players[0].Step(kTick);
    Play();
  }
  EXPECT_NEAR(There() - start, 10, 1e-3);
  Press({}, 200);
  EXPECT_EQ(Here(), There());
}

TEST_F(Predicting, AnInputOutOfRangeIsReportedOnceAndNotSent) {
  Start({});
  for (int i = 0; i < 10; ++i) Press({100});
  EXPECT_THAT(players[0].Reported(), ElementsAre("W0755"));
  EXPECT_EQ(Here(), 0);
  EXPECT_EQ(There(), 0);
  EXPECT_THAT(host.left, IsEmpty());
}

TEST_F(Predicting, WithoutInputOnlyStateFieldsAreHeldAndAnOutageMends) {
  Start({.round_trip_seconds = 0.1});
  Press({1, false, 3}, 20);
  EXPECT_TRUE(Equal(*world.Get<Keys>(walker), Keys{1, false, 3}));
  links[0]->SetConditions({.down = true});
  Play(200);
  EXPECT_TRUE(Equal(*world.Get<Keys>(walker), Keys{0, false, 3}));
  links[0]->SetConditions({.round_trip_seconds = 0.1});
  Press({}, 200);
  EXPECT_EQ(Here(), There());
}

TEST_F(Predicting, AnEntityThatIsTakenAwayIsNoLongerPredictedOrSteered) {
  Start({.round_trip_seconds = 0.1});
  Press({1}, 20);
  world.Remove<NetworkOwner>(walker);
  world.Set(walker, Keys{});
  Press({1}, 60);
  EXPECT_FALSE(mine->Has<NetworkPredicted>(own) || mine->Has<Walker>(own));
  EXPECT_LT(There(), 2);
  EXPECT_NEAR(Here(), There(), 0.0051);
}

TEST_F(Predicting, AClientThatRestoresACheckpointGoesOnPredicting) {
  Start({.round_trip_seconds = 0.1});
  Checkpoint checkpoint;
  ASSERT_TRUE(mine->Capture(checkpoint));
  Mash(60);
  ASSERT_TRUE(mine->Restore(checkpoint));
  Mash(60);
  Press({}, 200);
  EXPECT_TRUE(mine->Has<NetworkPredicted>(own));
  EXPECT_EQ(Here(), There());
}

}  // namespace
}  // namespace arena
