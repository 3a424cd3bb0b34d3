#include "entities/flat_tree.h"

#include <algorithm>
#include <utility>

#include "warren/detail/name_path.h"

namespace warren::authoring {
namespace {

constexpr std::uint32_t kTop = NodePatch::kTop;
constexpr std::string_view kUp = "..";

// Whether the node's entity is a child of its parent node's.
bool IsChild(NodeTarget target) {
  return target == NodeTarget::kNew || target == NodeTarget::kChild ||
         target == NodeTarget::kChildOrNew;
}

}  // namespace

FlatTree::FlatTree(std::span<const DraftPtr> tops) {
  std::vector<std::pair<const Draft*, std::uint32_t>> pending;
  for (auto top = tops.rbegin(); top != tops.rend(); ++top) pending.emplace_back(top->get(), kTop);
  while (!pending.empty()) {
    const auto [draft, parent] = pending.back();
    pending.pop_back();
    const bool may_exist = !draft->IsLive() && !draft->name.empty() && IsLive(parent);
    const std::uint32_t index =
        Add({draft, parent, may_exist ? NodeTarget::kChildOrNew : draft->target, draft->name});
    for (auto child = draft->children.rbegin(); child != draft->children.rend(); ++child) {
      pending.emplace_back(child->get(), index);
    }
  }
}

bool FlatTree::IsLive(std::uint32_t node) const {
  return node != kTop && entries_[node].target != NodeTarget::kNew;
}

std::uint32_t FlatTree::Add(Entry entry) {
  const auto index = static_cast<std::uint32_t>(entries_.size());
  const bool removed = entry.draft != nullptr && entry.draft->remove;
  if (entry.target == NodeTarget::kParent) {
    named_[{entry.parent, kUp}] = {index, 1};
  } else if (IsChild(entry.target) && !removed) {
    Siblings& siblings =
        named_.try_emplace({entry.parent, entry.name}, Siblings{index, 0}).first->second;
    entry.ordinal = siblings.count++;
    longest_name_ = std::max(longest_name_, entry.name.size());
  }
  entries_.push_back(entry);
  return index;
}

std::optional<std::uint32_t> FlatTree::Resolve(std::uint32_t from, std::string_view path,
                                               Reporter& reporter, std::string& fault) {
  std::uint32_t at = from;
  const auto is_child = [&](std::string_view name) { return named_.contains({at, name}); };
  for (std::size_t start = 0; start <= path.size();) {
    const std::string_view step = detail::FirstName(path.substr(start), longest_name_, is_child);
    start += step.size() + 1;
    if (step == ".") continue;
    if (step.empty()) {
      fault = "has an empty step; a path starts at this entity, as in turret/barrel or ../turret";
      return std::nullopt;
    }
    if (step == kUp && at == kTop) break;
    if (step == kUp && IsChild(entries_[at].target)) {
      at = entries_[at].parent;
    } else if (const auto found = named_.find({at, step}); found != named_.end()) {
      if (found->second.count > 1) {
        fault = Cat("is ambiguous, as several children are called ", Quote(step),
                    "; give them different names");
        return std::nullopt;
      }
      at = found->second.first;
    } else if (IsLive(at)) {
      at = step == kUp ? Add({nullptr, at, NodeTarget::kParent, {}})
                       : Add({nullptr, at, NodeTarget::kChild, step});
    } else {
      fault = Cat("leads nowhere, as there is no child ", Quote(step),
                  SuggestChild(at, step, reporter));
      return std::nullopt;
    }
  }
  if (at != kTop) return at;
  fault = "leads out of the template; set it from the template that holds both entities";
  return std::nullopt;
}

std::string FlatTree::SuggestChild(std::uint32_t parent, std::string_view name,
                                   Reporter& reporter) const {
  if (!reporter.CanSuggest()) return {};
  std::vector<std::string_view> names;
  names.reserve(entries_.size());
  for (const Entry& entry : entries_) names.push_back(entry.parent == parent ? entry.name : "");
  const std::string hint = reporter.Suggest(name, names);
  return hint.empty() ? "; a path starts at this entity, and '..' is its parent" : hint;
}

void FlatTree::Reorder() {
  const std::vector<Entry> old = std::exchange(entries_, {});
  named_.clear();
  std::vector<std::vector<std::uint32_t>> children(old.size());
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pending;
  for (auto i = static_cast<std::uint32_t>(old.size()); i-- > 0;) {
    if (old[i].parent == kTop) {
      pending.emplace_back(i, kTop);
    } else {
      children[old[i].parent].push_back(i);
    }
  }
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    const std::uint32_t index = Add({old[node].draft, parent, old[node].target, old[node].name});
    for (const std::uint32_t child : children[node]) pending.emplace_back(child, index);
  }
}

std::string FlatTree::PathBetween(std::uint32_t from, std::uint32_t to) const {
  std::string up;
  std::string down;
  while (from != to) {
    // A parent's index is less than its child's, and kTop + 1 is zero.
    if (from + 1 > to + 1) {
      up += "../";
      from = entries_[from].parent;
    } else {
      const Entry& entry = entries_[to];
      down.insert(0, Cat(entry.target == NodeTarget::kParent ? kUp : entry.name, "/"));
      to = entry.parent;
    }
  }
  const std::string path = up + down;
  return path.empty() ? "." : path.substr(0, path.size() - 1);
}

}  // namespace warren::authoring
