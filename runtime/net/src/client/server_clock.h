#pragma once

#include <cstdint>
#include <optional>

#include "wire/records.h"

namespace warren::net {

/// A client's idea of its server's time. It runs by the client's updates, and leans towards what
/// the packets say.
class ServerClock {
 public:
  explicit ServerClock(double least_delay) : least_delay_(least_delay) {}

  /// Returns whether the server's time has gone back, as after a restore or a load.
  bool Hear(const wire::Stamp& stamp);
  /// Takes in the newest stamp. Call it once the packets that are there have been read.
  void Settle();
  void Advance(double seconds);

  std::uint64_t Tick() const { return newest_.tick; }
  double Time() const { return time_; }
  /// Far enough behind that a later state has usually come. It never stalls or leaps while the link
  /// holds up.
  double DrawnTime() const { return drawn_; }

 private:
  double Delay() const;

  double least_delay_;
  wire::Stamp newest_;
  bool unsettled_ = false;
  bool lost_ = true;
  /// Whether the server updates with no time passing.
  bool paused_ = false;
  double time_ = 0;
  double drawn_ = 0;
  /// What the next step leaves out, so that easing never turns the clock back.
  double excess_ = 0;
  /// For how long packets have said that it is far too fast.
  std::optional<double> ahead_seconds_;
  /// Smoothed: the time between two of the server's frames, and how unevenly they come.
  double interval_ = 0;
  double jitter_ = 0;
};

}  // namespace warren::net
