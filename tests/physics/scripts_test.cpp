// The queries, from Lua.

#include "physics/lab.h"
#include "physics_scripts.module.h"
#include "script_setup.h"
#include "warren/lua.h"

namespace lab {
namespace {

class PhysicsScriptTest : public testing::Test, public Lab {
 public:
  PhysicsScriptTest() : Lab(modules::physics_scripts()) { SetUpScripts(world); }
};

TEST_F(PhysicsScriptTest, TheMineTakesWhatIsNearOnceSomethingIsAboveIt) {
  Make(root, SphereCollider{0.2F}, CollisionMasks{1}, ScriptComponent{"mine.lua"});
  const Entity near = Make(root, At(5, 0, 0), BoxCollider{}, CollisionMasks{2});
  const Entity far = Make(root, At(6, 0, 0), BoxCollider{}, CollisionMasks{2});
  Advance(2);
  EXPECT_TRUE(world.Exists(near));
  const Entity above = Make(root, At(0, 2, 0), BoxCollider{}, CollisionMasks{4});
  Advance(1);
  EXPECT_FALSE(world.Exists(near));
  EXPECT_TRUE(world.Exists(far) && world.Exists(above));
}

TEST_F(PhysicsScriptTest, AScriptGetsHitsInOrderAndAnErrorAtItsLine) {
  std::vector<std::string> lines;
  const char* script = R"(function Start()
    local to = {x = 20}
    local rays, sweeps = Native.RaycastAll{vTo = to}, Native.SweepAll{vTo = to, fRadius = 2}
    print(string.format("%d %.2f %.2f %.2f", #rays, rays[2].distance, sweeps[2].distance,
                        Native.Sweep{vTo = to, vExtents = {x = 1, y = 1, z = 1}}.point.x))
    Native.Sweep{vTo = to}
  end)";
  ConfigureScripts(world, {.sources = {{"ask.lua", script}},
                           .on_print = [&](std::string_view line) { lines.emplace_back(line); }});
  for (const float x : {10.0F, 5.0F}) Make(root, At(x, 0, 0), BoxCollider{});
  Make(root, ScriptComponent{"ask.lua"});
  Advance(1);
  EXPECT_THAT(lines, ElementsAre(testing::HasSubstr("2 9.50 7.50 4.50")));
  EXPECT_EQ(Reported().size(), 1);
  EXPECT_THAT(messages, testing::ContainsRegex("ask.lua:6.*give an fRadius"));
}

}  // namespace
}  // namespace lab
