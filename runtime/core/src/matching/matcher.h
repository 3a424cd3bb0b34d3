#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "matching/target_cache.h"
#include "matching/term.h"

namespace warren::detail {

/// Where one term finds its component for the rows of one table.
struct Binding {
  enum class Kind : std::uint8_t {
    /// `address`, for every row: a service, or null when the table settles that nothing is found.
    kFixed,
    kColumn,
    kLinks,
    kRoot,
    /// A sparse component is involved, so each row is looked up.
    kEachRow,
    /// Along a link, or among the children.
    kRelated,
  };

  /// For `kFixed` and `kColumn`, without a branch.
  void* At(std::size_t row) const { return address + row * stride; }

  Kind kind = Kind::kFixed;
  std::uint32_t stride = 0;
  /// For `kColumn`, that of the first row.
  std::byte* address = nullptr;
  const Column* column = nullptr;
  const LinkColumn* links = nullptr;
};

/// A table whose rows may match.
struct Match {
  const Table* table = nullptr;
  /// The table's, to save a load.
  const Entity* handles = nullptr;
  std::vector<Binding> bindings = {};
  /// Whether every binding is `kFixed` or `kColumn`, and all rows match.
  bool settled = true;
  /// Whether one of the table's own components keeps it from matching. A row that has just ignored
  /// that component may still match.
  bool dormant = false;
  /// Whether it is settled, and `Binding::At` gives each term as a uniform batch takes it.
  bool direct = false;
};

/// Finds the tables that a list of terms may match. Systems, handlers and queries all use it.
class Matcher final : TableListener {
 public:
  Matcher(Storage& storage, std::vector<Term> terms,
          std::function<bool(const Table&)> table_filter = {});
  Matcher(const Matcher&) = delete;
  Matcher& operator=(const Matcher&) = delete;
  ~Matcher();

  Storage& GetStorage() const { return storage_; }
  std::span<const Term> Terms() const { return terms_; }
  bool HasMatches() const { return !matches_.empty(); }
  /// Visits the matches whose tables have rows, in visiting order. It goes by whichever list
  /// is shorter, so that empty tables cost a frame nothing.
  template <class Visit>
  void ForEachMatch(const Visit& visit) const {
    const std::span<const Table* const> occupied = storage_.GetTables().Occupied();
    const bool own_list = matches_.size() <= occupied.size();
    for (std::size_t i = 0; i < (own_list ? matches_.size() : occupied.size()); ++i) {
      if (own_list && i + kFarAhead < matches_.size()) PrefetchAfter(i);
      const Match* match = own_list ? matches_[i] : MatchOf(occupied[i]->id);
      if (match != nullptr && match->table->size != 0) visit(*match);
    }
  }
  const Match* MatchOf(std::uint32_t table) const {
    return table < by_table_.size() ? by_table_[table].get() : nullptr;
  }

  /// Has the indexes of the terms' links catch up. If there are any, it must be called on the
  /// world's own thread before the matcher is used. Only `kTurn` fills a `TargetCache`, and then no
  /// link may be written until it is called again.
  enum class Use : bool { kCall, kTurn };
  void FollowLinks(LinkSet& links, Moment moment, Use use);
  /// Null unless the term's cache is filled.
  const TargetCache::Rows* CachedTargets(std::size_t term, const Table& table) const {
    return target_caches_.empty() ? nullptr : target_caches_[term].Of(table);
  }

  /// Whether an entity has just ignored a component that a term looks for on the entity itself.
  bool AnyHidden() const { return storage_.AnyHidden() && FindHidden(); }
  /// What a term finds for one entity, from whichever table. `links` may be null.
  static void* Find(const Term& term, const LinkColumn* links, EntityIndex entity);
  /// What a term finds for one row of a match, when nothing is hidden.
  static void* Find(const Term& term, const Binding& binding, const Table& table, std::size_t row);
  /// Writes the address of each term for one row. Fails when the row does not match.
  bool BindRow(const Match& match, std::size_t row, bool any_hidden, void** addresses) const {
    if (!match.settled || any_hidden) return BindUnsettledRow(match, row, any_hidden, addresses);
    for (const Binding& binding : match.bindings) *addresses++ = binding.At(row);
    return true;
  }

 private:
  static constexpr std::size_t kFarAhead = 6;

  /// What describes a table is a chain of two loads, which would cost a small table as much as
  /// its rows do. Each is started some tables before the next.
  void PrefetchAfter(std::size_t place) const {
    Prefetch(matches_[place + kFarAhead]);
    const Match& later = *matches_[place + kFarAhead / 2];
    Prefetch(later.table);
    Prefetch(&later.table->holes);
    for (const Binding& binding : later.bindings) Prefetch(&binding);
  }
  bool FindHidden() const;
  void OnNewTable(const Table& table) override;
  void OnReallocated(const Table& table) override;
  void OnDroppedTables(std::span<const Table* const> tables) override;
  void ReleaseLinks(const Match& match);
  static Binding Bind(const Term& term, const Table& table);
  bool BindUnsettledRow(const Match& match, std::size_t row, bool any_hidden,
                        void** addresses) const;

  Storage& storage_;
  std::vector<Term> terms_;
  /// By term, if any follows a link.
  std::vector<TargetCache> target_caches_;
  std::function<bool(const Table&)> table_filter_;
  std::vector<std::unique_ptr<Match>> by_table_;
  /// In visiting order.
  std::vector<const Match*> matches_;
};

}  // namespace warren::detail
