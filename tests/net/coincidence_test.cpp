// Things that happen within one `Send`, or around an outage.

#include <gmock/gmock.h>

#include "net/harness.h"

namespace arena {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Coincidence : public testing::Test, public Lan {
 public:
  Entity Place(Entity parent, float x) {
    return world.Create(parent, TransformComponent{.position = {x, 0, 0}}, NetworkInterest{});
  }
  Entity Hero() {
    const Template model = EntityPatch(Identifier{"hero"}, Keys{}, Health{100}).ToTemplate("Hero");
    world.AddTemplate(model);
    players[0].world.AddTemplate(model);
    const Entity hero = *world.SpawnEntityFromTemplate("Hero", root, EntityPatch(NetworkOwner{1}));
    Play(30);
    return hero;
  }
  void Cut(
      int ticks, const std::function<void()>& each_tick = [] {}) {
    links[0]->SetConditions({.round_trip_seconds = 0.1, .down = true});
    for (int i = 0; i < ticks; ++i) {
      each_tick();
      Play();
    }
    links[0]->SetConditions(kLag);
  }

  static constexpr LinkConditions kLag = {.round_trip_seconds = 0.1};
  Entity root = host.root;
};

TEST_F(Coincidence, ANewViewLosesNoChangeOfDistance) {
  Join();
  const Entity zone = world.Create(root);
  const Entity comes = Place(zone, 100);
  const Entity goes = Place(zone, 1);
  host.server.SetFocus(1, Place(zone, 0), 10);
  Play(5);
  world.Modify<TransformComponent>(comes)->position.x = 1;
  world.Modify<TransformComponent>(goes)->position.x = 100;
  host.server.SetView(1, {zone});
  Play(5);
  EXPECT_TRUE(Replica(comes));
  EXPECT_FALSE(Replica(goes));
}

TEST_F(Coincidence, AFocusThatDiesAtOnceHasALastPlace) {
  Join();
  const Entity neighbour = Place(root, 100);
  const Entity focus = Place(root, 101);
  host.server.SetFocus(1, focus, 10);
  world.Destroy(focus);
  Play(5);
  EXPECT_TRUE(Replica(neighbour));
}

TEST_F(Coincidence, AnEventFromBelowReachesAParentThatDiesWithIt) {
  Join();
  const Entity house = host.Make(host.Make(root, "town"), "house");
  Play(5);
  Said();
  world.Events().RegisterNetworkEventWithEntity(host.Make(house), Note{1}, ON_PARENTS, {false});
  world.Destroy(house);
  Play(5);
  EXPECT_THAT(Said(), ElementsAre("1 note 1 at house", "1 note 1 at town"));
}

TEST_F(Coincidence, TheLastEventOfAnEntityFindsItsLastValues) {
  Join(kLag);
  const auto rename = [&](Entity entity, char initial) {
    world.Modify<Identifier>(entity)->name[0] = initial;
  };
  const auto finish = [&](Entity entity) {
    world.Events().RegisterNetworkEventWithEntity(entity, Note{1}, ON_ENTITY, {false});
    world.Update(0);
    world.Destroy(entity);
  };
  const Entity sudden = host.Make(root, "hale");
  const Entity lingering = host.Make(root, "sick");
  const Entity own = Hero();
  const Entity sold = Hero();
  Said();
  Cut(20, [&] { rename(lingering, 'l'); });
  world.Set(sold, NetworkOwner{7});
  for (const Entity entity : {sudden, own, sold}) rename(entity, 'z');
  for (const Entity entity : {sudden, lingering, own, sold}) finish(entity);
  Play(30);
  EXPECT_THAT(Said(), ElementsAre("1 note 1 at zale", "1 note 1 at lick", "1 note 1 at zero",
                                  "1 note 1 at hero"));
  EXPECT_THAT(host.left, IsEmpty());
}

TEST_F(Coincidence, AnInputEndsWhenItsEntityIsNoLongerTheClients) {
  Join(kLag);
  const std::function<void(Entity)> partings[] = {
      [&](Entity hero) { world.Set(hero, NetworkOwner{0}); },
      [&](Entity hero) { world.Remove<NetworkOwner>(hero); },
      [&](Entity hero) { world.Set(hero, NetworkOwner{7}); },
      [&](Entity /*hero*/) { host.server.SetView(1, {}); }};
  for (const auto& part : partings) {
    const Entity hero = Hero();
    *players[0].world.Modify<Keys>(Replica(hero)) = {.push = 1, .aim = 2};
    Play(30);
    ASSERT_EQ(world.Get<Keys>(hero)->push, 1);
    part(hero);
    Play(2);
    EXPECT_TRUE(Equal(*world.Get<Keys>(hero), Keys{.aim = 2}));
  }
}

TEST_F(Coincidence, AnInputThatWasSavedEndsAndTheServersOwnDoesNot) {
  const Entity absent = world.Create(root, Keys{.push = 1}, NetworkOwner{3});
  const Entity bot = world.Create(root, Keys{.push = 1});
  Play();
  EXPECT_EQ(world.Get<Keys>(absent)->push, 0);
  EXPECT_EQ(world.Get<Keys>(bot)->push, 1);
}

TEST_F(Coincidence, ALongerRoundTripTakesNoMoreOfTheUplink) {
  Join(kLag);
  const Entity hero = Replica(Hero());
  const auto bytes_in_a_second = [&] {
    const std::uint64_t before = links[0]->GetTraffic().sent;
    for (int i = 0; i < 60; ++i) {
      players[0].world.Modify<Keys>(hero)->aim += 1;
      Play();
    }
    return links[0]->GetTraffic().sent - before;
  };
  bytes_in_a_second();
  const std::uint64_t usual = bytes_in_a_second();
  links[0]->SetConditions({.round_trip_seconds = 0.6});
  bytes_in_a_second();
  EXPECT_LT(bytes_in_a_second(), usual * 5 / 4);
}

TEST_F(Coincidence, EventsThatAnOutageHeldUpAreNotTooFrequent) {
  Join(kLag);
  Hero();
  Said();
  Cut(180, [&] {
    for (int i = 0; i < 10; ++i) players[0].world.Events().RegisterNetworkEvent(Order{1}, {false});
  });
  Play(30);
  EXPECT_THAT(host.left, IsEmpty());
  EXPECT_EQ(Said().size(), 1800U);
}

TEST_F(Coincidence, AnEventJustBeforeLeavingArrivesDespiteLoss) {
  Join({.round_trip_seconds = 0.1, .loss = 0.4});
  Hero();
  Play(120);
  Said();
  players[0].world.Events().RegisterNetworkEvent(Order{1}, {false});
  Play();
  players[0].client.Leave();
  Play(180);
  EXPECT_THAT(Said(), ElementsAre("0 order 1 at hero from 1"));
}

TEST_F(Coincidence, TheServersTimeDoesNotGoBackAfterAnOutage) {
  const Entity mover = Place(root, 0);
  Join(kLag);
  const auto move = [&] { world.Modify<TransformComponent>(mover)->position.x += 1; };
  Play(60);
  Cut(60, move);
  NetworkStatus before = players[0].client.GetStatus();
  for (int i = 0; i < 60; ++i) {
    move();
    Play();
    const NetworkStatus now = players[0].client.GetStatus();
    EXPECT_GE(now.server_time, before.server_time) << i;
    EXPECT_GE(now.drawn_time, before.drawn_time) << i;
    before = now;
  }
  EXPECT_NEAR(before.server_time, world.Time() - 0.05, 0.05);
}

}  // namespace
}  // namespace arena
