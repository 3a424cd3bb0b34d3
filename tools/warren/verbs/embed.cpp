// The verbs with which the build puts a module's files into its library.

#include <set>

#include "generator/emit/emit.h"
#include "generator/emit/printer.h"
#include "generator/load/load_schema.h"
#include "tools/warren/console.h"
#include "tools/warren/module_flags.h"
#include "tools/warren/project_templates.h"
#include "tools/warren/scripts.h"
#include "tools/warren/verb.h"
#include "warren/authoring.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"

namespace warren::command {
namespace {

/// Writes an initialiser of a `std::string_view`.
void EmitBytes(generator::Printer& out, std::string_view bytes) {
  constexpr std::size_t kBytesPerLine = 24;
  out.Open("{");
  for (std::size_t at = 0; at == 0 || at < bytes.size(); at += kBytesPerLine) {
    out.Line(generator::Quote(bytes.substr(at, kBytesPerLine)));
  }
  out.Close(Cat(", ", bytes.size(), "},"));
}

/// Adds the folder of each link between `roots` and the `inputs` below them. A link may be pointed
/// at older files, and then only the time of its folder tells the build.
void AddFoldersOfLinks(const std::vector<std::string>& roots, std::vector<std::string>& inputs) {
  std::set<std::string> folders;
  for (const std::string& root : roots) {
    for (const std::string& input : inputs) {
      if (!input.starts_with(root)) continue;
      for (platform::Path path = input; path.Text().size() >= root.size() && path.Parent() != path;
           path = path.Parent()) {
        // Every build changes a build folder, which would leave work to do for ever.
        if (platform::IsLink(path) && !platform::Exists(path.Parent() / "CMakeFiles")) {
          folders.insert(platform::AbsolutePath(path).Parent().Text());
        }
      }
    }
  }
  inputs.insert(inputs.end(), folders.begin(), folders.end());
}

/// Writes the operand OUT.cpp, which defines the operand SYMBOL as a span of `type`, and its
/// depfile. `emit` writes the initialiser of one of the items.
template <class Items, class Emit>
Exit WriteTable(const Arguments& arguments, std::string_view type, const Items& items,
                const std::vector<std::string>& inputs, Emit emit) {
  const std::string& symbol = arguments.operands[0];
  const std::string& output = arguments.operands[1];
  generator::Printer out;
  out.Line(generator::Banner("a module's files"));
  out.Line(generator::IncludeLine("warren/module.h"));
  out.EnterNamespace("warren::detail");
  if (!items.empty()) {
    out.Open("constexpr ", type, " ", symbol, "_array[] = {");
    for (const auto& item : items) emit(out, item);
    out.Close("};");
  }
  out.Line("extern constinit const std::span<const ", type, "> ", symbol, " = ",
           items.empty() ? "{}" : Cat(symbol, "_array"), ";");
  const Status depfile = platform::StoreFile(output + ".d", generator::EmitDepfile(output, inputs));
  return Report(depfile ? platform::StoreFile(output, out.Finish()) : depfile);
}

Exit EmbedTemplates(const Arguments& arguments) {
  const Result<TemplateOptions> read = ReadCompilerFlags(arguments);
  if (Report(read) != Exit::kFine) return Exit::kWrongUse;
  const TemplateOptions& options = *read;
  const auto loaded =
      generator::LoadSchemaFiles(arguments.All(kImportRootFlag), arguments.All(kSchemaFlag));
  // The generator has given the schemas' warnings already.
  if (!loaded) return Report(loaded);
  Compilation compilation = CompileTemplates(loaded->schema, options);
  if (Report(compilation.status) != Exit::kFine) return Exit::kFaults;
  // A world keeps a mesh for all of its templates, so one of them is enough to bring it.
  std::set<std::string> meshes;
  for (Template& compiled : compilation.templates) {
    std::erase_if(compiled.meshes,
                  [&](const SharedMesh& each) { return !meshes.insert(each.mesh->name).second; });
  }

  std::vector<std::string> inputs = loaded->model.sources.PathsRead();
  inputs.insert(inputs.end(), compilation.files_read.begin(), compilation.files_read.end());
  AddFoldersOfLinks(options.template_folders, inputs);
  AddFoldersOfLinks(options.dependency_folders, inputs);
  AddFoldersOfLinks(options.model_folders, inputs);
  return WriteTable(arguments, "std::string_view", compilation.templates, inputs,
                    [](generator::Printer& out, const Template& compiled) {
                      out.Line("// ", generator::Quote(compiled.name));
                      EmitBytes(out, EncodeTemplate(compiled));
                    });
}

Exit EmbedScripts(const Arguments& arguments) {
  const std::vector<std::string> folders = arguments.All(kScriptsFlag);
  const auto scripts = ReadScripts(folders);
  if (!scripts) return Report(scripts);
  std::vector<std::string> inputs;
  for (const auto& [name, script] : *scripts) inputs.push_back(script.path);
  AddFoldersOfLinks(folders, inputs);
  return WriteTable(arguments, "EmbeddedScript", *scripts, inputs,
                    [](generator::Printer& out, const auto& script) {
                      out.Open("{", generator::Quote(script.first), ",");
                      EmitBytes(out, script.second.text);
                      out.Close("},");
                    });
}

const Registration kEmbedTemplates({
    .name = "embed-templates",
    .operands = "SYMBOL OUT.cpp",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Compile a module's templates into C++ and a depfile, for warren_add_module",
    .flags = WithCompilerFlags({kImportRootFlag, kSchemaFlag}),
    .examples = {"warren embed-templates tanks tanks.cpp --schema tank.proto --templates tanks"},
    .hidden = true,
    .run = EmbedTemplates,
});

const Registration kEmbedScripts({
    .name = "embed-scripts",
    .operands = "SYMBOL OUT.cpp",
    .min_operands = 2,
    .max_operands = 2,
    .summary =
        "Check and copy a module's Lua scripts into C++ and a depfile, for warren_add_module",
    .flags = {kScriptsFlag},
    .examples = {"warren embed-scripts tanks tanks.cpp --scripts scripts"},
    .hidden = true,
    .run = EmbedScripts,
});

}  // namespace
}  // namespace warren::command
