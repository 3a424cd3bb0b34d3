#include "warren/simulated_link.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <random>
#include <utility>

#include "codes.h"

namespace warren {
namespace net {
namespace {

class ConditionedLink final : public SimulatedLink {
 public:
  ConditionedLink(std::unique_ptr<Transport> inner, std::uint64_t seed)
      : inner_(std::move(inner)), random_(seed) {}
  ConditionedLink(const ConditionedLink&) = delete;
  ConditionedLink& operator=(const ConditionedLink&) = delete;
  /// What is on its way still arrives.
  ~ConditionedLink() override {
    Release(HUGE_VAL);
    inner_->Flush();
  }

  Status SetConditions(const LinkConditions& conditions) override {
    const auto within = [](double value, double most) { return value >= 0 && value <= most; };
    constexpr double kHour = 3600;
    if (!within(conditions.round_trip_seconds, kHour) ||
        !within(conditions.jitter_seconds, kHour) || !within(conditions.loss, 1) ||
        !within(conditions.reordering, 1) || !(conditions.bytes_per_second >= 0)) {
      return Error(Code::kBadOption,
                   "a link's loss and reordering must be from 0 to 1, its times from 0 to 3600 "
                   "seconds, and its bytes_per_second 0 or more");
    }
    conditions_ = conditions;
    return {};
  }
  Traffic GetTraffic() const override { return traffic_; }

  Result<std::uint16_t> Listen(const NetworkAddress& address, std::size_t max_peers) override {
    return inner_->Listen(address, max_peers);
  }
  Result<Peer> Connect(const NetworkAddress& address) override {
    Result<Peer> peer = inner_->Connect(address);
    if (peer) paths_.try_emplace(*peer);
    return peer;
  }

  std::optional<Event> Poll() override {
    const double now = Now();
    if (Release(now)) inner_->Flush();
    while (const std::optional<Event> event = inner_->Poll()) {
      if (event->kind == Event::Kind::kOpened) paths_.try_emplace(event->peer);
      traffic_.received += event->packet.size();
      Carry(*event, &Path::in, incoming_);
    }
    while (TakeDue(incoming_, now, current_)) {
      if (!paths_.contains(current_.event.peer)) continue;
      if (current_.event.kind == Event::Kind::kClosed) paths_.erase(current_.event.peer);
      current_.event.packet = current_.bytes;
      return current_.event;
    }
    return {};
  }

  void Send(Peer peer, std::string_view packet) override { Post({.peer = peer, .packet = packet}); }
  void SendUnreliable(Peer peer, std::string_view packet) override {
    Post({.peer = peer, .packet = packet, .unreliable = true});
  }
  void Flush() override {
    Release(Now());
    inner_->Flush();
  }
  std::size_t Backlog(Peer peer) const override {
    const auto path = paths_.find(peer);
    return inner_->Backlog(peer) + (path != paths_.end() ? path->second.backlog : 0);
  }
  void Close(Peer peer, std::uint32_t code) override {
    Post({.kind = Event::Kind::kClosed, .peer = peer, .code = code});
    paths_.erase(peer);
  }
  double Now() const override { return inner_->Now(); }

 private:
  /// One direction of one connection, with the times of the last packets in it.
  struct Way {
    double free = 0;
    double arrival = 0;
    double reliable_arrival = 0;
  };
  struct Path {
    Way in;
    Way out;
    std::size_t backlog = 0;
  };
  struct Parcel {
    Event event;
    std::string bytes;
  };
  /// By the time of arrival.
  using Queue = std::multimap<double, Parcel>;

  /// The standard's distributions differ between libraries.
  double Uniform() { return std::ldexp(static_cast<double>(random_() >> 11U), -53); }
  bool IsDown() const { return conditions_.down || conditions_.loss >= 1; }

  void Post(const Event& event) {
    const auto path = paths_.find(event.peer);
    if (path == paths_.end()) return;
    traffic_.sent += event.packet.size();
    if (!event.unreliable) path->second.backlog += event.packet.size();
    Carry(event, &Path::out, outgoing_);
  }

  void Carry(const Event& event, Way Path::*direction, Queue& queue) {
    constexpr double kLongestQueue = 0.25;
    constexpr double kHeaderBytes = 40;
    const auto path = paths_.find(event.peer);
    if (path == paths_.end()) return;
    Way& way = path->second.*direction;
    const double now = Now();
    way.free = std::max(way.free, now);
    if (event.unreliable && (IsDown() || way.free - now > kLongestQueue)) return;
    if (conditions_.bytes_per_second > 0) {
      way.free +=
          (static_cast<double>(event.packet.size()) + kHeaderBytes) / conditions_.bytes_per_second;
    }
    double arrival = way.arrival =
        std::max(way.arrival, way.free + conditions_.round_trip_seconds / 2 +
                                  Uniform() * conditions_.jitter_seconds);
    if (!event.unreliable) {
      arrival = way.reliable_arrival =
          std::max(way.reliable_arrival, arrival + ResendSeconds(event.packet.size()));
    } else if (Uniform() < conditions_.loss) {
      return;
    } else if (Uniform() < conditions_.reordering) {
      arrival += 0.02 + 0.03 * Uniform();
    }
    queue.emplace(arrival, Parcel{event, std::string(event.packet)});
  }

  /// What the unluckiest datagram of a reliable packet loses.
  double ResendSeconds(std::size_t bytes) {
    constexpr std::size_t kDatagram = 1200;
    constexpr int kMostResends = 100;
    int worst = 0;
    for (std::size_t start = 0; start <= bytes && !IsDown(); start += kDatagram) {
      int resends = 0;
      while (resends < kMostResends && Uniform() < conditions_.loss) ++resends;
      worst = std::max(worst, resends);
    }
    return worst * (1.25 * conditions_.round_trip_seconds + 2 * conditions_.jitter_seconds + 0.03);
  }

  bool TakeDue(Queue& queue, double now, Parcel& parcel) const {
    // A virtual clock's steps must add up to a delay despite rounding.
    constexpr double kSlack = 1e-6;
    if (IsDown() || queue.empty() || queue.begin()->first > now + kSlack) return false;
    parcel = std::move(queue.extract(queue.begin()).mapped());
    return true;
  }

  /// Returns whether anything was due.
  bool Release(double now) {
    bool any = false;
    for (Parcel parcel; TakeDue(outgoing_, now, parcel); any = true) {
      const Peer peer = parcel.event.peer;
      if (parcel.event.kind == Event::Kind::kClosed) {
        inner_->Close(peer, parcel.event.code);
      } else if (parcel.event.unreliable) {
        inner_->SendUnreliable(peer, parcel.bytes);
      } else {
        inner_->Send(peer, parcel.bytes);
        const auto path = paths_.find(peer);
        if (path != paths_.end()) path->second.backlog -= parcel.bytes.size();
      }
    }
    return any;
  }

  std::unique_ptr<Transport> inner_;
  LinkConditions conditions_;
  std::mt19937_64 random_;
  std::map<Peer, Path> paths_;
  Queue incoming_;
  Queue outgoing_;
  Parcel current_;
  Traffic traffic_;
};

}  // namespace
}  // namespace net

Result<std::unique_ptr<SimulatedLink>> SimulateLink(std::unique_ptr<Transport> inner,
                                                    const LinkConditions& conditions,
                                                    std::uint64_t seed) {
  if (!inner) return Error(net::Code::kBadOption, "SimulateLink needs a transport to wrap");
  std::unique_ptr<SimulatedLink> link =
      std::make_unique<net::ConditionedLink>(std::move(inner), seed);
  if (Status valid = link->SetConditions(conditions); !valid) return valid;
  return link;
}

}  // namespace warren
