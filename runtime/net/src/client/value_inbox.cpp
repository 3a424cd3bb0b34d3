#include "client/value_inbox.h"

#include <algorithm>

#include "client/staged_frame.h"

namespace warren::net {

Fault ValueInbox::Read(const wire::Values& values, const TypeTable& types, bool& taken) {
  // Past this, as behind a long first frame, packets count as lost, and the server slows down.
  constexpr std::size_t kMostWaitingStates = 1 << 15;
  if (Fault fault = CheckStamp(values.stamp)) return fault;
  if (values.number == 0 || values.number == UINT64_MAX ||
      values.states.size() > 2 * kDatagramBytes) {
    return Malformed("a packet of values has no number, or is too long");
  }
  if (!seen_.IsNew(values.number)) return {};
  std::map<Serial, Batch> batches;
  BitReader bits(values.states);
  NetworkId id = 0;
  std::size_t must_wait = 0;
  for (std::uint32_t i = 0; i < values.count; ++i) {
    const std::uint64_t gap = bits.GetNumber();
    const std::uint64_t age = bits.GetFlag() ? bits.GetNumber() : values.stamp.serial;
    if (gap >= UINT64_MAX - id || age > values.stamp.serial) {
      return Malformed("a state has no such entity or frame");
    }
    const Serial frame = std::max(frame_, values.stamp.serial - age);
    must_wait += frame > frame_ ? 1 : 0;
    StateUpdate& state = batches[frame].states.emplace_back(StateUpdate{id += gap + 1});
    if (Fault fault = ReadState(bits, types, state)) return fault;
  }
  if (must_wait != 0 && waiting_states_ > kMostWaitingStates) return {};
  for (auto& [frame, batch] : batches) {
    batch.stamp = values.stamp;
    waiting_states_ += batch.states.size();
    waiting_.emplace(frame, std::move(batch));
  }
  seen_.Add(values.number);
  if (lowest_.back() == 0 || values.number < lowest_.back()) lowest_.back() = values.number;
  taken = has_news_ = true;
  return {};
}

void ValueInbox::NoteFrame(Serial serial) {
  frame_ = std::max(frame_, serial);
  has_news_ = true;
}

std::optional<ValueInbox::Batch> ValueInbox::TakeReady() {
  if (waiting_.empty() || waiting_.begin()->first > frame_) return {};
  waiting_states_ -= waiting_.begin()->second.states.size();
  return std::move(waiting_.extract(waiting_.begin()).mapped());
}

void ValueInbox::Acknowledge(wire::Report& report) {
  has_news_ = false;
  report.frame = frame_;
  if (seen_.Next() == 0) return;
  report.newest = seen_.Next() - 1;
  std::uint64_t lowest = report.newest;
  for (const std::uint64_t number : lowest_)
    lowest = number != 0 ? std::min(lowest, number) : lowest;
  BitWriter earlier;
  for (std::uint64_t back = 1; back <= report.newest - lowest && back <= kMostAcknowledged;
       ++back) {
    earlier.PutFlag(seen_.Has(report.newest - back));
  }
  report.earlier = earlier.Bytes();
  std::shift_left(lowest_.begin(), lowest_.end(), 1);
  lowest_.back() = 0;
}

}  // namespace warren::net
