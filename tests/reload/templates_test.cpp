// What live instances make of an edit.

#include <algorithm>
#include <functional>
#include <random>
#include <stdexcept>

#include "reload/reload_files.h"

namespace warren::test {
namespace {

TEST_F(ReloadFiles, PlayParametersOverridesAndStateKeepTheirValues) {
  Save("entities/Refit.yml",
       "Inherits: Tank\nOverrides: [{EntityWithID: turret, Mover: {turn: 8}}]\n");
  const Entity refit = Spawn("Refit");
  const Entity played = Spawn("Tank");
  const Entity given = *world.SpawnEntityFromTemplate(
      "Tank", world.Root(), EntityPatch().Change(Mover{}, Mover{.speed = 6}));
  world.Modify<Mover>(played)->speed = 4;
  world.SetEnabled<Health>(played, false);
  Write("entities/Vehicle.yml", "Mover: {speed: 5, turn: 1}\nHealth: {most: 50, points: 50}\n");
  Save("entities/Tank.yml",
       "Inherits: Vehicle\nChildren: [{Identifier: {name: turret}, Mover: {speed: 7, turn: 2}}]\n");

  EXPECT_EQ(Speed(played), 4);
  EXPECT_EQ(world.Get<Mover>(played)->turn, 1);
  EXPECT_EQ(Speed(given), 6);
  EXPECT_EQ(world.Get<Health>(played)->most, 50);
  EXPECT_EQ(world.Get<Health>(played)->points, 100);
  EXPECT_FALSE(world.IsEnabled<Health>(played));
  EXPECT_EQ(Speed(world.Find(refit, "turret")), 7);
  EXPECT_EQ(world.Get<Mover>(world.Find(refit, "turret"))->turn, 8);
  EXPECT_EQ(world.Get<Mover>(world.Find(played, "turret"))->turn, 2);
}

TEST_F(ReloadFiles, ComponentsComeAndGoButPlaysChoicesStay) {
  Save("entities/Boat.yml", "Health:\nCache:\n");
  const Entity plain = Spawn("Boat");
  const Entity played = Spawn("Boat");
  world.Remove<Cache>(played);
  world.Add(played, Engine{99});
  world.Add<Trace>(played);
  Save("entities/Boat.yml", "Cache: {size: 2}\nEngine:\nStunned:\n");

  EXPECT_FALSE(world.Has<Health>(plain));
  EXPECT_TRUE(world.Has<Stunned>(plain));
  EXPECT_TRUE(world.Has<Mover>(plain)) << "Engine needs it";
  EXPECT_EQ(world.GetRuntimeData<Cache>(plain)->loads, "load1 reload1 ");
  EXPECT_FALSE(world.Has<Cache>(played));
  EXPECT_TRUE(world.Has<Trace>(played));
  EXPECT_EQ(world.Get<Engine>(played)->power, 99);
}

TEST_F(ReloadFiles, AnEditThatMadeTheGameThrowCanBeUndone) {
  Save("entities/Boat.yml", "Health:\n");
  const Entity boat = Spawn("Boat");
  world.Observe<Stunned>(
      {.on_attach = [](Entity, const Stunned&) { throw std::runtime_error("stunned"); }});
  Write("entities/Boat.yml", "Health:\nStunned:\n");
  EXPECT_THROW(Await(), std::runtime_error);
  EXPECT_TRUE(world.Has<Stunned>(boat));
  Save("entities/Boat.yml", "Health:\n");
  EXPECT_FALSE(world.Has<Stunned>(boat));
}

TEST_F(ReloadFiles, ChildrenComeAndGoAndReferencesFollow) {
  const Entity first = Spawn("Tank");
  const Entity second = Spawn("Tank");
  const Entity turret = world.Find(first, "turret");
  const Entity rider = world.Create(turret);
  world.Destroy(world.Find(second, "turret"));
  Save("entities/Tank.yml", R"(
Gun: {target: mast/flag}
Children:
  - Identifier: {name: mast}
    Children:
      - {Identifier: {name: flag}, Gun: {target: ../..}, Trace: , Cache: ,
         InitializerEvents: [{Ping: {note: hello}}]}
  - {Identifier: {name: turret}, Children: [{Identifier: {name: barrel}}]}
)");
  EXPECT_EQ(ChildNames(first), "mast turret ");
  EXPECT_EQ(ChildNames(second), "mast ");
  EXPECT_EQ(world.Find(first, "turret"), turret);
  world.Update(1);
  for (const Entity tank : {first, second}) {
    const Entity flag = world.Find(tank, "mast/flag");
    EXPECT_EQ(world.Get<Gun>(tank)->target, flag);
    EXPECT_EQ(world.Get<Gun>(flag)->target, tank);
    EXPECT_THAT(world.Get<Trace>(flag)->text, testing::StartsWith("hello1 a1"));
  }

  const Entity barrel = world.Find(turret, "barrel");
  ASSERT_TRUE(world.Exists(barrel));
  Save("entities/Tank.yml", "Gun:\n");
  EXPECT_FALSE(world.Exists(turret));
  EXPECT_FALSE(world.Exists(barrel));
  EXPECT_FALSE(world.Get<Gun>(first)->target);
  EXPECT_EQ(world.Parent(rider), first);
}

TEST_F(ReloadFiles, ReorderedChildrenKeepTheirHandlesAndPlaysStayPut) {
  const auto file = [](const std::string& names) {
    std::string text = "Children:\n";
    for (const char name : names) text += std::string("  - Identifier: {name: ") + name + "}\n";
    return text;
  };
  Save("entities/Row.yml", file("abcd"));
  const Entity row = Spawn("Row");
  const Entity a = world.Find(row, "a");
  const Entity d = world.Find(row, "d");
  world.Add(world.Create(row), Identifier{"rider"});
  world.SetParent(d, world.Root());
  Save("entities/Row.yml", file("dcnab"));
  EXPECT_EQ(ChildNames(row), "c n a b rider ");
  EXPECT_EQ(world.Find(row, "a"), a);
  EXPECT_EQ(world.Parent(d), world.Root());
}

TEST_F(ReloadFiles, ALevelGainsEntitiesAfterItsFirstIsGone) {
  const std::string two = "- Identifier: {name: a}\n- Identifier: {name: b}\n";
  Save("entities/Level.yml", two);
  const Entity holder = world.Create(world.Root());
  world.Destroy(*world.SpawnEntityFromTemplate("Level", holder));
  Save("entities/Level.yml", two + "- Identifier: {name: c}\n");
  EXPECT_EQ(ChildNames(holder), "b c ");
}

TEST_F(ReloadFiles, ListsMapsTextAndOneofsFollowUnlessPlayChangedThem) {
  Save("entities/Post.yml", "Gun: {bursts: [1, 2], label: old, stock: {ap: 1}, single: 3}\n");
  const Entity plain = Spawn("Post");
  const Entity played = Spawn("Post");
  world.Modify<Gun>(played)->bursts.push_back(3);
  world.Modify<Gun>(played)->mode.single = 4;
  Save("entities/Post.yml", "Gun: {bursts: [], stock: {he: 2}, spread: 0.5, shell: Crate}\n");
  const Entity fresh = Spawn("Post");
  EXPECT_TRUE(Equal(*world.Get<Gun>(plain), *world.Get<Gun>(fresh)));
  const Gun& gun = *world.Get<Gun>(played);
  EXPECT_THAT(gun.bursts, ElementsAre(1, 2, 3));
  EXPECT_EQ(gun.which_mode, derby::Components::Gun_single_tag);
  EXPECT_FALSE(gun.has_label);
  EXPECT_THAT(gun.stock, ElementsAre(testing::Pair("he", 2)));
}

TEST_F(ReloadFiles, AMultiInstanceKeepsItsStateWhenOthersComeAndGo) {
  Save("entities/Mage.yml", "Buff: [{power: 1}, {power: 2}, {power: 3}]\n");
  const Entity mage = Spawn("Mage");
  for (const int i : {0, 1, 2}) world.Modify<Buff>(mage, i)->stacks = i + 1;
  Save("entities/Mage.yml", "Buff: [{power: 2}, {power: 30}]\n");
  EXPECT_EQ(Buffs(mage), "2x2 30x3 ");
  Save("entities/Mage.yml", "Buff: [{power: 5, stacks: 9}, {power: 2}, {power: 30}]\n");
  EXPECT_EQ(Buffs(mage), "5x9 2x2 30x3 ");
  Save("entities/Mage.yml", "Buff: [{power: 6, stacks: 9}, {power: 2}, {power: 30}]\n");
  EXPECT_EQ(Buffs(mage), "6x9 2x2 30x3 ");
}

TEST_F(ReloadFiles, TheMultiInstancesThatPlayAddedOrRemovedStaySo) {
  Save("entities/Mage.yml", "Buff: [{power: 1}, {power: 2}]\n");
  const Entity added = Spawn("Mage");
  const Entity removed = Spawn("Mage");
  const Entity both = Spawn("Mage");
  for (const Entity mage : {removed, both}) world.Remove<Buff>(mage, 0);
  for (const Entity mage : {added, both}) world.Add(mage, Buff{77});
  Save("entities/Mage.yml", "Buff: [{power: 1}, {power: 20}, {power: 3}]\n");
  EXPECT_EQ(Buffs(added), "1x0 20x0 77x0 3x0 ");
  EXPECT_EQ(Buffs(removed), "20x0 3x0 ");
  EXPECT_EQ(Buffs(both), "20x0 77x0 3x0 ");
  Save("entities/Mage.yml", "Health:\n");
  EXPECT_EQ(Buffs(added), "77x0 ");
  EXPECT_FALSE(world.Has<Buff>(removed));
  EXPECT_EQ(Buffs(both), "77x0 ");
}

/// A tree of up to three levels, whose children have distinct names or none.
std::string RandomEntity(std::mt19937& random, const std::string& name, int depth) {
  const auto number = [&] { return std::to_string(random() % 3); };
  std::string text = name.empty() ? "{" : "{Identifier: {name: " + name + "}, ";
  if (random() % 2 == 0) text += "Mover: {speed: " + number() + "}, ";
  if (random() % 3 == 0) text += "Engine: {power: " + number() + "}, ";
  if (random() % 3 == 0) text += "Stunned: {}, ";
  text += "Buff: [";
  for (auto left = random() % 5; left != 0; --left) text += "{power: " + number() + "}, ";
  text += "], ";
  std::vector<std::string> names = {"a", "b", "c", "", ""};
  std::shuffle(names.begin(), names.end(), random);
  names.resize(depth < 2 ? random() % 5 : 0);
  if (random() % 2 == 0) {
    const bool down = !names.empty() && !names[0].empty();
    text += "Gun: {target: " + (down ? names[0] : ".") + ", bursts: [" + number() + "]}, ";
  }
  text += "Children: [";
  for (const std::string& child : names) text += RandomEntity(random, child, depth + 1) + ", ";
  return text + "]}";
}

TEST_F(ReloadFiles, AnUntouchedInstanceIsAlwaysTheSameAsAFreshOne) {
  std::mt19937 random(7);
  Save("entities/Tree.yml", "Health:\n");
  Spawn("Tree");
  for (int edit = 0; edit < 40; ++edit) {
    const std::string text = RandomEntity(random, "", 0);
    Write("entities/Tree.yml", text);
    ASSERT_TRUE(reloader->Poll().status) << Heard();
    World fresh({.modules = {modules::derby()}});
    Reloader(fresh, Options(0)).Poll();
    ASSERT_TRUE(fresh.SpawnEntityFromTemplate("Tree", fresh.Root()));
    ASSERT_EQ(world.Hash(), fresh.Hash()) << text;
  }
}

}  // namespace
}  // namespace warren::test
