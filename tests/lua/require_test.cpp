// Scripts that are made of several files.

#include "lua/variables_fixture.h"

namespace stage {
namespace {

using LuaRequire = LuaVariables;

constexpr const char* kPurse = R"(
  local Purse, count, step = {spent = 0}, 0, 1
  function Purse.Add() count = count + step; Purse.spent = Purse.spent + 2; return count end
  return Purse)";

constexpr const char* kShopper = R"(
  local purse = require("lib.purse")
  local count = 100
  function Run() count = count + 10; print(purse.Add(), require("lib/purse").spent, count) end)";

std::string Replaced(std::string text, std::string_view old, std::string_view fresh) {
  return text.replace(text.find(old), old.size(), fresh);
}

TEST_F(LuaRequire, RunsAFileOnceForEachEntityAndGivesWhatItReturns) {
  Write("lib/names.lua", "print(...) return {}");
  Write("plain.lua", "function OnEvent.Ping() print('heard') end");
  Write("a.lua", R"(
    local names = require("lib.names")
    names[#names + 1] = self
    print(#require("lib.names"), require("plain"), (pcall(require, "optional"))))");
  const Entity first = Attach(world.Root(), "a.lua");
  Attach(world.Root(), "a.lua");
  const std::string each = "lib.names\tlib/names.lua\n1\ttrue\tfalse";
  EXPECT_EQ(Frame(), each + "\n" + each);
  world.SendNow(first, Ping());
  EXPECT_THAT(Printed(), ElementsAre("heard"));
}

TEST_F(LuaRequire, FindsAModulesScripts) {
  Make("print(require('deep.move') ~= nil, require('empty'))");
  EXPECT_THAT(Frame(), testing::EndsWith("true\ttrue"));
}

TEST_F(LuaRequire, AFilesVariablesAreHashedSavedAndRestored) {
  Write("lib/purse.lua", kPurse);
  Make(kShopper);
  Frame();
  SaveAndLoad();
  EXPECT_EQ(Frame(), "2\t4\t120");
  EXPECT_THAT(ExpectOneFuture(), HasSubstr("6\t12\t160"));

  Write("hidden.lua", "local n = 0 return function() n = n + 1 end");
  Make("require('hidden') function Run() require('hidden')() end");
  world.Destroy(*world.Children(world.Root()).begin());
  world.Update(0);
  const std::uint64_t hash = world.Hash();
  world.Update(0);
  EXPECT_NE(world.Hash(), hash);
}

TEST_F(LuaRequire, AnEditOfEitherFileKeepsTheVariablesOfBoth) {
  Write("lib/purse.lua", kPurse);
  Write("a.lua", kShopper);
  Attach(world.Root(), "a.lua");
  Frame();
  Write("lib/purse.lua", Replaced(kPurse, "0, 1", "0, 5"));
  EXPECT_EQ(Frame(), "6\t4\t120");
  Write("a.lua", Replaced(kShopper, "+ 10", "+ 1"));
  EXPECT_EQ(Frame(), "11\t6\t121");
  SaveAndLoad();
  Write("lib/purse.lua", Replaced(kPurse, "0, 1", "0, 100"));
  EXPECT_EQ(Frame(), "111\t8\t122");
}

TEST_F(LuaRequire, AFileThatIsDroppedTakesItsVariablesAndGivesThemToNoOther) {
  Write("lib/purse.lua", kPurse);
  Write("other.lua", "local count = 0 return function() return count end");
  const char* first = "local purse = require('lib.purse') function Run() print(purse.Add()) end";
  Write("a.lua", first);
  Attach(world.Root(), "a.lua");
  Frame();
  Write("a.lua", "local other = require('other') function Run() print(other()) end");
  EXPECT_EQ(Frame(), "0");
  Write("a.lua", first);
  EXPECT_EQ(Frame(), "1");
}

TEST_F(LuaRequire, AFaultNamesTheFileThatItIsIn) {
  const std::string name = std::string(70, 'x');
  for (const char* fault : {"error('x')", "error({})", "self.Tally.cuont = 1", "while true do end",
                            "coroutine.wrap(function() error('x') end)()"}) {
    for (const std::string& file : {std::string("short"), name}) {
      Write(file + ".lua", std::string("return function()\n\n") + fault + "\nend");
      Make("local act = require('" + file + "') function Run() act() end");
      Frame();
      EXPECT_THAT(Heard(), testing::AllOf(testing::StartsWith(file + ".lua:3: error"),
                                          HasSubstr(std::string("| ") + fault)));
      world.Destroy(*world.Children(world.Root()).begin());
    }
  }
  Write("slip.lua", "\nfunction OnEvent.Pnig() end");
  Make("require('slip')");
  Frame();
  EXPECT_THAT(Heard(), testing::StartsWith("slip.lua:2: error"));
}

TEST_F(LuaRequire, SaysWhyItCannot) {
  Write("tools.lua", "");
  Write("ring.lua", "require('round')");
  Write("round.lua", "\nrequire('ring')");
  const std::pair<const char*, const char*> cases[] = {
      {"require('tool')", "no such script; did you mean 'tools.lua'?"},
      {"require('tools.lua')", "leave out the .lua"},
      {"require('..secret')", "must be relative"},
      {"require('')", "takes a name"},
      {"require({})", "expected a string"},
      {"require('ring')", "cannot require each other"},
      {"function Run() require('tools') end", "require it there first"}};
  for (const auto& [text, message] : cases) {
    Make(std::string("\n") + text);
    Frame();
    EXPECT_THAT(Heard(), testing::AllOf(HasSubstr(".lua:2: error"), HasSubstr(message)));
  }
  Write("broken.lua", "\n\nfunction (");
  Make("require('broken')");
  Frame();
  EXPECT_THAT(Heard(), testing::AllOf(testing::StartsWith("broken.lua:3: error"),
                                      HasSubstr("broken.lua: it does not compile")));
}

TEST_F(LuaRequire, AScriptStaysOffUntilAFileThatItNeedsIsMended) {
  Make("print('top') local act = require('late') function Run() act() end");
  Frame();
  EXPECT_THAT(Heard(), HasSubstr("no such script"));
  EXPECT_THAT(ExpectOneFuture(), testing::Not(HasSubstr("top")));
  Write("late.lua", "return function() error('not yet') end");
  Frame();
  EXPECT_THAT(Heard(), HasSubstr("not yet"));
  EXPECT_THAT(ExpectOneFuture(), testing::Not(HasSubstr("top")));
  Write("late.lua", "return function() print('mended') end");
  EXPECT_EQ(Frame(), "top\nmended");
}

TEST_F(LuaRequire, AfterABrokenEditOfAFileEveryEntityRunsTheOldOne) {
  Write("lib/purse.lua", kPurse);
  Write("a.lua", kShopper);
  Attach(world.Root(), "a.lua");
  Frame();
  Write("lib/purse.lua", "error('oh')");
  Attach(world.Root(), "a.lua");
  EXPECT_EQ(Frame(), "2\t4\t120\n1\t2\t110");
  EXPECT_THAT(Heard(),
              testing::AllOf(HasSubstr("lib/purse.lua:1"), HasSubstr("keeps its old code")));
  EXPECT_EQ(Frame(), "3\t6\t130\n2\t4\t120");
}

}  // namespace
}  // namespace stage
