#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "store/tables.h"

namespace warren::detail {

class Journal;

/// What has happened to an entity, or to one of its components.
using ChangeKinds = std::uint8_t;
/// Of an entity, these two say that it was created and destroyed. Together, they say that what was
/// there has been replaced.
inline constexpr ChangeKinds kAdded = 1;
inline constexpr ChangeKinds kRemoved = 2;
/// Enabled, disabled, hidden or shown.
inline constexpr ChangeKinds kToggled = 4;
inline constexpr ChangeKinds kWritten = 8;
/// A `multi` component gained or lost an instance, and is still there.
inline constexpr ChangeKinds kRecounted = 16;
/// An entity has another parent, or another place among its siblings.
inline constexpr ChangeKinds kMoved = 32;
inline constexpr ChangeKinds kAnyChange = 63;

struct JournalEntry {
  Entity entity;
  ChangeKinds kinds;
};

/// What one reader has yet to see of the tree, or of one component. Make it and destroy it while no
/// other thread uses the store. It may outlive the store, and then has no news.
class Feed {
 public:
  /// A null `store` follows the tree.
  Feed(Journal& journal, const ComponentStore* store, ChangeKinds kinds);
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed();

  const ComponentStore* Store() const { return store_; }
  bool HasNews() const { return !entries_.empty() || HasStamps(); }

  /// The net change to each entity, in the order of their first changes. What came and went again
  /// is left out. The list lasts until the store changes.
  std::span<const JournalEntry> Read();
  /// The same in two parts, for a reader that can take written rows in bulk.
  std::span<const JournalEntry> ReadApartFromWrites();
  void ForEachWrittenRange(FunctionRef<void(const RowRange&)> visit) const;

  /// Counts everything so far as seen; or only the writes that `ForEachWrittenRange` visits.
  void Clear();
  void SkipWrites();
  /// Makes these all that is yet to be seen.
  void Replace(std::span<const JournalEntry> entries);

 private:
  friend class Journal;

  bool HasStamps() const {
    return (kinds_ & kWritten) != 0 && store_ != nullptr && store_->last_write_ > since_;
  }
  void Note(Entity entity, ChangeKinds kinds) {
    if ((kinds & kinds_) == 0) return;
    entries_.push_back({entity, static_cast<ChangeKinds>(kinds & kinds_)});
    // So a feed that nobody reads takes no more memory than the world.
    if (entries_.size() > 2 * condensed_ + kFewEntries) Condense();
  }
  void ListWrites();
  void Condense();

  static constexpr std::size_t kFewEntries = 4096;

  Journal* journal_;
  const ComponentStore* store_;
  ChangeKinds kinds_;
  /// Writes up to this tick have been seen, or are in `entries_`.
  Tick since_ = 0;
  std::vector<JournalEntry> entries_;
  /// How many entries `Condense` last left.
  std::size_t condensed_ = 0;
  /// The most entries since memory was last trimmed.
  std::size_t peak_ = 0;
};

/// The one record of change. A structural change is appended to each feed that follows it. A write
/// only stamps its cell, however many feeds there are. What no feed follows is not recorded.
class Journal {
 public:
  Journal(ComponentRegistry& components, Tables& tables, const Entities& entities)
      : components_(components), tables_(tables), entities_(entities) {}
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// Rises when a component starts or stops being stamped.
  std::size_t StampVersion() const { return stamp_version_; }

  /// Records writes to `count` rows, from an entity's on. The component is stamped.
  void NoteWrites(const ComponentStore& store, EntityIndex first, std::size_t count);

 private:
  friend class Feed;
  friend class RowPlan;
  friend class Storage;
  friend class StorageCopy;

  bool FollowsTree() const { return !tree_feeds_.empty(); }
  void Note(Entity entity, ChangeKinds kinds) {
    for (Feed* feed : tree_feeds_) feed->Note(entity, kinds);
  }
  static void Note(const ComponentStore& store, Entity entity, ChangeKinds kinds) {
    for (Feed* feed : store.feeds_) feed->Note(entity, kinds);
  }
  /// Lists every stamped write in the feeds, before rows lose their stamps.
  void ListAllWrites();
  void Trim();

  template <class Visit>
  void ForEachFeed(const Visit& visit);
  void Subscribe(Feed& feed);
  void Unsubscribe(Feed& feed);
  void Reclassify(ComponentStore& store);

  ComponentRegistry& components_;
  Tables& tables_;
  const Entities& entities_;
  std::vector<Feed*> tree_feeds_;
  std::vector<ComponentId> followed_;
  Tick now_ = 1;
  std::size_t stamp_version_ = 0;

  /// While a feed is condensed: by slot, one more than the index of its entry. Otherwise zeros.
  std::vector<std::uint32_t> places_;
  bool places_used_ = false;
  std::vector<RowRange> ranges_;
};

}  // namespace warren::detail
