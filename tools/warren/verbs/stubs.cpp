#include "generator/stubs/stubs.h"

#include "generator/model/strings.h"
#include "tools/warren/console.h"
#include "tools/warren/project.h"
#include "tools/warren/project_schema.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"

namespace warren::command {
namespace {

constexpr Flag kSources = {
    .name = "--output",
    .value = "DIR",
    .help = "The project's C++, where hooks go; by default src/",
    .short_name = "-o",
};
constexpr Flag kHeaders = {
    .name = "--headers",
    .value = "DIR",
    .help = "The include folder for RuntimeData headers; by default the same",
};

/// What is said of a file that is about to be written, with what the build needs for a new one.
std::string Announce(const std::string& path, const std::string& headers) {
  if (platform::Exists(path)) return Cat("Added stubs to ", path, "\n");
  return Cat("Wrote ", path, "; ",
             path.ends_with(".hooks.cpp") ? "add it to the module's SOURCES in CMakeLists.txt"
                                          : "the module's include path must have " + headers,
             "\n");
}

Exit Stubs(const Arguments& given) {
  // Stubs are wanted as soon as a schema is written, which is before any build has listed it.
  const bool local =
      !given.Has(kBuildFlag) && !given.Has(kTargetFlag) && !SchemaFolders(given).empty();
  const Result<Arguments> completed = local ? given : ForOnlyModuleWithSchemas(given);
  if (Report(completed) != Exit::kFine) return Exit::kWrongUse;
  const Arguments& arguments = *completed;
  if (!RequireSchemaFolder(arguments)) return Exit::kWrongUse;
  const auto loaded = LoadProjectSchema(arguments);
  if (!loaded) return Exit::kFaults;
  const platform::Path module = arguments.Get(kModuleFolderFlag);
  const std::string sources = arguments.Get(kSources, (module / "src").Normal().Text());
  const std::string headers = arguments.Get(kHeaders, sources);
  const auto files = generator::PlanStubs(loaded->model, sources, headers);
  if (!files) return Report(files);
  if (files->empty()) return Print("Nothing is missing.\n");
  for (const auto& [path, text] : *files) {
    const std::string line = Announce(path, headers);
    if (Report(platform::StoreFile(path, text, /*durable=*/true)) != Exit::kFine ||
        Print(line) != Exit::kFine) {
      return Exit::kFaults;
    }
  }
  return Exit::kFine;
}

const Registration kStubs({
    .name = "stubs",
    .summary = "Add the lifecycle hooks and RuntimeData that the project's C++ lacks",
    .flags = WithSchemaFlags({kSources, kHeaders}),
    .examples = {"warren stubs", "warren stubs --proto schemas -o source --headers include"},
    .run = Stubs,
});

}  // namespace
}  // namespace warren::command
