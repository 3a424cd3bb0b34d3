// What one mistake costs when many entities have it. Scripts count their own work.

#include "lua/variables_fixture.h"
#include "warren/lua_functions.h"

namespace stage {
namespace {

class LuaRunaways : public LuaVariables {
 public:
  /// An entity whose `Bag.big` says how long it is to loop.
  Entity Looper(std::uint64_t steps) {
    const Entity entity = Attach(world.Root(), "a.lua");
    world.Modify<Bag>(entity)->big = steps;
    return entity;
  }
  /// How many times a script has printed, since the last call.
  std::size_t Work() { return Printed().size(); }
  std::size_t CountHeard(std::string_view part) const {
    std::size_t count = 0;
    for (auto at = heard.find(part); at != std::string::npos; at = heard.find(part, at + 1))
      ++count;
    return count;
  }

  static constexpr std::uint64_t kEndless = INT64_MAX;
  /// It prints about once in 5,000 instructions.
  static constexpr const char* kSum = R"(
    local steps = self.Bag.big
    local function sum()
      local total = 0
      for i = 1, steps do
        total = total + i
        if i % 1000 == 0 then print() end
      end
      return total
    end
  )";
};

TEST_F(LuaRunaways, ASharedEndlessLoopCostsLittleMoreThanOneAndSparesACallThatEnds) {
  Write("sum.lua", std::string(kSum) + "return sum");
  Write("top.lua", "return require('sum')()");
  for (const char* script : {
           "local total = require('top') function Start() self.Tally.count = total end",
           "function Run() if not done then done = true; self.Tally.count = sum() end end",
           "function Start() self.Tally.count = select(2, pcall(sum)) end",
           "function Start() self:Send(Events.Parcel()) end function OnEvent.Parcel() n = sum() "
           "end "
           "function OnEvent.Ping() self.Tally.count = n end",
           "local function inner() return select(2, coroutine.resume(coroutine.create(sum))) end "
           "function Start() self.Tally.count = coroutine.wrap(inner)() end",
       }) {
    SCOPED_TRACE(script);
    Write("a.lua", std::string("local sum = require('sum') ") + script);
    const Entity first = Looper(kEndless);
    world.Update(0);
    const std::size_t one_budget = Work();
    world.Destroy(first);
    Write("a.lua", options.sources["a.lua"] + " ");
    heard.clear();

    for (int i = 0; i < 12; ++i) Looper(kEndless);
    const Entity brief = Looper(10);
    const Entity patient = Looper(3000);
    world.Update(0);
    EXPECT_LT(Work(), 2 * one_budget);
    EXPECT_EQ(CountHeard("[W0704]"), 1U);
    EXPECT_EQ(CountHeard("[W0709]"), 12U);
    EXPECT_THAT(Heard(), testing::StartsWith("sum.lua:"));
    EXPECT_EQ(CountOf(brief), 55);
    for (int frame = 0; frame < 16; ++frame) world.Update(0);
    EXPECT_LT(Work(), one_budget * 3 / 2);
    EXPECT_EQ(CountOf(patient), 3000 * 3001 / 2);
    for (const Entity entity : world.Children(world.Root())) world.Destroy(entity);
  }
}

TEST_F(LuaRunaways, ALoopWhoseWorkIsInTheGameIsHeldToTheSameShare) {
  int calls = 0;
  BindFunction(world, "Slow", [&](ScriptCall& call) {
    call.instructions = options.max_instructions / 100;
    ++calls;
  });
  Write("a.lua", "function Run() while true do Native.Slow() end end");
  for (int i = 0; i < 30; ++i) Looper(0);
  world.Update(0);
  // A budget is 100 calls, and each entity needs a few to show that it is in the loop.
  EXPECT_LT(std::exchange(calls, 0), 2 * 100 + 3 * 30);
  for (int frame = 0; frame < 32; ++frame) world.Update(0);
  EXPECT_NEAR(calls, 2 * 100, 40);
  heard.clear();
}

TEST_F(LuaRunaways, EachEndlessCallIsSwitchedOffInTheEndUnlessAnEditMendsIt) {
  Write("a.lua", "function Run() runs = (runs or 0) + 1; while true do end end");
  for (int i = 0; i < 3; ++i) Looper(0);
  for (int frame = 0; frame < 40; ++frame) Frame();
  EXPECT_EQ(CountHeard("[W0704]"), 3U);
  Looper(0);
  Frame();
  EXPECT_THAT(Heard(), testing::EndsWith("while true do end end\n"));
  Write("a.lua", "function Run() print(runs) end");
  EXPECT_EQ(Frame(), "1\n1\n1\n1");
}

TEST_F(LuaRunaways, ACallGivesTheSameResultWhereverItIsPaused) {
  Write("a.lua", R"(
    local odd = setmetatable({}, {__index = function(_, key) return key * 3 end, __close = function() end})
    local function spread(...) return select("#", ...), ... end
    local function pass(...) return spread(spread(...)) end
    local function each(n) return coroutine.wrap(function() for i = 1, n do coroutine.yield(pass(i)) end end) end
    function Start()
      local total = 0
      for i = 1, self.Bag.big do
        local closed <close> = odd
        for a, b, c in each(i % 3) do total = total + a + b * c + odd[i] end
        local list = {xpcall(pass, error, table.unpack{i, total})}
        table.sort(list, function(a, b) return tostring(a) < tostring(b) end)
        total = (total * 31 + #list + list[1] + #select(2, pcall(error, "x" .. i))) % 1000003
      end
      self.Tally.count = total
    end)");
  std::vector<std::pair<Entity, Entity>> twins(12);
  for (std::size_t i = 0; i < twins.size(); ++i) twins[i].first = Looper(10 + i);
  Frame();
  for (int i = 0; i < 8; ++i) Looper(kEndless);
  for (std::size_t i = 0; i < twins.size(); ++i) twins[i].second = Looper(10 + i);
  for (int frame = 0; frame < 100; ++frame) Frame();
  EXPECT_EQ(CountHeard("[W0709]"), 7 + twins.size());
  EXPECT_THAT(Heard(), testing::Not(HasSubstr("[W0703]")));
  for (const auto& [free, paused] : twins) EXPECT_EQ(CountOf(paused), CountOf(free));
}

TEST_F(LuaRunaways, EventsWaitForAPausedCall) {
  Write("a.lua", std::string(kSum) + R"(
    function Start() sum() end
    function OnEvent.Ping(ping) self.Tally.text = self.Tally.text .. ping.amount end)");
  for (int i = 0; i < 8; ++i) Looper(kEndless);
  last = Looper(3000);
  Frame();
  Heard();
  for (int amount = 1; amount <= 9; ++amount) {
    world.SendNow(last, Ping{amount});
    EXPECT_TRUE(amount > 2 || world.Get<Tally>(last)->text.empty());
    Frame();
  }
  EXPECT_EQ(world.Get<Tally>(last)->text, "123456789");
}

TEST_F(LuaRunaways, PausedCallsDoNotAllFillTheirMemoryAtOnce) {
  Write("a.lua", R"(function Run()
    local kept = {}
    while true do kept[#kept + 1] = {}; self.Tally.count = #kept end
  end)");
  const Entity first = Looper(0);
  for (int i = 0; i < 30; ++i) last = Looper(0);
  for (int frame = 0; frame < 100; ++frame) Frame();
  EXPECT_GT(CountHeard("is switched off"), 3U);
  EXPECT_LT(CountOf(last), CountOf(first) / 10);
  Heard();
}

TEST_F(LuaRunaways, ALoopThatBroadcastsPaysForItsReceivers) {
  Write("a.lua", "function OnEvent.Ping() self.Tally.count = self.Tally.count + 1 end");
  for (int i = 0; i < 50; ++i) Looper(0);
  EXPECT_THAT(Do("while true do World.Broadcast(Events.Ping()) end"), HasSubstr("[W0704]"));
  EXPECT_LT(CountOf(*world.Children(world.Root()).begin()), 400'000 / (50 * 50));
}

TEST_F(LuaRunaways, LongCallsAreNotPausedElsewhereOrAsUsualOrBesideOneRunaway) {
  Write("a.lua", std::string(kSum) + R"(function Run()
    if self.Marked then
      for i = 1, 200000 do end
    elseif self.Bag.flag or World.Time() > 1 then
      sum()
    end
    self.Tally.count = self.Tally.count + 1
  end)");
  Looper(kEndless);
  std::vector<Entity> sound;
  sound.reserve(7);
  for (int i = 0; i < 5; ++i) sound.push_back(Looper(10'000));
  for (int i = 0; i < 10; ++i) Looper(kEndless);
  world.Add<Marked>(sound.emplace_back(Looper(0)));
  world.Modify<Bag>(sound.emplace_back(Looper(10'000)))->flag = true;
  Frame();
  Checkpoint checkpoint;
  world.Capture(checkpoint);
  for (int attempt = 0; attempt < 2; ++attempt) {
    for (int frame = 0; frame < 4; ++frame) Frame();
    for (const Entity entity : sound) EXPECT_EQ(CountOf(entity), 5);
    EXPECT_EQ(CountHeard("[W0704]"), 1U);
    Heard();
    world.Restore(checkpoint);
  }
}

TEST_F(LuaRunaways, APausedCallIsNamedByASaveAndCannotBeSeenByItsScript) {
  Write("a.lua", std::string(kSum) + R"(function Run()
    assert(not coroutine.isyieldable())
    string.gsub("a", "a", function() if steps < 1e9 then total = coroutine.wrap(sum)() end end)
    if total then self.Tally.count = total else sum() end
  end)");
  for (int i = 0; i < 6; ++i) Looper(kEndless);
  const Entity unpausable = Looper(20'000);
  Frame();
  Heard();
  EXPECT_EQ(CountOf(unpausable), 20'000 * 20'001 / 2);
  EXPECT_THAT(SaveAndLoad(), HasSubstr("a call that is paused cannot be kept"));
}

TEST_F(LuaRunaways, HandlersThatSetEachOtherOffAreCutShortAndKeepTheirScripts) {
  for (const char* handlers : {
           "function OnEvent.Ping(ping) print() World.Broadcast(ping) end",
           "function OnEvent.Ping(ping) print() World.Root():Send(ping, ON_CHILDREN) end",
           "function OnEvent.Ping(ping) print() self:Send(ping) self:Send(ping) end",
       }) {
    Write("a.lua", std::string(handlers) + "\nfunction LateUpdate() self.Tally.count = 1 end");
    for (int i = 0; i < 100; ++i) last = Looper(0);
    for (int round = 0; round < 2; ++round) {
      world.Events().RegisterEvent(Ping());
      world.Update(0);
      // Each print counts as 1,000 instructions.
      EXPECT_LT(Work(), 1500U) << handlers;
      EXPECT_EQ(CountHeard("error"), 1U);
      EXPECT_THAT(Heard(), testing::AllOf(testing::StartsWith("a.lua:1"), HasSubstr("[W0710]")));
    }
    EXPECT_EQ(CountOf(last), 1);
    for (const Entity entity : world.Children(world.Root())) world.Destroy(entity);
  }
}

TEST_F(LuaRunaways, SoAreHandlersThatSpawnTheirLike) {
  world.AddTemplate(EntityPatch(ScriptComponent{"a.lua"}).Send(Notice()).ToTemplate("Cell"));
  Write("a.lua", "function OnEvent.Notice() for i = 1, 2 do World.Spawn('Cell', self) end end");
  world.SpawnEntityFromTemplate("Cell", world.Root());
  Frame();
  EXPECT_THAT(Heard(), HasSubstr("[W0710]"));
  EXPECT_LT(world.EntityCount(), 1000U);
}

TEST_F(LuaRunaways, AnswersThatLeadNowhereBackAndACrowdsRelaysAreNotCut) {
  options.max_instructions = 20'000;
  Write("a.lua", R"(
    function OnEvent.Notice() World.Broadcast(Events.Ping{amount = 0}) end
    function OnEvent.Ping(ping)
      self.Tally.count = self.Tally.count + 1
      if ping.amount > 0 then self:Send(Events.Ping{amount = ping.amount - 1}) end
    end)");
  for (int i = 0; i < 40; ++i) last = Looper(0);
  Frame();
  world.Events().RegisterEvent(Notice());
  Frame();
  EXPECT_EQ(CountOf(last), 40);
  world.Events().RegisterEvent(Ping{5});
  Frame();
  EXPECT_EQ(CountOf(last), 46);
  for (int i = 0; i < 200; ++i) world.SendNow(last, Ping{1});
  Frame();
  EXPECT_EQ(CountOf(last), 446);
}

}  // namespace
}  // namespace stage
