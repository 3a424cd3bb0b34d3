#pragma once

#include <span>
#include <string_view>

#include "warren/reflection.h"

namespace warren {

class World;

namespace detail {

struct SystemEntry;

/// The systems of one module. `DECLARE_SYSTEM` links them in before `main`, and nothing changes
/// the list afterwards. A module's sources find theirs as `WARREN_MODULE_SYSTEMS`.
struct SystemList {
  const SystemEntry* first = nullptr;
};

/// What a module's templates were compiled from, as absolute paths on the machine that built it.
/// Each member is the `TemplateOptions` member of that name. Warren's own modules record nothing.
struct TemplateSources {
  std::span<const std::string_view> template_folders = {};
  std::span<const std::string_view> dependency_folders = {};
  std::string_view defaults_file = {};
  std::span<const std::string_view> model_folders = {};
  /// Each is `EXT=COMMAND`, and runs in any folder. The last for an extension wins.
  std::span<const std::string_view> importers = {};
};

/// What `warren_add_module` generates.
struct ModuleInfo {
  std::string_view name = {};
  std::span<const ModuleInfo* const> dependencies = {};
  std::span<const FileInfo* const> files = {};
  /// The bytes of each `.vent` file.
  std::span<const std::string_view> templates = {};
  const SystemList* systems = nullptr;
  TemplateSources sources = {};
  /// For a `RELOADABLE` module: where the build puts its library, and the layouts of its types.
  std::string_view library = {};
  std::string_view layouts = {};
};

/// A world's modules: core first, and each after those that it depends on.
std::span<const ModuleInfo* const> ModulesOf(const World& world);

}  // namespace detail

/// A set of types, systems and templates, from `warren::modules::<name>()`. It lasts for ever.
class Module {
 public:
  explicit constexpr Module(const detail::ModuleInfo& info) : info_(&info) {}

  std::string_view Name() const { return info_->name; }
  const detail::ModuleInfo& Info() const { return *info_; }

 private:
  const detail::ModuleInfo* info_;
};

}  // namespace warren
