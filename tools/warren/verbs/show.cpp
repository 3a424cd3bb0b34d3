#include "tools/warren/console.h"
#include "tools/warren/project_templates.h"
#include "warren/detail/show_template.h"

namespace warren::command {
namespace {

constexpr Flag kJson = {.name = "--json", .help = "Print JSON rather than YAML"};
constexpr Flag kOrigins = {.name = "--origins", .help = "Add the file and line of every value"};

Exit Show(const Arguments& arguments, const Schema& schema, const TemplateOptions& options) {
  const Result<std::string> text =
      detail::ShowTemplate(schema, options, arguments.operands.front(),
                           {.json = arguments.Has(kJson), .origins = arguments.Has(kOrigins)});
  return Report(text) == Exit::kFine ? Print(*text) : Exit::kFaults;
}

const Registration kShow({
    .name = "show",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Print a template's entities, with its bases, overrides and defaults applied",
    .flags = WithTemplateFlags({kJson, kOrigins}),
    .examples = {"warren show templates/Tank.yml --origins",
                 "warren show templates/Tank.yml --json"},
    .run = [](const Arguments& arguments) { return WithTemplates(arguments, Show); },
});

}  // namespace
}  // namespace warren::command
