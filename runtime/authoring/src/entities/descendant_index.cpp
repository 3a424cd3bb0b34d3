#include "entities/descendant_index.h"

#include <algorithm>
#include <functional>
#include <limits>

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
  if (!record.draft->IsLive() && wanted_.contains(record.draft->name)) {
    by_name_[{record.draft->name, record.parent}].push_back(id);
  }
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

std::vector<DescendantIndex::Id> DescendantIndex::Find(std::string_view selector) const {
  const std::vector<std::string_view> path = Split(selector, "/");
  std::vector<Id> found;
  if (path.size() == 1) {
    Collect(selector, 0, std::numeric_limits<Id>::max(), found);
  } else {
    found = {0};
    for (const std::string_view name : path) {
      for (const Id parent : std::exchange(found, {})) Collect(name, parent, parent, found);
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

void DescendantIndex::Edit(Id id, detail::FunctionRef<bool(DraftPtr&)> edit) {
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
  const std::vector<std::string_view> path = Split(selector, "/");
  Miss miss = {selector, {}};
  if (path.size() == 1) {
    for (const Record& record : std::span(records_).subspan(1)) {
      if (!record.stale) miss.choices.push_back(record.draft->name);
    }
    return miss;
  }
  std::vector<Id> parents = {0};
  for (const std::string_view name : path) {
    miss.name = name;
    std::vector<Id> found;
    for (const Id parent : parents) Collect(name, parent, parent, found);
    if (found.empty()) break;
    parents = std::move(found);
  }
  for (const Id parent : parents) {
    for (const DraftPtr& child : records_[parent].draft->children) {
      if (!child->IsLive()) miss.choices.push_back(child->name);
    }
  }
  return miss;
}

}  // namespace warren::authoring
