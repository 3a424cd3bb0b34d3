#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "lifecycle/editor.h"
#include "spawning/node_match.h"
#include "spawning/template_library.h"
#include "warren/detail/prefab.h"

namespace warren::detail {

/// Carries the difference between two versions of a template to the entities spawned from it.
class Rebase {
 public:
  enum class Occasion : std::uint8_t {
    /// Hooks run for what goes, `state` fields stay, and new entities get their events.
    kReload,
    /// No hook has run yet, and none runs here. What the template has dropped stays if it changed.
    kLoad,
  };

  /// An entity of a spawn, and the number of its node in the old version.
  struct Member {
    EntityIndex entity;
    std::uint32_t number;
  };
  /// Entities, and components of theirs or null, in which play has made changes that the world
  /// cannot see. Such a component is neither dropped nor added.
  using Spared = std::set<std::pair<EntityIndex, const TypeInfo*>>;

  /// Both have nodes, and outlive this. `after` has its keys by the time of `Apply`.
  Rebase(Editor& editor, const TemplateLibrary& templates, const Prefab& before,
         const Prefab& after, const NodeMatch& match, Occasion occasion);

  const Prefab& Before() const { return before_; }
  bool ChangesAnything() const {
    return !edits_.empty() || !dropped_.empty() || !reordered_.empty() || added_ != 0 ||
           any_moved_ || !adopted_.empty();
  }
  /// The most entities that one `Apply` creates.
  std::size_t AddedCount() const { return added_; }

  /// Has an entity stand for a node of the new version, in a spawn that has none for it.
  void Adopt(std::uint32_t spawn, std::uint32_t number, Entity entity) {
    adopted_.push_back({spawn, number, entity});
  }

  /// Updates the entities of one spawn, and appends the hooks that are then due. A spawn that is
  /// only a `part` gains no top entities. A load keeps those that are `spared`, dropped or not.
  void Apply(std::span<const Member> members, std::vector<Arrival>& arrivals, bool part = false,
             const Spared* spared = nullptr);

 private:
  /// One component of a node that both versions have. Either part may be null.
  struct Edit {
    std::uint32_t number;
    const ComponentStore* store;
    const Prefab::Part* before;
    const Prefab::Part* after;
    /// For each old instance, the new one that it became, or `kUnpaired`.
    std::vector<std::size_t> successors = {};
    /// The new instances that no old one became.
    std::vector<std::size_t> added = {};
    /// For each new instance, where the current entity has it, or `kUnpaired`.
    std::vector<std::size_t> places = {};
  };

  struct Adopted {
    std::uint32_t spawn;
    std::uint32_t number;
    Entity entity;
  };

  void FindEdits(std::uint32_t old_number, std::uint32_t number);
  void AddEdit(std::uint32_t number, const Prefab::Part* before, const Prefab::Part* after);
  /// Whether it is of a component that no module keeps in the current spawn.
  bool Reaches(const Edit& edit) const;
  /// For these, the node number 0 stands for whatever is above the top nodes.
  bool IsReordered(std::uint32_t number) const;
  /// The current spawn's entities for the node's children, if `parent` still has them.
  std::vector<EntityIndex> StillUnder(std::uint32_t number, EntityIndex parent) const;
  /// A template's value, with the handles of the current spawn.
  Value Bound(const Value& value, std::span<const Entity> handles) const;
  /// As `Bound`, for the old version. Where it names an entity that play has destroyed, it takes
  /// the stale handle that `live` holds there.
  Value BoundLike(const Value& value, View live) const;
  bool IsUntouched(EntityIndex entity, ConstView live, ConstView spawned) const;
  bool IsUntouched(EntityIndex entity, const Prefab::Part& part) const;
  bool IsUntouched(EntityIndex entity, const Prefab::Node& node) const;

  void ReorderTops(EntityIndex parent);
  void Reorder(std::uint32_t number);
  /// The spawn's first top entity; or 0.
  EntityIndex FirstTop() const;
  /// The sibling that a new first top entity goes before.
  EntityIndex StartOfTops(EntityIndex parent) const;
  /// Whether a node that both versions have has another parent in the new one.
  bool HasMoved(std::uint32_t number) const;
  /// Whether its entity is where the old version had it, and can go under `parent`.
  bool CanFollowMove(std::uint32_t number, EntityIndex parent, EntityIndex top_parent) const;
  /// Whether the spawn has never had an entity for the node.
  bool IsNew(std::uint32_t number, std::uint32_t spawn) const;
  void CreateAndMove(std::uint32_t spawn, EntityIndex top_parent);
  void RemoveDropped();
  /// With a null `type`, whether any part of the entity is.
  bool IsSpared(EntityIndex entity, const TypeInfo* type) const;
  /// Whether a component that stays on the entity needs one that the template has dropped.
  bool IsStillNeeded(EntityIndex entity, const Edit& edit) const;
  /// These return whether they changed the entity. The first adds nothing; the second only adds.
  bool Follow(EntityIndex entity, Edit& edit);
  bool Extend(EntityIndex entity, Edit& edit, std::vector<Arrival>& arrivals);
  /// Gives the template's instances the template's order, and leaves play's where they are.
  bool SortInstances(EntityIndex entity, const Edit& edit, std::span<Arrival> arrivals);
  /// For each of an old part's instances, where the entity has it, or `kUnpaired`.
  std::vector<std::size_t> Locate(void* cell, const Prefab::Part& part) const;
  void Populate(std::uint32_t number, std::vector<Arrival>& arrivals);
  void Update(EntityIndex entity, std::span<Edit> edits, std::vector<Arrival>& arrivals);

  Editor& editor_;
  const TemplateLibrary& templates_;
  const Prefab& before_;
  const Prefab& after_;
  Occasion occasion_;

  /// By node number, the same node's number in the other version, or 0.
  std::vector<std::uint32_t> new_numbers_;
  std::vector<std::uint32_t> old_numbers_;
  /// In the order of their nodes.
  std::vector<Edit> edits_;
  /// Old node numbers, children first.
  std::vector<std::uint32_t> dropped_;
  /// The nodes whose children have changed places, and 0 if the top nodes have.
  std::vector<std::uint32_t> reordered_;
  std::size_t added_ = 0;
  bool any_moved_ = false;
  std::vector<Adopted> adopted_;

  /// Whether a module keeps the current spawn.
  bool kept_ = false;
  const Spared* spared_ = nullptr;
  /// The current spawn's entities, by old and by new node number.
  std::vector<Entity> old_handles_;
  std::vector<Entity> handles_;
  /// By new node number, whether the current spawn has just gained its entity.
  std::vector<bool> created_;
};

using Spawns = std::vector<std::pair<Rebase*, std::vector<Rebase::Member>>>;

/// The world's spawns that the rebases change, whose old versions are the current templates. Fails
/// when the world has no room for the entities that they add.
Result<Spawns> FindSpawns(Editor& editor, std::span<Rebase> rebases);

}  // namespace warren::detail
