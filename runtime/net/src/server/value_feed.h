#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "server/link_gauge.h"
#include "server/shadow.h"
#include "warren/function_ref.h"

namespace warren::net {

/// Brings one client the values of the entities that it sees. It knows the last state of each that
/// the client is sure to have, and sends the difference until the client acknowledges it.
class ValueFeed {
 public:
  using Post = FunctionRef<void(const wire::Values&)>;

  ValueFeed(Shadow& shadow, ClientId client, const LinkGauge& gauge)
      : shadow_(shadow), client_(client), gauge_(gauge) {}

  ClientId Client() const { return client_; }

  // Each frame calls these for the entities that the client sees. They may append to `frame`.
  /// The frame creates the entity.
  void Introduce(Slot slot, std::string& frame);
  void NoteChange(Slot slot, std::string& frame);
  /// The frame says something of the entity. Its values so far go with that, and later ones wait.
  void KeepInOrder(Slot slot, std::string& frame);
  void Forget(Slot slot);

  /// Ends a frame: posts what the link has room for, in copies of `heading`. A state that is too
  /// long for a datagram goes in `frame`. A client that `predicts` hears of every frame, and of its
  /// own entities first.
  void Send(wire::Values heading, bool predicts, double now, std::string& frame, Post post);
  /// Posts `heading` alone, if the client has heard nothing for a while.
  void Beat(wire::Values heading, double now, Post post);
  Fault Read(const wire::Report& report, double now);

 private:
  struct Track {
    /// The client has the state of this serial or a later one, or will before it reads another.
    Serial known = 0;
    /// The last frame that spoke of the entity.
    Serial frame = 0;
    /// When it was last sent, and since when a change has waited for that.
    Serial sent = 0;
    Serial waiting = 0;
    /// What `waiting` was when it was last sent. A loss gives it that place in the queue again.
    Serial waited = 0;
    double sent_time = 0;
    bool seen = false;
    bool owned = false;
    /// Whether it is in `pending_`.
    bool pending = false;
  };
  struct Flight {
    double time;
    Serial serial;
    /// 0 once the gauge has been told its fate.
    std::size_t bytes;
    std::vector<Slot> slots;
    bool answered = false;
  };
  struct Due {
    float urgency;
    Slot slot;
  };

  void AppendState(Slot slot, std::string& frame);
  bool IsBehind(Slot slot) const;
  /// Fills `due_`, and returns how many are the predicting client's own.
  std::size_t ListDue(bool predicts, double now);
  /// Cuts `due_` to what fits. Returns whether the client will be told of all its own.
  bool Choose(std::size_t allowance, bool predicts, std::string& frame);
  void Pack(wire::Values& heading, double now, Post post);
  void Launch(wire::Values& packet, std::vector<Slot> slots, double now, Post post);
  void Acknowledge(std::uint64_t number);
  void Expire(double now);

  Shadow& shadow_;
  ClientId client_;
  LinkGauge gauge_;
  /// By slot.
  std::vector<Track> tracks_;
  /// Each entity whose latest state the client has yet to acknowledge, and some more.
  std::vector<Slot> pending_;
  std::vector<Due> due_;
  /// The latest packets. The first has the number `first_flight_`, and those before `unsettled_`
  /// have been delivered or given up.
  std::deque<Flight> flights_;
  std::uint64_t first_flight_ = 1;
  std::uint64_t unsettled_ = 1;
  /// When the newest packet that has been answered was sent.
  double answered_time_ = -HUGE_VAL;
  double last_post_ = -HUGE_VAL;
  /// The last frame that the client has applied, and the last that spoke of an entity of its own.
  Serial applied_frame_ = 0;
  Serial owned_frame_ = 0;
  /// Whether the last frame had more to send than the link took.
  bool short_ = false;
};

}  // namespace warren::net
