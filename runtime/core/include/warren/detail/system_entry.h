#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "warren/detail/binder.h"
#include "warren/module.h"

namespace warren::detail {

/// Calls a system's function for each row of a batch. Bit `i` of the result says that term `i` was
/// modified in some row.
using Kernel = std::uint64_t (*)(const Batch& batch);

enum Phase : std::uint8_t { kRunPhase, kLatePhase, kGpuPhase, kPhaseCount };

/// One of `Run`, `LateUpdate` and `GPUUpdate`. All are null when the system does not have it.
struct PhaseEntry {
  Kernel uniform = nullptr;
  /// Null when the system has no indirect term.
  Kernel indirect = nullptr;
  void (*exclusive)(World& world, float dt) = nullptr;
};

/// One `OnEvent` overload.
struct HandlerEntry {
  const HandlerEntry* next = nullptr;
  /// Null for `AnyEvent`.
  const TypeInfo* event = nullptr;
  Kernel kernel = nullptr;
  bool changes_event = false;
};

enum Signal : std::uint8_t { kCollisionSignal, kTriggerSignal, kRaycastSignal, kSignalCount };

/// One of `OnCollision`, `OnTrigger` and `OnRaycastHit`.
struct SignalEntry {
  /// Null when the system does not have it.
  Kernel kernel = nullptr;
  /// The terms that the other entity must match.
  std::span<const TermSpec> other_terms = {};
  /// The groups of which a collider must have one.
  std::uint32_t mask = 0;
};

/// What start-up learns about a system class. The linker keeps one for each class name, so that two
/// classes of one name in two files meet here.
struct SystemClass {
  const HandlerEntry* handlers = nullptr;
  std::string_view first_file = {};
  std::string_view second_file = {};
};

struct SystemEntry {
  const SystemEntry* next = nullptr;
  /// The compiler's name for a function whose only template argument is the system.
  const char* signature = nullptr;
  std::string_view file = {};
  std::uint32_t line = 0;
  int category = 0;
  bool serial = false;
  std::span<const std::string_view> after = {};
  std::span<const std::string_view> before = {};
  /// Inputs, then outputs.
  std::span<const TermSpec> terms = {};
  std::span<const TermSpec> exclusions = {};
  std::array<PhaseEntry, kPhaseCount> phases = {};
  std::array<SignalEntry, kSignalCount> signals = {};
  /// The terms of `BeginUpdate`.
  std::span<const TermSpec> root_terms = {};
  Kernel begin_update = nullptr;
  SystemClass* system_class = nullptr;
};

void LinkSystem(SystemList& list, SystemEntry& entry);
void LinkHandler(SystemClass& system, HandlerEntry& entry);

}  // namespace warren::detail
