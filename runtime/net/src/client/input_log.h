#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string_view>
#include <vector>

#include "client/mirror.h"

namespace warren::net {

/// A client's inputs for its latest ticks, to be sent and to be played again.
class InputLog {
 public:
  struct Input {
    NetworkId entity;
    Value value;
  };
  struct Tick {
    std::uint64_t number;
    float dt;
    std::vector<Input> inputs = {};
    wire::TickInput record = {};
  };
  /// A client goes back no further.
  static constexpr std::size_t kMostTicks = 120;

  InputLog(World& world, const Mirror& mirror, std::size_t max_packet_bytes);

  bool HasInputTypes() const { return !types_.empty(); }
  /// Begins a tick with the inputs that the client's own entities hold now. One that the server
  /// would refuse is reported, and reset to its defaults.
  void Record(float dt);
  /// Oldest first.
  const std::deque<Tick>& Ticks() const { return ticks_; }
  /// The number of the latest, or 0.
  std::uint64_t Last() const { return last_; }

  /// What the client's own entities hold now.
  std::vector<Input> Present() const;
  /// Gives them these. An entity that came later gets the defaults.
  void Write(const std::vector<Input>& inputs);

  void NoteReceived(std::uint64_t number) { received_ = std::max(received_, number); }
  bool HasUnsent() const { return (reported_.empty() ? 0 : reported_.back()) < last_; }
  /// Adds as many as fit of those that the server may lack.
  void Fill(wire::Report& report);

 private:
  void Refuse(const TypeInfo& type, std::string_view why);

  World& world_;
  const Mirror& mirror_;
  /// For the inputs of one tick.
  std::size_t most_bytes_;
  std::vector<TypeIndex> types_;
  std::deque<Tick> ticks_;
  std::uint64_t last_ = 0;
  /// The last tick of each of the latest reports.
  std::deque<std::uint64_t> reported_;
  /// The last that has arrived, or has been sent often enough.
  std::uint64_t received_ = 0;
  std::set<TypeId> refused_;
};

}  // namespace warren::net
