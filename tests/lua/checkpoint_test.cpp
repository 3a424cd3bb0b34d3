// A restored world's scripts do what they did the first time.

#include "warren/checkpoint.h"
#include "lua/variables_fixture.h"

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

class LuaCheckpoints : public LuaVariables {
 public:
  /// The hash now, and then the output, faults and hash of each of a few frames.
  std::string Future() {
    std::string story = std::to_string(world.Hash());
    for (int frame = 0; frame < 4; ++frame) {
      story += "\n" + Frame();
      story += "\n" + Heard() + std::to_string(world.Hash());
    }
    return story;
  }

  /// Returns the future, which it plays again after each of several ways back.
  std::string ExpectOneFuture() {
    const std::uint64_t hash = world.Hash();
    Checkpoint checkpoint;
    EXPECT_EQ(world.Capture(checkpoint).ToString(), "");
    EXPECT_EQ(world.Hash(), hash);
    const std::string future = Future();
    EXPECT_TRUE(world.Restore(checkpoint));
    EXPECT_EQ(Future(), future) << "in entities that lived through it";

    std::vector<Entity> all;
    for (const Entity entity : world.Children(world.Root())) all.push_back(entity);
    for (const Entity entity : all) world.Destroy(entity);
    world.Update(0);
    EXPECT_TRUE(world.Restore(checkpoint));
    EXPECT_EQ(Future(), future) << "in entities that came back";

    Checkpoint second;
    EXPECT_TRUE(world.Restore(checkpoint) && world.Capture(second) && world.Restore(second));
    EXPECT_EQ(Future(), future) << "from a checkpoint of the restored world";
    return future;
  }
};

TEST_F(LuaCheckpoints, ARunningScriptGoesOnWithoutStartingAgain) {
  Make(kWanderer);
  Make(kWanderer);
  Frame();
  EXPECT_THAT(ExpectOneFuture(), testing::Not(HasSubstr("start")));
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
