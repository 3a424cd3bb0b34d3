#include <algorithm>
#include <filesystem>
#include <utility>

#include "text.h"
#include "warren/platform/paths.h"
#include "warren/platform/process.h"
#include "warren/template_inputs.h"

namespace warren::authoring {
namespace {

namespace fs = std::filesystem;

/// The words of each simple command in a shell's line, unquoted, without what it redirects to.
std::vector<std::vector<std::string>> SimpleCommands(std::string_view line) {
  std::vector<std::vector<std::string>> commands(1);
  std::string word;
  char quote = 0;
  bool is_output = false;
  for (std::size_t i = 0; i <= line.size(); ++i) {
    const char c = i < line.size() ? line[i] : ' ';
    if (c == '\\' && quote != '\'' && i + 1 < line.size()) {
      word += line[++i];
    } else if (quote != 0 ? c == quote : c == '\'' || c == '"') {
      quote = quote != 0 ? '\0' : c;
    } else if (quote != 0 || std::string_view(" \t\n;&|()<>").find(c) == std::string_view::npos) {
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
bool AddWithSiblings(const fs::path& given, std::set<std::string>& files) {
  if (!platform::IsRegularFile(given)) return false;
  files.insert(platform::AbsolutePath(given).generic_string());
  const fs::path real = platform::RealPath(given);
  // The siblings of any other file might be built from the templates.
  constexpr std::string_view kScripts[] = {".bash", ".cmake", ".js", ".lua", ".mjs",
                                           ".pl",   ".py",    ".rb", ".sh"};
  if (std::count(std::begin(kScripts), std::end(kScripts), real.extension().string()) == 0)
    return true;
  for (const fs::path& path : platform::EntriesOf(real.parent_path()).paths) {
    if (path.extension() == real.extension() && !path.filename().string().starts_with('.') &&
        platform::IsRegularFile(path)) {
      files.insert(path.generic_string());
    }
  }
  return true;
}

void AddProgram(const std::string& name, std::set<std::string>& files) {
  for (const std::string& place : platform::ProgramFolders()) {
    if (AddWithSiblings(fs::path(place) / name, files)) return;
  }
}

void AddNamedFiles(std::string_view line, fs::path folder, std::set<std::string>& files) {
  for (const std::vector<std::string>& words : SimpleCommands(line)) {
    if (words.size() == 2 && words[0] == "cd") folder /= words[1];
    if (!words.empty() && words[0].find('/') == std::string::npos) AddProgram(words[0], files);
    for (const std::string& word : words) {
      // A bare word may happen to be the name of something that is built from the templates.
      if (word.find_first_of("./") == std::string::npos || AddWithSiblings(folder / word, files) ||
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
