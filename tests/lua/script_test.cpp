// What a script can and cannot do.

#include "lua/stage.h"

namespace stage {
namespace {

using LuaValues = Stage;
using LuaEvents = Stage;
using LuaSandbox = Stage;

TEST_F(LuaValues, ReadsEveryKindOfField) {
  const Entity entity = Make(R"(function Run()
    local bag = self.Bag
    print(bag.flag, bag.small, bag.big, bag.ratio, #bag.blob, bag.mood, bag.layers)
    print(bag.owner == World.Root(), bag.size.y, bag.spare, Has(bag, "spare"), bag.gift.count)
    print(#bag.numbers, bag.numbers[2], bag.numbers[3], bag.numbers[0], #bag.pair)
    print(bag.friends[1], bag.friends[2] == self, bag.coins, bag.tool, bag.named.none)
    for name, item in pairs(bag.named) do print(name, item.count) end
    print(bag.layers & Enums.Layers.HIGH, Enums["stage.Components.Mood"].ANGRY)
  end)");
  Bag& bag = *world.Modify<Bag>(entity);
  bag.flag = true;
  bag.small = -5;
  bag.big = UINT64_MAX;
  bag.ratio = 0.5f;
  bag.blob.size = 2;
  bag.mood = Mood_ANGRY;
  bag.layers = Layers_LOW | Layers_HIGH;
  bag.owner = world.Root();
  bag.numbers = {10, 20};
  bag.friends = {Entity(), entity};
  bag.named = {{"b", {"", 2}}, {"a].x", {"", 3}}};
  ASSERT_TRUE(SetField(bag, "coins", std::int64_t{9}));
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre("true\t-5\t-1\t0.5\t2\tANGRY\t5", "true\t1.0\t7\tfalse\t1",
                                     "2\t20\tnil\tnil\t2", "false\ttrue\t9\tnil\tnil", "a].x\t3",
                                     "b\t2", "4\tANGRY"));
}

TEST_F(LuaValues, MathIsExactWhereScriptsCountOnIt) {
  EXPECT_EQ(Do(R"(
    assert(math.log(8, 2) == 3 and math.log(1000, 10) == 3 and math.log(0.01, 10) == -2)
    assert(math.log(1) == 0 and math.exp(0) == 1 and math.log(1001, 10) > 3)
    assert(math.sin(math.pi / 2) == 1 and math.cos(math.pi) == -1 and math.tan(0) == 0)
    assert(4 * math.atan(1) == math.pi and math.atan(0, -1) == math.pi)
    assert(math.acos(-1) == math.pi and 2 * math.asin(1) == math.pi)
    assert(string.packsize("lLTi2") == 26 and string.unpack("s", string.pack("s8", "a")) == "a")
    assert(tostring(0 / 0) == "nan" and tostring(-(0 / 0)) == "nan"))"),
            "");
}

TEST_F(LuaValues, WritesEveryKindOfField) {
  ASSERT_EQ(Do(R"(
    local bag = self.Bag
    bag.flag, bag.small, bag.big, bag.ratio, bag.blob = true, 2.0, -1, 0.25, "a\0b"
    bag.mood, bag.layers, bag.owner = "ANGRY", 5, self
    bag.size = {y = 3}
    bag.gift.count = 4
    bag.numbers = {1, 2}
    bag.numbers[3] = 3
    bag.items[1] = {name = "axe"}
    bag.items[2] = bag.items[1]
    bag.items[2].count = 6
    bag.pair[2] = 8
    bag.friends = {false, self}
    bag.named["a].b"] = {count = 2}
    bag.named["a].b"].name = "odd"
    bag.named.gone = {}
    bag.named.gone = nil
    bag.moods = {[9] = "ANGRY", [-1] = 0}
    bag.moods[9] = nil
    bag.moods[-1] = "ANGRY"
    bag.coins = 3
    bag.tool = {name = "saw"}
    bag.spare = 1
    bag.spare = nil
    self.Tally = {text = "whole"})"),
            "");
  Bag wanted = {.flag = true, .small = 2, .big = UINT64_MAX, .ratio = 0.25f, .mood = Mood_ANGRY};
  wanted.layers = Layers_LOW | Layers_HIGH;
  wanted.owner = last;
  wanted.size = {1, 3, 1};
  wanted.gift.count = 4;
  wanted.numbers = {1, 2, 3};
  wanted.items[0] = {"axe", 1};
  wanted.items[1] = {"axe", 6};
  wanted.items_count = 2;
  wanted.pair[1] = 8;
  wanted.friends = {Entity(), last};
  wanted.named = {{"a].b", {"odd", 2}}};
  ASSERT_TRUE(SetField(wanted, "blob", std::string("a\0b", 3)) &&
              SetField(wanted, "moods[-1]", "ANGRY") && SetField(wanted, "tool.name", "saw"));
  const Bag& bag = *world.Get<Bag>(last);
  EXPECT_TRUE(Equal(bag, wanted));
  EXPECT_TRUE(bag.has_gift);
  EXPECT_EQ(bag.held.coins, 0);
  EXPECT_EQ(world.Get<Tally>(last)->text, "whole");
}

TEST_F(LuaValues, ARefusedWriteNamesTheFieldAndChangesNothing) {
  const std::pair<const char*, const char*> cases[] = {
      {"b.ratio = 2", "Bag.ratio must be at most 1, but is given 2"},
      {"b.ratio = 0/0", "Bag.ratio must be at least 0"},
      {"b.ratio = '1'", "Bag.ratio takes a number"},
      {"b.ratio = nil", "Bag.ratio takes a number"},
      {"b.small = 128", "Bag.small is a signed 8-bit integer"},
      {"b.small = 1.5", "Bag.small is a signed 8-bit integer"},
      {"b.flag = 1", "Bag.flag takes true or false"},
      {"b.blob = 'abcde'", "Bag.blob holds at most 4 bytes"},
      {"b.mood = 'ANGRI'", "Bag.mood is given 'ANGRI', which is not a value"},
      {"b.layers = 2", "Bag.layers is given 2"},
      {"b.owner = 1", "Bag.owner takes an entity"},
      {"b.raito = 1", "Bag has no field 'raito'; did you mean 'ratio'?"},
      {"print(b.size.w)", "Bag.size has no field 'w'"},
      {"b.size = 1", "Bag.size takes a table"},
      {"b.size = {x = 5, w = 1}", "Bag.size has no field 'w'"},
      {"b.size = {1, 2, 3}", "Bag.size is a message"},
      {"b.gift.count = -1", "Bag.gift.count must be at least 0"},
      {"b.tool = {name = '\\xff'}", "Bag.tool.name is given text that is not UTF-8"},
      {"b.numbers[2] = 1", "Bag.numbers[2] does not exist"},
      {"b.numbers[0] = 1", "Bag.numbers[0] does not exist"},
      {"b.numbers.x = 1", "Bag.numbers is indexed by integers"},
      {"b.numbers = {1, 'x'}", "Bag.numbers[2] takes an integer"},
      {"b.numbers = {1, nil, 3}", "Bag.numbers takes a list"},
      {"b.items = {{}, {}, {}, {}, {}}", "Bag.items holds at most 4 elements"},
      {"b.loose[1] = {count = -1}", "Bag.loose[1].count must be at least 0"},
      {"b.pair[3] = 1", "Bag.pair holds at most 2 elements"},
      {"table.remove(b.pair, 1)", "Bag.pair has a fixed length"},
      {"b.named.k = {name = 'too long'}", "Bag.named[\"k\"].name holds at most 7 bytes"},
      {"b.named[1] = {}", "Bag.named is indexed by strings"},
      {"b.moods = {0, 0, 0}", "Bag.moods holds at most 2 elements"},
      {"b.moods[1 << 40] = 0", "Bag.moods[1099511627776] is a signed 32-bit integer"},
      {"self.Bag = {flag = true, coins = 1, tool = {}}", "Bag.tool is in a oneof with 'coins'"},
      {"self.Bag = nil", "Bag cannot be added or removed"},
      {"self.Marked = {}", "Marked cannot be added or removed"},
      {"print(self.Secret)", "Secret needs the option lua_generate"},
      {"print(self.Taly)", "did you mean 'Tally'?"},
      {"self.Parent()", "called with a colon"},
      {"print(Enums.Nood)", "there is no enum 'Nood'"},
  };
  for (const auto& [statement, message] : cases) {
    const std::string report = Do(std::string("local b = self.Bag\n") + statement);
    EXPECT_THAT(report, HasSubstr(message));
    EXPECT_THAT(report, HasSubstr(".lua:2: error:")) << statement;
    EXPECT_THAT(report, HasSubstr("[W0703]"));
    EXPECT_TRUE(Equal(*world.Get<Bag>(last), Bag{})) << statement;
  }
}

TEST_F(LuaValues, TheTableLibraryMovesMessagesByValue) {
  EXPECT_EQ(Do(R"(
    for _, list in ipairs{self.Bag.items, self.Bag.loose, {}} do
      local counts = {}
      for _, count in ipairs{3, 1, 2} do table.insert(list, {count = count}) end
      table.insert(list, 1, list[3])
      table.sort(list, function(a, b) return a.count < b.count end)
      local removed = table.remove(list, 1)
      for i, item in ipairs(list) do counts[i] = item.count end
      print(removed.count, table.concat(counts), table.remove(list).count, #list)
    end
    print(table.remove(self.Bag.numbers), table.remove({})))"),
            "");
  EXPECT_THAT(Printed(), ElementsAre("1\t223\t3\t2", "1\t223\t3\t2", "1\t223\t3\t2", "nil\tnil"));
}

TEST_F(LuaValues, AKeptViewFollowsItsComponentAndFailsOnceThatIsGone) {
  const Entity entity = Make(R"(
    local item, tool
    function Start()
      self.Bag = {loose = {{count = 1}}, tool = {}}
      item, tool = self.Bag.loose[1], self.Bag.tool
    end
    function Run()
      for _, view in ipairs{item, tool} do
        print(select(2, pcall(function() view.count = view.count + 1; return view.count end)))
      end
    end)");
  world.Update(0);
  world.Add<Secret>(entity);                    // Moves the row,
  world.Modify<Bag>(entity)->loose.resize(99);  // and the list.
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre("2", "2", "3", "3"));
  *world.Modify<Bag>(entity) = Bag{};
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre(HasSubstr("Bag.loose[1] is no longer there"),
                                     HasSubstr("Bag.tool is no longer the choice")));
  world.Remove<Bag>(entity);
  world.Update(0);
  EXPECT_THAT(Printed(), testing::Each(HasSubstr("Bag is no longer on its entity")));
}

TEST_F(LuaValues, ReachesOtherEntitiesButWritesOnlyItsOwn) {
  const Entity top = world.Create(world.Root());
  world.Add<Marked>(top);
  world.Add(top, Tally{40});
  const Entity middle = world.Create(top);
  world.Add<Marked>(middle);
  world.SetEnabled<Marked>(middle, false);
  const Entity other = world.Create(middle);
  world.Add(other, Identifier{"other"});
  Make(R"(
    local other = self:Find("../other")
    local kept = other.Identifier
    function Run()
      print(other:Exists(), other.Identifier and kept.name, #self:Parent():Children())
      if other:Exists() then
        local top = self:Nearest("Marked")
        print(top.Tally.count, top:Parent() == World.Root(), self:Nearest("Tally") == self, other)
        print(self:Parent().Marked, self:Nearest("Transform"), self:Find("no"), World.Time())
        print(select(2, pcall(function() top.Tally.count = 1 end)))
      else
        print(select(2, pcall(function() return kept.name end)))
      end
    end)",
       middle);
  world.Update(2);
  EXPECT_THAT(Printed(),
              ElementsAre("true\tother\t2", "40\ttrue\ttrue\tentity: other", "nil\tnil\tnil\t2.0",
                          HasSubstr("Tally belongs to another entity")));
  EXPECT_EQ(CountOf(top), 40);
  world.Destroy(other);
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre("false\tnil\t1", HasSubstr("no longer on its entity")));
}

TEST_F(LuaValues, WritesEachInstanceOfAMultiComponentAndObserversHear) {
  const Entity entity =
      Make("function Run() for i, b in ipairs(self.Boost) do b.factor = b.factor + i end end");
  world.Update(0);
  world.Add(entity, Boost{10});
  world.Add(entity, Boost{20});
  std::vector<float> changes;
  ASSERT_TRUE(world.Observe<Boost>(
      {.on_change = [&](Entity, const Boost& boost) { changes.push_back(boost.factor); }}));
  world.Update(0);
  EXPECT_THAT(changes, ElementsAre(11, 22));
}

TEST_F(LuaEvents, ReachTheirTargetsAfterTheirDelays) {
  const std::string listen =
      "function OnEvent.Ping(e) self.Tally.text = self.Tally.text .. "
      "e.amount end ";
  const Entity parent = Make(listen);
  const Entity sender = Make(listen + R"(function Start()
    self:Send(Events.Ping())
    self:Send(Events.Ping{amount = 2}, ON_PARENTS)
    self:Send(Events.Ping{amount = 3}, ON_ENTITY | ON_CHILDREN, {delay = 1.5})
    World.Broadcast(Events.Ping{amount = 4}, {delay = 0.5, lifetime = math.huge})
    self:Parent():Send(Events.Ping{amount = 5})
  end)",
                             parent);
  const Entity child = Make(listen, sender);
  const Entity stranger = Make(listen);
  const auto step = [&] {
    world.Update(1);
    std::string all;
    for (const Entity one : {parent, sender, child, stranger}) {
      all += world.Get<Tally>(one)->text + ',';
    }
    return all;
  };
  EXPECT_EQ(step(), "25,1,,,");
  EXPECT_EQ(step(), "254,14,4,4,");
  EXPECT_EQ(step(), "254,143,43,4,");
}

TEST_F(LuaEvents, ADerivedOneReachesItsBasesHandlerAndCanBeSentOn) {
  const Entity receiver = Make(R"(
    OnEvent = {["stage.Components.Parcel"] = function(parcel) self.Bag = parcel.bag end}
    function OnEvent.Ping(ping) print(ping.amount, (pcall(function() return ping.hidden end))) end)");
  const Entity relay = Make(R"(function OnEvent.Parcel(parcel)
    print(parcel.bag.spare, Has(parcel.bag, "spare"), parcel.from)
    parcel.amount = parcel.amount + 1
    self:Parent():Send(parcel)
  end)",
                            receiver);
  Parcel parcel;
  parcel.amount = 5;
  parcel.bag = Bag{.big = UINT64_MAX, .owner = relay, .friends = {Entity(), relay}};
  ASSERT_TRUE(SetField(parcel, "bag.tool.count", std::int64_t{3}) &&
              SetField(parcel, "bag.named[k].name", "v") &&
              SetField(parcel, "bag.moods[2]", "CALM"));
  ASSERT_TRUE(world.SendNow(relay, parcel));  // Before any update.
  world.Events().RegisterEventWithEntity(receiver, QuietPing{{8}, 9});
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre("7\tfalse\tnil", "6\tfalse", "8\tfalse"));
  EXPECT_TRUE(Equal(*world.Get<Bag>(receiver), parcel.bag));
}

TEST_F(LuaEvents, AreCheckedWhenMadeAndWhenSent) {
  const std::pair<const char*, const char*> cases[] = {
      {"Events.Notice()", "Notice needs the option lua_send"},
      {"Events.Pong()", "did you mean 'Ping'?"},
      {"Events.Parcel{amount = 1001}", "Parcel.amount must be at most 1000"},
      {"Events.Parcel{bag = {items = {{cuont = 1}}}}", "Parcel.bag.items[1] has no field 'cuont'"},
      {"Events.Ping().amont = 1", "Ping has no field 'amont'"},
      {"local e = Events.Ping(); e.amount = 'x'; self:Send(e)", "Ping.amount takes an integer"},
      {"self:Send({amount = 1})", "only an event can be sent"},
      {"self:Send(Events.Ping(), 8)", "Send takes ON_ENTITY"},
      {"self:Send(Events.Ping(), {delay = 1})", "Send takes ON_ENTITY"},
      {"self:Send(Events.Ping(), nil, {dealy = 1})", "timing"},
      {"World.Broadcast(Events.Ping(), {delay = -1})", "timing"},
      {"World.Broadcast(Events.Ping(), {delay = 1e300})", "timing"},
  };
  for (const auto& [statement, message] : cases) EXPECT_THAT(Do(statement), HasSubstr(message));
  ASSERT_TRUE(world.SendNow(Make("function OnEvent.Notice(e) self:Send(e) end"), Notice{}));
  EXPECT_THAT(Heard(), HasSubstr("Notice needs the option lua_send"));
}

TEST_F(LuaEvents, AHandlerThatCouldNeverRunIsRefusedAtItsLine) {
  const std::pair<const char*, const char*> cases[] = {
      {"function OnEvent.Pnig() end", "did you mean 'Ping'?"},
      {"function OnEvent.Order() end", "Order needs the option lua_receive"},
      {"function OnEvent() end", "OnEvent is a table"},
  };
  for (const auto& [text, message] : cases) {
    Make(std::string("\n\n") + text);
    world.Update(0);
    EXPECT_THAT(Heard(), testing::AllOf(HasSubstr(message), HasSubstr(".lua:3: error")));
  }
}

TEST_F(LuaSandbox, HasOnlyTheListedGlobals) {
  EXPECT_EQ(Do(R"(
    local names = {}
    for name in pairs(_G) do names[#names + 1] = name end
    print(table.concat(names, " "))
    print(string.dump, ("").dump, coroutine.close, getmetatable(self), getmetatable(self.Bag)))"),
            "");
  EXPECT_THAT(
      Printed(),
      ElementsAre("Copy Enums Events Has Native ON_CHILDREN ON_ENTITY ON_PARENTS OnEvent Start "
                  "World _G _VERSION assert coroutine error getmetatable ipairs math next "
                  "pairs pcall print rawequal rawget rawlen rawset require select self "
                  "setmetatable string table tonumber tostring type utf8 xpcall",
                  "nil\tnil\tnil\tentity\tview"));
  EXPECT_THAT(Do("setmetatable({}, {__gc = print})"), HasSubstr("cannot use __gc"));
  EXPECT_THAT(Do("setmetatable({}, {__mode = 'k'})"), HasSubstr("cannot use __mode"));
  EXPECT_THAT(Do("print(('%5p'):format({}))"), HasSubstr("address"));
  EXPECT_THAT(Do("pairs{[print] = 1}"), HasSubstr("has no order"));
  EXPECT_THAT(Do("coroutine.yield()"), HasSubstr("inside a coroutine"));
}

TEST_F(LuaSandbox, TwoEntitiesShareNothing) {
  Write("a.lua", R"(function Run()
    print(leaked, ("x"):upper(), math.pi > 3)
    leaked, getmetatable("").__index.upper, math.pi = 1, nil, 0
  end)");
  Attach(world.Root(), "a.lua");
  Attach(world.Root(), "a.lua");
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre("nil\tX\ttrue", "nil\tX\ttrue"));
}

TEST_F(LuaSandbox, StopsEveryKindOfEndlessLoop) {
  const Entity bystander = Make("function Run() self.Tally.count = self.Tally.count + 1 end");
  const std::string prelude =
      "local function spin() while true do end end "
      "local closer = setmetatable({}, {__close = spin}) ";
  const char* const loops[] = {
      "spin()",
      "while true do pcall(spin) end",
      "pcall(spin) self.Tally.count = 1",
      "while true do xpcall(spin, spin) end",
      "xpcall(error, spin)",
      "while true do coroutine.resume(coroutine.create(spin)) end",
      "local function f() for i = 1, 9 do pcall(coroutine.wrap(f)) end end f()",
      "local f = coroutine.wrap(function() repeat until coroutine.yield() end) repeat until f()",
      "local x <close> = closer spin()",
      "coroutine.wrap(function() local x <close> = closer spin() end)()",
      "table.move({}, 1, math.maxinteger - 1, 2)",
      "table.insert(setmetatable({}, {__len = function() return 1 << 30 end}), 1, 0)",
      "table.remove(setmetatable({}, {__len = function() return 1 << 30 end}), 1)",
      "table.sort(setmetatable({}, {__len = function() return 1 << 30 end}))",
      "table.concat(setmetatable({}, {__index = table.concat}), '', 1, math.maxinteger)",
      "table.sort({1, 2}, spin)",
      "string.gsub('a', '.', spin)",
      "local s = ('x'):rep(100000) while true do s:upper() end",
  };
  for (const char* loop : loops) {
    const std::string report = Do(prelude + loop);
    EXPECT_THAT(report, testing::AllOf(HasSubstr("[W0704]"), HasSubstr(".lua:1: error"))) << loop;
    EXPECT_EQ(CountOf(last), 0);
  }
  EXPECT_EQ(CountOf(bystander), std::ssize(loops));
  EXPECT_EQ(Do("assert(string.rep('', math.maxinteger) == '')"), "");
}

TEST_F(LuaSandbox, StopsEveryKindOfMemoryHogAndNoOtherScript) {
  options.max_instructions = 100'000'000;
  const Entity bystander = Make(R"(
    local kept = ("x"):rep(300000)
    function Run()
      for i = 1, 50 do local garbage = kept .. i end
      self.Tally.count = self.Tally.count + 1
    end)");
  const char* const hogs[] = {
      "local t = {} while true do t[#t + 1] = {} end",
      "local t = {} for i = 1, 65536 do t[i] = i end",
      "local s = 'x' while true do s = s .. s end",
      "string.rep('x', 1 << 30)",
      "pcall(string.rep, 'x', 1 << 30) self.Tally.count = 1",
      "local t = {} while true do pcall(function() t[#t + 1] = {} end) end",
      "coroutine.resume(coroutine.create(string.rep), 'x', 1 << 30) self.Tally.count = 1",
      "local function f() return 1 + f() end f()",
      "local s = ('x'):rep(9999) while true do table.insert(self.Bag.notes, s) end",
      "local s, t = ('x'):rep(9999), {} for i = 1, 9999 do t[i] = s end self.Bag.notes = t",
      "while true do self:Send(Events.Order(), nil, {delay = 1e9}) end",
  };
  for (const char* hog : hogs) {
    EXPECT_THAT(Do(hog), testing::AllOf(HasSubstr("[W0705]"), HasSubstr(".lua:1: error"))) << hog;
    EXPECT_EQ(CountOf(last), 0);
  }
  EXPECT_EQ(CountOf(bystander), std::ssize(hogs));
}

TEST_F(LuaSandbox, GarbageDoesNotStopAScriptThatUsesMostOfItsMemory) {
  options.max_instructions = 100'000'000;
  EXPECT_EQ(Do(R"(
    local kept, piece = {}, ("x"):rep(20000)
    for i = 1, 35 do kept[i] = piece .. i end
    for i = 1, 500 do local joined, built = piece .. i, piece:rep(2) end)"),
            "");
}

TEST_F(LuaSandbox, CountsMemoryAcrossFramesButNotWhatIsReleased) {
  const std::string text = "local s = ('x'):rep(100000) function Run() ";
  Make(text + "self.Tally.text = s; self:Send(Events.Parcel{bag = {notes = {s}}}) end");
  for (int frame = 0; frame < 30; ++frame) world.Update(0);
  EXPECT_EQ(Heard(), "");
  for (const char* leak : {"table.insert(self.Bag.notes, s)", "_G[#_G + 1] = s .. #_G",
                           "self:Send(Events.Parcel{bag = {notes = {s}}}, nil, {delay = 1})"}) {
    Make(text + leak + " end");
    for (int frame = 0; frame < 15; ++frame) world.Update(0);
    EXPECT_THAT(Heard(), HasSubstr("[W0705]")) << leak;
  }
}

TEST_F(LuaSandbox, TheReplacedFunctionsStillDoWhatLuasDo) {
  EXPECT_EQ(Do(R"(
    print(pcall(math.max, 1, 2))
    print(xpcall(error, function(e) return e .. "!" end, "no"))
    print(xpcall(math.max, print, 3, 4))
    local step = coroutine.wrap(function(a) return pcall(coroutine.yield, a + 1) end)
    print(step(1), step("back"))
    print(coroutine.resume(coroutine.create(error), "bad", 0))
    print(("%d%% %-3s|%s"):format(5, "a", setmetatable({}, {__tostring = function() return "t" end})))
    local t, keys = {b = 1, a = 1, [2] = 1, [-1.5] = 1, [true] = 1, [1e300] = 1, c = 1}, {}
    for key in pairs(t) do t.b = nil; keys[#keys + 1] = tostring(key) end
    for key in next, t do t[key] = nil; keys[#keys + 1] = tostring(key) end
    print(table.concat(keys, " "), next(t), ("ab"):rep(2, "-"))
    local list = {3, 1, 2, 5, 4}
    table.sort(list)
    print(table.unpack(list))
    table.sort(list, function() return true end)
    local counts = {0, 0, 0}
    for _ = 1, 3000 do local i = math.random(3); counts[i] = counts[i] + 1 end
    for _, count in ipairs(counts) do assert(count > 900 and count < 1100) end
    math.randomseed(7); local first = math.random()
    math.randomseed(7); assert(first == math.random() and first >= 0 and first < 1)
    assert(math.random(-4, -4) == -4 and math.type(math.random(0)) == "integer"))"),
            "");
  EXPECT_THAT(
      Printed(),
      ElementsAre("true\t2", "false\tno!", "true\t4", "2\ttrue\tback", "false\tbad", "5% a  |t",
                  "-1.5 2 1e+300 a c true -1.5 2 1e+300 a c true\tnil\tab-ab", "1\t2\t3\t4\t5"));
}

}  // namespace
}  // namespace stage
