#pragma once

#include <cstddef>
#include <utility>

#include "warren/function_ref.h"
#include "warren/terms.h"

namespace warren {

/// A term of a `Query` that rejects entities on which the lookup finds `T`.
template <class T, class From = FromSelf>
struct Exclude : IfHas<T, From> {};

namespace detail {

void ScanQuery(const void* matcher, Outbox* outbox, FunctionRef<void(const Batch&)> visit);

template <class T>
struct QueryTerm : QueryTerm<Required<T>> {};

template <class T, class From>
struct QueryTerm<Required<T, From>> {
  static constexpr TermSpec kSpec = Required<T, From>::kSpec;
  static const T& Argument(const RowBinder<true>& row) { return *ValueInCell<T>(row.term); }
};

template <class T, class From>
struct QueryTerm<Optional<T, From>> {
  static constexpr TermSpec kSpec = Optional<T, From>::kSpec;
  static const T* Argument(const RowBinder<true>& row) {
    return row.term != nullptr ? ValueInCell<T>(row.term) : nullptr;
  }
};

template <class T, class From>
struct QueryTerm<Many<T, From>> {
  static constexpr TermSpec kSpec = Many<T, From>::kSpec;
  static auto Argument(const RowBinder<true>& row) {
    if constexpr (Relation<From>) {
      return Many<T, From>(row);
    } else {
      return Instances<T>(row.term, kSpec.source != Source::kSelf);
    }
  }
};

template <class T, class From>
struct QueryTerm<Exclude<T, From>> : IfHas<T, From> {};

constexpr bool IsValidQuery(std::span<const TermSpec> terms, std::size_t arguments) {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if ((terms[i].role == Role::kExcluded) != (i >= arguments)) return false;
    if (terms[i].type_id == Reflect<EventManagerHandle>::kId) return false;
  }
  return true;
}

}  // namespace detail

/// An input that reads every entity that matches, the current one included. Each term is a
/// component, `Required<T, Lookup>`, `Optional<T, Lookup>`, `Many<T, Lookup>` or, last, `Exclude<T,
/// Lookup>`.
template <class... Terms>
class Query {
  static_assert(sizeof...(Terms) > 0 && sizeof...(Terms) <= detail::kMaxTerms,
                "warren: a Query has from 1 to 48 terms");
  static constexpr detail::TermSpec kTerms[] = {detail::QueryTerm<Terms>::kSpec...};
  static constexpr std::size_t kArguments =
      ((detail::QueryTerm<Terms>::kSpec.role != detail::Role::kExcluded ? 1 : 0) + ...);
  static_assert(detail::IsValidQuery(kTerms, kArguments),
                "warren: a Query has its Exclude terms last, and no EventManagerHandle");

 public:
  static constexpr detail::TermSpec kSpec = {.role = detail::Role::kQuery, .nested = kTerms};

  template <detail::Binder B>
  constexpr Query(const B& binder)
      : matcher_(binder.template Bind<Query>()), outbox_(binder.GetOutbox()) {}

  /// Calls `visit(Entity, ...)` with a `const T&` for each required term, a `const T*` for each
  /// optional one, and a range for each `Many`.
  template <class Visit>
  void ForEach(Visit&& visit) const {
    detail::ScanQuery(matcher_, outbox_, [&](const detail::Batch& batch) {
      for (std::size_t row = 0; row < batch.count; ++row) {
        Call<0, Terms..., void>(visit, batch, row, batch.entities[row]);
      }
    });
  }

 private:
  template <std::size_t kIndex, class First, class... Rest, class Visit, class... Arguments>
  static void Call(Visit& visit, const detail::Batch& batch, std::size_t row,
                   const Arguments&... arguments) {
    if constexpr (kIndex == kArguments) {
      visit(arguments...);
    } else {
      using Term = detail::QueryTerm<First>;
      void* cell = batch.uniform ? detail::TermAddress<Term, true>(batch.terms[kIndex], row)
                                 : detail::TermAddress<Term, false>(batch.terms[kIndex], row);
      Call<kIndex + 1, Rest...>(visit, batch, row, arguments...,
                                Term::Argument({batch, cell, row, nullptr}));
    }
  }

  const void* matcher_;
  detail::Outbox* outbox_;
};

}  // namespace warren
