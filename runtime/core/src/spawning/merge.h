#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lifecycle/editor.h"
#include "spawning/patch_targets.h"
#include "warren/template.h"

namespace warren::detail {

/// Applies a patch to live entities in two steps, so that a patch which fails changes nothing.
class StagedPatch {
 public:
  enum class Target : std::uint8_t {
    kLive,
    /// No hook has run for the subtree, and none runs here. The patch may not reach outside it.
    kBeingSpawned,
  };

  StagedPatch(Editor& editor, Names& names, const Patch& patch, Entity entity, Target target)
      : editor_(editor),
        patch_(patch),
        entity_(entity),
        target_(target),
        targets_(editor, names, patch) {}

  /// Finds every target and computes every value, changing nothing.
  Status Stage(std::span<const std::string> type_names);
  /// Returns what awaits its hooks, until the next change to the world.
  std::span<const Arrival> Commit();
  void QueueEvents() const;

 private:
  struct ComponentEdit {
    const ComponentStore* store;
    /// Whether the entity's present component goes, to be replaced by `values` if there are any.
    bool drops_old = false;
    std::vector<Value> values = {};
  };
  struct EntityEdit {
    Entity entity;
    bool destroyed = false;
    std::vector<ComponentEdit> components = {};
  };

  Status StageBinding(std::size_t index);
  Status StageComponent(std::size_t binding, const ComponentPatch& patch, EntityEdit& edit);
  Status ApplyValue(std::size_t binding, const ValuePatch& patch, Value& value) const;
  Status CheckReach(const PatchTargets::Binding& binding) const;
  void CommitRemovals();
  void CommitValues(EntityEdit& edit, std::vector<Arrival>& arrivals);

  Editor& editor_;
  const Patch& patch_;
  Entity entity_;
  Target target_;
  PatchTargets targets_;
  std::vector<EntityEdit> edits_;
  std::unordered_map<Entity, std::size_t> edit_of_;
  std::vector<std::pair<Entity, Value>> events_;
};

/// Applies a template to a living entity, with its hooks and events.
Status Merge(Editor& editor, Names& names, const Template& source, Entity entity);

}  // namespace warren::detail
