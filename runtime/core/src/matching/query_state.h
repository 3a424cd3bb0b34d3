#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <vector>

#include "base/context.h"
#include "matching/matcher.h"
#include "matching/visit_order.h"
#include "warren/cached_query.h"
#include "warren/result.h"

namespace warren::detail {

/// The matchers of a world's cached queries, which may outlive it or be dropped at any time.
class Queries {
 public:
  using Place = std::list<Matcher>::iterator;

  Queries(Context& world, Storage& store, LinkSet& link_set)
      : context(world), storage(store), links(link_set) {}

  Place Add(std::vector<Term> terms, std::function<bool(const Table&)> table_filter);
  /// Frees it now if that is safe, and otherwise at the next `FreeDropped`. Safe on any thread.
  void Drop(Place place);
  void FreeDropped() {
    if (!dropped_.empty()) dropped_.clear();
  }

  Context& context;
  Storage& storage;
  LinkSet& links;

 private:
  std::mutex mutex_;
  std::list<Matcher> matchers_;
  std::list<Matcher> dropped_;
};

/// What the copies of a `CachedQuery` share.
class QueryState {
 public:
  static Result<std::shared_ptr<QueryState>> Create(const std::shared_ptr<Queries>& world,
                                                    const QueryFilter& filter);

  QueryState(const std::shared_ptr<Queries>& world, QueryFilter filter, std::vector<Term> terms);
  QueryState(const QueryState&) = delete;
  QueryState& operator=(const QueryState&) = delete;
  ~QueryState();

  void ForEach(FunctionRef<void(const QueryRow&)> visit);

  /// The terms that rows carry, by position.
  std::size_t ValueCount() const { return values_.size(); }
  ConstView ValueAt(std::size_t position, const Batch& batch, std::size_t row) const;
  /// Whether `test` passes for any instance on any entity that a term's lookup leads to.
  static bool AnyAt(const QueryRow& row, std::size_t position, FunctionRef<bool(ConstView)> test);
  const TypeInfo& TypeAt(std::size_t position) const {
    return *matcher_->Terms()[values_[position]].spec.type;
  }

 private:
  static bool AcceptsTable(const QueryFilter& filter, const Table& table,
                           std::span<const Term> terms);
  bool AcceptsRow(const QueryRow& row) const;
  bool HasOtherSparse(EntityIndex entity) const;
  static bool IsListedByOnly(const QueryFilter& filter, const ComponentStore& store,
                             std::span<const Term> terms);
  void* CellAt(std::size_t term, const Batch& batch, std::size_t row) const;

  std::weak_ptr<Queries> world_;
  QueryFilter filter_;
  Queries::Place matcher_;
  std::vector<std::size_t> values_;
};

}  // namespace warren::detail
