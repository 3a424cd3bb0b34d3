#include "generator/stubs/stubs.h"

#include "generator/model/strings.h"
#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"
#include "warren/detail/files.h"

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

Exit Stubs(const Arguments& arguments) {
  if (!RequireSchemaFolder(arguments)) return Exit::kWrongUse;
  const auto loaded = LoadProjectSchema(arguments);
  if (!loaded) return Exit::kFaults;
  const std::string sources = arguments.Get(kSources, "src");
  const auto files = generator::PlanStubs(loaded->model, sources, arguments.Get(kHeaders, sources));
  if (!files) return Report(files);
  if (files->empty()) return Print("Nothing is missing.\n");
  for (const auto& [path, text] : *files) {
    if (Report(detail::ReplaceFile(path, text, /*durable=*/true)) != Exit::kFine ||
        Print(generator::Cat("Added stubs to ", path, "\n")) != Exit::kFine) {
      return Exit::kFaults;
    }
  }
  return Exit::kFine;
}

const Registration kStubs({
    .name = "stubs",
    .summary = "Add the lifecycle hooks and RuntimeData that the project's C++ lacks",
    .flags = {kProtoFlag, kSources, kHeaders},
    .examples = {"warren stubs", "warren stubs --proto schemas -o source --headers include"},
    .run = Stubs,
});

}  // namespace
}  // namespace warren::command
