#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "matching/relation_watch.h"
#include "matching/visit_set.h"

namespace warren::detail {

/// Works out from the journal which rows one function of a system must visit, if the system has a
/// `Changed` input or a `Computed` output. The terms that those make it watch are *watched*.
///
/// A row is visited when what a watched term finds has been written; or when a component that a
/// watched term or a condition looks for has come, gone or been toggled where that term would find
/// it; or when the entity has been moved past what such a term finds among its ancestors.
/// Terms that look elsewhere are left to a `RelationWatch`.
class ChangeFilter {
 public:
  /// What it has yet to see.
  struct Backlog {
    bool everything = true;
    std::vector<RowFeed::Copy> feeds;
    RelationWatch::Backlog relations;
  };

  static bool IsNeeded(const Matcher& matcher);
  explicit ChangeFilter(const Matcher& matcher);

  /// Whether the rows to visit grow as the system writes. It must then run on the world's own
  /// thread, and call `Spread`.
  bool GrowsInTurn() const { return grows_in_turn_; }
  /// A bit for each output whose writes nobody needs to hear of.
  std::uint64_t UnheardOutputs() const;

  /// Starts a turn, on the world's own thread, and returns whether there may be a row to visit.
  bool Begin();
  /// Narrows a range of rows to its first run of those to visit, and returns whether there is one.
  bool NextRun(const Table& table, std::size_t& begin, std::size_t& end) const {
    if (everything_) return begin < end;
    const RowBits* bits = visits_.Find(table);
    if (bits == nullptr) return false;
    begin = bits->Find(begin, end, true);
    end = bits->Find(begin, end, false);
    return begin < end;
  }
  /// The rest of the 64 rows that a run starts among, if `NextRun` has just given a short one and
  /// they hold another: a bit for each that is not to be visited, counted from the run. Otherwise
  /// 0.
  std::uint64_t GapsFrom(const Table& table, std::size_t begin, std::size_t end) const {
    if (everything_ || grows_in_turn_ || end / 64 != begin / 64) return 0;
    const std::uint64_t word = visits_.Find(table)->words[begin / 64];
    return word >> (end % 64) != 0 ? ~word >> (begin % 64) : 0;
  }
  const std::vector<RowRange>* DeepRows() const { return visits_.DeepRows(); }
  /// On any thread. An output that was to be computed may not have been, so all will be next time.
  void NoteThrown() { threw_.store(computes_, std::memory_order_relaxed); }
  /// Adds the rows that inherit or gather a component which the system has just written in these.
  void Spread(const ComponentStore& store, EntityIndex first, std::size_t count);
  /// Ends the turn, once its writes are in the journal. The next turn does not see those.
  void End();

  void Capture(Backlog& backlog) const;
  /// With null, the next turn visits everything.
  void Restore(const Backlog* backlog);
  /// The same backlog as sets of entities, for a world that has other handles. It is empty when
  /// the next turn visits everything. `Relations` has the rest, unless it is null.
  std::vector<RowSet*> Sets();
  /// Has the next turn visit only what is put in the sets that this returns.
  std::vector<RowSet*> EmptySets() {
    End();
    return Sets();
  }
  RelationWatch* Relations() { return relations_ ? &*relations_ : nullptr; }

 private:
  struct Input {
    const RowFeed* feed;
    const Term* term;
    bool is_marker;
  };

  bool Watches(const Term& term) const;
  bool Heeds(const Term& term) const;
  void Follow(const Term& term, const ComponentStore* store, RowFeed::Options options);
  void FindFeedback();
  void ReadTree();
  void ReadComponent(const Input& input);
  /// Adds those that find something else, or something new, because `entity` has changed.
  void AddFinders(const Term& term, EntityIndex entity, bool is_marker, bool may_overlap);

  const Matcher& matcher_;
  const Entities& entities_;
  const bool computes_;
  std::deque<RowFeed> feeds_;
  /// These two are among the feeds, if they are needed.
  const RowFeed* handles_ = nullptr;
  const RowFeed* tree_ = nullptr;
  std::vector<Input> inputs_;
  std::optional<RelationWatch> relations_;
  /// The term for `VisitSet::AddDescent`.
  std::optional<std::size_t> descent_;
  bool grows_in_turn_ = false;
  bool everything_ = true;
  std::atomic<bool> threw_ = false;
  VisitSet visits_;
};

}  // namespace warren::detail
