#pragma once

#include "warren/codec.h"
#include "warren/detail/codec/slots.h"

// Whether values would be stored alike. `options.skip_transient` leaves those fields out, and
// `options.references` translates the references of the first operand.
namespace warren::detail {

/// Compares one value or element.
bool SameValue(const FieldInfo& field, const void* a, const void* b, const EncodeOptions& options);

/// Compares one field of two messages of `type`.
bool SameField(const TypeInfo& type, const FieldInfo& field, const void* a, const void* b,
               const EncodeOptions& options);

/// Whether a field that is not a list, an array or a map holds a value.
inline bool IsPresent(ConstView message, const FieldInfo& field,
                      const EncodeOptions& options = {}) {
  if (field.shape == FieldShape::kOneof) return IsActiveMember(field, message.data);
  if (field.recursive) return ListSize(field, message.data) != 0;
  const FieldLayout& layout = field.layout;
  return field.shape != FieldShape::kOptional ||
         Load<std::uint8_t>(Offset(message.data, layout.state_offset)) != 0 ||
         !SameValue(field, Offset(message.data, layout.offset),
                    Offset(Defaults(*message.type), layout.offset), options);
}

/// The bits of an entity reference after `map`, which may be empty.
inline std::uint64_t Translate(std::uint64_t bits, FunctionRef<Entity(Entity)> map) {
  const Entity reference = Entity::FromBits(bits);
  return reference && map ? RawBits(map(reference)) : bits;
}

}  // namespace warren::detail
