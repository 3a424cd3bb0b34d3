#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "file_watcher.h"
#include "template_claims.h"
#include "warren/incremental_compiler.h"
#include "warren/module.h"
#include "warren/reload.h"

namespace warren::reload {

/// What a module's templates are compiled with. It is empty if the module has no folders or is an
/// installed copy, and fails if its folders are gone.
Result<std::optional<ModuleTemplates>> FindTemplates(const World& world,
                                                     const detail::ModuleInfo& module,
                                                     const ReloadOptions& options);

/// Follows the templates of all of a world's modules.
class TemplateReloader {
 public:
  /// The paths in `options` are absolute. Adds a warning for each module whose folders are gone.
  TemplateReloader(const World& world, const ReloadOptions& options, Status& warnings);

  void Poll(World& world, ReloadReport& report);
  const Status& Faults() const { return errors_; }

 private:
  /// One module whose templates are followed.
  struct Source {
    /// Its number in `claims_`.
    std::size_t module;
    IncrementalCompiler compiler;
  };
  using Paths = std::set<std::string>;

  /// Called before compiling, because an edited script may have gained a file to import. Returns
  /// the importers' files that have changed.
  Paths WatchImporters();
  /// Called after compiling. Has the next poll compile again if an importer was edited meanwhile.
  void ConfirmImporters();
  /// Brings `claims_` up to date. False if files changed meanwhile.
  bool Compile();
  /// Every error, and the warnings that have not been told yet.
  Status TakeFaults();
  void Apply(World& world, ReloadReport& report);

  std::vector<Source> sources_;
  TemplateClaims claims_;
  Status errors_;
  /// The files whose faults may have changed since there was last no error.
  Paths checked_;
  /// By file, the messages that have been told. Nothing before the first compilation.
  std::optional<std::map<std::string, std::set<std::string>>> warnings_;
  std::optional<FileWatcher> watcher_;
  double settle_seconds_;
  std::set<std::string> importer_commands_;
  /// The files that importers name. They have their own watcher, since importers may write them.
  Paths importer_files_;
  std::unique_ptr<FileWatcher> importers_;
  bool importers_changed_ = false;
};

}  // namespace warren::reload
