#pragma once

#include <cstdint>

#include "warren/reflection.h"

// The field numbers by which saves and compiled templates describe their types, as
// warren/formats/save.proto declares them.
namespace warren::detail::save {

/// The fields of a `Save` that list its types.
struct TypeListField {
  enum : std::uint8_t { kTypeNames = 4, kTypes = 12, kEnums };
};
/// Of a `SavedType` and a `SavedEnum`.
struct TypeField {
  enum : std::uint8_t { kName = 1, kMembers, kFlags, kRenamedFrom, kOpen };
};
/// Of a `SavedField`; the first two are also a `SavedEnum.Value`'s.
struct MemberField {
  enum : std::uint8_t {
    kNumber = 1,
    kName,
    kKind,
    kShape,
    kBits,
    kType,
    kOneof,
    kDefault,
    kRenamedFrom
  };
};

// A save stores these as their numbers.
static_assert(static_cast<int>(FieldKind::kFloat) == 11 &&
              static_cast<int>(FieldKind::kEntity) == 17);
static_assert(static_cast<int>(FieldShape::kList) == 3 && static_cast<int>(FieldShape::kMap) == 5);

}  // namespace warren::detail::save
