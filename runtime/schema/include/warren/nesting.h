#pragma once

#include <cstdint>
#include <string>

#include "warren/reflection.h"

namespace warren {

/// How far into a value a walk has come. A walk that input leads must stop where it is `TooDeep`.
class Nesting {
 public:
  /// Inside a value of the message field.
  constexpr Nesting Into(const FieldInfo& field) const {
    Nesting inner = *this;
    ++inner.messages_;
    if (field.recursive) ++inner.turns_;
    if (field.recursive && inner.messages_ > kMostMessages) inner.turns_ = kMaxNesting + 1;
    return inner;
  }
  constexpr bool TooDeep() const { return turns_ > kMaxNesting; }

  /// What is said of a field that is `TooDeep`, after its name.
  static std::string Fault() {
    return "nests more than " + std::to_string(kMaxNesting) +
           " deep; keep a long chain in one list";
  }

 private:
  /// Bounds the stack where each turn of a cycle passes through many messages.
  static constexpr std::uint32_t kMostMessages = 10 * kMaxNesting;

  std::uint32_t turns_ = 0;
  std::uint32_t messages_ = 0;
};

}  // namespace warren
