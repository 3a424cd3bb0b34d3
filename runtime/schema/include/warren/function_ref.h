#pragma once

#include <type_traits>

namespace warren {

template <class Signature>
class FunctionRef;

/// A borrowed callable, for parameters. The callable must outlive it.
template <class R, class... Args>
class FunctionRef<R(Args...)> {
 public:
  FunctionRef() = default;

  template <class F>
  requires(!std::is_base_of_v<FunctionRef, F> && std::is_invocable_r_v<R, const F&, Args...>)
      FunctionRef(const F& callable)
      : callable_(&callable), call_([](const void* f, Args... args) -> R {
          return (*static_cast<const F*>(f))(static_cast<Args>(args)...);
        }) {}

  explicit operator bool() const { return call_ != nullptr; }
  R operator()(Args... args) const { return call_(callable_, static_cast<Args>(args)...); }

 private:
  const void* callable_ = nullptr;
  R (*call_)(const void*, Args...) = nullptr;
};

}  // namespace warren
