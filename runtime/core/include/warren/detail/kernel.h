#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "warren/detail/compiler.h"
#include "warren/detail/term_list.h"

// The per-entity loop. It is instantiated in the system's own file, so that the system's function
// is inlined into it and can be vectorised.
namespace warren::detail {

/// Records that a call erased or ignored an output.
void NoteRetired(Outbox& outbox, std::size_t term, Entity entity, std::uint32_t marks);
/// Records that calls in a row modified an output, from that of `first` on.
void NoteWritten(Outbox& outbox, std::size_t term, Entity first, std::size_t count);
/// Keeps the exception that is being handled, for the caller of the world.
void NoteThrown(Outbox& outbox) noexcept;

enum class Rows : std::uint8_t { kOne, kUniform, kIndirect };

/// Fetches a large component of a later row's ancestor, which may be anywhere in memory.
template <class Terms, std::size_t kTerm>
inline void PrefetchAncestor([[maybe_unused]] void* term, [[maybe_unused]] std::size_t row,
                             [[maybe_unused]] std::size_t count) {
#if defined(__GNUC__)
  constexpr std::size_t kAhead = 16;
  constexpr TermSpec kSpec = Terms::kSpecs[kTerm];
  if constexpr (kSpec.placement == Placement::kIndirect && kSpec.cell_size >= 32) {
    if (row + kAhead < count) __builtin_prefetch(static_cast<void* const*>(term)[row + kAhead]);
  }
#endif
}

template <class Terms, class Call, Rows kRows, bool kGaps = false,
          class InputIndices = std::make_index_sequence<Terms::kInputs>,
          class OutputIndices = std::make_index_sequence<Terms::kOutputs>>
struct Loop;

template <class Terms, class Call, Rows kRows, bool kGaps, std::size_t... I, std::size_t... O>
struct Loop<Terms, Call, kRows, kGaps, std::index_sequence<I...>, std::index_sequence<O...>> {
  using Bind = RowBinder<kRows != Rows::kIndirect>;
  static constexpr std::size_t kFirstOutput = sizeof...(I);
  template <std::size_t kTerm>
  static constexpr std::size_t kAlias = Terms::FirstAlias(kTerm);

  template <std::size_t kOutput>
  static constexpr std::uint32_t kFirstMarks =
      kRows != Rows::kOne&& Terms::kSpecs[kFirstOutput + kOutput].computed ? kModified : 0U;

  template <std::size_t kOutput>
  static void EndRun(const Batch& batch, std::size_t end, std::size_t& run) {
    if ((batch.followed >> (kFirstOutput + kOutput) & 1U) != 0 && run != 0) {
      NoteWritten(*batch.outbox, kFirstOutput + kOutput, batch.entities[end - run], run);
    }
    run = 0;
  }

  // A short loop that straddles two cache lines can take twice as long. Aligned, its place no
  // longer depends on what else is linked.
  WARREN_GNU(flatten) WARREN_GNU(aligned(64)) static void Run(const Batch& shared) {
    // Local copies, which the system's writes cannot alias.
    const Batch batch = shared;
    [[maybe_unused]] void* const terms[] = {batch.terms[I]..., batch.terms[kFirstOutput + O]...,
                                            nullptr};
    const std::size_t count = kRows == Rows::kOne ? 1 : batch.count;
    // How many rows in a row have just modified each output. For one that a system always or never
    // modifies, the compiler leaves nothing of this in the loop.
    [[maybe_unused]] std::size_t runs[sizeof...(O) + 1] = {};
    [[maybe_unused]] std::uint64_t gaps = batch.gaps;
    std::size_t row = 0;
    for (; row < count; ++row) {
      if constexpr (kGaps) {
        // Without a branch on the gap, which the processor could not guess.
        const int gap = std::countr_one(gaps);
        if (row + static_cast<std::size_t>(gap) == count) break;
        if (batch.followed != 0 && gap != 0) (EndRun<O>(batch, row, runs[O]), ...);
        row += static_cast<std::size_t>(gap);
        gaps = gaps >> gap >> 1U;
      }
      if constexpr (kRows == Rows::kIndirect) {
        (PrefetchAncestor<Terms, I>(terms[I], row, count), ...);
      }
      [[maybe_unused]] std::uint32_t marks[] = {kFirstMarks<O>..., 0};
      const typename Terms::Inputs inputs{
          Bind{batch, terms[kAlias<I>], row, &marks[sizeof...(O)]}...};
      if constexpr (requires { inputs.warren_caller; }) {
        inputs.warren_caller = {batch.outbox, batch.entities[row]};
      }
      typename Terms::Outputs outputs{
          Bind{batch, terms[kAlias<kFirstOutput + O>], row, &marks[O], true}...};
#if defined(__cpp_exceptions)
      // Caught for each row, or the rows that were skipped would depend on how threads split them.
      try {
        Call::Invoke(inputs, outputs, batch);
      } catch (...) {
        NoteThrown(*batch.outbox);
      }
#else
      Call::Invoke(inputs, outputs, batch);
#endif
      (((marks[O] & kModified) != 0 ? void(++runs[O]) : EndRun<O>(batch, row, runs[O])), ...);
      ((marks[O] > kModified
            ? NoteRetired(*batch.outbox, kFirstOutput + O, batch.entities[row], marks[O])
            : void()),
       ...);
    }
    (EndRun<O>(batch, kGaps ? row : count, runs[O]), ...);
  }
};

}  // namespace warren::detail
