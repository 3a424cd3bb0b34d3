#include "warren/platform/files.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <set>
#include <thread>

#if defined(__unix__)
#include <sys/stat.h>
#endif

#include "platform/host.h"
#include "warren/platform/file_system.h"
#include "warren/platform/folders.h"
#include "warren/platform/notifier.h"

namespace warren::test {
namespace {

namespace fs = std::filesystem;

using platform::ReadFile;
using platform::StoreFile;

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
  void TearDown() override { platform::RemoveAll(folder_); }

  std::string Path(const std::string& name) const { return folder_ + '/' + name; }
  fs::path Native(const std::string& name) const { return platform::Path(Path(name)).Native(); }
  void Link(const std::string& name, const std::string& target) const {
    fs::create_directories(Native(name).parent_path());
    test::MakeLink(target, Path(name));
  }
  void Touch(std::initializer_list<const char*> names) const {
    for (const char* name : names) EXPECT_TRUE(StoreFile(Path(name), ""));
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

  std::string folder_ =
      platform::CreateUniqueFolder((platform::TemporaryFolder() / "warren fichiers é 蛾 ").Text())
          .value();
};

TEST_F(Files, ReplacingMakesTheFolderAndLeavesNothingElseInIt) {
  const std::string path = folder_ + "/new folder/file";
  ASSERT_TRUE(StoreFile(path, "a longer first version"));
  ASSERT_TRUE(StoreFile(path, std::string("a\0b", 3), /*durable=*/true));
  EXPECT_EQ(*ReadFile(path, 3), std::string("a\0b", 3));
  const std::filesystem::directory_iterator entries(Native("new folder"));
  EXPECT_EQ(std::distance(begin(entries), end(entries)), 1);
}

TEST_F(Files, AFileOverTheLimitIsRefused) {
  ASSERT_TRUE(StoreFile(folder_ + "/file", "1234"));
  EXPECT_EQ(Codes(ReadFile(folder_ + "/file", 3)), "W0341");
}

TEST_F(Files, OnlyRegularFilesAreReadOrReplaced) {
  EXPECT_EQ(Codes(ReadFile(folder_ + "/absent", 9)), "W0340");
  EXPECT_EQ(Codes(ReadFile(folder_, 9)), "W0340");
  EXPECT_EQ(Codes(StoreFile(folder_, "")), "W0342");
  EXPECT_EQ(Codes(StoreFile(Path("out/"), "")), "W0342");
  EXPECT_FALSE(platform::Exists(Path("out")));
#if defined(_WIN32)
  EXPECT_EQ(Codes(ReadFile("NUL", 9)), "W0340");
  EXPECT_EQ(Codes(StoreFile("NUL", "")), "W0342");
#elif !defined(__EMSCRIPTEN__)
  ASSERT_EQ(mkfifo((folder_ + "/pipe").c_str(), 0600), 0);
  EXPECT_EQ(Codes(ReadFile(folder_ + "/pipe", 9)), "W0340");
  EXPECT_EQ(Codes(StoreFile(folder_ + "/pipe", "")), "W0342");
  EXPECT_EQ(Codes(StoreFile(folder_ + "/pipe/below", "")), "W0342");
  EXPECT_TRUE(std::filesystem::is_fifo(folder_ + "/pipe"));
#endif
}

TEST_F(Files, AReadOnlyFileIsKept) {
  ASSERT_TRUE(StoreFile(Path("slot"), "kept"));
  fs::permissions(Native("slot"), fs::perms::owner_read);
  EXPECT_EQ(StoreFile(Path("slot"), "lost").Diagnostics().at(0).message,
            "cannot write the file: it is read-only");
  EXPECT_EQ(*ReadFile(Path("slot"), 9), "kept");
  fs::permissions(Native("slot"), fs::perms::owner_all);
}

TEST_F(Files, APathMayBeLongerThanWindowsUsuallyAllows) {
  const std::string path = Path(std::string(200, 'a') + '/' + std::string(200, 'b') + "/slot");
  ASSERT_TRUE(StoreFile(path, "old"));
  ASSERT_TRUE(StoreFile(path, "new"));
  EXPECT_EQ(*ReadFile(path, 9), "new");
}

TEST_F(Files, NamesAreUtf8) {
  Touch({"own/épée/剣.yml"});
  EXPECT_EQ(Listed({"own"}), "épée/剣.yml |");
  EXPECT_TRUE(fs::exists(Native("own") / u8"épée" / u8"剣.yml"));
  EXPECT_TRUE(platform::HasTrustedOwner(Path("own")));
}

#if defined(_WIN32)
TEST_F(Files, BackslashesAndDriveLettersLeadToTheSameFiles) {
  Touch({"own/deep/a.yml"});
  EXPECT_TRUE(platform::Path(folder_).IsAbsolute()) << folder_;
  EXPECT_EQ(Listed({"own\\deep\\"}), "a.yml |");
  EXPECT_EQ(platform::RealPath(Path("OWN\\deep\\..\\deep\\a.yml")).Name(), "a.yml");
  EXPECT_TRUE(platform::IsSameFile(Path("own\\deep"), Path("own/deep/.")));
}

TEST_F(Files, AFileThatAnotherProgramKeepsOpenIsLeftWhole) {
  ASSERT_TRUE(StoreFile(Path("slot"), "kept"));
  const std::ifstream reader(Native("slot"));
  EXPECT_EQ(Codes(StoreFile(Path("slot"), "lost")), "W0342");
  EXPECT_EQ(*ReadFile(Path("slot"), 9), "kept");
  EXPECT_EQ(platform::EntriesOf(folder_).paths.size(), 1U);
}
#endif

#if defined(_WIN32) || defined(__linux__)
TEST_F(Files, TheSystemTellsOfAFileThatIsWrittenInAWatchedFolder) {
  Touch({"own/deep/a.yml", "own/unwatched/a.yml"});
  platform::Notifier notifier;
  notifier.Watch(Path("own"));
  notifier.Watch(Path("own/deep"));
  Touch({"own/unwatched/b.yml", "own/deep/剣.yml"});
  std::set<std::string> heard;
  for (int i = 0; i < 2000 && !heard.contains(Path("own/deep/剣.yml")); ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
    for (const auto& event : notifier.Take()) heard.insert(event.path);
  }
  EXPECT_THAT(heard, testing::Contains(Path("own/deep/剣.yml")));
  EXPECT_THAT(heard, testing::Not(testing::Contains(Path("own/unwatched/b.yml"))));
}
#endif

TEST_F(Files, ReplacingALinkWritesTheFileThatItLeadsTo) {
  ASSERT_TRUE(StoreFile(Path("cloud/deep/slot"), "old"));
  fs::permissions(Native("cloud/deep/slot"), fs::perms::owner_read | fs::perms::owner_write);
  // The `..` starts from where the linked folder really is.
  Link("cloud/deep/inner/latest", "../slot");
  Link("saves", "cloud/deep/inner");
  Link("quick", Path("saves/latest"));
  ASSERT_TRUE(StoreFile(Path("quick"), "new", /*durable=*/true));
  EXPECT_EQ(*ReadFile(Path("cloud/deep/slot"), 9), "new");
  EXPECT_TRUE(fs::is_symlink(Path("quick")));
  EXPECT_TRUE(fs::is_symlink(Path("saves/latest")));
  EXPECT_EQ(fs::status(Path("quick")).permissions(),
            fs::perms::owner_read | fs::perms::owner_write);
}

TEST_F(Files, ALinkToAFileThatIsNotThereYetMakesIt) {
  Link("quick", "cloud/slot");
  ASSERT_TRUE(StoreFile(Path("quick"), "first"));
  EXPECT_EQ(*ReadFile(Path("cloud/slot"), 9), "first");
  EXPECT_TRUE(fs::is_symlink(Path("quick")));
}

TEST_F(Files, ACircleOfLinksIsRefused) {
  Link("a", "b");
  Link("b", "a");
  EXPECT_EQ(Codes(StoreFile(Path("a"), "")), "W0342");
  EXPECT_TRUE(fs::is_symlink(Path("a")) && fs::is_symlink(Path("b")));
}

TEST_F(Files, AReadOnlyFileIsKeptEvenThroughALink) {
  Link("quick", "slot");
  ASSERT_TRUE(StoreFile(Path("slot"), "kept"));
  fs::permissions(Native("slot"), fs::perms::owner_read);
  for (const char* name : {"slot", "quick"}) {
    EXPECT_EQ(StoreFile(Path(name), "lost").Diagnostics().at(0).message,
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
