#include "matching/query_state.h"

#include <algorithm>
#include <utility>

#include "matching/relations.h"
#include "matching/scanner.h"

namespace warren::detail {
namespace {

/// Null, after adding to `faults`, when the name does not mean one component.
const ComponentStore* ResolveName(const Queries& world, std::string_view name, Status& faults) {
  const TypeInfo& id = TypeOf<EntityID>();
  if (name == id.full_name || name == id.name)
    return &world.storage.Components()[kEntityIdComponent];
  const Result<const TypeInfo*> type = world.context.schema.Resolve(name, TypeKind::kComponent);
  if (type) return world.storage.Find((*type)->id);
  faults.Add(type);
  return nullptr;
}

}  // namespace

Queries::Place Queries::Add(std::vector<Term> terms,
                            std::function<bool(const Table&)> table_filter) {
  FreeDropped();
  return matchers_.emplace(matchers_.end(), storage, std::move(terms), std::move(table_filter));
}

void Queries::Drop(Place place) {
  const std::lock_guard lock(mutex_);
  dropped_.splice(dropped_.end(), matchers_, place);
  if (context.IsFree()) FreeDropped();
}

Result<std::shared_ptr<QueryState>> QueryState::Create(const std::shared_ptr<Queries>& world,
                                                       const QueryFilter& filter) {
  if (filter.terms_.size() > kMaxTerms) {
    return Error(Code::kTooManyTerms, "a query has ", filter.terms_.size(), " terms; the limit is ",
                 kMaxTerms);
  }
  Status faults;
  std::vector<Term> terms;
  for (const QueryFilter::Term& wanted : filter.terms_) {
    const Source source = wanted.lookup.source_;
    Term term = {{.role = wanted.role, .source = source}, ResolveName(*world, wanted.name, faults)};
    term.spec.onward = wanted.lookup.onward_;
    if (term.Search() == Source::kParentWith || term.Search() == Source::kUnder) {
      term.marker = ResolveName(*world, wanted.lookup.marker_, faults);
    }
    const ComponentStore* owner =
        wanted.lookup.link_.empty() ? nullptr : ResolveName(*world, wanted.lookup.link_, faults);
    if (!faults) continue;
    if (owner != nullptr)
      term.link = world->links.Find(owner->type.Info().id, wanted.lookup.link_field_);
    if (source == Source::kReferrers && owner == term.store && owner->type.IsMulti() &&
        wanted.role != Role::kExcluded) {
      return Error(Code::kNotALink, "a query's row cannot hold just the instances of ", wanted.name,
                   " that point to its entity; ask for EntityID, and use World::Referrers");
    }
    term.spec.type = &term.store->type.Info();
    term.spec.placement = PlacementOf(source, term.store->sparse.has_value());
    terms.push_back(term);
  }
  if (!faults) return faults;
  return std::make_shared<QueryState>(world, filter, std::move(terms));
}

QueryState::QueryState(const std::shared_ptr<Queries>& world, QueryFilter filter,
                       std::vector<Term> terms)
    : world_(world), filter_(std::move(filter)) {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (terms[i].spec.role != Role::kExcluded) values_.push_back(i);
  }
  // The matcher may outlive the query a little, and the predicates must not.
  QueryFilter shape = filter_;
  shape.predicates_.clear();
  matcher_ = world->Add(
      terms, [shape, terms](const Table& table) { return AcceptsTable(shape, table, terms); });
}

QueryState::~QueryState() {
  if (const std::shared_ptr<Queries> world = world_.lock()) world->Drop(matcher_);
}

bool QueryState::IsListedByOnly(const QueryFilter& filter, const ComponentStore& store,
                                std::span<const Term> terms) {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (filter.terms_[i].only && terms[i].store == &store) return true;
  }
  return store.id < kFirstSchemaComponent;
}

bool QueryState::AcceptsTable(const QueryFilter& filter, const Table& table,
                              std::span<const Term> terms) {
  for (std::size_t group = 1; group <= filter.any_groups_; ++group) {
    bool possible = false;
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (filter.terms_[i].any_group != group) continue;
      const ComponentStore& store = *terms[i].store;
      possible = possible || store.sparse || store.EnabledColumnIn(table.id) != nullptr;
    }
    if (!possible) return false;
  }
  return !filter.only_ ||
         std::all_of(table.columns.begin(), table.columns.end(), [&](const Column& column) {
           return !column.enabled || IsListedByOnly(filter, *column.store, terms);
         });
}

bool QueryState::HasOtherSparse(EntityIndex entity) const {
  const auto stores = matcher_->GetStorage().Components().Sparse();
  return std::any_of(stores.begin(), stores.end(), [&](const ComponentStore* store) {
    return store->FindVisible(entity) != nullptr &&
           !IsListedByOnly(filter_, *store, matcher_->Terms());
  });
}

bool QueryState::AcceptsRow(const QueryRow& row) const {
  for (std::size_t group = 1; group <= filter_.any_groups_; ++group) {
    bool found = false;
    for (std::size_t i = 0; i < filter_.terms_.size() && !found; ++i) {
      found = filter_.terms_[i].any_group == group && CellAt(i, row.batch_, row.row_) != nullptr;
    }
    if (!found) return false;
  }
  if (filter_.only_ && HasOtherSparse(IndexOf(row.GetEntity()))) return false;
  return std::all_of(filter_.predicates_.begin(), filter_.predicates_.end(),
                     [&](const auto& predicate) { return predicate(row); });
}

void QueryState::ForEach(FunctionRef<void(const QueryRow&)> visit) {
  const std::shared_ptr<Queries> world = world_.lock();
  if (!world) return;
  if (world->context.CurrentActivity() == Activity::kSystem) {
    world->context.Fail(
        Error(Code::kNotNow, "a cached query was used inside a system; use a Query input"));
    return;
  }
  const ActivityScope scope(world->context, Activity::kCallback);
  world->storage.RepairLinks();
  matcher_->FollowLinks(world->links, Moment::kOpen, Matcher::Use::kCall);
  const bool filtered = filter_.any_groups_ != 0 || filter_.only_ || !filter_.predicates_.empty();
  std::vector<MatchRange> scratch;
  Batch batch;
  ForEachRange(*matcher_, Order::kAny, nullptr, scratch, [&](const MatchRange& range) {
    const Scanner scanner(*matcher_, *range.match);
    if (scanner.Empty()) return;
    scanner.Scan(range.begin, range.end, batch, [&](const Batch& rows, std::size_t /*first*/) {
      for (std::size_t i = 0; i < rows.count; ++i) {
        const QueryRow row(*this, rows, i);
        if (!filtered || AcceptsRow(row)) visit(row);
      }
    });
  });
}

void* QueryState::CellAt(std::size_t term_index, const Batch& batch, std::size_t row) const {
  const Term& term = matcher_->Terms()[term_index];
  void* pointer = batch.terms[term_index];
  if (term.spec.placement == Placement::kColumn && pointer != nullptr) {
    return static_cast<std::byte*>(pointer) + row * term.store->type.CellSize();
  }
  const bool listed = term.spec.placement == Placement::kIndirect && !batch.uniform;
  return listed ? static_cast<void* const*>(pointer)[row] : pointer;
}

bool QueryState::AnyAt(const QueryRow& row, std::size_t position,
                       FunctionRef<bool(ConstView)> test) {
  const std::size_t index = row.query_.values_[position];
  const Term& term = row.query_.matcher_->Terms()[index];
  bool any = false;
  const auto look = [&](EntityIndex /*holder*/, void* cell) {
    const ComponentType& type = term.store->type;
    for (std::size_t i = 0; cell != nullptr && !any && i < VisibleCount(*term.store, cell); ++i)
      any = test({type.Info(), type.Instance(cell, i)});
    return !any;
  };
  if (term.link != nullptr || term.spec.source == Source::kChildren) {
    ForEachRelated(term, IndexOf(row.GetEntity()), look);
  } else {
    look(0, row.query_.CellAt(index, row.batch_, row.row_));
  }
  return any;
}

ConstView QueryState::ValueAt(std::size_t position, const Batch& batch, std::size_t row) const {
  const ComponentType& type = matcher_->Terms()[values_[position]].store->type;
  void* cell = CellAt(values_[position], batch, row);
  return {type.Info(), cell != nullptr ? type.Instance(cell, 0) : nullptr};
}

}  // namespace warren::detail
