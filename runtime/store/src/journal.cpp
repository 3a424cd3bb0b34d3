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
    : journal_(&journal), store_(store), kinds_(kinds) {
  (store != nullptr ? journal.components_[store->id].feeds_ : journal.tree_feeds_).push_back(this);
  journal.Reclassify(store);
}

Feed::~Feed() {
  if (journal_ == nullptr) return;
  std::erase(store_ != nullptr ? journal_->components_[store_->id].feeds_ : journal_->tree_feeds_,
             this);
  journal_->Reclassify(store_);
}

RowFeed::RowFeed(Journal& journal, const ComponentStore* followed, Options wanted)
    : store(followed), options(wanted), journal_(&journal) {
  journal.all_row_feeds_.push_back(this);
  (store != nullptr ? journal.components_[store->id].row_feeds_ : journal.tree_row_feeds_)
      .push_back(this);
  journal.Reclassify(store);
}

RowFeed::~RowFeed() {
  if (journal_ == nullptr) return;
  std::erase(journal_->all_row_feeds_, this);
  std::erase(
      store != nullptr ? journal_->components_[store->id].row_feeds_ : journal_->tree_row_feeds_,
      this);
  journal_->Reclassify(store);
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
    // What has come and gone leaves no place behind, or the order would depend on when this runs.
    if (place != 0 && entries_[place - 1].entity == entry.entity &&
        entries_[place - 1].kinds != 0) {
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
  limit_ = 2 * std::max(condensed_, journal_->entities_.SlotCount()) + kFewEntries;
}

void Feed::ListWrites() {
  if (written_.Empty()) return;
  std::vector<const RowBits*>& parts = journal_->sorted_;
  written_.ListInOrder(parts);
  const bool distinct = entries_.empty();
  for (const RowBits* bits : parts) {
    bits->ForEachEntity([&](Entity entity) { entries_.push_back({entity, kWritten}); });
  }
  if (distinct) condensed_ = entries_.size();
  written_.Clear();
}

std::span<const JournalEntry> Feed::Read() {
  ListWrites();
  if (entries_.size() > std::max<std::size_t>(condensed_, 1)) Condense();
  return entries_;
}

void Feed::Clear() {
  peak_ = std::max(peak_, entries_.size());
  entries_.clear();
  condensed_ = 0;
  written_.Clear();
}

void Feed::Trim() {
  // What has gone again is dropped, even if nobody reads the feed.
  if (entries_.size() > condensed_ + condensed_ / 4 + kFewEntries) Condense();
  const std::size_t peak = std::max(std::exchange(peak_, 0), entries_.size());
  if (entries_.capacity() > 4 * peak + kFewEntries) entries_.shrink_to_fit();
}

template <class Visit>
void Journal::ForEachFeed(const Visit& visit) {
  for (Feed* feed : tree_feeds_) visit(*feed);
  for (const ComponentId id : listed_) {
    for (Feed* feed : components_[id].feeds_) visit(*feed);
  }
}

Journal::~Journal() {
  for (RowFeed* feed : all_row_feeds_) feed->journal_ = nullptr;
  ForEachFeed([](Feed& feed) {
    feed.Clear();
    feed.journal_ = nullptr;
    feed.store_ = nullptr;
  });
}

void Journal::Reclassify(const ComponentStore* store) {
  ++version_;
  if (store == nullptr) return;
  ComponentStore& own = components_[store->id];
  if (own.feeds_.empty()) {
    std::erase(listed_, own.id);
  } else if (std::find(listed_.begin(), listed_.end(), own.id) == listed_.end()) {
    listed_.push_back(own.id);
  }
  own.written_.clear();
  own.births_.clear();
  for (Feed* feed : own.feeds_) {
    if ((feed->kinds_ & kWritten) != 0) own.written_.push_back(&feed->written_);
  }
  own.writes_listed_ = !own.written_.empty();
  for (RowFeed* feed : own.row_feeds_) {
    if (feed->options.writes) own.written_.push_back(&feed->touched);
    if (feed->options.births) own.births_.push_back(&feed->touched);
  }
  tables_.Reclassify(own);
}

void Journal::NoteWrites(const ComponentStore& store, EntityIndex first, std::size_t count) {
  const Table& table = tables_.Of(first);
  const std::size_t row = entities_.LocationOf(first).Row();
  assert(store.Find(first) != nullptr && row + count <= table.size);
  for (RowSet* rows : store.written_) rows->In(table).Set(row, row + count);
}

void Journal::NoteFollowed(const ComponentStore& store, EntityIndex entity, ChangeKinds kind,
                           bool switched) {
  List(store, entities_.HandleOf(entity), kind);
  const Location location = entities_.LocationOf(entity);
  const Table& table = tables_[location.Table()];
  for (RowFeed* feed : store.row_feeds_) {
    if (switched) feed->switched.In(table).Flip(location.Row());
    if (kind == kRemoved) {
      feed->touched.Erase(location);
    } else if (kind == kRecounted ? feed->options.writes : kind == kAdded || !switched) {
      feed->touched.In(table).Set(location.Row());
    }
  }
  if (kind != kRemoved) return;
  for (const Feed* feed : store.feeds_) feed->written_.Erase(location);
}

void Journal::NoteMove(EntityIndex entity) {
  List(entities_.HandleOf(entity), kMoved);
  for (RowFeed* feed : tree_row_feeds_) {
    feed->switched.In(tables_.Of(entity)).Set(entities_.LocationOf(entity).Row());
  }
}

void Journal::ListBirths(const Table& table, std::size_t begin, std::size_t end) {
  for (const Column& column : table.columns) {
    for (Feed* feed : column.store->feeds_) {
      for (std::size_t row = begin; row < end; ++row) feed->Note(table.Handles()[row], kAdded);
    }
  }
}

void Journal::BeforeRestore() {
  for (RowFeed* feed : all_row_feeds_) {
    feed->Clear();
    feed->replaced = true;
  }
  ForEachFeed([](Feed& feed) { feed.Read(); });
}

void Journal::Trim() {
  ForEachFeed([](Feed& feed) { feed.Trim(); });
  if (!std::exchange(places_used_, false) && places_.size() > Feed::kFewEntries) {
    places_ = std::vector<std::uint32_t>();
  }
}

}  // namespace warren::detail
