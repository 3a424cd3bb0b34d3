#pragma once

#include <cstddef>
#include <cstdint>

namespace warren {
struct FieldInfo;
struct TypeInfo;
}  // namespace warren

namespace warren::detail {

struct ComponentOps;

/// Reaches the elements of a list or map that lives on the heap. A `Box` is a list of at most one.
struct ContainerOps {
  std::size_t (*size)(const void* container);
  /// New elements hold their defaults. A `std::map` can only be resized to 0.
  void (*resize)(const FieldInfo& field, void* container, std::size_t size);
  /// Null for a `std::map`.
  void* (*at)(void* container, std::size_t index);
  /// A `std::map` only: visits its `std::pair`s in key order.
  void (*each)(void* container, void* context, void (*visit)(void* context, void* entry));
  /// A `std::map` only: copies in a `std::pair<Key, Value>`, replacing the entry of that key.
  void (*put)(void* container, const void* entry);
};

/// Where a field is, within its message.
struct FieldLayout {
  /// Of the value, the first element of an inline array, or the container.
  std::uint32_t offset = 0;
  /// Of `bool has_x`, `std::uint32_t which_x` or an inline list's `std::uint32_t x_count`.
  std::uint32_t state_offset = 0;
  /// The size of one value or element.
  std::uint32_t stride = 0;
  /// Whether a string or bytes value is a `std::string`. Otherwise it is `char[max_size]`,
  /// `Bytes<max_size>` or, with `fixed_length`, `std::uint8_t[max_size]`.
  bool heap_text = false;
  /// Null for inline values and arrays.
  const ContainerOps* container = nullptr;
};

/// The lifetime functions of a type that is not trivially copyable.
struct LifetimeOps {
  void (*copy_construct)(const TypeInfo& type, void* to, const void* from);
  void (*move_construct)(const TypeInfo& type, void* to, void* from);
  void (*destroy)(const TypeInfo& type, void* value);
};

struct TypeLayout {
  std::uint32_t size = 0;
  std::uint32_t alignment = 0;
  /// Whether the type holds nothing: it has no fields, and is not a `from_header` type with data.
  bool empty = false;
  /// An instance that holds every default, and lasts as long as the table.
  const void* (*defaults)(const TypeInfo& type) = nullptr;
  /// Null when the type is trivially copyable.
  const LifetimeOps* lifetime = nullptr;
  /// A component's hooks and `RuntimeData`; null when its file can declare neither.
  const ComponentOps* component = nullptr;
};

/// Facts about a message that templates need at compile time.
enum Trait : std::uint32_t {
  kComponentTrait = 1U << 0U,
  kEventTrait = 1U << 1U,
  kMultiTrait = 1U << 2U,
  kSparseTrait = 1U << 3U,
  /// The component's file has the `include` option.
  kRuntimeDataTrait = 1U << 4U,
  kOnActivateTrait = 1U << 5U,
  kOnLoadedTrait = 1U << 6U,
  kOnDeactivateTrait = 1U << 7U,
};

/// Each generated header specialises this for its messages, with:
///
///     static constexpr TypeId kId;
///     static constexpr std::uint32_t kTraits;
///     static const TypeInfo kInfo;
template <class T>
struct Reflect {};

/// The number of the field that a pointer to a member names, if that is a link.
template <auto kMember>
inline constexpr std::uint32_t kLinkNumber = 0;

template <class T>
inline constexpr bool kIsMessage = requires {
  Reflect<T>::kId;
};

template <class T>
constexpr bool HasTrait(Trait trait) {
  if constexpr (kIsMessage<T>) {
    return (Reflect<T>::kTraits & trait) != 0;
  } else {
    return false;
  }
}

}  // namespace warren::detail
