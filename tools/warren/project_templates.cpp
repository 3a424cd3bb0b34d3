#include "tools/warren/project_templates.h"

#include <charconv>
#include <filesystem>
#include <map>
#include <optional>
#include <set>

#include "tools/warren/console.h"
#include "tools/warren/installation.h"
#include "tools/warren/project_schema.h"
#include "warren/detail/errors.h"

namespace warren::command {
namespace {

namespace fs = std::filesystem;

constexpr Flag kTemplates = {
    .name = "--templates",
    .value = "DIR",
    .help = "Look up template names in DIR; by default templates/",
    .repeatable = true,
};
constexpr Flag kDependency = {
    .name = "--dependency-templates",
    .value = "DIR",
    .help = "The templates of another module, which your own shadow",
    .repeatable = true,
};
constexpr Flag kDefaults = {
    .name = "--defaults",
    .value = "FILE",
    .help = "Default values by message name",
};
constexpr Flag kModels = {
    .name = "--models",
    .value = "DIR",
    .help = "Look up models in DIR",
    .repeatable = true,
};
constexpr Flag kAllowUnknown = {
    .name = "--allow-unknown",
    .help = "Skip an unknown name with a warning",
};
constexpr Flag kLimit = {
    .name = "--limit",
    .value = "NAME=N",
    .help = "Change a limit, such as max_entities",
    .repeatable = true,
};

Diagnostic WrongValue(const Flag& flag, const std::string& wanted, const std::string& given) {
  return detail::Error("W0903", flag.name, " takes ", wanted, ", not '", given, "'");
}

Status SetLimit(const std::string& setting, TemplateLimits& limits) {
  const std::map<std::string, std::size_t*> named = {
      {"max_alias_values", &limits.max_alias_values},
      {"max_compiled_bytes", &limits.max_compiled_bytes},
      {"max_entities", &limits.max_entities},
      {"max_file_bytes", &limits.max_file_bytes},
      {"max_nesting", &limits.max_nesting},
  };
  std::string names;
  for (const auto& [name, limit] : named) {
    names += (names.empty() ? "" : ", ") + name;
    if (!setting.starts_with(name + "=")) continue;
    const char* end = setting.data() + setting.size();
    const auto [stop, error] = std::from_chars(setting.data() + name.size() + 1, end, *limit);
    if (error == std::errc() && stop == end) return {};
  }
  return WrongValue(kLimit, "NAME=N, where NAME is one of " + names, setting);
}

/// Only CMakeLists.txt knows whether the game uses such a file, so it is never read unasked.
Status WarnOfUnreadDefaults(const Arguments& arguments) {
  if (arguments.Has(kDefaults) || arguments.Has(kTemplates)) return {};
  std::set<std::string> found;
  std::error_code error;
  for (fs::directory_iterator entry(".", error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename().string();
    for (const std::string_view usual : {"defaults.yml", "defaults.yaml", "defaults.json"}) {
      std::error_code ignored;
      if (detail::EqualIgnoringCase(name, usual) && entry->is_regular_file(ignored)) {
        found.insert(name);
      }
    }
  }
  if (found.empty()) return {};
  const std::string& name = *found.begin();
  return detail::AsWarning(detail::Error("W0908", name, " is not read; if the game uses it, give ",
                                         kDefaults.name, " ", name));
}

Result<TemplateOptions> ReadFlags(const Arguments& arguments) {
  TemplateOptions options = {
      .template_folders = arguments.All(kTemplates),
      .dependency_folders = arguments.All(kDependency),
      .defaults_file = arguments.Get(kDefaults),
      .model_folders = arguments.All(kModels),
      .allow_unknown = arguments.Has(kAllowUnknown),
  };
  std::error_code error;
  if (options.template_folders.empty() && fs::is_directory("templates", error)) {
    options.template_folders = {"templates"};
  }
  if (const auto stock = FindStockTemplates()) options.dependency_folders.push_back(*stock);
  if (Status read = ReadImporters(arguments, options); !read) return read;
  for (const std::string& setting : arguments.All(kLimit)) {
    if (Status set = SetLimit(setting, options.limits); !set) return set;
  }
  return {std::move(options), WarnOfUnreadDefaults(arguments)};
}

}  // namespace

Status ReadImporters(const Arguments& arguments, TemplateOptions& options) {
  for (const std::string& importer : arguments.All(kImporterFlag)) {
    const std::size_t equals = importer.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == importer.size()) {
      return WrongValue(kImporterFlag, "EXT=COMMAND", importer);
    }
    options.importers[importer.substr(0, equals)] = importer.substr(equals + 1);
  }
  return {};
}

std::vector<Flag> WithTemplateFlags(std::vector<Flag> own) {
  own.insert(own.end(), {kProtoFlag, kTemplates, kDependency, kDefaults, kModels, kImporterFlag,
                         kAllowUnknown, kLimit});
  return own;
}

Exit WithTemplates(const Arguments& arguments,
                   Exit (*run)(const Arguments&, const Schema&, const TemplateOptions&)) {
  const Result<TemplateOptions> options = ReadFlags(arguments);
  if (Report(options) != Exit::kFine) return Exit::kWrongUse;
  const std::optional<generator::LoadedSchema> loaded = LoadProjectSchema(arguments);
  return loaded ? run(arguments, loaded->schema, *options) : Exit::kFaults;
}

}  // namespace warren::command
