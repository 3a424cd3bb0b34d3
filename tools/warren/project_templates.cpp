#include "tools/warren/project_templates.h"

#include <optional>
#include <set>

#include "tools/warren/console.h"
#include "tools/warren/installation.h"
#include "tools/warren/project.h"
#include "tools/warren/project_schema.h"
#include "warren/build_options.h"
#include "warren/errors.h"
#include "warren/platform/file_system.h"

namespace warren::command {
namespace {

constexpr Flag kAllowUnknown = {
    .name = "--allow-unknown",
    .help = "Skip an unknown name with a warning",
};

Diagnostic WrongValue(const Flag& flag, const std::string& wanted, const std::string& given) {
  return Error("W0903", flag.name, " takes ", wanted, ", not '", given, "'");
}

/// Only CMakeLists.txt knows whether the game uses such a file, so it is never read unasked.
Status WarnOfUnreadDefaults(const Arguments& arguments) {
  if (arguments.Has(kDefaultsFlag) || arguments.Has(kTemplatesFlag)) return {};
  std::set<std::string> found;
  for (const platform::Path& entry : platform::EntriesOf(InProjectRoot(arguments, ".")).paths) {
    const std::string name = entry.Name();
    for (const std::string_view usual : {"defaults.yml", "defaults.yaml", "defaults.json"}) {
      if (EqualIgnoringCase(name, usual) && platform::IsRegularFile(entry)) {
        found.insert(InProjectRoot(arguments, name));
      }
    }
  }
  if (found.empty()) return {};
  const std::string& name = *found.begin();
  return AsWarning(Error("W0908", name, " is not read; if the game uses it, give ",
                         kDefaultsFlag.name, " ", name));
}

Status ReadSettings(const Arguments& arguments, TemplateOptions& options) {
  for (const std::string& importer : arguments.All(kImporterFlag)) {
    const std::size_t equals = importer.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == importer.size()) {
      return WrongValue(kImporterFlag, "EXT=COMMAND", importer);
    }
    const std::size_t start = importer.starts_with('.') ? 1 : 0;
    const std::string extension = importer.substr(start, equals - start);
    // The last for an extension wins, however it is spelt.
    std::erase_if(options.importers,
                  [&](const auto& earlier) { return EqualIgnoringCase(earlier.first, extension); });
    options.importers[extension] = importer.substr(equals + 1);
  }
  for (const std::string& module : arguments.All(kModuleFlag)) {
    const std::size_t equals = module.find('=');
    if (equals == 0 || equals == std::string::npos)
      return WrongValue(kModuleFlag, "NAME=DIR", module);
    options.module_names[module.substr(equals + 1)] = module.substr(0, equals);
  }
  for (const std::string& setting : arguments.All(kLimitFlag)) {
    if (SetLimit(setting, options.limits)) continue;
    return WrongValue(kLimitFlag, "NAME=N, where NAME is one of " + LimitNames(), setting);
  }
  return {};
}

}  // namespace

Result<TemplateOptions> ReadCompilerFlags(const Arguments& arguments) {
  TemplateOptions options = {
      .template_folders = arguments.All(kTemplatesFlag),
      .dependency_folders = arguments.All(kDependencyTemplatesFlag),
      .defaults_file = arguments.Get(kDefaultsFlag),
      .dependency_defaults = arguments.All(kDependencyDefaultsFlag),
      .model_folders = arguments.All(kModelsFlag),
      .allow_unknown = arguments.Has(kAllowUnknown),
      .script_folders = arguments.All(kScriptsFlag),
  };
  if (arguments.Has(kScriptsFlag)) {
    for (const std::string& folder : arguments.All(kDependencyScriptsFlag)) {
      options.script_folders.push_back(folder);
    }
  }
  if (Status read = ReadSettings(arguments, options); !read) return read;
  return options;
}

Result<TemplateOptions> ReadTemplateFlags(const Arguments& arguments) {
  Result<TemplateOptions> read = ReadCompilerFlags(arguments);
  if (!read || arguments.Has(kBuildFlag)) return read;
  TemplateOptions options = std::move(*read);
  const std::string usual = InProjectRoot(arguments, "templates");
  if (options.template_folders.empty() && platform::IsFolder(usual)) {
    options.template_folders = {usual};
  }
  if (const auto stock = FindStockTemplates()) options.dependency_folders.push_back(*stock);
  return {std::move(options), WarnOfUnreadDefaults(arguments)};
}

std::vector<Flag> WithTemplateFlags(std::vector<Flag> own) {
  own.push_back(kAllowUnknown);
  return WithCompilerFlags(WithSchemaFlags(std::move(own)));
}

Exit WithTemplates(const Arguments& given,
                   Exit (*run)(const Arguments&, const Schema&, const TemplateOptions&)) {
  const Result<std::vector<Arguments>> lines = ForEachModule(given);
  if (Report(lines) != Exit::kFine) return Exit::kWrongUse;
  const Arguments& arguments = lines->front();
  const Result<TemplateOptions> options = ReadTemplateFlags(arguments);
  if (Report(options) != Exit::kFine) return Exit::kWrongUse;
  const std::optional<generator::LoadedSchema> loaded = LoadProjectSchema(arguments);
  return loaded ? run(arguments, loaded->schema, *options) : Exit::kFaults;
}

}  // namespace warren::command
