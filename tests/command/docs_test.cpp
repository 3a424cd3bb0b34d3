#include <gmock/gmock.h>

#include "generator/workspace.h"

namespace warren::test {
namespace {

using testing::HasSubstr;

class Docs : public testing::Test {
 protected:
  Docs() { workspace_.CopyIn(SourcePath("tests/golden/schemas"), "proto"); }

  Workspace workspace_;
};

TEST_F(Docs, WritesTheGoldenPageInEachLanguage) {
  ASSERT_EQ(workspace_.Warren({"docs"}).status, 0);
  ASSERT_EQ(workspace_.Warren({"docs", "--language", "ja", "-o", "ja"}).status, 0);
  ExpectGolden("docs/tank.en.txt", workspace_.Read("reference/game/tank.proto.md"));
  ExpectGolden("docs/tank.ja.txt", workspace_.Read("ja/game/tank.proto.md"));
}

TEST_F(Docs, TheIndexLinksToTheProjectsTypesAndTheBuiltInOnes) {
  ASSERT_EQ(workspace_.Warren({"docs"}).status, 0);
  const std::string index = workspace_.Read("reference/README.md");
  EXPECT_THAT(index, HasSubstr("| [game.Components.Tank](game/tank.proto.md#gamecomponentstank) "
                               "| A tracked vehicle. |"));
  EXPECT_THAT(index, HasSubstr("(warren/math.proto.md#warrenvector3f)"));
  EXPECT_THAT(workspace_.Read("reference/warren/math.proto.md"), HasSubstr("## warren.Vector3f\n"));
}

TEST_F(Docs, ABrokenSchemaLeavesNoPages) {
  workspace_.Write("proto/broken.proto", "message {");
  EXPECT_EQ(workspace_.Warren({"docs"}).status, 1);
  EXPECT_FALSE(workspace_.Has("reference"));
}

}  // namespace
}  // namespace warren::test
