#include "warren/platform/files.h"

#include <gmock/gmock.h>
#include <sys/stat.h>

#include <cstdlib>
#include <filesystem>

#include "warren/platform/folders.h"

namespace warren::test {
namespace {

namespace fs = std::filesystem;

using platform::ReadFile;
using platform::ReplaceFile;

std::string Codes(const Status& status) {
  std::string codes;
  for (const Diagnostic& diagnostic : status.Diagnostics()) {
    codes += (codes.empty() ? "" : " ") + diagnostic.code;
    if (diagnostic.severity == Severity::kWarning) codes += '?';
  }
  return codes;
}

class Files : public testing::Test {
 protected:
  void SetUp() override { ASSERT_NE(mkdtemp(folder_.data()), nullptr); }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  std::string Path(const std::string& name) const { return folder_ + '/' + name; }
  void Link(const std::string& name, const std::string& target) const {
    fs::create_directories(fs::path(Path(name)).parent_path());
    fs::create_symlink(target, Path(name));
  }
  void Touch(std::initializer_list<const char*> names) const {
    for (const char* name : names) EXPECT_TRUE(ReplaceFile(Path(name), ""));
  }
  /// The names of each folder's `.yml` files, with a bar after each folder.
  std::string Listed(std::vector<std::string> folders) const {
    for (std::string& folder : folders) folder = Path(folder);
    constexpr std::string_view kWanted[] = {".yml"};
    std::string names;
    for (const platform::FolderListing& listing : platform::ListFolders(folders, kWanted)) {
      for (const auto& file : listing.files) names += file.name + ' ';
      names += listing.failure + '|';
    }
    return names;
  }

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

TEST_F(Files, ReplacingALinkWritesTheFileThatItLeadsTo) {
  ASSERT_TRUE(ReplaceFile(Path("cloud/deep/slot"), "old"));
  fs::permissions(Path("cloud/deep/slot"), fs::perms::owner_read | fs::perms::owner_write);
  // The `..` starts from where the linked folder really is.
  Link("cloud/deep/inner/latest", "../slot");
  Link("saves", "cloud/deep/inner");
  Link("quick", Path("saves/latest"));
  ASSERT_TRUE(ReplaceFile(Path("quick"), "new", /*durable=*/true));
  EXPECT_EQ(*ReadFile(Path("cloud/deep/slot"), 9), "new");
  EXPECT_TRUE(fs::is_symlink(Path("quick")));
  EXPECT_TRUE(fs::is_symlink(Path("saves/latest")));
  EXPECT_EQ(fs::status(Path("quick")).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, ALinkToAFileThatIsNotThereYetMakesIt) {
  Link("quick", "cloud/slot");
  ASSERT_TRUE(ReplaceFile(Path("quick"), "first"));
  EXPECT_EQ(*ReadFile(Path("cloud/slot"), 9), "first");
  EXPECT_TRUE(fs::is_symlink(Path("quick")));
}

TEST_F(Files, ACircleOfLinksIsRefused) {
  Link("a", "b");
  Link("b", "a");
  EXPECT_EQ(Codes(ReplaceFile(Path("a"), "")), "W0342");
  EXPECT_TRUE(fs::is_symlink(Path("a")) && fs::is_symlink(Path("b")));
}

TEST_F(Files, AReadOnlyFileIsKeptEvenThroughALink) {
  ASSERT_TRUE(ReplaceFile(Path("slot"), "kept"));
  fs::permissions(Path("slot"), fs::perms::owner_read);
  Link("quick", "slot");
  for (const char* name : {"slot", "quick"}) {
    EXPECT_EQ(ReplaceFile(Path(name), "lost").Diagnostics().at(0).message,
              "cannot write the file: it is read-only");
  }
  EXPECT_EQ(*ReadFile(Path("slot"), 9), "kept");
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_), {}), 2);
}

TEST_F(Files, AListingTakesAnyCaseAndLinkedFoldersButNothingHidden) {
  Touch({"own/b.yml", "own/Upper.YML", "own/notes.txt", "own/.swap.yml", "own/.git/a.yml",
         "pack/deep/c.yml", "more/d.yml"});
  Link("own/pack", "../pack");
  Link("pack/more", "../more");
  EXPECT_EQ(Listed({"own"}), "Upper.YML b.yml pack/deep/c.yml pack/more/d.yml |");
}

TEST_F(Files, AFolderIsListedOnceUnderTheNameWithFewestLinks) {
  Touch({"own/real/a.yml", "base/b.yml", "pack/c.yml", "outside.yml"});
  Link("own/alias", "real");
  Link("own/base", "../base");
  Link("own/first", "../pack");
  Link("own/second", "../pack");
  Link("pack/back", "../own");
  Link("own/real/up", "../..");
  EXPECT_EQ(Listed({"own", "base"}), "first/c.yml real/a.yml |b.yml |");
}

TEST_F(Files, AFolderThatCannotBeListedSaysWhy) {
  EXPECT_EQ(Listed({"absent"}), "No such file or directory|");
  Link("own/notes.txt", "../absent.txt");
  EXPECT_EQ(Listed({"own"}), "|");
  Link("own/pack", "../absent");
  EXPECT_EQ(Listed({"own"}), "the link pack leads nowhere; mend it or remove it|");
}

}  // namespace
}  // namespace warren::test
