#include "tools/warren/manifest.h"

#include <google/protobuf/text_format.h>

#include <algorithm>
#include <functional>
#include <map>

#include "generator/protobuf/text_error.h"
#include "warren/detail/words.h"
#include "warren/errors.h"
#include "warren/formats/manifest.pb.h"
#include "warren/platform/file_stamp.h"
#include "warren/platform/file_system.h"
#include "warren/platform/files.h"
#include "warren/platform/folders.h"

namespace warren::command {
namespace {

using detail::ManifestSystem;
using formats::SystemManifest;
using platform::FileStamp;
using platform::Path;

constexpr std::size_t kMaxManifestBytes = std::size_t{16} << 20U;
constexpr int kMaxManifestNesting = 8;

static_assert(static_cast<int>(detail::Source::kChildren) == SystemManifest::FROM_CHILDREN &&
              static_cast<int>(ManifestSystem::Scope::kWorld) == SystemManifest::WORLD);

Diagnostic NotAManifest(std::string_view why, SourceLocation location) {
  return At(std::move(location),
            Error("W0821", "this is not a system manifest: ", why, "; build it again"));
}

Result<ManifestSystem> ReadSystem(const SystemManifest::System& record, const std::string& path) {
  ManifestSystem system = {record.name(), static_cast<ManifestSystem::Scope>(record.scope())};
  bool whole = !system.name.empty() &&
               static_cast<std::size_t>(record.condition_size()) <= detail::kMaxTerms;
  for (const SystemManifest::Condition& condition : record.condition()) {
    const bool takes_marker = condition.lookup() == SystemManifest::FROM_PARENT_WITH ||
                              condition.lookup() == SystemManifest::FROM_UNDER_COMP_INC;
    whole = whole && !condition.component().empty() && takes_marker != condition.marker().empty();
    system.conditions.push_back({condition.component(), condition.marker(),
                                 static_cast<detail::Source>(condition.lookup()),
                                 condition.excluded(), condition.changed()});
  }
  system.linked_conditions = {record.linked_condition().begin(), record.linked_condition().end()};
  if (whole) return system;
  return NotAManifest(Cat("the system '", system.name, "' is malformed"), {.file = path});
}

}  // namespace

Result<std::vector<ManifestSystem>> ReadManifest(const std::string& path) {
  const Result<std::string> text = platform::ReadFile(path, kMaxManifestBytes);
  if (!text) return Status(text);
  SystemManifest manifest;
  generator::FirstTextError error;
  google::protobuf::TextFormat::Parser parser;
  parser.SetRecursionLimit(kMaxManifestNesting);
  parser.RecordErrorsTo(&error);
  const bool parsed = parser.ParseFromString(*text, &manifest);
  const bool ours = manifest.magic() == detail::kManifestMagic;
  if (ours && (manifest.version() == 0 || manifest.version() > detail::kManifestVersion)) {
    return NotAManifest(Cat("it is of version ", manifest.version(),
                            ", and this Warren reads 1 to ", detail::kManifestVersion),
                        {.file = path});
  }
  if (!parsed || !ours) {
    return NotAManifest(parsed ? "it has the wrong magic" : error.text,
                        {path, static_cast<std::uint32_t>(error.line + 1),
                         static_cast<std::uint32_t>(error.column + 1)});
  }
  std::vector<ManifestSystem> systems;
  for (const SystemManifest::System& record : manifest.system()) {
    Result<ManifestSystem> system = ReadSystem(record, path);
    if (!system) return Status(system);
    systems.push_back(std::move(*system));
  }
  return systems;
}

Result<std::string> FindManifest(const std::string& folder,
                                 const std::vector<std::string>& modules) {
  std::map<std::string, Path> newest;
  constexpr std::string_view kExtensions[] = {".systems"};
  const auto listings = platform::ListFolders({&folder, 1}, kExtensions);
  for (const platform::FolderListing::File& file : listings.front().files) {
    const Path path = file.path;
    const auto wrote_it = [&](std::string name) {
      // As CMake makes an identifier of it.
      std::replace_if(name.begin(), name.end(), std::not_fn(detail::IsWordCharacter), '_');
      return path.Stem() == name || path.Stem() == "_" + name;
    };
    if (!modules.empty() && std::none_of(modules.begin(), modules.end(), wrote_it)) continue;
    Path& best = newest.try_emplace(path.Stem(), path).first->second;
    if (FileStamp::Of(file.path).modified > FileStamp::Of(best.Text()).modified) best = path;
  }
  if (newest.size() == 1) return newest.begin()->second.Text();
  std::string found;
  for (const auto& [module, path] : newest) found += Cat(found.empty() ? "" : ", ", path.Text());
  if (!newest.empty()) return Error("W0820", "choose a system manifest with --manifest: ", found);
  return Error("W0820", "there is no system manifest below ", folder,
               "/; call warren_add_manifest in "
               "CMake and build, or give --manifest");
}

}  // namespace warren::command
