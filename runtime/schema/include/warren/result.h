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

  explicit operator bool() const {
    if (failed_) NoteRead();
    return !failed_;
  }
  const std::vector<Diagnostic>& Diagnostics() const {
    NoteRead();
    return diagnostics_;
  }

  void Add(Diagnostic diagnostic);
  void Add(const Status& other);

  /// Every diagnostic, each followed by a newline.
  std::string ToString() const;

 private:
  friend class detail::Context;

  void NoteRead() const {
    if (read_) *read_ = true;
  }

  std::vector<Diagnostic> diagnostics_;
  /// Shared by copies. Its deleter reports the failure unless it is true.
  std::shared_ptr<bool> read_;
  bool failed_ = false;
  /// Whether a world has reported the failure already.
  bool reported_ = false;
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
