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

/// What one reader has yet to see of the tree, or of one component, as a list. Make it and destroy
/// it while no other thread uses the store. It may outlive the store, and then has no news.
class Feed {
 public:
  /// A null `store` follows the tree.
  Feed(Journal& journal, const ComponentStore* store, ChangeKinds kinds);
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  ~Feed();

  const ComponentStore* Store() const { return store_; }
  bool HasNews() const { return !entries_.empty() || !written_.Empty(); }

  /// The net change to each entity, in the order of their first changes. What came and went again
  /// is left out. The list lasts until the store changes.
  std::span<const JournalEntry> Read();
  /// Counts everything so far as seen.
  void Clear();

 private:
  friend class Journal;

  void Note(Entity entity, ChangeKinds kinds) {
    if ((kinds & kinds_) == 0) return;
    JournalEntry& entry = entries_.emplace_back();
    entry.entity = entity;
    entry.kinds = kinds & kinds_;
    // So a feed that nobody reads takes no more memory than the world.
    if (entries_.size() > limit_) Condense();
  }
  void ListWrites();
  void Condense();
  void Trim();

  static constexpr std::size_t kFewEntries = 4096;

  Journal* journal_;
  const ComponentStore* store_;
  ChangeKinds kinds_;
  /// The writes that are not in `entries_` yet.
  RowSet written_;
  std::vector<JournalEntry> entries_;
  /// How many entries `Condense` last left, and how many make it run again.
  std::size_t condensed_ = 0;
  std::size_t limit_ = kFewEntries;
  /// The most entries since memory was last trimmed.
  std::size_t peak_ = 0;
};

/// The same as rows, for a reader that needs no order and nothing of what has been destroyed. Of a
/// restore, it hears only that there has been one.
class RowFeed {
 public:
  struct Options {
    bool writes = false;
    /// Whether entities that are created with the component count.
    bool births = false;
  };

  struct Copy {
    RowSet::Copy touched;
    RowSet::Copy switched;
  };

  /// With null, it follows the tree.
  RowFeed(Journal& journal, const ComponentStore* followed, Options wanted);
  RowFeed(const RowFeed&) = delete;
  RowFeed& operator=(const RowFeed&) = delete;
  ~RowFeed();

  void Clear() {
    touched.Clear();
    switched.Clear();
    replaced = false;
  }
  void Capture(Copy& copy) const {
    touched.Capture(copy.touched);
    switched.Capture(copy.switched);
  }
  void Restore(const Copy& copy, const Tables& tables) {
    touched.Restore(copy.touched, tables);
    switched.Restore(copy.switched, tables);
  }

  const ComponentStore* const store;
  const Options options;
  /// The entities whose component is new, or has been hidden, shown or written.
  RowSet touched;
  /// Those that had an enabled component and now do not, or the reverse. For the tree, those that
  /// have moved.
  RowSet switched;
  /// Whether a restore has emptied those two.
  bool replaced = false;

 private:
  friend class Journal;

  Journal* journal_;
};

/// The one record of change. It tells each feed that follows a change, and what no feed follows is
/// not recorded.
class Journal {
 public:
  Journal(ComponentRegistry& components, Tables& tables, const Entities& entities)
      : components_(components), tables_(tables), entities_(entities) {}
  Journal(const Journal&) = delete;
  Journal& operator=(const Journal&) = delete;
  ~Journal();

  /// Rises when a feed is made or destroyed.
  std::size_t Version() const { return version_; }

  /// Records writes to `count` rows, from an entity's on.
  void NoteWrites(const ComponentStore& store, EntityIndex first, std::size_t count);
  void NoteWrite(const ComponentStore& store, EntityIndex entity) {
    const Location location = entities_.LocationOf(entity);
    for (RowSet* rows : store.written_) rows->In(tables_[location.Table()]).Set(location.Row());
  }

 private:
  friend class Feed;
  friend class RowFeed;
  friend class RowPlan;
  friend class Storage;
  friend class StorageCopy;

  // These tell the lists alone.
  bool ListsTree() const { return !tree_feeds_.empty(); }
  void List(Entity entity, ChangeKinds kinds) {
    for (Feed* feed : tree_feeds_) feed->Note(entity, kinds);
  }
  static void List(const ComponentStore& store, Entity entity, ChangeKinds kinds) {
    for (Feed* feed : store.feeds_) feed->Note(entity, kinds);
  }
  /// Moves every write into the lists, and empties each `RowFeed`.
  void BeforeRestore();

  /// One change to a component of a living entity. `switched` is as for a `RowFeed`.
  void Note(const ComponentStore& store, EntityIndex entity, ChangeKinds kind, bool switched) {
    if (store.IsFollowed()) NoteFollowed(store, entity, kind, switched);
  }
  void NoteFollowed(const ComponentStore& store, EntityIndex entity, ChangeKinds kind,
                    bool switched);
  void NoteMove(EntityIndex entity);
  /// New rows, of which none is a hole, and their cells in that table.
  static void NoteBirths(const Table& table, std::size_t begin, std::size_t end) {
    for (RowSet* rows : table.births_) rows->In(table).Set(begin, end);
    if (table.listed_) ListBirths(table, begin, end);
  }
  static void ListBirths(const Table& table, std::size_t begin, std::size_t end);
  void Trim();

  template <class Visit>
  void ForEachFeed(const Visit& visit);
  void Reclassify(const ComponentStore* store);

  ComponentRegistry& components_;
  Tables& tables_;
  const Entities& entities_;
  std::vector<Feed*> tree_feeds_;
  std::vector<RowFeed*> tree_row_feeds_;
  std::vector<RowFeed*> all_row_feeds_;
  /// The components that have a `Feed`.
  std::vector<ComponentId> listed_;
  std::size_t version_ = 0;

  /// While a feed is condensed: by slot, one more than the index of its entry. Otherwise zeros.
  std::vector<std::uint32_t> places_;
  bool places_used_ = false;
  std::vector<const RowBits*> sorted_;
};

}  // namespace warren::detail
