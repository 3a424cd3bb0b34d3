#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "values/history.h"
#include "warren/patch.h"

namespace warren::authoring {

struct Draft;
struct EntitySpec;
struct Lineage;

/// Drafts are shared between a base and its heirs until one of them writes.
using DraftPtr = std::shared_ptr<Draft>;

/// An entity of a template while its bases, values and overrides are being combined.
struct Draft {
  /// One instance of a component, or the record that a type was removed.
  struct Component {
    const TypeInfo* type;
    /// Null when the type was removed and not added again.
    const Revision* revision;
    /// Where the type was last removed, if it was.
    const Place* removal;
  };
  enum class Bone : std::uint8_t { kNo, kTop, kInner };

  Draft() = default;
  Draft(const Draft&) = default;
  Draft& operator=(const Draft&) = delete;
  /// Does not recurse, however deep the tree.
  ~Draft();

  /// Whether it stands for an entity that already exists, whose contents are not known.
  bool IsLive() const { return target != NodeTarget::kNew; }

  /// Its `Identifier` name, or a live entity's selector.
  std::string_view name;
  std::vector<std::string_view> renamed_from;
  std::vector<Component> components;
  std::vector<const Piece*> events;
  std::vector<DraftPtr> children;
  /// The models whose bones are among its children.
  std::vector<std::string_view> models;
  /// The templates that it has inherited.
  const Lineage* lineage = nullptr;
  /// For an editor: what has been applied to it, in order, and the one of those that made it.
  std::vector<const EntitySpec*> layers;
  const EntitySpec* creator = nullptr;
  /// The entities of its subtree, itself included.
  std::size_t size = 1;
  NodeTarget target = NodeTarget::kNew;
  /// Whether it stands for a live child that is to be destroyed.
  bool remove = false;
  Bone bone = Bone::kNo;
  /// Whether a template has written to this bone.
  bool edited = false;
};

/// The draft, after creating it if `draft` is null and copying it if it is shared.
inline Draft& Own(DraftPtr& draft) {
  if (!draft) {
    draft = std::make_shared<Draft>();
  } else if (draft.use_count() > 1) {
    draft = std::make_shared<Draft>(*draft);
  }
  return *draft;
}

inline Draft::~Draft() {
  std::vector<DraftPtr> doomed = std::move(children);
  while (!doomed.empty()) {
    const DraftPtr last = std::move(doomed.back());
    doomed.pop_back();
    if (last.use_count() != 1) continue;
    for (DraftPtr& child : last->children) doomed.push_back(std::move(child));
    last->children.clear();
  }
}

}  // namespace warren::authoring
