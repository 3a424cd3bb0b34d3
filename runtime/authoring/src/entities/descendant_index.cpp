#include "entities/descendant_index.h"

#include <algorithm>
#include <functional>
#include <limits>

#include "warren/detail/name_path.h"

namespace warren::authoring {

DescendantIndex::DescendantIndex(Draft& root, std::span<const EntitySpec> overrides) {
  for (const EntitySpec& spec : overrides) {
    if (spec.selector == nullptr) continue;
    for (const std::string_view name : Split(spec.selector->Text(), "/")) wanted_.insert(name);
  }
  wanted_.erase("");
  records_.push_back({.draft = &root, .parent = 0, .slot = 0, .owned = true});
  AddDescendants(0);
}

void DescendantIndex::Register(Id id) {
  const Record& record = records_[id];
  const std::string_view name = record.draft->name;
  const bool has_slash = name.find('/') != std::string_view::npos;
  if (record.draft->IsLive() || (!has_slash && !wanted_.contains(name))) return;
  by_name_[{name, record.parent}].push_back(id);
  if (has_slash) longest_with_slash_ = std::max(longest_with_slash_, name.size());
}

void DescendantIndex::AddDescendants(Id id) {
  const auto add_children = [&](Id parent) {
    const std::vector<DraftPtr>& children = records_[parent].draft->children;
    records_[parent].first_child = static_cast<Id>(records_.size());
    records_[parent].child_count = static_cast<Id>(children.size());
    for (Id slot = 0; slot < children.size(); ++slot) {
      records_.push_back({children[slot].get(), parent, slot});
      Register(static_cast<Id>(records_.size() - 1));
    }
  };
  auto next = static_cast<Id>(records_.size());
  add_children(id);
  for (; next < records_.size(); ++next) add_children(next);
}

void DescendantIndex::DropDescendants(Id id) {
  std::vector<Id> pending = {id};
  while (!pending.empty()) {
    const Record& record = records_[pending.back()];
    pending.pop_back();
    for (Id child = record.first_child; child < record.first_child + record.child_count; ++child) {
      records_[child].stale = true;
      pending.push_back(child);
    }
  }
}

void DescendantIndex::Collect(std::string_view name, Id first_parent, Id last_parent,
                              std::vector<Id>& out) const {
  const auto end = by_name_.upper_bound({name, last_parent});
  for (auto entry = by_name_.lower_bound({name, first_parent}); entry != end; ++entry) {
    for (const Id id : entry->second) {
      if (!records_[id].stale && records_[id].draft->name == name) out.push_back(id);
    }
  }
}

std::vector<DescendantIndex::Step> DescendantIndex::Follow(std::string_view path) const {
  std::vector<Step> steps = {{0, 0}};
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step from = steps[i];
    if (from.next > path.size()) continue;
    std::vector<Id> children;
    const auto collect = [&](std::string_view name) {
      Collect(name, from.id, from.id, children);
      return !children.empty();
    };
    const std::string_view name =
        detail::FirstName(path.substr(from.next), longest_with_slash_, collect);
    if (children.empty()) collect(name);
    for (const Id child : children) steps.push_back({child, from.next + name.size() + 1});
  }
  return steps;
}

std::vector<DescendantIndex::Id> DescendantIndex::Find(std::string_view selector) const {
  std::vector<Id> found;
  if (selector.find('/') != std::string_view::npos) {
    for (const Step& step : Follow(selector)) {
      // A path of one step is a name.
      if (step.next > selector.size() && records_[step.id].parent != 0) found.push_back(step.id);
    }
  }
  if (found.empty()) Collect(selector, 0, std::numeric_limits<Id>::max(), found);
  if (found.empty() && selector.starts_with("./")) {
    for (const Step& step : Follow(selector.substr(2))) {
      if (step.next > selector.size() - 2) found.push_back(step.id);
    }
  }
  std::sort(found.begin(), found.end(), std::greater());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

DraftPtr& DescendantIndex::OwnAncestors(Id id) {
  const auto pointer = [&](Id of) -> DraftPtr& {
    return records_[records_[of].parent].draft->children[records_[of].slot];
  };
  std::vector<Id> shared;
  for (Id each = records_[id].parent; !records_[each].owned; each = records_[each].parent) {
    shared.push_back(each);
  }
  for (auto each = shared.rbegin(); each != shared.rend(); ++each) {
    records_[*each].draft = &Own(pointer(*each));
    records_[*each].owned = true;
  }
  return pointer(id);
}

void DescendantIndex::Edit(Id id, FunctionRef<bool(DraftPtr&)> edit) {
  DraftPtr& draft = OwnAncestors(id);
  const std::string_view name = draft->name;
  const std::size_t size = draft->size;
  const bool reshaped = edit(draft);
  records_[id].draft = draft.get();
  if (draft->name != name) Register(id);
  if (!reshaped) return;
  for (Id each = id; each != 0 && draft->size != size;) {
    each = records_[each].parent;
    records_[each].draft->size += draft->size - size;
  }
  DropDescendants(id);
  AddDescendants(id);
}

DescendantIndex::Miss DescendantIndex::FindMiss(std::string_view selector) const {
  std::size_t furthest = 0;
  const std::vector<Step> steps = Follow(selector);
  for (const Step& step : steps) {
    if (step.next <= selector.size()) furthest = std::max(furthest, step.next);
  }
  const std::string_view rest = selector.substr(furthest);
  Miss miss = {rest.substr(0, rest.find('/')), {}};
  if (miss.name == selector) {
    for (const Record& record : std::span(records_).subspan(1)) {
      if (!record.stale) miss.choices.push_back(record.draft->name);
    }
    return miss;
  }
  for (const Step& step : steps) {
    if (step.next != furthest) continue;
    for (const DraftPtr& child : records_[step.id].draft->children) {
      if (!child->IsLive()) miss.choices.push_back(child->name);
    }
  }
  return miss;
}

}  // namespace warren::authoring
