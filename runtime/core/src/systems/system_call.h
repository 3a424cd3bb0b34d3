#pragma once

#include "queues/outbox.h"
#include "systems/system_instance.h"

namespace warren::detail {

/// What every system is given in one pass over them.
struct Frame {
  Phase phase = kRunPhase;
  float dt = 0;
  GPUHandles* gpu = nullptr;
};

/// One system's turn in one phase. Its ranges may run on several threads, each with its own outbox.
class SystemCall {
 public:
  SystemCall(SystemInstance& system, const Frame& frame)
      : system_(&system), frame_(frame), filter_(system.filters[frame.phase].get()) {}

  SystemInstance& System() const { return *system_; }
  bool VisitsEntities() const { return system_->entry.phases[frame_.phase].uniform != nullptr; }

  /// Runs `BeginUpdate`, if this is its phase and the root matches.
  void BeginUpdate(Outbox& outbox) const {
    if (system_->root_matcher && frame_.phase == system_->BeginPhase()) RunOnRoot(outbox);
  }
  /// The ranges run between these two, which are for the world's own thread. The writes of the
  /// turn so far must be in the journal. The first returns whether there may be a row to visit.
  bool BeginRanges();
  void ForEachRange(FunctionRef<void(const MatchRange&)> visit) const;
  void Run(const MatchRange& range, Outbox& outbox) const;
  /// Runs every range, on the calling thread.
  void RunAll(Outbox& outbox) const;
  void EndRanges() const {
    if (filter_ != nullptr) filter_->End();
  }

 private:
  Batch StartBatch(const Matcher& matcher, Outbox& outbox) const;
  void RunOnRoot(Outbox& outbox) const;
  void Run(const MatchRange& range, Batch& batch) const;
  void Scan(const MatchRange& range, Batch& batch) const;

  SystemInstance* system_;
  Frame frame_;
  /// Null unless it skips what has not changed.
  ChangeFilter* filter_;
  std::uint64_t followed_ = 0;
  /// Whether a match that is `direct` needs no scan.
  bool direct_ = false;
};

}  // namespace warren::detail
