// Measures a server's time and bytes, and how stale and how smooth its clients' replicas are.

#include <sys/resource.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <deque>
#include <map>
#include <thread>
#include <vector>

#include "net/relay.h"
#include "warren/net.h"
#include "warren/warren.h"

namespace warren {
namespace {

constexpr const char* kUsage =
    "usage: warren_net_bench [NAME=NUMBER]...\n"
    "  clients, entities, moving, seconds\n"
    "  lag, loss, kbps  The round trip in ms, the percentage lost, and a limit in kB a second\n"
    "  exact=1          Gives the entities no NetworkPrecision\n"
    "  enet=1           Plays in real time on ENet, through a relay if there is lag or loss\n"
    "  outage           With the relay, seconds in which it loses all, after the first five\n";

constexpr int kTicksPerSecond = 60;
constexpr float kTick = 1.0F / kTicksPerSecond;
constexpr int kWarmTicks = 2 * kTicksPerSecond;
/// Along x, in each tick. So a replica's x tells when its position was written.
constexpr float kStride = 2 * kTick;

struct Workload {
  std::size_t clients = 32;
  std::size_t entities = 10'000;
  std::size_t moving = 100;
  std::size_t seconds = 15;
  std::size_t lag = 100;
  std::size_t loss = 2;
  std::size_t kbps = 0;
  std::size_t exact = 0;
  std::size_t enet = 0;
  std::size_t outage = 0;
};

double CpuMicroseconds() {
  timespec time = {};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e6 + static_cast<double>(time.tv_nsec) / 1e3;
}

double PeakMegabytes() {
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

float StartOf(std::size_t walker) { return static_cast<float>(walker % 100) * 5; }

/// Each walks at 2 to 3 m/s over rolling ground, and turns a radian a second.
TransformComponent PoseOf(std::size_t walker, int tick) {
  const std::size_t row = walker / 100;
  const float angle = static_cast<float>(walker) + static_cast<float>(tick) * kTick;
  return {{StartOf(walker) + static_cast<float>(tick) * kStride, std::sin(3 * angle) / 5,
           static_cast<float>(row) * 5 + 2 * std::sin(angle)},
          {0, std::sin(angle / 2), 0, std::cos(angle / 2)}};
}

struct Viewer {
  World world;
  std::optional<test::Relay> relay;
  SimulatedLink* link = nullptr;
  std::optional<NetworkClient> client;
  float drawn_x = 0;
};

class Benchmark {
 public:
  explicit Benchmark(const Workload& workload)
      : workload_(workload),
        server_(*NetworkServer::Listen(
            world_, {.max_clients = workload.clients, .transport = NewTransport()})) {
    constexpr std::size_t kFamily = 10;
    for (std::size_t i = 0; i < workload.entities; ++i) {
      const bool top = i < workload.moving || i % kFamily == 0;
      entities_.push_back(world_.Create(top ? world_.Root() : entities_[i - i % kFamily],
                                        PoseOf(i, 0), ScaleComponent{}));
      if (workload.exact == 0) world_.Add<NetworkPrecision>(entities_.back());
    }
    for (std::size_t i = 0; i < workload.clients; ++i) Connect(viewers_.emplace_back());
  }

  /// False unless every client ends with the server's transforms.
  bool Run() {
    const auto joined = [](const Viewer& viewer) { return viewer.client->Id() != 0; };
    if (!PlayUntil(joined)) return false;
    const std::size_t joining = Received();
    for (int i = 0; i < kWarmTicks; ++i) Frame(true);
    const std::size_t before = Received();
    const std::size_t frames = workload_.seconds * kTicksPerSecond;
    std::vector<double> times;
    double halfway = 0;
    Sample(false);
    for (std::size_t frame = 0; frame < frames; ++frame) {
      const std::size_t second = frame / kTicksPerSecond;
      for (Viewer& viewer : viewers_) {
        if (viewer.relay)
          viewer.relay->loss = second >= 5 && second < 5 + workload_.outage ? 1 : Loss();
      }
      times.push_back(Frame(true));
      Sample(true);
      if (frame == frames / 2) halfway = PeakMegabytes();
    }
    std::ranges::sort(times);
    std::printf("%7zu %8zu %6zu %4zu %4zu %9.0f %11zu %10zu %9.0f %8.0f %6zu %8.1f\n",
                workload_.clients, workload_.entities, workload_.moving, workload_.lag,
                workload_.loss, times[frames / 2], (Received() - before) / frames, joining,
                Staleness(0.5), Staleness(1), uneven_, PeakMegabytes() - halfway);
    return PlayUntil([&](const Viewer& viewer) { return Agrees(viewer); });
  }

 private:
  double Loss() const { return static_cast<double>(workload_.loss) / 100; }
  std::unique_ptr<Transport> NewTransport() {
    return workload_.enet != 0 ? MakeEnetTransport(NetworkServerOptions().timeout_seconds)
                               : network_.NewTransport();
  }

  void Connect(Viewer& viewer) {
    const auto seed = static_cast<unsigned>(viewers_.size());
    LinkConditions conditions = {.round_trip_seconds = static_cast<double>(workload_.lag) / 1000,
                                 .loss = Loss(),
                                 .bytes_per_second = static_cast<double>(workload_.kbps) * 1000};
    if (workload_.enet != 0 && workload_.lag + workload_.loss + workload_.outage != 0) {
      viewer.relay.emplace(server_.Port(), std::exchange(conditions.round_trip_seconds, 0),
                           std::exchange(conditions.loss, 0), seed);
    }
    std::unique_ptr<SimulatedLink> link = *SimulateLink(NewTransport(), conditions, seed);
    viewer.link = link.get();
    viewer.client = *NetworkClient::Connect(
        viewer.world, {.address = {.port = viewer.relay ? viewer.relay->Port() : server_.Port()},
                       .transport = std::move(link)});
  }

  /// For each client.
  std::size_t Received() const {
    std::size_t bytes = 0;
    for (const Viewer& viewer : viewers_) bytes += viewer.link->GetTraffic().received;
    return bytes / viewers_.size();
  }

  /// Returns the processor time of the server's whole frame.
  double Frame(bool moving) {
    std::vector<TransformComponent> poses;
    tick_ += moving ? 1 : 0;
    for (std::size_t i = 0; i < workload_.moving && moving; ++i) poses.push_back(PoseOf(i, tick_));
    const double start = CpuMicroseconds();
    server_.Receive();
    for (std::size_t i = 0; i < poses.size(); ++i)
      *world_.Modify<TransformComponent>(entities_[i]) = poses[i];
    world_.Update(kTick);
    server_.Send();
    const double time = CpuMicroseconds() - start;
    PumpRelays();
    for (Viewer& viewer : viewers_) {
      viewer.client->Receive();
      viewer.world.Update(kTick);
      viewer.client->Send();
    }
    network_.Advance(1.0 / kTicksPerSecond);
    due_ += std::chrono::nanoseconds(1'000'000'000 / kTicksPerSecond);
    for (; workload_.enet != 0 && std::chrono::steady_clock::now() < due_; PumpRelays()) {
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    return time;
  }

  void PumpRelays() {
    for (Viewer& viewer : viewers_) {
      if (viewer.relay) viewer.relay->Pump();
    }
  }

  Entity ReplicaOf(const Viewer& viewer, std::size_t i) const {
    return viewer.client->EntityOf(server_.IdOf(entities_[i]));
  }

  void Sample(bool counts) {
    for (Viewer& viewer : viewers_) {
      for (std::size_t i = 0; i < workload_.moving && counts; ++i) {
        const float x = viewer.world.Get<TransformComponent>(ReplicaOf(viewer, i))->position.x;
        ++ages_[tick_ - std::lround((x - StartOf(i)) / kStride)];
      }
      if (workload_.moving == 0) continue;
      const float x = viewer.client->Smoothing().Transform(ReplicaOf(viewer, 0)).position.x;
      const float strides = (x - std::exchange(viewer.drawn_x, x)) / kStride;
      uneven_ += counts && (strides < 0.5F || strides > 1.5F) ? 1 : 0;
    }
  }

  /// The milliseconds of the server's time by which that share of the positions were out of date.
  double Staleness(double share) const {
    std::size_t total = 0;
    for (const auto& [age, count] : ages_) total += count;
    std::size_t passed = 0;
    for (const auto& [age, count] : ages_) {
      passed += count;
      if (static_cast<double>(passed) >= share * static_cast<double>(total))
        return 1000.0 * static_cast<double>(age) / kTicksPerSecond;
    }
    return 0;
  }

  bool Agrees(const Viewer& viewer) const {
    for (std::size_t i = 0; i < entities_.size(); ++i) {
      const auto* copy = viewer.world.Get<TransformComponent>(ReplicaOf(viewer, i));
      const TransformComponent& truth = *world_.Get<TransformComponent>(entities_[i]);
      if (copy == nullptr) return false;
      if (workload_.exact != 0 ? !Equal(*copy, truth)
                               : Length(copy->position - truth.position) > 0.01F)
        return false;
    }
    return true;
  }

  template <class Done>
  bool PlayUntil(const Done& done) {
    int frames_left = 120 * kTicksPerSecond;
    for (const Viewer& viewer : viewers_) {
      for (; !done(viewer); Frame(false)) {
        if (viewer.client->Ended() || --frames_left == 0) return false;
      }
    }
    return true;
  }

  Workload workload_;
  MemoryNetwork network_;
  World world_;
  NetworkServer server_;
  std::vector<Entity> entities_;
  std::deque<Viewer> viewers_;
  int tick_ = 0;
  std::chrono::steady_clock::time_point due_ = std::chrono::steady_clock::now();
  /// How many positions have been seen at each age in ticks.
  std::map<long, std::size_t> ages_;
  /// The frames in which a client drew the first walker under half a stride on, or over one and a
  /// half.
  std::size_t uneven_ = 0;
};

bool Parse(std::string_view argument, Workload& workload) {
  const std::map<std::string_view, std::size_t*> settings = {
      {"clients", &workload.clients}, {"entities", &workload.entities},
      {"moving", &workload.moving},   {"seconds", &workload.seconds},
      {"lag", &workload.lag},         {"loss", &workload.loss},
      {"kbps", &workload.kbps},       {"exact", &workload.exact},
      {"enet", &workload.enet},       {"outage", &workload.outage}};
  const std::size_t equals = argument.find('=');
  const auto setting = settings.find(argument.substr(0, equals));
  if (equals == std::string_view::npos || setting == settings.end()) return false;
  const char* last = argument.data() + argument.size();
  const auto [end, error] = std::from_chars(argument.data() + equals + 1, last, *setting->second);
  return error == std::errc() && end == last;
}

}  // namespace
}  // namespace warren

int main(int argc, char** argv) {
  std::vector<warren::Workload> workloads = {
      {.moving = 0}, {}, {.exact = 1}, {.entities = 1000, .moving = 1000}};
  if (argc > 1) {
    warren::Workload given;
    const bool parsed = std::all_of(argv + 1, argv + argc,
                                    [&](const char* each) { return warren::Parse(each, given); });
    if (!parsed || given.clients == 0 || given.clients > 2000 || given.moving > given.entities ||
        given.seconds == 0 || given.loss > 100 || given.lag > 10'000) {
      static_cast<void>(std::fputs(warren::kUsage, stderr));
      return 2;
    }
    workloads = {given};
  }
  std::puts(
      "clients entities moving  lag loss server_us bytes/frame join_bytes median_ms worst_ms "
      "uneven grown_mb");
  for (const warren::Workload& workload : workloads) {
    if (warren::Benchmark(workload).Run()) continue;
    static_cast<void>(std::fputs("a client did not end with the server's state\n", stderr));
    return 1;
  }
  return 0;
}
