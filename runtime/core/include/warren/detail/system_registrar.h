#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "warren/detail/compiler.h"
#include "warren/detail/handler_probe.h"
#include "warren/detail/kernel.h"
#include "warren/detail/system_entry.h"

namespace warren::detail {

/// The type of the members of `System` that a system's own functions hide.
struct NotDeclared {};

template <class... Conditions>
struct Exclusions {
  static constexpr std::array<TermSpec, sizeof...(Conditions)> kSpecs = {Conditions::kSpec...};
  static_assert(((Conditions::kSpec.role == Role::kExcluded) && ...),
                "warren: EXCLUSION takes IfHas<Component, Lookup> conditions");
};

template <class... Text>
constexpr std::array<std::string_view, sizeof...(Text)> SystemNames(const Text&... names) {
  static_assert((std::is_convertible_v<Text, std::string_view> && ...),
                "warren: RUN_AFTER and RUN_BEFORE take the names of systems in quotes");
  return {names...};
}

template <class Member>
concept Hidden = std::is_same_v<Member, const NotDeclared*>;

/// Which functions the class declares, with whatever signature or access.
template <class S>
struct Declares {
  static constexpr bool kRun = !requires { requires Hidden<decltype(&S::Run)>; };
  static constexpr bool kLate = !requires { requires Hidden<decltype(&S::LateUpdate)>; };
  static constexpr bool kGpu = !requires { requires Hidden<decltype(&S::GPUUpdate)>; };
  static constexpr bool kBegin = !requires { requires Hidden<decltype(&S::BeginUpdate)>; };
  static constexpr bool kStart = !requires { requires Hidden<decltype(&S::OnWorldStart)>; };
  static constexpr bool kEvents = !requires { requires Hidden<decltype(&S::OnEvent)>; };
  static constexpr bool kCollisions = !requires { requires Hidden<decltype(&S::OnCollision)>; };
  static constexpr bool kTriggers = !requires { requires Hidden<decltype(&S::OnTrigger)>; };
  static constexpr bool kRaycasts = !requires { requires Hidden<decltype(&S::OnRaycastHit)>; };
  static constexpr bool kTerms = requires {
    typename S::Inputs;
    typename S::Outputs;
  };
  static constexpr bool kRootTerms = requires {
    typename S::RootInputs;
    typename S::RootOutputs;
  };
};

template <class S>
inline constexpr bool kTakesSignals =
    S::kWarrenCollidable || S::kWarrenTriggerable || S::kWarrenRaycaster ||
    !std::is_same_v<decltype(S::WarrenSignals()), SignalList<>>;

/// Calls `kFunction` with the batch's `kArgument`.
template <auto kFunction, auto kArgument>
struct CallWith {
  template <class Inputs, class Outputs>
  static void Invoke(const Inputs& inputs, Outputs& outputs, const Batch& batch) {
    kFunction(inputs, outputs, batch.*kArgument);
  }
};

template <class Terms, auto kFunction, auto kArgument>
constexpr PhaseEntry MakePhase() {
  using Call = CallWith<kFunction, kArgument>;
  PhaseEntry phase = {Loop<Terms, Call, Rows::kUniform>::Run};
  if constexpr (Terms::HasIndirect()) phase.indirect = Loop<Terms, Call, Rows::kIndirect>::Run;
  if constexpr (Terms::Skips()) {
    phase.uniform_with_gaps = Loop<Terms, Call, Rows::kUniform, true>::Run;
    if constexpr (Terms::HasIndirect())
      phase.indirect_with_gaps = Loop<Terms, Call, Rows::kIndirect, true>::Run;
  }
  return phase;
}

template <class S>
constexpr void DescribeEntityFunctions(SystemEntry& entry) {
  using Terms = TermsOf<S>;
  using Update = void (*)(const typename S::Inputs&, typename S::Outputs&, float);
  using GpuUpdate = void (*)(const typename S::Inputs&, typename S::Outputs&, GPUHandles*);
  static_assert(Terms::kSpecs.size() + S::WarrenExclusions::kSpecs.size() <= kMaxTerms,
                "warren: a system has at most 48 terms and exclusions in all");
  entry.terms = Terms::kSpecs;
  entry.exclusions = S::WarrenExclusions::kSpecs;
  if constexpr (!Terms::kValid) {
    return;
  } else {
    if constexpr (requires { static_cast<Update>(&S::Run); }) {
      entry.phases[kRunPhase] = MakePhase<Terms, static_cast<Update>(&S::Run), &Batch::dt>();
    } else {
      static_assert(!Declares<S>::kRun,
                    "warren: Run is a public `static void Run(const Inputs&, Outputs&, float)`");
    }
    if constexpr (requires { static_cast<Update>(&S::LateUpdate); }) {
      entry.phases[kLatePhase] =
          MakePhase<Terms, static_cast<Update>(&S::LateUpdate), &Batch::dt>();
    } else {
      static_assert(!Declares<S>::kLate,
                    "warren: LateUpdate is a public `static void LateUpdate(const Inputs&, "
                    "Outputs&, float)`");
    }
    if constexpr (requires { static_cast<GpuUpdate>(&S::GPUUpdate); }) {
      entry.phases[kGpuPhase] =
          MakePhase<Terms, static_cast<GpuUpdate>(&S::GPUUpdate), &Batch::gpu>();
    } else {
      static_assert(!Declares<S>::kGpu,
                    "warren: GPUUpdate is a public `static void GPUUpdate(const Inputs&, Outputs&, "
                    "GPUHandles*)`");
    }
    if constexpr (Declares<S>::kEvents) FindHandlers<S>();
    if constexpr (kTakesSignals<S>) entry.signals = kSignalsOf<S>;
  }
}

/// A system without `Inputs` and `Outputs` may only be exclusive.
template <class S>
constexpr void DescribeExclusiveFunctions(SystemEntry& entry) {
  using Exclusive = void (*)(World&, float);
  constexpr bool kRuns = requires { static_cast<Exclusive>(&S::Run); };
  constexpr bool kRunsLate = requires { static_cast<Exclusive>(&S::LateUpdate); };
  static_assert(kRuns == Declares<S>::kRun && kRunsLate == Declares<S>::kLate &&
                    !Declares<S>::kGpu && !Declares<S>::kEvents && !kTakesSignals<S> &&
                    S::WarrenExclusions::kSpecs.empty(),
                "warren: a system needs public structs called Inputs and Outputs, unless it is "
                "exclusive: `static void Run(World&, float)`");
  if constexpr (kRuns) entry.phases[kRunPhase].exclusive = &S::Run;
  if constexpr (kRunsLate) entry.phases[kLatePhase].exclusive = &S::LateUpdate;
}

template <class S>
constexpr void DescribeBeginUpdate(SystemEntry& entry) {
  static_assert(Declares<S>::kRootTerms,
                "warren: BeginUpdate needs public structs called RootInputs and RootOutputs");
  if constexpr (Declares<S>::kRootTerms) {
    using Terms = TermList<typename S::RootInputs, typename S::RootOutputs>;
    using Begin = void (*)(const typename S::RootInputs&, typename S::RootOutputs&, float);
    constexpr bool kValid = requires { static_cast<Begin>(&S::BeginUpdate); };
    static_assert(kValid,
                  "warren: BeginUpdate is a public `static void BeginUpdate(const RootInputs&, "
                  "RootOutputs&, float)`");
    if constexpr (kValid && Terms::kValid) {
      using Call = CallWith<static_cast<Begin>(&S::BeginUpdate), &Batch::dt>;
      entry.root_terms = Terms::kSpecs;
      entry.begin_update = Loop<Terms, Call, Rows::kOne>::Run;
    }
  }
}

template <class S>
constexpr SystemEntry DescribeSystem() {
  using Has = Declares<S>;
  constexpr bool kDerived = requires { typename S::WarrenSystem; };
  static_assert(kDerived, "warren: a system inherits publicly from warren::System");
  SystemEntry entry;
  if constexpr (kDerived) {
    static_assert(!Has::kCollisions || S::kWarrenCollidable,
                  "warren: OnCollision needs COLLIDABLE(mask) after DECLARE_SYSTEM");
    static_assert(!Has::kTriggers || S::kWarrenTriggerable,
                  "warren: OnTrigger needs TRIGGERABLE after DECLARE_SYSTEM");
    static_assert(!Has::kRaycasts || S::kWarrenRaycaster,
                  "warren: OnRaycastHit needs RAYCASTER after DECLARE_SYSTEM");
    static_assert(Has::kRun || Has::kLate || Has::kGpu || Has::kEvents || Has::kBegin ||
                      Has::kStart || kTakesSignals<S>,
                  "warren: this system has no Run, LateUpdate, GPUUpdate, OnEvent or BeginUpdate; "
                  "check the spelling");
    entry = {.signature = SignatureOf<S>(),
             .file = S::kWarrenFile,
             .line = S::kWarrenLine,
             .category = S::kWarrenCategory,
             .serial = S::kWarrenSerial,
             .runs_on = S::kWarrenRunsOn,
             .after = S::kWarrenAfter,
             .before = S::kWarrenBefore,
             .system_class = &system_class<S>};
    if constexpr (Has::kTerms) {
      DescribeEntityFunctions<S>(entry);
    } else {
      DescribeExclusiveFunctions<S>(entry);
    }
    if constexpr (Has::kBegin) DescribeBeginUpdate<S>(entry);
    if constexpr (requires { static_cast<void (*)(World&)>(&S::OnWorldStart); }) {
      entry.on_world_start = &S::OnWorldStart;
    } else {
      static_assert(!Has::kStart,
                    "warren: OnWorldStart is a public `static void OnWorldStart(World&)`");
    }
  }
  return entry;
}

/// The file is part of the key, so that two classes of one name both register and can be refused.
template <class S, SystemList* kList, std::uint64_t kFileHash>
struct SystemRegistrar {
  static constinit inline SystemEntry entry = DescribeSystem<S>();
  static void Link() { LinkSystem(*kList, entry); }
  WARREN_GNU(init_priority(101)) static inline const AtStartup kLinked{Link};
};

}  // namespace warren::detail
