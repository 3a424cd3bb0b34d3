#include "net/hub.h"

#include <set>

#include "wire/channel.h"

namespace arena {
namespace {

using Kind = Transport::Event::Kind;
using net::Channel;

/// What the hub's own channels send on. It only collects packets.
class Spool : public Transport {
 public:
  Result<std::uint16_t> Listen(const NetworkAddress& /*address*/,
                               std::size_t /*max_peers*/) override {
    return std::uint16_t{1};
  }
  Result<Peer> Connect(const NetworkAddress& /*address*/) override { return Peer{0}; }
  std::optional<Event> Poll() override { return {}; }
  void Send(Peer peer, std::string_view packet) override {
    packets.push_back({Kind::kPacket, peer, std::string(packet)});
  }
  void Flush() override {}
  std::size_t Backlog(Peer /*peer*/) const override { return 0; }
  void Close(Peer /*peer*/, std::uint32_t /*code*/) override {}

  std::deque<Hub::Mail> packets;
};

/// It has only reliable delivery, as a user's own transport may.
class HubTransport final : public Spool {
 public:
  explicit HubTransport(Hub& hub) : hub_(hub) {}

  Result<Peer> Connect(const NetworkAddress& /*address*/) override {
    self_ = hub_.Dial();
    hub_.boxes[self_].push_front({Kind::kOpened, self_});
    return self_;
  }
  std::optional<Event> Poll() override {
    for (std::deque<Hub::Mail>& box = hub_.boxes[self_];
         !sealed_.packets.empty() || !box.empty();) {
      const bool is_sealed = !sealed_.packets.empty();
      std::deque<Hub::Mail>& from = is_sealed ? sealed_.packets : box;
      current_ = std::move(from.front());
      from.pop_front();
      if (closed_.contains(current_.peer)) continue;
      if (current_.kind == Kind::kOpened) Open(current_.peer);
      if (is_sealed || current_.kind != Kind::kPacket) {
        return Event{current_.kind, current_.peer, current_.packet, current_.code};
      }
      channels_.at(current_.peer).Send(current_.packet);
    }
    return {};
  }
  void Send(Peer peer, std::string_view packet) override {
    std::optional<std::string> clear;
    if (closed_.contains(peer) || !channels_.contains(peer)) return;
    if (channels_.at(peer).Receive(packet, clear) || !clear) return;
    if (self_ == 0) hub_.sent += *clear;
    BoxOf(peer).push_back({Kind::kPacket, peer, std::move(*clear)});
  }
  std::size_t Backlog(Peer peer) const override {
    std::size_t bytes = 0;
    for (const Hub::Mail& mail : BoxOf(peer)) bytes += mail.packet.size();
    return bytes;
  }
  void Close(Peer peer, std::uint32_t code) override {
    if (closed_.insert(peer).second) BoxOf(peer).push_back({Kind::kClosed, peer, {}, code});
  }
  double Now() const override { return hub_.clock += 1e-6; }

 private:
  std::deque<Hub::Mail>& BoxOf(Peer peer) const { return hub_.boxes[self_ == 0 ? peer : 0]; }

  void Open(Peer peer) {
    const auto role = self_ == 0 ? Channel::Role::kClient : Channel::Role::kServer;
    Channel& channel = channels_.try_emplace(peer, sealed_, peer, role, NetworkKey()).first->second;
    if (self_ == 0) channel.Greet();
  }

  Hub& hub_;
  Peer self_ = 0;
  Spool sealed_;
  std::map<Peer, Channel> channels_;
  Hub::Mail current_ = {};
  std::set<Peer> closed_;
};

}  // namespace

std::unique_ptr<Transport> Hub::NewTransport() { return std::make_unique<HubTransport>(*this); }

Transport::Peer Hub::Dial() {
  boxes[0].push_back({Kind::kOpened, ++last_peer});
  return last_peer;
}

void Hub::ToServer(Transport::Peer from, std::string packet) {
  boxes[0].push_back({Kind::kPacket, from, std::move(packet)});
}

void Hub::ToClient(Transport::Peer to, std::string packet) {
  boxes[to].push_back({Kind::kPacket, to, std::move(packet)});
}

}  // namespace arena
