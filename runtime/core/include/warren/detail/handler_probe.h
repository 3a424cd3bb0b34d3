#pragma once

#include <type_traits>
#include <utility>

#include "warren/detail/compiler.h"
#include "warren/detail/kernel.h"
#include "warren/detail/signal_handlers.h"
#include "warren/detail/system_entry.h"
#include "warren/events.h"

// Finds a system's OnEvent overloads. An unevaluated call makes the compiler try to convert a probe
// to the event parameter of every overload, and each attempt instantiates a registrar for that
// type.
namespace warren::detail {

template <class S>
inline SystemClass system_class;

template <class S, class E>
struct Handler {
  using Inputs = typename S::Inputs;
  using Outputs = typename S::Outputs;
  using Reader = void (*)(const Inputs&, Outputs&, const E&);
  using Writer = EventResult (*)(const Inputs&, Outputs&, E&);
  static constexpr bool kReads = requires { static_cast<Reader>(&S::OnEvent); };
  static constexpr bool kWrites = requires { static_cast<Writer>(&S::OnEvent); };
  static constexpr bool kAny = std::is_same_v<E, AnyEvent> && kReads;

  static constexpr const TypeInfo* EventType() {
    if constexpr (kAny) {
      return nullptr;
    } else {
      return &EventInfo<E>();
    }
  }

  static void Invoke(const Inputs& inputs, Outputs& outputs, const Batch& batch) {
    if constexpr (kAny) {
      S::OnEvent(inputs, outputs, AnyEvent{{*batch.event_type, batch.event}});
    } else if constexpr (kWrites) {
      *batch.result = S::OnEvent(inputs, outputs, *static_cast<E*>(batch.event));
    } else if constexpr (kReads) {
      S::OnEvent(inputs, outputs, *static_cast<const E*>(batch.event));
    }
  }

  static void Link() {
    static_assert(kReads != kWrites,
                  "warren: a handler is `static void OnEvent(const Inputs&, Outputs&, const E&)` "
                  "or `static EventResult OnEvent(const Inputs&, Outputs&, E&)`, public, and one "
                  "for each event");
    static HandlerEntry entry = {nullptr, EventType(), Loop<TermsOf<S>, Handler, Rows::kOne>::Run,
                                 kWrites};
    if constexpr (requires { S::WarrenPriority(std::type_identity<E>()); }) {
      entry.has_priority = true;
      entry.priority = S::WarrenPriority(std::type_identity<E>());
    }
    LinkHandler(system_class<S>, entry);
  }
};

template <class S, class E>
inline constexpr bool kHandles = Handler<S, E>::kReads || Handler<S, E>::kWrites;

template <const AtStartup*>
struct Mention;

template <class S, class E>
struct HandlerRegistrar {
  WARREN_GNU(init_priority(101)) static inline const AtStartup kLinked{Handler<S, E>::Link};
  using Linked = Mention<&kLinked>;
  static constexpr bool kConverts = false;
};

template <class S>
struct EventProbe {
  template <class E, std::enable_if_t<HandlerRegistrar<S, std::remove_cv_t<E>>::kConverts, int> = 0>
  operator E&() const;
};

/// Reaches the overloads that take `E&&`, which are then refused.
template <class S>
struct RvalueProbe {
  template <class E,
            std::enable_if_t<HandlerRegistrar<S, std::remove_cvref_t<E>>::kConverts, int> = 0>
  operator E&&() const;
};

template <class S, class E>
struct WrongArity {
  static_assert(!std::is_same_v<E, E>,
                "warren: OnEvent takes three parameters: const Inputs&, Outputs& and the event");
  static constexpr bool kConverts = false;
};

template <class S>
struct ArityProbe {
  template <class E, std::enable_if_t<WrongArity<S, std::remove_cv_t<E>>::kConverts, int> = 0>
  operator E&() const;
};

template <class S, class... Arguments>
inline constexpr bool kTakesEvent = requires(S& system) {
  system.OnEvent(Arguments()...);
};

template <class S>
constexpr void FindHandlers() {
  static_assert(!kTakesEvent<S, Anything, Anything, EventProbe<S>> &&
                    !kTakesEvent<S, Anything, Anything, RvalueProbe<S>>,
                "warren: OnEvent cannot be a template; write one overload for each event");
  static_assert(!kTakesEvent<S> && !kTakesEvent<S, ArityProbe<S>> &&
                    !kTakesEvent<S, Anything, ArityProbe<S>> &&
                    !kTakesEvent<S, Anything, Anything, Anything, ArityProbe<S>> &&
                    !kTakesEvent<S, Anything, Anything, Anything, Anything, ArityProbe<S>>,
                "warren: OnEvent takes three parameters: const Inputs&, Outputs& and the event");
}

}  // namespace warren::detail
