// What a client's world comes to hold.

#include <gmock/gmock.h>

#include "core/thread_executor.h"
#include "net/harness.h"
#ifdef WARREN_HAS_SAVE
#include "warren/save.h"
#endif

namespace arena {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Replication : public testing::Test, public Game {
 public:
  ~Replication() override {
    EXPECT_THAT(host.codes, IsEmpty());
    for (const Player& each : players) EXPECT_THAT(each.codes, IsEmpty());
  }

  Entity Replica(Entity entity) const { return player.client.EntityOf(host.server.IdOf(entity)); }
  /// What the server sends in one step.
  std::size_t BytesOfStep() {
    hub.sent.clear();
    Step();
    return hub.sent.size();
  }

  World& world = host.world;
  Entity root = host.root;
  Player& player = Join();
};

TEST_F(Replication, RandomChangesReachEveryViewExactly) {
  std::mt19937 random(8);
  std::vector<std::optional<std::vector<Entity>>> views(1);
  for (int frame = 0; frame < 400; ++frame) {
    if (frame % 150 == 20) {
      Join();
      views.emplace_back();
    }
    for (auto changes = random() % 12; changes > 0; --changes) Churn(world, random);
    const std::vector<Entity> all = AllEntities(world);
    if (const std::size_t chosen = random() % 12; chosen != 0 && chosen < views.size()) {
      views[chosen].emplace(random() % 4);
      for (Entity& top : *views[chosen]) top = all[random() % all.size()];
      ASSERT_TRUE(host.server.SetView(players[chosen].client.Id(), *views[chosen]));
    }
    // A server may send without an update, and update without sending.
    if (frame % 3 != 0) world.Update(0.25F);
    if (frame % 7 == 0) continue;
    host.server.Receive();
    host.server.Send();
    for (std::size_t i = 0; i < views.size(); ++i) {
      players[i].Step();
      ASSERT_EQ(Describe(players[i]), Describe(host, views[i])) << frame << ", client " << i;
    }
  }
  EXPECT_GT(world.EntityCount(), 10U);
}

TEST_F(Replication, BytesFollowWhatChangedAndAnUnchangedWorldSendsNone) {
  Entity last;
  for (int i = 0; i < 300; ++i) world.Add(last = world.Create(root), Label{std::string(100, 'x')});
  world.Add(last, Health{1, 2});
  EXPECT_GT(BytesOfStep(), 30'000U);
  EXPECT_EQ(BytesOfStep(), 0U);

  world.Modify<Label>(last);
  world.SetParent(last, root);
  world.Add<Secret>(last);
  world.Destroy(world.Create(root));
  EXPECT_EQ(BytesOfStep(), 0U);

  world.Modify<Label>(last)->numbers.clear();
  world.Modify<Health>(last)->points = 0;
  EXPECT_LT(BytesOfStep(), 40U);
  EXPECT_THAT(player.world.Get<Label>(Replica(last))->numbers, IsEmpty());
  EXPECT_EQ(player.world.Get<Health>(Replica(last))->points, 0);
  EXPECT_EQ(player.world.Get<Health>(Replica(last))->armour, 2);
  EXPECT_FALSE(player.world.Has<Secret>(Replica(last)));
}

TEST_F(Replication, TheIdOfADestroyedEntityNamesNoneOnEitherEnd) {
  const Entity entity = world.Create(root);
  Step();
  const NetworkId id = host.server.IdOf(entity);
  ASSERT_EQ(host.server.EntityOf(id), entity);
  world.Destroy(entity);
  EXPECT_FALSE(host.server.EntityOf(id));
  Step();
  EXPECT_FALSE(player.client.EntityOf(id));
}

TEST_F(Replication, HooksRunWithTheReasonParentsFirstOnceTheTreeIsWhole) {
  const Entity child = world.Create(root);
  const Entity parent = world.Create(root);
  world.Add(child, Probe{2});
  world.Add(parent, Probe{1});
  world.Add(parent, Health{});
  world.SetParent(child, parent);
  Step();
  EXPECT_THAT(Said(), ElementsAre("arrived 1 over 1", "arrived 2 over 0"));
  EXPECT_TRUE(player.world.Has<Secret>(Replica(child))) << "Probe needs it";

  world.Modify<Health>(parent)->points = 3;
  world.SetEnabled<Probe>(parent, false);
  world.Modify<Probe>(child)->id = 4;
  Step();
  EXPECT_THAT(Said(), ElementsAre("changed 4 over 0"));
  world.Destroy(parent);
  Step();
  EXPECT_THAT(Said(), ElementsAre("went 4", "went 1"));
}

TEST_F(Replication, AClientsObserversHearAttachChangeAndDetach) {
  std::vector<std::string> heard;
  const auto note = [&](const char* what) {
    return [&, what](Entity, const Health& health) {
      heard.push_back(what + std::to_string(health.points));
    };
  };
  const ObserverId id = *player.world.Observe<Health>({note("+"), note("-"), note("=")});
  const Entity entity = world.Create(root);
  world.Add(entity, Health{1});
  world.SetEnabled<Health>(entity, false);
  Step();
  world.SetEnabled<Health>(entity, true);
  Step();
  world.Modify<Health>(entity)->points = 2;
  Step();
  world.Remove<Health>(entity);
  Step();
  EXPECT_THAT(heard, ElementsAre("+1", "=2", "-2"));
  player.world.StopObserving(id);
}

TEST_F(Replication, AReplicaHasItsTemplatesOtherComponents) {
  const Entity first = *world.SpawnEntityFromTemplate("Tank", root);
  const Entity second = *world.SpawnEntityFromTemplate("Tank", root);
  world.Remove<Stunned>(second);
  world.Destroy(world.Find(second, "flag"));
  world.SetParent(world.Find(second, "turret"), first);
  world.Modify<Look>(first)->mesh = "the server's own";
  Step();

  const World& mirror = player.world;
  EXPECT_EQ(mirror.OriginOf(Replica(first)).name, "Tank");
  EXPECT_EQ(mirror.Get<Look>(Replica(first))->mesh, "hull");
  for (const Entity tank : {first, second}) {
    const Entity turret = mirror.Get<Look>(Replica(tank))->muzzle;
    EXPECT_EQ(turret, Replica(world.Get<Look>(tank)->muzzle));
    EXPECT_EQ(mirror.Get<Look>(turret)->mesh, "gun");
  }
  EXPECT_TRUE(mirror.Children(Replica(second)).empty());
  EXPECT_FALSE(mirror.Has<Stunned>(Replica(second)));
  EXPECT_FALSE(mirror.Has<Lifetime>(Replica(first))) << "the server says when it ends";
}

TEST_F(Replication, ATemplatesOtherComponentsComeAndGoAsOnTheServer) {
  const Entity tank = *world.SpawnEntityFromTemplate("Tank", root);
  const Entity turret = world.Find(tank, "turret");
  world.Remove<Look>(turret);
  Step();
  const World& mirror = player.world;
  EXPECT_FALSE(mirror.Has<Look>(Replica(turret)));
  world.Add<Look>(turret);
  world.SetEnabled<Look>(tank, false);
  Step();
  EXPECT_EQ(mirror.Get<Look>(Replica(turret))->mesh, "gun");
  EXPECT_TRUE(mirror.Has<Look>(Replica(tank)) && !mirror.IsEnabled<Look>(Replica(tank)));
  world.Remove<Look>(turret);
  world.SetEnabled<Look>(tank, true);
  Step();
  EXPECT_FALSE(mirror.Has<Look>(Replica(turret)));
  EXPECT_TRUE(mirror.IsEnabled<Look>(Replica(tank)));
}

TEST_F(Replication, ATemplateThatTheClientLacksIsReportedOnce) {
  world.AddTemplate(EntityPatch(Health{9}, Look{"mine"}).ToTemplate("Mine"));
  const Entity mine = *world.SpawnEntityFromTemplate("Mine", root);
  world.SpawnEntityFromTemplate("Mine", root);
  Step();
  EXPECT_THAT(player.Reported(), ElementsAre("W0757"));
  EXPECT_EQ(player.world.Get<Health>(Replica(mine))->points, 9);
  EXPECT_FALSE(player.world.Has<Look>(Replica(mine)));
}

TEST_F(Replication, AReferenceWorksWheneverItsEntityIsSeen) {
  const Entity near = world.Create(root);
  const Entity far = world.Create(root);
  const Entity prey = host.Make(far, "a name that must not leak");
  world.Add(near, Aim{prey});
  host.server.SetView(1, {near});
  Step();
  const auto target = [&] { return player.world.Get<Aim>(Replica(near))->target; };
  EXPECT_FALSE(target());
  EXPECT_THAT(hub.sent, testing::Not(testing::HasSubstr("leak")));
  for (int visit = 0; visit < 2; ++visit) {
    world.SetParent(prey, near);
    Step();
    EXPECT_TRUE(target() && target() == Replica(prey));
    world.SetParent(prey, far);
    Step();
    EXPECT_FALSE(player.world.Exists(target()));
  }
}

TEST_F(Replication, OnlyTheServerCleansUpAReplicatedLink) {
  const Entity near = world.Create(root);
  const Entity master = world.Create(near);
  const Entity pet = world.Create(near, Pet{master});
  host.server.SetView(1, {near});
  Step();
  EXPECT_THAT(player.world.Referrers<&Pet::master>(Replica(master)), ElementsAre(Replica(pet)));
  const Entity replica = Replica(pet);
  world.SetParent(master, root);
  Step();
  player.world.Update(0);
  ASSERT_TRUE(player.world.Exists(replica));
  EXPECT_FALSE(player.world.Get<Pet>(replica)->master);
  world.Destroy(master);
  world.Update(0);
  Step();
  EXPECT_FALSE(player.world.Exists(replica));
}

TEST_F(Replication, ASiblingPutBetweenOthersKeepsItsPlaceWhenRanksRunOut) {
  EntityPatch patch;
  patch.AddChild("a", EntityPatch()).AddChild("z", EntityPatch());
  world.AddTemplate(patch.ToTemplate("Row"));
  player.world.AddTemplate(patch.ToTemplate("Row"));
  const Entity row = *world.SpawnEntityFromTemplate("Row", root);
  const auto names = [](const World& in, Entity parent) {
    std::string text;
    for (const Entity child : in.Children(parent)) text += in.Get<Identifier>(child)->name;
    return text;
  };
  for (char first = 'y'; first >= 'n'; --first) {
    Step();
    EntityPatch edited;
    edited.AddChild("a", EntityPatch());
    for (char name = first; name <= 'z'; ++name) edited.AddChild({&name, 1}, EntityPatch());
    ASSERT_TRUE(world.ReloadTemplates({edited.ToTemplate("Row")}));
  }
  Step();
  EXPECT_EQ(names(player.world, Replica(row)), "anopqrstuvwxyz");
  EXPECT_THAT(player.Reported(), ElementsAre("W0757")) << "its template lacks the new children";
}

TEST_F(Replication, WhatAClientChangesLastsUntilTheServerChangesIt) {
  const Entity parent = world.Create(root);
  const Entity child = world.Create(parent);
  world.Add(child, Health{1, 2});
  Step();
  player.world.Modify<Health>(Replica(child))->armour = 50;
  player.world.Add<Secret>(Replica(child));
  world.Modify<Health>(child)->points = 3;
  Step();
  EXPECT_EQ(Describe(player), Describe(host));
  EXPECT_TRUE(player.world.Has<Secret>(Replica(child)));

  player.world.Destroy(Replica(parent));
  world.Modify<Health>(child)->points = 4;
  Step();
  EXPECT_EQ(Describe(player), Describe(host));
}

TEST_F(Replication, SiblingsThatAClientDestroyedComeBackInOrder) {
  std::vector<Entity> row(30);
  for (Entity& entity : row) entity = world.Create(root, Health{});
  Step();
  for (std::size_t i = 0; i < row.size(); ++i) i % 7 != 6 && player.world.Destroy(Replica(row[i]));
  for (const std::size_t phase : {1, 0, 2}) {
    for (std::size_t i = phase; i < row.size(); i += 3) ++world.Modify<Health>(row[i])->points;
    Step();
  }
  EXPECT_EQ(Describe(player), Describe(host));
}

TEST_F(Replication, ADeepChainAndValuesThatAreNotValidArrive) {
  Entity deepest = root;
  for (int i = 0; i < 20'000; ++i) deepest = world.Create(deepest);
  world.Add(deepest, Label{"\xff"});
  Step();
  EXPECT_EQ(player.world.Get<Label>(Replica(deepest))->text, "\xff");
  host.server.SetView(1, {});
  Step();
  EXPECT_EQ(player.world.EntityCount(), 1U);
}

#ifdef WARREN_HAS_SAVE
TEST_F(Replication, ClientsFollowALoadThatReplacesTheServersWorld) {
  std::mt19937 random(3);
  for (int i = 0; i < 200; ++i) Churn(world, random);
  world.Add(root, Probe{1});
  const Player& narrow = Join();
  const std::string save = *SaveToMemory(world);
  const std::size_t count = world.EntityCount();
  world.Remove<Probe>(root);
  for (int i = 0; i < 200; ++i) Churn(world, random);
  host.server.SetView(2, {world.Create(root)});
  Step();

  ASSERT_TRUE(LoadFromMemory(world, save));
  Step();
  EXPECT_EQ(player.world.EntityCount(), count);
  EXPECT_TRUE(player.world.Has<Probe>(player.root));
  EXPECT_EQ(Describe(player), Describe(host));
  EXPECT_EQ(Describe(narrow), Describe(host, std::vector<Entity>()));
}
#endif

TEST_F(Replication, EventsArriveInOrderAfterSpawnsAndBeforeDestroys) {
  const Entity old = host.Make(root, "old");
  Step();
  const Entity young = host.Make(old, "young");
  world.Events().RegisterNetworkEventWithEntity(young, Note{1, old}, ON_ENTITY | ON_PARENTS);
  world.Events().RegisterNetworkEvent(Note{2}, {.locally = false});
  Step();
  EXPECT_THAT(Said(), ElementsAre("0 note 1 at young about old", "0 note 1 at old about old",
                                  "1 note 1 at young about old", "1 note 1 at old about old",
                                  "1 note 2 at old", "1 note 2 at young"));

  world.Events().RegisterNetworkEventWithEntity(young, Value(Note{3}));
  world.Update(0);
  world.Destroy(young);
  Step();
  EXPECT_THAT(Said(), ElementsAre("0 note 3 at young", "1 note 3 at young"));
  EXPECT_EQ(player.world.EntityCount(), 2U);
}

TEST_F(Replication, AnEventOfAnEntityThatNoClientEverHadStillReachesItsParents) {
  const Entity town = host.Make(root, "town");
  const Entity house = host.Make(town, "house");
  Join();
  host.server.SetView(2, {host.Make(house)});
  Step();
  const Entity spark = host.Make(host.Make(house, "hearth"), "spark");
  world.Events().RegisterNetworkEventWithEntity(spark, Note{1}, ON_ENTITY | ON_PARENTS, {false});
  world.Destroy(world.Parent(spark));
  Step();
  EXPECT_THAT(Said(), ElementsAre("1 note 1 at house", "1 note 1 at town"));
}

TEST_F(Replication, AnEventGoesOnlyToClientsThatSeeItsEntityAndAreMeant) {
  const Entity entity = host.Make(root, "e");
  Join();
  Join();
  host.server.SetView(1, {});
  Step();
  world.Events().RegisterNetworkEventWithEntity(entity, Note{1}, ON_ENTITY, {.locally = false});
  world.Events().RegisterNetworkEvent(Note{2}, {.locally = false, .client = 3});
  Step();
  EXPECT_THAT(Said(), ElementsAre("2 note 1 at e", "3 note 1 at e", "3 note 2 at e"));
}

TEST_F(Replication, ATreeArrivesUnlessItIsNestedPastTheLimit) {
  const Entity entity = host.Make(root, "e");
  world.Add(entity, Orders{.steps = {{.otherwise = Orders{.target = entity}}}});
  Step();
  const auto seen = [&] { return *player.world.Get<Orders>(Replica(entity)); };
  EXPECT_EQ(seen().steps.at(0).otherwise->target, Replica(entity));

  Orders* last = world.Modify<Orders>(entity);
  for (std::uint32_t i = 0; i <= kMaxNesting; ++i) last = &last->otherwise.Mutable();
  Step();
  EXPECT_THAT(host.Reported(), ElementsAre("W0755"));
  EXPECT_FALSE(seen().otherwise);

  world.Modify<Orders>(entity)->otherwise = Orders{.target = entity};
  Step();
  EXPECT_EQ(seen().otherwise->target, Replica(entity));
}

TEST_F(Replication, AnEventOfNoModuleIsReported) {
  TypeInfo foreign = TypeOf<Note>();
  foreign.id = 1;
  world.Events().RegisterNetworkEvent(Value(foreign), {.locally = false});
  EXPECT_EQ(BytesOfStep(), 0U);
  EXPECT_THAT(host.Reported(), ElementsAre("W0755"));
}

TEST(NetworkEvents, AreLocalEventsInAWorldWithNoNetwork) {
  Place place;
  const Entity entity = place.Make(place.root, "e");
  place.world.Add(place.Make(entity), Crier{3});
  Said();
  place.world.Events().RegisterNetworkEvent(Note{1});
  place.world.Events().RegisterNetworkEvent(Note{2}, {.locally = false});
  place.world.Update(0);
  EXPECT_THAT(Said(), ElementsAre("0 note 1 at e", "0 note 3 at e"));
  EXPECT_THAT(place.codes, IsEmpty());
}

TEST(NetworkEvents, GiveTheSameBytesOnAnyNumberOfThreads) {
  const auto play = [](Executor* executor) {
    Game game({}, executor);
    game.Join();
    const Entity square = game.host.Make(game.host.root, "square");
    for (int i = 0; i < 1500; ++i) game.host.world.Add(game.host.Make(square), Crier{i});
    for (int frame = 0; frame < 3; ++frame) game.Step();
    EXPECT_EQ(Said().size(), 2U * 3 * 1500);
    return game.hub.sent;
  };
  kit::ThreadExecutor threads(4);
  EXPECT_TRUE(play(&threads) == play(nullptr));
  EXPECT_GT(threads.TasksRun(), 3U);
}

}  // namespace
}  // namespace arena
