#include "matching/names.h"

#include <algorithm>

#include "warren/detail/name_path.h"
#include "warren/fields.h"

namespace warren::detail {
namespace {

constexpr std::size_t kSmallFamily = 32;
constexpr std::size_t kSmallSubtree = 256;
constexpr std::uint64_t kRankGap = std::uint64_t{1} << 32U;

}  // namespace

Names::Names(const Schema& schema, Storage& storage)
    : storage_(storage), entities_(storage.GetEntities()) {
  const TypeInfo* type = schema.Identifier();
  if (type == nullptr) return;
  store_ = storage.Find(type->id);
  for (const FieldInfo& field : type->fields) {
    if (field.name == "name") field_ = &field;
  }
}

std::string Names::Of(EntityIndex entity) const {
  void* cell = store_ != nullptr ? store_->Find(entity) : nullptr;
  if (cell == nullptr) return {};
  const ConstView identifier(store_->type.Info(), store_->type.Instance(cell, 0));
  return std::get<std::string>(ReadScalar(*field_, ValueAddress(identifier, *field_)));
}

Entity Names::Follow(Entity from, std::string_view path, Search search) {
  EntityIndex entity = entities_.Exists(from) ? IndexOf(from) : 0;
  while (entity != 0 && !path.empty()) {
    const std::string_view segment = path.substr(0, path.find('/'));
    if (segment == "." || segment == "..") {
      if (segment == "..") entity = entities_.ParentOf(entity);
      path = AfterName(path, segment);
      continue;
    }
    entity = Step(entity, path, search);
    if (segment.empty() && entity != 0 && Of(entity).empty()) return {};
  }
  return entities_.HandleOf(entity);
}

const Names::Family* Names::SharedFamilyOf(EntityIndex parent) {
  const auto found = families_.find(parent);
  if (found != families_.end() && !tree_->HasNews() && !names_->HasNews() && lent_.empty())
    return &found->second;
  if (HasManyChildren(parent)) {
    const std::lock_guard lock(wanted_mutex_);
    wanted_.insert(parent);
    shared_ = true;
  }
  return nullptr;
}

void Names::PrepareToShare() {
  if (tree_) CatchUp();
  for (const EntityIndex parent : std::exchange(wanted_, {})) FamilyOf(parent);
}

bool Names::HasManyChildren(EntityIndex parent) const {
  EntityIndex child = entities_.LinksOf(parent).first_child;
  for (std::size_t i = 0; i < kSmallFamily && child != 0; ++i)
    child = entities_.LinksOf(child).next;
  return child != 0;
}

EntityIndex Names::Step(EntityIndex parent, std::string_view& path, Search search) {
  const Family* family = search == Search::kIndexing ? FamilyOf(parent)
                         : search == Search::kShared ? SharedFamilyOf(parent)
                                                     : nullptr;
  if (family == nullptr) {
    return TakeChild(
        path, entities_.LinksOf(parent).first_child,
        [&](EntityIndex child) { return entities_.LinksOf(child).next; },
        [&](EntityIndex child) { return Of(child); });
  }
  const auto first_name = [&] {
    return FirstName(path, family->longest,
                     [&](std::string_view each) { return First(*family, each) != 0; });
  };
  std::string_view name = first_name();
  EntityIndex child = First(*family, name);
  // Reading every lent name again for each search would make a loop of renames quadratic.
  constexpr std::size_t kFewLent = 16;
  if (!lent_.empty() && (lent_.size() <= kFewLent || child == 0 || Of(child) != name)) {
    RereadLent();
    child = First(*family, name = first_name());
  }
  path = AfterName(path, name);
  return child;
}

EntityIndex Names::First(const Family& family, std::string_view name) {
  const auto found = family.children.lower_bound({std::string(name), 0});
  return found != family.children.end() && found->first.first == name ? found->second : 0;
}

std::vector<EntityIndex> Names::Find(EntityIndex parent, std::string_view name, std::size_t count) {
  std::vector<EntityIndex> named;
  if (const Family* family = FamilyOf(parent)) {
    for (auto child = family->children.lower_bound({std::string(name), 0});
         child != family->children.end() && child->first.first == name && named.size() < count;
         ++child) {
      named.push_back(child->second);
    }
    return named;
  }
  for (EntityIndex child = entities_.LinksOf(parent).first_child;
       child != 0 && named.size() < count; child = entities_.LinksOf(child).next) {
    if (Of(child) == name) named.push_back(child);
  }
  return named;
}

std::optional<std::vector<EntityIndex>> Names::FindEverywhere(std::string_view name,
                                                              std::size_t steps) {
  std::vector<EntityIndex> named;
  if (store_ == nullptr) return named;
  if (!lists_world_) {
    // However often a small subtree is searched, that is no reason to index the world.
    if (steps < kSmallSubtree || (steps_in_vain_ += steps) < storage_.EntityCount())
      return std::nullopt;
  }
  StartFeeds();
  if (!std::exchange(lists_world_, true))
    storage_.ForEachHolder(*store_, [&](EntityIndex entity, void* /*cell*/) { Relist(entity); });
  for (auto [entry, end] = everywhere_.equal_range(name); entry != end; ++entry) {
    if (named.size() == steps) return std::nullopt;
    named.push_back(entry->second);
  }
  return named;
}

void Names::Relist(EntityIndex entity) {
  if (const auto old = listed_.extract(entity)) everywhere_.erase(old.mapped());
  if (entities_.IsAlive(entity) && store_->Find(entity) != nullptr)
    listed_.emplace(entity, everywhere_.emplace(Of(entity), entity));
}

std::uint64_t Names::RankOf(EntityIndex child) {
  if (FamilyOf(entities_.ParentOf(child)) != nullptr) return members_.at(child).place->first.second;
  Rank rank = 0;
  while ((child = entities_.Previous(child)) != 0) ++rank;
  return rank;
}

std::size_t Names::Longest(EntityIndex parent) {
  if (const Family* family = FamilyOf(parent)) return family->longest;
  std::size_t longest = 0;
  for (EntityIndex child = entities_.LinksOf(parent).first_child; child != 0;
       child = entities_.LinksOf(child).next) {
    longest = std::max(longest, Of(child).size());
  }
  return longest;
}

Names::Family* Names::FamilyOf(EntityIndex parent) {
  if (tree_) CatchUp();
  if (const auto found = families_.find(parent); found != families_.end()) return &found->second;
  if (store_ == nullptr || !HasManyChildren(parent)) return nullptr;
  StartFeeds();
  Family& family = families_[parent];
  Admit(entities_.LinksOf(parent).first_child);
  return &family;
}

void Names::StartFeeds() {
  if (tree_) return CatchUp();
  tree_.emplace(storage_.GetJournal(), nullptr, kAnyChange);
  names_.emplace(storage_.GetJournal(), store_, kAnyChange);
}

void Names::CatchUp() {
  if (!tree_->HasNews() && !names_->HasNews()) return;
  const bool restructured = tree_->HasNews();
  const std::span<const JournalEntry> placed = tree_->Read();
  const std::span<const JournalEntry> renamed = names_->Read();
  for (const auto& entries : {placed, renamed}) {
    for (const JournalEntry& entry : entries) Forget(IndexOf(entry.entity));
  }
  for (const auto& [entity, kinds] : placed) {
    if ((kinds & kRemoved) != 0) DropFamily(IndexOf(entity));
  }
  for (const auto& entries : {placed, renamed}) {
    for (const JournalEntry& entry : entries) {
      if (entities_.Exists(entry.entity)) Admit(IndexOf(entry.entity));
    }
  }
  for (const JournalEntry& entry : renamed) {
    if (lists_world_) Relist(IndexOf(entry.entity));
  }
  tree_->Clear();
  names_->Clear();
  if (restructured) Settle();
}

void Names::DropFamily(EntityIndex parent) {
  const auto family = families_.extract(parent);
  if (!family) return;
  for (const auto& [key, child] : family.mapped().children) members_.erase(child);
}

void Names::Forget(EntityIndex child) {
  const auto member = members_.extract(child);
  if (!member) return;
  families_.at(member.mapped().parent).children.erase(member.mapped().place);
}

void Names::Admit(EntityIndex child) {
  if (!families_.contains(entities_.ParentOf(child)) || members_.contains(child)) return;
  const auto rank_of = [&](EntityIndex member) { return members_.at(member).place->first.second; };
  EntityIndex before = entities_.Previous(child);
  for (; before != 0 && !members_.contains(before); before = entities_.Previous(child))
    child = before;
  Rank rank = before != 0 ? rank_of(before) : 0;
  // The run takes in indexed siblings too, until there is room for all of it and more.
  std::vector<EntityIndex> run;
  Rank step = kRankGap;
  for (; child != 0; child = entities_.LinksOf(child).next) {
    if (members_.contains(child)) {
      const Rank room = (rank_of(child) - rank) / (run.size() + 1);
      if (room > run.size()) {
        step = std::min(step, room);
        break;
      }
      Forget(child);
    }
    run.push_back(child);
  }
  for (const EntityIndex member : run) Insert(member, rank += step);
}

void Names::Insert(EntityIndex child, Rank rank) {
  const EntityIndex parent = entities_.ParentOf(child);
  Family& family = families_.at(parent);
  std::string name = Of(child);
  family.longest = std::max(family.longest, name.size());
  members_.emplace(
      child,
      Member{parent, family.children.emplace(std::pair(std::move(name), rank), child).first});
}

void Names::RereadLent() {
  for (const EntityIndex entity : lent_) {
    if (lists_world_) Relist(entity);
    const auto member = members_.find(entity);
    if (member == members_.end() || member->second.place->first.first == Of(entity)) continue;
    const Rank rank = member->second.place->first.second;
    Forget(entity);
    Insert(entity, rank);
  }
}

void Names::TakeBackLent() {
  if (tree_) CatchUp();
  RereadLent();
  for (const EntityIndex entity : lent_) is_lent_.Erase(entity);
  lent_.clear();
}

void Names::Tidy() {
  if (!tree_) return;
  CatchUp();
  std::vector<EntityIndex> small;
  for (const auto& [parent, family] : families_) {
    if (family.children.size() < kSmallFamily / 2) small.push_back(parent);
  }
  for (const EntityIndex parent : small) DropFamily(parent);
  if (lists_world_ && everywhere_.size() < kSmallFamily / 2) {
    everywhere_.clear();
    listed_ = decltype(listed_)();
    lists_world_ = false;
    steps_in_vain_ = 0;
  }
  if (!families_.empty() || lists_world_) return;
  members_.rehash(0);
  tree_.reset();
  names_.reset();
}

}  // namespace warren::detail
