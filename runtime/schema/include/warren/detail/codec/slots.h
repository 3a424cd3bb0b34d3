#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "warren/detail/field_kinds.h"
#include "warren/fields.h"
#include "warren/value.h"

// The memory behind a field. Readers trust no count or terminator that C++ code may have written;
// writers expect values that have been checked.
namespace warren::detail {

/// One value that is not a message. A signed number is sign-extended, a float or an entity is its
/// bits, and a string or bytes value is `text`.
struct Raw {
  std::uint64_t number = 0;
  std::string_view text = {};

  friend bool operator==(const Raw&, const Raw&) = default;
};

constexpr bool IsText(FieldKind kind) {
  return kind == FieldKind::kString || kind == FieldKind::kBytes;
}

constexpr bool IsRepeated(const FieldInfo& field) {
  return field.shape == FieldShape::kList || field.shape == FieldShape::kArray ||
         field.shape == FieldShape::kMap;
}

/// Whether the field is a `Box`, which the functions for lists take as a list of at most one.
constexpr bool IsBoxed(const FieldInfo& field) { return field.recursive && !IsRepeated(field); }

/// The width of an integer or enum field.
constexpr unsigned IntegerBits(const FieldInfo& field) {
  if (field.bits != 0) return field.bits;
  const FieldKind kind = field.kind;
  const bool wide = kind == FieldKind::kInt64 || kind == FieldKind::kUInt64 ||
                    kind == FieldKind::kSInt64 || kind == FieldKind::kFixed64 ||
                    kind == FieldKind::kSFixed64;
  return wide ? 64 : 32;
}

inline void* Offset(void* base, std::size_t bytes) { return static_cast<char*>(base) + bytes; }
inline const void* Offset(const void* base, std::size_t bytes) {
  return static_cast<const char*>(base) + bytes;
}

template <class T>
T Load(const void* address) {
  T value;
  std::memcpy(&value, address, sizeof value);
  return value;
}

template <class T>
void Store(void* address, T value) {
  std::memcpy(address, &value, sizeof value);
}

inline const void* Defaults(const TypeInfo& type) { return type.layout.defaults(type); }

template <class Signed, class Unsigned>
std::uint64_t LoadInteger(FieldKind kind, const void* value) {
  if (IsSigned(kind)) return static_cast<std::uint64_t>(std::int64_t{Load<Signed>(value)});
  return Load<Unsigned>(value);
}

inline std::uint64_t LoadNumber(const FieldInfo& field, const void* value) {
  if (field.kind == FieldKind::kBool) return Load<std::uint8_t>(value) != 0 ? 1 : 0;
  switch (field.layout.stride) {
    case 1:
      return LoadInteger<std::int8_t, std::uint8_t>(field.kind, value);
    case 2:
      return LoadInteger<std::int16_t, std::uint16_t>(field.kind, value);
    case 4:
      return LoadInteger<std::int32_t, std::uint32_t>(field.kind, value);
    default:
      return Load<std::uint64_t>(value);
  }
}

inline void StoreNumber(const FieldInfo& field, void* value, std::uint64_t number) {
  switch (field.layout.stride) {
    case 1:
      return Store(value, static_cast<std::uint8_t>(number));
    case 2:
      return Store(value, static_cast<std::uint16_t>(number));
    case 4:
      return Store(value, static_cast<std::uint32_t>(number));
    default:
      return Store(value, number);
  }
}

std::string_view LoadText(const FieldInfo& field, const void* value);
void StoreText(const FieldInfo& field, void* value, std::string_view text);

inline Raw LoadRaw(const FieldInfo& field, const void* value) {
  return IsText(field.kind) ? Raw{0, LoadText(field, value)} : Raw{LoadNumber(field, value)};
}

inline void StoreRaw(const FieldInfo& field, void* value, const Raw& raw) {
  if (IsText(field.kind)) {
    StoreText(field, value, raw.text);
  } else {
    StoreNumber(field, value, raw.number);
  }
}

/// Overwrites one value or element with another of the same field.
void CopyValue(const FieldInfo& field, void* to, const void* from);

/// Overwrites one field, with its presence or count, from another message of the same type.
void CopyField(const FieldInfo& field, void* to, const void* from);

/// The elements of a list, an array or an inline map. `ListSize` and `ResizeList(0)` also work on
/// a heap map.
std::size_t ListSize(const FieldInfo& field, const void* message);
void* ListAt(const FieldInfo& field, void* message, std::size_t index);
inline const void* ListAt(const FieldInfo& field, const void* message, std::size_t index) {
  return ListAt(field, const_cast<void*>(message), index);
}
/// New elements hold their defaults. The size must be within `max_count`.
void ResizeList(const FieldInfo& field, void* message, std::size_t size);

inline bool IsActiveMember(const FieldInfo& field, const void* message) {
  return Load<std::uint32_t>(Offset(message, field.layout.state_offset)) == field.number;
}

/// Marks an optional field or a whole oneof absent, leaving the value as it is. An optional `Box`
/// has no mark.
void MarkAbsent(const FieldInfo& field, void* message);

/// Empties a list or map, unsets an optional field or a oneof member, and resets anything else.
void ClearField(View message, const FieldInfo& field);

}  // namespace warren::detail
