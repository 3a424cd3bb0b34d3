#include <gmock/gmock.h>

#include "warren/result.h"

namespace warren::test {
namespace {

TEST(Diagnostics, ShowTheSourceLineWithACaret) {
  const Diagnostic diagnostic = {"CODE", "no field", {"Tank.yml", 14, 3, 4, "  rate: 2.0"}};
  EXPECT_EQ(diagnostic.ToString(),
            "Tank.yml:14:3: error: no field [CODE]\n"
            "   14 |   rate: 2.0\n"
            "      |   ^~~~");
  EXPECT_THAT(diagnostic.ToString(/*colour=*/true), testing::HasSubstr("\x1b[1;31merror:\x1b[0m"));
}

TEST(Diagnostics, LeaveOutWhatIsUnknown) {
  EXPECT_EQ((Diagnostic{"C", "m", {}, Severity::kWarning}.ToString()), "warning: m [C]");
  EXPECT_EQ((Diagnostic{"C", "m", {"f"}}.ToString()), "f: error: m [C]");
  EXPECT_EQ((Diagnostic{"C", "m", {"f", 2}}.ToString()), "f:2: error: m [C]");
}

TEST(Diagnostics, TheCaretFollowsTabsAndWideCharactersAndEscapesAreHidden) {
  EXPECT_THAT((Diagnostic{"C", "m", {"f", 1, 5, 1, "\té名\x1bx"}}.ToString()),
              testing::EndsWith("    1 | \té名?x\n      | \t    ^"));
}

TEST(Diagnostics, AVeryLongLineIsShownOnlyAroundTheCaret) {
  const std::string line = std::string(5000, 'a') + 'X' + std::string(5000, 'b');
  EXPECT_THAT((Diagnostic{"C", "m", {"f", 1, 5001, 1, line}}.ToString()),
              testing::EndsWith("| ..." + line.substr(4900, 200) + "...\n      | " +
                                std::string(103, ' ') + '^'));
}

TEST(Results, FailOnlyOnAnError) {
  Status status(Diagnostic{"C", "mild", {}, Severity::kWarning});
  EXPECT_EQ(*Result<int>(3, status), 3);
  status.Add(Status(Diagnostic{"C", "grave"}));
  EXPECT_FALSE(status);
  EXPECT_EQ(status.ToString(), "warning: mild [C]\nerror: grave [C]\n");
}

TEST(ResultsDeathTest, ReadingAFailurePrintsIt) {
  EXPECT_DEATH_IF_SUPPORTED(*Result<int>(Diagnostic{"C", "grave"}), "error: grave");
}

}  // namespace
}  // namespace warren::test
