#include "matching/change_filter.h"

#include <algorithm>

namespace warren::detail {
namespace {

bool Computes(const Matcher& matcher) {
  return std::ranges::any_of(matcher.Terms(), [](const Term& term) { return term.spec.computed; });
}

template <class Visit>
void ForEachEntity(const RowSet& rows, const Visit& visit) {
  for (const RowBits* bits : rows.Parts())
    bits->ForEachEntity([&](Entity entity) { visit(IndexOf(entity)); });
}

}  // namespace

bool ChangeFilter::IsNeeded(const Matcher& matcher) {
  return Computes(matcher) ||
         std::ranges::any_of(matcher.Terms(), [](const Term& term) { return term.spec.changed; });
}

ChangeFilter::ChangeFilter(const Matcher& matcher)
    : matcher_(matcher),
      entities_(matcher.GetStorage().GetEntities()),
      computes_(Computes(matcher)),
      visits_(matcher) {
  // A new entity has a component of its own that the system needs, if only its handle.
  const std::span<const Term> terms = matcher.Terms();
  Storage& storage = matcher.GetStorage();
  const auto own = std::ranges::find_if(terms, [&](const Term& term) {
    return Heeds(term) && term.spec.source == Source::kSelf && term.spec.role == Role::kRequired;
  });
  if (own != terms.end()) {
    Follow(*own, own->store, {.writes = Watches(*own), .births = true});
  } else {
    handles_ = &feeds_.emplace_back(storage.GetJournal(), &storage.Components()[kEntityIdComponent],
                                    RowFeed::Options{.births = true});
  }
  bool moves_count = false;
  for (const Term& term : terms) {
    const bool is_condition =
        term.spec.role == Role::kRequired || term.spec.role == Role::kExcluded;
    if (IsRelation(term.spec.source) && (is_condition || Watches(term))) {
      if (!relations_) relations_.emplace(matcher);
      relations_->Add(term, Watches(term));
    }
    if (!Heeds(term)) continue;
    Follow(term, term.store, {.writes = Watches(term)});
    if (term.marker != nullptr) Follow(term, term.marker, {});
    moves_count = moves_count || term.cache != nullptr;
  }
  if (moves_count) tree_ = &feeds_.emplace_back(storage.GetJournal(), nullptr, RowFeed::Options());
  FindFeedback();
}

bool ChangeFilter::Watches(const Term& term) const {
  const bool read = term.spec.role == Role::kMany ||
                    (!term.spec.output && term.IsComponent() && term.spec.role != Role::kExcluded);
  return term.spec.changed || term.spec.computed || (computes_ && read);
}

bool ChangeFilter::Heeds(const Term& term) const {
  return term.IsComponent() && !IsRelation(term.spec.source) &&
         term.store->id >= kFirstSchemaComponent &&
         (term.spec.role != Role::kOptional || Watches(term));
}

void ChangeFilter::Follow(const Term& term, const ComponentStore* store, RowFeed::Options options) {
  const auto known = std::ranges::find_if(feeds_, [&](const RowFeed& feed) {
    return feed.store == store && feed.options.writes == options.writes;
  });
  const RowFeed& feed =
      known != feeds_.end()
          ? *known
          : feeds_.emplace_back(matcher_.GetStorage().GetJournal(), store, options);
  const bool is_marker = store == term.marker;
  const bool repeats = std::ranges::any_of(inputs_, [&](const Input& input) {
    return input.feed == &feed && input.is_marker == is_marker && input.term->cache == term.cache &&
           input.term->spec.source == term.spec.source;
  });
  if (!repeats) inputs_.push_back({&feed, &term, is_marker});
}

void ChangeFilter::FindFeedback() {
  const std::span<const Term> terms = matcher_.Terms();
  std::size_t count = 0;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Term& term = terms[i];
    if (!Watches(term) || term.spec.source == Source::kSelf || term.link != nullptr) continue;
    for (const Term& output : terms) {
      if (!output.spec.output || output.store != term.store) continue;
      ++count;
      if (output.spec.computed && term.spec.source == Source::kParents && !term.store->sparse &&
          term.store->type.CellSize() != 0) {
        descent_ = i;
      }
    }
  }
  if (count != 1) descent_.reset();
  grows_in_turn_ = count != 0 && !descent_;
}

std::uint64_t ChangeFilter::UnheardOutputs() const {
  std::uint64_t unheard = 0;
  const std::span<const Term> terms = matcher_.Terms();
  for (std::size_t i = 0; i < terms.size() && !grows_in_turn_; ++i) {
    if (terms[i].spec.computed && terms[i].store->WriteFollowers() == 1)
      unheard |= std::uint64_t{1} << i;
  }
  return unheard;
}

bool ChangeFilter::Begin() {
  if (relations_) relations_->Begin(visits_);
  if (everything_) return true;
  for (const Input& input : inputs_) {
    if (!input.feed->touched.Empty() || !input.feed->switched.Empty()) ReadComponent(input);
  }
  if (handles_ != nullptr) {
    for (const RowBits* born : handles_->touched.Parts()) visits_.Add(*born);
  }
  if (tree_ != nullptr && !tree_->switched.Empty()) ReadTree();
  if (descent_ && !everything_) visits_.AddDescent(*descent_);
  return everything_ || !visits_.Empty();
}

void ChangeFilter::ReadTree() {
  for (const Term& term : matcher_.Terms()) {
    if (term.cache == nullptr || !Heeds(term)) continue;
    ForEachEntity(tree_->switched, [&](EntityIndex entity) {
      const bool source = term.cache->IsSource(entity);
      if (!source || !term.LooksAtSelf()) visits_.Add(entity);
      if (!source) visits_.AddDependants(term, entity, true);
    });
    visits_.ForgetWalks();
  }
}

void ChangeFilter::ReadComponent(const Input& input) {
  const Term& term = *input.term;
  const ComponentStore& store = *input.feed->store;
  const bool own = term.spec.source == Source::kSelf;
  for (const RowBits* bits : input.feed->touched.Parts()) {
    if (!store.sparse && store.EnabledColumnIn(bits->table->id) == nullptr) continue;
    if (own && !store.sparse) {
      visits_.Add(*bits);
      continue;
    }
    // The system computes these again, and the descent goes on from there.
    const Match* match = matcher_.MatchOf(bits->table->id);
    if (descent_ && &term == &matcher_.Terms()[*descent_] && match != nullptr && !match->dormant)
      continue;
    bits->ForEachEntity([&](Entity entity) {
      if (store.FindEnabled(IndexOf(entity)) != nullptr)
        AddFinders(term, IndexOf(entity), input.is_marker, false);
    });
  }
  if (own) {
    for (const RowBits* bits : input.feed->switched.Parts()) visits_.Add(*bits);
    return;
  }
  ForEachEntity(input.feed->switched,
                [&](EntityIndex entity) { AddFinders(term, entity, input.is_marker, true); });
  visits_.ForgetWalks();
}

void ChangeFilter::AddFinders(const Term& term, EntityIndex entity, bool is_marker,
                              bool may_overlap) {
  if (term.spec.source == Source::kRoot) {
    everything_ = everything_ || entity == kRootIndex;
    return;
  }
  if (term.LooksAtSelf()) visits_.Add(entity);
  if (term.cache == nullptr) return;
  // Without the marker, this lookup passes the entity by.
  if (term.spec.source == Source::kParentWith && !is_marker && !term.cache->IsSource(entity))
    return;
  visits_.AddDependants(term, entity, may_overlap);
}

void ChangeFilter::Spread(const ComponentStore& store, EntityIndex first, std::size_t count) {
  const Entity* handles =
      matcher_.GetStorage().GetTables().Of(first).Handles() + entities_.LocationOf(first).Row();
  for (const Term& term : matcher_.Terms()) {
    if (term.store != &store || term.spec.source == Source::kSelf || term.link != nullptr ||
        !Watches(term))
      continue;
    for (std::size_t i = 0; i < count && !everything_; ++i) {
      const EntityIndex written = IndexOf(handles[i]);
      if (term.spec.source != Source::kChildren) {
        AddFinders(term, written, false, false);
      } else if (written != kRootIndex) {
        visits_.Add(entities_.ParentOf(written));
      }
    }
  }
}

void ChangeFilter::End() {
  visits_.Clear();
  everything_ = threw_.load(std::memory_order_relaxed);
  threw_.store(false, std::memory_order_relaxed);
  for (RowFeed& feed : feeds_) feed.Clear();
  if (relations_) relations_->End();
}

void ChangeFilter::Capture(Backlog& backlog) const {
  backlog.everything = everything_;
  if (relations_) relations_->Capture(backlog.relations);
  backlog.feeds.resize(feeds_.size());
  for (std::size_t i = 0; i < feeds_.size(); ++i) feeds_[i].Capture(backlog.feeds[i]);
}

std::vector<RowSet*> ChangeFilter::Sets() {
  std::vector<RowSet*> sets;
  if (everything_) return sets;
  for (RowFeed& feed : feeds_) sets.insert(sets.end(), {&feed.touched, &feed.switched});
  return sets;
}

void ChangeFilter::Restore(const Backlog* backlog) {
  End();
  everything_ = backlog == nullptr || backlog->everything;
  if (relations_ && !everything_) relations_->Restore(backlog->relations);
  const Tables& tables = matcher_.GetStorage().GetTables();
  for (std::size_t i = 0; i < feeds_.size() && !everything_; ++i)
    feeds_[i].Restore(backlog->feeds[i], tables);
}

}  // namespace warren::detail
