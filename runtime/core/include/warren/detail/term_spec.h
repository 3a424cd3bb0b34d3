#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "warren/detail/lookup_source.h"
#include "warren/detail/multi_list.h"
#include "warren/entity_id.h"
#include "warren/reflection.h"

namespace warren::detail {

enum class Role : std::uint8_t {
  kRequired,
  kOptional,
  kExcluded,
  kLookup,
  kQuery,
  kLingering,
  kCommands,
  kService,
  kTree,
  kTemplates,
};

/// What a batch's pointer for a term points to.
enum class Placement : std::uint8_t {
  /// The first row's cell, or null when the table has none.
  kColumn,
  /// One address per row; or, in a uniform batch, the cell that all rows share.
  kIndirect,
  /// One thing for all rows.
  kShared,
};

/// One member of `Inputs` or `Outputs`, or one condition of an exclusion or a query.
struct TermSpec {
  Role role = Role::kRequired;
  Source source = Source::kSelf;
  Placement placement = Placement::kShared;
  bool output = false;
  bool changed = false;
  bool computed = false;
  const TypeInfo* type = nullptr;
  TypeId type_id = 0;
  const TypeInfo* marker = nullptr;
  /// The size of a component with its `RuntimeData`, as the system's source file sees it.
  std::uint32_t stored_size = 0;
  std::uint32_t cell_size = 0;
  /// The terms of a query.
  std::span<const TermSpec> nested = {};
  /// A service's `kServiceKey` and `SignatureOf`.
  const void* service_key = nullptr;
  const char* service_signature = nullptr;
};

/// The most terms in one system or query.
inline constexpr std::size_t kMaxTerms = 48;

constexpr Placement PlacementOf(Source source, bool sparse) {
  if (source == Source::kRoot) return Placement::kShared;
  return source == Source::kSelf && !sparse ? Placement::kColumn : Placement::kIndirect;
}

template <class T>
constexpr const TypeInfo* ComponentInfo() {
  static_assert(HasTrait<T>(kComponentTrait),
                "warren: this type is not a component; declare it in a package with a Components "
                "segment, or with (warren.message).kind = COMPONENT");
  if constexpr (kIsMessage<T>) {
    return &Reflect<T>::kInfo;
  } else {
    return nullptr;
  }
}

template <class E>
constexpr const TypeInfo& EventInfo() {
  static_assert(HasTrait<E>(kEventTrait),
                "warren: this type is not an event; declare it in a package with an Events "
                "segment, or with (warren.message).kind = EVENT");
  return TypeOf<E>();
}

template <Source kKind, class Marker = void>
struct LookupKind {
  static constexpr Source kSource = kKind;
  static constexpr const TypeInfo* MarkerInfo() {
    if constexpr (std::is_void_v<Marker>) {
      return nullptr;
    } else {
      return ComponentInfo<Marker>();
    }
  }
};

template <class T, class From>
constexpr TermSpec ComponentTerm(Role role, bool changed = false) {
  static_assert(
      requires { From::kSource; },
      "warren: a lookup is FromSelf, FromParents, FromSelfOrParents, FromParentWith<C>, "
      "FromUnderCompInc<C> or FromRoot");
  TermSpec spec = {.role = role, .source = From::kSource, .changed = changed};
  spec.type = ComponentInfo<T>();
  spec.marker = From::MarkerInfo();
  if constexpr (std::is_same_v<T, EventManagerHandle>) {
    // Only the root has it, so this common lookup needs no cache.
    if (spec.source == Source::kSelfOrParents) spec.source = Source::kRoot;
  } else {
    spec.stored_size = StoredSize<T>();
    spec.cell_size = CellSize<T>();
  }
  if constexpr (kIsMessage<T>) spec.type_id = Reflect<T>::kId;
  spec.placement = PlacementOf(spec.source, HasTrait<T>(kSparseTrait));
  return spec;
}

}  // namespace warren::detail
