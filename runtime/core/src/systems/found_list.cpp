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
  const bool edges = term.spec.source == Source::kReferrers && term.store == &term.link->store;
  ForEachRelated(term, IndexOf(entity), [&](EntityIndex other, void* cell) {
    for (std::size_t i = 0; i < VisibleCount(*term.store, cell); ++i) {
      void* instance = type.Instance(cell, i);
      if (edges &&
          std::ranges::count(TargetsIn(type.Info(), instance, *term.link->field), entity) == 0)
        continue;
      if (!visit(Found{instance, entities.HandleOf(other)})) return false;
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
  ForEachFound(*static_cast<const Term*>(term_), entity_, [&](Found each) {
    buffer.items.push_back(each);
    return true;
  });
  found_ = buffer.items;
}

void FoundList::GiveBack() const noexcept {
  outbox_->found.GiveBack(*static_cast<FoundBuffer*>(buffer_));
}

}  // namespace warren::detail
