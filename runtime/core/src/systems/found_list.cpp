#include "warren/detail/found_list.h"

#include "matching/relations.h"
#include "queues/outbox.h"

namespace warren::detail {
namespace {

/// Calls `visit(Found)` for each instance, for as long as that returns true.
template <class Visit>
void ForEachFound(const Term& term, Entity entity, const Visit& visit) {
  const ComponentType& type = term.store->type;
  const Entities& entities = term.store->entities;
  if (!type.IsMulti()) {
    return ForEachRelated(term, IndexOf(entity), [&](EntityIndex other, const void* cell) {
      return visit(Found{cell, entities.HandleOf(other)});
    });
  }
  // Each instance of the link's own component is an edge, and only some lead here.
  if (term.spec.source == Source::kReferrers && term.store == &term.link->store) {
    return ForEachEdge(*term.link, entity, [&](Holder holder, void* cell) {
      return visit(Found{type.Instance(cell, holder.instance), entities.HandleOf(holder.entity)});
    });
  }
  ForEachRelated(term, IndexOf(entity), [&](EntityIndex other, void* cell) {
    for (std::size_t i = 0; i < VisibleCount(*term.store, cell); ++i) {
      if (!visit(Found{type.Instance(cell, i), entities.HandleOf(other)})) return false;
    }
    return true;
  });
}

bool IsPlainColumn(const ComponentStore& store) {
  return !store.sparse && !store.type.IsMulti() && !store.AnyHidden();
}

/// What `ForEachFound` gives for `FromReferrers`, where both components are plain columns.
void ListReferrers(const Term& term, Entity entity, std::vector<Found>& items) {
  term.link->PrefetchAfter(IndexOf(entity));
  const HolderList* holders = term.link->HoldersOf(entity);
  if (holders == nullptr) return;
  const Entities& entities = term.store->entities;
  std::uint32_t table = 0;
  const Column* column = nullptr;
  holders->ForEachBlock([&](std::span<const Holder> block) {
    for (const Holder& holder : block) {
      const Location location = entities.LocationOf(holder.entity);
      if (location.Table() != table) {
        table = location.Table();
        const bool linked = term.link->store.EnabledColumnIn(table) != nullptr;
        column = linked ? term.store->EnabledColumnIn(table) : nullptr;
      }
      if (column == nullptr) continue;
      Found& found = items.emplace_back();
      found.value = column->At(location.Row());
      found.entity = entities.HandleOf(holder.entity);
      Prefetch(found.value);
    }
    return true;
  });
}

}  // namespace

bool FoundList::Any() const {
  if (buffer_ != nullptr) return !found_.empty();
  bool any = false;
  ForEachFound(*static_cast<const Term*>(term_), entity_, [&](Found /*first*/) {
    any = true;
    return false;
  });
  return any;
}

void FoundList::Fill() const {
  FoundBuffer& buffer = outbox_->found.Borrow();
  buffer_ = &buffer;
  const Term& term = *static_cast<const Term*>(term_);
  if (term.spec.source == Source::kReferrers && IsPlainColumn(*term.store) &&
      IsPlainColumn(term.link->store)) {
    ListReferrers(term, entity_, buffer.items);
  } else {
    ForEachFound(term, entity_, [&](Found each) {
      buffer.items.push_back(each);
      return true;
    });
  }
  found_ = buffer.items;
}

void FoundList::GiveBack() const noexcept {
  outbox_->found.GiveBack(*static_cast<FoundBuffer*>(buffer_));
}

}  // namespace warren::detail
