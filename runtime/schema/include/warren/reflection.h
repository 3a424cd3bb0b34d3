#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "warren/detail/layout.h"

namespace warren {

struct TypeInfo;

/// A stable hash of a type's full name.
using TypeId = std::uint64_t;

/// The id of the type called `full_name`, such as "game.Components.Health": 64-bit FNV-1a.
constexpr TypeId TypeIdOf(std::string_view full_name) {
  TypeId hash = 0xcbf29ce484222325U;
  for (const char c : full_name) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3U;
  return hash;
}

struct Documentation {
  std::string_view english = {};
  std::string_view japanese = {};
};

struct EnumValueInfo {
  std::string_view name = {};
  std::int32_t number = 0;
  Documentation doc = {};
};

struct EnumInfo {
  std::string_view full_name = {};
  std::string_view name = {};
  /// In declaration order.
  std::span<const EnumValueInfo> values = {};
  /// Whether any combination of the values' bits is valid.
  bool flags = false;
  /// Whether a number that it does not declare is valid too, as in proto3.
  bool open = false;
  Documentation doc = {};
};

/// What one value of a field is: protobuf's types, and a reference to an entity.
enum class FieldKind : std::uint8_t {
  kBool,
  kInt32,
  kInt64,
  kUInt32,
  kUInt64,
  kSInt32,
  kSInt64,
  kFixed32,
  kFixed64,
  kSFixed32,
  kSFixed64,
  kFloat,
  kDouble,
  kEnum,
  kString,
  kBytes,
  kMessage,
  kEntity,
};

/// How many values a field holds.
enum class FieldShape : std::uint8_t {
  /// Always one: `required`, or a proto3 scalar without `optional`.
  kSingle,
  /// One, with `has_x`. Present when `has_x` is true or the value differs from the default.
  kOptional,
  /// One, present when its oneof's `which_x` is this field's number.
  kOneof,
  /// Any number, up to `max_count` when that is set.
  kList,
  /// Exactly `max_count`.
  kArray,
  /// Like `kList`, of entries (`key` = 1, `value` = 2) with distinct keys.
  kMap,
};

/// What happens to a link when its target is destroyed.
enum class LinkRule : std::uint8_t {
  /// The field is no link.
  kNone,
  /// It keeps the stale handle.
  kKeep,
  /// It becomes null, or leaves its list.
  kClear,
  /// Its component, or its instance of a `multi` one, is removed.
  kRemove,
  /// Its entity is destroyed.
  kDestroy,
};

/// The number of the nameless message field that stands for a derived event's base. Protobuf
/// reserves it, so no schema can use it.
inline constexpr std::uint32_t kBaseFieldNumber = 19000;

/// How many `recursive` fields a value may nest, one inside another.
inline constexpr std::uint32_t kMaxNesting = 100;

struct FieldInfo {
  /// As spelled in the schema.
  std::string_view name = {};
  std::uint32_t number = 0;
  FieldKind kind = FieldKind::kBool;
  FieldShape shape = FieldShape::kSingle;
  /// The width of an integer in bits, after `int_size`; 0 for other kinds.
  std::uint8_t bits = 0;
  /// For `kMessage`; a map's entry type.
  const TypeInfo* message = nullptr;
  /// For `kEnum`.
  const EnumInfo* enumeration = nullptr;
  /// The name of the oneof, for `kOneof`.
  std::string_view oneof = {};
  /// The most elements; 0 is unbounded.
  std::uint32_t max_count = 0;
  /// As in nanopb: the most bytes, which for a string includes its terminator; 0 is unbounded.
  std::uint32_t max_size = 0;
  /// Whether a `bytes` value is always exactly `max_size` long.
  bool fixed_length = false;
  bool has_min = false;
  bool has_max = false;
  double min = 0;
  double max = 0;
  /// The step to which the network may round it; 0 is exact.
  double precision = 0;
  bool owner_only = false;
  bool transient = false;
  bool state = false;
  bool model = false;
  LinkRule link = LinkRule::kNone;
  /// Whether it is a list, a map, an optional field or a oneof member whose type leads back to the
  /// field's own message. Every cycle among types has such a field.
  bool recursive = false;
  std::span<const std::string_view> renamed_from = {};
  Documentation doc = {};
  detail::FieldLayout layout = {};
};

/// Field numbers from `first` to `last`, both included.
struct NumberRange {
  std::uint32_t first = 0;
  std::uint32_t last = 0;
};

enum class TypeKind : std::uint8_t { kStruct, kComponent, kEvent };

/// Everything known about one message. Generated tables are constant data and last for ever.
struct TypeInfo {
  std::string_view full_name = {};
  /// The last segment of `full_name`.
  std::string_view name = {};
  TypeId id = 0;
  TypeKind kind = TypeKind::kStruct;
  /// In declaration order. A derived event's first field is its base (`kBaseFieldNumber`).
  std::span<const FieldInfo> fields = {};
  /// The event that this one extends.
  const TypeInfo* base = nullptr;
  /// Components that are added with this one when absent.
  std::span<const TypeInfo* const> needs = {};
  /// Earlier full names.
  std::span<const std::string_view> renamed_from = {};
  /// The numbers that the schema declares `reserved`.
  std::span<const NumberRange> reserved = {};
  /// Whether Warren declares the type, so that a project's type of the same name shadows it.
  bool built_in = false;
  bool multi = false;
  bool sparse = false;
  bool transient = false;
  /// Whether it is one value, which follows an edit of its template whole or not at all.
  bool indivisible = false;
  bool replicate = false;
  bool from_client = false;
  /// It implies `replicate`.
  bool owner_only = false;
  bool input = false;
  bool lua_generate = false;
  bool lua_send = false;
  bool lua_receive = false;
  Documentation doc = {};
  detail::TypeLayout layout = {};
};

/// The types and enums that one `.proto` file declares, nested ones too, without map entries.
struct FileInfo {
  std::string_view name = {};
  std::span<const TypeInfo* const> types = {};
  std::span<const EnumInfo* const> enums = {};
};

/// The table of the generated message `T`.
template <class T>
constexpr const TypeInfo& TypeOf() {
  static_assert(detail::kIsMessage<T>,
                "warren: T is not a generated message; include its .warren.h header");
  return detail::Reflect<T>::kInfo;
}

}  // namespace warren
