#pragma once

#include <span>
#include <string_view>

#include "warren/reflection.h"

namespace warren {

namespace detail {

struct SystemEntry;

/// The systems of one module. `DECLARE_SYSTEM` links them in before `main`, and nothing changes
/// the list afterwards. A module's sources find theirs as `WARREN_MODULE_SYSTEMS`.
struct SystemList {
  const SystemEntry* first = nullptr;
};

/// What `warren_add_module` generates.
struct ModuleInfo {
  std::string_view name = {};
  std::span<const ModuleInfo* const> dependencies = {};
  std::span<const FileInfo* const> files = {};
  /// The bytes of each `.vent` file.
  std::span<const std::string_view> templates = {};
  const SystemList* systems = nullptr;
};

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
