#include "generator/emit/emit.h"
#include "generator/emit/lua_annotations.h"
#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"
#include "warren/detail/json_schema.h"
#include "warren/platform/files.h"

namespace warren::command {
namespace {

Exit WriteEditorFiles(const Arguments& arguments) {
  const auto loaded =
      generator::LoadSchemaFiles(arguments.All(kImportRootFlag), arguments.All(kSchemaFlag));
  // The generator has given the schemas' warnings already.
  if (!loaded) return Report(loaded);
  const std::string& folder = arguments.operands.front();
  const std::string json = folder + "/templates.schema.json";
  std::vector<std::string> inputs = loaded->model.sources.PathsRead();
  // Ninja takes a depfile that lists nothing for a missing one, and would run this for ever.
  inputs.push_back(folder + "/settings.txt");
  Status written = platform::StoreFile(json + ".d", generator::EmitDepfile(json, inputs));
  written.Add(platform::StoreFile(json, detail::TemplateJsonSchema(loaded->schema, false)));
  written.Add(platform::StoreFile(folder + "/warren.meta.lua",
                                  generator::EmitLuaAnnotations(loaded->schema)));
  return Report(written);
}

const Registration kEditorFiles({
    .name = "editor-files",
    .operands = "DIR",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Write a module's JSON Schema, Lua annotations and a depfile, for warren_add_module",
    .flags = {kImportRootFlag, kSchemaFlag},
    .examples = {"warren editor-files .warren/tanks --import-root proto --schema tank.proto"},
    .hidden = true,
    .run = WriteEditorFiles,
});

}  // namespace
}  // namespace warren::command
