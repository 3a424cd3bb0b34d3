#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "warren/detail/binder.h"
#include "warren/function_ref.h"
#include "warren/lookups.h"
#include "warren/value.h"

namespace warren {

namespace detail {
class QueryParser;
class QueryState;
}  // namespace detail

/// A lookup chosen at run time. The lookup types convert to it.
class QueryLookup {
 public:
  template <class From = FromSelf>
  requires requires { From::kSource; }
  QueryLookup(From /*lookup*/ = {})
      : source_(From::kSource), onward_(From::kOnward), link_field_(From::kLinkField) {
    if (const TypeInfo* marker = From::MarkerInfo()) marker_ = marker->full_name;
    if (const TypeInfo* link = From::LinkInfo()) link_ = link->full_name;
  }
  static QueryLookup ParentWith(std::string_view marker) {
    return {detail::Source::kParentWith, marker};
  }
  static QueryLookup UnderCompInc(std::string_view marker) {
    return {detail::Source::kUnder, marker};
  }

 private:
  friend class detail::QueryParser;
  friend class detail::QueryState;
  QueryLookup(detail::Source source, std::string_view marker) : source_(source), marker_(marker) {}

  detail::Source source_;
  detail::Source onward_ = detail::Source::kSelf;
  std::string marker_;
  std::string link_;
  std::uint32_t link_field_ = 0;
};

/// One entity of a query, valid during one call.
class QueryRow {
 public:
  Entity GetEntity() const { return batch_.entities[row_]; }

  /// What the first `Include`, `Optional`, `Any` or `Only` term for `T` found, or null.
  template <class T>
  const T* Get() const {
    return static_cast<const T*>(Find(*detail::ComponentInfo<T>()));
  }

  /// The same by position, counting those terms from 0. `data` is null when it found nothing.
  ConstView Get(std::size_t term) const;

 private:
  friend class detail::QueryState;
  QueryRow(const detail::QueryState& query, const detail::Batch& batch, std::size_t row)
      : query_(query), batch_(batch), row_(row) {}

  const void* Find(const TypeInfo& type) const;

  const detail::QueryState& query_;
  const detail::Batch& batch_;
  std::size_t row_;
};

/// Describes a query for `World::CreateQuery`. Components are given by type, or by name as in a
/// template. A disabled component counts as absent.
class QueryFilter {
 public:
  using Names = std::vector<std::string>;

  /// The lookup must find the component.
  QueryFilter& Include(std::string_view name, QueryLookup lookup = {});
  template <class T, class From = FromSelf>
  QueryFilter& Include() {
    return Include(NameOf<T>(), From());
  }

  /// The lookup must not find it.
  QueryFilter& Exclude(std::string_view name, QueryLookup lookup = {});
  template <class T, class From = FromSelf>
  QueryFilter& Exclude() {
    return Exclude(NameOf<T>(), From());
  }

  /// Rows carry it where the lookup finds it.
  QueryFilter& Optional(std::string_view name, QueryLookup lookup = {});
  template <class T, class From = FromSelf>
  QueryFilter& Optional() {
    return Optional(NameOf<T>(), From());
  }

  /// The entity must have at least one of these.
  QueryFilter& Any(const Names& names);
  template <class... T>
  QueryFilter& Any() {
    return Any({NameOf<T>()...});
  }

  /// The entity must have all of these, and no other component.
  QueryFilter& Only(const Names& names);
  template <class... T>
  QueryFilter& Only() {
    return Only({NameOf<T>()...});
  }

  /// The predicate must hold. It is asked each time that the query is used.
  QueryFilter& Where(std::function<bool(const QueryRow&)> predicate);

 private:
  friend class detail::QueryState;

  struct Term {
    detail::Role role;
    std::string name;
    QueryLookup lookup;
    /// Which call to `Any` it is from, counting from 1; else 0.
    std::size_t any_group = 0;
    bool only = false;
  };

  template <class T>
  static std::string NameOf() {
    return std::string(detail::ComponentInfo<T>()->full_name);
  }

  std::vector<Term> terms_;
  std::size_t any_groups_ = 0;
  bool only_ = false;
  std::vector<std::function<bool(const QueryRow&)>> predicates_;
};

/// A query for use outside systems, which the world keeps up to date. Copies share one query. It
/// may outlive its world, and then matches nothing.
class CachedQuery {
 public:
  /// Visits the entities that match. `visit` may use `World::Modify` and send events; to change the
  /// world's structure, loop over `Entities()`.
  void ForEach(FunctionRef<void(const QueryRow&)> visit) const;
  std::vector<Entity> Entities() const;
  std::size_t Count() const;

 private:
  friend class World;
  explicit CachedQuery(std::shared_ptr<detail::QueryState> state);

  std::shared_ptr<detail::QueryState> state_;
};

}  // namespace warren
