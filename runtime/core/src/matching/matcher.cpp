#include "matching/matcher.h"

#include <algorithm>
#include <utility>

namespace warren::detail {
namespace {

using Kind = Binding::Kind;

bool LooksAtSelf(Source source) {
  return source == Source::kSelf || source == Source::kSelfOrParents || source == Source::kUnder;
}

}  // namespace

Matcher::Matcher(Storage& storage, std::vector<Term> terms,
                 std::function<bool(const Table&)> table_filter)
    : storage_(storage), terms_(std::move(terms)), table_filter_(std::move(table_filter)) {
  for (Term& term : terms_) {
    const Source source = term.spec.source;
    if (source == Source::kSelf || source == Source::kRoot) continue;
    term.cache = &storage.tables.Cache(source == Source::kSelfOrParents ? Source::kParents : source,
                                       *term.store, term.marker);

    storage.InvalidateLinks();
  }
  for (std::size_t id = 1; id < storage.tables.Count(); ++id) {
    Table& table = storage.tables[id];
    const std::size_t link_columns = table.link_columns.size();
    Consider(table);
    storage.link_version += table.link_columns.size() - link_columns;
  }
}

Binding Matcher::Bind(const Term& term, const Table& table) {
  if (!term.IsComponent()) return {.address = static_cast<std::byte*>(term.service)};
  const Source source = term.spec.source;
  if (source == Source::kRoot) return {Kind::kRoot};
  if (LooksAtSelf(source)) {
    if (term.store->sparse) return {Kind::kEachRow};
    if (Column* column = term.store->EnabledColumnIn(table.id)) {
      return {.kind = Kind::kColumn, .column = column};
    }
    if (source == Source::kSelf) return {};
    if (source == Source::kUnder && term.marker->sparse) return {Kind::kEachRow};
    if (source == Source::kUnder && term.marker->EnabledColumnIn(table.id) != nullptr) return {};
  }
  return {table.depth == 0 ? Kind::kFixed : Kind::kLinks};
}

void Matcher::Consider(Table& table) {
  if (table_filter_ && !table_filter_(table)) return;
  bool dormant = false;
  for (const Term& term : terms_) {
    const Kind kind = Bind(term, table).kind;
    if (kind == Kind::kFixed && term.spec.role == Role::kRequired) {
      if (term.spec.source != Source::kUnder) return;
      dormant = true;
    }
    if (kind == Kind::kColumn && term.spec.role == Role::kExcluded) dormant = true;
  }
  auto match =
      std::make_unique<Match>(Match{.table = &table, .settled = !dormant, .dormant = dormant});
  match->bindings.reserve(terms_.size());  // A binding points into itself.
  for (const Term& term : terms_) {
    Binding& binding = match->bindings.emplace_back(Bind(term, table));
    binding.base = binding.column != nullptr ? &binding.column->data : &binding.address;
    binding.stride = binding.column != nullptr ? binding.column->stride : 0;
    if (binding.kind == Kind::kFixed || binding.kind == Kind::kColumn) continue;
    match->settled = false;
    if (term.cache != nullptr && !dormant) binding.links = &term.cache->AddColumn(table);
  }
  const auto place =
      std::partition_point(matches_.begin(), matches_.end(),
                           [&](const Match* other) { return VisitedBefore(*other->table, table); });
  matches_.insert(place, match.get());
  if (table.id >= by_table_.size()) by_table_.resize(table.id + 1);
  by_table_[table.id] = std::move(match);
}

bool Matcher::AnyHidden() const {
  return std::any_of(terms_.begin(), terms_.end(), [](const Term& term) {
    return term.IsComponent() && (!term.store->hidden.Empty() ||
                                  (term.marker != nullptr && !term.marker->hidden.Empty()));
  });
}

void* Matcher::Find(const Term& term, const LinkColumn* links, EntityIndex entity) {
  if (!term.IsComponent()) return term.service;
  const Source source = term.spec.source;
  if (source == Source::kRoot) {
    return entity == kRootIndex ? term.store->FindVisible(entity)
                                : term.store->FindEnabled(kRootIndex);
  }
  if (LooksAtSelf(source)) {
    void* own = term.store->FindVisible(entity);
    if (own != nullptr || source == Source::kSelf) return own;
    if (source == Source::kUnder && term.marker->FindVisible(entity) != nullptr) return nullptr;
  }
  if (links == nullptr) return term.cache->FindAbove(entity);
  return term.cache->Resolve(links->links[term.store->entities.LocationOf(entity).Row()]);
}

void* Matcher::Find(const Term& term, const Binding& binding, const Table& table, std::size_t row) {
  switch (binding.kind) {
    case Kind::kFixed:
      return binding.address;
    case Kind::kColumn:
      return binding.column->At(row);
    case Kind::kLinks:
      return term.cache->Resolve(binding.links->links[row]);
    case Kind::kRoot:
      return term.store->FindEnabled(kRootIndex);
    case Kind::kEachRow:
      break;
  }
  return Find(term, binding.links, IndexOf(table.Handles()[row]));
}

bool Matcher::BindUnsettledRow(const Match& match, std::size_t row, bool any_hidden,
                               void** addresses) const {
  if (match.dormant && !any_hidden) return false;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    const Binding& binding = match.bindings[i];
    addresses[i] = any_hidden ? Find(terms_[i], binding.links, IndexOf(match.table->Handles()[row]))
                              : Find(terms_[i], binding, *match.table, row);
    if (!terms_[i].Accepts(addresses[i])) return false;
  }
  return true;
}

}  // namespace warren::detail
