#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "net/arena.h"
#include "warren/transport.h"

namespace arena {

/// A network in memory, on which a packet arrives at once and a test can play either end. It makes
/// the handshake with each end itself, so the packets that it holds are in the clear.
class Hub {
 public:
  struct Mail {
    Transport::Event::Kind kind;
    Transport::Peer peer;
    std::string packet = {};
    std::uint32_t code = 0;
  };

  std::unique_ptr<Transport> NewTransport();
  /// A connection with no client behind it.
  Transport::Peer Dial();
  void ToServer(Transport::Peer from, std::string packet);
  void ToClient(Transport::Peer to, std::string packet);

  /// What waits for each client. The server's is at 0.
  std::map<Transport::Peer, std::deque<Mail>> boxes;
  /// Every packet that the server has sent, joined.
  std::string sent;
  Transport::Peer last_peer = 0;
  /// Each look at it takes a microsecond.
  double clock = 0;
};

}  // namespace arena
