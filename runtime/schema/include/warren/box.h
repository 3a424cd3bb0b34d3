#pragma once

#include <utility>

namespace warren {

/// An optional field or a oneof member through which a message contains itself. It owns at most one
/// `T`, on the heap, and a copy of the box is a copy of that `T`.
template <class T>
class Box {
 public:
  constexpr Box() = default;
  Box(const T& value) : value_(new T(value)) {}
  Box(T&& value) : value_(new T(std::move(value))) {}
  Box(const Box& other) : value_(other ? new T(*other) : nullptr) {}
  Box(Box&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  Box& operator=(Box other) noexcept {
    std::swap(value_, other.value_);
    return *this;
  }
  ~Box() { delete value_; }

  explicit operator bool() const { return value_ != nullptr; }

  /// An empty box reads as the defaults of `T`, and stays empty.
  const T& operator*() const {
    if (value_ != nullptr) return *value_;
    static const T kDefaults{};
    return kDefaults;
  }
  const T* operator->() const { return &**this; }

  /// The value, for writing. An empty box is first given the defaults of `T`.
  T& Mutable() {
    if (value_ == nullptr) value_ = new T{};
    return *value_;
  }
  void Reset() { delete std::exchange(value_, nullptr); }

 private:
  T* value_ = nullptr;
};

}  // namespace warren
