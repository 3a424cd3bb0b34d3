#include "generator/load/load_schema.h"

#include <map>

#include "generator/load/build_tables.h"
#include "generator/model/resolve.h"
#include "generator/model/strings.h"
#include "generator/protobuf/parse_schemas.h"
#include "warren/platform/file_system.h"
#include "warren/platform/folders.h"

namespace warren::generator {
namespace {

using platform::Path;

/// A project's copy of one of these is read only where it is imported, since two copies clash.
bool IsOptionsFile(const Path& name) {
  return name.Name() == "nanopb.proto" || name.Name() == "usagipb.proto" ||
         name == "warren/options.proto" || name.Text().starts_with("google/protobuf/");
}

/// The name that each file is loaded by, from its path without links.
using Names = std::map<Path, std::string>;

/// Parses the built-in schemas and those listed. A file that is not yet in `names` is added.
Model ParseFolders(const std::vector<std::string>& folders,
                   const std::vector<platform::FolderListing>& listings, Names& names,
                   Report& report) {
  Model model{Sources(folders)};
  std::vector<std::string> wanted;
  for (const BuiltInFile& file : BuiltInFiles()) {
    if (!IsOptionsFile(file.name)) wanted.emplace_back(file.name);
  }
  for (std::size_t i = 0; i < folders.size(); ++i) {
    if (!listings[i].failure.empty()) {
      report.Error("W0102", {},
                   Cat("cannot read the schema folder '", folders[i], "': ", listings[i].failure));
    }
    for (const auto& [listed_name, path] : listings[i].files) {
      if (IsOptionsFile(listed_name)) continue;
      const std::string& name =
          names.emplace(platform::ResolvedPath(path), listed_name).first->second;
      const Source& source = model.sources.Open(name);
      if (source.origin == Source::Origin::kDisk && !platform::IsSameFile(source.path, path)) {
        report.Error(
            "W0103", {&source},
            Cat(path, " is also imported as \"", name, "\"; rename one, or move it into a folder"));
      }
      wanted.push_back(name);
    }
  }
  ParseSchemas(wanted, model, report);
  return model;
}

Result<LoadedSchema> Load(Model model, Report& report) {
  ResolveModel(model, report);
  if (report.Failed()) return report.Finish();
  detail::DynamicTypes tables;
  Result<Schema> schema = BuildTables(model, tables);
  report.Add(schema);
  if (!schema) return report.Finish();
  return {LoadedSchema{std::move(model), std::move(tables), std::move(*schema)}, report.Finish()};
}

}  // namespace

Result<LoadedSchema> LoadSchemaFolders(const std::vector<std::string>& folders) {
  constexpr std::string_view kExtensions[] = {".proto"};
  const auto listings = platform::ListFolders(folders, kExtensions);
  Names listed;
  Report report;
  Model model = ParseFolders(folders, listings, listed, report);
  // A file that two paths lead to would clash with itself, unless it goes by its importers' name.
  Names imported = listed;
  for (const auto& [name, source] : model.sources.Schemas()) {
    if (source.origin != Source::Origin::kDisk) continue;
    const auto found = listed.find(platform::ResolvedPath(source.path));
    if (found != listed.end() && found->second != name) imported[found->first] = name;
  }
  if (imported == listed) return Load(std::move(model), report);
  Report second;
  return Load(ParseFolders(folders, listings, imported, second), second);
}

Result<LoadedSchema> LoadSchemaFiles(const std::vector<std::string>& roots,
                                     const std::vector<std::string>& names) {
  Report report;
  Model model{Sources(roots)};
  ParseSchemas(names, model, report);
  return Load(std::move(model), report);
}

}  // namespace warren::generator
