
#include "tools/warren/console.h"
#include "tools/warren/installation.h"
#include "tools/warren/starter.h"
#include "tools/warren/verb.h"
#include "warren/errors.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"

namespace warren::command {
namespace {

using platform::Path;

/// The word as a shell must be given it.
std::string ShellWord(const std::string& word) {
  if (word.find_first_of(" \t\n\"'`$&|;<>()[]{}*?!#~\\") == std::string::npos) return word;
  if (platform::kOnWindows) return '"' + Path(word).Text() + '"';
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return quoted + "'";
}

/// A fresh clone counts as empty.
Status CheckEmpty(const Path& folder) {
  const auto refuse = [&](const auto&... why) {
    return At({folder.Text()}, Error("W0907", why..., "; name a new or empty folder"));
  };
  // Once `missing` had been made, `missing/..` would lead to a folder that was never checked.
  Path walked;
  for (const std::string& part : folder.Parts()) {
    if (part == ".." && platform::IsVacant(walked / part)) {
      return refuse("there is no folder '", walked.Text(), "'");
    }
    walked /= part;
  }
  if (platform::IsVacant(folder)) return {};
  const auto [entries, error] = platform::EntriesOf(folder);
  for (const Path& entry : entries) {
    const std::string name = entry.Name();
    if (name != ".git") return refuse("the folder already holds '", name, "'");
  }
  return error ? refuse("a project cannot be written here: ", error.message()) : Status();
}

/// Writes every file, or none.
Status WriteStarter(const Path& folder) {
  const bool existed = platform::Exists(folder);
  for (const StarterFile& file : StarterFiles()) {
    Status written = platform::StoreFile((folder / file.path).Text(), file.text);
    if (written) continue;
    for (const StarterFile& undone : StarterFiles()) {
      platform::RemoveAll(folder / Path(undone.path).Parts().front());
    }
    if (!existed) platform::Remove(folder);
    return written;
  }
  return {};
}

Exit NewProject(const Arguments& arguments) {
  const std::string& folder = arguments.operands[0];
  if (folder.empty()) {
    Report(Error("W0904", "'new' needs DIR, which cannot be empty"));
    return Exit::kWrongUse;
  }
  if (Report(CheckEmpty(folder)) != Exit::kFine || Report(WriteStarter(folder)) != Exit::kFine) {
    return Exit::kFaults;
  }
  return Print(Cat("Wrote a project. To build and run it:\n\n  cd ", ShellWord(folder),
                   "\n  cmake -B build -DCMAKE_PREFIX_PATH=",
                   ShellWord(FindInstallPrefix().value_or("WHERE_WARREN_IS_INSTALLED")),
                   "\n  cmake --build build\n  build", platform::kOnWindows ? "\\" : "/",
                   "game\n"));
}

const Registration kNew({
    .name = "new",
    .operands = "DIR",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Write a starter project that builds and runs, in a new or empty folder",
    .examples = {"warren new my_game", "warren new ."},
    .run = NewProject,
});

}  // namespace
}  // namespace warren::command
