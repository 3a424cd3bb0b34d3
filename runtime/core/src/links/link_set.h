#pragma once

#include <algorithm>
#include <deque>
#include <optional>

#include "links/reference_index.h"

namespace warren::detail {

/// The index of each link field of a world.
class LinkSet {
 public:
  explicit LinkSet(Storage& storage);

  /// Null unless that field of that component is a link.
  ReferenceIndex* Find(TypeId component, std::uint32_t field);
  std::deque<ReferenceIndex>& All() { return indexes_; }

  /// Whether any index has something to catch up with, or a link may be stale.
  bool HasNews() const {
    return (destroyed_ && destroyed_->HasNews()) ||
           std::ranges::any_of(indexes_, [](const ReferenceIndex& index) {
             return index.HasNews(Moment::kSettled) || index.HasUnborn() || !index.dangling.empty();
           });
  }
  void CatchUp(ReferenceIndex& index, Moment moment) {
    if (!index.HasNews(moment)) return;
    index.CatchUp(moment);
    FollowDestruction(index);
  }
  /// Brings every index up to date, with its `dangling`, and returns whether any has those.
  bool FindDangling();
  /// After a restore that has changed more than values.
  void Restart();
  /// Stops following destruction once no link needs that.
  void Tidy();

 private:
  void FollowDestruction(const ReferenceIndex& index);

  Storage& storage_;
  std::deque<ReferenceIndex> indexes_;
  std::optional<Feed> destroyed_;
};

}  // namespace warren::detail
