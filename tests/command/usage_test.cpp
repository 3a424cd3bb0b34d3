#include <gmock/gmock.h>

#include <sstream>

#include "generator/workspace.h"

namespace warren::test {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string WrongUse(const std::vector<std::string>& words) {
  const Outcome run = Workspace().Warren(words);
  EXPECT_EQ(run.status, 2);
  EXPECT_EQ(run.out, "");
  return run.err;
}

TEST(Usage, EveryListedVerbHasHelpWithAnExample) {
  const Workspace workspace;
  const Outcome list = workspace.Warren({"--help"});
  EXPECT_EQ(list.status, 0);
  EXPECT_THAT(list.out, HasSubstr("\n  stubs "));
  EXPECT_THAT(list.out, Not(HasSubstr("embed")));
  std::istringstream lines(list.out);
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with("  ")) continue;
    const std::string verb = line.substr(2, line.find(' ', 2) - 2);
    const Outcome help = workspace.Warren({verb, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  warren " + verb));
    EXPECT_EQ(workspace.Warren({"help", verb}).out, help.out);
  }
}

TEST(Usage, EveryExampleInTheHelpIsARightUse) {
  const Workspace workspace;
  workspace.Write("proto/a.proto", "message A {}");
  std::istringstream verbs(workspace.Warren({"--help"}).out);
  std::size_t examples = 0;
  for (std::string row; std::getline(verbs, row);) {
    if (!row.starts_with("  ")) continue;
    const std::string help = workspace.Warren({"help", row.substr(2, row.find(' ', 2) - 2)}).out;
    std::istringstream lines(help.substr(help.find("Examples:")));
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("  warren ")) continue;
      const Outcome run = workspace.Run({"sh", "-c", "\"$0\"" + line.substr(8), WARREN_COMMAND});
      // The files that it names are absent, which is a fault but not a wrong use.
      EXPECT_THAT(run.status, testing::AnyOf(0, 1)) << line << "\n" << run.err;
      ++examples;
    }
  }
  EXPECT_GT(examples, 12U);
}

TEST(Usage, NoVerbGivesTheListAsAnError) { EXPECT_THAT(WrongUse({}), HasSubstr("Verbs:")); }

TEST(Usage, AMisspeltWordGetsASuggestion) {
  EXPECT_THAT(WrongUse({"stub"}), HasSubstr("did you mean 'stubs'? [W0901]"));
  EXPECT_THAT(WrongUse({"lock", "--protos", "x"}), HasSubstr("did you mean '--proto'? [W0902]"));
}

TEST(Usage, AnOptionNeedsASuitableValue) {
  EXPECT_THAT(WrongUse({"lock", "--proto"}), HasSubstr("--proto needs a value: DIR [W0903]"));
  EXPECT_THAT(WrongUse({"lock", "-o", "--proto", "x"}), HasSubstr("--output needs a value"));
  EXPECT_THAT(WrongUse({"lock", "-o", "a", "--output=b"}), HasSubstr("only once [W0903]"));
  EXPECT_THAT(WrongUse({"docs", "--language=fr"}), HasSubstr("takes en or ja, not 'fr' [W0903]"));
}

TEST(Usage, OperandsAreCounted) {
  EXPECT_THAT(WrongUse({"compat"}), HasSubstr("'compat' needs FILE [W0904]"));
  EXPECT_THAT(WrongUse({"compat", "a", "b"}), HasSubstr("did not expect 'b' [W0904]"));
}

TEST(Usage, AForgottenFolderNeitherPassesNorEmptiesTheLock) {
  const Workspace workspace;
  workspace.Write("schemas/a.proto", "message A {}");
  ASSERT_EQ(workspace.Warren({"lock", "--proto", "schemas", "-o", "a.lock"}).status, 0);
  for (const std::vector<std::string>& words : std::vector<std::vector<std::string>>{
           {"lock", "-o", "a.lock"}, {"compat", "a.lock"}, {"stubs"}, {"check"}}) {
    const Outcome run = workspace.Warren(words);
    EXPECT_EQ(run.status, 2) << words[0];
    EXPECT_THAT(run.err, HasSubstr("no proto/"));
  }
  EXPECT_THAT(workspace.Read("a.lock"), HasSubstr("name: \"A\""));
}

TEST(Usage, ASkippedTemplateIsNamedHoweverLongItsFirstComment) {
  const Workspace workspace;
  workspace.Write("templates/a.prefabs",
                  "/*" + std::string(50'000, 'x') + "*/ {\"parent\": \"b\"}");
  EXPECT_THAT(workspace.Warren({"check"}).err, HasSubstr("[W0230]"));
}

TEST(Usage, AKeyThatIsTooLongForYamlIsNamedAsTheCause) {
  const Workspace workspace;
  workspace.Write("a.prefab", "{\"" + std::string(2000, 'k') + "\": {}}");
  workspace.Write("b.yml", "Lifetime:\n" + std::string(2000, 'k') + ": 1\n");
  for (const char* file : {"a.prefab", "b.yml"}) {
    EXPECT_THAT(workspace.Warren({"check", file}).err, HasSubstr("at most 1024 bytes")) << file;
  }
}

TEST(Usage, TwoDashesEndTheOptions) {
  const Workspace workspace;
  workspace.Write("proto/a.proto", "message A {}");
  ASSERT_EQ(workspace.Warren({"lock", "--output=--help"}).status, 0);
  const Outcome run = workspace.Warren({"compat", "--", "--help"});
  EXPECT_EQ(run.status, 0);
  EXPECT_EQ(run.out, "");
}

TEST(Usage, ALayoutProbeWithoutDebugInformationIsAFault) {
  const Workspace workspace;
  workspace.Write("a.proto", "syntax = 'proto3';");
  const Outcome run = workspace.Warren({"read-layout-probe", "a.proto", "game", "layouts",
                                        "--import-root", ".", "--schema", "a.proto"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("[W0560]"));
}

TEST(Usage, FaultsHaveNoColourOffATerminal) {
  const Outcome run = Workspace().Warren({"lock", "--proto", "gone"});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("[W0102]"));
  EXPECT_THAT(run.err, Not(HasSubstr("\x1b")));
}

TEST(Usage, OutputThatCannotBeWrittenIsAFault) {
  const Outcome run = Workspace().Run({"sh", "-c", "\"$0\" --version >&-", WARREN_COMMAND});
  EXPECT_EQ(run.status, 1);
  EXPECT_THAT(run.err, HasSubstr("[W0905]"));
}

}  // namespace
}  // namespace warren::test
