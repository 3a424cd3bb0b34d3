#include "tools/warren/project_schema.h"

#include "tools/warren/console.h"
#include "tools/warren/project.h"
#include "warren/errors.h"
#include "warren/platform/file_system.h"

namespace warren::command {

std::vector<Flag> WithSchemaFlags(std::vector<Flag> own) {
  own.insert(own.end(), {kBuildFlag, kTargetFlag, kProtoFlag});
  return own;
}

Exit InProject(const Arguments& given, Exit (*run)(const Arguments&)) {
  const Result<Arguments> whole = ForWholeProject(given);
  return Report(whole) == Exit::kFine ? run(*whole) : Exit::kWrongUse;
}

std::vector<std::string> SchemaFolders(const Arguments& arguments) {
  if (arguments.Has(kBuildFlag)) return {};
  std::vector<std::string> folders = arguments.All(kProtoFlag);
  const std::string usual = InProjectRoot(arguments, "proto");
  if (folders.empty() && platform::IsFolder(usual)) folders = {usual};
  return folders;
}

bool RequireSchemaFolder(const Arguments& arguments) {
  if (arguments.Has(kBuildFlag) || !SchemaFolders(arguments).empty()) return true;
  Report(Error("W0904",
               "there is no proto/ here, and no build; run CMake, or name the schemas' folder with "
               "--proto"));
  return false;
}

Result<generator::LoadedSchema> LoadSchemas(const Arguments& arguments) {
  if (!arguments.Has(kBuildFlag)) return generator::LoadSchemaFolders(SchemaFolders(arguments));
  return generator::LoadSchemaFiles(arguments.All(kImportRootFlag), arguments.All(kSchemaFlag));
}

std::optional<generator::LoadedSchema> LoadProjectSchema(const Arguments& arguments) {
  Result<generator::LoadedSchema> loaded = LoadSchemas(arguments);
  if (Report(loaded) != Exit::kFine) return std::nullopt;
  return std::move(*loaded);
}

}  // namespace warren::command
