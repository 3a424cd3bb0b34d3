#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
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
  enum class Search : std::uint8_t {
    /// On the world's own thread.
    kIndexing,
    /// On any thread. It uses an index that is up to date, and else asks `Settle` for one.
    kShared,
    /// On any thread, and with no index.
    kScan,
  };

  Names(const Schema& schema, Storage& storage);

  /// Empty for an entity without an `Identifier`.
  std::string Of(EntityIndex entity) const;
  /// As `World::Find`.
  Entity Follow(Entity from, std::string_view path, Search search);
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
    if (shared_) PrepareToShare();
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

  /// Takes one step of a path, as `TakeChild` does.
  EntityIndex Step(EntityIndex parent, std::string_view& path, Search search);
  bool HasManyChildren(EntityIndex parent) const;
  const Family* SharedFamilyOf(EntityIndex parent);
  void PrepareToShare();
  /// Null when the family is small.
  Family* FamilyOf(EntityIndex parent);
  static EntityIndex First(const Family& family, std::string_view name);
  void StartFeeds();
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
  /// The large families that a shared search has had to scan, and whether there has ever been one.
  std::mutex wanted_mutex_;
  std::set<EntityIndex> wanted_;
  bool shared_ = false;
  std::vector<EntityIndex> lent_;
  EntityBits is_lent_;
};

}  // namespace warren::detail
