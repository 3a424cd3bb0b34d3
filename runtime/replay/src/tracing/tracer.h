#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include <set>
#include "warren/profiler.h"
#include "world/world_state.h"

namespace warren::replay {

/// Reads the journal wherever a zone begins or ends, and so learns who has touched what.
class Tracer : public Profiler {
 public:
  explicit Tracer(World& world) : world_(detail::WorldState::Of(world)) {}

  /// With null, it follows the tree.
  void Follow(const detail::ComponentStore* store);
  /// Tells of what has been touched since the last zone.
  void Flush() { Flush(false); }

  void OnZoneBegin(const Zone& zone) override;
  void OnZoneEnd(const Zone& zone) override;

 protected:
  /// The value may be the same as before.
  virtual void OnTouched(Entity entity, const detail::ComponentStore* store) = 0;

  /// Who is touching things now. Null is the host.
  const Zone* Author() const { return open_.empty() ? nullptr : &open_.back().zone; }
  std::string AuthorsName() const { return open_.empty() ? "the host" : open_.back().zone.Name(); }
  detail::WorldState& Traced() const { return world_; }
  bool HasWorld() const { return !alive_.expired(); }

 private:
  struct Open {
    Zone zone;
    /// What it had touched when an inner zone began. It may go on writing through its pointers.
    std::set<std::pair<std::uint64_t, const detail::ComponentStore*>> borrowed = {};
  };

  void Flush(bool interrupted);

  detail::WorldState& world_;
  const std::weak_ptr<detail::Context*> alive_ = world_.context.Weak();
  std::deque<detail::Feed> feeds_;
  std::vector<Open> open_;
  std::vector<detail::JournalEntry> touched_;
};

}  // namespace warren::replay
