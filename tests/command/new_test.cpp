#include <gmock/gmock.h>

#include "generator/workspace.h"
#include "warren/platform/path.h"

// tests/consumer builds and runs the project.
namespace warren::test {
namespace {

using testing::HasSubstr;

TEST(New, WritesTheWholeStarterProject) {
  const Workspace workspace;
  const Outcome run = workspace.Warren({"new", "games/Ann's game"});
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.out, HasSubstr(platform::kOnWindows ? R"(cd "games/Ann's game")"
                                                      : R"(cd 'games/Ann'\''s game')"));
  workspace.CopyIn(SourcePath("templates/starter"), "expected");
  const Outcome compared = workspace.Run({"diff", "-r", "expected", "games/Ann's game"});
  EXPECT_EQ(compared.status, 0) << compared.out;
}

TEST(New, FillsAFreshCloneThatThenPassesCheckWithoutFlags) {
  const Workspace workspace;
  workspace.Write(".git/HEAD", "kept");
  ASSERT_EQ(workspace.Warren({"new", "."}).status, 0);
  EXPECT_EQ(workspace.Read(".git/HEAD"), "kept");
  const Outcome checked = workspace.Warren({"check"});
  EXPECT_EQ(checked.status, 0);
  EXPECT_EQ(checked.err, "");
}

TEST(New, NeverWritesAmongOtherFiles) {
  const Workspace workspace;
  workspace.Write("game/notes.txt", "mine");
  for (const char* place : {"game", "game/notes.txt", "missing/../game", "game/a/b/../.."}) {
    const Outcome run = workspace.Warren({"new", place});
    EXPECT_EQ(run.status, 1);
    EXPECT_THAT(run.err, HasSubstr("name a new or empty folder [W0907]"));
  }
  EXPECT_EQ(workspace.Warren({"new", "game/notes.txt/below"}).status, 1);
  EXPECT_EQ(workspace.Warren({"new", ""}).status, 2);
  EXPECT_THAT(FilesBelow(workspace.Path(".")), testing::ElementsAre("game/notes.txt"));
  EXPECT_EQ(workspace.Read("game/notes.txt"), "mine");
}

}  // namespace
}  // namespace warren::test
