#pragma once

#include "events/outbox.h"
#include "systems/system_instance.h"

namespace warren::detail {

class Profiler;
class Scanner;

/// What every system is given in one pass over them.
struct Frame {
  Phase phase = kRunPhase;
  float dt = 0;
  GPUHandles* gpu = nullptr;
  /// Set by the scheduler, while one is attached.
  Profiler* profiler = nullptr;
};

/// One system's turn in one phase. Its ranges may run on several threads, each with its own outbox.
class SystemCall {
 public:
  /// `tick` marks its writes, and is later than those of the systems before it.
  SystemCall(SystemInstance& system, const Frame& frame, Tick tick);

  SystemInstance& System() const { return *system_; }
  bool VisitsEntities() const { return system_->entry.phases[frame_.phase].uniform != nullptr; }

  /// Runs `BeginUpdate`, if this is its phase and the root matches.
  void Begin(Outbox& outbox) const;
  void Run(const MatchRange& range, Outbox& outbox) const;

 private:
  Batch StartBatch(const Matcher& matcher, Outbox& outbox) const;
  /// Whether the rows, which are within one block, may have changed since the last turn.
  bool HasChanged(const Match& match, std::size_t begin, std::size_t end) const;

  SystemInstance* system_;
  Frame frame_;
  Tick tick_;
  /// The tick of the last turn; 0 to visit every row.
  Tick since_ = 0;
};

/// Records the writes of one kernel call, whose result was `written`.
void RecordWrites(const Matcher& matcher, const Match& match, std::size_t row, std::size_t count,
                  std::uint64_t written, Tick tick, Outbox& outbox);

}  // namespace warren::detail
