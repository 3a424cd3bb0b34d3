// What the Lookup and Query inputs call, and a range of children.

#include "matching/scanner.h"
#include "warren/children.h"
#include "warren/query.h"

namespace warren::detail {

void* LookUp(const void* store, Entity entity) {
  const auto& component = *static_cast<const ComponentStore*>(store);
  return component.entities.Exists(entity) ? component.FindVisible(IndexOf(entity)) : nullptr;
}

void LookUpChildren(const void* store, Entity parent, FunctionRef<void(Entity, void*)> visit) {
  const auto& component = *static_cast<const ComponentStore*>(store);
  const Entities& entities = component.entities;
  if (!entities.Exists(parent)) return;
  for (EntityIndex child = entities.LinksOf(IndexOf(parent)).first_child; child != 0;
       child = entities.LinksOf(child).next) {
    if (void* cell = component.FindVisible(child)) visit(entities.HandleOf(child), cell);
  }
}

Entity NextSibling(const Entities& entities, Entity child) {
  if (!entities.Exists(child)) return {};
  return entities.HandleOf(entities.LinksOf(IndexOf(child)).next);
}

void ScanQuery(const void* matcher, Outbox* outbox, FunctionRef<void(const Batch&)> visit) {
  const auto& query = *static_cast<const Matcher*>(matcher);
  Batch batch = {.outbox = outbox};
  query.ForEachMatch([&](const Match& match) {
    const Scanner scanner(query, match);
    if (scanner.Empty()) return;
    scanner.Scan(0, match.table->size, batch,
                 [&](const Batch& rows, std::size_t /*first*/) { visit(rows); });
  });
}

}  // namespace warren::detail
