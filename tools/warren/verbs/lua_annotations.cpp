#include "generator/emit/lua_annotations.h"

#include "tools/warren/console.h"
#include "tools/warren/project_schema.h"

namespace warren::command {
namespace {

Exit WriteLuaAnnotations(const Arguments& arguments) {
  if (!RequireSchemaFolder(arguments)) return Exit::kWrongUse;
  const auto loaded = LoadProjectSchema(arguments);
  return loaded ? Output(arguments, generator::EmitLuaAnnotations(loaded->schema)) : Exit::kFaults;
}

const Registration kLuaAnnotations({
    .name = "lua-annotations",
    .summary = "Write the types that scripts can use, for the Lua language server",
    .flags = WithSchemaFlags({kOutputFlag}),
    .examples = {"warren lua-annotations -o warren.meta.lua"},
    .run = [](const Arguments& arguments) { return InProject(arguments, WriteLuaAnnotations); },
});

}  // namespace
}  // namespace warren::command
