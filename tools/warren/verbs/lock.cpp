#include "generator/lock/lock.h"

#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"

namespace warren::command {
namespace {

Exit Lock(const Arguments& arguments) {
  if (!RequireSchemaFolder(arguments)) return Exit::kWrongUse;
  const auto loaded = LoadProjectSchema(arguments);
  if (!loaded) return Exit::kFaults;
  const Result<std::string> text = generator::UpdateLock(loaded->model, arguments.Get(kOutputFlag));
  return text ? Output(arguments, *text) : Report(text);
}

const Registration kLock({
    .name = "lock",
    .summary = "Record the schemas that data is stored under, for 'compat'",
    .flags = WithSchemaFlags({kOutputFlag}),
    .examples = {"warren lock -o schema.lock"},
    .run = [](const Arguments& arguments) { return InProject(arguments, Lock); },
});

}  // namespace
}  // namespace warren::command
