#include "matching/target_cache.h"

#include <algorithm>
#include <utility>

#include "matching/relations.h"

namespace warren::detail {

bool TargetCache::Suits(const Term& term) {
  return term.IsComponent() && term.spec.source == Source::kLink &&
         term.spec.onward == Source::kSelf && !term.store->sparse && !term.link->store.sparse;
}

bool TargetCache::Check(const Term& term, const Tables& tables) {
  Stamp now = stamp_;
  now.link_version = term.link->Version();
  if (std::exchange(clock_, tables.Clock()) != tables.Clock()) {
    now.last_touched = now.tables = 0;
    for (const Table* table : tables.Occupied()) {
      if (term.store->ColumnIn(table->id) == nullptr &&
          term.link->store.ColumnIn(table->id) == nullptr)
        continue;
      now.last_touched = std::max(now.last_touched, table->touched);
      ++now.tables;
    }
  }
  const bool same = std::exchange(stamp_, now) == now && !term.store->AnyHidden() &&
                    !term.link->store.AnyHidden();
  if (!same && std::exchange(filled_, false)) by_table_.clear();
  return same && !filled_;
}

void TargetCache::Fill(const Term& term, const Table& table) {
  if (table.id >= by_table_.size()) by_table_.resize(table.id + 1);
  Rows& rows = by_table_[table.id];
  rows.cells.resize(table.size);
  FindRelated(term, table, 0, table.size, rows.cells.data());
  rows.full = std::ranges::find(rows.cells, nullptr) == rows.cells.end();
  filled_ = true;
}

}  // namespace warren::detail
