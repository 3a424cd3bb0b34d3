#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "file_watcher.h"
#include "warren/authoring.h"
#include "warren/module.h"
#include "warren/reload.h"

namespace warren::reload {

/// Follows the templates of all of a world's modules.
class TemplateReloader {
 public:
  /// The paths in `options` are absolute. Adds a warning for each module whose folders are gone.
  TemplateReloader(const World& world, const ReloadOptions& options, Status& warnings);

  void Poll(World& world, ReloadReport& report);

 private:
  /// One module that has templates.
  struct Source {
    const detail::ModuleInfo* module;
    /// The world's tables, without those that the module could not see when it was built.
    Schema schema;
    /// Nothing when its templates stay as they were built.
    std::optional<TemplateOptions> options;
  };
  /// What a name means.
  struct Claim {
    const detail::ModuleInfo* module;
    const Template* compiled;
  };
  using Templates = std::vector<std::vector<Template>>;
  using Claims = std::map<std::string_view, Claim>;

  /// Which of the sources' templates has each name, by the world's rule for modules.
  Claims Resolve(const Templates& templates, Status& faults) const;
  /// Called before compiling, because an edited script may have gained a file to import.
  void WatchImporters();
  /// Called after compiling. Has the next poll compile again if an importer was edited meanwhile.
  void ConfirmImporters();
  /// Errors, and the warnings that the last compilation did not have.
  Status WithoutOldWarnings(const Status& faults);

  std::vector<Source> sources_;
  /// For each source, what the world has.
  Templates loaded_;
  std::optional<std::set<std::string>> warnings_;
  std::optional<FileWatcher> watcher_;
  double settle_seconds_;
  /// The files that importers name. They have their own watcher, since importers may write them.
  std::set<std::string> importer_files_;
  std::optional<FileWatcher> importers_;
  bool importers_changed_ = false;
};

}  // namespace warren::reload
