#pragma once

#include <memory>
#include <string>
#include <vector>

#include "warren/result.h"

namespace warren {

class World;
struct ModuleTemplates;

/// Where one module's files are, when they are not where the build had them. An empty member keeps
/// the build's value.
struct ModulePaths {
  std::string module = {};
  std::vector<std::string> template_folders = {};
  std::string defaults_file = {};
  std::vector<std::string> model_folders = {};
  /// The library of a `RELOADABLE` module.
  std::string library = {};
};

struct ReloadOptions {
  std::vector<ModulePaths> paths = {};
  /// How long files must stay unchanged before they are read. One that is missing, empty or still
  /// open for writing is given twenty times as long, since an editor may be about to finish it.
  double settle_seconds = 0.05;
};

/// What one poll did.
struct ReloadReport {
  /// The faults that it found, which the world's diagnostic handler has heard too.
  Status status = {};
  /// The templates that were added or replaced.
  std::vector<std::string> templates = {};
  /// The modules whose systems were replaced.
  std::vector<std::string> modules = {};
};

/// Keeps a world's templates, and the systems of its `RELOADABLE` modules, up to date with their
/// files. It starts no thread. The world must outlive it, and keeps what it has loaded. The
/// latest one is a service of the world, which is how tools find it.
class Reloader {
 public:
  explicit Reloader(World& world, const ReloadOptions& options = {});
  Reloader(const Reloader&) = delete;
  Reloader& operator=(const Reloader&) = delete;
  ~Reloader();

  /// Applies what has changed. Call it between frames. An edit at fault is reported once, and the
  /// templates or systems that it belongs to stay as they were.
  ReloadReport Poll();
  /// The errors that hold edits of templates back, until they are mended.
  const Status& Faults() const;

 private:
  friend std::vector<ModuleTemplates> TemplateSourcesOf(const World& world);

  struct State;
  std::unique_ptr<State> state_;
};

/// What the templates of the world's modules are compiled with, where their sources are there:
/// dependencies first, and with the paths of the world's reloader if it has one.
std::vector<ModuleTemplates> TemplateSourcesOf(const World& world);

}  // namespace warren
