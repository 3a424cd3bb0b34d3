#pragma once

#include "warren/detail/codec/slots.h"
#include "warren/function_ref.h"

// Map fields, whether they are inline arrays of entries or containers on the heap.
namespace warren::detail {

inline bool IsHeapMap(const FieldInfo& field) {
  return field.layout.container != nullptr && field.layout.container->each != nullptr;
}

const FieldInfo& KeyField(const FieldInfo& map);
const FieldInfo& MappedField(const FieldInfo& map);

Raw KeyOf(const FieldInfo& map, const void* entry);
bool KeyLess(FieldKind kind, const Raw& a, const Raw& b);

/// Visits the entries in key order. Of inline entries that share a key, only the last counts.
void ForEachEntry(const FieldInfo& map, const void* message, FunctionRef<void(const void*)> visit);

/// Null when the map has no such key.
const void* FindEntry(const FieldInfo& map, const void* message, const Raw& key);

/// Copies in `entry`, replacing that of its key. False, with no change, when the map is full.
bool PutEntry(const FieldInfo& map, void* message, const void* entry);

}  // namespace warren::detail
