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

constexpr bool IsReal(FieldKind kind) {
  return kind == FieldKind::kFloat || kind == FieldKind::kDouble;
}

/// The kind as a schema spells it, such as `sint32`.
constexpr std::string_view KindName(FieldKind kind) {
  constexpr std::string_view kNames[] = {
      "bool",   "int32",   "int64",   "uint32",   "uint64",   "sint32",
      "sint64", "fixed32", "fixed64", "sfixed32", "sfixed64", "float",
      "double", "enum",    "string",  "bytes",    "message",  "warren.EntityRef"};
  static_assert(std::size(kNames) == static_cast<std::size_t>(FieldKind::kEntity) + 1);
  return kNames[static_cast<std::size_t>(kind)];
}

}  // namespace warren::detail
