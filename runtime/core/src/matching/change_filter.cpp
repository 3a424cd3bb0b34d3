#include "matching/change_filter.h"

#include <algorithm>
#include <bit>

namespace warren::detail {
namespace {

constexpr ChangeKinds kPresence = kAdded | kRemoved | kToggled;
constexpr ChangeKinds kValue = kWritten | kRecounted;
constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

bool IsCondition(const Term& term) {
  return term.spec.role == Role::kRequired || term.spec.role == Role::kExcluded;
}

/// The first bit from `begin` on that equals `wanted`, or else `end`.
std::size_t FindBit(std::span<const std::uint64_t> words, std::size_t begin, std::size_t end,
                    bool wanted) {
  while (begin < end) {
    const std::uint64_t word = (wanted ? words[begin / 64] : ~words[begin / 64]) >> (begin % 64);
    if (word != 0) return std::min(end, begin + static_cast<std::size_t>(std::countr_zero(word)));
    begin = (begin / 64 + 1) * 64;
  }
  return end;
}

}  // namespace

ChangeFilter::ChangeFilter(const Matcher& matcher)
    : matcher_(matcher), entities_(matcher.GetStorage().GetEntities()) {
  const std::span<const Term> terms = matcher.Terms();
  bool moves_count = false;
  bool has_own = false;
  for (const Term& term : terms) {
    if (!IsCondition(term) || term.store->id < kFirstSchemaComponent) continue;
    const bool repeats = std::any_of(inputs_.begin(), inputs_.end(), [&](const Input& input) {
      const Term& other = *input.term;
      return other.store == term.store && other.spec.source == term.spec.source &&
             other.marker == term.marker && (other.spec.changed || !term.spec.changed);
    });
    if (repeats) continue;
    Follow(&term, term.store, kPresence | (term.spec.changed ? kValue : 0), false);
    if (term.marker != nullptr) Follow(&term, term.marker, kPresence, true);
    moves_count = moves_count || term.cache != nullptr;
    has_own = has_own || (term.spec.source == Source::kSelf && term.spec.role == Role::kRequired);
  }
  // A new entity gains a component of its own, so that alone would say that it is new.
  if (moves_count || !has_own) Follow(nullptr, nullptr, kAdded | kRemoved | kMoved, false);
}

void ChangeFilter::Follow(const Term* term, const ComponentStore* store, ChangeKinds kinds,
                          bool is_marker) {
  inputs_.push_back(
      {std::make_unique<Feed>(matcher_.GetStorage().GetJournal(), store, kinds), term, is_marker});
}

void ChangeFilter::Begin() {
  for (const Input& input : inputs_) {
    if (!input.feed->HasNews()) continue;
    if (!everything_) input.term != nullptr ? ReadComponent(input) : ReadTree(*input.feed);
    input.feed->Clear();
  }
}

void ChangeFilter::ReadTree(Feed& feed) {
  const std::span<const JournalEntry> entries = feed.Read();
  for (const auto& [entity, kinds] : entries) {
    if ((kinds & kAdded) != 0 && entities_.Exists(entity)) Mark(IndexOf(entity));
  }
  for (const Term& term : matcher_.Terms()) {
    if (term.cache == nullptr || !IsCondition(term)) continue;
    for (const auto& [entity, kinds] : entries) {
      if ((kinds & kMoved) == 0 || !entities_.Exists(entity)) continue;
      const bool source = term.cache->IsSource(IndexOf(entity));
      if (!source || !term.LooksAtSelf()) Mark(IndexOf(entity));
      if (!source) MarkDependants(term, IndexOf(entity), true);
    }
    walked_.Clear();
  }
}

void ChangeFilter::ReadComponent(const Input& input) {
  const Term& term = *input.term;
  input.feed->ForEachWrittenRange([&](const RowRange& rows) {
    if (term.spec.source == Source::kSelf) return MarkRows(rows);
    for (std::size_t row = rows.begin; row < rows.end; ++row) {
      if (const Entity entity = rows.table->Handles()[row])
        MarkFinders(term, IndexOf(entity), false, true);
    }
  });
  for (const auto& [entity, kinds] : input.feed->ReadApartFromWrites()) {
    if (!entities_.Exists(entity)) continue;
    MarkFinders(term, IndexOf(entity), input.is_marker, (kinds & kPresence) == 0);
  }
  walked_.Clear();
}

void ChangeFilter::MarkFinders(const Term& term, EntityIndex entity, bool is_marker,
                               bool only_written) {
  if (only_written && term.store->FindEnabled(entity) == nullptr) return;
  if (term.spec.source == Source::kRoot) {
    everything_ = everything_ || entity == kRootIndex;
    return;
  }
  if (term.LooksAtSelf()) Mark(entity);
  if (term.cache == nullptr) return;
  // Without the marker, this lookup passes the entity by.
  if (term.spec.source == Source::kParentWith && !is_marker && !term.cache->IsSource(entity))
    return;
  MarkDependants(term, entity, !only_written);
}

void ChangeFilter::MarkDependants(const Term& term, EntityIndex top, bool may_overlap) {
  if (!entities_.HasChildren(top) || (may_overlap && !walked_.Insert(top))) return;
  for (EntityIndex entity = entities_.Next(top, top); entity != 0;) {
    const bool parent = entities_.HasChildren(entity);
    const bool source = (parent || term.LooksAtSelf()) && term.cache->IsSource(entity);
    if (!source || !term.LooksAtSelf()) Mark(entity);
    entity =
        entities_.Next(entity, top, parent && !source && (!may_overlap || walked_.Insert(entity)));
  }
}

void ChangeFilter::Mark(EntityIndex entity) {
  const std::size_t row = entities_.LocationOf(entity).Row();
  MarkRows({&matcher_.GetStorage().GetTables().Of(entity), row, row + 1});
}

void ChangeFilter::MarkRows(const RowRange& rows) {
  const std::uint32_t id = rows.table->id;
  if (matcher_.MatchOf(id) == nullptr) return;
  if (id >= rows_.size()) rows_.resize(id + 1);
  std::vector<std::uint64_t>& words = rows_[id];
  if (words.empty()) {
    marked_.push_back(id);
    words.resize(rows.table->size / 64 + 1);
  }
  for (std::size_t row = rows.begin; row < rows.end; row = (row / 64 + 1) * 64) {
    const std::size_t count = std::min(rows.end - row, 64 - row % 64);
    words[row / 64] |= kAllBits >> (64 - count) << (row % 64);
  }
}

bool ChangeFilter::NextRun(const Table& table, std::size_t& begin, std::size_t& end) const {
  if (everything_) return begin < end;
  if (table.id >= rows_.size() || rows_[table.id].empty()) return false;
  begin = FindBit(rows_[table.id], begin, end, true);
  end = FindBit(rows_[table.id], begin, end, false);
  return begin < end;
}

void ChangeFilter::Spread(const ComponentStore& store, EntityIndex first, std::size_t count) {
  const Entity* handles =
      matcher_.GetStorage().GetTables().Of(first).Handles() + entities_.LocationOf(first).Row();
  for (const Term& term : matcher_.Terms()) {
    if (!term.spec.changed || term.store != &store || term.spec.source == Source::kSelf) continue;
    for (std::size_t i = 0; i < count && !everything_; ++i) {
      MarkFinders(term, IndexOf(handles[i]), false, true);
    }
  }
}

void ChangeFilter::End() {
  for (const std::uint32_t id : marked_) rows_[id].clear();
  marked_.clear();
  everything_ = false;
  for (const Input& input : inputs_) input.feed->SkipWrites();
}

void ChangeFilter::Capture(Backlog& backlog) {
  backlog.everything = everything_;
  backlog.entries.resize(inputs_.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const std::span<const JournalEntry> entries = inputs_[i].feed->Read();
    backlog.entries[i].assign(entries.begin(), entries.end());
  }
}

void ChangeFilter::Restore(const Backlog* backlog) {
  everything_ = backlog == nullptr || backlog->everything;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    inputs_[i].feed->Replace(everything_ ? std::span<const JournalEntry>() : backlog->entries[i]);
  }
}

}  // namespace warren::detail
