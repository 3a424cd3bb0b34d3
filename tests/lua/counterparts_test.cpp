// What becomes of the top level's tables, functions and coroutines in an edit or a load.

#include <random>

#include "lua/variables_fixture.h"
#include "platform/pattern.h"

namespace stage {
namespace {

class LuaCounterparts : public LuaVariables {
 public:
  /// Play picks the second entry of a list, which is then edited. Gives the entry's value, and its
  /// place in the new list.
  std::string Pick(const std::string& before, const std::string& after) {
    const std::string rest = R"(
      function Start() cur = list[2] end
      function Run()
        local place
        for i, entry in ipairs(list) do place = entry == cur and i or place end
        print(type(cur) == "function" and cur(-2.5) or cur and cur.n, place)
      end)";
    const std::string first = R"(
      local function make(n) return function() return n end end
      local function heal() return "heal" end
      local function attack() return "attack", 1.5, 1 << 40, function() return heal end end
      list = )";
    return Edit(first + before + rest, "local moves = {}\n\n" + first + after + rest);
  }
};

TEST_F(LuaCounterparts, AnEntryOfAListStaysItselfWhereverAnEditPutsIt) {
  EXPECT_EQ(Pick("{heal, attack}", "{function() return 'flee' end, heal, attack}"), "attack\t3");
  EXPECT_EQ(Pick("{heal, attack}", "{attack, heal}"), "attack\t1");
  EXPECT_EQ(Pick("{heal, attack}", "{heal, print}; other = {attack}"), "attack\tnil");
  EXPECT_EQ(Pick("{make(1), make(2)}", "{make(0), make(1), make(2)}"), "2\t3");
  EXPECT_EQ(Pick("{math.ceil, math.abs}", "{type, math.ceil, math.abs}"), "2.5\t3");
  EXPECT_EQ(Pick("{{n = 1}, {n = 2}}", "{{n = 0}, {n = 1}, {n = 2}}"), "2\t3");
  EXPECT_EQ(Pick("{{n = 1}, {n = 2}}", "{{n = 2}}"), "2\t1");
  EXPECT_EQ(Pick("{{n = 2}, {n = 2}}", "{{n = 0}, {n = 2}, {n = 2}}"), "2\t3");
  EXPECT_EQ(Pick("{{{1}}, {{2}}}", "{{{0}}, {{1}}, {{2}}}"), "nil\t3");
  EXPECT_EQ(Pick("{{n = 1}, {n = 2}}; top = list[2]", "{{n = 0}, {n = 1}, {n = 2}}; top = list[2]"),
            "2\t3");
}

TEST_F(LuaCounterparts, AnEditedEntryIsKnownByANameATextOrAFunction) {
  EXPECT_EQ(Pick("{{id = 'a', n = 1}, {id = 'b', n = 2}}",
                 "{{id = 'c', n = 1}, {id = 'a', n = 2}, {id = 'b', n = 3}}"),
            "3\t3");
  EXPECT_EQ(Pick("{{heal}, {attack, n = 2}}", "{{}, {heal}, {attack, n = 3}}"), "3\t3");
  EXPECT_EQ(Pick("{}; function Hit() return 1 end list = {heal, Hit}",
                 "{}; function Hit() return 2 end list = {attack, heal, Hit}"),
            "2\t3");
  EXPECT_EQ(Pick("{[2] = {n = 1}, [3] = {n = 2}}", "{[2] = {n = 2}, [3] = {n = 3}}"), "2\tnil");
}

TEST_F(LuaCounterparts, OneThatCannotBeKnownIsWarnedOf) {
  const auto doubt =
      testing::AllOf(HasSubstr("what the edit has made of 'cur'"), HasSubstr("W0706"));
  EXPECT_EQ(Pick("{heal, attack}", "{heal, function() return 'flee' end}"), "flee\t2");
  EXPECT_THAT(Heard(), doubt);
  EXPECT_EQ(Pick("{{n = 1}, {n = 2}}", "{{n = 1}, {n = 5}}"), "5\t2");
  EXPECT_THAT(Heard(), doubt);
  EXPECT_EQ(Pick("{{n = 1}, {n = 2}}", "{{n = 1}, {n = 5}, {n = 6}}"), "2\tnil");
  EXPECT_THAT(Heard(), doubt);
  EXPECT_EQ(Pick("{heal, attack}", "{heal}"), "nil\tnil");
  EXPECT_THAT(Heard(), HasSubstr("cannot keep 'cur'"));
  EXPECT_EQ(Pick("{{n = 1}, {n = 2}}", "{{n = 5}, {n = 2}}"), "2\t2");
}

TEST_F(LuaCounterparts, RandomEditsOfAListNeverChangeAnEntryInSilence) {
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): a test repeats.
  for (int round = 0; round < 24; ++round) {
    const auto spell = [&](const std::vector<int>& numbers) {
      const char* const forms[][2] = {
          {"{n = ", "}"}, {"make(", ")"}, {"function() return ", " end"}};
      std::string text;
      for (const int n : numbers)
        text += forms[round % 3][0] + std::to_string(n) + forms[round % 3][1] + ",\n";
      return '{' + text + '}';
    };
    std::vector<int> after = {1, 2, 3, 4, 5, 6};
    std::shuffle(after.begin(), after.end(), random);
    after.resize(2 + random() % 5);
    const auto place = std::ranges::find(after, 2);
    const std::string result = Pick(spell({1, 2, 3, 4}), spell(after));
    EXPECT_EQ(Heard().empty(), place != after.end()) << spell(after);
    if (place == after.end()) continue;
    EXPECT_EQ(result, "2\t" + std::to_string(place - after.begin() + 1));
  }
}

TEST_F(LuaCounterparts, ACoroutineOrAnIteratorIsWarnedOfOnceItHasMovedOn) {
  for (const char* maker :
       {"step = coroutine.wrap(pay)", "step = coroutine.wrap(pay); step()",
        "step = coroutine.wrap(function() end)",
        "local co = coroutine.create(pay); function step() coroutine.resume(co) end",
        "step = ('a b'):gmatch('%a')", "step = pairs{1, 2}"}) {
    SCOPED_TRACE(maker);
    Make(std::string("local function pay() repeat until coroutine.yield() end ") + maker +
         " function Run() if self.Tally.count > 0 then step() end end");
    Frame();
    EXPECT_EQ(SaveAndLoad(), "");
    world.Modify<Tally>(*world.Children(world.Root()).begin())->count = 1;
    Frame();
    EXPECT_THAT(SaveAndLoad(), warren::test::HasPattern("progress of '(step|co)';.*W0706"));
    world.Modify<Tally>(*world.Children(world.Root()).begin())->count = 0;
    Frame();
    EXPECT_EQ(SaveAndLoad(), "");
    world.Destroy(*world.Children(world.Root()).begin());
  }
}

}  // namespace
}  // namespace stage
