#pragma once

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "warren/module.h"
#include "warren/template.h"

namespace warren::reload {

/// A module lists its indirect dependencies too.
bool DependsOn(const detail::ModuleInfo& module, const detail::ModuleInfo& other);

/// Which module's template has each name, by the world's rule, and how that differs from what the
/// world has. The cost follows the names that differ.
class TemplateClaims {
 public:
  using Shared = std::shared_ptr<const Template>;
  /// What the world has, by name, for those that may differ. Null for one that is new.
  using Backlog = std::map<std::string, Shared>;
  struct Difference {
    /// By name, and without the aliases that others shadow.
    std::vector<Template> changed;
    /// The names and aliases that no template has any more.
    std::vector<std::string> gone;
  };

  /// Starts with the templates that the module was built with. Add dependencies first.
  /// Returns the module's number.
  std::size_t AddModule(const detail::ModuleInfo& module);

  /// Remove what has gone before putting in what has come.
  void Remove(std::size_t module, const std::string& name);
  void Put(std::size_t module, Template compiled);

  /// An error for each name that two unrelated modules have.
  Status Clashes() const;
  Difference Compare() const;
  /// Notes that the world has the difference. `Reopen` undoes that.
  Backlog Close();
  void Reopen(Backlog backlog) { backlog_ = std::move(backlog); }

 private:
  struct Claimant {
    const detail::ModuleInfo* module;
    /// By name and by alias.
    std::map<std::string, Shared> templates = {};
  };

  /// Null if no module has the name.
  Shared Resolve(const std::string& name) const;
  Status ClashesOver(const std::string& name) const;

  std::vector<Claimant> claimants_;
  Backlog backlog_;
};

}  // namespace warren::reload
