#include "finder.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "warren/errors.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/platform/folders.h"

namespace warren::lua {
namespace {

using detail::ModuleInfo;
/// Empty when the script is not there.
using Found = std::optional<Result<ScriptText>>;

template <class... Parts>
Diagnostic Unavailable(const std::string& path, const Parts&... why) {
  return At({path}, Error("W0701", why...));
}

/// A filename can come from a save or a mod, so it must not lead to just any file. Nor may a file
/// answer to a second spelling, which its embedded copy would not.
bool IsPlainPath(const std::string& filename) {
  const std::string path = '/' + filename;
  return path.find("/.") == std::string::npos && path.find("//") == std::string::npos &&
         path.find_first_of(":\\") == std::string::npos;
}

Found FindBelow(std::string_view folder, const std::string& filename,
                const ScriptOptions& options) {
  std::string path = std::string(folder) + '/' + filename;
  if (!platform::Exists(path)) return {};
  Result<std::string> text = platform::ReadText(path, options.max_memory_bytes);
  if (!text) return Unavailable(path, text.Diagnostics().front().message);
  return ScriptText{std::move(path), std::move(*text)};
}

bool IsBehindLink(std::string_view folder, const std::string& filename) {
  platform::Path path = folder;
  for (const std::string& part : platform::Path(filename).Parent().Parts()) {
    if (platform::IsLink(path /= part)) return true;
  }
  return false;
}

/// Whether the build takes a script of this name. It follows only one of the links to a folder.
bool IsListed(const ModuleInfo& module, const std::string& filename) {
  const auto has = [&](const auto& files) {
    return std::any_of(files.begin(), files.end(),
                       [&](const auto& file) { return file.name == filename; });
  };
  if (has(module.scripts)) return true;
  const std::vector<std::string> folders(module.script_folders.begin(),
                                         module.script_folders.end());
  const auto listings = platform::ListFolders(folders, {});
  return std::any_of(listings.begin(), listings.end(),
                     [&](const platform::FolderListing& listing) { return has(listing.files); });
}

Found FindInModule(const ModuleInfo& module, const std::string& filename,
                   const ScriptOptions& options) {
  const std::span<const std::string_view> folders = module.script_folders;
  // Never a mixture: while an editor replaces a file, the build's older copy must not show.
  if (options.watch_seconds > 0 && !folders.empty() &&
      std::all_of(folders.begin(), folders.end(), platform::Exists)) {
    if (!platform::HasExtension(filename, ".lua")) return {};
    for (const std::string_view folder : folders) {
      if (IsBehindLink(folder, filename) && !IsListed(module, filename)) continue;
      if (Found found = FindBelow(folder, filename, options)) return found;
    }
    return {};
  }
  for (const detail::EmbeddedScript& script : module.scripts) {
    if (script.name == filename) return ScriptText{filename, std::string(script.text)};
  }
  return {};
}

Found FindInModules(std::span<const ModuleInfo* const> modules, const std::string& filename,
                    const ScriptOptions& options) {
  Found first;
  const ModuleInfo* holder = nullptr;
  for (std::size_t i = modules.size(); i-- > 0;) {
    // A module lists its indirect dependencies too.
    if (holder != nullptr &&
        std::count(holder->dependencies.begin(), holder->dependencies.end(), modules[i]) != 0) {
      continue;
    }
    Found found = FindInModule(*modules[i], filename, options);
    if (!found) continue;
    if (holder != nullptr) {
      return Unavailable(
          filename, "the modules ", modules[i]->name, " and ", holder->name,
          " both have this script; rename one, or let one module depend on the other");
    }
    first = std::move(found);
    holder = modules[i];
  }
  return first;
}

Diagnostic NoSuchScript(const std::string& filename, const ScriptOptions& options,
                        std::span<const ModuleInfo* const> modules) {
  std::vector<std::string_view> names;
  for (const auto& [name, text] : options.sources) names.push_back(name);
  for (const ModuleInfo* module : modules) {
    for (const detail::EmbeddedScript& script : module->scripts) {
      if (script.name != filename) names.push_back(script.name);
    }
  }
  const std::string hint = DidYouMean(filename, names);
  const std::string folder = options.folder.empty() ? "" : "'" + options.folder + "' or ";
  return Unavailable(filename, "there is no such script",
                     hint.empty() ? "; put it below " + folder + "a module's SCRIPTS" : hint);
}

}  // namespace

Result<ScriptText> FindScript(const std::string& filename, const ScriptOptions& options,
                              std::span<const ModuleInfo* const> modules) {
  if (const auto given = options.sources.find(filename); given != options.sources.end()) {
    return ScriptText{filename, given->second};
  }
  if (!IsPlainPath(filename)) {
    return Unavailable(filename,
                       "a script's filename must be relative, with single forward slashes, and no "
                       "part that starts with a dot");
  }
  Found found = options.folder.empty() ? Found() : FindBelow(options.folder, filename, options);
  if (!found) found = FindInModules(modules, filename, options);
  return found ? std::move(*found) : NoSuchScript(filename, options, modules);
}

}  // namespace warren::lua
