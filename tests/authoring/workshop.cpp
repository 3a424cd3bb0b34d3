#include "authoring/workshop.h"

#include <cstdlib>
#include <fstream>
#include <random>

#include "generator/load/load_schema.h"

namespace warren::test {

std::string AuthoringData(std::string_view relative) {
  return WARREN_SOURCE_DIR "/tests/authoring/" + std::string(relative);
}

std::string CorpusPath(std::string_view relative) {
  const char* shared = std::getenv("WARREN_SHARED_DIR");
  const std::filesystem::path root = shared != nullptr ? shared : WARREN_SOURCE_DIR "/../shared";
  const std::filesystem::path path = root / "corpus" / relative;
  return std::filesystem::exists(path) ? path.string() : "";
}

const Schema& GarageSchema() {
  static const generator::LoadedSchema kLoaded =
      *generator::LoadSchemaFolders({AuthoringData("proto")});
  return kLoaded.schema;
}

Workshop::Workshop() {
  std::random_device random;
  do {
    root_ = std::filesystem::temp_directory_path() / ("warren's test " + std::to_string(random()));
  } while (!std::filesystem::create_directory(root_));
  options.template_folders = {Path("@templates")};
  options.dependency_folders = {Path("@dependency")};
  options.model_folders = {Path("@models"), AuthoringData("models")};
  std::filesystem::create_directory(Path("@templates"));
  std::filesystem::create_directory(Path("@dependency"));
}

Workshop::~Workshop() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string Workshop::Path(std::string_view name) const {
  return (name.starts_with('@') ? root_ / name.substr(1) : root_ / "templates" / name)
      .generic_string();
}

std::string Workshop::Write(std::string_view name, std::string_view bytes) {
  std::string path = Path(name);
  std::filesystem::create_directories(std::filesystem::path(path).parent_path());
  std::ofstream(path, std::ios::binary) << bytes;
  if (name == "@defaults.yml") options.defaults_file = path;
  return path;
}

Compilation Workshop::Compile(std::string_view name) const {
  return CompileTemplates(GarageSchema(), options, {Path(name)});
}

}  // namespace warren::test
