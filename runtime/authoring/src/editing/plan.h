#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "editing/layer_finder.h"

namespace warren::authoring {

/// One entity as it is to be, and as the steps so far have left it.
struct Planned {
  static constexpr std::uint32_t kNone = NodePatch::kTop;

  // As it is to be. References are indices into the plan, plus one.
  bool removed = false;
  std::uint32_t parent = kNone;
  std::string name = {};
  ComponentValues components = {};
  std::size_t events = 0;
  /// The components that the edit gives it; or all of them, once it has been `uprooted`.
  std::set<const TypeInfo*> edited = {};
  bool uprooted = false;
  const EntityEdit* edit = nullptr;
  /// Whether it has yet to be given its place among its siblings.
  bool moves = false;

  // As it is.
  /// False until it is in the files.
  bool present = false;
  /// Whether it is new, and has yet to learn what it inherits.
  bool blank = false;
  std::uint32_t present_parent = kNone;
  std::vector<std::uint32_t> present_children = {};
  std::string present_name = {};
  /// Its index in the workshop, or `kNone`.
  std::uint32_t node = kNone;
};

/// The template that an edit asks for, beside the one that the workshop has.
class Plan {
 public:
  /// The workshop has compiled the template as it was.
  Plan(Workshop& shop, const TemplateEdit& edit) : shop_(shop), edit_(edit) {}

  /// Fails if the edit does not describe a tree.
  Status Read();
  /// Finds each entity in the workshop again after a step, by its name and its place.
  void Bind();

  std::vector<Planned>& Entities() { return entities_; }
  /// `kNone` gives the top entities.
  std::vector<std::uint32_t>& ChildrenOf(std::uint32_t id) {
    return id != Planned::kNone ? entities_[id].present_children : tops_;
  }
  /// The entity and its descendants as they are, parents first.
  std::vector<std::uint32_t> Subtree(std::uint32_t id) const;
  /// Notes that a step puts it there, or with `kNone` takes it away.
  void Put(std::uint32_t id, std::uint32_t parent, std::uint32_t before = Planned::kNone);
  /// Has the entity's subtree written out anew, and what stands for it now removed.
  void Uproot(std::uint32_t id);

  /// The workshop's values for an entity, with references as the plan has them.
  ComponentValues PresentValues(std::uint32_t node) const;
  /// Whether every change goes to the edited template, so that nothing else in it may differ.
  bool IsExact() const { return edit_.into == shop_.OwnFile().name; }
  /// Where a change to an entity goes, whose value `writer` set, unless that is null.
  const TemplateFile& Destination(LayerFinder& finder, std::uint32_t node,
                                  const EntitySpec* writer);

 private:
  Status CheckEntity(const EntityEdit& edit, std::size_t old_count);
  void Adopt(std::uint32_t id, std::uint32_t node);
  void TakeEdit(Planned& entity) const;
  void AdoptInherited(std::uint32_t id);

  Workshop& shop_;
  const TemplateEdit& edit_;
  std::vector<Planned> entities_;
  /// Those from here on are new.
  std::size_t old_count_ = 0;
  std::vector<std::uint32_t> tops_;
  /// By index in the workshop.
  std::vector<std::uint32_t> ids_;
  /// By heir and number in the base.
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> inherited_;
};

/// Makes one step of removing, renaming, placing or moving entities. False when none is left.
bool Reshape(Workshop& shop, Plan& plan);
/// Makes the step that gives the entities their values.
void Revalue(Workshop& shop, Plan& plan, const TemplateEdit& edit);
/// Fails the workshop unless it has what the plan asks for.
void CheckOutcome(Workshop& shop, Plan& plan);

}  // namespace warren::authoring
