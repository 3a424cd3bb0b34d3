#pragma once

#include <algorithm>
#include <string_view>
#include <utility>
#include <vector>

#include "warren/network_id.h"
#include "warren/network_outbox.h"
#include "warren/world.h"

namespace warren::net {

/// An end that has had nothing to say for this long says so.
inline constexpr double kHeartbeatSeconds = 0.25;

/// The part of a wait that counts towards a timeout. One long stall at this end is not held against
/// the other.
inline double Attentive(double elapsed, double timeout_seconds) {
  return std::min(elapsed, std::max(1.0, timeout_seconds / 2));
}

/// So that a flood cannot keep `Receive` from returning.
inline constexpr int kMostPollsPerReceive = 1 << 16;

/// A world's side of being a server or a client.
class Session {
 public:
  /// Whether the world can start one now.
  static Status Check(const World& world, std::string_view call, double timeout_seconds);

  explicit Session(World& world);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Calls `work`, or reports why that cannot be done now.
  void Run(std::string_view call, FunctionRef<void()> work);
  /// Writes the root's `NetworkSession`, adding it again if a load has removed it.
  void Publish(ClientId self, ClientId sender);
  /// The network events since the last call.
  std::vector<NetworkEvent> TakeEvents() { return std::exchange(outbox_.events, {}); }
  void ReportUnsendable(const TypeInfo& event, std::string_view why) const;

 private:
  World& world_;
  NetworkOutbox outbox_;
  bool running_ = false;
};

}  // namespace warren::net
