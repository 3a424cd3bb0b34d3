#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "warren/result.h"

namespace warren {

struct NetworkAddress {
  /// A name or an IPv4 address. A server on "0.0.0.0" listens on every interface.
  std::string host = "127.0.0.1";
  /// A server on 0 lets the system pick.
  std::uint16_t port = 0;
};

/// Carries packets: reliably and in order, and if it can, also unreliably. A server calls `Listen`
/// once, and a client `Connect`. No other call blocks.
class Transport {
 public:
  /// Names one connection, and never a later one.
  using Peer = std::uint64_t;

  /// Every transport carries packets of this size.
  static constexpr std::size_t kMaxPacketBytes = std::size_t{1} << 20U;

  struct Event {
    enum class Kind : std::uint8_t { kOpened, kPacket, kClosed };

    Kind kind = Kind::kPacket;
    Peer peer = 0;
    /// Lasts until the next `Poll`.
    std::string_view packet = {};
    /// What the other end gave to `Close`, or 0 when the connection failed.
    std::uint32_t code = 0;
    /// Whether the packet came by `SendUnreliable`, if the transport can tell.
    bool unreliable = false;
  };

  virtual ~Transport() = default;

  /// Returns the port.
  virtual Result<std::uint16_t> Listen(const NetworkAddress& address, std::size_t max_peers) = 0;
  /// `Poll` later gives `kOpened` or `kClosed` for the peer.
  virtual Result<Peer> Connect(const NetworkAddress& address) = 0;
  virtual std::optional<Event> Poll() = 0;
  /// Queues a packet. Does nothing for a peer that is closed.
  virtual void Send(Peer peer, std::string_view packet) = 0;
  /// The same for a packet that may be lost, repeated or overtaken. It is seldom over 1,200 bytes.
  virtual void SendUnreliable(Peer peer, std::string_view packet) { Send(peer, packet); }
  /// Puts what is queued on the wire, as far as it can.
  virtual void Flush() = 0;
  /// The memory held for packets that the peer has not acknowledged.
  virtual std::size_t Backlog(Peer peer) const = 0;
  /// Gives queued packets a short time to arrive, then ends the connection. `Poll` says no more
  /// about the peer.
  virtual void Close(Peer peer, std::uint32_t code) = 0;
  /// The seconds by which timeouts and round trips are measured. The default is the steady clock.
  virtual double Now() const;
};

/// A transport on ENet's UDP protocol, which gives up on a peer that is silent for that long.
std::unique_ptr<Transport> MakeEnetTransport(double timeout_seconds);

}  // namespace warren
