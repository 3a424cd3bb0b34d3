#include <enet/enet.h>

#include <algorithm>
#include <chrono>
#include <deque>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "codes.h"
#include "warren/transport.h"

namespace warren {
namespace net {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto kLinger = std::chrono::seconds(2);
/// About what ENet allocates to keep track of a packet.
constexpr std::size_t kPacketOverhead = 160;
/// What one client's incomplete and out-of-order packets may take on a server.
constexpr std::size_t kMaxWaitingBytes = 4 * Transport::kMaxPacketBytes;
/// What ENet sends without waiting for an acknowledgement.
constexpr std::size_t kOneBurstBytes = ENET_PROTOCOL_MAXIMUM_WINDOW_SIZE;
/// ENet reads at most this many datagrams in one call.
constexpr enet_uint32 kDatagramsPerService = 256;
constexpr int kServicesPerPoll = 16;

Diagnostic Failed(std::string_view action, const NetworkAddress& address, std::string_view why) {
  return Error(Code::kAddress, "cannot ", action, " ", address.host, ":", address.port, ": ", why);
}

bool Resolve(const NetworkAddress& address, ENetAddress& resolved) {
  resolved.port = address.port;
  return !address.host.empty() && (enet_address_set_host_ip(&resolved, address.host.c_str()) == 0 ||
                                   enet_address_set_host(&resolved, address.host.c_str()) == 0);
}

/// ENet times everything by the wall clock. When that has stepped, this sets ENet's time back to
/// where the steady clock says it should be. That time is shared by the whole process.
void HoldClockSteady() {
  constexpr std::int32_t kToleranceMs = 100;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const auto steady = [] {
    return static_cast<enet_uint32>(
        std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now().time_since_epoch())
            .count());
  };
  static const enet_uint32 kOffset = enet_time_get() - steady();
  const auto drift = static_cast<std::int32_t>(enet_time_get() - steady() - kOffset);
  if (drift > kToleranceMs || drift < -kToleranceMs) enet_time_set(steady() + kOffset);
}

/// ENet doubles the wait before each resend, and tests its deadline first. So it would give up on a
/// link that had come back long before.
void LimitBackoff(ENetPeer& slot, enet_uint32 now) {
  constexpr enet_uint32 kLeastMs = 500;
  const enet_uint32 most =
      std::max(kLeastMs, 2 * (slot.roundTripTime + 4 * slot.roundTripTimeVariance));
  if (slot.earliestTimeout == 0) return;  // Nothing has been resent since the last answer.
  for (ENetListIterator node = enet_list_begin(&slot.sentReliableCommands);
       node != enet_list_end(&slot.sentReliableCommands); node = enet_list_next(node)) {
    enet_uint32& wait = reinterpret_cast<ENetOutgoingCommand*>(node)->roundTripTimeout;
    wait = std::min(wait, most);
  }
  slot.nextTimeout = now;
}

class EnetTransport final : public Transport {
 public:
  explicit EnetTransport(double timeout_seconds)
      : timeout_ms_(static_cast<enet_uint32>(std::min(1e9, std::max(1.0, timeout_seconds * 1000)))),
        initialized_(enet_initialize() == 0) {}
  EnetTransport(const EnetTransport&) = delete;
  EnetTransport& operator=(const EnetTransport&) = delete;

  ~EnetTransport() override {
    enet_packet_destroy(received_);
    if (host_ != nullptr) {
      enet_host_flush(host_);
      for (std::size_t i = 0; i < links_.size(); ++i) {
        // ENet throws away what it has not yet handed over when a disconnection follows too
        // closely.
        ENetPeer& slot = host_->peers[i];
        const bool last_packets_sent =
            slot.state == ENET_PEER_STATE_DISCONNECT_LATER && links_[i].backlog <= kOneBurstBytes;
        if (!last_packets_sent) enet_peer_disconnect_now(&slot, links_[i].code);
      }
      enet_host_destroy(host_);
    }
    if (initialized_) enet_deinitialize();
  }

  Result<std::uint16_t> Listen(const NetworkAddress& address, std::size_t max_peers) override {
    ENetAddress local = {};
    if (!Resolve(address, local)) return Failed("listen on", address, "there is no such host");
    if (!CreateHost(&local, std::min<std::size_t>(max_peers, ENET_PROTOCOL_MAXIMUM_PEER_ID))) {
      return Failed("listen on", address,
                    "the port is taken, or the address is not this machine's");
    }
    host_->maximumWaitingData = kMaxWaitingBytes;
    return host_->address.port;
  }

  Result<Peer> Connect(const NetworkAddress& address) override {
    ENetAddress remote = {};
    if (address.port == 0) return Failed("connect to", address, "give the server's port");
    if (!Resolve(address, remote)) return Failed("connect to", address, "there is no such host");
    // A game on one machine opens no port to the outside.
    const ENetAddress loopback = {ENET_HOST_TO_NET_32(0x7F000001U), 0};
    const bool local = ENET_NET_TO_HOST_32(remote.host) >> 24U == 127;
    ENetPeer* peer = CreateHost(local ? &loopback : nullptr, 1)
                         ? enet_host_connect(host_, &remote, 1, 0)
                         : nullptr;
    if (peer == nullptr) return Failed("connect to", address, "the system gave no socket");
    return Open(*peer);
  }

  std::optional<Event> Poll() override {
    enet_packet_destroy(std::exchange(received_, nullptr));
    if (host_ == nullptr) return std::nullopt;
    if (std::exchange(drained_, false)) {
      HoldClockSteady();
      CutLingering();
      for (const auto& [peer, slot] : open_) LimitBackoff(*slot, host_->serviceTime);
    }
    for (int idle = 0; idle < kServicesPerPoll;) {
      ENetEvent event = {};
      const enet_uint32 before = host_->totalReceivedPackets;
      const int outcome = enet_host_service(host_, &event, 0);
      if (outcome > 0) {
        if (const std::optional<Event> translated = Translate(event)) return translated;
      } else if (outcome == 0 && host_->totalReceivedPackets - before < kDatagramsPerService) {
        break;
      } else {
        ++idle;  // One overlong datagram is an error to ENet, and others may wait behind it.
      }
    }
    drained_ = true;
    return std::nullopt;
  }

  void Send(Peer peer, std::string_view bytes) override {
    const auto found = open_.find(peer);
    if (found == open_.end()) return;
    ENetPacket* packet = enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_RELIABLE);
    if (packet == nullptr || enet_peer_send(found->second, 0, packet) != 0) {
      // To go on without it would break the promise of order.
      enet_packet_destroy(packet);
      return enet_peer_disconnect(found->second, 0);
    }
    Link& link = LinkOf(*found->second);
    link.backlog += bytes.size() + kPacketOverhead;
    packet->userData = &link;
    packet->freeCallback = [](ENetPacket* freed) {
      static_cast<Link*>(freed->userData)->backlog -= freed->dataLength + kPacketOverhead;
    };
  }

  void SendUnreliable(Peer peer, std::string_view bytes) override {
    const auto found = open_.find(peer);
    if (found == open_.end()) return;
    ENetPacket* packet =
        enet_packet_create(bytes.data(), bytes.size(),
                           ENET_PACKET_FLAG_UNSEQUENCED | ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT);
    if (packet != nullptr && enet_peer_send(found->second, 0, packet) != 0) {
      enet_packet_destroy(packet);
    }
  }

  void Flush() override {
    if (host_ == nullptr) return;
    HoldClockSteady();
    enet_host_flush(host_);
  }

  std::size_t Backlog(Peer peer) const override {
    const auto found = open_.find(peer);
    return found != open_.end() ? links_[found->second->incomingPeerID].backlog : 0;
  }

  void Close(Peer peer, std::uint32_t code) override {
    const auto entry = open_.extract(peer);
    if (entry.empty()) return;
    LinkOf(*entry.mapped()).code = code;
    enet_peer_disconnect_later(entry.mapped(), code);
    lingering_.push_back({Clock::now() + kLinger, peer, entry.mapped()});
  }

 private:
  /// The latest connection in one of ENet's peer slots.
  struct Link {
    Peer peer = 0;
    std::size_t backlog = 0;
    std::uint32_t code = 0;
  };
  struct Lingering {
    Clock::time_point deadline;
    Peer peer;
    ENetPeer* slot;
  };

  bool CreateHost(const ENetAddress* address, std::size_t peers) {
    if (host_ != nullptr || !initialized_) return false;
    host_ = enet_host_create(address, peers, 1, 0, 0);
    if (host_ == nullptr) return false;
    // A packet above its receiver's limit would stall the connection, so both ends have the same.
    host_->maximumPacketSize = kMaxPacketBytes;
    links_.resize(peers);
    return true;
  }

  Link& LinkOf(const ENetPeer& slot) { return links_[slot.incomingPeerID]; }

  Peer Open(ENetPeer& slot) {
    Link& link = LinkOf(slot);
    link.peer = ++last_peer_;
    link.code = 0;
    open_.emplace(link.peer, &slot);
    enet_peer_timeout(&slot, 0, timeout_ms_, timeout_ms_);
    return link.peer;
  }

  std::optional<Event> Translate(const ENetEvent& event) {
    Peer peer = LinkOf(*event.peer).peer;
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      if (!open_.contains(peer)) peer = Open(*event.peer);
      // Round trips vary with the frame rate, which ENet would take for congestion.
      event.peer->packetThrottleDeceleration = 0;
      return Event{.kind = Event::Kind::kOpened, .peer = peer};
    }
    if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
      if (open_.erase(peer) == 0) return std::nullopt;
      return Event{.kind = Event::Kind::kClosed, .peer = peer, .code = event.data};
    }
    if (!open_.contains(peer)) {
      enet_packet_destroy(event.packet);
      return std::nullopt;
    }
    received_ = event.packet;
    return Event{.peer = peer,
                 .packet = {reinterpret_cast<const char*>(received_->data), received_->dataLength},
                 .unreliable = (received_->flags & ENET_PACKET_FLAG_RELIABLE) == 0};
  }

  /// A peer that acknowledges slowly could otherwise keep its slot and its backlog for ever.
  void CutLingering() {
    for (; !lingering_.empty() && lingering_.front().deadline <= Clock::now();
         lingering_.pop_front()) {
      ENetPeer& slot = *lingering_.front().slot;
      const bool closing = slot.state == ENET_PEER_STATE_DISCONNECT_LATER ||
                           slot.state == ENET_PEER_STATE_DISCONNECTING;
      if (closing && LinkOf(slot).peer == lingering_.front().peer) {
        enet_peer_disconnect_now(&slot, LinkOf(slot).code);
      }
    }
  }

  enet_uint32 timeout_ms_;
  bool initialized_;
  /// Whether the last `Poll` gave nothing.
  bool drained_ = true;
  ENetHost* host_ = nullptr;
  ENetPacket* received_ = nullptr;
  std::vector<Link> links_;
  std::unordered_map<Peer, ENetPeer*> open_;
  std::deque<Lingering> lingering_;
  Peer last_peer_ = 0;
};

}  // namespace
}  // namespace net

std::unique_ptr<Transport> MakeEnetTransport(double timeout_seconds) {
  return std::make_unique<net::EnetTransport>(timeout_seconds);
}

}  // namespace warren
