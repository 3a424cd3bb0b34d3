#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "warren/diagnostic.h"

namespace warren {

namespace detail {
class Context;
}

/// The outcome of a call. It is true unless it holds an error; a success may still hold warnings.
/// A failure of a call on a world that nobody looks at goes to that world's diagnostic handler.
class Status {
 public:
  Status() = default;
  Status(Diagnostic diagnostic) { Add(std::move(diagnostic)); }
  Status(const Status& other) : body_(other.body_ ? Copy(*other.body_) : nullptr) {}
  Status(Status&&) noexcept = default;
  Status& operator=(const Status& other) { return *this = Status(other); }
  Status& operator=(Status&&) noexcept = default;
  ~Status() = default;

  explicit operator bool() const {
    if (!body_ || !body_->failed) return true;
    NoteRead();
    return false;
  }
  const std::vector<Diagnostic>& Diagnostics() const;

  void Add(Diagnostic diagnostic);
  void Add(const Status& other);

  /// Every diagnostic, each followed by a newline.
  std::string ToString() const;

 private:
  friend class detail::Context;

  struct Body {
    std::vector<Diagnostic> diagnostics;
    /// Shared by copies. Its deleter reports the failure unless it is true.
    std::shared_ptr<bool> read;
    bool failed = false;
    /// Whether a world has reported the failure already.
    bool reported = false;
  };
  struct Delete {
    void operator()(Body* body) const { Free(body); }
  };

  static Body* Copy(const Body& body);
  static void Free(Body* body);
  void NoteRead() const {
    if (body_->read) *body_->read = true;
  }

  /// Null when there is nothing to say, so that a success costs its caller one word.
  std::unique_ptr<Body, Delete> body_;
};

namespace detail {
/// Prints the diagnostics and aborts.
[[noreturn]] void AbortOnFailedResult(const Status& status);
}  // namespace detail

/// A value, or the errors that prevented it.
template <class T>
class Result : public Status {
 public:
  Result(T value, Status warnings = {}) : Status(std::move(warnings)), value_(std::move(value)) {}
  /// `failure` must hold an error.
  Result(Status failure) : Status(std::move(failure)) {}
  Result(Diagnostic error) : Status(std::move(error)) {}

  /// The value. Reading a failed result is a bug in the caller: it prints the errors and aborts.
  T& operator*() & { return *operator->(); }
  const T& operator*() const& { return *operator->(); }
  T operator*() && { return std::move(*operator->()); }
  T* operator->() { return const_cast<T*>(std::as_const(*this).operator->()); }
  const T* operator->() const {
    if (!value_ || !*this) detail::AbortOnFailedResult(*this);
    return &*value_;
  }

 private:
  std::optional<T> value_;
};

}  // namespace warren
