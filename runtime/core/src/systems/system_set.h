#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "systems/system_instance.h"
#include "systems/system_order.h"
#include "warren/module.h"
#include "warren/system_report.h"

namespace warren::detail {

/// The index of the one system that answers to `name`.
Result<std::size_t> FindSystem(std::span<SystemInstance* const> systems, std::string_view name);

/// A world's systems, in the order in which they run.
class SystemSet {
 public:
  /// Systems at fault are left out.
  void Load(WorldState& world, std::span<const ModuleInfo* const> modules, Status& faults);

  /// Disabled ones too.
  std::span<SystemInstance* const> InOrder() const { return in_order_; }
  void Consider(Table& table) const;

  Status SetEnabled(std::string_view name, bool enabled);
  Status Replace(std::string_view name, std::string_view replacement);
  /// Called when a component gains or loses its `on_change` observers.
  void UpdateWatchedOutputs() const;

  std::vector<Ambiguity> Ambiguities(const ComponentRegistry& components) const;

 private:
  /// Sorted by name.
  std::vector<std::unique_ptr<SystemInstance>> systems_;
  std::optional<SystemOrder> order_;
  std::vector<SystemInstance*> in_order_;
  /// For each place in the order, whose rules hold there: a replacement takes over those of the
  /// system that it replaces.
  std::vector<std::size_t> rules_of_;
};

/// Why each system does or does not run on a living entity.
std::vector<SystemVerdict> Explain(const SystemSet& systems, EntityIndex entity);

}  // namespace warren::detail
