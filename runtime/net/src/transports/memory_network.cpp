#include <deque>
#include <map>
#include <utility>

#include "codes.h"
#include "warren/simulated_link.h"

namespace warren {

struct MemoryNetwork::State {
  double now = 0;
  std::map<std::uint16_t, Socket*> listeners;
  Transport::Peer last_peer = 0;
};

class MemoryNetwork::Socket final : public Transport {
 public:
  explicit Socket(std::shared_ptr<State> network) : network_(std::move(network)) {}
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket() override {
    while (!ends_.empty()) Hang(ends_.begin()->first, 0);
    network_->listeners.erase(port_);
  }

  Result<std::uint16_t> Listen(const NetworkAddress& address, std::size_t max_peers) override {
    std::uint16_t port = address.port != 0 ? address.port : 1;
    while (address.port == 0 && port != UINT16_MAX && network_->listeners.contains(port)) ++port;
    if (port_ != 0 || !network_->listeners.emplace(port, this).second) {
      return Error(net::Code::kAddress, "cannot listen on port ", port, ": it is taken");
    }
    max_peers_ = max_peers;
    return port_ = port;
  }

  Result<Peer> Connect(const NetworkAddress& address) override {
    if (address.port == 0) {
      return Error(net::Code::kAddress, "cannot connect to port 0: give the server's port");
    }
    const Peer peer = ++network_->last_peer;
    const auto found = network_->listeners.find(address.port);
    Socket* other = found != network_->listeners.end() ? found->second : nullptr;
    if (other != nullptr && other->ends_.size() >= other->max_peers_) other = nullptr;
    ends_[peer].other = other;
    box_.push_back({{other != nullptr ? Event::Kind::kOpened : Event::Kind::kClosed, peer}});
    if (other == nullptr) return peer;
    other->ends_[peer].other = this;
    other->box_.push_back({{Event::Kind::kOpened, peer}});
    return peer;
  }

  std::optional<Event> Poll() override {
    while (!box_.empty()) {
      current_ = std::move(box_.front());
      box_.pop_front();
      const auto end = ends_.find(current_.event.peer);
      if (end == ends_.end()) continue;
      end->second.unread -= current_.bytes.size();
      if (current_.event.kind == Event::Kind::kClosed) ends_.erase(end);
      current_.event.packet = current_.bytes;
      return current_.event;
    }
    return {};
  }

  void Send(Peer peer, std::string_view packet) override { Post(peer, packet, false); }
  void SendUnreliable(Peer peer, std::string_view packet) override { Post(peer, packet, true); }
  void Flush() override {}
  std::size_t Backlog(Peer peer) const override {
    const Socket* other = OtherEnd(peer);
    return other != nullptr ? other->ends_.at(peer).unread : 0;
  }
  void Close(Peer peer, std::uint32_t code) override { Hang(peer, code); }
  double Now() const override { return network_->now; }

 private:
  struct Mail {
    Event event;
    std::string bytes = {};
  };
  struct End {
    /// Null once it has closed.
    Socket* other = nullptr;
    std::size_t unread = 0;
  };

  Socket* OtherEnd(Peer peer) const {
    const auto end = ends_.find(peer);
    return end != ends_.end() ? end->second.other : nullptr;
  }

  void Post(Peer peer, std::string_view packet, bool unreliable) {
    Socket* other = OtherEnd(peer);
    if (other == nullptr) return;
    other->ends_.at(peer).unread += packet.size();
    other->box_.push_back({{.peer = peer, .unreliable = unreliable}, std::string(packet)});
  }

  void Hang(Peer peer, std::uint32_t code) {
    if (Socket* other = OtherEnd(peer)) {
      other->ends_.at(peer).other = nullptr;
      other->box_.push_back({{.kind = Event::Kind::kClosed, .peer = peer, .code = code}});
    }
    ends_.erase(peer);
  }

  std::shared_ptr<State> network_;
  /// 0 unless it listens.
  std::uint16_t port_ = 0;
  std::size_t max_peers_ = 0;
  std::map<Peer, End> ends_;
  std::deque<Mail> box_;
  Mail current_;
};

MemoryNetwork::MemoryNetwork() : state_(std::make_shared<State>()) {}

std::unique_ptr<Transport> MemoryNetwork::NewTransport() {
  return std::make_unique<Socket>(state_);
}

void MemoryNetwork::Advance(double seconds) {
  if (seconds > 0) state_->now += seconds;
}

}  // namespace warren
