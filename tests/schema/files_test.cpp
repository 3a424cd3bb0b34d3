#include "warren/detail/files.h"

#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>

#include "sample_types.h"

namespace warren::test {
namespace {

using detail::ReadFile;
using detail::ReplaceFile;

class Files : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string folder_ = testing::TempDir() + "warren-files-XXXXXX";
};

TEST_F(Files, ReplacingMakesTheFolderAndLeavesNothingElseInIt) {
  const std::string path = folder_ + "/new folder/file";
  ASSERT_TRUE(ReplaceFile(path, "a longer first version"));
  ASSERT_TRUE(ReplaceFile(path, std::string("a\0b", 3), /*durable=*/true));
  EXPECT_EQ(*ReadFile(path, 3), std::string("a\0b", 3));
  const std::filesystem::directory_iterator entries(folder_ + "/new folder");
  EXPECT_EQ(std::distance(begin(entries), end(entries)), 1);
}

TEST_F(Files, AFileOverTheLimitIsRefused) {
  ASSERT_TRUE(ReplaceFile(folder_ + "/file", "1234"));
  EXPECT_EQ(Codes(ReadFile(folder_ + "/file", 3)), "W0341");
}

TEST_F(Files, OnlyRegularFilesAreReadOrReplaced) {
  ASSERT_EQ(mkfifo((folder_ + "/pipe").c_str(), 0600), 0);
  EXPECT_EQ(Codes(ReadFile(folder_ + "/absent", 9)), "W0340");
  EXPECT_EQ(Codes(ReadFile(folder_ + "/pipe", 9)), "W0340");
  EXPECT_EQ(Codes(ReadFile(folder_, 9)), "W0340");
  EXPECT_EQ(Codes(ReplaceFile(folder_ + "/pipe", "")), "W0342");
  EXPECT_EQ(Codes(ReplaceFile(folder_ + "/pipe/below", "")), "W0342");
  EXPECT_TRUE(std::filesystem::is_fifo(folder_ + "/pipe"));
}

}  // namespace
}  // namespace warren::test
