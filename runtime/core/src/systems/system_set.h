#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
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
  /// What `SetEnabled` and `Replace` have done, by name, so that it outlasts a library that lacks
  /// the system.
  struct Choices {
    friend bool operator==(const Choices&, const Choices&) = default;

    std::set<std::string> disabled;
    std::map<std::string, std::string> stands_in_for;
  };
  /// It holds no pointer into the world.
  struct Copy {
    struct Filtered {
      /// The system's code, which is never unloaded.
      const SystemEntry* entry = nullptr;
      std::array<ChangeFilter::Backlog, kPhaseCount> backlogs;
    };
    Choices choices;
    std::vector<Filtered> filtered;
  };

  explicit SystemSet(TermSources sources) : sources_(sources) {}

  /// Systems at fault are left out.
  void Load(std::span<const ModuleInfo* const> modules, Status& faults);
  /// Gives a module other systems, which take over by name what `SetEnabled` and `Replace` did.
  /// Fails, changing nothing, on any fault that the present systems do not have too.
  Status Swap(const ModuleInfo& module, const SystemList& list);

  /// Calls the `OnWorldStart` of each system that has not had that call under its name.
  void Start();

  /// Disabled ones too.
  std::span<SystemInstance* const> InOrder() const { return in_order_; }
  /// Rises when systems are enabled, disabled, reordered or swapped.
  std::size_t Version() const { return version_; }

  /// Whatever `Isolate` has done.
  bool IsEnabled(const SystemInstance& system) const {
    return !choices_.disabled.contains(system.name);
  }
  Status SetEnabled(std::string_view name, bool enabled);
  Status Replace(std::string_view name, std::string_view replacement);
  void SetRules(std::function<SystemRule(const SystemTraits&)> decide);
  /// Enables only that system, until it is called with null. It makes no choice.
  void Isolate(const SystemInstance* alone);
  /// Called before systems or their handlers are.
  void RefreshFollowed() {
    if (journal_version_ != sources_.storage.GetJournal().Version()) FindFollowed();
  }

  const Choices& Chosen() const { return choices_; }
  void Choose(const Choices& choices);
  void Capture(Copy& copy) const;
  void Restore(const Copy& copy);

  std::vector<Ambiguity> Ambiguities(const ComponentRegistry& components) const;

 private:
  using Lists = std::vector<std::pair<const ModuleInfo*, const SystemList*>>;
  using Instances = std::vector<std::shared_ptr<SystemInstance>>;

  /// Sorted by name. Those that this set has already are shared with it.
  Instances Instantiate(const Lists& lists, Status& faults) const;
  /// Puts the systems in `order_`, with each replacement in the place that it was given.
  void Arrange();
  void Enable(SystemInstance& system, bool enabled);
  void FindFollowed();

  TermSources sources_;
  std::size_t version_ = 0;
  std::size_t journal_version_ = 0;
  Lists lists_;
  /// Sorted by name.
  Instances systems_;
  /// Those that were swapped out. Commands that are still queued point to their names.
  Instances retired_;
  /// The messages of the faults that the systems have.
  std::set<std::string> faults_;
  Choices choices_;
  std::function<SystemRule(const SystemTraits&)> decide_;
  std::set<std::string> started_;
  std::optional<SystemOrder> order_;
  std::vector<SystemInstance*> in_order_;
  /// For each place in the order, whose rules hold there: a replacement takes over those of the
  /// system that it replaces.
  std::vector<std::size_t> rules_of_;
};

}  // namespace warren::detail
