#include "warren/detail/json_schema.h"

#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"

namespace warren::command {
namespace {

Exit WriteJsonSchema(const Arguments& arguments) {
  if (!RequireSchemaFolder(arguments)) return Exit::kWrongUse;
  const std::optional<generator::LoadedSchema> loaded = LoadProjectSchema(arguments);
  if (!loaded) return Exit::kFaults;
  return Output(arguments,
                detail::TemplateJsonSchema(loaded->schema, arguments.Get(kLanguageFlag) == "ja"));
}

const Registration kJsonSchema({
    .name = "json-schema",
    .summary = "Write a JSON Schema, for completion and validation of templates in an editor",
    .flags = WithSchemaFlags({kLanguageFlag, kOutputFlag}),
    .examples = {"warren json-schema -o warren.schema.json"},
    .run = [](const Arguments& arguments) { return InProject(arguments, WriteJsonSchema); },
});

}  // namespace
}  // namespace warren::command
