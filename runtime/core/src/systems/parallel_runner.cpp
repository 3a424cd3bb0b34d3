#include "systems/parallel_runner.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <tuple>

#include "world/world_state.h"

namespace warren::detail {
namespace {

/// Long waves get more pieces than threads, so that an uneven one still balances.
constexpr double kLongPieceSeconds = 200e-6;
constexpr std::size_t kMostPiecesPerThread = 8;

}  // namespace

Stages PlanStages(std::span<SystemInstance* const> systems) {
  Stages stages;
  std::vector<std::size_t> stage_of(systems.size());
  for (std::size_t i = 0; i < systems.size(); ++i) {
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (stage_of[earlier] < stage_of[i]) continue;
      if (ConflictsBetween(*systems[earlier], *systems[i]).empty()) continue;
      stage_of[i] = stage_of[earlier] + 1;
    }
    if (stage_of[i] == stages.size()) stages.emplace_back();
    stages[stage_of[i]].push_back(i);
  }
  return stages;
}

void ParallelRunner::Run(std::span<SystemInstance* const> systems, const Stages& stages,
                         const Frame& frame) {
  const ActivityScope scope(world_, Activity::kSystem);
  frame_ = frame;
  const Tick first_tick = world_.storage.now;
  world_.storage.now += systems.size();
  for (const std::vector<std::size_t>& stage : stages) RunStage(systems, stage, first_tick);

  std::sort(used_.begin(), used_.end(), [](const UsedOutbox& a, const UsedOutbox& b) {
    return std::tie(a.system, a.sequence) < std::tie(b.system, b.sequence);
  });
  for (const UsedOutbox& used : used_) world_.outbox.Take(*outboxes_[used.sequence]);
  used_.clear();
  world_.lifetimes.ScheduleRemovals(world_.outbox.retirements);
}

Outbox& ParallelRunner::NewOutbox(std::size_t system) {
  const std::size_t sequence = used_.size();
  if (sequence == outboxes_.size())
    outboxes_.push_back(std::make_unique<Outbox>(world_, world_.pool));
  used_.push_back({system, sequence});
  return *outboxes_[sequence];
}

void ParallelRunner::RunStage(std::span<SystemInstance* const> systems,
                              std::span<const std::size_t> stage, Tick first_tick) {
  const std::size_t first_outbox = used_.size();
  jobs_.clear();
  ranges_.clear();
  for (const std::size_t index : stage) {
    SystemInstance& system = *systems[index];
    if (system.IsIdle()) continue;
    const SystemCall call(system, frame_, first_tick + index);
    if (system.root_matcher) call.Begin(NewOutbox(index));
    if (!call.VisitsEntities()) continue;
    const std::size_t first_range = ranges_.size();
    ForEachRange(*system.matcher, system.parents_first, system.scratch,
                 [&](const MatchRange& range) { ranges_.push_back(range); });
    jobs_.push_back({call, index, first_range, ranges_.size()});
  }

  while (true) {
    pieces_.clear();
    piece_ranges_.clear();
    double expected = 0;
    for (Job& job : jobs_) expected += AddWave(job);
    if (pieces_.empty()) break;
    if (pieces_.size() > 1 && expected >= world_.options.min_parallel_seconds) {
      const auto task = [](void* context, std::size_t index) {
        auto* runner = static_cast<ParallelRunner*>(context);
        runner->RunPiece(runner->pieces_[index]);
      };
      world_.options.executor->Run(pieces_.size(), task, this);
    } else {
      for (Piece& piece : pieces_) RunPiece(piece);
    }
    for (const Piece& piece : pieces_) piece.job->seconds += piece.seconds;
  }

  for (const Job& job : jobs_) {
    if (job.rows == 0) continue;
    double& estimate = job.call.System().seconds_per_row[frame_.phase];
    const double measured = job.seconds / static_cast<double>(job.rows);
    estimate = estimate < 0 ? measured : (3 * estimate + measured) / 4;
  }
  for (std::size_t i = first_outbox; i < used_.size(); ++i) {
    world_.lifetimes.HideIgnored(outboxes_[i]->retirements);
  }
}

double ParallelRunner::AddWave(Job& job) {
  if (job.next_range == job.end_range) return 0;
  const SystemInstance& system = job.call.System();
  const std::size_t first = job.next_range;
  const std::uint32_t depth = ranges_[first].match->table->depth;
  const bool by_depth = system.parents_first && !system.indivisible;
  std::size_t rows = 0;
  for (; job.next_range < job.end_range; ++job.next_range) {
    const MatchRange& range = ranges_[job.next_range];
    if (by_depth && range.match->table->depth != depth) break;
    rows += range.end - range.begin;
  }
  job.rows += rows;

  const double per_row = std::max(0.0, system.seconds_per_row[frame_.phase]);
  const double expected = per_row * static_cast<double>(rows);
  const std::span<const MatchRange> ranges =
      std::span(ranges_).subspan(first, job.next_range - first);
  if (system.indivisible || (by_depth && depth == kDepthCap) ||
      expected < world_.options.min_parallel_seconds) {
    Cut(job, ranges, SIZE_MAX / 2);
    return expected;
  }
  const std::size_t threads = world_.options.executor->Concurrency();
  const double long_pieces = expected / (kLongPieceSeconds * static_cast<double>(threads));
  const auto per_thread =
      static_cast<std::size_t>(std::clamp(long_pieces, 1.0, double{kMostPiecesPerThread}));
  Cut(job, ranges, rows / (threads * per_thread) + 1);
  return expected;
}

void ParallelRunner::Cut(Job& job, std::span<const MatchRange> ranges, std::size_t rows_per_piece) {
  std::size_t room = 0;
  const MatchRange* previous = nullptr;
  for (MatchRange rest : ranges) {
    while (rest.begin < rest.end) {
      // A block has one change tick, so it belongs to one piece.
      const bool same_block = previous != nullptr && previous->match == rest.match &&
                              (previous->end - 1) / kBlockRows == rest.begin / kBlockRows;
      if (room == 0 && !same_block) {
        pieces_.push_back({&job, piece_ranges_.size(), 0, &NewOutbox(job.system)});
        room = rows_per_piece;
      }
      const std::size_t end =
          std::min(rest.end, AlignUp(rest.begin + std::max<std::size_t>(room, 1), kBlockRows));
      previous = &piece_ranges_.emplace_back(MatchRange{rest.match, rest.begin, end});
      pieces_.back().end_range = piece_ranges_.size();
      room -= std::min(room, end - rest.begin);
      rest.begin = end;
    }
  }
}

void ParallelRunner::RunPiece(Piece& piece) {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = piece.first_range; i < piece.end_range; ++i) {
    piece.job->call.Run(piece_ranges_[i], *piece.outbox);
  }
  piece.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace warren::detail
