#include "generator/load/load_schema.h"

#include <algorithm>
#include <filesystem>
#include <set>

#include "generator/load/build_tables.h"
#include "generator/model/resolve.h"
#include "generator/model/strings.h"
#include "generator/protobuf/parse_schemas.h"

namespace warren::generator {
namespace {

namespace fs = std::filesystem;

/// A project's copy of one of these is read only where it is imported, since two copies clash.
bool IsOptionsFile(const fs::path& name) {
  return name.filename() == "nanopb.proto" || name.filename() == "usagipb.proto" ||
         name == "warren/options.proto" || name.generic_string().starts_with("google/protobuf/");
}

std::vector<fs::path> SchemasBelow(const std::string& folder, Report& report) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".proto" && !entry->is_directory(ignored)) {
      paths.push_back(entry->path());
    }
  }
  if (error) {
    report.Error("W0102", {},
                 Cat("cannot read the schema folder '", folder, "': ", error.message()));
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

Result<LoadedSchema> Load(Model model, const std::vector<std::string>& names, Report& report) {
  ParseSchemas(names, model, report);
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
  Model model{Sources(folders)};
  Report report;
  std::vector<std::string> names;
  for (const BuiltInFile& file : BuiltInFiles()) {
    if (!IsOptionsFile(file.name)) names.emplace_back(file.name);
  }
  std::set<fs::path> seen;
  for (const std::string& folder : folders) {
    for (const fs::path& path : SchemasBelow(folder, report)) {
      const std::string name = path.lexically_relative(folder).generic_string();
      std::error_code error;
      if (IsOptionsFile(name) || !seen.insert(fs::weakly_canonical(path, error)).second) continue;
      const Source& source = model.sources.Open(name);
      if (source.origin == Source::Origin::kDisk && !fs::equivalent(source.path, path, error)) {
        report.Error("W0103", {&source},
                     Cat(path.generic_string(), " is also imported as \"", name,
                         "\"; rename one, or move it into a folder"));
      }
      names.push_back(name);
    }
  }
  return Load(std::move(model), names, report);
}

Result<LoadedSchema> LoadSchemaFiles(const std::vector<std::string>& roots,
                                     const std::vector<std::string>& names) {
  Report report;
  return Load(Model(Sources(roots)), names, report);
}

}  // namespace warren::generator
