#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"
#include "warren/detail/show_save.h"

namespace warren::command {
namespace {

Exit Compare(const Arguments& arguments) {
  const std::optional<generator::LoadedSchema> loaded = LoadProjectSchema(arguments);
  if (!loaded) return Exit::kFaults;
  const Result<std::string> text =
      detail::DiffSaves(loaded->schema, arguments.operands[0], arguments.operands[1]);
  const bool same = Report(text) == Exit::kFine && Print(*text) == Exit::kFine && text->empty();
  return same ? Exit::kFine : Exit::kFaults;
}

const Registration kDiff({
    .name = "diff",
    .operands = "A B",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Print the fields in which two saves differ, and fail if there are any",
    .flags = WithSchemaFlags({}),
    .examples = {"warren diff before.save after.save"},
    .run = [](const Arguments& arguments) { return InProject(arguments, Compare); },
});

}  // namespace
}  // namespace warren::command
