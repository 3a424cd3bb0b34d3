#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "warren/detail/kernel.h"
#include "warren/detail/system_entry.h"
#include "warren/detail/type_key.h"
#include "warren/signals.h"

// The kernels of signals' handlers, and what `RaycastAsync` needs.
namespace warren::detail {

/// Whose call a raycaster's inputs belong to.
struct Caller {
  Outbox* outbox = nullptr;
  Entity entity = {};
};

/// What a raycaster's `Inputs` really are, so that `RaycastAsync` needs nothing else.
template <class Inputs>
struct CastingInputs : Inputs {
  template <Binder... B>
  CastingInputs(const B&... binders) : Inputs{binders...} {}

  mutable Caller warren_caller;
};

template <class In, class Out>
struct CastingTerms : TermList<In, Out> {
  using Inputs = CastingInputs<In>;
};

/// The terms that a system's per-entity functions are called with.
template <class S>
using TermsOf =
    std::conditional_t<S::kWarrenRaycaster, CastingTerms<typename S::Inputs, typename S::Outputs>,
                       TermList<typename S::Inputs, typename S::Outputs>>;

void QueueRaycast(const Caller& caller, const AsyncRaycastRequest& request);

template <class Inputs, class Given>
void QueueRaycast(const Given& inputs, const AsyncRaycastRequest& request) {
  static_assert(std::is_same_v<Given, Inputs>,
                "warren: RaycastAsync takes the Inputs that the system was called with");
  QueueRaycast(static_cast<const CastingInputs<Given>&>(inputs).warren_caller, request);
}

/// What `Batch::event` points to during a signal.
struct SignalArguments {
  const void* value = nullptr;
  /// The other entity's row, if there is one.
  const Batch* other = nullptr;
};

struct NoOutputs {};

/// Calls `kFunction` with the other entity's terms, and a `Value`.
template <auto kFunction, class Other, class Value,
          class Indices = std::make_index_sequence<TermList<Other, NoOutputs>::kInputs>>
struct CallWithOther;

template <auto kFunction, class Other, class Value, std::size_t... I>
struct CallWithOther<kFunction, Other, Value, std::index_sequence<I...>> {
  template <class Inputs, class Outputs>
  static void Invoke(const Inputs& inputs, Outputs& outputs, const Batch& batch) {
    const auto& signal = *static_cast<const SignalArguments*>(batch.event);
    [[maybe_unused]] std::uint32_t marks = 0;
    const Other other{RowBinder<true>{*signal.other, signal.other->terms[I], 0, &marks}...};
    kFunction(inputs, outputs, other, *static_cast<const Value*>(signal.value));
  }
};

template <auto kFunction, class Value>
struct CallWithValue {
  template <class Inputs, class Outputs>
  static void Invoke(const Inputs& inputs, Outputs& outputs, const Batch& batch) {
    const auto& signal = *static_cast<const SignalArguments*>(batch.event);
    kFunction(inputs, outputs, *static_cast<const Value*>(signal.value));
  }
};

template <class S, auto kFunction, class Function = decltype(kFunction)>
struct SignalHandler {
  static_assert(!std::is_same_v<S, S>,
                "warren: a signal's handler is a public `static void Name(const Inputs&, Outputs&, "
                "const Signal&)`, with the other entity's terms before the signal if it has one");
  static constexpr SignalEntry Describe() { return {}; }
};

template <class S, auto kFunction, class Value>
struct SignalHandler<S, kFunction,
                     void (*)(const typename S::Inputs&, typename S::Outputs&, Value)> {
  using Signal = std::remove_cvref_t<Value>;
  static constexpr SignalEntry Describe() {
    return {kKeyOf<Signal>, Loop<TermsOf<S>, CallWithValue<kFunction, Signal>, Rows::kOne>::Run};
  }
};

template <class S, auto kFunction, class Other, class Value>
struct SignalHandler<
    S, kFunction, void (*)(const typename S::Inputs&, typename S::Outputs&, const Other&, Value)> {
  using Signal = std::remove_cvref_t<Value>;
  static constexpr SignalEntry Describe() {
    using OtherTerms = TermList<Other, NoOutputs>;
    if constexpr (OtherTerms::kValid) {
      return {kKeyOf<Signal>,
              Loop<TermsOf<S>, CallWithOther<kFunction, Other, Signal>, Rows::kOne>::Run, true,
              OtherTerms::kSpecs};
    } else {
      return {};
    }
  }
};

/// What `WARREN_SIGNALS` names.
template <auto... kFunctions>
struct SignalList {};

template <class S>
using CollisionHandler = void (*)(const typename S::Inputs&, typename S::Outputs&,
                                  const typename S::ColliderInputs&, const Collision&);
template <class S>
using TriggerHandler = void (*)(const typename S::Inputs&, typename S::Outputs&,
                                const typename S::TriggererInputs&, TriggerEventType);
template <class S>
using RaycastHandler = void (*)(const typename S::Inputs&, typename S::Outputs&,
                                const RaycastResult&);

template <class S, auto... kFunctions>
constexpr auto DescribeSignals(SignalList<kFunctions...> /*own*/) {
  SignalEntry collision;
  SignalEntry trigger;
  SignalEntry raycast;
  if constexpr (requires { static_cast<CollisionHandler<S>>(&S::OnCollision); }) {
    collision = SignalHandler<S, static_cast<CollisionHandler<S>>(&S::OnCollision)>::Describe();
    collision.mask = S::kWarrenCollisionMask;
  } else {
    static_assert(!S::kWarrenCollidable,
                  "warren: COLLIDABLE needs a public struct ColliderInputs, and a public `static "
                  "void OnCollision(const Inputs&, Outputs&, const ColliderInputs&, const "
                  "Collision&)`");
  }
  if constexpr (requires { static_cast<TriggerHandler<S>>(&S::OnTrigger); }) {
    trigger = SignalHandler<S, static_cast<TriggerHandler<S>>(&S::OnTrigger)>::Describe();
  } else {
    static_assert(!S::kWarrenTriggerable,
                  "warren: TRIGGERABLE needs a public struct TriggererInputs, and a public `static "
                  "void OnTrigger(const Inputs&, Outputs&, const TriggererInputs&, "
                  "TriggerEventType)`");
  }
  if constexpr (requires { static_cast<RaycastHandler<S>>(&S::OnRaycastHit); }) {
    raycast = SignalHandler<S, static_cast<RaycastHandler<S>>(&S::OnRaycastHit)>::Describe();
    raycast.addressed = true;
  } else {
    static_assert(!S::kWarrenRaycaster,
                  "warren: RAYCASTER needs a public `static void OnRaycastHit(const Inputs&, "
                  "Outputs&, const RaycastResult&)`");
  }
  return std::array{collision, trigger, raycast, SignalHandler<S, kFunctions>::Describe()...};
}

template <class S>
inline constexpr auto kSignalsOf = DescribeSignals<S>(decltype(S::WarrenSignals())());

}  // namespace warren::detail
