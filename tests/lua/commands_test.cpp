// Scripts that change the world's structure, and search it.

#include <random>

#include "lua/variables_fixture.h"

namespace stage {
namespace {

class LuaCommands : public LuaVariables {
 public:
  LuaCommands() {
    Bag bag;
    bag.small = 5;
    bag.numbers = {1, 2};
    EXPECT_TRUE(world.AddTemplate(EntityPatch(Tally{7, "crate"}, bag, Boost{3})
                                      .AddChild("lid", EntityPatch())
                                      .ToTemplate("Crate")));
  }
  Entity Child() const { return *world.Children(last).begin(); }
};

TEST_F(LuaCommands, SpawnChangesOnlyTheFieldsThatItIsGiven) {
  EXPECT_EQ(Do(R"(World.Spawn("Crate", self, {
    Tally = {count = 0}, Bag = {owner = self, numbers = {9}}, Marked = {},
    Boost = {{}, {factor = 4}}}))"),
            "");
  EXPECT_EQ(world.OriginOf(Child()).name, "Crate");
  EXPECT_TRUE(Equal(*world.Get<Tally>(Child()), Tally{0, "crate"}));
  EXPECT_TRUE(Equal(*world.Get<Bag>(Child()), Bag{.small = 5, .owner = last, .numbers = {9}}));
  EXPECT_TRUE(world.Has<Marked>(Child()) && world.Find(Child(), "lid"));
  ASSERT_EQ(world.GetAll<Boost>(Child()).size(), 2U);
  EXPECT_EQ(world.GetAll<Boost>(Child())[1].factor, 4);
  EXPECT_EQ(Do("World.Spawn('Crate', self, {Boost = {}})"), "");
  EXPECT_FALSE(world.Has<Boost>(Child()));
}

TEST_F(LuaCommands, ANewEntityCanBeUsedAtOnceAndExistsFromTheSyncPoint) {
  last = Make(R"(
    local made = {}
    function Start()
      for i = 1, 100 do made[World.Create(self, {Tally = {count = i}})] = i end
      first = next(made)
      self.Bag.owner = first
      World.Set(first, "Marked")
      first:Send(Events.Ping(), ON_PARENTS)
      print(first:Exists(), first.Tally, self.Bag.owner == first)
    end
    function OnEvent.Ping()
      for _, child in ipairs(self:Children()) do assert(made[child] == child.Tally.count) end
      print(first:Exists(), first.Marked ~= nil, #self:Children())
    end)");
  EXPECT_EQ(Frame(), "false\tnil\ttrue\ntrue\ttrue\t100");
  EXPECT_EQ(world.Get<Bag>(last)->owner, Child());
}

TEST_F(LuaCommands, AddReplacesAComponentAndItsLifetimeOrGivesAnotherInstance) {
  EXPECT_EQ(Do(R"(
    self.Tally.text = "old"
    World.Set(self, "Tally", {count = 3})
    World.Set(self, "Marked", nil, 1)
    World.Set(self, "Marked", nil, 5)
    for i = 1, 3 do World.Set(self, "Boost", {factor = i}) end
    World.Remove(self, "Boost", 2)
    World.SetEnabled(self, "Bag", false))"),
            "");
  EXPECT_TRUE(Equal(*world.Get<Tally>(last), Tally{3}));
  EXPECT_NEAR(world.RemainingLifetime<Marked>(last), 5, 1e-3);
  ASSERT_EQ(world.GetAll<Boost>(last).size(), 2U);
  EXPECT_EQ(world.GetAll<Boost>(last)[1].factor, 3);
  EXPECT_TRUE(world.Has<Bag>(last) && !world.IsEnabled<Bag>(last));
}

TEST_F(LuaCommands, RemovingOrDestroyingTwiceIsHarmless) {
  last = Make(R"(
    function Start()
      doomed, kept = World.Spawn("Crate", self), World.Spawn("Crate", World.Root())
      World.SetParent(kept, self)
    end
    function Run()
      for _, crate in ipairs{doomed, kept, kept} do World.Remove(crate, "Boost") end
      World.Destroy(doomed)
      if World.Time() == 3 then World.Destroy(self) end
    end)");
  Frame();
  Frame();
  EXPECT_EQ(world.Children(last).size(), 1U);
  EXPECT_TRUE(world.Has<Tally>(Child()) && !world.Has<Boost>(Child()));
  Frame();
  EXPECT_EQ(world.EntityCount(), 1U);
}

TEST_F(LuaCommands, ACheckpointHoldsThoseThatAreWaiting) {
  last = Make(R"(
    function OnEvent.Ping()
      crate = World.Spawn("Crate", self, {Tally = {text = "mine"}})
      World.Set(crate, "Bag", {notes = {"a note that is too long to be kept inline"}})
      World.Remove(crate, "Boost")
    end
    function Run() print(crate.Tally.text, #crate.Bag.notes, #crate.Boost) end)");
  world.SendNow(last, Ping());
  Checkpoint checkpoint;
  ASSERT_EQ(world.Capture(checkpoint).ToString(), "");
  const std::string future = Future();
  EXPECT_THAT(future, HasSubstr("mine\t1\t0"));
  ASSERT_TRUE(world.Restore(checkpoint));
  EXPECT_EQ(Future(), future);
}

TEST_F(LuaCommands, AMistakeIsRefusedAtItsLineAndQueuesNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {"World.Spawn('Crat', self)", "no template 'Crat'; did you mean 'Crate'?"},
      {"World.Spawn('Crate')", "#2 to 'Spawn' (an entity expected, got nil)"},
      {"World.Spawn('Crate', self, {Tally = {cuont = 1}})", "Tally has no field 'cuont'"},
      {"World.Spawn('Crate', self, {Boost = {factor = 1}})", "Boost is multi, so it takes a list"},
      {"World.Create(self, {'Tally'})", "its keys are the names of components"},
      {"World.Create(self, {Transform = {}, TransformComponent = {}})", "is given twice"},
      {"World.Set(self, 'Secret')", "Secret needs the option lua_generate"},
      {"World.Set(self, 'Bag', {ratio = 2})", "Bag.ratio must be at most 1"},
      {"World.Set(self, 'Marked', {}, 0/0)", "a lifetime is in seconds"},
      {"World.Remove(self, 'Tally', 1)", "only a multi component has instances"},
      {"World.SetEnabled(self, 'Tally')", "boolean expected"},
      {"World.Destroy(World.Root())", "the root cannot be destroyed"},
      {"World.SetParent(self, self)", "its own parent"},
      {"World.Query()", "a component's name or a list of them expected"},
      {"World.Query({})", "a query needs a component"},
      {"World.Query({'Tally', without = 'Bag'})", "a list of them expected"},
      {"World.Query('Tally', 'Bag', 'Marked')", "give the names as lists"},
      {"World.Referrers(self, 'Bag', 'owner')", "Bag.owner is no link"},
      {"World.Referrers(self, 'Quarry', 'pray')", "did you mean 'prey'?"},
      {"World.FindNamed(self)", "string expected"},
      {"World.Query('Taly')", "did you mean 'Tally'?"}};
  for (const auto& [statement, message] : cases) {
    EXPECT_THAT(Do(std::string("\n") + statement),
                testing::AllOf(HasSubstr(".lua:2: error"), HasSubstr(message)));
    EXPECT_TRUE(world.Children(last).empty() && !world.Has<Marked>(last)) << statement;
  }
  Make("World.Create(self)");
  Frame();
  EXPECT_THAT(Heard(), HasSubstr("cannot give a command; do that in Start"));
  Make(R"(function Start() gone = World.Create(self); World.Destroy(gone) end
          function LateUpdate() World.Set(gone, "Tally") end)");
  Frame();
  EXPECT_THAT(Heard(), HasSubstr("has been destroyed; ask Exists first"));
  EXPECT_THAT(Do("while true do World.Spawn('Crate', self) end"), HasSubstr("[W0704]"));
}

TEST_F(LuaCommands, FindsANamedEntityAndThoseThatLinkToIt) {
  Write("hunter.lua", R"(
    function Start() World.Set(self, "Quarry", {prey = World.FindNamed("stag")}) end
    function OnEvent.Ping() self.Quarry.prey = nil end)");
  Make(R"(
    function Start() stag = World.Create(self, {LastingName = {name = "stag"}}) end
    function LateUpdate()
      local counts = {}
      for i, hunter in ipairs(World.Referrers(stag, "Quarry", "prey")) do counts[i] = hunter.Tally.count end
      print(World.FindNamed("stag") == stag, table.concat(counts))
    end)");
  EXPECT_EQ(Frame(), "true\t");
  for (int i = 1; i <= 3; ++i)
    world.Modify<Tally>(last = Attach(world.Root(), "hunter.lua"))->count = i;
  EXPECT_EQ(Frame(), "true\t123");
  world.SendNow(last, Ping());
  SaveAndLoad();
  EXPECT_EQ(Frame(), "true\t12");
  world.Destroy(world.FindNamed("stag"));
  EXPECT_EQ(Frame(), "false\t");
}

TEST_F(LuaCommands, AQueryAgreesWithAWalkOfTheTreeAndKeepsItsOrderInASave) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  std::vector<Entity> all = {world.Root()};
  for (int i = 0; i < 80; ++i) {
    const Entity entity = all.emplace_back(world.Create(all[random() % all.size()], Tally{i}));
    if (random() % 2 == 0) world.Add<Bag>(entity);
    if (random() % 2 == 0) world.Add<Boost>(entity);
    if (random() % 5 == 0) world.SetEnabled<Tally>(entity, false);
  }
  for (int i = 0; i < 40; ++i) world.Set<Marked>(all[1 + random() % 80]);
  for (int i = 0; i < 5; ++i) world.SetEnabled<Marked>(all[1 + random() % 80], false).ToString();
  world.Destroy(all[60]);
  Make(R"(
    local function has(entity, name)
      if name == "Boost" then return #entity.Boost > 0 end
      return entity[name] ~= nil
    end
    local function walk(entity, with, without, wanted)
      wanted[entity] = not has(entity, without) or nil
      for _, name in ipairs(with) do wanted[entity] = has(entity, name) and wanted[entity] or nil end
      for _, child in ipairs(entity:Children()) do walk(child, with, without, wanted) end
      return wanted
    end
    function Run()
      for _, with in ipairs{{"Tally"}, {"Tally", "Marked"}, {"Boost", "Tally"}} do
        local wanted = walk(World.Root(), with, "Bag", {})
        for _, entity in ipairs(World.Query(with, "Bag")) do
          assert(wanted[entity])
          wanted[entity] = nil
          print(entity.Tally.count)
        end
        assert(next(wanted) == nil)
      end
    end)");
  const std::string order = Frame();
  EXPECT_GT(std::ranges::count(order, '\n'), 30);
  SaveAndLoad();
  EXPECT_EQ(Frame(), order);
}

TEST_F(LuaVariables, ASectionKeepsNoTraceOfOutsidersThatItsScriptOnlyMet) {
  Write("a.lua", R"(
    function Run()
      held = held or {[self] = 1, [World.FindNamed("boss")] = 2}
      for entity, n in pairs(held) do print(#World.Query("Marked"), n, entity:Exists()) end
    end)");
  world.Create(world.Root(), LastingName{"boss"});
  for (int i = 0; i < 500; ++i) world.Create(world.Root(), Marked{});
  const Entity section = Attach(world.Root(), "a.lua");
  const std::string before = Frame();
  const Result<std::string> bytes = Unload(world, section);
  EXPECT_EQ(bytes.ToString(), "");
  ASSERT_TRUE(LoadFromMemory(world, *bytes));
  EXPECT_EQ(Frame(), before);
  EXPECT_EQ(before, "500\t1\ttrue\n500\t2\ttrue");
}

}  // namespace
}  // namespace stage
