// A restored world's scripts do what they did the first time.

#include "lua/variables_fixture.h"
#include "warren/determinism.h"
#include "warren/recording.h"

namespace stage {
namespace {

constexpr const char* kWanderer = R"(
  local steps, seen = 0, {}
  function Start()
    print("start")
    bag, mark = self.Bag, {}
    self:Send(Events.Ping{amount = 5}, ON_ENTITY, {delay = 2.5})
  end
  function OnEvent.Ping(ping) steps = steps + ping.amount end
  function Run()
    steps = steps + 1
    seen[{}] = math.random(1000)
    bag.numbers[#bag.numbers + 1] = steps
    for key, draw in pairs(seen) do print(steps, tostring(key), draw) end
  end)";

using LuaCheckpoints = LuaVariables;

TEST_F(LuaCheckpoints, ARunningScriptGoesOnWithoutStartingAgain) {
  Make(kWanderer);
  Make(kWanderer);
  Frame();
  EXPECT_THAT(ExpectOneFuture(), testing::Not(HasSubstr("start")));
}

TEST_F(LuaCheckpoints, ScriptsAreSoughtPlayedAndChecked) {
  Make(kWanderer);
  Frame();
  Recorder recorder = *Recorder::Start(world);
  Make(kWanderer);
  Frame();
  const std::string future = Future();
  const std::uint64_t hash = world.Hash();
  const std::string file = *recorder.SaveToMemory();
  ASSERT_EQ(recorder.Seek(2).ToString(), "");
  EXPECT_FALSE(CheckDeterminism(world, {.frames = 4, .dt = 1})->has_value());
  Printed();
  EXPECT_EQ(Future(), future);
  EXPECT_EQ(Playback::OpenFromMemory(world, file)->Play().ToString(), "");
  EXPECT_EQ(world.Hash(), hash);
  Printed();
}

TEST_F(LuaCheckpoints, AScriptThatHadNotStartedStarts) {
  Make(kWanderer);
  EXPECT_THAT(ExpectOneFuture(), HasSubstr("start"));
}

TEST_F(LuaCheckpoints, AScriptThatWasSwitchedOffStaysOff) {
  Make("function Run() runs = (runs or 0) + 1; print('ran'); assert(runs ~= 1) end");
  Make("function Start() print('ran', math.random(9)); error('no') end");
  Make("print('ran'); error('no')");
  Frame();
  EXPECT_THAT(Heard(), HasSubstr("switched off"));
  EXPECT_THAT(ExpectOneFuture(), testing::Not(HasSubstr("ran")));
}

TEST_F(LuaCheckpoints, AScriptThatFailedLaterRunsAndFailsAgain) {
  Make("function Run() runs = (runs or 0) + 1; print('ran'); assert(runs < 3) end");
  Frame();
  EXPECT_THAT(ExpectOneFuture(), HasSubstr("switched off"));
}

TEST_F(LuaCheckpoints, AnEditOrALoadStillRevivesAScript) {
  const std::string script =
      "function Run() runs = (runs or 0) + 1; assert(runs > 1) print(runs) end";
  EXPECT_TRUE(Write("a.lua", script));
  Attach(world.Root(), "a.lua");
  Frame();
  EXPECT_THAT(Heard(), HasSubstr("switched off"));
  Checkpoint checkpoint;
  ASSERT_TRUE(world.Capture(checkpoint) && world.Restore(checkpoint));
  SaveAndLoad();
  EXPECT_EQ(Frame(), "2");
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_EQ(Frame(), "");
  EXPECT_TRUE(Write("a.lua", script + " -- Edited."));
  EXPECT_EQ(Frame(), "2");
}

TEST_F(LuaCheckpoints, TheOptionsOutlastACheckpointFromBeforeThem) {
  Checkpoint checkpoint;
  ASSERT_TRUE(world.Capture(checkpoint));
  EXPECT_TRUE(Write("a.lua", "function Start() print('here') end"));
  ASSERT_TRUE(world.Restore(checkpoint));
  Attach(world.Root(), "a.lua");
  EXPECT_EQ(Frame(), "here");
}

TEST_F(LuaCheckpoints, CaptureNamesWhatItCannotKeep) {
  Make("function Start() on_hit = function() end end");
  Frame();
  Checkpoint checkpoint;
  EXPECT_THAT(world.Capture(checkpoint).ToString(), HasSubstr("cannot keep 'on_hit'"));
}

}  // namespace
}  // namespace stage
