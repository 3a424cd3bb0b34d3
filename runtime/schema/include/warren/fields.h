#pragma once

#include <cstddef>
#include <cstdint>

#include "warren/field_access.h"
#include "warren/function_ref.h"

// For code that walks reflection tables. Nothing is checked: a field must be one of the message's
// own type. An address lasts until its list, map or `Box` changes.
namespace warren {

/// The type's own field of that number, or null.
const FieldInfo* FindField(const TypeInfo& type, std::uint32_t number);

/// How many values the field holds: 0 or 1 unless it is a list, an array or a map.
std::size_t CountValues(ConstView message, const FieldInfo& field);

/// Visits the address of each value that the field holds. A map's entries come in key order.
void ForEachValue(ConstView message, const FieldInfo& field, FunctionRef<void(const void*)> visit);
/// The same for writing. A map's keys must stay as they are.
void ForEachMutableValue(View message, const FieldInfo& field, FunctionRef<void(void*)> visit);

/// The address of a field that is not a list, an array or a map, present or not. An empty
/// `Box` gives the defaults of its type, which are shared.
const void* ValueAddress(ConstView message, const FieldInfo& field);

/// The same for writing, which fills an empty `Box`.
void* MutableAddress(View message, const FieldInfo& field);

/// Makes an optional field or a oneof member present, and returns the address of its value.
/// Switching a oneof resets the old member and the new one.
void* MarkPresent(View message, const FieldInfo& field);

/// The address of an element of a list or an array. `index` is below `CountValues`.
const void* ElementAddress(ConstView message, const FieldInfo& field, std::size_t index);
void* MutableElement(View message, const FieldInfo& field, std::size_t index);

/// Cuts a list short, or lengthens it with defaults. `count` is within its `max_count`.
void SetCount(View message, const FieldInfo& field, std::size_t count);

/// Copies an entry into a map, replacing that of its key. False, with no change, when it is full.
bool SetEntry(View message, const FieldInfo& field, ConstView entry);

using FieldTest = FunctionRef<bool(const FieldInfo&)>;

/// Whether the type has a field, at any depth, that is `wanted`. With `enters`, it looks inside
/// only the message fields that pass.
bool HasField(const TypeInfo& type, FieldTest wanted, FieldTest enters = {});

/// Whether the message is nested past `kMaxNesting`, so that `Decode` would refuse its bytes.
bool NestsTooDeep(ConstView message);

/// Reads one value, which is not a message, at an address given by the functions above.
Scalar ReadScalar(const FieldInfo& field, const void* value);

/// Overwrites `to` with `from`, which is of the same type and may be a part of it.
void Assign(View to, ConstView from);

/// Translates an entity reference. Null stays null without a call.
using ReferenceMap = FunctionRef<Entity(Entity)>;

/// Whether the type has an entity reference at any depth.
bool HasReferences(const TypeInfo& type);

/// Replaces every entity reference, at any depth.
void RemapReferences(View message, ReferenceMap map);

/// Visits each reference, at any depth, that is not null or that awaits a lasting name. `visit` may
/// change it.
void ForEachReference(View message, FunctionRef<void(const FieldInfo&, Entity&)> visit);

}  // namespace warren
