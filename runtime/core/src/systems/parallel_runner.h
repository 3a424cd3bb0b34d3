#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "systems/float_mode.h"
#include "systems/system_call.h"
#include "systems/system_context.h"

namespace warren::detail {

/// Lists of indices of systems. Those in one list do not conflict, and may run side by side once
/// the lists before it have run.
using Stages = std::vector<std::vector<std::size_t>>;

Stages PlanStages(std::span<SystemInstance* const> systems);

/// Runs systems on the world's executor, with the results that they have one after another.
///
/// A stage runs as *waves*: one for most systems, and one per depth for a system that visits
/// parents or children first. A wave is cut into *slices*, which are dealt to *pieces*: one
/// task each. The slices' outboxes are joined at the end, by system and then in visiting order.
class ParallelRunner {
 public:
  /// In seconds, summed over the threads.
  struct Work {
    double seconds = 0;
    double longest_stage = 0;
  };

  explicit ParallelRunner(const SystemContext& world) : world_(world) {}

  Work Run(std::span<SystemInstance* const> systems, const Stages& stages, const Frame& frame);

 private:
  /// One system's progress through its ranges.
  struct Job {
    SystemCall call;
    std::size_t system;
    std::size_t next_range;
    std::size_t end_range;
    std::size_t rows = 0;
    double seconds = 0;
  };
  struct Slice {
    MatchRange range;
    Outbox* outbox;
    std::size_t piece;
  };
  struct Piece {
    Job* job;
    /// Where its job's slices start.
    std::size_t first_slice;
    std::size_t end_slice = 0;
    std::size_t rows = 0;
    double seconds = 0;
  };
  struct UsedOutbox {
    std::size_t system;
    std::size_t sequence;
  };

  /// Returns the seconds of its work.
  double RunStage(std::span<SystemInstance* const> systems, std::span<const std::size_t> stage);
  /// Cuts the job's next wave into pieces, and returns how long it is expected to take.
  double AddWave(Job& job);
  void Cut(Job& job, std::span<const MatchRange> ranges, std::size_t rows, std::size_t piece_count);
  void Deal(const MatchRange& range, std::size_t piece);
  void RunPiece(std::size_t index);
  /// On any thread, in the caller's floating-point mode.
  void RunTask(std::size_t index);
  Outbox& NewOutbox(std::size_t system);

  const SystemContext world_;
  Frame frame_;
  FloatMode callers_mode_ = {};
  std::vector<Job> jobs_;
  std::vector<MatchRange> ranges_;
  std::vector<Piece> pieces_;
  std::vector<Slice> slices_;
  std::vector<std::unique_ptr<Outbox>> outboxes_;
  std::vector<UsedOutbox> used_;
};

}  // namespace warren::detail
