#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "wire/channel.h"
#include "wire/state_reader.h"

namespace warren::net {

/// Reads a server's `Values`, keeps the states that must wait for a frame, and says what has come.
class ValueInbox {
 public:
  /// Some states of one packet.
  struct Batch {
    wire::Stamp stamp = {};
    std::vector<StateUpdate> states = {};
  };

  /// `taken` says whether the packet counts: it is not a repeat, and there is room for it.
  Fault Read(const wire::Values& values, const TypeTable& types, bool& taken);
  void NoteFrame(Serial serial);
  /// The next batch that need not wait. Apply all of these before the next frame.
  std::optional<Batch> TakeReady();

  Serial LastFrame() const { return frame_; }
  /// Whether anything has come since the last `Acknowledge`.
  bool HasNews() const { return has_news_; }
  void Acknowledge(wire::Report& report);

 private:
  SeenNumbers seen_;
  /// By the frame that each waits for, and then in the order in which they came.
  std::multimap<Serial, Batch> waiting_;
  std::size_t waiting_states_ = 0;
  Serial frame_ = 0;
  bool has_news_ = false;
  /// For each of the latest reports, the lowest number that was news in it, and then that for the
  /// next. Each is acknowledged in several reports, since they too may be lost.
  std::array<std::uint64_t, 8> lowest_ = {};
};

}  // namespace warren::net
