#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "warren/detail/binder.h"
#include "warren/module.h"
#include "warren/runs_on.h"

namespace warren::detail {

/// Calls a system's function for each row of a batch.
using Kernel = void (*)(const Batch& batch);

enum Phase : std::uint8_t { kRunPhase, kLatePhase, kGpuPhase, kPhaseCount };

/// One of `Run`, `LateUpdate` and `GPUUpdate`. All are null when the system does not have it.
struct PhaseEntry {
  Kernel uniform = nullptr;
  /// Null when the system has no indirect term.
  Kernel indirect = nullptr;
  /// The same for a batch that has `gaps`. Null unless the system skips what has not changed.
  Kernel uniform_with_gaps = nullptr;
  Kernel indirect_with_gaps = nullptr;
  void (*exclusive)(World& world, float dt) = nullptr;
};

/// One `OnEvent` overload.
struct HandlerEntry {
  const HandlerEntry* next = nullptr;
  /// Null for `AnyEvent`.
  const TypeInfo* event = nullptr;
  Kernel kernel = nullptr;
  bool changes_event = false;
  /// What stands for the system's category in the order of handlers, if it is given.
  bool has_priority = false;
  int priority = 0;
};

/// A system's handler of one signal.
struct SignalEntry {
  /// `kKeyOf` the type of the signal's value.
  TypeId signal = 0;
  Kernel kernel = nullptr;
  /// Whether it is about another entity, and the terms which that must match.
  bool has_other = false;
  std::span<const TermSpec> other_terms = {};
  /// The groups of which a signal must have one.
  std::uint32_t mask = UINT32_MAX;
  /// Whether each such signal goes to one system alone.
  bool addressed = false;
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
  RunsOn runs_on = RunsOn::kUndeclared;
  std::span<const std::string_view> after = {};
  std::span<const std::string_view> before = {};
  /// Inputs, then outputs.
  std::span<const TermSpec> terms = {};
  std::span<const TermSpec> exclusions = {};
  std::array<PhaseEntry, kPhaseCount> phases = {};
  /// Some may have no kernel, and stand for nothing.
  std::span<const SignalEntry> signals = {};
  /// The terms of `BeginUpdate`.
  std::span<const TermSpec> root_terms = {};
  Kernel begin_update = nullptr;
  void (*on_world_start)(World& world) = nullptr;
  SystemClass* system_class = nullptr;
};

void LinkSystem(SystemList& list, SystemEntry& entry);
void LinkHandler(SystemClass& system, HandlerEntry& entry);

}  // namespace warren::detail
