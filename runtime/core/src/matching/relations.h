#pragma once

#include <utility>

#include "matching/term.h"

// The lookups that leave an entity's own line of ancestors.
namespace warren::detail {

/// How many of a cell's instances systems see.
inline std::size_t VisibleCount(const ComponentStore& store, const void* cell) {
  return store.type.IsMulti() ? static_cast<const MultiList*>(cell)->visible : 1;
}

/// What a `FromLink` term finds for one handle, or null.
inline void* FindAtTarget(const Term& term, Entity target) {
  const Location location = term.store->entities.Locate(target);
  if (location.Table() == 0) return nullptr;
  if (term.spec.onward == Source::kSelf) return term.store->FindVisible(IndexOf(target));
  const bool linked = location.Table() < term.above_targets.size();
  return term.SearchFrom(linked ? term.above_targets[location.Table()] : nullptr, IndexOf(target));
}

/// Calls `visit(Holder, void* cell)` for each visible instance that links to `target`, oldest
/// entity first, for as long as that returns true.
template <class Visit>
void ForEachEdge(const ReferenceIndex& link, Entity target, const Visit& visit) {
  const HolderList* holders = link.HoldersOf(target);
  if (holders == nullptr) return;
  holders->ForEach([&](Holder holder) {
    void* cell = link.store.FindVisible(holder.entity);
    return cell == nullptr || holder.instance >= VisibleCount(link.store, cell) ||
           visit(holder, cell);
  });
}

/// The same with `visit(EntityIndex)`, once for each of their entities.
template <class Visit>
void ForEachReferrer(const ReferenceIndex& link, Entity target, const Visit& visit) {
  EntityIndex last = 0;
  ForEachEdge(link, target, [&](Holder holder, void* /*cell*/) {
    return std::exchange(last, holder.entity) == holder.entity || visit(holder.entity);
  });
}

/// Calls `visit(EntityIndex, void* cell)` for each entity that the term's lookup leads to, and that
/// has the component, for as long as that returns true.
template <class Visit>
void ForEachRelated(const Term& term, EntityIndex entity, const Visit& visit) {
  const Entities& entities = term.store->entities;
  const auto offer = [&](EntityIndex other) {
    void* cell = term.store->FindVisible(other);
    return cell == nullptr || visit(other, cell);
  };
  if (term.spec.source == Source::kReferrers)
    return ForEachReferrer(*term.link, entities.HandleOf(entity), offer);
  if (term.spec.source == Source::kChildren) {
    EntityIndex child = entities.LinksOf(entity).first_child;
    while (child != 0 && offer(child)) child = entities.LinksOf(child).next;
    return;
  }
  const ComponentStore& holder = term.link->store;
  void* links = holder.FindVisible(entity);
  for (std::size_t i = 0; links != nullptr && i < VisibleCount(holder, links); ++i) {
    for (const Entity target :
         TargetsIn(holder.type.Info(), holder.type.Instance(links, i), *term.link->field)) {
      void* cell = FindAtTarget(term, target);
      if (cell != nullptr && !visit(IndexOf(target), cell)) return;
    }
  }
}

/// The first of those cells, or null.
inline void* FindRelated(const Term& term, EntityIndex entity) {
  void* first = nullptr;
  ForEachRelated(term, entity, [&](EntityIndex /*other*/, void* cell) {
    first = cell;
    return false;
  });
  return first;
}

/// The same for `count` rows of a table. A hole's is null.
void FindRelated(const Term& term, const Table& table, std::size_t begin, std::size_t count,
                 void** cells);

}  // namespace warren::detail
