#include "editing/journal.h"

#include <algorithm>
#include <utility>

#include "codes.h"
#include "warren/introspection.h"

namespace warren::inspector {

void Journal::Push(std::string label, Change inverse, std::string_view gesture) {
  if (inverse.IsEmpty()) return;
  redo_.clear();
  if (gesture.empty() || undo_.empty() || undo_.back().gesture != gesture ||
      undo_.back().saves != saves_) {
    if (undo_.size() == kMostSteps) undo_.pop_front();
    undo_.push_back(
        {std::move(label), std::move(inverse), std::string(gesture), FrameCount(world_), saves_});
    return;
  }
  std::vector<Change::Write>& earlier = undo_.back().change.writes;
  for (Change::Write& write : inverse.writes) {
    const auto same = std::ranges::find_if(earlier, [&](const Change::Write& each) {
      return each.entity == write.entity && each.type == write.type;
    });
    if (same != earlier.end()) {
      same->from = std::move(write.from);
    } else {
      earlier.push_back(std::move(write));
    }
  }
}

const std::string* Journal::Next(Way way, std::uint64_t frame) const {
  if (way == Way::kRedo)
    return redo_.empty() || redo_.back().frame >= frame ? nullptr : &redo_.back().label;
  const auto step = std::find_if(undo_.rbegin(), undo_.rend(),
                                 [&](const Step& each) { return each.frame < frame; });
  return step != undo_.rend() ? &step->label : nullptr;
}

Result<Entity> Journal::Take(Way way) {
  std::deque<Step>& steps = way == Way::kUndo ? undo_ : redo_;
  if (steps.empty())
    return Error(Code::kNothingToDo, "there is nothing to ", way == Way::kUndo ? "undo" : "redo");
  Step step = std::move(steps.back());
  steps.pop_back();
  Result<Change> inverse = performer_.Perform(step.change, step.saves != saves_);
  if (!inverse) return Status(inverse);
  const Entity concerned = !inverse->destroy.empty() ? inverse->destroy.front()
                           : inverse->move           ? inverse->move->entity
                           : inverse->revive.empty() && !inverse->writes.empty()
                               ? inverse->writes.front().entity
                               : Entity();
  (way == Way::kUndo ? redo_ : undo_)
      .push_back({std::move(step.label), std::move(*inverse), {}, FrameCount(world_), saves_});
  return concerned;
}

void Journal::ForgetFrom(std::uint64_t frame) {
  while (!undo_.empty() && undo_.back().frame >= frame) undo_.pop_back();
  if (!redo_.empty() && redo_.back().frame >= frame) redo_.clear();
}

}  // namespace warren::inspector
