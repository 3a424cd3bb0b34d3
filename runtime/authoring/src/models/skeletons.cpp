#include "models/skeletons.h"

#include <algorithm>
#include <utility>

#include "warren/platform/file_system.h"
#include "warren/platform/folders.h"
#include "warren/template_inputs.h"

namespace warren::authoring {
namespace {

constexpr std::string_view kBuffer = ".bin";

std::string StemOf(const std::string& path) { return Lowercase(platform::Path(path).Stem()); }

bool IsImportedGltf(const ModelPlace& place) {
  return place.importer != nullptr && platform::HasExtension(place.path, ".gltf");
}

}  // namespace

Skeletons::Stamps Skeletons::StampsOf(const ModelPlace& place) {
  Stamps stamps;
  const auto add = [&](const platform::Path& path) {
    stamps[path.Text()] = platform::FileStamp::Of(path.Text());
  };
  if (!place.path.empty()) add(place.path);
  const platform::Path model = place.path;
  if (place.importer != nullptr) add(model.Parent() / Cat(model.Stem(), kBuffer));
  if (!IsImportedGltf(place)) return stamps;
  for (const auto& path : platform::EntriesOf(model.Parent()).paths) {
    if (platform::HasExtension(path.Text(), kBuffer)) add(path);
  }
  return stamps;
}

bool Skeletons::IsCurrent(const Models::value_type& model,
                          const std::set<std::string>& paths) const {
  const Stamps& stamps = model.second.stamps;
  if (const std::optional<Geometry>& geometry = model.second.geometry) {
    for (const auto& [path, stamp] : geometry->buffers) {
      if (paths.contains(path) || platform::FileStamp::Of(path) != stamp) return false;
    }
  }
  return std::none_of(stamps.begin(), stamps.end(),
                      [&](const auto& each) { return paths.contains(each.first); }) &&
         StampsOf(FindModel(model.first.second, options_)) == stamps;
}

Skeletons::Models::iterator Skeletons::Forget(Models::iterator model) {
  changes_.insert(topic::Model(model->first.second));
  return models_.erase(model);
}

Skeletons::Model& Skeletons::Find(const std::string& name, Ledger& ledger) {
  const Key key = {StemOf(name), name};
  if (const auto kept = models_.find(key); kept != models_.end() && !IsCurrent(*kept, {})) {
    Forget(kept);
  }
  const auto [entry, added] = models_.try_emplace(key);
  Model& model = entry->second;
  if (added) model.place = FindModel(name, options_);
  if (!model.place.path.empty()) ledger.Read(model.place.path);
  if (const std::string* command = model.place.importer) {
    if (!importer_files_.contains(*command)) importer_files_[*command] = FilesOfImporter(*command);
    for (const std::string& path : importer_files_[*command]) ledger.Read(path);
  }
  if (added) {
    imports_gltf_ = imports_gltf_ || IsImportedGltf(model.place);
    model.stamps = StampsOf(model.place);  // First, so that an edit meanwhile is not missed.
  }
  return model;
}

Skeleton Skeletons::Of(const std::string& name, Ledger& ledger) {
  Model& model = Find(name, ledger);
  if (!model.skeleton) model.skeleton = LoadSkeleton(model.place);
  return *model.skeleton;
}

const Geometry& Skeletons::GeometryOf(const std::string& name, Ledger& ledger) {
  Model& model = Find(name, ledger);
  if (!model.geometry) model.geometry = LoadGeometry(model.place);
  // What an importer wrote is gone.
  if (model.place.importer != nullptr) model.geometry->buffers.clear();
  for (const auto& [path, stamp] : model.geometry->buffers) {
    if (platform::Exists(path)) ledger.Read(path);
    buffers_.insert(path);
  }
  return *model.geometry;
}

void Skeletons::FollowImporters(const std::set<std::string>& paths) {
  const auto is_named = [&](const std::string& path) { return paths.contains(path); };
  for (auto& [command, files] : importer_files_) {
    const std::set<std::string> before = std::exchange(files, FilesOfImporter(command));
    if (files == before && std::none_of(files.begin(), files.end(), is_named)) continue;
    for (auto model = models_.begin(); model != models_.end();) {
      const std::string* own = model->second.place.importer;
      model = own != nullptr && *own == command ? Forget(model) : std::next(model);
    }
  }
}

void Skeletons::Follow(const std::set<std::string>& paths) {
  FollowImporters(paths);
  const auto check = [&](Models::iterator model) {
    return IsCurrent(*model, paths) ? std::next(model) : Forget(model);
  };
  const std::vector<std::string>& folders = options_.model_folders;
  const auto reaches_any = [&](const std::string& path) {
    return std::count(folders.begin(), folders.end(), path) != 0 || buffers_.contains(path) ||
           (imports_gltf_ && platform::HasExtension(path, kBuffer));
  };
  if (std::any_of(paths.begin(), paths.end(), reaches_any)) {
    for (auto model = models_.begin(); model != models_.end();) model = check(model);
    return;
  }
  std::set<std::string> stems;
  for (const std::string& path : paths) stems.insert(StemOf(path));
  for (const std::string& stem : stems) {
    auto model = models_.lower_bound({stem, {}});
    while (model != models_.end() && model->first.first == stem) model = check(model);
  }
}

std::set<std::string> Skeletons::TakeChanges() { return std::exchange(changes_, {}); }

}  // namespace warren::authoring
