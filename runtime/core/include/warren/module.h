#pragma once

#include <span>
#include <string_view>

#include "warren/detail/compiler.h"
#include "warren/reflection.h"

namespace warren {

class Module;
class World;

namespace detail {

struct ExtensionEntry;
struct SystemEntry;

/// Runs a function before `main`. Each is declared with `WARREN_GNU(init_priority(101))`, so that
/// it runs before a global `World` is made, wherever its library is on the link line.
struct AtStartup {
  explicit AtStartup(void (*run)()) { run(); }
};

/// The systems and extensions of one module. `DECLARE_SYSTEM` links them in before `main`, and
/// nothing changes the list afterwards. A module's sources find theirs as `WARREN_MODULE_SYSTEMS`.
struct SystemList {
  const SystemEntry* first = nullptr;
  const ExtensionEntry* extensions = nullptr;
};

/// What a module's templates were compiled from, as absolute paths on the machine that built it.
/// Each member is the `TemplateOptions` member of that name. Warren's own modules record nothing.
struct TemplateSources {
  std::span<const std::string_view> template_folders = {};
  std::span<const std::string_view> dependency_folders = {};
  std::string_view defaults_file = {};
  std::span<const std::string_view> dependency_defaults = {};
  std::span<const std::string_view> model_folders = {};
  /// Each is `EXT=COMMAND`, and runs in any folder. The last for an extension wins.
  std::span<const std::string_view> importers = {};
  /// Each is `NAME=N`.
  std::span<const std::string_view> limits = {};
};

/// A file from a module's `SCRIPTS` folders, named by its path below them.
struct EmbeddedScript {
  std::string_view name = {};
  std::string_view text = {};
};

/// What `warren_add_module` generates.
struct ModuleInfo {
  std::string_view name = {};
  std::span<const ModuleInfo* const> dependencies = {};
  std::span<const FileInfo* const> files = {};
  /// The bytes of each `.vent` file.
  std::span<const std::string_view> templates = {};
  std::span<const EmbeddedScript> scripts = {};
  const SystemList* systems = nullptr;
  TemplateSources sources = {};
  /// Where `scripts` came from, likewise.
  std::span<const std::string_view> script_folders = {};
  /// For a `RELOADABLE` module: where the build puts its library, and the layouts of its types.
  std::string_view library = {};
  std::string_view layouts = {};
  /// Set before `main` by an object file that, like those of systems, nothing refers to. It is null
  /// for a module that is not checked.
  const bool* linked = nullptr;
};

inline const ModuleInfo& InfoOf(Module module);

/// A world's modules: core first, and each after those that it depends on.
std::span<const ModuleInfo* const> ModulesOf(const World& world);

}  // namespace detail

/// A set of types, systems and templates, from `warren::modules::<name>()`. It lasts for ever.
class Module {
 public:
  explicit constexpr Module(const detail::ModuleInfo& info) : info_(&info) {}

  std::string_view Name() const { return info_->name; }

 private:
  friend const detail::ModuleInfo& detail::InfoOf(Module module);

  const detail::ModuleInfo* info_;
};

inline const detail::ModuleInfo& detail::InfoOf(Module module) { return *module.info_; }

}  // namespace warren
