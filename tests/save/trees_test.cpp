// Saves of messages that contain themselves.

#include "save/game_build.h"
#include "warren/fields.h"

namespace warren::test {
namespace {

using testing::HasSubstr;
using testing::Not;

/// A talk's fields are `count` and `more`, besides those that make it a tree.
std::string TalkSchema(const std::string& count, const std::string& more = {}) {
  return R"(
    message Talk {
      repeated Talk replies = 1;
      optional Talk otherwise = 2;
      map<string, Aside> asides = 3;
      optional warren.EntityRef to = 4;
      required )" +
         count + " count = 5;" + more + R"(
    }
    message Aside { option (warren.message).kind = STRUCT; required Talk talk = 1; })";
}

std::string TalkLevel(const std::string& more = {}) {
  return R"(
    Identifier: {name: hero}
    Talk: {replies: [{otherwise: {count: 2, to: rat)" +
         more + R"(}}], asides: {a: {talk: {count: 3}}}}
    Children: [{Identifier: {name: rat}}])";
}

class SavedTree : public testing::TestWithParam<bool> {
 public:
  std::string Save(const GameBuild& build) const { return build.Save({.snapshot = GetParam()}); }
  static std::string Of(const GameBuild& build, const std::string& path) {
    return build.Get(build.Find("hero"), "Talk." + path);
  }
};
INSTANTIATE_TEST_SUITE_P(As, SavedTree, testing::Bool(),
                         [](const auto& as) { return as.param ? "Snapshot" : "Delta"; });

TEST_P(SavedTree, IsConvertedAtEveryDepth) {
  GameBuild before(TalkSchema("int32"), TalkLevel());
  before.Spawn();
  before.Set(before.Find("hero"), "Talk.otherwise.otherwise.count", std::int64_t{-9});
  GameBuild after(TalkSchema("double"), TalkLevel());
  ASSERT_EQ(after.Load(Save(before)), "");
  EXPECT_EQ(Of(after, "otherwise.otherwise.count"), "-9");
  EXPECT_EQ(Of(after, "replies[0].otherwise.to"), "rat");
  EXPECT_EQ(Of(after, "asides[a].talk.count"), "3");

  before.folder.Write("slot.save", Save(before));
  EXPECT_THAT(before.folder.Warren({"dump", "slot.save"}).out, HasSubstr("count: -9"));
}

TEST_P(SavedTree, PassesThroughBuildsThatLackAFieldOrTheWholeType) {
  GameBuild full(TalkSchema("int32", "optional Talk echo = 6;"), TalkLevel(", echo: {count: 8}"));
  full.Spawn();
  full.Set(full.Find("hero"), "Talk.otherwise.echo.echo.count", std::int64_t{5});
  const std::string original = Save(full);
  GameBuild lacks_field(TalkSchema("int32"), TalkLevel());
  GameBuild lacks_type("", "{Identifier: {name: hero}, Children: [{Identifier: {name: rat}}]}");
  for (GameBuild* lesser : {&lacks_field, &lacks_type}) {
    std::vector<std::string> saves = {original};
    for (int i = 0; i < 3; ++i) {
      ASSERT_THAT(lesser->Load(saves.back()), Not(HasSubstr("error")));
      saves.push_back(Save(*lesser));
    }
    EXPECT_EQ(saves[3].size(), saves[2].size());
    ASSERT_EQ(full.Load(saves.back()), "");
    EXPECT_EQ(Of(full, "otherwise.echo.echo.count"), "5");
    EXPECT_EQ(Of(full, "replies[0].otherwise.echo.count"), "8");
    EXPECT_EQ(Of(full, "replies[0].otherwise.to"), "rat");
  }
}

TEST_P(SavedTree, AtTheLimitLoadsAndPastItIsNotSaved) {
  GameBuild game(TalkSchema("int32"), TalkLevel());
  game.Spawn();
  const auto nest = [&](std::uint32_t depth) {
    View last = game.world->Modify(game.Find("hero"), game.Type("Talk"));
    for (; depth > 0; --depth) last.data = MutableAddress(last, last.type->fields[1]);
  };
  nest(kMaxNesting);
  EXPECT_EQ(game.Load(Save(game)), "");
  nest(kMaxNesting + 1);
  EXPECT_THAT(SaveToMemory(*game.world, {.snapshot = GetParam()}).ToString(),
              testing::ContainsRegex("Talk.otherwise nests more than 100 deep.*W0509"));
}

}  // namespace
}  // namespace warren::test
