#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include "warren/detail/lookup_source.h"
#include "warren/detail/multi_list.h"
#include "warren/detail/type_key.h"
#include "warren/entity_id.h"
#include "warren/reflection.h"

namespace warren::detail {

enum class Role : std::uint8_t {
  kRequired,
  kOptional,
  kExcluded,
  /// A `Many` whose lookup is a relation.
  kMany,
  kLookup,
  kQuery,
  kLingering,
  kCommands,
  kService,
  kTree,
  kTemplates,
  kRandom,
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
  /// The link of `FromLink` or `FromReferrers`: its component and its field's number.
  const TypeInfo* link = nullptr;
  std::uint32_t link_field = 0;
  /// The second lookup of `FromLink`.
  Source onward = Source::kSelf;
  /// The size of a component with its `RuntimeData`, as the system's source file sees it.
  std::uint32_t stored_size = 0;
  std::uint32_t cell_size = 0;
  /// The terms of a query.
  std::span<const TermSpec> nested = {};
  const ServiceKey* service_key = nullptr;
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
  static constexpr Source kOnward = Source::kSelf;
  static constexpr std::uint32_t kLinkField = 0;
  using LinkOwner = void;
  static constexpr const TypeInfo* LinkInfo() { return nullptr; }
  static constexpr const TypeInfo* MarkerInfo() {
    if constexpr (std::is_void_v<Marker>) {
      return nullptr;
    } else {
      return ComponentInfo<Marker>();
    }
  }
};

template <class Member>
struct MemberOwner {
  using Type = void;
};
template <class Field, class Owner>
struct MemberOwner<Field Owner::*> {
  using Type = Owner;
};

template <Source kKind, auto kMember, class Onward>
struct LinkKind : Onward {
  static_assert(kLinkNumber<kMember> != 0,
                "warren: this field is no link; give it [(warren.field).link = KEEP], or CLEAR, "
                "REMOVE or DESTROY");
  static_assert(
      !IsRelation(Onward::kSource),
      "warren: FromLink goes on only to the target's ancestors; read further with Lookup");

  static constexpr Source kSource = kKind;
  static constexpr Source kOnward = Onward::kSource;
  static constexpr std::uint32_t kLinkField = kLinkNumber<kMember>;
  using LinkOwner = typename MemberOwner<decltype(kMember)>::Type;
  static constexpr const TypeInfo* LinkInfo() {
    if constexpr (kLinkField != 0) {
      return &Reflect<LinkOwner>::kInfo;
    } else {
      return nullptr;
    }
  }
};

template <class From>
concept Relation = IsRelation(From::kSource);

template <class T, class From>
constexpr TermSpec ComponentTerm(Role role, bool changed = false) {
  static_assert(
      requires { From::kSource; },
      "warren: a lookup is FromSelf, FromParents, FromSelfOrParents, FromParentWith<C>, "
      "FromUnderCompInc<C>, FromRoot, FromLink<&C::f>, FromReferrers<&C::f> or FromChildren");
  TermSpec spec = {.role = role, .source = From::kSource, .changed = changed};
  spec.type = ComponentInfo<T>();
  spec.marker = From::MarkerInfo();
  spec.link = From::LinkInfo();
  spec.link_field = From::kLinkField;
  spec.onward = From::kOnward;
  if constexpr (std::is_same_v<T, EventManagerHandle>) {
    // Only the root has it, so this common lookup needs no cache.
    if (spec.source == Source::kSelfOrParents) spec.source = Source::kRoot;
  } else {
    spec.stored_size = StoredSize<T>();
    spec.cell_size = CellSize<T>();
  }
  if constexpr (kIsMessage<T>) spec.type_id = Reflect<T>::kId;
  if (role != Role::kMany) spec.placement = PlacementOf(spec.source, HasTrait<T>(kSparseTrait));
  return spec;
}

/// For a term that gives one instance.
template <class T, class From>
constexpr TermSpec SingleTerm(Role role) {
  if constexpr (Relation<From>) {
    static_assert(From::kSource != Source::kReferrers || !HasTrait<T>(kMultiTrait) ||
                      !std::is_same_v<T, typename From::LinkOwner>,
                  "warren: read the instances whose links point here with Many");
  }
  return ComponentTerm<T, From>(role);
}

}  // namespace warren::detail
