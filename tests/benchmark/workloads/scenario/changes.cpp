#include "scenario/changes.h"

#include <algorithm>

namespace bench {
namespace {

std::uint32_t HomeOf(std::uint32_t node) {
  const std::uint32_t joint = (node - 1) % kActorSize;
  return node - joint + Skeleton()[joint].parent;
}

}  // namespace

Churn::Churn(std::size_t entities)
    : actors_(ActorCount(entities)),
      moves_(std::max<std::size_t>(1, entities / 200)),
      away_(1 + entities),
      highlighted_(1 + entities) {}

const std::vector<Churn::Edit>& Churn::NextFrame() {
  std::erase_if(edits_, [](const Edit& edit) { return !edit.add; });
  for (Edit& edit : edits_) {
    edit = {edit.moved, HomeOf(edit.moved), edit.toggled, false};
    away_[edit.moved] = false;
    highlighted_[edit.toggled] = false;
  }
  // No actor both gives and takes in one frame, so no cycle can form.
  const std::size_t givers = dice_.Roll(2);
  for (std::size_t made = 0; made < moves_;) {
    const Edit edit = {PickNode(givers, 1), PickNode(1 - givers, 0), PickNode(dice_.Roll(2), 0),
                       true};
    if (away_[edit.moved] || highlighted_[edit.toggled]) continue;
    away_[edit.moved] = true;
    highlighted_[edit.toggled] = true;
    edits_.push_back(edit);
    ++made;
  }
  return edits_;
}

std::uint32_t Churn::PickNode(std::size_t parity, std::size_t first_joint) {
  const std::size_t actor = 2 * dice_.Roll(actors_ / 2) + parity;
  const std::size_t joint = first_joint + dice_.Roll(kActorSize - first_joint);
  return static_cast<std::uint32_t>(1 + actor * kActorSize + joint);
}

ActorPicker::ActorPicker(std::size_t entities)
    : picked_(std::max<std::size_t>(1, ActorCount(entities) / 100)) {
  for (std::size_t actor = 0; actor < ActorCount(entities); ++actor) {
    roots_.push_back(static_cast<std::uint32_t>(1 + actor * kActorSize));
  }
}

const std::vector<std::uint32_t>& ActorPicker::NextFrame() {
  for (std::size_t i = 0; i < picked_.size(); ++i) {
    std::swap(roots_[i], roots_[i + dice_.Roll(roots_.size() - i)]);
    picked_[i] = roots_[i];
  }
  return picked_;
}

}  // namespace bench
