
#include "tools/warren/console.h"
#include "tools/warren/project_templates.h"
#include "warren/errors.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"

namespace warren::command {
namespace {

constexpr Flag kVentFlag = {
    .name = kOutputFlag.name,
    .value = "OUT.vent",
    .help = "The file to write",
    .short_name = kOutputFlag.short_name,
    .required = true,
};

Exit Compile(const Arguments& arguments, const Schema& schema, const TemplateOptions& options) {
  if (platform::IsFolder(arguments.operands.front())) {
    Report(Error("W0904", "'compile' needs one template file, not a folder"));
    return Exit::kWrongUse;
  }
  const Compilation compilation = CompileTemplates(schema, options, arguments.operands);
  if (Report(compilation.status) != Exit::kFine) return Exit::kFaults;
  const std::string output = arguments.Get(kVentFlag);
  for (const std::string& input : compilation.files_read) {
    if (platform::IsSameFile(input, output)) {
      Report(Error("W0903", "-o would overwrite the source ", input, "; name a .vent file"));
      return Exit::kWrongUse;
    }
  }
  Template compiled = compilation.templates.front();
  RecordTypes(compiled, schema);
  return Report(platform::StoreFile(output, EncodeTemplate(compiled)));
}

const Registration kCompile({
    .name = "compile",
    .operands = "FILE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Compile a template to a .vent file that a game can load",
    .flags = WithTemplateFlags({kVentFlag}),
    .examples = {"warren compile templates/Tank.yml -o data/Tank.vent"},
    .run = [](const Arguments& arguments) { return WithTemplates(arguments, Compile); },
});

}  // namespace
}  // namespace warren::command
