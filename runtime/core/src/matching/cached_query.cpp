#include "warren/cached_query.h"

#include <utility>

#include "matching/query_state.h"

namespace warren {

using detail::Role;

ConstView QueryRow::Get(std::size_t term) const {
  return term < query_.ValueCount() ? query_.ValueAt(term, batch_, row_) : ConstView();
}

const void* QueryRow::Find(const TypeInfo& type) const {
  for (std::size_t term = 0; term < query_.ValueCount(); ++term) {
    if (query_.TypeAt(term).id == type.id) return Get(term).data;
  }
  return nullptr;
}

QueryFilter& QueryFilter::Include(std::string_view name, QueryLookup lookup) {
  terms_.push_back({Role::kRequired, std::string(name), std::move(lookup)});
  return *this;
}

QueryFilter& QueryFilter::Exclude(std::string_view name, QueryLookup lookup) {
  terms_.push_back({Role::kExcluded, std::string(name), std::move(lookup)});
  return *this;
}

QueryFilter& QueryFilter::Optional(std::string_view name, QueryLookup lookup) {
  terms_.push_back({Role::kOptional, std::string(name), std::move(lookup)});
  return *this;
}

QueryFilter& QueryFilter::Any(const Names& names) {
  ++any_groups_;
  for (const std::string& name : names) Optional(name).terms_.back().any_group = any_groups_;
  return *this;
}

QueryFilter& QueryFilter::Only(const Names& names) {
  only_ = true;
  for (const std::string& name : names) Include(name).terms_.back().only = true;
  return *this;
}

QueryFilter& QueryFilter::Where(std::function<bool(const QueryRow&)> predicate) {
  if (predicate) predicates_.push_back(std::move(predicate));
  return *this;
}

CachedQuery::CachedQuery(std::shared_ptr<detail::QueryState> state) : state_(std::move(state)) {}

void CachedQuery::ForEach(FunctionRef<void(const QueryRow&)> visit) const {
  // The copy keeps the query alive should `visit` drop the last other one.
  if (const std::shared_ptr<detail::QueryState> state = state_) state->ForEach(visit);
}

std::vector<Entity> CachedQuery::Entities() const {
  std::vector<Entity> entities;
  ForEach([&](const QueryRow& row) { entities.push_back(row.GetEntity()); });
  return entities;
}

std::size_t CachedQuery::Count() const {
  std::size_t count = 0;
  ForEach([&](const QueryRow&) { ++count; });
  return count;
}

}  // namespace warren
