#include "tools/warren/build_settings.h"

#include <algorithm>
#include <optional>

#include "tools/warren/cmake_inputs.h"
#include "tools/warren/module_flags.h"
#include "warren/detail/words.h"
#include "warren/errors.h"
#include "warren/platform/file_stamp.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/platform/folders.h"
#include "warren/template_inputs.h"

namespace warren::command {
namespace {

using platform::Path;

constexpr std::string_view kSettingsFolder = ".warren";
constexpr std::string_view kIndexHeading = "warren-build 1";
constexpr std::size_t kMaxSettingsBytes = std::size_t{16} << 20U;
// As in out/build/debug.
constexpr int kDeepestBuild = 3;

constexpr Flag kProjectFlag = {.name = "--project", .value = "DIR", .required = true};
constexpr Flag kDeclaredInFlag = {.name = "--declared-in", .value = "FILE", .required = true};

struct BuildIndex {
  bool Moved() const { return configured_in != platform::ResolvedPath(folder); }
  /// Whether it builds the project that `path` is in, or did before the two were moved together.
  bool Covers(const Path& path) const {
    return IsWithin(path, source) ||
           (Moved() && IsWithin(path, folder / platform::ResolvedPath(source).From(configured_in)));
  }

  Path folder;
  /// Where that was when CMake ran. A build that was copied or moved describes other sources.
  Path configured_in;
  Path source;
  std::vector<std::string> modules;
  std::int64_t configured;
};

Path IndexPath(const Path& build) { return build / kSettingsFolder / "modules.txt"; }

/// Empty if the file cannot be read. A setting whose condition is false leaves a blank line.
std::vector<std::string> ReadLines(const Path& path) {
  const Result<std::string> text = platform::ReadFile(path.Text(), kMaxSettingsBytes);
  std::vector<std::string> lines;
  if (!text) return lines;
  for (std::string_view line : detail::Split(*text, "\n")) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (!line.empty()) lines.emplace_back(line);
  }
  return lines;
}

std::optional<BuildIndex> ReadIndex(const Path& build) {
  const std::vector<std::string> lines = ReadLines(IndexPath(build));
  if (lines.size() < 4 || lines[0] != kIndexHeading) return {};
  return BuildIndex{build,
                    lines[1],
                    lines[2],
                    {lines.begin() + 3, lines.end()},
                    platform::FileStamp::Of(IndexPath(build).Text()).modified};
}

/// Settings name importers to run, and a search passes through folders that anyone can write to.
bool IsOurs(const Path& build) {
  return platform::HasTrustedOwner((build / kSettingsFolder).Text());
}

void AddBuildsBelow(const Path& folder, int depth, std::vector<Path>& builds) {
  for (const Path& entry : platform::EntriesOf(folder).paths) {
    if (!platform::IsFolder(entry)) continue;
    if (platform::Exists(IndexPath(entry))) {
      builds.push_back(entry);
    } else if (depth > 1) {
      AddBuildsBelow(entry, depth - 1, builds);
    }
  }
}

std::optional<BuildIndex> SearchForBuild(const Path& here) {
  for (Path folder = here;; folder = folder.Parent()) {
    std::vector<Path> builds = {folder};
    if (platform::Exists(folder / "CMakeLists.txt")) {
      AddBuildsBelow(folder, kDeepestBuild, builds);
      AddBuildsBelow(folder.Parent(), 1, builds);
    }
    std::optional<BuildIndex> newest;
    for (const Path& build : builds) {
      std::optional<BuildIndex> index = IsOurs(build) ? ReadIndex(build) : std::nullopt;
      if (!index || (build != folder && !index->Covers(folder))) continue;
      const auto rank = [](const BuildIndex& each) {
        return std::pair(!each.Moved(), each.configured);
      };
      if (!newest || rank(*index) > rank(*newest)) newest = std::move(index);
    }
    if (newest || folder.Parent() == folder) return newest;
  }
}

/// The nearest folder, from `start` up, that has a `proto/` or `templates/`. One above `start`
/// counts only if it has a `CMakeLists.txt`, or `start` is in one of those two. Empty if there is
/// none.
Path SearchForSources(const Path& start) {
  for (Path folder = start;; folder = folder.Parent()) {
    for (const Path& sources : {folder / "proto", folder / "templates"}) {
      if (platform::IsFolder(sources) && (folder == start || IsWithin(start, sources) ||
                                          platform::Exists(folder / "CMakeLists.txt"))) {
        return folder;
      }
    }
    if (folder.Parent() == folder) return {};
  }
}

struct Search {
  explicit Search(const Path& from)
      : start(from), index(SearchForBuild(from)), sources(SearchForSources(from)) {}

  Path start;
  std::optional<BuildIndex> index;
  Path sources;
};

/// The current folder's project takes any file that has none of its own, such as a mod's.
Search SearchForProject(const Path& here, const std::vector<std::string>& operands, Operands kind) {
  Search ours(here);
  if (operands.empty() || !platform::Exists(operands.front())) return ours;
  const Path operand = platform::AbsolutePath(operands.front());
  const bool only_choice = !ours.index && ours.sources.IsEmpty();
  if (kind == Operands::kData && !only_choice) return ours;
  if (ours.index && ours.index->Covers(operand)) return ours;
  Search its(platform::ResolvedPath(platform::IsFolder(operand) ? operand : operand.Parent()));
  const bool has_schemas = !its.sources.IsEmpty() && platform::IsFolder(its.sources / "proto");
  return its.index || only_choice || (has_schemas && !ours.index) ? its : ours;
}

/// Spells the paths in the project as the user would, for messages.
void ShortenPaths(Arguments& settings, const Path& source, const Path& here) {
  for (auto& [flag, values] : settings.values) {
    if (flag == kImporterFlag.name) continue;
    for (std::string& value : values) {
      const std::size_t start = flag == kModuleFlag.name ? value.find('=') + 1 : 0;
      const Path below = Path(value.substr(start)).From(source);
      if (below.IsEmpty() || below.LeadsUp()) continue;
      const Path path =
          below == "." ? platform::ResolvedPath(source) : platform::ResolvedPath(source) / below;
      value = value.substr(0, start) + path.NearestFrom(here).Text();
    }
  }
}

Result<std::vector<BuiltModule>> ReadModules(const BuildIndex& index, const Path& here) {
  const Verb form = {.name = "settings",
                     .flags = WithCompilerFlags({kProjectFlag, kModuleFolderFlag, kDeclaredInFlag,
                                                 kOwnSchemaFlag, kImportRootFlag, kSchemaFlag})};
  std::vector<BuiltModule> modules;
  for (const std::string& name : index.modules) {
    const Path path = index.folder / kSettingsFolder / name / "settings.txt";
    const std::vector<std::string> lines = ReadLines(path);
    Result<Arguments> settings =
        ParseArguments(form, std::vector<std::string_view>(lines.begin(), lines.end()));
    if (!settings) {
      return At({path.Text()}, Error("W0909", "these settings are damaged, or are those of ",
                                     "another version of Warren; run CMake again"));
    }
    ShortenPaths(*settings, index.source, here);
    modules.push_back({name, std::move(*settings)});
  }
  return modules;
}

/// The folder of the innermost `project()` that holds `here` and has a module. A folder that
/// declares a module and has a `proto/` is a project too, to whoever is in it.
Path ProjectAt(const Path& here, const BuildIndex& index, const std::vector<BuiltModule>& modules) {
  Path project = index.source;
  for (const BuiltModule& module : modules) {
    const Path folder = module.settings.Get(kProjectFlag);
    if (IsWithin(here, folder) && IsWithin(folder, project)) project = folder;
    if (platform::IsSameFile(module.settings.Get(kModuleFolderFlag), here) &&
        platform::Exists(here / "proto"))
      return here;
  }
  return project;
}

/// Whether the folder holds such files, and no module has it under `flag`.
bool IsUnknownTo(const std::vector<BuiltModule>& modules, const Flag& flag,
                 const std::string& folder, std::span<const std::string_view> extensions) {
  for (const BuiltModule& module : modules) {
    for (const std::string& used : module.settings.All(flag)) {
      if (IsWithin(used, folder) || IsWithin(folder, used)) return false;
    }
  }
  return !platform::ListFolders({&folder, 1}, extensions).front().files.empty();
}

/// A mod, or a project that is not yet built, may lie within one that is.
bool IsInAnotherProject(const Search& search, const Path& project,
                        const std::vector<BuiltModule>& modules) {
  constexpr std::string_view kSchemas[] = {".proto"};
  const Path& folder = search.sources;
  if (folder.IsEmpty() || IsWithin(project, folder)) return false;
  return IsUnknownTo(modules, kImportRootFlag, (folder / "proto").Text(), kSchemas) ||
         (folder == search.start &&
          IsUnknownTo(modules, kTemplatesFlag, (folder / "templates").Text(), kTemplateExtensions));
}

Status WarnIfStale(const BuildIndex& index, const std::vector<BuiltModule>& modules,
                   const Path& here) {
  std::vector<std::string> files;
  files.reserve(modules.size());
  for (const BuiltModule& module : modules) files.push_back(module.settings.Get(kDeclaredInFlag));
  for (const std::string& file : CMakeInputsOf(index.folder)) files.push_back(file);
  for (const std::string& name : files) {
    const Path file = name;
    if (platform::FileStamp::Of(name).modified <= index.configured) continue;
    return AsWarning(At({(file.IsAbsolute() ? file.NearestFrom(here) : file).Text()},
                        Error("W0910", "this has changed since the build wrote its settings down, ",
                              "so they may be out of date; build again")));
  }
  return {};
}

Build WithoutBuild(const Search& search, const Path& here) {
  if (search.sources.IsEmpty() || search.sources == here) return {};
  return {{}, {}, search.sources.NearestFrom(here).Text()};
}

Status KeepOnly(const std::string& name, std::vector<BuiltModule>& modules) {
  std::string names;
  for (const BuiltModule& module : modules) names += (names.empty() ? "" : ", ") + module.name;
  std::erase_if(modules, [&](const BuiltModule& module) { return module.name != name; });
  if (!modules.empty()) return {};
  return Error("W0903", "the build has no module '", name, "'; it has ", names);
}

}  // namespace

bool IsWithin(const Path& path, const Path& folder) {
  const auto holds = [](const Path& outer, const Path& inner) {
    return inner.Normal().IsWithin(outer.Normal());
  };
  return holds(platform::AbsolutePath(folder), platform::AbsolutePath(path)) ||
         holds(platform::ResolvedPath(folder), platform::ResolvedPath(path));
}

Result<Build> FindBuild(const Arguments& arguments, Operands kind) {
  const bool named = arguments.Has(kBuildFlag);
  const bool demanded = named || arguments.Has(kTargetFlag);
  if (arguments.Has(kProtoFlag) || arguments.Has(kTemplatesFlag)) {
    if (!demanded) return Build();
    return Error("W0903", "--proto and --templates stand in for a build's settings, so ",
                 "they cannot go with --build or --target");
  }
  const Path here = platform::ResolvedPath(".");
  const Search search = SearchForProject(here, arguments.operands, kind);
  const std::optional<BuildIndex> index =
      named ? ReadIndex(arguments.Get(kBuildFlag)) : search.index;
  if (!index) {
    if (!demanded) return WithoutBuild(search, here);
    return Error("W0909", "CMake has configured no module of Warren's ",
                 named ? "in " + arguments.Get(kBuildFlag) : "for this folder",
                 "; run it, and give its build folder with --build");
  }
  const std::string folder = index->folder.NearestFrom(here).Text();
  if (index->Moved()) {
    return At({folder}, Error("W0909", "this build was configured for another folder, ",
                              index->configured_in.Text(),
                              "; run CMake again, with --fresh or a new build folder"));
  }
  Result<std::vector<BuiltModule>> read = ReadModules(*index, here);
  if (!read) return Status(read);
  Build build = {folder, std::move(*read)};
  const Path project = ProjectAt(search.start, *index, build.modules);
  if (arguments.Has(kTargetFlag)) {
    if (Status kept = KeepOnly(arguments.Get(kTargetFlag), build.modules); !kept) return kept;
  } else if (platform::ResolvedPath(project) != platform::ResolvedPath(index->source)) {
    std::erase_if(build.modules, [&](const BuiltModule& module) {
      return !IsWithin(module.settings.Get(kModuleFolderFlag), project);
    });
  }
  if (!demanded && IsInAnotherProject(search, project, build.modules))
    return WithoutBuild(search, here);
  const Status stale = WarnIfStale(*index, build.modules, here);
  return {std::move(build), stale};
}

}  // namespace warren::command
