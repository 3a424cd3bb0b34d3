#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "warren/transport.h"

// Bad networks to test with.
namespace warren {

/// What a link does to each connection, alike in each direction.
struct LinkConditions {
  /// Each direction takes half.
  double round_trip_seconds = 0;
  /// Each packet takes up to this much longer, and keeps its order.
  double jitter_seconds = 0;
  /// The share of datagrams that are lost, from 0 to 1. A reliable packet is delayed by the resends
  /// instead, and so are the reliable ones behind it.
  double loss = 0;
  /// The share of unreliable packets that take 20 to 50 ms longer, and are overtaken.
  double reordering = 0;
  /// 0 is no limit. An unreliable packet that would queue for over a quarter of a second is lost.
  double bytes_per_second = 0;
  /// An outage: unreliable packets are lost, and reliable ones wait.
  bool down = false;
};

/// Puts conditions on another transport, in both directions, so one end of a connection needs it.
/// It goes by that transport's clock, and packets move on when it is polled or flushed.
class SimulatedLink : public Transport {
 public:
  /// Bytes of packets, lost ones too.
  struct Traffic {
    std::size_t sent = 0;
    std::size_t received = 0;
  };

  /// They apply to the packets from now on. Fails, changing nothing, when one is out of range.
  virtual Status SetConditions(const LinkConditions& conditions) = 0;
  virtual Traffic GetTraffic() const = 0;
};

/// The same seed and the same calls give the same fate to each packet.
Result<std::unique_ptr<SimulatedLink>> SimulateLink(std::unique_ptr<Transport> inner,
                                                    const LinkConditions& conditions,
                                                    std::uint64_t seed = 1);

/// A perfect network within one thread, whose clock moves only when it is told to. Addresses differ
/// only by their ports. Its transports may outlive it.
class MemoryNetwork {
 public:
  MemoryNetwork();

  std::unique_ptr<Transport> NewTransport();
  /// A step that is not above 0 is ignored.
  void Advance(double seconds);

 private:
  struct State;
  class Socket;

  std::shared_ptr<State> state_;
};

}  // namespace warren
