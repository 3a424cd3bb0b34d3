// Which of a script's writes `Changed` sees.

#include "lua/stage.h"

namespace stage {
namespace {

class LuaChanges : public Stage {
 public:
  /// How often the system sees a change when the statement runs, and whether it was refused.
  std::pair<std::int64_t, bool> After(const std::string& statement) {
    const Entity entity = Make(R"(local b = self.Bag
      function Start() b.loose = {{count = 2}, {count = 1}} end
      function Run(dt) if dt == 1 then print((pcall(function() )" +
                               statement + " end))) end end");
    world.Add(entity, Watched{});
    world.Update(0);
    const std::int64_t before = CountOf(entity);
    world.Update(1);
    world.Update(0);
    const std::int64_t seen = CountOf(entity) - before;
    world.Destroy(entity);
    world.Update(0);
    return {seen, Printed().at(0) == "false"};
  }
};

TEST_F(LuaChanges, ARefusedWriteIsNoChange) {
  for (const char* statement :
       {"b.ratio = 2", "b.ration = 1", "b.size.x = {}", "b.gift = {count = -1}", "b.loose[4] = {}",
        "b.numbers = {1, 'two'}", "b.named.a = 3", "self.Bag = {small = 1000}"}) {
    EXPECT_THAT(After(statement), testing::Pair(0, true)) << statement;
  }
}

TEST_F(LuaChanges, EveryKindOfWriteIsAChange) {
  for (const char* statement :
       {"b.ratio = 1", "b.size.x = 2", "b.gift = {}", "b.loose[2] = nil", "b.numbers = {1}",
        "b.named.a = {}", "self.Bag = {}", "table.remove(b.loose, 1)",
        "table.sort(b.loose, function(x, y) return x.count < y.count end)"}) {
    EXPECT_THAT(After(statement), testing::Pair(1, false)) << statement;
  }
}

}  // namespace
}  // namespace stage
