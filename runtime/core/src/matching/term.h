#pragma once

#include <vector>

#include "links/link_set.h"
#include "store/storage.h"
#include "warren/detail/term_spec.h"

namespace warren::detail {

/// A `TermSpec` tied to one world.
struct Term {
  bool IsComponent() const {
    return spec.role == Role::kRequired || spec.role == Role::kOptional ||
           spec.role == Role::kExcluded;
  }
  /// `service` as a batch holds it. Nothing writes through that.
  void* Service() const { return const_cast<void*>(service); }
  /// Whether an entity passes this term when the lookup finds `cell`.
  bool Accepts(const void* cell) const {
    return cell != nullptr ? spec.role != Role::kExcluded : spec.role != Role::kRequired;
  }

  /// The lookup from the entity or, after a link, from its target.
  Source Search() const { return spec.source == Source::kLink ? spec.onward : spec.source; }
  /// Whether that starts at the entity itself.
  bool LooksAtSelf() const {
    const Source search = Search();
    return search == Source::kSelf || search == Source::kSelfOrParents || search == Source::kUnder;
  }
  /// What `Search` finds from an entity, unless it is a relation. `links` may be null.
  void* SearchFrom(const LinkColumn* links, EntityIndex entity) const {
    if (Search() == Source::kRoot)
      return entity == kRootIndex ? store->FindVisible(entity) : store->FindEnabled(kRootIndex);
    if (LooksAtSelf()) {
      void* own = store->FindVisible(entity);
      if (own != nullptr || Search() == Source::kSelf) return own;
      if (Search() == Source::kUnder && marker->FindVisible(entity) != nullptr) return nullptr;
    }
    if (links == nullptr) return cache->FindAbove(entity);
    return cache->Resolve(links->links[store->entities.LocationOf(entity).Row()]);
  }

  TermSpec spec;
  const ComponentStore* store = nullptr;
  const ComponentStore* marker = nullptr;
  /// For a lookup among ancestors.
  const AncestorCache* cache = nullptr;
  /// What a term that is not a component binds to.
  const void* service = nullptr;
  /// For `FromLink` and `FromReferrers`.
  ReferenceIndex* link = nullptr;
  /// By table id, for a lookup among the ancestors of a link's target, which may be in any table.
  std::vector<const LinkColumn*> above_targets = {};
};

}  // namespace warren::detail
