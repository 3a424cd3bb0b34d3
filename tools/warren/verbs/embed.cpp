#include "generator/emit/emit.h"
#include "generator/emit/printer.h"
#include "generator/load/load_schema.h"
#include "tools/warren/console.h"
#include "tools/warren/project_templates.h"
#include "tools/warren/verb.h"
#include "warren/authoring.h"
#include "warren/detail/files.h"

namespace warren::command {
namespace {

using generator::Cat;

constexpr Flag Repeatable(std::string_view name, std::string_view value, std::string_view help) {
  return {.name = name, .value = value, .help = help, .repeatable = true};
}

constexpr Flag kRoot = Repeatable("--import-root", "DIR", "Where schemas are looked up");
constexpr Flag kSchema = Repeatable("--schema", "NAME", "A schema to load, as it is imported");
constexpr Flag kTemplates = Repeatable("--templates", "DIR", "The templates to compile");
constexpr Flag kBases = Repeatable("--dependency", "DIR", "The templates of a dependency");
constexpr Flag kModels = Repeatable("--models", "DIR", "Where models are looked up");
constexpr Flag kDefaults = {.name = "--defaults", .value = "FILE", .help = "Defaults by type"};

std::string EmitTemplates(const std::vector<Template>& templates, std::string_view symbol) {
  constexpr std::size_t kBytesPerLine = 24;
  generator::Printer out;
  out.Line(generator::Banner("a module's templates"));
  out.Line("#include <span>");
  out.Line("#include <string_view>");
  out.EnterNamespace("warren::detail");
  if (!templates.empty()) {
    out.Open("constexpr std::string_view ", symbol, "_array[] = {");
    for (const Template& compiled : templates) {
      const std::string bytes = EncodeTemplate(compiled);
      out.Line("// ", generator::Quote(compiled.name));
      out.Open("{");
      for (std::size_t at = 0; at < bytes.size(); at += kBytesPerLine) {
        out.Line(generator::Quote(bytes.substr(at, kBytesPerLine)));
      }
      out.Close(Cat(", ", bytes.size(), "},"));
    }
    out.Close("};");
  }
  out.Line("extern constinit const std::span<const std::string_view> ", symbol, " = ",
           templates.empty() ? "{}" : Cat(symbol, "_array"), ";");
  return out.Finish();
}

Exit Embed(const Arguments& arguments) {
  TemplateOptions options = {.template_folders = arguments.All(kTemplates),
                             .dependency_folders = arguments.All(kBases),
                             .defaults_file = arguments.Get(kDefaults),
                             .model_folders = arguments.All(kModels)};
  if (Report(ReadImporters(arguments, options)) != Exit::kFine) return Exit::kWrongUse;
  const auto loaded = generator::LoadSchemaFiles(arguments.All(kRoot), arguments.All(kSchema));
  // The generator has given the schemas' warnings already.
  if (!loaded) return Report(loaded);
  const Compilation compilation = CompileAllTemplates(loaded->schema, options);
  if (Report(compilation.status) != Exit::kFine) return Exit::kFaults;

  const std::string& output = arguments.operands[1];
  std::vector<std::string> inputs = loaded->model.sources.PathsRead();
  inputs.insert(inputs.end(), compilation.files_read.begin(), compilation.files_read.end());
  const Status depfile = detail::ReplaceFile(output + ".d", generator::EmitDepfile(output, inputs));
  if (!depfile) return Report(depfile);
  return Report(
      detail::ReplaceFile(output, EmitTemplates(compilation.templates, arguments.operands[0])));
}

const Registration kEmbed({
    .name = "embed",
    .operands = "SYMBOL OUT.cpp",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Compile a module's templates into C++ and a depfile, for warren_add_module",
    .flags = {kRoot, kSchema, kTemplates, kBases, kDefaults, kModels, kImporterFlag},
    .examples = {"warren embed tanks tanks.cpp --schema warren/components.proto --templates tanks"},
    .hidden = true,
    .run = Embed,
});

}  // namespace
}  // namespace warren::command
