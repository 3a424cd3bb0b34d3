// What a view shows once the script has replaced or moved its message.

#include "lua/stage.h"

namespace stage {
namespace {

using LuaViews = Stage;

TEST_F(LuaViews, MessagesInAListMoveAsTablesDo) {
  // Each statement runs on a plain list too, which gives the expected result.
  for (const char* statement : {
           "a[1], a[2] = a[2], a[1]",
           "a[1], a[2], a[3] = a[2], a[3], a[1]",
           "local t = a[1]; a[1] = a[3]; a[3] = t",
           "local t = a[1]; a[1] = {count = 9}; a[2] = {count = t.count + 4}",
           "local t = a[3]; a[3] = nil; a[1] = t",
           "local t = {table.unpack(a)}; for i = 1, 3 do a[i] = t[4 - i] end",
           "local t = a[2]; a[2] = t; t.count = 9",
           "local t = a[2]; table.remove(a, 1); t.count = 9",
           "local t = a[2]; table.insert(a, 1, {count = 0}); t.count = 9",
           "local t = a[1]; table.remove(a, 1); table.insert(a, t)",
           "local t = a[1]; table.sort(a, function(x, y) return x.count>y.count end); t.count = 9",
           "local t = a[2]; for i = 3, 1, -1 do if a[i] == t then table.remove(a, i) end end",
           "table.move(a, 1, 2, 2)",
       }) {
    ASSERT_EQ(Do(std::string(R"(for _, a in ipairs{{}, self.Bag.items, self.Bag.loose} do
      for i = 1, 3 do a[i] = {count = i} end
      )") + statement +
                 R"(
      local counts = ""
      for _, item in ipairs(a) do counts = counts .. item.count end
      print(counts)
    end)"),
              "")
        << statement;
    const std::vector<std::string> lines = Printed();
    EXPECT_THAT(lines, ElementsAre(testing::_, lines[0], lines[0])) << statement;
  }
}

class LuaTrees : public Stage {
 public:
  /// Runs statements on an entity whose `Plan` is `p`.
  std::string DoWith(const Plan& plan, const std::string& statements) {
    last = Make("function Start() local p = self.Plan; " + statements + " end");
    world.Add(last, plan);
    world.Update(0);
    return Heard();
  }
};

TEST_F(LuaTrees, AreReadAndWrittenAndEndInNil) {
  EXPECT_EQ(DoWith({.which_after = Plan_next_tag}, R"(
    print(p.fallback)
    p.fallback = {cost = 1, steps = {{fallback = {cost = 2}}}, named = {a = {cost = 3}}}
    p.fallback.steps[1].fallback.cost = 4
    p.next.cost = 5
    p.fallback = p.fallback.steps[1]
    print(Copy(p).fallback.fallback.cost, p.fallback.fallback.fallback))"),
            "");
  EXPECT_THAT(Printed(), ElementsAre("nil", "4\tnil"));
  EXPECT_EQ(world.Get<Plan>(last)->after.next->cost, 5);
  EXPECT_EQ(Plan().after.next->cost, 0);
}

TEST_F(LuaTrees, ACopyEndsInNilAsAViewDoes) {
  EXPECT_EQ(DoWith({.fallback = Plan()}, R"(
    local copy = Copy(p)
    local length, node = 0, copy
    while node do length, node = length + 1, node.fallback end
    self.Plan = copy
    print(length, Has(copy.fallback, "fallback"), p.fallback.fallback))"),
            "");
  EXPECT_THAT(Printed(), ElementsAre("2\tfalse\tnil"));
}

TEST_F(LuaTrees, TheWorkOfAWriteGrowsOnlyWithWhatItStores) {
  options.max_instructions = 2'000'000;
  EXPECT_THAT(DoWith({}, "for i = 1, 200 do p.fallback = p end"),
              HasSubstr("nests more than 100 deep"));
  for (const char* twice : {"{steps = {t, t}}", "{named = {a = t}, fallback = t}"}) {
    EXPECT_THAT(DoWith({}, std::string("local t = {}; for i = 1, 60 do t = ") + twice +
                               " end; p.fallback = t"),
                HasSubstr("one value"));
    EXPECT_FALSE(world.Get<Plan>(last)->fallback);
  }
}

TEST_F(LuaTrees, ARefusalDeepInsideChangesNothing) {
  EXPECT_THAT(DoWith({}, R"(p.named = {a = {cost = 1, named = {b = {cost = 2}}}}
    p.named = {c = {named = {d = {cost = "much"}}}})"),
              HasSubstr(R"(Plan.named["c"].named["d"].cost takes)"));
  const Plan kept = *world.Get<Plan>(last);
  EXPECT_EQ(DoWith(kept, "print(#p.named, p.named.a.cost, p.named.a.named.b.cost)"), "");
  EXPECT_THAT(Printed(), ElementsAre("1\t1\t2"));
}

TEST_F(LuaTrees, KeepToTheLimits) {
  for (const char* loop : {"t.fallback = t", "t.steps = {t}", "t.named = {a = t}"}) {
    EXPECT_THAT(DoWith({}, std::string("local t = {}; ") + loop + "; p.next = t"),
                HasSubstr("Plan.next nests more than 100 deep"));
  }
  EXPECT_THAT(DoWith({}, "for i = 1, 101 do p.fallback = {}; p = p.fallback end"),
              HasSubstr("nests more than 100 deep"));
  EXPECT_THAT(DoWith({}, "p.named = {a = {}, b = {}}"), HasSubstr("holds at most 1"));
}

TEST_F(LuaViews, FieldsMapEntriesListsAndChoicesSwap) {
  EXPECT_EQ(Do(R"(
    local b = self.Bag
    self.Bag = {gift = {count = 1}, tool = {count = 2}, named = {x = {count = 3}, y = {count = 4}},
                items = {{count = 5}}, loose = {{count = 6}, {count = 7}}}
    b.gift, b.tool = b.tool, b.gift
    b.named.x, b.named.y = b.named.y, b.named.x
    b.items, b.loose = b.loose, b.items
    print(b.gift.count, b.tool.count, b.named.x.count, b.named.y.count, #b.items, b.loose[1].count)
    b.gift, b.coins = b.tool, 8
    local items, second = b.items, b.items[2]
    self.Bag = {gift = b.gift}
    b.loose = items
    print(b.gift.count, #b.items, #b.loose, items[1].count, second.count))"),
            "");
  EXPECT_THAT(Printed(), ElementsAre("2\t1\t4\t3\t2\t5", "1\t0\t2\t6\t7"));
}

TEST_F(LuaViews, AReplacedValueCannotBeWritten) {
  for (const char* statement : {"local t = b.size; b.size = {}; t.x = 2",
                                "local t = b.loose[1]; table.remove(b.loose); t.count = 2",
                                "local t = b.loose; b.loose = {{}}; t[1].count = 2"}) {
    EXPECT_THAT(Do(std::string("local b = self.Bag; b.loose = {{}} ") + statement),
                HasSubstr("was replaced after this view of it was taken"));
  }
  EXPECT_EQ(Do("local t = self.Bag.size; pcall(function() self.Bag.size = 1 end); t.x = 2"), "");
}

TEST_F(LuaViews, AKeptOneStaysWithItsFieldOrItsElement) {
  Make(R"(
    local size, first, second = self.Bag.size
    function Start()
      self.Bag.loose = {{count = 1}, {count = 2}}
      first, second = table.unpack(self.Bag.loose)
    end
    function Run()
      self.Bag.size = {x = 5}
      size.y = size.x
      table.remove(self.Bag.loose, 1)
    end
    function LateUpdate()
      print(self.Bag.size.y, second.count, second == self.Bag.loose[1])
      print(first.count)
    end)");
  world.Update(0);
  EXPECT_THAT(Printed(), ElementsAre("5.0\t2\ttrue"));
  EXPECT_THAT(Heard(), HasSubstr("is no longer there; to keep a message that leaves a list, Copy"));
}

TEST_F(LuaViews, ASortWhoseComparisonShortensTheListIsAnError) {
  EXPECT_THAT(Do(R"(local a = self.Bag.loose
    a[1] = {}
    a[2] = {}
    table.sort(a, function() a[#a] = nil end))"),
              HasSubstr("Bag.loose got shorter while it was sorted"));
}

}  // namespace
}  // namespace stage
