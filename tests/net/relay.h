#pragma once

#include <arpa/inet.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdint>
#include <deque>
#include <random>
#include <string>

namespace warren::test {

/// Passes datagrams between one client and a server on loopback, late, and loses some of them.
class Relay {
 public:
  Relay(std::uint16_t server_port, double round_trip_seconds, double share_lost, unsigned seed)
      : loss(share_lost),
        socket_(socket(AF_INET, SOCK_DGRAM, 0)),
        server_(Loopback(server_port)),
        delay_(round_trip_seconds / 2),
        random_(seed) {
    constexpr int kBufferBytes = 1 << 20;
    setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &kBufferBytes, sizeof kBufferBytes);
    socklen_t size = sizeof own_;
    if (bind(socket_, reinterpret_cast<sockaddr*>(&own_), size) != 0) return;
    getsockname(socket_, reinterpret_cast<sockaddr*>(&own_), &size);
  }
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay() { close(socket_); }

  /// 0 if it got none.
  std::uint16_t Port() const { return ntohs(own_.sin_port); }

  void Pump() {
    const Clock::time_point now = Clock::now();
    std::array<char, 4096> bytes = {};
    while (true) {
      sockaddr_in from = {};
      socklen_t size = sizeof from;
      const ssize_t length = recvfrom(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT,
                                      reinterpret_cast<sockaddr*>(&from), &size);
      if (length < 0) break;
      const bool from_server = from.sin_port == server_.sin_port;
      if (!from_server) client_ = from;
      if (static_cast<double>(random_() % 1000) < 1000 * loss) {
        ++dropped[from_server ? 1 : 0];
      } else {
        held_.push_back({now, from_server, std::string(bytes.data(), length)});
      }
    }
    for (; !held_.empty() && now - held_.front().time >= delay_; held_.pop_front()) {
      const Datagram& due = held_.front();
      sendto(socket_, due.bytes.data(), due.bytes.size(), 0,
             reinterpret_cast<sockaddr*>(due.from_server ? &client_ : &server_), sizeof client_);
    }
  }

  double loss;
  /// On the way to the server, and on the way from it.
  std::array<int, 2> dropped = {};

 private:
  using Clock = std::chrono::steady_clock;
  struct Datagram {
    Clock::time_point time;
    bool from_server;
    std::string bytes;
  };

  static sockaddr_in Loopback(std::uint16_t port) {
    sockaddr_in address = {};
    address.sin_family = AF_INET;
    address.sin_port = htons(port);
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return address;
  }

  int socket_;
  sockaddr_in own_ = Loopback(0);
  sockaddr_in server_;
  sockaddr_in client_ = Loopback(0);
  std::chrono::duration<double> delay_;
  std::mt19937 random_;
  std::deque<Datagram> held_;
};

}  // namespace warren::test
