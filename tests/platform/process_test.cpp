#include "warren/platform/process.h"

#include <gmock/gmock.h>

#include "warren/platform/file_stamp.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/platform/library.h"

namespace warren::platform {
namespace {

class Process : public testing::Test {
 protected:
  void TearDown() override { RemoveAll(folder_); }

  std::string folder_ = CreateUniqueFolder((TemporaryFolder() / "warren test ").Text()).value();
  std::string log_ = folder_ + "/the log";
};

#if defined(_WIN32)
TEST_F(Process, ArgumentsReachACommandAsTheyAre) {
  // Wine's shell would expand a percent sign again.
  const std::string name = folder_ + "/this & (más) ^ 蛾!";
  ASSERT_TRUE(StoreFile(name, "text"));
  const std::string arguments[] = {name, name + " too"};
  ASSERT_TRUE(RunCommand("copy", arguments, log_)) << ReadFileStart(log_, 100);
  EXPECT_EQ(ReadFileStart(arguments[1], 100), "text");
}

TEST_F(Process, ACommandHasNoInputAndItsErrorsAreLogged) {
  EXPECT_FALSE(RunCommand("set /p answer= & echo broken>&2 & exit 3", {}, log_));
  EXPECT_THAT(ReadFileStart(log_, 100), testing::HasSubstr("broken"));
}
#else
TEST_F(Process, ArgumentsReachACommandAsTheyAre) {
  const std::string arguments[] = {"it's", "$HOME; *", ""};
  ASSERT_TRUE(RunCommand("printf '[%s]'", arguments, log_));
  EXPECT_EQ(ReadFileStart(log_, 100), "[it's][$HOME; *][]");
}

TEST_F(Process, ACommandHasNoInputAndItsErrorsAreLogged) {
  EXPECT_FALSE(RunCommand("cat; echo broken >&2; exit 3", {}, log_));
  EXPECT_EQ(ReadFileStart(log_, 100), "broken\n");
}
#endif

#if !defined(__EMSCRIPTEN__)
TEST_F(Process, TheProgramKnowsItsOwnFile) {
  EXPECT_EQ(Path(ProgramPath()).Stem(), "platform_test");
  EXPECT_EQ(FileStamp::OfProgram(), FileStamp::Of(ProgramPath()));
}

TEST_F(Process, AFileThatIsNoLibraryIsRefusedWithAReason) {
  ASSERT_TRUE(StoreFile(log_, "text"));
  const LoadedSymbol symbol = LoadSymbol(log_, "main");
  EXPECT_EQ(symbol.address, nullptr);
  EXPECT_THAT(symbol.failure, testing::HasSubstr("the log"));
}
#endif

}  // namespace
}  // namespace warren::platform
