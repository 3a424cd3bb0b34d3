#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "store/storage.h"
#include "warren/schema.h"

namespace warren::detail {

/// Finds entities by their `Identifier`. A large family is indexed the first time that it is
/// searched, and the whole world once searches of subtrees have cost about as much. The indexes
/// follow the journal from then on.
class Names {
 public:
  Names(const Schema& schema, Storage& storage);

  /// Empty for an entity without an `Identifier`.
  std::string Of(EntityIndex entity) const;
  /// Takes one step of a path, as `TakeChild` does. Without `indexed`, it changes nothing.
  EntityIndex Step(EntityIndex parent, std::string_view& path, bool indexed);
  /// The first `count` children that have the name, or as many as do.
  std::vector<EntityIndex> Find(EntityIndex parent, std::string_view name, std::size_t count);
  /// Every entity that has the name, in no order; or nothing if they are more than `steps`, or the
  /// world is not indexed. The caller has just taken that many steps in vain.
  std::optional<std::vector<EntityIndex>> FindEverywhere(std::string_view name, std::size_t steps);
  /// A number that orders an entity among its siblings. Its top bit is clear.
  std::uint64_t RankOf(EntityIndex child);
  /// No child's name is longer.
  std::size_t Longest(EntityIndex parent);

  /// Called when the game is given a component to write, which it may do after the next search.
  void NoteLent(EntityIndex entity, const ComponentStore& store) {
    if (&store == store_ && is_lent_.Insert(entity)) lent_.push_back(entity);
  }
  /// Called when no such pointer may be written through any more.
  void Settle() {
    if (!lent_.empty()) TakeBackLent();
  }
  /// Stops indexing what is no longer large.
  void Tidy();

 private:
  /// Orders siblings.
  using Rank = std::uint64_t;
  using Children = std::map<std::pair<std::string, Rank>, EntityIndex>;
  struct Family {
    Children children;
    std::size_t longest = 0;
  };
  struct Member {
    EntityIndex parent;
    Children::iterator place;
  };

  /// Null when the family is small.
  Family* FamilyOf(EntityIndex parent);
  static EntityIndex First(const Family& family, std::string_view name);
  void Follow();
  void CatchUp();
  /// Brings the index of the world up to date for one slot.
  void Relist(EntityIndex entity);
  void DropFamily(EntityIndex parent);
  void Forget(EntityIndex child);
  /// Indexes a child, and its neighbours that are not indexed.
  void Admit(EntityIndex child);
  void Insert(EntityIndex child, Rank rank);
  void RereadLent();
  void TakeBackLent();

  Storage& storage_;
  const Entities& entities_;
  /// Null when the world has no `Identifier`.
  const ComponentStore* store_ = nullptr;
  const FieldInfo* field_ = nullptr;
  std::optional<Feed> tree_;
  std::optional<Feed> names_;
  std::unordered_map<EntityIndex, Family> families_;
  std::unordered_map<EntityIndex, Member> members_;
  /// The index of the world, and its entries by entity.
  bool lists_world_ = false;
  std::multimap<std::string, EntityIndex, std::less<>> everywhere_;
  std::unordered_map<EntityIndex, decltype(everywhere_)::iterator> listed_;
  std::size_t steps_in_vain_ = 0;
  std::vector<EntityIndex> lent_;
  EntityBits is_lent_;
};

}  // namespace warren::detail
