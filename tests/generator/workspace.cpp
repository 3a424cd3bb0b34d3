#include "generator/workspace.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include "generator/run_program.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"

namespace warren::test {
namespace {

namespace fs = std::filesystem;

std::string ReadAll(const fs::path& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

void WriteAll(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << text;
}

std::vector<std::string> CompileCommand(const char* compiler, std::vector<std::string> words) {
  words.insert(words.begin(), {compiler, "-std=c++20", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow",
                               "-Werror", "-fno-exceptions", "-fno-rtti", "-Iout",
                               "-I" + SourcePath("runtime/schema/include").string(),
                               "-I" + SourcePath("runtime/store/include").string(),
                               "-I" + SourcePath("runtime/core/include").string()});
  return words;
}

}  // namespace

Workspace::Workspace() {
  base_ = platform::CreateUniqueFolder((platform::TemporaryFolder() / "warren-").Text()).value();
  root_ = base_ / "my game";
  fs::create_directory(root_);
}

Workspace::~Workspace() { platform::RemoveAll(platform::Path::FromNative(base_)); }

std::string Workspace::Read(std::string_view name) const { return ReadAll(root_ / name); }

void Workspace::Write(std::string_view name, std::string_view text) const {
  WriteAll(root_ / name, text);
}

void Workspace::CopyIn(const fs::path& folder, std::string_view name) const {
  for (const std::string& file : FilesBelow(folder)) {
    WriteAll(root_ / name / file, ReadAll(folder / file));
  }
}

Outcome Workspace::Run(const std::vector<std::string>& words) const {
  const int status = RunProgram(words, root_, base_ / "stdout", base_ / "stderr");
  return {status, ReadAll(base_ / "stdout"), ReadAll(base_ / "stderr")};
}

Outcome Workspace::Warren(std::vector<std::string> words) const {
  words.insert(words.begin(), WARREN_COMMAND);
  return Run(words);
}

Outcome Workspace::Protoc(std::vector<std::string> words) const {
  fs::create_directory(root_ / "out");
  words.insert(words.begin(), {WARREN_PROTOC, "--plugin=protoc-gen-warren=" WARREN_PLUGIN,
                               "--warren_out=out", "-I" + SourcePath("proto").string()});
  return Run(words);
}

Outcome Workspace::Compile(std::vector<std::string> words) const {
  return Run(CompileCommand(WARREN_COMPILER, std::move(words)));
}

Outcome Workspace::CompileWithOther(std::vector<std::string> words) const {
  return Run(CompileCommand(WARREN_OTHER_COMPILER, std::move(words)));
}

std::string ProtocPath() { return WARREN_PROTOC; }

bool HasOtherCompiler() { return fs::exists(WARREN_OTHER_COMPILER); }

fs::path SourcePath(std::string_view name) { return fs::absolute(WARREN_SOURCE_DIR) / name; }

std::vector<std::string> FilesBelow(const fs::path& folder, std::string_view extension) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file() && entry.path().generic_string().ends_with(extension)) {
      names.push_back(entry.path().lexically_relative(folder).generic_string());
    }
  }
  std::sort(names.begin(), names.end());
  return names;
}

void ExpectGolden(std::string_view name, const std::string& actual) {
  const fs::path path = SourcePath("tests/golden") / name;
  if (std::getenv("WARREN_UPDATE_GOLDEN") != nullptr) WriteAll(path, actual);
  EXPECT_EQ(actual, ReadAll(path)) << "If " << path << " should change, set WARREN_UPDATE_GOLDEN=1";
}

}  // namespace warren::test
