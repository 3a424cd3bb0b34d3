#include "systems/system_call.h"

#include <algorithm>

#include "matching/scanner.h"

namespace warren::detail {

Batch SystemCall::StartBatch(const Matcher& matcher, Outbox& outbox) const {
  outbox.sender = &system_->name;
  outbox.matcher = &matcher;
  return {.followed = followed_,
          .dt = frame_.dt,
          .outbox = &outbox,
          .events = &outbox.event_handle,
          .gpu = frame_.gpu};
}

void SystemCall::RunOnRoot(Outbox& outbox) const {
  system_->Prepare(Matcher::Use::kCall);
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

bool SystemCall::BeginRanges() {
  system_->Prepare(Matcher::Use::kTurn);
  followed_ = system_->followed_outputs;
  direct_ = filter_ == nullptr && !system_->matcher->AnyHidden();
  if (filter_ == nullptr) return true;
  if (!filter_->Begin()) return false;
  followed_ &= ~filter_->UnheardOutputs();
  return true;
}

void SystemCall::ForEachRange(FunctionRef<void(const MatchRange&)> visit) const {
  detail::ForEachRange(*system_->matcher, system_->order,
                       filter_ != nullptr ? filter_->DeepRows() : nullptr, system_->scratch, visit);
}

inline void SystemCall::Run(const MatchRange& range, Batch& batch) const {
  const Match& match = *range.match;
  if (!direct_ || !match.direct || !match.table->holes.empty()) return Scan(range, batch);
  void* terms[kMaxTerms];
  void** term = terms;
  for (const Binding& binding : match.bindings) *term++ = binding.At(range.begin);
  batch.terms = terms;
  batch.entities = match.handles + range.begin;
  batch.count = range.end - range.begin;
  system_->entry.phases[frame_.phase].uniform(batch);
  batch.terms = nullptr;
}

void SystemCall::Run(const MatchRange& range, Outbox& outbox) const {
  Batch batch = StartBatch(*system_->matcher, outbox);
  Run(range, batch);
}

void SystemCall::RunAll(Outbox& outbox) const {
  Batch batch = StartBatch(*system_->matcher, outbox);
  ForEachRange([&](const MatchRange& range) { Run(range, batch); });
}

void SystemCall::Scan(const MatchRange& range, Batch& batch) const {
  const Table& table = *range.match->table;
  std::size_t begin = range.begin;
  std::size_t end = range.end;
  if (filter_ != nullptr && !filter_->NextRun(table, begin, end)) return;
  const Scanner scanner(*system_->matcher, *range.match);
  if (scanner.Empty()) return;
  const PhaseEntry& kernels = system_->entry.phases[frame_.phase];
  const auto call = [&](const Batch& rows, std::size_t /*first*/) {
    (!rows.uniform && kernels.indirect != nullptr ? kernels.indirect : kernels.uniform)(rows);
  };
  if (filter_ == nullptr) return scanner.Scan(begin, end, batch, call);
  std::uint64_t gaps = 0;
  const auto call_with_gaps = [&](const Batch& rows, std::size_t first) {
    const std::uint64_t all = ~std::uint64_t{0} >> (64 - rows.count);
    Batch some = rows;
    some.gaps = gaps >> (first - begin) & all;
    if (some.gaps == all) return;
    const bool indirect = !rows.uniform && kernels.indirect != nullptr;
    (indirect ? kernels.indirect_with_gaps : kernels.uniform_with_gaps)(some);
  };
  const std::vector<WrittenRows>& writes = batch.outbox->writes;
  const std::size_t thrown = batch.outbox->thrown.size();
  do {
    const std::size_t earlier = writes.size();
    gaps = filter_->GapsFrom(table, begin, end);
    if (gaps == 0) {
      scanner.Scan(begin, end, batch, call);
    } else {
      end = std::min(range.end, begin / 64 * 64 + 64);
      scanner.Scan(begin, end, batch, call_with_gaps);
    }
    for (std::size_t i = earlier; i < writes.size() && filter_->GrowsInTurn(); ++i) {
      filter_->Spread(*writes[i].store, writes[i].first, writes[i].count);
    }
    begin = end;
    end = range.end;
  } while (filter_->NextRun(table, begin, end));
  if (batch.outbox->thrown.size() != thrown) filter_->NoteThrown();
}

}  // namespace warren::detail
