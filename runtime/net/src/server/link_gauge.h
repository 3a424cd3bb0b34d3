#pragma once

#include <cmath>
#include <cstddef>

namespace warren::net {

/// Works out how much one client's link can carry, from what becomes of the packets on it. It keeps
/// a window of bytes in flight, which shrinks when a queue builds. Loss alone must be heavy to
/// shrink it, since a wireless link loses packets at any rate.
class LinkGauge {
 public:
  /// The handshake took that long, on a link that nothing had yet filled.
  LinkGauge(double round_trip, double now)
      : round_trip_(std::fmin(round_trip, 1)), base_(round_trip), base_start_(now) {}

  /// Call it once for each frame. Returns how many bytes may be sent in it.
  std::size_t Allowance(double now);
  /// Says that more was waiting than that.
  void NoteShortfall() { round_.wanted_more = true; }

  /// Each packet that is sent is later either delivered or lost.
  void NoteSent(std::size_t bytes) {
    in_flight_ += bytes;
    credit_ -= static_cast<double>(bytes);
  }
  void NoteDelivered(std::size_t bytes);
  void NoteLost(std::size_t bytes);
  /// The answer to a packet has just come.
  void NoteAnswer(double sent, double now);

  /// Smoothed.
  double RoundTrip() const { return round_trip_; }

 private:
  /// What happened in about one round trip.
  struct Round {
    double start = -HUGE_VAL;
    double quickest = HUGE_VAL;
    std::size_t bytes = 0;
    std::size_t delivered = 0;
    std::size_t lost = 0;
    bool wanted_more = false;
    /// Its answers are to packets from before the window shrank.
    bool stale = false;
  };

  void EndRound(double now);
  /// The round trip of the empty link.
  double Base() const { return std::fmin(base_, earlier_base_); }

  double window_ = 32 << 10U;
  std::size_t in_flight_ = 0;
  /// What the pace allows, and has not been sent.
  double credit_ = 0;
  /// Whether it has yet to find a limit.
  bool exploring_ = true;
  double round_trip_;
  /// The quickest since `base_start_`, and in the period before.
  double base_;
  double earlier_base_ = HUGE_VAL;
  double base_start_;
  /// How many cuts in a row have not shortened the round trip, and what that was at the last.
  int vain_cuts_ = 0;
  double at_last_cut_ = HUGE_VAL;
  double last_frame_ = -HUGE_VAL;
  double frame_seconds_ = 0;
  Round round_;
};

}  // namespace warren::net
