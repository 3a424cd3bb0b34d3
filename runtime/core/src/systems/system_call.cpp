#include "systems/system_call.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "matching/scanner.h"

namespace warren::detail {
namespace {

/// Whether rows may have started to match without any of them being marked.
bool MatchesShifted(const Matcher& matcher, Tick since) {
  const Storage& storage = matcher.GetStorage();
  return std::any_of(matcher.Terms().begin(), matcher.Terms().end(), [&](const Term& term) {
    if (!term.IsComponent() || term.spec.role == Role::kOptional) return false;
    if (term.spec.source == Source::kRoot) return storage.tables.Of(kRootIndex).arrived[0] > since;
    return term.cache != nullptr && term.cache->LastFlip() > since;
  });
}

}  // namespace

SystemCall::SystemCall(SystemInstance& system, const Frame& frame, Tick tick)
    : system_(&system), frame_(frame), tick_(tick) {
  if (!system.has_changed_inputs) return;
  since_ = std::exchange(system.last_run[frame.phase], tick);
  if (system.matcher->AnyHidden() || MatchesShifted(*system.matcher, since_)) since_ = 0;
}

Batch SystemCall::StartBatch(const Matcher& matcher, Outbox& outbox) const {
  outbox.sender = &system_->name;
  outbox.matcher = &matcher;
  return {.dt = frame_.dt, .outbox = &outbox, .events = &outbox.event_handle, .gpu = frame_.gpu};
}

void SystemCall::Begin(Outbox& outbox) const {
  if (!system_->root_matcher || frame_.phase != system_->BeginPhase()) return;
  const Matcher& matcher = *system_->root_matcher;
  const Location root = matcher.GetStorage().entities.LocationOf(kRootIndex);
  const Match* match = matcher.MatchOf(root.Table());
  void* terms[kMaxTerms];
  if (match == nullptr || !matcher.BindRow(*match, root.Row(), matcher.AnyHidden(), terms)) return;
  Batch batch = StartBatch(matcher, outbox);
  batch.terms = terms;
  batch.entities = match->table->Handles() + root.Row();
  batch.count = 1;
  RecordWrites(matcher, *match, root.Row(), 1, system_->entry.begin_update(batch), tick_, outbox);
}

bool SystemCall::HasChanged(const Match& match, std::size_t begin, std::size_t end) const {
  const std::size_t block = begin / kBlockRows;
  if (match.table->arrived[block] > since_) return true;
  const std::span<const Term> terms = system_->matcher->Terms();
  for (std::size_t i = 0; i < terms.size(); ++i) {
    if (!terms[i].spec.changed) continue;
    if (const Column* column = match.bindings[i].column) {
      if (column->written[block] > since_) return true;
      continue;
    }
    for (std::size_t row = begin; row < end; ++row) {
      if (terms[i].store->sparse->Written(IndexOf(match.table->Handles()[row])) > since_)
        return true;
    }
  }
  return false;
}

void SystemCall::Run(const MatchRange& range, Outbox& outbox) const {
  const Matcher& matcher = *system_->matcher;
  const Match& match = *range.match;
  const Scanner scanner(matcher, match, system_->single_rows);
  if (scanner.Empty()) return;
  const PhaseEntry& kernels = system_->entry.phases[frame_.phase];
  const std::uint64_t watched = system_->watched_outputs;
  Batch batch = StartBatch(matcher, outbox);
  const auto call = [&](const Batch& rows, std::size_t first) {
    const bool indirect = !rows.uniform && kernels.indirect != nullptr;
    const std::uint64_t written = (indirect ? kernels.indirect : kernels.uniform)(rows)&watched;
    if (written != 0) RecordWrites(matcher, match, first, rows.count, written, tick_, outbox);
  };
  if (watched == 0 && since_ == 0) return scanner.Scan(range.begin, range.end, batch, call);
  for (std::size_t begin = range.begin; begin < range.end;) {
    const std::size_t end = std::min(range.end, (begin / kBlockRows + 1) * kBlockRows);
    if (since_ == 0 || HasChanged(match, begin, end)) scanner.Scan(begin, end, batch, call);
    begin = end;
  }
}

void RecordWrites(const Matcher& matcher, const Match& match, std::size_t row, std::size_t count,
                  std::uint64_t written, Tick tick, Outbox& outbox) {
  const Entity* handles = match.table->Handles();
  for (; written != 0; written &= written - 1) {
    const auto term = static_cast<std::size_t>(std::countr_zero(written));
    ComponentStore* store = matcher.Terms()[term].store;
    if (store->changes_observed) outbox.changes.push_back({handles[row], store});
    if (!store->tracked) continue;
    if (Column* column = match.bindings[term].column) {
      column->written[row / kBlockRows] = tick;
    } else {
      for (std::size_t i = row; i < row + count; ++i) {
        store->sparse->MarkWritten(IndexOf(handles[i]), tick);
      }
    }
  }
}

}  // namespace warren::detail
