#include "server/input_queue.h"

#include <algorithm>

namespace warren::net {
namespace {

Fault ReadInputs(const wire::TickInput& tick, const TypeTable& types, std::size_t& bytes,
                 std::vector<InputQueue::Input>& inputs) {
  // A few bytes of a packet can stand for a value of any size.
  constexpr std::size_t kMostBytes = std::size_t{4} << 20U;
  for (const wire::Event& record : tick.components) {
    const TypeInfo* type = types.At(record.type);
    if (type == nullptr) return Malformed("an input has no such type");
    if (!type->input) {
      return Departure{LeaveReason::kForbidden, std::string(type->full_name) + " is not an input"};
    }
    bytes += type->layout.size + sizeof(InputQueue::Input);
    if (bytes > kMostBytes) return Departure{LeaveReason::kOversized, "inputs take over 4 MiB"};
    inputs.push_back({record.entity, Value(*type)});
    if (Fault fault = ApplyReceived(record.value, inputs.back().value, {.check_range = true})) {
      return fault;
    }
  }
  return {};
}

}  // namespace

Fault InputQueue::Read(const wire::Report& report, const TypeTable& types) {
  std::vector<std::pair<std::uint64_t, Inputs>> news;
  std::uint64_t number = report.last_input;
  std::size_t bytes = 0;
  for (const wire::TickInput& tick : report.inputs) {
    if (number <= received_) break;
    if (tick.repeats >= std::min<std::uint64_t>(number, kMostInputsPerReport - news.size())) {
      return Malformed("a report has too many inputs");
    }
    const auto inputs = std::make_shared<std::vector<Input>>();
    if (Fault fault = ReadInputs(tick, types, bytes, *inputs)) return fault;
    for (std::uint32_t i = 0; i <= tick.repeats && number > received_; ++i) {
      news.emplace_back(number--, inputs);
    }
  }
  if (news.empty()) return {};
  received_ = report.last_input;
  waiting_.insert(waiting_.end(), news.rbegin(), news.rend());
  constexpr std::size_t kMostOver = 16;
  if (waiting_.size() > spare_ + kMostOver) {
    waiting_.erase(waiting_.begin(), waiting_.end() - static_cast<std::ptrdiff_t>(spare_ + 1));
  }
  return {};
}

void InputQueue::Trim() {
  // As when the client's clock is the faster, or it has caught up after a stall.
  constexpr std::size_t kSlack = 4;
  constexpr std::size_t kPatience = 60;
  ticks_overfull_ = waiting_.size() > spare_ + 1 + kSlack ? ticks_overfull_ + 1 : 0;
  if (ticks_overfull_ < kPatience) return;
  waiting_.pop_front();
  ticks_overfull_ = 0;
}

std::span<const InputQueue::Input> InputQueue::Next() {
  Trim();
  if (waiting_.size() <= (applied_ == 0 ? spare_ : 0)) return {};
  std::tie(applied_, last_) = waiting_.front();
  waiting_.pop_front();
  return *last_;
}

}  // namespace warren::net
