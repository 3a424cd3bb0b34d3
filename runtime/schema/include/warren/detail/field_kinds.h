#pragma once

#include "warren/reflection.h"

namespace warren::detail {

/// An enum counts as a signed integer.
constexpr bool IsSigned(FieldKind kind) {
  return kind == FieldKind::kInt32 || kind == FieldKind::kInt64 || kind == FieldKind::kSInt32 ||
         kind == FieldKind::kSInt64 || kind == FieldKind::kSFixed32 ||
         kind == FieldKind::kSFixed64 || kind == FieldKind::kEnum;
}

constexpr bool IsUnsigned(FieldKind kind) {
  return kind == FieldKind::kUInt32 || kind == FieldKind::kUInt64 || kind == FieldKind::kFixed32 ||
         kind == FieldKind::kFixed64;
}

}  // namespace warren::detail
