#pragma once

#include <span>

#include "warren/reflection.h"

// The memory of types that are made at run time. Text, lists, arrays and maps are all on the heap,
// so a generous `max_size` or `max_count` costs nothing.
namespace warren::detail {

/// Fills in the layout of `fields`, and all but the `defaults` of `layout`.
/// False when the type would be too large.
bool LayOut(std::span<FieldInfo> fields, TypeLayout& layout);

/// Constructs a value whose fields are zero or empty, and whose messages hold their defaults.
void ConstructZero(const TypeInfo& type, void* value);

}  // namespace warren::detail
