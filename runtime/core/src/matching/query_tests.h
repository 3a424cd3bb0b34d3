#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "warren/cached_query.h"
#include "warren/field_access.h"

namespace warren::detail {

/// What one alternative in a query's text asks of a row.
struct RowTest {
  enum class Operator : std::uint8_t {
    kEqual,
    kUnequal,
    kAtMost,
    kAtLeast,
    kLess,
    kGreater,
    /// Text that holds another, or flags that include others.
    kContains,
  };
  /// A term of the row, by position, and a path in its component.
  struct Operand {
    std::size_t position = 0;
    std::string path = {};
  };

  bool Passes(const QueryRow& row) const;

  bool negated = false;
  /// Without a path, it asks only whether the term has found anything.
  Operand left = {};
  Operator relation = Operator::kEqual;
  /// Without this, the other side is `literal`.
  std::optional<Operand> right = {};
  Scalar literal = {};
};

}  // namespace warren::detail
