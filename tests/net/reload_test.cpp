// What reloading a template does on each end.

#include <gmock/gmock.h>

#include "net/harness.h"

namespace arena {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// Each child is named after its mesh.
Template Car(int points, const std::string& mesh, const std::vector<std::string>& children) {
  EntityPatch patch(Health{points}, Probe{1}, Look{mesh});
  for (const std::string& child : children) patch.AddChild(child, EntityPatch(Look{child}));
  return patch.ToTemplate("Car");
}

class ReloadedReplicas : public testing::Test, public Game {
 public:
  ReloadedReplicas() {
    for (World* each : {&host.world, &player.world}) {
      each->AddTemplate(Car(1, "old", {"horn", "wheel", "wheel", "seat"}));
    }
    car = *host.world.SpawnEntityFromTemplate("Car", host.root);
    Step();
    Said();
  }

  static void Reload(Place& place) {
    ASSERT_TRUE(place.world.ReloadTemplates({Car(2, "new", {"seat", "lamp", "wheel", "wheel"})}));
  }
  Entity Replica(Entity entity) const { return player.client.EntityOf(host.server.IdOf(entity)); }
  /// The points and the mesh of a car on the client, and then its children's meshes.
  std::string Shown(Entity top) const {
    const World& world = player.world;
    std::string text = std::to_string(world.Get<Health>(top)->points) + ' ' + MeshOf(top) + ':';
    for (const Entity child : world.Children(top)) text += ' ' + MeshOf(child);
    return text;
  }
  std::string MeshOf(Entity entity) const {
    return player.world.Has<Look>(entity) ? player.world.Get<Look>(entity)->mesh : "none";
  }

  Player& player = Join();
  Entity car;
};

TEST_F(ReloadedReplicas, KeepTheServersTreeAndValuesUntilItReloadsToo) {
  const Entity own = *player.world.SpawnEntityFromTemplate("Car", player.root);
  Reload(player);
  EXPECT_THAT(Said(), ElementsAre("changed 1 over 4")) << "hooks hear that it is a replica";
  EXPECT_EQ(Shown(Replica(car)), "1 new: horn wheel wheel seat");
  EXPECT_EQ(Shown(own), "2 new: seat lamp wheel wheel");
  player.world.Destroy(own);

  Reload(host);
  Step();
  EXPECT_EQ(Shown(Replica(car)), "2 new: seat lamp wheel wheel");
  EXPECT_EQ(Describe(player), Describe(host));
  EXPECT_THAT(player.Reported(), IsEmpty());
}

TEST_F(ReloadedReplicas, GetANewChildsOtherComponentsOnceTheClientHasReloadedToo) {
  Reload(host);
  const Entity later = *host.world.SpawnEntityFromTemplate("Car", host.root);
  const Entity brief = *host.world.SpawnEntityFromTemplate("Car", host.root);
  Step();
  EXPECT_THAT(player.Reported(), ElementsAre("W0757"));
  for (const Entity each : {car, later}) {
    EXPECT_EQ(Shown(Replica(each)), "2 old: seat none wheel wheel");
  }

  host.world.Destroy(brief);
  Step();
  Reload(player);
  Step();
  for (const Entity each : {car, later}) {
    EXPECT_EQ(Shown(Replica(each)), "2 new: seat lamp wheel wheel");
  }
  EXPECT_EQ(Describe(player), Describe(host));
  EXPECT_THAT(player.Reported(), IsEmpty());
}

TEST_F(ReloadedReplicas, OfATemplateThatTheClientLackedGetItsValuesOverThoseOfNeeds) {
  const Template van = EntityPatch(Probe{2}, Secret{9}, Look{"van"}).ToTemplate("Van");
  host.world.AddTemplate(van);
  const Entity plain = *host.world.SpawnEntityFromTemplate("Van", host.root);
  const Entity edited = *host.world.SpawnEntityFromTemplate("Van", host.root);
  Step();
  EXPECT_THAT(player.Reported(), ElementsAre("W0757"));
  EXPECT_EQ(player.world.Get<Secret>(Replica(plain))->code, 5);
  player.world.Modify<Secret>(Replica(edited))->code = 6;

  ASSERT_TRUE(player.world.ReloadTemplates({van}));
  Step();
  EXPECT_EQ(MeshOf(Replica(plain)), "van");
  EXPECT_EQ(player.world.Get<Secret>(Replica(plain))->code, 9);
  EXPECT_EQ(player.world.Get<Secret>(Replica(edited))->code, 6);
}

TEST_F(ReloadedReplicas, FollowTheLastOfSeveralReloadsBetweenTwoFrames) {
  const std::vector<std::string> names = {"horn", "wheel", "wheel", "seat"};
  ASSERT_TRUE(player.world.ReloadTemplates({Car(1, "old", names)}));
  ASSERT_TRUE(player.world.ReloadTemplates({Car(1, "old", {names.rbegin(), names.rend()})}));
  const Entity later = *host.world.SpawnEntityFromTemplate("Car", host.root);
  Step();
  EXPECT_EQ(Shown(Replica(later)), "1 old: horn wheel wheel seat");
}

TEST_F(ReloadedReplicas, OfALevelAreKnownByNameWhereverTheyStand) {
  const auto level = [](const std::vector<std::string>& names) {
    Template made = {"Level"};
    for (const std::string& name : names) {
      NodePatch& node = made.patch.nodes.emplace_back(EntityPatch(Look{name}).nodes.front());
      node.target = NodeTarget::kNew;
      node.name = name;
    }
    return made;
  };
  host.world.AddTemplate(level({"wall", "tower"}));
  player.world.AddTemplate(level({"gate", "tower", "wall"}));
  const std::vector<Entity> spawned = *host.world.SpawnAll("Level", host.root);
  Step();
  EXPECT_EQ(MeshOf(Replica(spawned.at(0))), "wall");
  EXPECT_EQ(MeshOf(Replica(spawned.at(1))), "tower");
}

TEST_F(ReloadedReplicas, AreNotDestroyedByALifetimeThatTheClientsTemplateGains) {
  player.world.ReloadTemplates({EntityPatch(Lifetime{0.1F}).ToTemplate("Car")});
  EXPECT_FALSE(player.world.Has<Lifetime>(Replica(car)));
  EXPECT_FALSE(player.world.Has<Look>(Replica(car)));
  EXPECT_TRUE(player.world.Has<Health>(Replica(car)));
}

}  // namespace
}  // namespace arena
