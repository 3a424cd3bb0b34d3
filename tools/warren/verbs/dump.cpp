#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"
#include "warren/detail/show_save.h"

namespace warren::command {
namespace {

Exit Dump(const Arguments& arguments) {
  const std::optional<generator::LoadedSchema> loaded = LoadProjectSchema(arguments);
  if (!loaded) return Exit::kFaults;
  const Result<std::string> text = detail::ShowSave(loaded->schema, arguments.operands.front());
  return Report(text) == Exit::kFine ? Print(*text) : Exit::kFaults;
}

const Registration kDump({
    .name = "dump",
    .operands = "SAVE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Print a save as YAML",
    .flags = WithSchemaFlags({}),
    .examples = {"warren dump slot1.save"},
    .run = [](const Arguments& arguments) { return InProject(arguments, Dump); },
});

}  // namespace
}  // namespace warren::command
