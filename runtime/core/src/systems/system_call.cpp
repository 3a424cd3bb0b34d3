#include "systems/system_call.h"

#include "matching/scanner.h"

namespace warren::detail {

Batch SystemCall::StartBatch(const Matcher& matcher, Outbox& outbox) const {
  outbox.sender = &system_->name;
  outbox.matcher = &matcher;
  return {.dt = frame_.dt, .outbox = &outbox, .events = &outbox.event_handle, .gpu = frame_.gpu};
}

void SystemCall::BeginUpdate(Outbox& outbox) const {
  if (!system_->root_matcher || frame_.phase != system_->BeginPhase()) return;
  const Matcher& matcher = *system_->root_matcher;
  const Location root = matcher.GetStorage().GetEntities().LocationOf(kRootIndex);
  const Match* match = matcher.MatchOf(root.Table());
  void* terms[kMaxTerms];
  if (match == nullptr || !matcher.BindRow(*match, root.Row(), matcher.AnyHidden(), terms)) return;
  Batch batch = StartBatch(matcher, outbox);
  batch.terms = terms;
  batch.entities = match->table->Handles() + root.Row();
  batch.count = 1;
  batch.followed = FollowedOutputs(matcher);
  system_->entry.begin_update(batch);
}

void SystemCall::Run(const MatchRange& range, Outbox& outbox) const {
  const Table& table = *range.match->table;
  std::size_t begin = range.begin;
  std::size_t end = range.end;
  if (filter_ != nullptr && !filter_->NextRun(table, begin, end)) return;
  const Scanner scanner(*system_->matcher, *range.match);
  if (scanner.Empty()) return;
  const PhaseEntry& kernels = system_->entry.phases[frame_.phase];
  Batch batch = StartBatch(*system_->matcher, outbox);
  batch.followed = system_->followed_outputs;
  const auto call = [&](const Batch& rows, std::size_t /*first*/) {
    (!rows.uniform && kernels.indirect != nullptr ? kernels.indirect : kernels.uniform)(rows);
  };
  if (filter_ == nullptr) return scanner.Scan(begin, end, batch, call);
  do {
    const std::size_t earlier = outbox.writes.size();
    scanner.Scan(begin, end, batch, call);
    for (std::size_t i = earlier; i < outbox.writes.size() && system_->feeds_itself; ++i) {
      filter_->Spread(*outbox.writes[i].store, outbox.writes[i].first, outbox.writes[i].count);
    }
    begin = end;
    end = range.end;
  } while (filter_->NextRun(table, begin, end));
}

}  // namespace warren::detail
