// Measures a server's time and bytes for each frame, with clients that are real worlds on loopback.
//
//     warren_net_bench [CLIENTS ENTITIES CHANGING]

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <deque>
#include <random>
#include <vector>

#include "warren/net.h"
#include "warren/warren.h"

namespace warren {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kWarmFrames = 50;
constexpr int kFrames = 500;
constexpr std::size_t kFamily = 10;
constexpr double kTimeoutSeconds = 120;

struct Workload {
  std::size_t clients = 32;
  std::size_t entities = 10'000;
  std::size_t changing = 100;
};

struct Totals {
  std::size_t bytes = 0;
  /// Spent in ENet and the system's sockets.
  Clock::duration transport = {};
};

class MeteredTransport final : public Transport {
 public:
  explicit MeteredTransport(Totals& totals) : totals_(totals) {}

  Result<std::uint16_t> Listen(const NetworkAddress& address, std::size_t max_peers) override {
    return enet_->Listen(address, max_peers);
  }
  Result<Peer> Connect(const NetworkAddress& address) override { return enet_->Connect(address); }
  std::optional<Event> Poll() override {
    std::optional<Event> event;
    Time([&] { event = enet_->Poll(); });
    return event;
  }
  void Send(Peer peer, std::string_view packet) override {
    totals_.bytes += packet.size();
    Time([&] { enet_->Send(peer, packet); });
  }
  void Flush() override {
    Time([&] { enet_->Flush(); });
  }
  std::size_t Backlog(Peer peer) const override { return enet_->Backlog(peer); }
  void Close(Peer peer, std::uint32_t code) override { enet_->Close(peer, code); }

 private:
  template <class Call>
  void Time(const Call& call) {
    const Clock::time_point start = Clock::now();
    call();
    totals_.transport += Clock::now() - start;
  }

  Totals& totals_;
  std::unique_ptr<Transport> enet_ = MakeEnetTransport(kTimeoutSeconds);
};

struct Viewer {
  explicit Viewer(std::uint16_t port)
      : client(*NetworkClient::Connect(
            world, {.address = {.port = port}, .timeout_seconds = kTimeoutSeconds})) {}

  World world;
  NetworkClient client;
};

double Median(std::vector<Clock::duration> times) {
  std::sort(times.begin(), times.end());
  return std::chrono::duration<double, std::micro>(times[times.size() / 2]).count();
}

class Benchmark {
 public:
  explicit Benchmark(Workload workload)
      : workload_(workload),
        server_(*NetworkServer::Listen(
            world_, {.max_clients = workload.clients,
                     .timeout_seconds = kTimeoutSeconds,
                     .transport = std::make_unique<MeteredTransport>(totals_)})) {
    for (std::size_t i = 0; i < workload.entities; ++i) {
      const Entity parent = i % kFamily == 0 ? world_.Root() : entities_[i - i % kFamily];
      entities_.push_back(world_.Create(parent));
      world_.Add(entities_.back(), TransformComponent{.position = Somewhere()});
      world_.Add(entities_.back(), ScaleComponent{});
    }
    for (std::size_t i = 0; i < workload.clients; ++i) viewers_.emplace_back(server_.Port());
  }

  /// False unless every client ends with the server's transforms.
  bool Run() {
    if (!Converge()) return false;
    const std::size_t joining = totals_.bytes / workload_.clients;
    for (int frame = 0; frame < kWarmFrames; ++frame) Frame(workload_.changing);
    totals_.bytes = 0;
    std::vector<Clock::duration> server;
    std::vector<Clock::duration> transport;
    for (int frame = 0; frame < kFrames; ++frame) {
      totals_.transport = {};
      server.push_back(Frame(workload_.changing));
      transport.push_back(totals_.transport);
    }
    std::printf("%7zu %8zu %8zu %9.1f %12.1f %11zu %10zu %10zu\n", workload_.clients,
                workload_.entities, workload_.changing, Median(server), Median(transport),
                totals_.bytes / kFrames, totals_.bytes / kFrames / workload_.clients, joining);
    return Converge();
  }

 private:
  Vector3f Somewhere() {
    std::uniform_real_distribution<float> coordinate(-1000, 1000);
    return {coordinate(random_), coordinate(random_), coordinate(random_)};
  }

  /// Moves that many different entities, and returns the time of the server's whole frame.
  Clock::duration Frame(std::size_t changing) {
    std::vector<std::pair<Entity, Vector3f>> moves;
    for (std::size_t i = 0; i < changing; ++i) {
      std::swap(entities_[i], entities_[i + random_() % (entities_.size() - i)]);
      moves.emplace_back(entities_[i], Somewhere());
    }
    const Clock::time_point start = Clock::now();
    server_.Receive();
    for (const auto& [entity, position] : moves) {
      world_.Modify<TransformComponent>(entity)->position = position;
    }
    world_.Update(1.0F / 60);
    server_.Send();
    const Clock::duration time = Clock::now() - start;
    for (Viewer& viewer : viewers_) {
      viewer.client.Receive();
      viewer.world.Update(1.0F / 60);
      viewer.client.Send();
    }
    return time;
  }

  bool Agrees(const Viewer& viewer) const {
    return std::all_of(entities_.begin(), entities_.end(), [&](Entity entity) {
      const auto* copy =
          viewer.world.Get<TransformComponent>(viewer.client.EntityOf(server_.IdOf(entity)));
      return copy != nullptr && Equal(*copy, *world_.Get<TransformComponent>(entity));
    });
  }

  bool Converge() {
    const auto deadline = Clock::now() + std::chrono::duration<double>(kTimeoutSeconds);
    for (const Viewer& viewer : viewers_) {
      for (; !Agrees(viewer); Frame(0)) {
        if (viewer.client.Ended() || Clock::now() > deadline) return false;
      }
    }
    return true;
  }

  Workload workload_;
  Totals totals_;
  std::mt19937 random_{1};
  World world_;
  NetworkServer server_;
  std::vector<Entity> entities_;
  std::deque<Viewer> viewers_;
};

bool Parse(std::string_view text, std::size_t& number) {
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

}  // namespace
}  // namespace warren

int main(int argc, char** argv) {
  std::vector<warren::Workload> workloads = {{}, {.changing = 0}, {.entities = 1000}};
  if (argc > 1) {
    workloads.resize(1);
    warren::Workload& given = workloads.front();
    if (argc != 4 || !warren::Parse(argv[1], given.clients) ||
        !warren::Parse(argv[2], given.entities) || !warren::Parse(argv[3], given.changing) ||
        given.clients == 0 || given.changing > given.entities) {
      static_cast<void>(
          std::fputs("usage: warren_net_bench [CLIENTS ENTITIES CHANGING]\n", stderr));
      return 2;
    }
  }
  std::puts("clients entities changing server_us transport_us bytes/frame per_client join_bytes");
  for (const warren::Workload& workload : workloads) {
    if (warren::Benchmark(workload).Run()) continue;
    static_cast<void>(std::fputs("a client did not end with the server's state\n", stderr));
    return 1;
  }
  return 0;
}
