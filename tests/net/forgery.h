#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "net/harness.h"
#include "warren/formats/net.warren.h"

// Packets that Warren's own ends would not send.
namespace arena {

namespace wire = warren::formats::net;

std::string PacketOf(const wire::Event& event);
std::string PacketOf(const wire::Join& join);
std::string PacketOf(const wire::Welcome& welcome);
std::string PacketOf(const wire::Values& values);
std::string PacketOf(const wire::Report& report);
std::string FramePacket(std::string frame, bool more = false);
/// The greeting of a client of this module.
wire::Join HonestJoin();
/// A type's number in the welcome that the hub's server has sent to `peer`.
std::uint32_t TypeNumber(const Hub& hub, Transport::Peer peer, const TypeInfo& type);

/// The types that a `ForgedServer` lists, in order.
const std::vector<const TypeInfo*>& ForgedTypes();

/// A client that has joined a server which the test plays. It has entity 2, with 3 and 4 under it.
struct ForgedServer {
  explicit ForgedServer(NetworkClientOptions options = {});

  Hub hub;
  Player player;
};

/// The state of an entity that has only that component, as a server would write it if the component
/// had the number `type`. With `before`, only the difference from that.
std::string ForgedState(std::uint32_t type, ConstView value, ConstView before = {});

/// A client's side of the handshake, written from net.proto alone.
class BareClient {
 public:
  /// Connects, and steps the server until it has made its offer.
  explicit BareClient(Lan& lan);

  /// A packet that proves a new key, or claims another.
  std::string Proof(const std::string& claimed_key = {}) const;
  void SendSealed(const std::string& packet);

 private:
  std::unique_ptr<Transport> transport_;
  Transport::Peer peer_;
  std::string statement_;
  std::array<unsigned char, 32> sending_key_ = {};
  unsigned char sent_ = 0;
};

}  // namespace arena

namespace warren::test {
/// Gives packets to a server or a client. True when it takes them all.
bool FuzzPacket(std::string_view input);
}  // namespace warren::test
