#include "models/model_path.h"

#include <optional>

#include "models/gltf.h"
#include "text.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/platform/process.h"

namespace warren::authoring {
namespace {

using platform::Path;

constexpr std::size_t kMaxImporterOutput = std::size_t{16} << 20U;
constexpr std::string_view kLfsHeading = "version https://git-lfs";

/// `read` takes a glTF file, and the folder that its buffers may be in.
template <class Content, class Read>
Content Import(const std::string& command, const Path& model, const Read& read) {
  const Path temporary = platform::TemporaryFolder();
  const std::optional<std::string> folder =
      temporary.IsEmpty() ? std::nullopt
                          : platform::CreateUniqueFolder((temporary / "warren-import-").Text());
  if (!folder) return {.fault = "there is no temporary folder for its importer"};
  const std::string converted = *folder + "/model.glb";
  const std::string log = *folder + "/log";
  const std::string arguments[] = {platform::AbsolutePath(model).Text(), converted};
  Content content;
  // The command is the project's own setting. A template supplies only an argument.
  if (platform::RunCommand(command, arguments, log) && platform::Exists(converted)) {
    content = read(converted, *folder);
  } else {
    content.fault = Cat("the importer ", Quote(command), " did not convert it");
    const Result<std::string> output = platform::ReadFile(log, kMaxImporterOutput);
    if (output && !Trim(*output).empty()) {
      content.fault += ", and said " + Quote(Split(Trim(*output), "\n").back());
    }
  }
  platform::RemoveAll(*folder);
  return content;
}

template <class Content, class Read>
Content Load(const ModelPlace& place, const Read& read) {
  if (place.path.empty()) return {.fault = place.fault};
  if (platform::ReadFileStart(place.path, kLfsHeading.size()) == kLfsHeading) {
    return {.fault = "it is a Git LFS pointer, not the model itself; run 'git lfs pull'"};
  }
  return place.importer != nullptr ? Import<Content>(*place.importer, place.path, read)
                                   : read(place.path, place.folder);
}

}  // namespace

ModelPlace FindModel(const std::string& name, const TemplateOptions& options) {
  const Path relative = Path(name).Normal();
  const std::string extension = Lowercase(relative.Extension());
  ModelPlace place;
  for (const auto& [handled, command] : options.importers) {
    if (Lowercase(handled.starts_with('.') ? handled : "." + handled) == extension) {
      place.importer = &command;
    }
  }
  if (place.importer == nullptr && extension != ".gltf" && extension != ".glb") return {};
  if (relative.HasRoot() || relative.LeadsUp()) {
    return {.fault = "it is outside the model path; name it from a model folder down"};
  }
  for (const std::string& folder : options.model_folders) {
    place.path = (folder / relative).Text();
    place.folder = folder;
    if (platform::Exists(place.path)) return place;
  }
  return {.fault =
              "it is not on the model path; check the name, or add its folder with --models "
              "(MODELS in CMake)"};
}

Skeleton LoadSkeleton(const ModelPlace& place) {
  return Load<Skeleton>(place, [](const std::string& path, const std::string& /*folder*/) {
    return ReadGltfSkeleton(path);
  });
}

Geometry LoadGeometry(const ModelPlace& place) {
  if (place.path.empty() && place.fault.empty()) {
    return {.fault =
                "it is not glTF; export it as that, or name a converter with --importer "
                "(IMPORTERS in CMake)"};
  }
  return Load<Geometry>(place, ReadGltfGeometry);
}

}  // namespace warren::authoring
