#include "models/model_path.h"

#include <cstdlib>
#include <filesystem>
#include <random>

#include "models/gltf.h"
#include "text.h"
#include "warren/detail/files.h"
#include "warren/template_inputs.h"

namespace warren::authoring {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMaxImporterOutput = std::size_t{16} << 20U;

std::string ShellQuote(const fs::path& path) {
  std::string quoted = "'";
  for (const char c : path.string()) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

Skeleton Import(const std::string& command, const fs::path& model) {
  std::error_code error;
  std::random_device random;
  const fs::path folder =
      fs::temp_directory_path(error) / Cat("warren-import-", random(), "-", random());
  if (error || !fs::create_directory(folder, error)) {
    return {.fault = "there is no temporary folder for its importer: " + error.message()};
  }
  const fs::path converted = folder / "model.glb";
  const fs::path log = folder / "log";
  // Nobody sees a question that it asks, so it must not wait for an answer.
  const std::string line = Cat("( ", command, " ", ShellQuote(fs::absolute(model, error)), " ",
                               ShellQuote(converted), " ) </dev/null >", ShellQuote(log), " 2>&1");
  Skeleton skeleton;
  // The command is the project's own setting. A template supplies only the quoted path.
  if (std::system(line.c_str()) == 0 && fs::exists(converted, error)) {  // NOLINT(cert-env33-c)
    skeleton = ReadGltfSkeleton(converted.string());
  } else {
    skeleton.fault = Cat("the importer ", Quote(command), " did not convert it");
    const Result<std::string> output = detail::ReadFile(log.string(), kMaxImporterOutput);
    if (output && !Trim(*output).empty()) {
      skeleton.fault += ", and said " + Quote(Split(Trim(*output), "\n").back());
    }
  }
  fs::remove_all(folder, error);
  return skeleton;
}

}  // namespace

Skeleton LoadSkeleton(const std::string& name, const TemplateOptions& options,
                      std::set<std::string>& files_read) {
  const fs::path relative = fs::path(name).lexically_normal();
  const std::string extension = Lowercase(relative.extension().string());
  const std::string* importer = nullptr;
  for (const auto& [handled, command] : options.importers) {
    if (Lowercase(handled.starts_with('.') ? handled : "." + handled) == extension) {
      importer = &command;
    }
  }
  if (importer == nullptr && extension != ".gltf" && extension != ".glb") return {};
  if (relative.has_root_path() || *relative.begin() == "..") {
    return {.fault = "it is outside the model path; name it from a model folder down"};
  }
  for (const std::string& folder : options.model_folders) {
    const fs::path path = folder / relative;
    if (std::error_code error; !fs::exists(path, error)) continue;
    files_read.insert(path.generic_string());
    if (importer == nullptr) return ReadGltfSkeleton(path.string());
    files_read.merge(FilesOfImporter(*importer));
    return Import(*importer, path);
  }
  return {.fault =
              "it is not on the model path; check the name, or add its folder with --models "
              "(MODELS in CMake)"};
}

}  // namespace warren::authoring
