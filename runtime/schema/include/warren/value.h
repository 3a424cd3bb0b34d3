#pragma once

#include "warren/reflection.h"

namespace warren {

/// A borrowed, read-only message of any type.
struct ConstView {
  ConstView() = default;
  ConstView(const TypeInfo& value_type, const void* value) : type(&value_type), data(value) {}
  template <class T>
  requires detail::kIsMessage<T> ConstView(const T& value) : ConstView(TypeOf<T>(), &value) {}

  const TypeInfo* type = nullptr;
  const void* data = nullptr;
};

/// A borrowed, writable message of any type.
struct View {
  View() = default;
  View(const TypeInfo& value_type, void* value) : type(&value_type), data(value) {}
  template <class T>
  requires detail::kIsMessage<T> View(T& value) : View(TypeOf<T>(), &value) {}
  operator ConstView() const { return {*type, data}; }

  const TypeInfo* type = nullptr;
  void* data = nullptr;
};

/// An owned message of a type chosen at run time. The type's table must outlive it.
class Value {
 public:
  /// Holds the type's defaults.
  explicit Value(const TypeInfo& type);
  explicit Value(ConstView original);
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(Value other) noexcept;
  ~Value();

  const TypeInfo& Type() const { return *type_; }
  void* Data() { return data_; }
  const void* Data() const { return data_; }
  /// Null unless it is a `T`.
  template <class T>
  const T* As() const {
    return type_ == &TypeOf<T>() ? static_cast<const T*>(data_) : nullptr;
  }
  operator View() { return {*type_, data_}; }
  operator ConstView() const { return {*type_, data_}; }

 private:
  const TypeInfo* type_;
  void* data_;
};

/// Whether two messages are of one type and would be stored alike. Padding, unused capacity and
/// inactive oneof members do not count; floats are compared by their bits.
bool Equal(ConstView a, ConstView b);

}  // namespace warren
