#pragma once

#include <memory>
#include <vector>

#include "matching/matcher.h"
#include "matching/visit_order.h"
#include "warren/cached_query.h"
#include "warren/result.h"

namespace warren::detail {

class WorldState;

/// What the copies of a `CachedQuery` share.
class QueryState {
 public:
  static Result<std::shared_ptr<QueryState>> Create(WorldState& world, const QueryFilter& filter);

  QueryState(WorldState& world, QueryFilter filter, std::vector<Term> terms);
  QueryState(const QueryState&) = delete;
  QueryState& operator=(const QueryState&) = delete;
  ~QueryState();

  void Consider(Table& table) { matcher_->Consider(table); }
  /// Called when the world is destroyed first.
  void Orphan();
  void ForEach(FunctionRef<void(const QueryRow&)> visit);

  /// The terms that rows carry, by position.
  std::size_t ValueCount() const { return values_.size(); }
  ConstView ValueAt(std::size_t position, const Batch& batch, std::size_t row) const;
  const TypeInfo& TypeAt(std::size_t position) const {
    return *matcher_->Terms()[values_[position]].spec.type;
  }

 private:
  bool AcceptsTable(const Table& table, const std::vector<Term>& terms) const;
  bool AcceptsRow(const QueryRow& row) const;
  bool HasOtherSparse(EntityIndex entity) const;
  bool IsListedByOnly(const ComponentStore& store, std::span<const Term> terms) const;
  void* CellAt(std::size_t term, const Batch& batch, std::size_t row) const;

  WorldState* world_;
  QueryFilter filter_;
  std::unique_ptr<Matcher> matcher_;
  std::vector<std::size_t> values_;
};

}  // namespace warren::detail
