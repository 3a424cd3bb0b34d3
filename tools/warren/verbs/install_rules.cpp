// The verb with which an installed module gets the very files that its build saw.

#include <map>

#include "tools/warren/console.h"
#include "tools/warren/verb.h"
#include "warren/errors.h"
#include "warren/platform/file_system.h"
#include "warren/platform/folders.h"

namespace warren::command {
namespace {

constexpr Flag kExtensionFlag = {
    .name = "--extension",
    .value = ".EXT",
    .help = "Take only such files; by default all",
    .repeatable = true,
};

constexpr Flag kAliasesFlag = {
    .name = "--aliases",
    .help = "Take a folder again under the name of each further link to it",
};

std::string EscapeForCMake(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (c == '\\' || c == '"' || c == '$') escaped += '\\';
    escaped += c;
  }
  return escaped;
}

Exit PrintInstallRules(const Arguments& arguments) {
  const std::vector<std::string>& folders = arguments.operands;
  const std::vector<std::string> given = arguments.All(kExtensionFlag);
  const std::vector<std::string_view> extensions(given.begin(), given.end());
  auto listings = platform::ListFolders(folders, extensions);
  std::map<platform::Path, std::string> sources;
  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (!listings[i].failure.empty()) {
      return Report(
          At({folders[i]}, Error("W0340", "cannot list this folder: ", listings[i].failure)));
    }
    for (const auto& [prefix, alias] : listings[i].aliases) {
      if (!arguments.Has(kAliasesFlag)) break;
      const auto again = platform::ListFolders({&alias, 1}, extensions);
      for (const auto& [name, path] : again.front().files) {
        listings[i].files.push_back({prefix + name, path});
      }
    }
    // CMake would copy a link as a link, which leads nowhere once it is installed.
    for (const auto& [name, path] : listings[i].files) {
      const platform::Path real = platform::RealPath(path);
      if (!real.IsEmpty()) sources.emplace(name, real.Text());
    }
  }
  std::string rules;
  for (const auto& [name, source] : sources) {
    rules += Cat("file(INSTALL DESTINATION \"${destination}/", EscapeForCMake(name.Parent().Text()),
                 "\" RENAME \"", EscapeForCMake(name.Name()), "\" FILES \"", EscapeForCMake(source),
                 "\")\n");
  }
  return Print(rules);
}

const Registration kInstallRules({
    .name = "install-rules",
    .operands = "DIR...",
    .min_operands = 1,
    .max_operands = Verb::kAny,
    .summary = "Print CMake code that installs these folders' files; an earlier folder wins",
    .flags = {kExtensionFlag, kAliasesFlag},
    .examples = {"warren install-rules proto --extension .proto"},
    .hidden = true,
    .run = PrintInstallRules,
});

}  // namespace
}  // namespace warren::command
