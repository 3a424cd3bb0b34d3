#include "client/server_clock.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace warren::net {
namespace {

/// A clock that is further out is set, and not eased.
constexpr double kLostSeconds = 0.5;
/// After an outage, old packets come first. A clock is set back only once it has seemed fast for
/// this long.
constexpr double kDoubtSeconds = 0.5;
/// The weight of each new measurement.
constexpr double kWeight = 0.05;
/// How much faster or slower drawn time may run.
constexpr double kMostSlew = 0.05;

}  // namespace

bool ServerClock::Hear(const wire::Stamp& stamp) {
  if (stamp.serial <= newest_.serial) return false;
  const wire::Stamp before = std::exchange(newest_, stamp);
  unsettled_ = true;
  if (before.serial == 0) return false;
  if (stamp.tick != before.tick) paused_ = stamp.time == before.time;
  const double interval =
      (stamp.time - before.time) / static_cast<double>(stamp.serial - before.serial);
  if (interval > 0 && interval < kLostSeconds) {
    interval_ += (interval - interval_) * (interval_ == 0 ? 1 : kWeight);
  }
  lost_ = lost_ || stamp.time < before.time;
  return stamp.time < before.time;
}

double ServerClock::Delay() const {
  return std::max(least_delay_, std::min(kLostSeconds, 3 * interval_ + 4 * jitter_));
}

void ServerClock::Settle() {
  if (!std::exchange(unsettled_, false)) return;
  const double error = newest_.time - time_;
  if (paused_) {
    drawn_ = time_ = newest_.time;
  } else if (!lost_ && error < -kLostSeconds && ahead_seconds_.value_or(0) < kDoubtSeconds) {
    ahead_seconds_ = ahead_seconds_.value_or(0);
    return;
  } else if (std::exchange(lost_, false) || !(std::abs(error) <= kLostSeconds)) {
    time_ = newest_.time;
    drawn_ = time_ - Delay();
  } else {
    (error > 0 ? time_ : excess_) += std::abs(error) * kWeight;
    jitter_ += (std::abs(error) - jitter_) * kWeight;
  }
  ahead_seconds_.reset();
}

void ServerClock::Advance(double seconds) {
  if (paused_ || lost_) return;
  const double error = time_ - Delay() - drawn_;
  time_ += std::max(0.0, seconds - std::exchange(excess_, 0));
  if (ahead_seconds_) *ahead_seconds_ += seconds;
  drawn_ +=
      seconds + (std::abs(error) > 2 * kLostSeconds
                     ? error
                     : std::clamp(error * kWeight, -kMostSlew * seconds, kMostSlew * seconds));
}

}  // namespace warren::net
