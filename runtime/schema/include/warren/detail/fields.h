#pragma once

#include <cstddef>
#include <cstdint>

#include "warren/field_access.h"
#include "warren/function_ref.h"

// Unchecked primitives for code that walks reflection tables.
namespace warren::detail {

/// The type's own field of that number, or null.
const FieldInfo* FindField(const TypeInfo& type, std::uint32_t number);

/// How many values the field holds: 0 or 1 unless it is a list, an array or a map.
std::size_t CountValues(ConstView message, const FieldInfo& field);

/// Visits the address of each value that the field holds. A map's entries come in key order.
void ForEachValue(ConstView message, const FieldInfo& field, FunctionRef<void(const void*)> visit);

/// The address of a field that is not a list, an array or a map, present or not. An empty
/// `Box` gives the defaults of its type, which are shared.
const void* ValueAddress(ConstView message, const FieldInfo& field);

/// The same for writing, which fills an empty `Box`.
void* MutableAddress(View message, const FieldInfo& field);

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

/// Carries an edit of a template to a value that was made from it: each field in which `live` still
/// equals `before` takes its value from `after`. A list or an `indivisible` message counts as one
/// field. With `keep_state`, `state` fields stay. Returns whether anything changed.
bool FollowEdit(View live, ConstView before, ConstView after, bool keep_state);

/// Whether the two differ in nothing but `transient` fields.
bool EqualWhenStored(ConstView a, ConstView b);

/// Folds the message into `seed`, leaving out `transient` fields. Messages that are `Equal` after
/// `map` give the same result on every platform.
std::uint64_t HashValue(ConstView message, std::uint64_t seed, ReferenceMap map);

}  // namespace warren::detail
