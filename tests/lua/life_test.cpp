// How scripts start, fail, reload and resume, and the manual's examples.

#include "generator/workspace.h"
#include "lua/stage.h"
#include "match.module.h"
#include "match.warren.h"
#include "match_events.warren.h"
#include "warren/checkpoint.h"
#include "warren/lua_functions.h"
#include "warren/save.h"

namespace manual {
// NOLINTBEGIN: the manual's style is that of a game, not of this project.
using namespace warren;
using namespace match::Components;
using namespace match::Events;
#include "examples.inc"
// NOLINTEND
}  // namespace manual

namespace stage {
namespace {

using testing::AllOf;
using testing::Not;
using LuaLife = Stage;

std::string Adding(int step) {
  return "function Run() self.Tally.count = self.Tally.count + " + std::to_string(step) + " end";
}

TEST(LuaManual, AMergedScriptAnswersEventsFromCppAndChangesAComponent) {
  EXPECT_EQ(manual::PlayMatch(), "red");
}

TEST(LuaManual, AModReplacesTheRulesAndDevelopmentKeepsThem) {
  const test::Workspace mod;
  mod.Write("rules.lua", "function Run() self.Score.winner = 'nobody' end");
  World world({.modules = {modules::match()}});
  ASSERT_TRUE(world.ApplyTemplateToEntity("FirstToTwo", world.Root()));
  ASSERT_TRUE(manual::Develop(world));
  world.Update(0);
  EXPECT_EQ(world.Get<manual::Score>(world.Root())->winner, "");
  ASSERT_TRUE(manual::UseMod(world, mod.Path("")));
  world.Update(0);
  EXPECT_EQ(world.Get<manual::Score>(world.Root())->winner, "nobody");
}

TEST(LuaManual, AQuestUsesAnotherFileAFunctionOfTheGameAndCommands) {
  World world({.modules = {modules::match()}});
  std::vector<std::string> lines;
  ASSERT_TRUE(manual::OfferJournal(world, lines));
  const Entity red = world.Create(world.Root(), manual::Player{"red"});
  const Entity blue = world.Create(world.Root(), manual::Player{"blue"});
  world.Add(world.Root(), ScriptComponent{"hat_trick.lua"});
  for (const Entity scorer : {red, blue, red, red}) {
    world.Events().RegisterEventWithEntity(scorer, manual::Goal{scorer}, ON_PARENTS);
    world.Update(1);
  }
  EXPECT_THAT(lines, ElementsAre("red has a hat trick"));
  EXPECT_FALSE(world.Exists(blue));
  EXPECT_EQ(world.Get<TransformComponent>(world.Find(red, "trophy"))->position.y, 2);
}

TEST(LuaSetUp, ConfiguringAWorldWithoutTheModuleFails) {
  World world;
  EXPECT_THAT(ConfigureScripts(world, {}).ToString(), HasSubstr("give it the module"));
}

TEST_F(LuaLife, CallsComeInOrderAndPauseWhileTheComponentIsDisabled) {
  const Entity entity = Make(R"(
    print("top")
    function Start() print("start") end
    function Run(dt) print("run", dt); self:Send(Events.Ping()) end
    function OnEvent.Ping() print("ping") end
    function LateUpdate(dt) print("late", dt) end)");
  world.Update(0.5f);
  EXPECT_THAT(Printed(), ElementsAre("top", "start", "run\t0.5", "ping", "late\t0.5"));
  world.SetEnabled<ScriptComponent>(entity, false);
  world.Update(1);
  world.SetEnabled<ScriptComponent>(entity, true);
  world.ApplyTemplateToEntity(EntityPatch(Secret{}), entity);
  world.Update(2);
  EXPECT_THAT(Printed(), ElementsAre("run\t2.0", "ping", "late\t2.0"));
}

TEST_F(LuaLife, AMisnamedEntryPointIsAnErrorUnlessTheRealOneIsThere) {
  Make("\nfunction Update(dt) end");
  world.Update(0);
  EXPECT_THAT(Heard(), AllOf(HasSubstr("s0.lua:2"), HasSubstr("never calls Update; name it Run")));
  Make("function Update() print('called') end function Run() Update() end");
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre("called"));
}

TEST_F(LuaLife, AFieldsOldNameLeadsToItsNewOne) {
  for (const char* use : {"print(self.Tally.label)", "self.Tally = {label = 'x'}"}) {
    EXPECT_THAT(Do(use), HasSubstr("has no field 'label'; it was renamed to 'text'"));
  }
}

TEST_F(LuaLife, AFaultIsLocatedAndSwitchesOffOneEntityUntilTheScriptIsMended) {
  Write("a.lua",
        "function Run()\n  self.Tally.count = self.Tally.count + 1\n"
        "  if self.Marked then error('oh') end\nend");
  const Entity faulty = Attach(world.Root(), "a.lua");
  const Entity sound = Attach(world.Root(), "a.lua");
  world.Add<Marked>(faulty);
  world.Add(faulty, Identifier{"bob"});
  world.Update(0);
  EXPECT_THAT(Heard(), AllOf(testing::StartsWith("a.lua:3: error: "),
                             HasSubstr(": oh (the script of 'bob' is switched off) [W0703]"),
                             HasSubstr("if self.Marked then")));
  world.Update(0);
  EXPECT_EQ(CountOf(faulty), 1);
  EXPECT_EQ(CountOf(sound), 2);
  EXPECT_TRUE(Write("a.lua", Adding(10)));
  world.Update(0);
  EXPECT_EQ(CountOf(faulty), 11);
  EXPECT_EQ(CountOf(sound), 12);
}

TEST_F(LuaLife, EveryKindOfErrorHasItsLine) {
  for (const char* error : {"error({})", "error('x', 0)", "local x = nil + 1", "string.rep()",
                            "coroutine.wrap(function() error('x') end)()"}) {
    EXPECT_THAT(Do(std::string("\n\n") + error + '\n'), HasSubstr(".lua:3: error")) << error;
  }
}

TEST_F(LuaLife, ABrokenEditIsReportedOnceAndTheOldCodeRunsOn) {
  Write("a.lua", Adding(1));
  const Entity entity = Attach(world.Root(), "a.lua");
  world.Update(0);
  EXPECT_THAT(Write("a.lua", "\nfunction Run( end").ToString(),
              AllOf(HasSubstr("a.lua:2: error"), HasSubstr("(the old code is kept) [W0702]")));
  EXPECT_TRUE(ConfigureScripts(world, options));
  world.Update(0);
  EXPECT_EQ(CountOf(entity), 2);

  EXPECT_TRUE(Write("a.lua", Adding(100) + "\nself.Tally.count = -1"));
  const Entity latecomer = Attach(world.Root(), "a.lua");
  world.Update(0);
  EXPECT_THAT(Heard(), AllOf(HasSubstr("a.lua:2: error"), HasSubstr("do that in Start"),
                             HasSubstr("keeps its old code"), Not(HasSubstr("switched off"))));
  world.Update(0);
  EXPECT_EQ(CountOf(entity), 4);
  EXPECT_EQ(CountOf(latecomer), 2);
}

TEST_F(LuaLife, TheTopLevelCannotSendOrDrawAndIsHeldToTheLimits) {
  const std::pair<const char*, const char*> cases[] = {{"self:Send(Events.Ping())", "cannot send"},
                                                       {"math.random()", "cannot use random"},
                                                       {"while true do end", "[W0704]"}};
  for (const auto& [text, message] : cases) {
    Make(text);
    world.Update(0);
    EXPECT_THAT(Heard(), HasSubstr(message));
  }
  options.max_memory_bytes = 100;
  Make("");
  world.Update(0);
  EXPECT_THAT(Heard(), HasSubstr("limit of 100 bytes"));
}

TEST_F(LuaLife, StartRunsAgainForAnotherFileButNotForAnEdit) {
  Write("a.lua", "function Start() print('a') end");
  Write("b.lua", "function Start() print('b') end");
  const Entity entity = Attach(world.Root(), "a.lua");
  world.Update(0);
  Write("a.lua", "function Start() print('edited') end");
  world.Update(0);
  world.ApplyTemplateToEntity(EntityPatch().Change(ScriptComponent{}, {"b.lua"}), entity);
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre("a", "b"));
}

TEST_F(LuaLife, EachEntityAndEachSeedHasItsOwnRandomNumbers) {
  Write("a.lua", "function Run() self.Tally.count = math.random(0) end");
  const Entity first = Attach(world.Root(), "a.lua");
  const Entity second = Attach(world.Root(), "a.lua");
  Checkpoint undrawn;
  ASSERT_TRUE(world.Capture(undrawn));
  const auto draw_with_seed = [&](std::uint64_t seed) {
    options.random_seed = seed;
    ConfigureScripts(world, options);
    world.Restore(undrawn);
    world.Update(0);
    return CountOf(first);
  };
  const std::int64_t drawn = draw_with_seed(0);
  EXPECT_NE(drawn, CountOf(second));
  EXPECT_NE(drawn, draw_with_seed(1));
  EXPECT_EQ(drawn, draw_with_seed(0));
}

TEST_F(LuaLife, ASeedRepeatsWhateverSystemsDrawAndNoSeedGivesTheEntitysOwnNumbers) {
  Write("a.lua", R"(
    math.randomseed()
    function Start() math.randomseed(7) end
    function Run() print(math.random(0)) end
    function OnEvent.Ping() math.randomseed() end)");
  world.RandomOf(Attach(world.Root(), "a.lua")).Next();
  Attach(world.Root(), "a.lua");
  world.Update(0);
  EXPECT_EQ(printed.at(0), printed.at(1));
  world.Events().RegisterEvent(Ping());
  world.Update(0);
  EXPECT_NE(printed.at(2), printed.at(3));
}

TEST_F(LuaLife, AfterALoadScriptsCarryOnAsIfNothingHadHappened) {
  Write("a.lua", R"(
    local tally = self.Tally
    function Start() print("start"); self:Send(Events.Ping{from = self}, nil, {delay = 1}) end
    function Run() tally.count = tally.count + math.random(1000) end
    function OnEvent.Ping(ping)
      assert(ping.from == self)
      tally.text = tally.text .. math.random(9)
      self:Send(ping, nil, {delay = 2.5})
    end)");
  ASSERT_TRUE(world.Add<Tally>(world.Root()) && world.Add(world.Root(), ScriptComponent{"a.lua"}));
  Attach(Attach(world.Root(), "a.lua"), "a.lua");
  const auto play = [](World& played) {
    for (int frame = 0; frame < 8; ++frame) played.Update(1);
    return played.Hash();
  };
  const std::uint64_t saved = play(world);
  EXPECT_THAT(Printed(), ElementsAre("start", "start", "start"));
  const Result<std::string> save = SaveToMemory(world, {.snapshot = true});
  const std::uint64_t later = play(world);
  ASSERT_NE(saved, later);

  ASSERT_TRUE(LoadFromMemory(world, *save));
  EXPECT_EQ(world.Hash(), saved);
  EXPECT_EQ(play(world), later);

  World fresh({.modules = {modules::stage()}});
  ASSERT_TRUE(LoadFromMemory(fresh, *save));
  ConfigureScripts(fresh, options);
  EXPECT_EQ(play(fresh), later);
  EXPECT_THAT(Printed(), IsEmpty());
}

TEST(LuaAnnotations, DescribeWhatScriptsCanReachAndNothingElse) {
  const test::Workspace workspace;
  workspace.CopyIn(test::SourcePath("tests/lua/proto"), "proto");
  ASSERT_EQ(workspace.Warren({"lua-annotations", "-o", "meta.lua"}).status, 0);
  const std::string text = workspace.Read("meta.lua");
  for (const char* lines : {
           "--- Counts whatever a test likes.\n---@class (partial) stage.Components.Tally: ",
           "stage.Components.Tally: stage.Components.Tally-fields\n",
           "---@field count integer # How many so far.\n---@field text string\n",
           "---@field owner warren.Entity?\n",
           "---@field friends (warren.Entity|false)[]\n",
           "---@field named table<string, stage.Components.Item>\n",
           "---@field tool stage.Components.Item?\n",
           "---@class stage.Components.Item-fields\n",
           "---@class stage.Components.Parcel-fields: stage.Components.Ping\n",
           "---@alias stage.Components.Mood \"CALM\"|\"ANGRY\"\n",
           "---@field Boost stage.Components.Boost[]\n",
           "---@field Transform warren.TransformComponent?",
           "---@field Order fun(fields?: stage.Components.Order)",
           "---@field Notice (fun(event: stage.Components.Notice))?\n",
       }) {
    EXPECT_THAT(text, HasSubstr(lines));
  }
  for (const char* hidden : {"Secret", "QuietPing", "Notice fun", "Order (fun"}) {
    EXPECT_THAT(text, Not(HasSubstr(hidden)));
  }
  workspace.Write("proto/broken.proto", "message {");
  EXPECT_EQ(workspace.Warren({"lua-annotations", "-o", "meta.lua"}).status, 1);
  EXPECT_EQ(workspace.Read("meta.lua"), text);
}

TEST(LuaAnnotations, TheLanguageServerTakesTablesThatLeaveOutFieldsAndFindsMistakes) {
  const test::Workspace workspace;
  if (workspace.Run({"sh", "-c", "command -v lua-language-server"}).status != 0) {
    GTEST_SKIP() << "lua-language-server is not on the path";
  }
  workspace.CopyIn(test::SourcePath("tests/lua/proto"), "proto");
  ASSERT_EQ(workspace.Warren({"lua-annotations", "-o", "game/meta.lua"}).status, 0);
  workspace.Write("game/fine.lua", R"(
    self.Tally = {}
    self.Bag = {size = {y = 3}, items = {{name = "axe"}}}
    local bag = assert(self.Bag)
    bag.gift, bag.named.key = {}, {count = bag.size.x // 1 | 0}
    self:Send(Events.Parcel{amount = 2, bag = {flag = true}})
    local crate = World.Spawn("Crate", self, {Tally = {count = 1}, Boost = {{}}})
    for _, other in ipairs(World.Query({"Bag"}, "Marked")) do Native.Greet(other.Bag, crate) end
    function OnEvent.Parcel(parcel) print(parcel.amount + parcel.bag.size.x) end)");
  workspace.Write("game/wrong.lua",
                  "self.Tally = {count = 'x'}\nself.Tally.cuont = 1\nWorld.Set(self, 'Taly')\n");
  const test::Outcome outcome =
      workspace.Run({"lua-language-server", "--check", "game", "--logpath", workspace.Path("log"),
                     "--metapath", workspace.Path("meta")});
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("wrong.lua:1:"), HasSubstr("wrong.lua:2:"), HasSubstr("wrong.lua:3:"),
                    Not(HasSubstr("fine.lua")), Not(HasSubstr("meta.lua"))));
}

TEST_F(LuaLife, AScriptIsUtf8WithOrWithoutAByteOrderMark) {
  Make(
      "\xEF\xBB\xBF"
      "function Start() print(1) end");
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre("1"));
  const test::Workspace workspace;
  for (const std::string& text : {std::string("\xFF\xFE-\0-\0", 6), std::string("\0-\0-", 4)}) {
    Make(text);
    world.Update(0);
    EXPECT_THAT(Heard(), HasSubstr("UTF-16; save it as UTF-8"));
    workspace.Write("a.lua", text);
    EXPECT_THAT(workspace.Warren({"check", "a.lua"}).err, HasSubstr("UTF-16; save it as UTF-8"));
  }
}

TEST_F(LuaLife, TheAnnotationsDeclareTheCallsThatScriptsHave) {
  // The annotations are Lua, so running them in an empty table lists what they declare.
  const std::string text = test::Workspace().Warren({"lua-annotations", "--proto", "."}).out;
  ASSERT_THAT(text, HasSubstr("World"));
  EXPECT_EQ(Do("local declared = {}\n do local _ENV = declared\n" + text + R"( end
    for name, value in pairs(declared) do
      assert(_G[name] ~= nil, name)
      if name == "self" or name == "World" then
        for call in pairs(value) do assert(type(_G[name][call]) == "function", call) end
      elseif type(value) == "number" then
        assert(_G[name] == value, name)
      end
      print(name)
    end
    for call in pairs(World) do assert(declared.World[call], call) end)"),
            "");
  EXPECT_THAT(Printed(), ElementsAre("Copy", "Enums", "Events", "Has", "Native", "ON_CHILDREN",
                                     "ON_ENTITY", "ON_PARENTS", "OnEvent", "World", "self"));
}

TEST(LuaDeterminism, AWorldHashesTheSameInAnotherProcessWithOtherHandles) {
  const test::Workspace workspace;
  const test::Outcome first = workspace.Run({WARREN_LUA_REPLAY});
  ASSERT_EQ(first.status, 0);
  ASSERT_NE(first.out, "");
  EXPECT_EQ(workspace.Run({WARREN_LUA_REPLAY}).out, first.out);
  EXPECT_EQ(workspace.Run({WARREN_LUA_REPLAY, "other handles"}).out, first.out);
}

TEST(LuaDeterminism, AWorldHashesTheSameUnderAnotherLocale) {
  const test::Workspace workspace;
  if (workspace.Run({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", workspace.Path("de")})
          .status) {
    GTEST_SKIP() << "the sources of locales are not installed";
  }
  const test::Outcome plain = workspace.Run({"env", "LC_ALL=C", WARREN_LUA_REPLAY});
  ASSERT_NE(plain.out, "");
  EXPECT_EQ(
      workspace.Run({"env", "LOCPATH=" + workspace.Path(""), "LC_ALL=de", WARREN_LUA_REPLAY}).out,
      plain.out);
}

}  // namespace
}  // namespace stage
