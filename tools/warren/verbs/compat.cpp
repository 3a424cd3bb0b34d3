#include "generator/lock/lock.h"
#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"

namespace warren::command {
namespace {

Exit Compat(const Arguments& arguments) {
  if (!RequireSchemaFolder(arguments)) return Exit::kWrongUse;
  const auto loaded = LoadProjectSchema(arguments);
  if (!loaded) return Exit::kFaults;
  return Report(generator::CheckCompatibility(loaded->model, arguments.operands.front()));
}

const Registration kCompat({
    .name = "compat",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Check that the schemas can read the data stored under a lock",
    .flags = WithSchemaFlags({}),
    .examples = {"warren compat schema.lock", "warren compat releases/1.0.lock --proto schemas"},
    .run = [](const Arguments& arguments) { return InProject(arguments, Compat); },
});

}  // namespace
}  // namespace warren::command
