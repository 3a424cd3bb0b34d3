#include "server/link_gauge.h"

#include <algorithm>
#include <utility>

#include "wire/records.h"

namespace warren::net {
namespace {

constexpr double kSmallestWindow = kDatagramBytes;
constexpr double kLargestWindow = 4 << 20U;
/// A round trip that is this much, and a frame, over the empty link's shows a queue.
constexpr double kQueueSeconds = 0.04;
constexpr double kBasePeriod = 10;

}  // namespace

std::size_t LinkGauge::Allowance(double now) {
  constexpr double kLongestFrame = 0.25;
  frame_seconds_ = std::min(kLongestFrame, now - std::exchange(last_frame_, now));
  // The window is spread over a round trip, or entities would move in bursts.
  const double share = round_trip_ > 0 ? 1.25 * frame_seconds_ / round_trip_ : 1;
  const double earned = window_ * std::min(1.0, share);
  credit_ = std::min(std::max(0.0, credit_) + earned, earned + kDatagramBytes);
  const double room = std::min(credit_, window_ - static_cast<double>(in_flight_));
  // A short link is not spent on the headings of packets that hold next to nothing.
  return room < kDatagramBytes / 2.0 ? 0 : static_cast<std::size_t>(room);
}

void LinkGauge::NoteDelivered(std::size_t bytes) {
  in_flight_ -= bytes;
  round_.bytes += bytes;
  ++round_.delivered;
}

void LinkGauge::NoteLost(std::size_t bytes) {
  in_flight_ -= bytes;
  ++round_.lost;
}

void LinkGauge::NoteAnswer(double sent, double now) {
  const double seconds = now - sent;
  round_trip_ += (seconds - round_trip_) / 8;
  if (now - base_start_ > kBasePeriod) {
    earlier_base_ = std::exchange(base_, HUGE_VAL);
    base_start_ = now;
  }
  base_ = std::min(base_, seconds);
  round_.quickest = std::min(round_.quickest, seconds);
  if (sent >= round_.start) EndRound(now);
}

void LinkGauge::EndRound(double now) {
  const Round round = std::exchange(round_, Round{.start = now});
  if (round.stale) return;
  const bool queued = round.quickest > Base() + kQueueSeconds + frame_seconds_;
  const bool flooded = round.lost >= 4 && 2 * round.lost > round.delivered;
  if (!queued && !flooded) {
    if (round.wanted_more) window_ = std::min(kLargestWindow, window_ * (exploring_ ? 2 : 1.15));
    vain_cuts_ = 0;
    at_last_cut_ = HUGE_VAL;
    return;
  }

  // If sending less does not help, the way itself has become longer.
  vain_cuts_ = round.quickest > at_last_cut_ - 0.005 && round.lost == 0 ? vain_cuts_ + 1 : 0;
  at_last_cut_ = round.quickest;
  if (queued && vain_cuts_ >= 2) {
    base_ = earlier_base_ = round.quickest;
    return;
  }
  const double rate = static_cast<double>(round.bytes) / std::max(1e-3, now - round.start);
  // It must empty the queue, or the base would creep up with it.
  const double fitting = rate * Base();
  window_ = std::max(kSmallestWindow, std::clamp(fitting, window_ / (exploring_ || flooded ? 4 : 2),
                                                 window_ * 0.85));
  exploring_ = false;
  round_.stale = true;
}

}  // namespace warren::net
