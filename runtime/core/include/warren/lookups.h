#pragma once

#include "warren/detail/term_spec.h"

// Where a term looks for its component. A disabled component counts as absent in all of them.
// Where one leads to several entities, `Many` reads them all, and any other term the first that has
// the component.
namespace warren {

/// The entity itself.
struct FromSelf : detail::LookupKind<detail::Source::kSelf> {};

/// The nearest ancestor that has the component, at any distance.
struct FromParents : detail::LookupKind<detail::Source::kParents> {};

/// The entity, else as `FromParents`.
struct FromSelfOrParents : detail::LookupKind<detail::Source::kSelfOrParents> {};

/// The nearest strict ancestor that has `Marker`. The component must be on that one.
template <class Marker>
struct FromParentWith : detail::LookupKind<detail::Source::kParentWith, Marker> {};

/// The nearest holder from the entity upward, stopping after the first that has `Marker`.
template <class Marker>
struct FromUnderCompInc : detail::LookupKind<detail::Source::kUnder, Marker> {};

/// The world's root.
struct FromRoot : detail::LookupKind<detail::Source::kRoot> {};

/// The target of the entity's link, as in `FromLink<&Target::who>`; or what a second lookup finds
/// from there. In a list or a `multi` component, the targets come in their own order.
template <auto kLink, class Onward = FromSelf>
struct FromLink : detail::LinkKind<detail::Source::kLink, kLink, Onward> {};

/// The entities whose link points to this one, oldest first.
template <auto kLink>
struct FromReferrers : detail::LinkKind<detail::Source::kReferrers, kLink, FromSelf> {};

/// The direct children, in order.
struct FromChildren : detail::LookupKind<detail::Source::kChildren> {};

/// A condition of `EXCLUSION`: the lookup finds `T`.
template <class T, class From = FromSelf>
struct IfHas {
  static constexpr detail::TermSpec kSpec = detail::ComponentTerm<T, From>(detail::Role::kExcluded);
};

}  // namespace warren
