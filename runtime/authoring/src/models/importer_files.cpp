#include <algorithm>
#include <utility>

#include "text.h"
#include "warren/platform/file_system.h"
#include "warren/platform/process.h"
#include "warren/template_inputs.h"

namespace warren::authoring {
namespace {

using platform::kOnWindows;
using platform::Path;

/// The words of each simple command in a shell's line, unquoted, without what it redirects to.
std::vector<std::vector<std::string>> SimpleCommands(std::string_view line) {
  std::vector<std::vector<std::string>> commands(1);
  std::string word;
  char quote = 0;
  bool is_output = false;
  const std::string_view quotes = kOnWindows ? "\"" : "\"'";
  const std::string_view breaks = kOnWindows ? " \t\n&|()<>" : " \t\n;&|()<>";
  for (std::size_t i = 0; i <= line.size(); ++i) {
    const char c = i < line.size() ? line[i] : ' ';
    const bool escapes = kOnWindows ? c == '^' && quote == 0 : c == '\\' && quote != '\'';
    if (escapes && i + 1 < line.size()) {
      word += line[++i];
    } else if (quote != 0 ? c == quote : quotes.find(c) != std::string_view::npos) {
      quote = quote != 0 ? '\0' : c;
    } else if (quote != 0 || breaks.find(c) == std::string_view::npos) {
      word += c;
    } else {
      if (!word.empty() && !std::exchange(is_output, false)) commands.back().push_back(word);
      word.clear();
      is_output = is_output || c == '>';
      if (!is_output && c != ' ' && c != '\t' && c != '<') commands.emplace_back();
    }
  }
  return commands;
}

/// Adds the file, if it is one, and for a script those of its language beside it, which it may
/// import.
bool AddWithSiblings(const Path& given, std::set<std::string>& files) {
  if (!platform::IsRegularFile(given)) return false;
  files.insert(platform::AbsolutePath(given).Text());
  const Path real = platform::RealPath(given);
  // The siblings of any other file might be built from the templates.
  constexpr std::string_view kScripts[] = {".bash", ".bat", ".cmake", ".cmd", ".js", ".lua",
                                           ".mjs",  ".pl",  ".ps1",   ".py",  ".rb", ".sh"};
  if (std::count(std::begin(kScripts), std::end(kScripts), real.Extension()) == 0) return true;
  for (const Path& path : platform::EntriesOf(real.Parent()).paths) {
    if (path.Extension() == real.Extension() && !path.Name().starts_with('.') &&
        platform::IsRegularFile(path)) {
      files.insert(path.Text());
    }
  }
  return true;
}

/// Windows also tries the extensions of programs.
bool AddProgramAt(const Path& path, std::set<std::string>& files) {
  const auto add = [&](const char* extension) {
    return AddWithSiblings(path.Text() + extension, files);
  };
  return add("") || (kOnWindows && (add(".exe") || add(".bat") || add(".cmd")));
}

void AddProgram(const std::string& name, const Path& folder, std::set<std::string>& files) {
  const bool bare = Path(name).Name() == name;
  if ((kOnWindows || !bare) && AddProgramAt(folder / name, files)) return;
  for (const std::string& place : platform::ProgramFolders()) {
    if (!bare || AddProgramAt(Path(place) / name, files)) return;
  }
}

void AddNamedFiles(std::string_view line, Path folder, std::set<std::string>& files) {
  for (const std::vector<std::string>& words : SimpleCommands(line)) {
    if (words.empty()) continue;
    if (words.size() > 1 && words[0] == "cd") folder /= words.back();
    AddProgram(words[0], folder, files);
    for (const std::string& word : words) {
      // A bare word may happen to be the name of something that is built from the templates.
      if (word.find_first_of("./\\") == std::string::npos ||
          AddWithSiblings(folder / word, files) ||
          AddWithSiblings(folder / word.substr(word.find('=') + 1), files)) {
        continue;
      }
      // It may be a line for another shell.
      if (word.find(' ') != std::string::npos && word != line) AddNamedFiles(word, folder, files);
    }
  }
}

}  // namespace
}  // namespace warren::authoring

namespace warren {

std::set<std::string> FilesOfImporter(std::string_view command) {
  std::set<std::string> files;
  authoring::AddNamedFiles(command, {}, files);
  return files;
}

}  // namespace warren
