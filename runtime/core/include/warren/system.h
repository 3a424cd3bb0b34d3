#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "warren/detail/system_registrar.h"
#include "warren/signals.h"
#include "warren/terms.h"

namespace warren {

/// What `GPUUpdate` is given. The game defines it.
struct GPUHandles;

/// When a system runs: lower numbers first, with a sync point after each. A project may use any
/// integer or enum of its own in between.
enum SystemCategory : int {
  SYSTEM_EARLY = -40000,
  SYSTEM_PRE_PHYSICS = -30000,
  SYSTEM_PHYSICS = -20000,
  SYSTEM_POST_PHYSICS = -10000,
  SYSTEM_DEFAULT_PRIORITY = 0,
  SYSTEM_POST_GAMEPLAY = 10000,
  SYSTEM_TRANSFORM = 20000,
  SYSTEM_POST_TRANSFORM = 30000,
};

/// The base of every system. A system is a class in one of a module's source files, with the
/// structs `Inputs` and `Outputs`, `DECLARE_SYSTEM`, and any of the functions named below. It is
/// never instantiated: its state belongs in components.
class System {
 public:
  // A system's functions hide these, which is how one with the wrong signature is noticed.
  static constexpr detail::NotDeclared Run = {};
  static constexpr detail::NotDeclared LateUpdate = {};
  static constexpr detail::NotDeclared GPUUpdate = {};
  static constexpr detail::NotDeclared BeginUpdate = {};
  static constexpr detail::NotDeclared OnEvent = {};
  // NOLINTBEGIN(readability-identifier-naming): these are named as the functions are.
  static constexpr detail::NotDeclared OnCollision = {};
  static constexpr detail::NotDeclared OnTrigger = {};
  static constexpr detail::NotDeclared OnRaycastHit = {};
  static constexpr detail::NotDeclared OnWorldStart = {};
  // NOLINTEND(readability-identifier-naming)

  // The macros below hide these.
  using WarrenSystem = System;
  using WarrenExclusions = detail::Exclusions<>;
  static constexpr bool kWarrenSerial = false;
  static constexpr RunsOn kWarrenRunsOn = RunsOn::kUndeclared;
  static constexpr std::array<std::string_view, 0> kWarrenAfter = {};
  static constexpr std::array<std::string_view, 0> kWarrenBefore = {};
  static constexpr bool kWarrenCollidable = false;
  static constexpr std::uint32_t kWarrenCollisionMask = 0;
  static constexpr bool kWarrenTriggerable = false;
  static constexpr bool kWarrenRaycaster = false;
  static constexpr detail::SignalList<> WarrenSignals() { return {}; }
  template <class Inputs>
  static void RaycastAsync(const Inputs& /*inputs*/, const AsyncRaycastRequest& /*request*/) {
    static_assert(!std::is_same_v<Inputs, Inputs>,
                  "warren: RaycastAsync needs RAYCASTER after DECLARE_SYSTEM");
  }
};

}  // namespace warren

#if defined(WARREN_MODULE_SYSTEMS)

namespace warren::detail {
extern SystemList WARREN_MODULE_SYSTEMS;
}

/// Adds the enclosing class to its module, in a `SystemCategory`. The function is never called: its
/// body sees the complete class, and naming the registrar there is enough.
#define WARREN_DECLARE_SYSTEM(category)                                                 \
  [[maybe_unused]] static constexpr int kWarrenCategory = static_cast<int>(category);   \
  [[maybe_unused]] static constexpr std::string_view kWarrenFile = __FILE__;            \
  [[maybe_unused]] static constexpr unsigned kWarrenLine = __LINE__;                    \
  [[maybe_unused]] const void* WarrenRegister() {                                       \
    return &::warren::detail::SystemRegistrar<std::remove_pointer_t<decltype(this)>,    \
                                              &::warren::detail::WARREN_MODULE_SYSTEMS, \
                                              ::warren::TypeIdOf(__FILE__)>::kLinked;   \
  }

#else

#define WARREN_DECLARE_SYSTEM(category) \
  static_assert(false, "warren: list this file in the SOURCES of a warren_add_module call");

#endif

/// Rejects an entity when any of the `IfHas` conditions holds.
#define WARREN_EXCLUSION(...) using WarrenExclusions = ::warren::detail::Exclusions<__VA_ARGS__>;

/// Orders the system against others of its category, which are named in quotes.
#define WARREN_RUN_AFTER(...) \
  static constexpr auto kWarrenAfter = ::warren::detail::SystemNames(__VA_ARGS__);
#define WARREN_RUN_BEFORE(...) \
  static constexpr auto kWarrenBefore = ::warren::detail::SystemNames(__VA_ARGS__);

/// Has the system's handler of one event run as if the system were of another category.
#define WARREN_HANDLER_PRIORITY(Event, category)                                                  \
  static constexpr int WarrenPriority(std::type_identity<Event>) {                                \
    return static_cast<int>(category);                                                            \
  }                                                                                               \
  [[maybe_unused]] void WarrenCheckPriority(std::type_identity<Event>) {                          \
    static_assert(::warren::detail::kHandles<std::remove_pointer_t<decltype(this)>, Event>,       \
                  "warren: HANDLER_PRIORITY names an event that this system has no OnEvent for"); \
  }

/// Runs the system alone, on the thread that calls `Update`, for code that touches outside state.
#define WARREN_SERIAL_SYSTEM static constexpr bool kWarrenSerial = true;

/// Says where the system runs in a network game: `kServer`, `kClient`, `kBoth` or `kPredicted`.
#define WARREN_RUNS_ON(where) static constexpr auto kWarrenRunsOn = ::warren::RunsOn::where;

/// Names the system's functions that handle a module's own signals. See `RaiseSignal`.
#define WARREN_SIGNALS(...) \
  static constexpr auto WarrenSignals() { return ::warren::detail::SignalList<__VA_ARGS__>(); }

/// Gives the system `OnCollision`, for other entities whose group shares a bit with `mask`.
#define WARREN_COLLIDABLE(mask)                   \
  static constexpr bool kWarrenCollidable = true; \
  static constexpr auto kWarrenCollisionMask = static_cast<std::uint32_t>(mask);

/// Gives the system `OnTrigger`, for what enters and leaves its entity's trigger.
#define WARREN_TRIGGERABLE static constexpr bool kWarrenTriggerable = true;

/// Gives the system `RaycastAsync`, whose results go to its `OnRaycastHit`. That takes the very
/// `Inputs` object that the system's function was called with.
#define WARREN_RAYCASTER                                                          \
  static constexpr bool kWarrenRaycaster = true;                                  \
  template <class WarrenInputs>                                                   \
  static void RaycastAsync(const WarrenInputs& warren_inputs,                     \
                           const ::warren::AsyncRaycastRequest& warren_request) { \
    ::warren::detail::QueueRaycast<Inputs>(warren_inputs, warren_request);        \
  }

#if !defined(WARREN_NO_SHORT_MACROS)
#define DECLARE_SYSTEM WARREN_DECLARE_SYSTEM
#define EXCLUSION WARREN_EXCLUSION
#define RUN_AFTER WARREN_RUN_AFTER
#define RUN_BEFORE WARREN_RUN_BEFORE
#define HANDLER_PRIORITY WARREN_HANDLER_PRIORITY
#define SERIAL_SYSTEM WARREN_SERIAL_SYSTEM
#define RUNS_ON WARREN_RUNS_ON
#define COLLIDABLE WARREN_COLLIDABLE
#define TRIGGERABLE WARREN_TRIGGERABLE
#define RAYCASTER WARREN_RAYCASTER
#endif
