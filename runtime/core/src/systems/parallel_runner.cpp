#include "systems/parallel_runner.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <tuple>

namespace warren::detail {
namespace {

/// Long waves get more pieces than threads, so that an uneven one still balances.
constexpr double kLongPieceSeconds = 200e-6;
constexpr std::size_t kMostPiecesPerThread = 8;
/// Tables are cut at multiples of this, so that two threads seldom share a cache line.
constexpr std::size_t kBlockRows = 256;

}  // namespace

Stages PlanStages(std::span<SystemInstance* const> systems) {
  Stages stages;
  std::vector<std::size_t> stage_of(systems.size());
  for (std::size_t i = 0; i < systems.size(); ++i) {
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (stage_of[earlier] < stage_of[i]) continue;
      if (ConflictsBetween(*systems[earlier], *systems[i]).empty() &&
          SharedServices(*systems[earlier], *systems[i]).empty()) {
        continue;
      }
      stage_of[i] = stage_of[earlier] + 1;
    }
    if (stage_of[i] == stages.size()) stages.emplace_back();
    stages[stage_of[i]].push_back(i);
  }
  return stages;
}

ParallelRunner::Work ParallelRunner::Run(std::span<SystemInstance* const> systems,
                                         const Stages& stages, const Frame& frame) {
  const ActivityScope scope(world_.context, Activity::kSystem);
  frame_ = frame;
  Work work;
  for (const std::vector<std::size_t>& stage : stages) {
    const double seconds = RunStage(systems, stage);
    work = {work.seconds + seconds, std::max(work.longest_stage, seconds)};
  }

  std::sort(used_.begin(), used_.end(), [](const UsedOutbox& a, const UsedOutbox& b) {
    return std::tie(a.system, a.sequence) < std::tie(b.system, b.sequence);
  });
  for (const UsedOutbox& used : used_) world_.queues.outbox.Take(*outboxes_[used.sequence]);
  used_.clear();
  world_.lifetimes.ScheduleRemovals(world_.queues.outbox.retirements);
  return work;
}

Outbox& ParallelRunner::NewOutbox(std::size_t system) {
  const std::size_t sequence = used_.size();
  if (sequence == outboxes_.size())
    outboxes_.push_back(std::make_unique<Outbox>(world_.context, world_.queues.pool,
                                                 world_.queues.destruction, Outbox::Thread::kAny));
  used_.push_back({system, sequence});
  return *outboxes_[sequence];
}

double ParallelRunner::RunStage(std::span<SystemInstance* const> systems,
                                std::span<const std::size_t> stage) {
  const std::size_t first_outbox = used_.size();
  jobs_.clear();
  ranges_.clear();
  for (const std::size_t index : stage) {
    SystemInstance& system = *systems[index];
    if (system.IsIdle()) {
      system.Pass(frame_.phase);
      continue;
    }
    SystemCall call(system, frame_);
    if (system.root_matcher) {
      const ZoneScope zone(world_.context, system.name, frame_.phase);
      Outbox& outbox = NewOutbox(index);
      call.BeginUpdate(outbox);
      outbox.RecordWrites(world_.storage.GetJournal());
    }
    if (!call.VisitsEntities()) continue;
    const std::size_t first_range = ranges_.size();
    if (call.BeginRanges()) {
      call.ForEachRange([&](const MatchRange& range) { ranges_.push_back(range); });
    }
    jobs_.push_back({call, index, first_range, ranges_.size()});
  }

  while (true) {
    pieces_.clear();
    slices_.clear();
    double expected = 0;
    for (Job& job : jobs_) expected += AddWave(job);
    if (pieces_.empty()) break;
    if (pieces_.size() > 1 && expected >= world_.context.options.min_parallel_seconds) {
      const auto task = [](void* context, std::size_t index) {
        static_cast<ParallelRunner*>(context)->RunTask(index);
      };
      callers_mode_.Read();
      world_.context.options.executor->Run(pieces_.size(), task, this);
    } else {
      for (std::size_t i = 0; i < pieces_.size(); ++i) RunPiece(i);
    }
    for (const Piece& piece : pieces_) piece.job->seconds += piece.seconds;
  }

  double seconds = 0;
  for (const Job& job : jobs_) {
    if (job.rows == 0) continue;
    seconds += job.seconds;
    double& estimate = job.call.System().seconds_per_row[frame_.phase];
    const double measured = job.seconds / static_cast<double>(job.rows);
    estimate = estimate < 0 ? measured : (3 * estimate + measured) / 4;
  }
  for (std::size_t i = first_outbox; i < used_.size(); ++i) {
    // So that what the journal learns here is known for that system's.
    const ZoneScope zone(world_.context, systems[used_[i].system]->name, frame_.phase);
    world_.lifetimes.HideIgnored(outboxes_[i]->retirements);
    outboxes_[i]->RecordWrites(world_.storage.GetJournal());
    world_.EndLingering(*outboxes_[i]);
  }
  for (const Job& job : jobs_) job.call.EndRanges();
  return seconds;
}

double ParallelRunner::AddWave(Job& job) {
  if (job.next_range == job.end_range) return 0;
  const SystemInstance& system = job.call.System();
  const std::size_t first = job.next_range;
  const std::uint32_t depth = ranges_[first].match->table->depth;
  const bool by_depth = system.order != Order::kAny && !system.indivisible;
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
      expected < world_.context.options.min_parallel_seconds) {
    Cut(job, ranges, rows, 1);
    return expected;
  }
  const std::size_t threads = world_.context.options.executor->Concurrency();
  const double long_pieces = expected / (kLongPieceSeconds * static_cast<double>(threads));
  const auto per_thread =
      static_cast<std::size_t>(std::clamp(long_pieces, 1.0, double{kMostPiecesPerThread}));
  Cut(job, ranges, rows, std::min(threads * per_thread, rows / kBlockRows + 1));
  return expected;
}

void ParallelRunner::Deal(const MatchRange& range, std::size_t piece) {
  if (range.begin == range.end) return;
  const bool continues = !slices_.empty() && slices_.back().piece == piece;
  slices_.push_back(
      {range, continues ? slices_.back().outbox : &NewOutbox(pieces_[piece].job->system), piece});
  pieces_[piece].rows += range.end - range.begin;
  pieces_[piece].end_slice = slices_.size();
}

void ParallelRunner::Cut(Job& job, std::span<const MatchRange> ranges, std::size_t rows,
                         std::size_t piece_count) {
  const std::size_t first = pieces_.size();
  pieces_.resize(first + piece_count, {&job, slices_.size()});
  std::size_t current = first;
  for (const MatchRange& range : ranges) {
    const std::size_t size = range.end - range.begin;
    if (range.begin == 0 && size >= piece_count * kBlockRows) {
      // Every piece takes the same share of each large table. Entities that were spawned together
      // then stay with one thread at every depth, and find their parents in its cache.
      const auto boundary = [&](std::size_t share) {
        const std::size_t nearest =
            (size * share / piece_count + kBlockRows / 2) / kBlockRows * kBlockRows;
        return share == piece_count ? size : nearest;
      };
      for (std::size_t share = 0; share < piece_count; ++share) {
        Deal({range.match, boundary(share), boundary(share + 1)}, first + share);
      }
      continue;
    }
    for (std::size_t begin = range.begin; begin < range.end;) {
      // A block belongs to one piece.
      const bool same_block = slices_.size() > pieces_[first].first_slice &&
                              slices_.back().range.match == range.match &&
                              (slices_.back().range.end - 1) / kBlockRows == begin / kBlockRows;
      while (!same_block && pieces_[current].rows * piece_count >= rows) ++current;
      const std::size_t end =
          piece_count == 1 ? range.end : std::min(range.end, AlignUp(begin + 1, kBlockRows));
      Deal({range.match, begin, end}, current);
      begin = end;
    }
  }
}

void ParallelRunner::RunPiece(std::size_t index) {
  Piece& piece = pieces_[index];
  const ZoneScope zone(world_.context, [&] {
    return Zone{.kind = Zone::Kind::kSystem,
                .owner = piece.job->call.System().name,
                .function = kPhaseNames[frame_.phase],
                .concurrent = true};
  });
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = piece.first_slice; i < piece.end_slice; ++i) {
    if (slices_[i].piece == index) piece.job->call.Run(slices_[i].range, *slices_[i].outbox);
  }
  piece.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void ParallelRunner::RunTask(std::size_t index) {
  FloatMode own_mode;
  own_mode.Read();
  callers_mode_.Impose();
  RunPiece(index);
  own_mode.Impose();
}

}  // namespace warren::detail
