// Cylinders, cones, meshes and height fields.

#include <cmath>

#include "physics/lab.h"
#include "survey.h"
#include "warren/introspection.h"

namespace lab {
namespace {

TEST_F(PhysicsTest, EachShapeHasTheMassAndInertiaOfItsGeometry) {
  const auto expect = [&](float volume, const Vector3f& inertia, const auto&... components) {
    RigidBody body = Drifting();
    body.fDensity = 1 / volume;
    body.vImpulse = {1, 0, 0};
    body.vAngularImpulse = inertia;
    const Entity entity = Make(root, body, components...);
    Advance(1, 0);
    EXPECT_TRUE(Near(Velocity(entity), {1, 0, 0}, 1e-4F)) << volume;
    EXPECT_TRUE(Near(Spin(entity), {1, 1, 1}, 1e-4F)) << volume;
    world.Destroy(entity);
  };
  expect(kPi * 4 * 3, {1.75F, 2, 1.75F}, CylinderCollider{2, 3});
  expect(kPi * 4, {0.9375F, 1.2F, 0.9375F}, ConeCollider{2, 3});
  // Its cylinder has 0.6 of the mass.
  expect(kPi * 10 / 3, {1.21F, 0.46F, 1.21F}, CapsuleCollider{1, 2});
  AddCollisionMesh(world, Cube(1));
  expect(48, {13.0F / 3, 10.0F / 3, 5.0F / 3},
         MeshCollider{.szCollisionModel = "cube", .bConvex = true}, ScaleComponent{{-1, 2, 3}});
}

TEST_F(PhysicsTest, ACylinderRollsDownASlopeAtTwoThirdsOfTheSliding) {
  const Quaternionf tilt = AxisAngle({0, 0, 1}, -20 * kDegree);
  Make(root, TransformComponent{{}, tilt}, BoxCollider{{50, 1, 50}, {0, -1, 0}});
  const Entity drum =
      Make(root, TransformComponent{Vector3f{0, 0.5F, 0} * tilt, AxisAngle({1, 0, 0}, kPi / 2)},
           RigidBody{.fAngularDamping = 0}, CylinderCollider{0.5F, 2});
  Advance(90);
  EXPECT_TRUE(Near(Velocity(drum),
                   Vector3f{1.5F * kG * std::sin(20 * kDegree) * 2 / 3, 0, 0} * tilt, 0.04F));
}

TEST_F(PhysicsTest, ShapesThatAreDroppedAskewSettleOnAFlatSide) {
  AddCollisionMesh(world, Cube(0.5F, AxisAngle({1, 2, 3}, 1)));
  Make(root, HeightFieldCollider{std::vector<float>(81), 9, 3, 3});
  const auto drop = [&](float x, const auto& collider) {
    return Make(root, TransformComponent{{x, 1, 0}, AxisAngle({1, 0, 1}, 0.25F)}, RigidBody{},
                collider);
  };
  const Entity bodies[] = {drop(-6, CylinderCollider{1, 1}), drop(-2, ConeCollider{1, 1}),
                           drop(2, BoxCollider{}),
                           drop(6, MeshCollider{.szCollisionModel = "cube", .bConvex = true})};
  Advance(360);
  for (const Entity body : bodies) {
    EXPECT_NEAR(Position(body).y, 0.5F, 0.005F) << Position(body).x;
    EXPECT_EQ(Velocity(body), Vector3f()) << Position(body).x;
  }
}

TEST_F(PhysicsTest, ABarrelRollsStraightOverTheSeamsOfFlatGround) {
  Make(root, HeightFieldCollider{std::vector<float>(std::size_t{41} * 41), 41, 1, 1});
  for (const float speed : {1.0F, 3.0F, 6.0F}) {
    const Entity barrel =
        Make(root, TransformComponent{{-15, 0.498F, 0.13F}, AxisAngle({1, 0, 0}, kPi / 2)},
             RigidBody{.fAngularDamping = 0,
                       .vVelocity = {speed, 0, 0},
                       .vAngularVelocity = {0, 0, -2 * speed}},
             CylinderCollider{0.5F, 1});
    Advance(300);
    EXPECT_TRUE(Near(Position(barrel), {5 * speed - 15, 0.5F, 0.13F}, 0.03F * speed));
    world.Destroy(barrel);
  }
}

TEST_F(PhysicsTest, ABallRollsToTheBottomOfAValleyOfHeights) {
  HeightFieldCollider valley = {
      .uColumns = 5, .fColumnScale = 2, .fRowScale = 10, .fHeightScale = 0.5F};
  for (int row = 0; row < 2; ++row) valley.heights.insert(valley.heights.end(), {4, 2, 0, 2, 4});
  const Entity land = Make(root, At(10, 1, 0), valley);
  const Entity ball =
      Make(root, At(7, 4, 1), RigidBody{.fAngularDamping = 3}, SphereCollider{0.5F});
  Advance(420);
  // Each side rises by 1 in 2.
  EXPECT_TRUE(Near(Position(ball), {10, 1 + 0.5F * std::sqrt(1.25F), 1}, 0.01F));
  const RaycastHit hit = Cast({{13, 9, 2}, {13, -9, 2}}).at(0);
  EXPECT_EQ(hit.entity, land);
  EXPECT_TRUE(Near(hit.point, {13, 2.5F, 2}, 1e-5F));
  EXPECT_TRUE(Near(hit.normal, Normalized(Vector3f{-1, 2, 0}), 1e-5F));

  world.Modify<HeightFieldCollider>(land)->heights.assign(10, -2);
  Advance(120);
  EXPECT_NEAR(Position(ball).y, 0.5F, 0.01F);
}

TEST_F(PhysicsTest, ThinThingsThatTumbleOnToRoughGroundNeverGoThroughIt) {
  Dice dice(6);
  HeightFieldCollider ground = {.uColumns = 41, .fColumnScale = 0.5F, .fRowScale = 0.5F};
  for (int i = 0; i < 41 * 41; ++i) ground.heights.push_back(dice.Between(0, 0.2F));
  Make(root, ground);
  std::vector<Entity> things;
  for (int i = 0; i < 24; ++i) {
    const Quaternionf turn =
        AxisAngle({dice.Between(-1, 1), 1, dice.Between(-1, 1)}, dice.Between(0, 6));
    things.push_back(Make(root,
                          TransformComponent{{dice.Between(-3, 3), 1, dice.Between(-3, 3)}, turn},
                          CollisionMasks{2, 1},
                          RigidBody{.vVelocity = {0, -dice.Between(0, 20), 0},
                                    .vAngularVelocity = Vector3f{15, 0, 0} * turn}));
    i % 2 == 0 ? world.Add(things.back(), CapsuleCollider{0.05F})
               : world.Add(things.back(), BoxCollider{{0.5F, 0.02F, 0.3F}});
  }
  Advance(50);
  for (const Entity thing : things) EXPECT_GT(Position(thing).y, 0);
}

TEST_F(PhysicsTest, RaysAgreeOnAHeightFieldAndTheSameTrianglesAsAMesh) {
  Dice dice(4);
  HeightFieldCollider field = {.uColumns = 12};
  CollisionMesh mesh = {.name = "land"};
  for (std::uint32_t i = 0; i < 12 * 9; ++i) {
    const std::uint32_t row = i / 12;
    field.heights.push_back(dice.Between(0, 2));
    mesh.vertices.insert(mesh.vertices.end(), {static_cast<float>(i % 12) - 5.5F,
                                               field.heights.back(), static_cast<float>(row) - 4});
    if (i % 12 < 11 && row < 8)
      mesh.indices.insert(mesh.indices.end(), {i, i + 12, i + 13, i, i + 13, i + 1});
  }
  AddCollisionMesh(world, mesh);
  const TransformComponent place = {{1, 2, 3}, AxisAngle({1, 5, 0}, 1)};
  Make(root, place, ScaleComponent{{2, 1, -1.5F}}, field);
  Make(root, place, ScaleComponent{{2, 1, -1.5F}}, MeshCollider{"land"});
  int hit = 0;
  for (int i = 0; i < 300; ++i) {
    const auto any = [&] {
      return Vector3f{dice.Between(-12, 12), dice.Between(-3, 9), dice.Between(-12, 12)};
    };
    const Vector3f from = any();
    const Vector3f to = i % 5 == 0 ? from - Vector3f{0, 20, 0} : any();
    const std::vector<RaycastHit> hits = QueryPhysics(world).RaycastAll(from, to);
    if (hits.empty()) continue;
    ++hit;
    ASSERT_EQ(hits.size(), 2) << i;
    ASSERT_TRUE(Near(hits[0].point, hits[1].point, 1e-4F)) << i;
  }
  EXPECT_GT(hit, 50);
}

TEST_F(PhysicsTest, TemplatesBringTheirMeshesAndInstancesShareOneShape) {
  const Entity mound = Spawn("Mound");
  EXPECT_TRUE(Near(Cast({{0, 9, 0}, {0, -9, 0}}).at(0).point, {0, 1.2F, 0}, 1e-5F));
  EXPECT_EQ(Cast({{0, -9, 0}, {0, 9, 0}}).at(0).entity, mound);
  // The model has it as a cube of side 2 whose centre is at (10, 1, 0).
  const Entity rock = Spawn("Rock");
  EXPECT_TRUE(Near(Cast({{20, 1, 0}, {0, 1, 0}}).at(0).point, {11, 1, 0}, 1e-4F));
  world.Modify<RigidBody>(rock)->vImpulse.z = 80;
  Advance(1, 0);
  EXPECT_NEAR(Velocity(rock).z, 1, 1e-4F);

  Make(root, ScaleComponent{{2, 2, 2}}, *world.Get<MeshCollider>(mound));
  physics::Survey survey(world);
  std::vector<const physics::Form*> forms;
  for (const physics::BodySpec& body : survey.Take().bodies) {
    if (body.entity != rock) forms.push_back(body.solids.at(0).form.get());
  }
  EXPECT_THAT(forms, ElementsAre(testing::NotNull(), forms.at(0)));
}

TEST_F(PhysicsTest, AReloadedMeshReplacesTheShapeOfWhatIsThere) {
  Spawn("Mound");
  const Entity ball = Make(root, At(0, 2, 0), RigidBody{.lockPosition = {.x = true, .z = true}},
                           SphereCollider{0.5F});
  Advance(200);
  Template edited = *FindTemplate(world, "Mound");
  CollisionMesh lower = Cube(0.25F);
  lower.name = "island.gltf#Mound";
  edited.meshes = {{std::make_shared<CollisionMesh>(lower)}};
  ASSERT_TRUE(world.ReloadTemplates({*DecodeTemplate(EncodeTemplate(edited), "Mound.vent")}));
  Advance(60);
  EXPECT_NEAR(Position(ball).y, 0.75F, 0.005F);
}

TEST_F(PhysicsTest, AKinematicMeshCarriesACrateAndAHullIsATrigger) {
  AddCollisionMesh(world, Cube(2));
  const Entity lift = Make(root, At(0, -2, 0), RigidBody{.bKinematic = true}, MeshCollider{"cube"});
  const Entity crate = Make(root, At(0, 0.5F, 0), RigidBody{}, BoxCollider{});
  const Entity zone = Make(
      root, At(0, 5, 0),
      MeshCollider{
          .szCollisionModel = "cube", .bConvex = true, .bIsTrigger = true, .fMeshScale = 0.5F});
  while (Heard().entered.empty() && world.Time() < 4) {
    world.Modify<TransformComponent>(lift)->position.y += 2 * kFrame;
    Advance(1);
  }
  EXPECT_THAT(Heard().entered, ElementsAre(std::pair(zone, crate)));
  EXPECT_NEAR(Position(crate).y, 3.5F, 0.04F);
  EXPECT_NEAR(Position(lift).y, 1, 0.04F);
}

TEST_F(PhysicsTest, EachBadMeshOrHeightFieldIsReportedOnce) {
  AddCollisionMesh(world, Cube(1));
  AddCollisionMesh(world,
                   {"sheet", {0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 1}, {0, 1, 2, 1, 2, 3, 0, 0, 0}});
  const auto expect = [&](const char* code, const char* text, const auto&... components) {
    const Entity entity = Make(root, Identifier{"odd"}, components...);
    Advance(3);
    EXPECT_THAT(Reported(), ElementsAre(code)) << text;
    EXPECT_THAT(messages, testing::AllOf(testing::HasSubstr("'odd'"), testing::HasSubstr(text)));
    world.Destroy(entity);
  };
  expect("W0615", "'nowhere.glb#part', which this world lacks",
         MeshCollider{"nowhere.glb", "part"});
  expect("W0615", "is flat", MeshCollider{.szCollisionModel = "sheet", .bConvex = true});
  expect("W0615", "has no inside", MeshCollider{"cube"}, RigidBody{});
  expect("W0615", "has no inside", MeshCollider{.szCollisionModel = "cube", .bIsTrigger = true});
  expect("W0610", "bad size", MeshCollider{.szCollisionModel = "cube", .fMeshScale = 0});
  expect("W0615", "has 5 heights", HeightFieldCollider{{0, 0, 0, 0, 0}});
  expect("W0615", "not a number", HeightFieldCollider{{0, NAN, 0, 0}});
  expect("W0610", "bad size", HeightFieldCollider{{0, 1e6F, 0, 0}});
  expect("W0610", "bad size", ConeCollider{1, 0});

  for (const CollisionMesh& mesh :
       {CollisionMesh{"a", {0, 0, 0}, {0, 0, 1}}, CollisionMesh{"b", {0, 0, 0}, {}},
        CollisionMesh{"c", {0, NAN, 0}, {0, 0, 0}}}) {
    EXPECT_THAT(AddCollisionMesh(world, mesh).ToString(), testing::HasSubstr("W0615"));
  }
  // A collider that has waited for its mesh gets it.
  const Entity late = Make(root, MeshCollider{"late"});
  Advance(1);
  EXPECT_THAT(Reported(), ElementsAre("W0615"));
  AddCollisionMesh(world, {"late", Cube(1).vertices, Cube(1).indices});
  EXPECT_EQ(Cast({{0, 9, 0}, {}}).at(0).entity, late);
}

}  // namespace
}  // namespace lab
