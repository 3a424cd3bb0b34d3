// Patches that change many unnamed siblings at once.

#include <algorithm>
#include <map>
#include <random>

#include "core/kit.h"
#include "kit.module.h"
#include "warren/save.h"

namespace kit {
namespace {

constexpr int kRooms = 3;

struct Coin {
  int id;
  int room;
  Vector3f at;
  int worth = 1;
};

/// The letters of a patch, and whether the level is a grid.
class LargeLevel : public testing::TestWithParam<std::tuple<std::string, bool>> {
 public:
  float Random(float most) { return static_cast<float>(random() % 100'000) * most / 100'000; }

  void Edit(char edit) {
    for (std::size_t i = 0; i < coins.size(); ++i) {
      Coin& coin = coins[i];
      if (edit == 'l') coin.at.y += 40;
      if (edit == 't') coin.at = {coin.at.x + 1.25F, coin.at.y, coin.at.z + 300};
      if (edit == 'j') coin.at = {coin.at.x + Random(0.05F), coin.at.y, coin.at.z - Random(0.05F)};
      if (edit == 'w') coin.worth = static_cast<int>(Random(500)) + 2;
      if (edit == 'm' && i % 20 == 7) coin.room = (coin.room + 1) % kRooms;
      if (edit == 's') std::swap(coin, coins[random() % (i + 1)]);
    }
    // Each new coin is far from any that goes.
    for (int i = 0; i < 10 && edit == 'x'; ++i) {
      coins[i * 97 + 30].id = 0;
      coins.insert(coins.begin() + i * 97 + 80,
                   {-1 - i, coins[i * 97 + 80].room, {-50 - Random(900), 0, -50 - Random(900)}});
    }
    std::erase_if(coins, [](const Coin& coin) { return coin.id == 0; });
  }

  Template Level() const {
    EntityPatch level;
    for (int room = 0; room < kRooms; ++room) {
      EntityPatch inside;
      for (const Coin& coin : coins) {
        if (coin.room == room)
          inside.AddChild("", EntityPatch(TransformComponent{coin.at}, Counter{coin.worth}));
      }
      level.AddChild(std::to_string(room), inside);
    }
    return level.ToTemplate("Level");
  }

  Entity Spawn() {
    for (int i = 0; i < 1050; ++i) {
      const int row = i / 30;
      const Vector3f on_grid = {2.0F * static_cast<float>(i % 30), 0,
                                2.0F * static_cast<float>(row)};
      coins.push_back(
          {i + 1, i * kRooms / 1050,
           std::get<bool>(GetParam()) ? on_grid : Vector3f{Random(900), 0, Random(900)}});
    }
    world.AddTemplate(Level());
    return *world.SpawnEntityFromTemplate("Level", world.Root());
  }

  void Patch() {
    for (const char edit : std::get<std::string>(GetParam())) Edit(edit);
  }

  /// The id of each coin in the world, by where it is.
  std::map<std::pair<float, float>, int> Ids(Entity level) {
    std::map<std::pair<float, float>, int> ids;
    for (const Entity room : world.Children(level)) {
      for (const Entity coin : world.Children(room)) {
        const Vector3f at = world.Get<TransformComponent>(coin)->position;
        ids[{at.x, at.z}] = world.Has<Shield>(coin) ? world.Get<Shield>(coin)->strength : -1;
      }
    }
    return ids;
  }

  std::mt19937 random{1};
  std::vector<Coin> coins;
  World world{{.modules = {modules::kit()}}};
};

// Lift, translate, jitter, change the worth, move to another room, shuffle, and exchange some.
INSTANTIATE_TEST_SUITE_P(Patches, LargeLevel,
                         testing::Combine(testing::Values("lx", "tx", "jx", "wx", "ls", "js", "ws",
                                                          "lm", "ljwxs"),
                                          testing::Bool()));

TEST_P(LargeLevel, EveryCoinStaysItself) {
  const Entity level = Spawn();
  int id = 0;
  for (const Entity room : ChildrenOf(world, level)) {
    for (const Entity coin : ChildrenOf(world, room)) {
      ++id % 3 == 0 ? world.Destroy(coin) : world.Add(coin, Shield{id});
    }
  }
  Patch();
  ASSERT_TRUE(world.ReloadTemplates({Level()}));

  std::map<std::pair<float, float>, int> found = Ids(level);
  int wrong = 0;
  for (const Coin& coin : coins) {
    const int expected = coin.id < 0 ? -1 : coin.id % 3 == 0 ? 0 : coin.id;
    wrong += found[{coin.at.x, coin.at.z}] != expected ? 1 : 0;
  }
  EXPECT_EQ(wrong, 0);
  EXPECT_EQ(found.size(), coins.size());
}

TEST_P(LargeLevel, ACoinThatWasSavedAloneStaysItself) {
  std::map<int, std::string> saves;
  int id = 0;
  for (const Entity room : ChildrenOf(world, Spawn())) {
    for (const Entity coin : ChildrenOf(world, room)) {
      // Coins 31 and 127 are among those that go, and 208 and 508 among those that change rooms.
      if (++id % 131 == 0 || id == 31 || id == 127 || id == 208 || id == 508)
        saves[id] = *SaveToMemory(world, {.subtree = coin});
    }
  }
  Patch();
  world.AddTemplate(Level());
  std::map<int, std::uint32_t> nodes;
  std::uint32_t node = 0;
  for (int room = 0; room < kRooms; ++room) {
    ++node;
    for (const Coin& coin : coins) {
      if (coin.room == room) nodes[coin.id] = ++node;
    }
  }
  for (const auto& [saved, bytes] : saves) {
    const Entity coin = *LoadFromMemory(world, bytes);
    EXPECT_EQ(world.OriginOf(coin).node, nodes[saved]) << "coin " << saved;
  }
}

}  // namespace
}  // namespace kit
