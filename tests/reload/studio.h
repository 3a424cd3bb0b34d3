#pragma once

#include <gmock/gmock.h>

#include <chrono>
#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>

#include "derby.module.h"
#include "derby.warren.h"
#include "derby_rival.module.h"
#include "platform/host.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/reload.h"
#include "warren/warren.h"

namespace warren::test {

namespace fs = std::filesystem;

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

inline std::string ReadAll(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

/// A running world, and a temporary folder for the files that it follows.
class Studio : public testing::Test {
 public:
  ~Studio() override { platform::RemoveAll(folder.string()); }

  std::string Path(const std::string& name) const { return folder.generic_string() + '/' + name; }
  void Write(const std::string& name, const std::string& bytes) const {
    fs::create_directories((folder / name).parent_path());
    std::ofstream(folder / name, std::ios::binary) << bytes;
  }

  /// What the diagnostic handler has heard since the last call.
  std::string Heard() { return std::exchange(heard, {}); }

  /// Polls until something happens, or for at most `seconds`.
  ReloadReport Await(double seconds = 20) {
    const auto end = std::chrono::steady_clock::now() + std::chrono::duration<double>(seconds);
    for (;;) {
      ReloadReport report = reloader->Poll();
      if (!IsIdle(report) || std::chrono::steady_clock::now() >= end) return report;
    }
  }

  /// Enough polls to look at every file several times, when files need no time to settle.
  void ExpectNothingMore() {
    for (int i = 0; i < 20; ++i) EXPECT_TRUE(IsIdle(reloader->Poll()));
    EXPECT_EQ(Heard(), "");
  }

  static bool IsIdle(const ReloadReport& report) {
    return report.templates.empty() && report.modules.empty() &&
           report.status.Diagnostics().empty();
  }

  fs::path folder =
      platform::CreateUniqueFolder((platform::TemporaryFolder() / "warren reload-").Text()).value();
  std::string heard;
  World world{
      {.modules = {modules::derby(), modules::derby_rival()},
       .on_diagnostic = [this](const Diagnostic& fault) { heard += fault.ToString() + "\n"; }}};
  std::optional<Reloader> reloader;
};

}  // namespace warren::test
