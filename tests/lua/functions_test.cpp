// Functions that the game binds.

#include <stdexcept>

#include "lua/variables_fixture.h"
#include "match.warren.h"
#include "warren/errors.h"
#include "warren/lua_functions.h"

namespace stage {
namespace {

class LuaFunctions : public LuaVariables {
 public:
  LuaFunctions() {
    EXPECT_TRUE(BindFunction(world, "Join",
                             [](bool flag, std::uint8_t small, float real, std::string_view text,
                                const std::optional<std::string>& more) {
                               return Cat(flag, small, real, text, more.value_or("-"));
                             }));
    EXPECT_TRUE(
        BindFunction(world, "Weigh", [](const Vector3f& size, const std::vector<Entity>& owners) {
          std::vector<Ping> pings;
          pings.reserve(owners.size());
          for (const Entity owner : owners) {
            pings.push_back({static_cast<int>(size.y), owner});
          }
          return pings;
        }));
  }
};

TEST_F(LuaFunctions, TakeAndGiveEachKindOfValue) {
  BindFunction(world, "Heirs", [](const ScriptCall& call, int count) {
    return count == 0 ? std::nullopt : std::optional(std::vector{Entity(), call.self});
  });
  EXPECT_EQ(Do(R"(
    print(Native.Join(true, 2.0, 0.5, "a"), Native.Join(false, 255, 1, "", "b"))
    self.Bag.friends = {false, self}
    for _, ping in ipairs(Native.Weigh(self.Bag.size, self.Bag.friends)) do
      print(ping.amount, ping.from == self)
    end
    print(Native.Weigh({y = 4}, {self})[1].amount, #Native.Weigh({}, {}))
    print(Native.Heirs(0), Native.Heirs(1)[1], Native.Heirs(1)[2] == self))"),
            "");
  EXPECT_THAT(Printed(),
              ElementsAre("120.5a-\t02551b", "1\tfalse", "1\ttrue", "4\t0", "nil\tfalse\ttrue"));
}

TEST_F(LuaFunctions, CanGiveCommandsSendEventsAndCountTheirWork) {
  int calls = 0;
  BindFunction(world, "Mark", [&calls](ScriptCall& call) {
    call.commands.Set<Marked>(call.self);
    call.events.RegisterEventWithEntity(call.world.Root(), Ping{++calls});
    call.instructions = 100'000;
  });
  world.Add(world.Root(), ScriptComponent{"root.lua"});
  Write("root.lua", "function OnEvent.Ping(ping) print(ping.amount) end");
  EXPECT_THAT(Do("while true do pcall(Native.Mark) end"), HasSubstr("[W0704]"));
  EXPECT_TRUE(world.Has<Marked>(last));
  EXPECT_THAT(Printed(), ElementsAre("1", "2", "3", "4"));
}

TEST_F(LuaFunctions, AWrongCallAFailureAndAnExceptionAreErrorsAtTheLine) {
  BindFunction(world, "Fail", [](int how) -> Result<int> {
    if (how == 1) throw std::runtime_error("out of arrows");
    if (how == 2) throw how;
    if (how == 3) return Error("G0001", "no such quest");
    return how;
  });
  BindFunction(world, "Cheat", [](ScriptCall& call) { return call.world.Destroy(call.self); });
  const std::pair<const char*, const char*> cases[] = {
      {"Native.Jion()", "has bound no function 'Jion'; did you mean 'Join'?"},
      {"Native.Join()", "argument 1 of Native.Join takes true or false, but is given nil"},
      {"Native.Join(true, 256)", "takes an integer from 0 to 255, but is given 256"},
      {"Native.Join(true, 1.5)", "takes an integer, but is given 1.5"},
      {"Native.Join(true, 1, '1')", "takes a number, but is given a string"},
      {"Native.Join(true, 1, 1e300)", "takes a number that fits a float"},
      {"Native.Join(true, 1, 1, self)", "takes a string, but is given an entity"},
      {"Native.Fail(1, 2)", "Native.Fail is given 2 arguments, but takes 1"},
      {"Native.Weigh(1)", "takes Vector3f, but is given 1"},
      {"Native.Weigh({w = 1})", "Vector3f has no field 'w'"},
      {"Native.Weigh({}, {a = self})", "argument 2 of Native.Weigh takes a list"},
      {"Native.Weigh({}, {self, 3})", "argument 2[2] of Native.Weigh takes an entity"},
      {"Native.Fail(1)", "Native.Fail threw an exception: out of arrows"},
      {"Native.Fail(2)", "Native.Fail threw an exception ("},
      {"Native.Fail(3)", "Native.Fail failed: no such quest"},
      {"Native.Cheat()", "Native.Cheat failed: "}};
  for (const auto& [statement, message] : cases) {
    EXPECT_THAT(Do(std::string("\n") + statement),
                testing::AllOf(HasSubstr(".lua:2: error"), HasSubstr(message)));
  }
  EXPECT_EQ(Do("assert(not pcall(Native.Fail, 1) and Native.Fail(4) == 4)"), "");
  Make("Native.Fail(4)");
  Frame();
  EXPECT_THAT(Heard(), HasSubstr("cannot call a bound function; do that in Start"));
}

TEST_F(LuaFunctions, AScriptKeepsOneAndItsResultsThroughSavesAndCallsItsReplacement) {
  BindFunction(world, "Next", [](int count) { return count + 1; });
  Make(R"(
    local step, count = Native.Next, 0
    function Start() pings = Native.Weigh({y = 3}, {self}) end
    function Run() count = step(count); print(count, pings[1].amount, pings[1].from == self) end)");
  Frame();
  EXPECT_EQ(SaveAndLoad(), "");
  BindFunction(world, "Next", [](int count) { return count + 10; });
  EXPECT_THAT(ExpectOneFuture(), HasSubstr("21\t3\ttrue"));
}

TEST_F(LuaFunctions, BindingFailsWhereNoScriptCouldCallIt) {
  const auto nothing = [] {};
  World plain;
  EXPECT_THAT(BindFunction(plain, "Rest", nothing).ToString(), HasSubstr("give it the module"));
  BindFunction(world, "Physics.Ray", nothing);
  EXPECT_THAT(Heard(),
              testing::AllOf(HasSubstr("cannot bind 'Physics.Ray'"), HasSubstr("[W0711]")));
  EXPECT_THAT(BindFunction(world, "Rank", [](const match::Components::Score&) {}).ToString(),
              HasSubstr("this world has no match.Components.Score"));
}

}  // namespace
}  // namespace stage
