#include "warren/json_schema.h"

#include <array>

#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"

namespace warren::command {
namespace {

constexpr std::array<std::string_view, 2> kHoverLanguages = {"en", "ja"};
constexpr Flag kHoverLanguage = {
    .name = "--language",
    .value = "en|ja",
    .help = "The language of hover text; by default en",
    .choices = kHoverLanguages,
};

Exit WriteJsonSchema(const Arguments& arguments) {
  const std::optional<generator::LoadedSchema> loaded = LoadProjectSchema(arguments);
  if (!loaded) return Exit::kFaults;
  return Output(arguments, TemplateJsonSchema(loaded->schema,
                                              {.japanese = arguments.Get(kHoverLanguage) == "ja"}));
}

const Registration kJsonSchema({
    .name = "json-schema",
    .summary = "Write a JSON Schema, for completion and validation of templates in an editor",
    .flags = {kProtoFlag, kHoverLanguage, kOutputFlag},
    .examples = {"warren json-schema -o warren.schema.json"},
    .run = WriteJsonSchema,
});

}  // namespace
}  // namespace warren::command
