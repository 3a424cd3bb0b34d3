#include "tools/warren/project.h"

#include <algorithm>
#include <functional>
#include <map>

#include "generator/model/sources.h"
#include "tools/warren/build_settings.h"
#include "tools/warren/installation.h"
#include "tools/warren/module_flags.h"
#include "warren/errors.h"
#include "warren/platform/file_system.h"

namespace warren::command {
namespace {

using platform::Path;

bool IsSameSchema(const Path& a, const Path& b) { return a == b || platform::IsSameFile(a, b); }

void AddOnce(Arguments& to, const Flag& flag, const std::vector<std::string>& values) {
  for (const std::string& value : values) {
    std::vector<std::string>& all = to.values[flag.name];
    if (std::count(all.begin(), all.end(), value) == 0) all.push_back(value);
  }
}

/// What the user gave beats what the build says.
Arguments Complete(const Arguments& given, const Build& build, const Arguments& settings) {
  Arguments whole = given;
  for (const auto& [flag, built] : settings.values) {
    std::vector<std::string>& values = whole.values[flag];
    const bool last_wins =
        flag == kImporterFlag.name || flag == kLimitFlag.name || flag == kModuleFlag.name;
    values.insert(last_wins ? values.begin() : values.end(), built.begin(), built.end());
  }
  // Read twice, a file would append to a list twice.
  std::erase_if(whole.values[kDependencyDefaultsFlag.name], [&](const std::string& file) {
    return IsSameSchema(file, whole.Get(kDefaultsFlag));
  });
  whole.values[kBuildFlag.name] = {build.folder};
  for (const BuiltModule& module : build.modules) AddOnce(whole, kTargetFlag, {module.name});
  return whole;
}

Arguments WithRoot(Arguments given, const Build& build) {
  if (!build.root.empty()) given.values[kModuleFolderFlag.name] = {build.root};
  return given;
}

/// Of two schemas of one name, only the first would be loaded.
Status CheckSchemaNames(const Build& build) {
  std::map<std::string, std::pair<Path, std::string_view>> owners;
  for (const BuiltModule& module : build.modules) {
    const std::vector<std::string> roots = module.settings.All(kImportRootFlag);
    for (const std::string& name : module.settings.All(kSchemaFlag)) {
      const auto root = std::find_if(roots.begin(), roots.end(), [&](const std::string& each) {
        return platform::Exists(Path(each) / name);
      });
      if (root == roots.end()) continue;
      const Path path = Path(*root) / name;
      const auto& [first, owner] = owners.try_emplace(name, path, module.name).first->second;
      if (IsSameSchema(first, path)) continue;
      return Error("W0904", "the modules ", owner, " and ", module.name, " each have a schema '",
                   name, "'; choose one with --target");
    }
  }
  return {};
}

Result<Arguments> Unite(const Arguments& given, const Build& build) {
  if (Status names = CheckSchemaNames(build); !names) return names;
  Arguments all;
  for (const generator::BuiltInFile& file : generator::BuiltInFiles()) {
    if (file.name.starts_with("warren/") && file.name != "warren/options.proto") {
      AddOnce(all, kSchemaFlag, {std::string(file.name)});
    }
  }
  // Whatever is compiled with these stands above every module, as a mod does.
  for (auto module = build.modules.rbegin(); module != build.modules.rend(); ++module) {
    AddOnce(all, kDependencyTemplatesFlag, module->settings.All(kTemplatesFlag));
    AddOnce(all, kDependencyDefaultsFlag, module->settings.All(kDefaultsFlag));
    AddOnce(all, kModelsFlag, module->settings.All(kModelsFlag));
  }
  for (const BuiltModule& module : build.modules) {
    for (const Flag& flag : {kImportRootFlag, kSchemaFlag, kDependencyTemplatesFlag,
                             kDependencyDefaultsFlag, kImporterFlag, kLimitFlag, kModuleFlag}) {
      AddOnce(all, flag, module.settings.All(flag));
    }
  }
  if (const auto stock = FindStockTemplates()) AddOnce(all, kDependencyTemplatesFlag, {*stock});
  return Complete(given, build, all);
}

}  // namespace

std::string InProjectRoot(const Arguments& arguments, std::string_view name) {
  return (Path(arguments.Get(kModuleFolderFlag)) / name).Normal().Text();
}

Result<Arguments> ForWholeProject(const Arguments& given) {
  const Result<Build> build = FindBuild(given, Operands::kData);
  if (!build) return Status(build);
  if (build->folder.empty()) return WithRoot(given, *build);
  Result<Arguments> whole = Unite(given, *build);
  if (!whole) return whole;
  return {std::move(*whole), Status(build)};
}

Result<std::vector<Arguments>> ForEachModule(const Arguments& given) {
  const Result<Build> build = FindBuild(given, Operands::kSources);
  if (!build) return Status(build);
  if (build->folder.empty()) return std::vector{WithRoot(given, *build)};
  std::vector<Arguments> lines;
  Arguments rest = given;
  for (const BuiltModule& module : build->modules) {
    const std::vector<std::string> folders = module.settings.All(kTemplatesFlag);
    const auto is_its_own = [&](const std::string& operand) {
      return given.Has(kTargetFlag) ||
             std::any_of(folders.begin(), folders.end(),
                         [&](const std::string& folder) { return IsWithin(operand, folder); });
    };
    Arguments line = Complete(rest, *build, module.settings);
    std::erase_if(line.operands, std::not_fn(is_its_own));
    std::erase_if(rest.operands, is_its_own);
    if (given.operands.empty() || !line.operands.empty()) lines.push_back(std::move(line));
  }
  if (!rest.operands.empty()) {
    Result<Arguments> whole = Unite(rest, *build);
    if (!whole) return Status(whole);
    lines.push_back(std::move(*whole));
  }
  return {std::move(lines), Status(build)};
}

Result<Arguments> ForOnlyModuleWithSchemas(const Arguments& given) {
  Result<Build> found = FindBuild(given, Operands::kSources);
  if (!found) return Status(found);
  if (found->folder.empty()) return WithRoot(given, *found);
  Build build = *found;
  std::erase_if(build.modules,
                [](const BuiltModule& each) { return !each.settings.Has(kOwnSchemaFlag); });
  if (build.modules.size() != 1) {
    return Error("W0904", "this needs one module that has PROTOS; choose it with --target");
  }
  Arguments settings = build.modules.front().settings;
  settings.values[kSchemaFlag.name] = settings.All(kOwnSchemaFlag);
  return {Complete(given, build, settings), Status(found)};
}

}  // namespace warren::command
