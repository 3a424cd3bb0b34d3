#include "matching/matcher.h"

#include <algorithm>
#include <utility>

#include "matching/relations.h"

namespace warren::detail {
namespace {

using Kind = Binding::Kind;

}  // namespace

Matcher::Matcher(Storage& storage, std::vector<Term> terms,
                 std::function<bool(const Table&)> table_filter)
    : storage_(storage), terms_(std::move(terms)), table_filter_(std::move(table_filter)) {
  for (Term& term : terms_) {
    if (term.spec.role == Role::kMany) term.service = &term;
    if (term.link != nullptr) target_caches_.resize(terms_.size());
    const Source source = term.Search();
    if (source == Source::kSelf || source == Source::kRoot || IsRelation(source)) continue;
    term.cache = &storage.AcquireCache(source == Source::kSelfOrParents ? Source::kParents : source,
                                       *term.store, term.marker);
  }
  // In visiting order, so that each new match goes last.
  std::vector<const Table*> tables;
  storage.GetTables().ForEach([&](const Table& table) { tables.push_back(&table); });
  std::sort(tables.begin(), tables.end(),
            [](const Table* a, const Table* b) { return VisitedBefore(*a, *b); });
  for (const Table* table : tables) OnNewTable(*table);
  storage.Listen(*this);
}

Matcher::~Matcher() {
  storage_.StopListening(*this);
  for (const Match* match : matches_) ReleaseLinks(*match);
  for (const Term& term : terms_) {
    for (const LinkColumn* column : term.above_targets) {
      if (column != nullptr) storage_.ReleaseLinks(*column);
    }
    if (term.cache != nullptr) storage_.ReleaseCache(*term.cache);
  }
}

void Matcher::FollowLinks(LinkSet& links, Moment moment, Use use) {
  for (std::size_t i = 0; i < target_caches_.size(); ++i) {
    const Term& term = terms_[i];
    if (term.link == nullptr) continue;
    links.CatchUp(*term.link, moment);
    if (!TargetCache::Suits(term)) continue;
    if (!target_caches_[i].Check(term, storage_.GetTables()) || use != Use::kTurn) continue;
    ForEachMatch([&](const Match& match) {
      if (match.bindings[i].kind == Kind::kRelated) target_caches_[i].Fill(term, *match.table);
    });
  }
}

void Matcher::ReleaseLinks(const Match& match) {
  for (const Binding& binding : match.bindings) {
    if (binding.links != nullptr) storage_.ReleaseLinks(*binding.links);
  }
}

void Matcher::OnDroppedTables(std::span<const Table* const> tables) {
  std::vector<std::unique_ptr<Match>> dropped;
  for (const Table* table : tables) {
    for (Term& term : terms_) {
      if (table->id < term.above_targets.size() && term.above_targets[table->id] != nullptr)
        storage_.ReleaseLinks(*std::exchange(term.above_targets[table->id], nullptr));
    }
    if (MatchOf(table->id) == nullptr) continue;
    ReleaseLinks(*dropped.emplace_back(std::move(by_table_[table->id])));
  }
  std::erase_if(matches_, [&](const Match* match) { return MatchOf(match->table->id) == nullptr; });
}

Binding Matcher::Bind(const Term& term, const Table& table) {
  if (!term.IsComponent()) return {.address = static_cast<std::byte*>(term.Service())};
  const Source source = term.spec.source;
  if (source == Source::kRoot) return {Kind::kRoot};
  if (IsRelation(source)) {
    const bool unlinked = source == Source::kLink && !term.link->store.sparse &&
                          term.link->store.EnabledColumnIn(table.id) == nullptr;
    return {unlinked ? Kind::kFixed : Kind::kRelated};
  }
  if (term.LooksAtSelf()) {
    if (term.store->sparse) return {Kind::kEachRow};
    if (const Column* column = term.store->EnabledColumnIn(table.id)) {
      return {.kind = Kind::kColumn, .column = column};
    }
    if (source == Source::kSelf) return {};
    if (source == Source::kUnder && term.marker->sparse) return {Kind::kEachRow};
    if (source == Source::kUnder && term.marker->EnabledColumnIn(table.id) != nullptr) return {};
  }
  return {table.depth == 0 ? Kind::kFixed : Kind::kLinks};
}

void Matcher::OnNewTable(const Table& table) {
  for (Term& term : terms_) {
    if (term.link == nullptr || term.cache == nullptr || table.depth == 0) continue;
    if (table.id >= term.above_targets.size()) term.above_targets.resize(table.id + 1);
    term.above_targets[table.id] = &storage_.AcquireLinks(*term.cache, table);
  }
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
  match->bindings.reserve(terms_.size());
  for (const Term& term : terms_) {
    Binding& binding = match->bindings.emplace_back(Bind(term, table));
    if (binding.kind == Kind::kFixed || binding.kind == Kind::kColumn) continue;
    match->settled = false;
    if (term.cache != nullptr && term.link == nullptr && !dormant)
      binding.links = &storage_.AcquireLinks(*term.cache, table);
  }
  match->direct = match->settled;
  for (std::size_t i = 0; i < terms_.size(); ++i) {
    if (match->bindings[i].column != nullptr && terms_[i].spec.placement == Placement::kIndirect)
      match->direct = false;
  }
  const auto place =
      std::partition_point(matches_.begin(), matches_.end(),
                           [&](const Match* other) { return VisitedBefore(*other->table, table); });
  matches_.insert(place, match.get());
  if (table.id >= by_table_.size()) by_table_.resize(table.id + 1);
  by_table_[table.id] = std::move(match);
  OnReallocated(table);
}

void Matcher::OnReallocated(const Table& table) {
  if (MatchOf(table.id) == nullptr) return;
  Match& match = *by_table_[table.id];
  match.handles = table.Handles();
  for (Binding& binding : match.bindings) {
    if (binding.column == nullptr) continue;
    binding.address = binding.column->data;
    binding.stride = static_cast<std::uint32_t>(binding.column->stride);
  }
}

bool Matcher::FindHidden() const {
  return std::any_of(terms_.begin(), terms_.end(), [](const Term& term) {
    return term.IsComponent() &&
           (term.store->AnyHidden() || (term.marker != nullptr && term.marker->AnyHidden()));
  });
}

void* Matcher::Find(const Term& term, const LinkColumn* links, EntityIndex entity) {
  if (!term.IsComponent()) return term.Service();
  return IsRelation(term.spec.source) ? FindRelated(term, entity) : term.SearchFrom(links, entity);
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
    case Kind::kRelated:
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
