#include <gmock/gmock.h>

#include "generator/workspace.h"
#include "platform/host.h"

namespace warren::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

class Stubs : public testing::Test {
 protected:
  Stubs() { WriteSchema(""); }

  void WriteSchema(const std::string& more, const std::string& header = "game/data.h") {
    workspace_.Write("proto/game/a.proto", R"(syntax = "proto3"; package game.Components;
      import "nanopb.proto";
      option (nanopb_fileopt).include = ")" + header +
                                               R"(";
      message Tag {}
      message Engine {
        option (nanopb_msgopt) = {has_onactivate: true has_onloaded: true has_ondeactivate: true};
      })" + more);
  }

  void ExpectItLinks() {
    ASSERT_EQ(workspace_.Protoc({"-Iproto", "game/a.proto"}).status, 0);
    std::string unit = "#include \"game/data.h\"\n#include \"game/a.warren.cpp\"\nint main() {}\n";
    for (const std::string& name : FilesBelow(workspace_.Path("src"), ".cpp")) {
      unit += "#include \"" + name + "\"\n";
    }
    workspace_.Write("main.cpp", unit);
    const Outcome built = workspace_.Compile({"-Isrc", "main.cpp"});
    EXPECT_EQ(built.status, 0) << built.err;
  }

  Workspace workspace_;
};

TEST_F(Stubs, CompileAndLinkAndAreWrittenOnce) {
  EXPECT_EQ(workspace_.Warren({"stubs"}).out,
            "Wrote src/game/a.hooks.cpp; add it to the module's SOURCES in CMakeLists.txt\n"
            "Wrote src/game/data.h; the module's include path must have src\n");
  EXPECT_THAT(workspace_.Read("src/game/data.h"),
              HasSubstr("RuntimeData<::game::Components::Engine>"));
  EXPECT_THAT(workspace_.Read("src/game/data.h"), Not(HasSubstr("Tag")));
  ExpectItLinks();
  EXPECT_EQ(workspace_.Warren({"stubs"}).out, "Nothing is missing.\n");
}

TEST_F(Stubs, OnlyWhatIsMissingIsAddedAroundTheUsersCode) {
  const std::string hooks = R"(#include "game/a.warren.h"
// template <> void OnLoaded<Engine>(
const char* text = "void OnLoaded<Engine>(";
using game::Components::Engine;
template <> void warren::OnActivate(Component<Engine>&) { /* Mine. */ })";
  const std::string header = R"(#ifndef DATA_H
#define DATA_H
#include "game/a.warren.h"
template <> struct warren::RuntimeData<game::Components::Engine> { int rpm; };
)";
  workspace_.Write("src/game/a.hooks.cpp", hooks);
  workspace_.Write("src/game/data.h", header + "#endif  // DATA_H\n");
  workspace_.Write("src/moved.cpp", R"(namespace warren { template <>
    void OnDeactivate< ::game::Components::Engine >(Component<Engine>&, ComponentLoadHandles&) {} })");
  WriteSchema("message Horn { option (nanopb_msgopt).has_onloaded = true; }");

  const Outcome run = workspace_.Warren({"stubs"});
  ASSERT_EQ(run.status, 0);
  EXPECT_EQ(run.out, "Added stubs to src/game/a.hooks.cpp\nAdded stubs to src/game/data.h\n");
  EXPECT_THAT(workspace_.Read("src/game/a.hooks.cpp"), StartsWith(hooks));
  EXPECT_THAT(workspace_.Read("src/game/data.h"), StartsWith(header));
  EXPECT_THAT(workspace_.Read("src/game/data.h"), HasSubstr("Horn> {};"));
  EXPECT_THAT(workspace_.Read("src/game/data.h"), EndsWith("#endif  // DATA_H\n"));
  ExpectItLinks();
}

TEST_F(Stubs, HeadersCanGoToAFolderOfTheirOwn) {
  const Outcome run = workspace_.Warren({"stubs", "-o", "code", "--headers", "include"});
  ASSERT_EQ(run.status, 0);
  EXPECT_THAT(run.out, HasSubstr("data.h; the module's include path must have include\n"));
  EXPECT_TRUE(workspace_.Has("code/game/a.hooks.cpp"));
  EXPECT_TRUE(workspace_.Has("include/game/data.h"));
  EXPECT_EQ(workspace_.Warren({"stubs", "-o", "code", "--headers", "include"}).out,
            "Nothing is missing.\n");
}

TEST_F(Stubs, AHeaderOutsideTheFolderIsRefusedAndNothingIsWritten) {
  WriteSchema("", "../data.h");
  const Outcome run = workspace_.Warren({"stubs"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("a.proto:3:7: error: '../data.h' is outside 'src'"));
  EXPECT_THAT(run.err, HasSubstr("[W0906]"));
  EXPECT_FALSE(workspace_.Has("src"));
}

TEST_F(Stubs, ThatWereMovedBehindALinkAreNotWrittenAgain) {
  ASSERT_EQ(workspace_.Warren({"stubs"}).status, 0);
  workspace_.Write("shared/Hooks.CPP", workspace_.Read("src/game/a.hooks.cpp"));
  std::filesystem::remove(workspace_.Path("src/game/a.hooks.cpp"));
  test::MakeLink("../shared", workspace_.Path("src/shared"));
  EXPECT_EQ(workspace_.Warren({"stubs"}).out, "Nothing is missing.\n");
}

}  // namespace
}  // namespace warren::test
