// The rules of examples/keep. Expected values come from its templates.

#include "keep.h"

#include <gmock/gmock.h>
#include <warren/lua.h>
#include <warren/net.h>
#include <warren/save.h>
#include <warren/scene.h>

#include "keep_game.module.h"
#include "picture.h"

namespace keep {
namespace {

void Fail(const Diagnostic& fault) { ADD_FAILURE() << fault.ToString(); }

class Keep : public testing::Test {
 public:
  Keep() {
    world.Report(
        ConfigureScripts(world, {.on_print = [this](auto line) { story.emplace_back(line); }}));
    world.Report(world.SetRootTemplate("Keep"));
  }

  void Play(int frames) {
    for (int frame = 0; frame < frames; ++frame) world.Update(kTickSeconds);
  }
  /// Takes the heroes from the bots, so that they stand still.
  void TakeHeroes() {
    for (const Entity hero : {Red(), Blue()}) world.Add(hero, NetworkOwner{});
    Play(2);
  }
  Entity Red() const { return world.FindNamed("red"); }
  Entity Blue() const { return world.FindNamed("blue"); }
  Vector3f Where(Entity entity) const { return ComputeWorldMatrix(world, entity).Position(); }
  void Move(Entity hero, const Vector3f& to) {
    world.Modify<TransformComponent>(hero)->position = to;
    Play(6);
  }
  Entity Put(const char* name, const Vector3f& at) {
    return *world.SpawnEntityFromTemplate(name, FloorBelow(QueryPhysics(world), at)->entity,
                                          EntityPatch(At(at)));
  }

  std::vector<std::string> story;
  World world{{.modules = {modules::keep_game()}, .on_diagnostic = Fail}};
};

TEST_F(Keep, BotsFollowTheLichThroughTheRoomsAndTheNextRoundBegins) {
  for (int second = 0; second < 200 && world.Get<Quest>(world.Root())->victories == 0; ++second)
    Play(60);
  std::erase_if(story, [](const std::string& line) { return line.find("last seen") != line.npos; });
  story.erase(std::unique(story.begin(), story.end()), story.end());
  EXPECT_THAT(story, testing::ElementsAre("Find the lich", "The lich is in the hall",
                                          "The lich is in the vault", "The lich is in the crypt",
                                          "The lich is destroyed"));
  Play(301);
  EXPECT_EQ(RoomNumber(Where(Red())), 0);
  EXPECT_EQ(world.Get<Burden>(Red())->weight, 0);
}

TEST_F(Keep, ADoorStopsAHeroUntilItIsUsedAndStairsLeadUp) {
  TakeHeroes();
  world.SetSystemEnabled("PlayFoe", false);
  Move(Red(), {6, 0.1F, 0});
  world.Modify<Controls>(Red())->east = 1;
  Play(90);
  EXPECT_LT(Where(Red()).x, 8);
  world.Modify<Controls>(Red())->use = true;
  Play(210);
  EXPECT_GT(Where(Red()).x, 18);
  EXPECT_NEAR(Where(Red()).y, 1.5, 0.02);
}

TEST_F(Keep, ItemsStackHangFromAHandWeighAndDropOnDeath) {
  TakeHeroes();
  const Vector3f spot = {-5, 0.1F, 4};
  for (const char* item : {"items/Coin", "items/Coin", "items/Sword"}) Put(item, spot);
  Move(Red(), spot);
  const Entity coins = *world.Children(world.Find(Red(), "hips/chest/arm_l/hand_l")).begin();
  const Entity sword = *world.Children(world.Find(Red(), "hips/chest/arm_r/hand_r")).begin();
  EXPECT_EQ(world.Get<Item>(coins)->count, 10);
  EXPECT_EQ(world.Get<Item>(sword)->kind, Item_Kind_SWORD);
  EXPECT_FLOAT_EQ(world.Get<Burden>(Red())->weight, 5);

  world.Events().RegisterEventWithEntity(Red(), Damage{100});
  Play(6);
  EXPECT_EQ(world.Get<Burden>(Red())->weight, 0);
  EXPECT_LT(Length(Where(sword) - spot), 0.6);
  EXPECT_LT(Length(Where(Red()) - world.Get<Hero>(Red())->home), 0.4);
  Move(Blue(), spot);
  EXPECT_FLOAT_EQ(world.Get<Burden>(Blue())->weight, 5);
}

TEST_F(Keep, FoesShareTheHeroesOut) {
  TakeHeroes();
  for (int goblin = 0; goblin < 2; ++goblin) {
    Put("actors/Goblin", {-2.0F + static_cast<float>(goblin), 0.1F, 0.2F});
    Play(3);
  }
  EXPECT_EQ(world.Get<Threat>(Red())->attackers, 1);
  EXPECT_EQ(world.Get<Threat>(Blue())->attackers, 1);
}

TEST_F(Keep, ABlastHurtsOnlyThoseThatItReaches) {
  TakeHeroes();
  world.SetSystemEnabled("PlayFoe", false);
  Move(Red(), {7, 0.1F, 3});
  const Entity behind_the_wall = Put("actors/Goblin", {9, 0.1F, 3});
  world.Events().RegisterEventWithEntity(Put("items/LitBomb", {7, 0.2F, 4}), Explode{});
  Play(2);
  EXPECT_EQ(world.Get<Health>(Red())->wounds, 40);
  EXPECT_EQ(world.Get<Health>(Blue())->wounds, 0);
  EXPECT_EQ(world.Get<Health>(behind_the_wall)->wounds, 0);
}

TEST_F(Keep, TheQuestFindsItsBossAgainAfterASaveThatWasMadeFarFromIt) {
  TakeHeroes();
  const auto boss = [&] { return world.Get<Quest>(world.Root())->boss; };
  Move(Red(), {0, 0.1F, 0});
  world.Report(world.SendNow(boss(), Damage{33}));
  Move(Red(), {-7.4F, 0.1F, 5});
  Move(Blue(), {-7.4F, 0.1F, -5});
  EXPECT_FALSE(boss());
  EXPECT_EQ(story.back(), "The lich was last seen in the hall");
  world.Report(LoadFromMemory(world, *SaveToMemory(world)));
  Move(Red(), {0, 0.1F, 0});
  ASSERT_TRUE(boss());
  EXPECT_EQ(world.Get<Health>(boss())->wounds, 33);
}

TEST_F(Keep, AClientsHeroAnswersAtOnceDespiteLagAndLoss) {
  TakeHeroes();
  world.SetSystemEnabled("PlayFoe", false);
  MemoryNetwork network;
  NetworkServer server = *NetworkServer::Listen(world, {.transport = network.NewTransport()});
  World replica({.modules = {modules::keep_game()}, .on_diagnostic = Fail});
  NetworkClient client = *NetworkClient::Connect(
      replica, {.address = {.port = server.Port()},
                .transport = *SimulateLink(network.NewTransport(),
                                           {.round_trip_seconds = 0.1, .loss = 0.02})});
  const auto exchange = [&](int ticks) {
    for (; ticks > 0; --ticks) {
      network.Advance(kTickSeconds);
      server.Receive();
      world.Update(kTickSeconds);
      server.Send();
      client.Receive();
      replica.Update(kTickSeconds);
      client.Send();
    }
  };
  const auto draw = [&] {
    GPUHandles picture = {.hero = replica.FindNamed("blue")};
    replica.GPUUpdate(&picture);
    return picture;
  };
  exchange(60);
  world.Set(Blue(), NetworkOwner{client.Id()});
  exchange(60);
  EXPECT_EQ(draw().caption, "Find the lich | 0 kg");

  const std::uint64_t corrections = client.GetStatus().corrections;
  const Vector3f start = Where(Blue());
  replica.Modify<Controls>(replica.FindNamed("blue"))->east = 1;
  exchange(1);
  EXPECT_NEAR(draw().focus.x - start.x, 4 * kTickSeconds, 0.001);
  EXPECT_EQ(Where(Blue()).x, start.x);
  exchange(150);
  EXPECT_EQ(client.GetStatus().corrections, corrections);

  // Through the door, and up the stairs of a room that was not loaded when it joined.
  replica.Modify<Controls>(replica.FindNamed("blue"))->south = 0.5F;
  exchange(30);
  *replica.Modify<Controls>(replica.FindNamed("blue")) = {.east = 1, .use = true};
  exchange(240);
  *replica.Modify<Controls>(replica.FindNamed("blue")) = {};
  exchange(40);
  EXPECT_NEAR(draw().focus.y, 1.5, 0.02);
  EXPECT_LT(Length(draw().focus - Where(Blue())), 0.01);
}

TEST_F(Keep, NoOrderIsLeftToTheNames) {
  for (const Ambiguity& pair : world.Ambiguities()) {
    ADD_FAILURE() << pair.first << " and " << pair.second;
  }
}

}  // namespace
}  // namespace keep
