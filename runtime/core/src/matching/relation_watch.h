#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include <span>
#include "matching/visit_set.h"

namespace warren::detail {

/// The part of a `ChangeFilter` for terms that look along links or at children. The journal does
/// not say whom an entity used to be related to, so this keeps a digest of what each entity found,
/// and compares them all in a turn before which anything that matters has changed.
class RelationWatch {
 public:
  struct Backlog {
    std::vector<std::uint64_t> digests;
    std::vector<RowFeed::Copy> feeds;
  };

  explicit RelationWatch(const Matcher& matcher);

  /// Of a term that is not `watched`, all that counts is whether it finds anything.
  void Add(const Term& term, bool watched);
  /// Adds those whose terms find something else, or something that has been written.
  void Begin(VisitSet& visits);
  /// A system's writes to children reach their parents in the same turn. Those to any other
  /// relative may come too late for that, and so stay for the next.
  void End();

  void Capture(Backlog& backlog) const;
  void Restore(const Backlog& backlog);
  /// Those that `Begin` would add now; and makes it so that it will add only those. The matcher has
  /// followed its links.
  std::vector<Entity> Pending() const;
  void SetPending(std::span<const Entity> pending);

 private:
  struct Watch {
    const Term* term;
    bool watched;
    RowFeed* feed;
    /// For `FromLink`: an entity has no digest while it lacks the link.
    const RowFeed* own_link;
  };

  bool HasNews();
  template <class Visit>
  void ForEachDigest(const Visit& visit) const;
  /// Sets `written` if a watched term finds something that has been, or its link is new.
  std::uint64_t DigestOf(EntityIndex entity, bool& written) const;

  const Matcher& matcher_;
  const Entities& entities_;
  std::vector<Watch> watches_;
  std::deque<RowFeed> feeds_;
  /// By slot.
  std::vector<std::uint64_t> digests_;
  /// A sum of counters that only rise, when the digests were made.
  std::uint64_t stamp_ = 0;
};

}  // namespace warren::detail
