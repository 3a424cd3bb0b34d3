#include "warren/platform/process.h"

#include <gmock/gmock.h>

#include "warren/platform/file_stamp.h"
#include "warren/platform/files.h"
#include "warren/platform/library.h"
#include "warren/platform/paths.h"

namespace warren::platform {
namespace {

class Process : public testing::Test {
 protected:
  void TearDown() override { RemoveAll(folder_); }

  std::string folder_ = CreateUniqueFolder((TemporaryFolder() / "warren test ").string()).value();
  std::string log_ = folder_ + "/the log";
};

TEST_F(Process, ArgumentsReachACommandAsTheyAre) {
  const std::string arguments[] = {"it's", "$HOME; *", ""};
  ASSERT_TRUE(RunCommand("printf '[%s]'", arguments, log_));
  EXPECT_EQ(ReadFileStart(log_, 100), "[it's][$HOME; *][]");
}

TEST_F(Process, ACommandHasNoInputAndItsErrorsAreLogged) {
  EXPECT_FALSE(RunCommand("cat; echo broken >&2; exit 3", {}, log_));
  EXPECT_EQ(ReadFileStart(log_, 100), "broken\n");
}

TEST_F(Process, TheProgramKnowsItsOwnFile) {
  EXPECT_EQ(Path(ProgramPath()).filename(), "platform_test");
  EXPECT_EQ(FileStamp::OfProgram(), FileStamp::Of(ProgramPath()));
}

TEST_F(Process, AFileThatIsNoLibraryIsRefusedWithAReason) {
  ASSERT_TRUE(ReplaceFile(log_, "text"));
  const LoadedSymbol symbol = LoadSymbol(log_, "main");
  EXPECT_EQ(symbol.address, nullptr);
  EXPECT_THAT(symbol.failure, testing::HasSubstr("the log"));
}

}  // namespace
}  // namespace warren::platform
