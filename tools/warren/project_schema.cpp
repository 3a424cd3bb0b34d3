#include "tools/warren/project_schema.h"

#include <filesystem>

#include "tools/warren/console.h"
#include "warren/detail/errors.h"

namespace warren::command {

std::vector<std::string> SchemaFolders(const Arguments& arguments) {
  std::vector<std::string> folders = arguments.All(kProtoFlag);
  std::error_code error;
  if (folders.empty() && std::filesystem::is_directory("proto", error)) folders = {"proto"};
  return folders;
}

bool RequireSchemaFolder(const Arguments& arguments) {
  if (!SchemaFolders(arguments).empty()) return true;
  Report(detail::Error("W0904", "there is no proto/ here; name the schemas' folder with --proto"));
  return false;
}

std::optional<generator::LoadedSchema> LoadProjectSchema(const Arguments& arguments) {
  Result<generator::LoadedSchema> loaded = generator::LoadSchemaFolders(SchemaFolders(arguments));
  if (Report(loaded) != Exit::kFine) return std::nullopt;
  return std::move(*loaded);
}

}  // namespace warren::command
