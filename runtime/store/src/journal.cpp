#include "store/journal.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace warren::detail {
namespace {

/// The net effect of one change after others.
ChangeKinds Combine(ChangeKinds earlier, ChangeKinds later) {
  if ((later & kRemoved) == 0) return earlier | later;
  const bool was_there = (earlier & kRemoved) != 0 || (earlier & kAdded) == 0;
  return was_there ? later : later & ~kRemoved;
}

}  // namespace

Feed::Feed(Journal& journal, const ComponentStore* store, ChangeKinds kinds)
    : journal_(&journal), store_(store), kinds_(kinds), since_(journal.now_++) {
  journal.Subscribe(*this);
}

Feed::~Feed() {
  if (journal_ != nullptr) journal_->Unsubscribe(*this);
}

void Feed::Condense() {
  peak_ = std::max(peak_, entries_.size());
  std::vector<std::uint32_t>& places = journal_->places_;
  journal_->places_used_ = true;
  EntityIndex last = 0;
  for (const JournalEntry& entry : entries_) last = std::max(last, IndexOf(entry.entity));
  if (last >= places.size()) places.resize(last + 1);
  std::uint32_t kept = 0;
  for (const JournalEntry entry : entries_) {
    std::uint32_t& place = places[IndexOf(entry.entity)];
    if (place != 0 && entries_[place - 1].entity == entry.entity) {
      entries_[place - 1].kinds = Combine(entries_[place - 1].kinds, entry.kinds);
    } else {
      entries_[kept] = entry;
      place = ++kept;
    }
  }
  entries_.resize(kept);
  for (const JournalEntry& entry : entries_) places[IndexOf(entry.entity)] = 0;
  std::erase_if(entries_, [](const JournalEntry& entry) { return entry.kinds == 0; });
  condensed_ = entries_.size();
}

void Feed::ForEachWrittenRange(FunctionRef<void(const RowRange&)> visit) const {
  if (!HasStamps()) return;
  const Tables& tables = journal_->tables_;
  if (store_->sparse) {
    return store_->sparse->ForEachWritten(since_, [&](EntityIndex entity) {
      const std::size_t row = store_->entities.LocationOf(entity).Row();
      visit({&tables.Of(entity), row, row + 1});
    });
  }
  for (std::size_t id = 0; id < store_->columns_.size(); ++id) {
    const Column* column = store_->columns_[id];
    if (column == nullptr || column->stamps->Last() <= since_) continue;
    column->stamps->ForEachRun(tables[id].size, since_, [&](std::size_t begin, std::size_t end) {
      visit({&tables[id], begin, end});
    });
  }
}

void Feed::ListWrites() {
  if (!HasStamps()) return;
  // In visiting order, which does not depend on the world's history as ids and slots do.
  std::vector<RowRange>& ranges = journal_->ranges_;
  ranges.clear();
  ForEachWrittenRange([&](const RowRange& range) { ranges.push_back(range); });
  std::sort(ranges.begin(), ranges.end(), [](const RowRange& a, const RowRange& b) {
    return a.table != b.table ? VisitedBefore(*a.table, *b.table) : a.begin < b.begin;
  });
  const bool distinct = entries_.empty();
  for (const auto& [table, begin, end] : ranges) {
    for (std::size_t row = begin; row < end; ++row) {
      if (const Entity entity = table->Handles()[row]) entries_.push_back({entity, kWritten});
    }
  }
  if (distinct) condensed_ = entries_.size();
  SkipWrites();
}

std::span<const JournalEntry> Feed::Read() {
  ListWrites();
  return ReadApartFromWrites();
}

std::span<const JournalEntry> Feed::ReadApartFromWrites() {
  if (entries_.size() > std::max<std::size_t>(condensed_, 1)) Condense();
  return entries_;
}

void Feed::Clear() {
  peak_ = std::max(peak_, entries_.size());
  entries_.clear();
  condensed_ = 0;
  SkipWrites();
}

void Feed::SkipWrites() {
  if (HasStamps()) since_ = journal_->now_++;
}

void Feed::Replace(std::span<const JournalEntry> entries) {
  Clear();
  entries_.assign(entries.begin(), entries.end());
}

template <class Visit>
void Journal::ForEachFeed(const Visit& visit) {
  for (Feed* feed : tree_feeds_) visit(*feed);
  for (const ComponentId id : followed_) {
    for (Feed* feed : components_[id].feeds_) visit(*feed);
  }
}

Journal::~Journal() {
  ForEachFeed([](Feed& feed) {
    feed.Clear();
    feed.journal_ = nullptr;
    feed.store_ = nullptr;
  });
}

void Journal::Subscribe(Feed& feed) {
  if (feed.store_ == nullptr) return tree_feeds_.push_back(&feed);
  ComponentStore& store = components_[feed.store_->id];
  if (store.feeds_.empty()) followed_.push_back(store.id);
  store.feeds_.push_back(&feed);
  Reclassify(store);
}

void Journal::Unsubscribe(Feed& feed) {
  if (feed.store_ == nullptr) {
    std::erase(tree_feeds_, &feed);
    return;
  }
  ComponentStore& store = components_[feed.store_->id];
  std::erase(store.feeds_, &feed);
  if (store.feeds_.empty()) std::erase(followed_, store.id);
  Reclassify(store);
}

void Journal::Reclassify(ComponentStore& store) {
  const bool stamped = std::any_of(store.feeds_.begin(), store.feeds_.end(),
                                   [](const Feed* feed) { return (feed->kinds_ & kWritten) != 0; });
  if (std::exchange(store.stamped_, stamped) != stamped) ++stamp_version_;
  tables_.Reclassify(store);
}

void Journal::NoteWrites(const ComponentStore& store, EntityIndex first, std::size_t count) {
  ComponentStore& own = components_[store.id];
  assert(own.stamped_ && own.Find(first) != nullptr);
  own.last_write_ = now_;
  const Table& table = tables_.Of(first);
  const std::size_t row = entities_.LocationOf(first).Row();
  assert(row + count <= table.size);
  if (!own.sparse) return own.columns_[table.id]->stamps->Stamp(row, row + count, table.size, now_);
  for (std::size_t i = row; i < row + count; ++i) {
    own.sparse->Stamp(IndexOf(table.Handles()[i]), now_);
  }
}

void Journal::ListAllWrites() {
  ForEachFeed([](Feed& feed) { feed.Read(); });
}

void Journal::Trim() {
  ForEachFeed([](Feed& feed) {
    const std::size_t peak = std::max(std::exchange(feed.peak_, 0), feed.entries_.size());
    if (feed.entries_.capacity() > 4 * peak + Feed::kFewEntries) feed.entries_.shrink_to_fit();
  });
  if (!std::exchange(places_used_, false) && places_.size() > Feed::kFewEntries) {
    places_ = std::vector<std::uint32_t>();
  }
}

}  // namespace warren::detail
