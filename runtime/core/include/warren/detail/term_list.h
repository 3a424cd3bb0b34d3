#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "warren/detail/binder.h"

namespace warren::detail {

/// Converts to any type, in unevaluated code.
struct Anything {
  template <class T>
  operator T&() const;
};

/// Stands for one member while they are counted.
template <std::size_t>
struct AnyBinder {
  static constexpr bool kIsBinder = true;

  template <class Term>
  constexpr void* Bind() const {
    return nullptr;
  }
  constexpr Entity CurrentEntity() const { return {}; }
  constexpr Outbox* GetOutbox() const { return nullptr; }
  constexpr bool IsOutput() const { return false; }

  std::uint32_t* marks = nullptr;
};

template <class Struct, class... Extra, std::size_t... I>
constexpr bool TakesBinders(std::index_sequence<I...> /*members*/) {
  return requires { Struct{AnyBinder<I>()..., Extra()...}; };
}

/// How many members the struct has, or more than `kMaxTerms` when one of them is not a term. Terms
/// have no default constructor, so only the right number of binders initialises it.
template <class Struct, std::size_t kCount = 0>
constexpr std::size_t CountTerms() {
  constexpr auto kBinders = std::make_index_sequence<kCount>();
  if constexpr (kCount > kMaxTerms || !std::is_aggregate_v<Struct>) {
    return kMaxTerms + 1;
  } else if constexpr (TakesBinders<Struct>(kBinders)) {
    return TakesBinders<Struct, Anything>(kBinders) ? kMaxTerms + 1 : kCount;
  } else {
    return CountTerms<Struct, kCount + 1>();
  }
}

/// The members of a pair of input and output structs.
template <class In, class Out>
struct TermList {
  using Inputs = In;
  using Outputs = Out;

  static constexpr bool kValid = CountTerms<In>() + CountTerms<Out>() <= kMaxTerms;
  static_assert(
      kValid,
      "warren: Inputs and Outputs are plain structs of at most 48 terms in all: Required, "
      "Optional, Changed, Computed, Many, Lookup, Query, Lingering, Commands, Service, EntityTree, "
      "TemplateData or Random");
  static constexpr std::size_t kInputs = kValid ? CountTerms<In>() : 0;
  static constexpr std::size_t kOutputs = kValid ? CountTerms<Out>() : 0;
  using Specs = std::array<TermSpec, kInputs + kOutputs>;

  template <std::size_t... I, std::size_t... O>
  static constexpr Specs Describe(std::index_sequence<I...> /*in*/,
                                  std::index_sequence<O...> /*out*/) {
    Specs specs = {};
    if constexpr (kValid) {
      [[maybe_unused]] const In inputs{SpecBinder<false>{&specs[I]}...};
      [[maybe_unused]] const Out outputs{SpecBinder<true>{&specs[kInputs + O]}...};
    }
    return specs;
  }
  static constexpr Specs kSpecs =
      Describe(std::make_index_sequence<kInputs>(), std::make_index_sequence<kOutputs>());

  static constexpr bool ComputesFromUnwatched() {
    bool computes = false;
    bool unwatched = false;
    for (const TermSpec& spec : kSpecs) {
      computes = computes || spec.computed;
      const bool component =
          spec.role == Role::kRequired || spec.role == Role::kOptional || spec.role == Role::kMany;
      unwatched = unwatched || (!component && !spec.output);
    }
    return computes && unwatched;
  }
  static_assert(!ComputesFromUnwatched(),
                "warren: a Computed output would miss the changes to a Lookup, or to any input "
                "that is not a component; make it Required");

  /// Whether it writes a component that it reads on its children, or else on its ancestors.
  static constexpr bool WritesWhatItReads(bool on_children) {
    for (const TermSpec& read : kSpecs) {
      const bool above = read.source != Source::kSelf && !IsRelation(read.source);
      if (on_children ? read.source != Source::kChildren : !above) continue;
      for (const TermSpec& written : kSpecs) {
        if (written.output && written.type_id == read.type_id) return true;
      }
    }
    return false;
  }
  static_assert(!WritesWhatItReads(true) || !WritesWhatItReads(false),
                "warren: this system writes what it reads on children and on ancestors, so neither "
                "could be visited first; split it in two");

  /// Whether a system with these terms skips what has not changed.
  static constexpr bool Skips() {
    for (const TermSpec& spec : kSpecs) {
      if (spec.changed || spec.computed) return true;
    }
    return false;
  }

  static constexpr bool HasIndirect() {
    for (const TermSpec& spec : kSpecs) {
      if (spec.placement == Placement::kIndirect) return true;
    }
    return false;
  }

  /// The first term that reads the same column. Binding both through one pointer lets the compiler
  /// vectorise a system that has a component as an input and as an output.
  static constexpr std::size_t FirstAlias(std::size_t term) {
    if (kSpecs[term].placement != Placement::kColumn) return term;
    std::size_t first = 0;
    while (kSpecs[first].placement != Placement::kColumn ||
           kSpecs[first].type_id != kSpecs[term].type_id) {
      ++first;
    }
    return first;
  }
};

}  // namespace warren::detail
