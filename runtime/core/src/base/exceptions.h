#pragma once

#include <cstddef>
#include <exception>
#include <vector>

#include "base/override.h"

namespace warren::detail {

class Context;

/// Exceptions that the game's code has thrown, oldest first.
using Thrown = std::vector<std::exception_ptr>;

/// Holds back the game's exceptions until the call of the world's that led to them has finished.
class Exceptions {
 public:
  explicit Exceptions(Context& context) : context_(context) {}

  /// Where code on the world's own thread puts what it catches.
  Thrown& Held() { return held_; }

  /// Calls the game's code, keeps what it throws, and returns whether it returned. The calls that
  /// the code makes on the world throw only their own exceptions.
  template <class Call>
  bool Hold(const Call& call) {
    const Override outer(outer_count_, held_.size());
#if defined(__cpp_exceptions)
    try {
      call();
    } catch (...) {
      held_.push_back(std::current_exception());
      return false;
    }
#else
    call();
#endif
    return true;
  }

  /// The last step of a call: throws the first of its exceptions, and reports the others.
  void Rethrow() {
    if (held_.size() > outer_count_) ThrowFirst();
  }
  /// In place of `Rethrow`, inside a `Hold`: leaves them to the call that is further out.
  void PassOutward() { outer_count_ = held_.size(); }
  /// Reports them all, where nothing may be thrown.
  void ReportAll();

 private:
  [[noreturn, gnu::cold]] void ThrowFirst();

  Context& context_;
  Thrown held_;
  /// How many of them belong to calls further out.
  std::size_t outer_count_ = 0;
};

}  // namespace warren::detail
