// How a script's variables are saved, hashed and carried over an edit.

#include <random>
#include <set>

#include "lua/variables_fixture.h"

namespace stage {
namespace {

using testing::AllOf;
using testing::Not;

TEST_F(LuaVariables, ACounterThatStartSetsGoesOnAfterALoad) {
  Make(R"(
    local frames = 0
    function Start() counter = 10 end
    function Run() counter, frames = counter + 1, frames + 1; print(counter, frames) end)");
  EXPECT_EQ(Frame(), "11\t1");
  EXPECT_EQ(SaveAndLoad(), "");
  EXPECT_EQ(SaveAndLoad(), "");
  EXPECT_EQ(Frame(), "12\t2");
}

TEST_F(LuaVariables, TheyOutlastEditsOfTheEntitysTemplate) {
  const auto unit = [](std::int64_t count) {
    return EntityPatch(ScriptComponent{"a.lua"}, Tally{count}).ToTemplate("Unit");
  };
  Write("a.lua", R"(function Start() n, me = 0, self end
    function Run() n = n + 1; print(n, me.Tally.count) end)");
  ASSERT_TRUE(world.AddTemplate(unit(10)) && world.SpawnEntityFromTemplate("Unit", world.Root()));
  EXPECT_EQ(Frame(), "1\t10");
  SaveAndLoad();
  const Result<std::string> save = SaveToMemory(world);
  ASSERT_TRUE(world.ReloadTemplates({unit(20)}));
  EXPECT_EQ(Frame(), "2\t20");
  ASSERT_TRUE(LoadFromMemory(world, *save));
  EXPECT_EQ(Frame(), "2\t20");
}

TEST_F(LuaVariables, EveryKindOfPlainDataComesBack) {
  Make(R"(
    local Class, gone = {}, 1
    Class.__index = Class
    function Class:Get() return self.n end
    function Start()
      whole, real, least, zero, nan, text, no = 1, 1.0, math.mininteger, -0.0, 0 / 0, "a\0\xff", false
      shared = {}
      ring = {shared, shared, [shared] = self, [1.5] = true, [false] = World.Root()}
      ring.ring, ring.globals, gone = ring, _G, nil
      object, ping, moods = setmetatable({n = 4}, Class), Events.Ping{amount = 7}, Enums.Mood
      self.Bag.named.k = {count = 3}
      item, World.score, type = self.Bag.named.k, 9, "mine"
    end
    function Run()
      print(whole, real, least, zero, nan ~= nan, text == "a\0\xff", no, gone, World.score, type)
      assert(ring[1] == shared and ring[2] == shared and ring[shared] == self and ring[1.5])
      assert(ring.ring == ring and ring[false] == World.Root() and ring.globals == _G)
      assert(moods == Enums.Mood and getmetatable(object) == Class)
      self:Send(ping)
      print(object:Get(), ping.amount, item.count)
    end)");
  const std::string wanted =
      "1\t1.0\t-9223372036854775808\t-0.0\ttrue\ttrue\tfalse\tnil\t9\tmine\n4\t7\t3";
  EXPECT_EQ(Frame(), wanted);
  EXPECT_EQ(SaveAndLoad(), "");
  EXPECT_EQ(Frame(), wanted);
}

TEST_F(LuaVariables, LocalsOfOneNameAndThoseOfCoroutinesStayApart) {
  const std::string script = R"(
    local function counter(step) local n = 0; return function() n = n + step; return n end end
    local ones, tens, turns = counter(1), counter(10), 0
    local turn = coroutine.wrap(function() repeat turns = turns + 1 until coroutine.yield(turns) end)
    function Run() print(ones(), tens(), turn()) end)";
  EXPECT_EQ(Edit(script, script), "2\t20\t2");
  EXPECT_EQ(Edit(script, "local a = {}; function A() return a end " + script), "2\t20\t2");
  EXPECT_THAT(Heard(), HasSubstr("the progress of 'turn';"));
}

TEST_F(LuaVariables, TheHashSeesValuesButNotTheOrderOfTheirMaking) {
  const auto after = [&](const std::string& statements) {
    return HashAfter("local n; function A() end function B() end function Start() n = n; " +
                     statements + " end");
  };
  EXPECT_EQ(after("t = {} for i = 1, 50 do t['k' .. i] = {i} end"),
            after("t = {junk = {}} for i = 50, 1, -1 do t['k' .. i] = {i} end t.junk = nil"));
  std::set<std::uint64_t> hashes;
  for (const char* statements :
       {"", "t = 1", "t = 1.0", "t = '1'", "u = 1", "n = 1", "t = false", "t = self", "t = A",
        "t = B", "t = {{}, {}}", "t = {{}}; t[2] = t[1]"}) {
    EXPECT_TRUE(hashes.insert(after(statements)).second) << statements;
  }
}

TEST_F(LuaVariables, OnlyWhatPlayHasNotChangedFollowsAnEdit) {
  const std::string play = " function Start() hp, ammo, dead = hp - 1, ammo - 1, nil end ";
  const std::string show = "function Run() print(speed, range, hp, ammo, dead, new) end";
  EXPECT_EQ(Edit("speed, hp, dead = 1, 10, 1; local range, ammo = 1, 10" + play + show,
                 "speed, hp, dead, new = 2, 50, 2, 2; local range, ammo = 2, 50" + play + show),
            "2\t2\t9\t9\tnil\t2");
}

TEST_F(LuaVariables, ATableIsOneValueButItsFunctionsAndNamedTablesAreTheirOwn) {
  const std::string rest = R"(
    function Start() game.at.x, game.foes[1].hp, game.turn = 77, 1, 1; table.remove(queue) end
    function Run()
      print(game.at.x, game.at.z, game.at.w, game.rules.speed, game.Name(), table.concat(queue))
      print(#game.foes, game.foes[1].hp, game.foes[2].hp)
    end)";
  EXPECT_EQ(Edit(R"(local queue = {1, 2, 3}
    game = {at = {x = 0, z = 0}, rules = {speed = 1}, foes = {{hp = 10}, {hp = 20}}}
    function game.Name() return "old" end)" +
                     rest,
                 R"(local queue = {5, 6, 7, 8}
    game = {at = {x = 0, z = 50, w = 4}, rules = {speed = 2}, foes = {{hp = 5}, {hp = 10}, {hp = 20}}}
    function game.Name() return "new" end)" +
                     rest),
            "77\t0\t4\t2\tnew\t12\n2\t1\t20");
}

TEST_F(LuaVariables, AReferenceToWhatTheTopLevelMadeLeadsToTheNewOne) {
  const auto script = [](const std::string& version, const std::string& first) {
    return "local function idle() return 'idle" + version + "' end " +
           "local function hunt() return 'hunt" + version + "' end " +
           "local red, blue = {n = 0}, {n = " + version + "} " + first + R"(
      function Start() before, red.n, chosen = action, 5, blue; local _ = idle, hunt end
      function Run() print(action(), before(), side.n, red.n, chosen == blue) end)";
  };
  EXPECT_EQ(Edit(script("1", "action, side = idle, red"), script("2", "action, side = hunt, blue")),
            "hunt2\tidle2\t2\t5\ttrue");
}

TEST_F(LuaVariables, AVariableMayBecomeLocalOrGlobalOrLoseItsFirstValue) {
  const std::string rest = " function Start() a, b, bag[1] = 5, 6, 7 end ";
  const std::string show = "function Run() print(a, b, bag[1]) end";
  EXPECT_EQ(Edit("local a = 0; bag = {}" + rest + show, "a = 0; local b" + rest + show), "5\t6\t7");
}

TEST_F(LuaVariables, WhatTheTopLevelReadFromTheWorldIsKeptByALoad) {
  const std::string show = " function Run() print(born, view) end";
  Write("a.lua", "local born, view = World.Time(), self.Tally" + show);
  Attach(world.Root(), "a.lua");
  const std::string first = Frame();
  SaveAndLoad();
  EXPECT_EQ(Frame(), first);
  Write("a.lua", "local born, view = World.Time(), self.Bag" + show);
  EXPECT_THAT(Frame(), testing::EndsWith("Bag"));
}

TEST_F(LuaVariables, EntitiesAreRemappedAndTheDeadStayApart) {
  const Entity holder = world.Create(world.Root());
  const Entity original = Make(R"(
    local parent = self:Parent()
    function Start() a, b, c = table.unpack(self:Children()); seen, root = {[a] = 1, [b] = 2}, World.Root() end
    function Run()
      print(a:Exists(), seen[a], seen[b], c:Parent() == self, parent == self:Parent(), root:Exists())
    end)",
                               holder);
  const Entity children[] = {world.Create(original), world.Create(original),
                             world.Create(original)};
  Frame();
  world.Destroy(children[0]);
  world.Destroy(children[1]);
  EXPECT_EQ(Frame(), "false\t1\t2\ttrue\ttrue\ttrue");
  ASSERT_TRUE(
      LoadFromMemory(world, *SaveToMemory(world, {.subtree = original}), {.parent = holder}));
  EXPECT_EQ(Frame(), "false\t1\t2\ttrue\ttrue\ttrue\nfalse\t1\t2\ttrue\ttrue\tfalse");
  SaveAndLoad();
  EXPECT_EQ(Frame(), "false\t1\t2\ttrue\ttrue\ttrue\nfalse\t1\t2\ttrue\ttrue\tfalse");
}

TEST_F(LuaVariables, WhatCannotBeKeptIsNamedOnSavingAndOnAnEdit) {
  const std::string script = R"(
    local ready, on_hit = {[print] = 1}, function() return "first" end
    function Start()
      on_hit = function() return "second" end
      tasks = {n = 1, [2] = coroutine.create(print), set = {[print] = 1}}
    end
    function Run() print(on_hit(), tasks.n, tasks[2], ready[print]) end)";
  const auto warning = AllOf(HasSubstr("a.lua: warning: "), HasSubstr("[W0706]"),
                             HasSubstr("keep 'on_hit', 'tasks[2]', 'tasks.set[...]';"));
  Write("a.lua", script);
  Attach(world.Root(), "a.lua");
  Frame();
  const Result<std::string> save = SaveToMemory(world);
  EXPECT_THAT(save.ToString(), warning);
  world.Hash();
  EXPECT_EQ(Heard(), "");
  Write("a.lua", script + ' ');
  EXPECT_EQ(Frame(), "first\t1\tnil\t1");
  EXPECT_THAT(Heard(), warning);
  ASSERT_TRUE(LoadFromMemory(world, *save));
  EXPECT_EQ(Frame(), "first\t1\tnil\t1");
}

TEST_F(LuaVariables, AFunctionThatAnEditRemovesIsNamedIfPlayHadStoredIt) {
  EXPECT_EQ(Edit("function Old() end function Unused() end function Start() action = Old end",
                 "function Run() print(action, Old, Unused) end"),
            "nil\tnil\tnil");
  EXPECT_THAT(Heard(), AllOf(HasSubstr("'Old', 'action';"), Not(HasSubstr("Unused"))));
}

TEST_F(LuaVariables, TheyOutlastAFaultAndAMistypedFilenameButNotAnotherScript) {
  Write("a.lua", "function Start() n = 1 end function Run() n = n + 1; while true do end end");
  Write("b.lua", "function Run() print(n) end");
  Attach(world.Root(), "a.lua");
  Frame();
  EXPECT_THAT(Heard(), HasSubstr("[W0704]"));
  SaveAndLoad();
  Write("a.lua", "function Run() n = n + 1; print(n) end");
  EXPECT_EQ(Frame(), "3");
  const auto run = [&](const char* filename) {
    const Entity entity = *world.Children(world.Root()).begin();
    EXPECT_TRUE(SetField(*world.Modify<ScriptComponent>(entity), "filename", filename));
    return Frame();
  };
  EXPECT_EQ(run("typo.lua"), "");
  EXPECT_THAT(Heard(), HasSubstr("[W0701]"));
  EXPECT_EQ(run("a.lua"), "4");
  EXPECT_EQ(run("b.lua"), "nil");
}

TEST_F(LuaVariables, DepthHasNoLimitAndSizeHasThatOfTheScript) {
  Make(R"(
    function Start()
      local text = ("x"):rep(100000)
      for i = 1, 5000 do chain = {chain, text} end
    end
    function Run() local n, at = 0, chain; while at do n, at = n + 1, at[1] end print(n) end)");
  EXPECT_EQ(Frame(), "5000");
  EXPECT_LT(SaveToMemory(world)->size(), 400'000U);
  SaveAndLoad();
  options.max_memory_bytes /= 4;
  ConfigureScripts(world, options);
  EXPECT_EQ(Frame(), "");
  EXPECT_THAT(Heard(), HasSubstr("limit of 262144 bytes"));
  options.max_memory_bytes *= 4;
  ConfigureScripts(world, options);
  SaveAndLoad();
  EXPECT_EQ(Frame(), "5000");
}

TEST_F(LuaVariables, AComponentWithNoneAsInAnOldSaveRunsOnWithoutStart) {
  Write("a.lua", "n = 1 function Start() n = 2 end function Run() print(n) end");
  world.Add(world.Root(), ScriptComponent{"a.lua", TypeIdOf("a.lua")});
  SaveAndLoad();
  EXPECT_EQ(Frame(), "1");
}

TEST_F(LuaVariables, DamagedOnesAreRefusedOrHarmless) {
  const Entity entity = Make(R"(
    local t, view = {1, "a", self}, self.Bag.size
    function Start() u = setmetatable({t, Enums.Mood, Events.Ping(), Start, self.Bag.items}, t) end
    function Run() return view end)");
  Frame();
  ASSERT_TRUE(SaveToMemory(world));
  const ScriptComponent sound = *world.Get<ScriptComponent>(entity);
  std::mt19937 random(1);  // NOLINT(cert-msc51-cpp): a test repeats.
  const auto pick = [&](auto& list) -> auto& { return list[random() % list.size()]; };
  for (int round = 0; round < 300; ++round) {
    ScriptComponent damaged = sound;
    damaged.history.code += round % 2;
    auto& object = pick((random() % 2 ? damaged.variables : damaged.history.top_level).objects);
    if (round % 5 == 0) {
      pick(damaged.history.traces).origin = random() % 20;
    } else if (object.entries.empty()) {
      object.kind = static_cast<ScriptComponent::Object::Kind>(random() % 8);
    } else {
      auto& entry = pick(object.entries);
      (random() % 2 ? entry.key : entry.value) = {
          static_cast<ScriptComponent::Value::Kind>(random() % 9),
          static_cast<std::int64_t>(random() % 24) - 1};
    }
    const Entity copy = world.Create(world.Root());
    world.Add(copy, damaged);
    world.Add<Bag>(copy);
    Frame();
    world.Hash();
    world.Destroy(copy);
  }
  EXPECT_THAT(Heard(), HasSubstr("variables are damaged (the script is switched off) [W0707]"));
}

TEST_F(LuaVariables, ALoadAtAnyFrameLeavesTheFutureAsItWas) {
  Write("a.lua", R"(
    local pool, sum = {{}}, 0
    local function any() return pool[math.random(#pool)] end
    function Run()
      local others, loose = World.Root():Children(), self.Bag.loose
      for _ = 1, 6 do
        table.insert(loose, math.random(#loose + 1), {count = math.random(99)})
        local values = {math.random(9), math.random(), tostring({}), any(), any, Enums.Mood,
                        others[math.random(#others)], loose[math.random(#loose)], Events.Ping()}
        any()[values[math.random(4)]] = values[math.random(#values)]
        any()[values[7]] = math.random(2) == 1 or nil
        pool[math.random(math.min(#pool + 1, 6))] = math.random(3) == 1 and {} or any()
      end
      for key, value in pairs(any()) do
        self.Tally.text = self.Tally.text .. tostring(key) .. tostring(value)
        sum = sum * 3 + (getmetatable(value) == "view" and value.count or 1)
      end
    end)");
  for (const char* name : {"a", "b", "c"}) {
    const Entity entity = Attach(world.Root(), "a.lua");
    world.Add<Identifier>(entity);
    ASSERT_TRUE(SetField(*world.Modify<Identifier>(entity), "name", name));
  }
  const Result<std::string> start = SaveToMemory(world);
  std::vector<std::uint64_t> hashes;
  for (int frame = 0; frame < 15; ++frame) {
    Frame();
    hashes.push_back(world.Hash());
  }
  ASSERT_TRUE(LoadFromMemory(world, *start));
  for (const std::uint64_t hash : hashes) {
    Frame();
    ASSERT_EQ(world.Hash(), hash);
    EXPECT_EQ(SaveAndLoad(), "");
  }
}

TEST_F(LuaVariables, ALongTextAfterALoadDoesNotRenumberTables) {
  Make("function Run() local text = ('x'):rep(5000); print({}) end");
  Frame();
  const Result<std::string> save = SaveToMemory(world);
  const std::string next = Frame();
  ASSERT_TRUE(LoadFromMemory(world, *save));
  EXPECT_EQ(Frame(), next);
}

TEST_F(LuaVariables, AScriptWhoseOnLoadedNeverRanStillRuns) {
  Make("function Start() n = 0 end function Run() n = n + 1; print(n) end");
  EXPECT_EQ(Frame(), "1");
  SaveAndLoad();
  const Result<std::string> save = SaveToMemory(world);
  const Entity entity = *LoadFromMemory(world, *save);
  // As it is when a load has run out of memory before its hooks.
  *world.GetRuntimeData<ScriptComponent>(*world.Children(entity).begin()) = {};
  const std::uint64_t hash = world.Hash();
  EXPECT_EQ(Frame(), "2");
  *world.GetRuntimeData<ScriptHost>(world.Root()) = {};
  EXPECT_EQ(Frame(), "3");
  ASSERT_TRUE(LoadFromMemory(world, *save));
  EXPECT_EQ(world.Hash(), hash);
}

}  // namespace
}  // namespace stage
