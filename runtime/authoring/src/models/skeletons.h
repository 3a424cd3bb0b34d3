#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "ledger.h"
#include "models/model_path.h"
#include "warren/platform/file_stamp.h"

namespace warren::authoring {

/// Keeps each model's skeleton and geometry, or their faults, until the model or its importer
/// changes.
class Skeletons {
 public:
  explicit Skeletons(const TemplateOptions& options) : options_(options) {}

  Skeleton Of(const std::string& name, Ledger& ledger);
  /// It lasts until the next call.
  const Geometry& GeometryOf(const std::string& name, Ledger& ledger);

  /// Forgets the models that a change to these files or model folders has put out of date.
  void Follow(const std::set<std::string>& paths);
  /// The topics of the models that have been found out of date since the last call.
  std::set<std::string> TakeChanges();

 private:
  /// By path: a model, and the buffers that its importer may read.
  using Stamps = std::map<std::string, platform::FileStamp>;
  struct Model {
    ModelPlace place;
    Stamps stamps;
    /// These two are read when they are first wanted.
    std::optional<Skeleton> skeleton;
    std::optional<Geometry> geometry;
  };
  /// A name, after its file's stem, so that a changed file finds the models that it may belong to.
  using Key = std::pair<std::string, std::string>;
  using Models = std::map<Key, Model>;

  static Stamps StampsOf(const ModelPlace& place);
  Model& Find(const std::string& name, Ledger& ledger);
  /// `paths` have changed, even if too quickly for their stamps to show it.
  bool IsCurrent(const Models::value_type& model, const std::set<std::string>& paths) const;
  Models::iterator Forget(Models::iterator model);
  void FollowImporters(const std::set<std::string>& paths);

  const TemplateOptions& options_;
  Models models_;
  /// By command, for the importers that have run.
  std::map<std::string, std::set<std::string>> importer_files_;
  /// Whether a model may have buffers that are not named after it.
  bool imports_gltf_ = false;
  /// The files that any geometry has been read from, apart from the models.
  std::set<std::string> buffers_;
  std::set<std::string> changes_;
};

}  // namespace warren::authoring
