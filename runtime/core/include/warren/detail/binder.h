#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "warren/detail/term_spec.h"

namespace warren {
class World;
struct GPUHandles;
enum class EventResult : std::uint8_t;
}  // namespace warren

// Every term has a constructor from a binder, so aggregate initialisation with one binder per
// member both describes a system's structs and fills them for a row.
namespace warren::detail {

struct Outbox;

/// Consecutive rows of one table that all match.
struct Batch {
  /// One pointer per term; see `Placement`.
  void* const* terms = nullptr;
  const Entity* entities = nullptr;
  std::size_t count = 0;
  /// Whether each indirect term has one address for the whole batch.
  bool uniform = true;
  /// A bit for each row that is to be skipped, in a batch of at most 64. One at least is not.
  std::uint64_t gaps = 0;
  /// A bit for each output whose writes the journal follows.
  std::uint64_t followed = 0;
  float dt = 0;
  Outbox* outbox = nullptr;
  EventManagerHandle* events = nullptr;
  GPUHandles* gpu = nullptr;
  void* event = nullptr;
  const TypeInfo* event_type = nullptr;
  EventResult* result = nullptr;
};

/// What one call did to one output.
enum Mark : std::uint32_t { kModified = 1, kErased = 2, kIgnored = 4 };

template <class B>
concept Binder = B::kIsBinder;

/// Where a term is for one row of a batch, or null.
template <class Term, bool kUniform>
inline void* TermAddress(void* term, std::size_t row) {
  constexpr TermSpec kSpec = Term::kSpec;
  if constexpr (kSpec.placement == Placement::kColumn) {
    if (kSpec.role != Role::kRequired && term == nullptr) return nullptr;
    return static_cast<std::byte*>(term) + row * kSpec.cell_size;
  } else if constexpr (kSpec.placement == Placement::kIndirect && !kUniform) {
    return static_cast<void* const*>(term)[row];
  } else {
    return term;
  }
}

template <bool kUniform>
struct RowBinder {
  static constexpr bool kIsBinder = true;

  template <class Term>
  void* Bind() const {
    void* address = TermAddress<Term, kUniform>(term, row);
    if constexpr (Term::kSpec.type_id == Reflect<EventManagerHandle>::kId) {
      // Each task sends through its own manager, which keeps the order of events deterministic.
      return address != nullptr ? batch.events : nullptr;
    } else if constexpr (Term::kSpec.role == Role::kCommands) {
      return batch.outbox;
    } else {
      return address;
    }
  }
  Entity CurrentEntity() const { return batch.entities[row]; }
  Outbox* GetOutbox() const { return batch.outbox; }
  bool IsOutput() const { return output; }

  const Batch& batch;
  void* term;
  std::size_t row;
  std::uint32_t* marks;
  bool output = false;
};

template <bool kOutput>
struct SpecBinder {
  static constexpr bool kIsBinder = true;

  template <class Term>
  constexpr void* Bind() const {
    constexpr TermSpec kSpec = Term::kSpec;
    static_assert(!kOutput || kSpec.source == Source::kSelf,
                  "warren: an output must be FromSelf; send an event to change another entity");
    static_assert(kOutput || kSpec.role != Role::kRandom, "warren: Random belongs in Outputs");
    static_assert(!kOutput || !(kSpec.changed || kSpec.role == Role::kQuery ||
                                kSpec.role == Role::kTree || kSpec.role == Role::kTemplates),
                  "warren: Changed, Query, EntityTree and TemplateData belong in Inputs");
    static_assert(kOutput || kSpec.role != Role::kCommands, "warren: Commands belongs in Outputs");
    static_assert(kOutput || !kSpec.computed, "warren: Computed belongs in Outputs");
    static_assert(!kOutput || (kSpec.type_id != Reflect<EntityID>::kId &&
                               kSpec.type_id != Reflect<EventManagerHandle>::kId),
                  "warren: EntityID and EventManagerHandle belong in Inputs");
    *spec = kSpec;
    spec->output = kOutput;
    return nullptr;
  }
  constexpr Entity CurrentEntity() const { return {}; }
  constexpr Outbox* GetOutbox() const { return nullptr; }
  constexpr bool IsOutput() const { return false; }

  TermSpec* spec = nullptr;
  std::uint32_t* marks = nullptr;
};

/// Prints the message and aborts, for a bug in the caller that leaves nothing to return.
[[noreturn]] void AbortOnMisuse(const TypeInfo& type, const char* message) noexcept;

}  // namespace warren::detail
