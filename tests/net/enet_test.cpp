// Real sockets, on loopback and on ports that the system picks.

#include <enet/enet.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdio>

#include "net/forgery.h"
#include "net/relay.h"

namespace arena {
namespace {

using test::Relay;
using testing::ElementsAre;
using testing::Pair;

/// Repeats `step` until it returns true. False if that takes absurdly long.
bool Until(const std::function<bool()>& step) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
  while (!step()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    poll(nullptr, 0, 1);
  }
  return true;
}

constexpr int kOrders = 100;

/// A client in a process of its own. It sends numbered orders, and plays until the root has a
/// Probe. Then it reports its world and the notes that it heard.
class ClientProcess {
 public:
  explicit ClientProcess(std::uint16_t port) : report_(std::tmpfile()), id_(fork()) {
    if (id_ == 0) _exit(Play(port) ? 0 : 1);
  }
  ClientProcess(const ClientProcess&) = delete;
  ~ClientProcess() {
    if (id_ > 0 && kill(id_, SIGKILL) == 0) waitpid(id_, nullptr, 0);
    static_cast<void>(std::fclose(report_));
  }

  bool HasExited() {
    if (id_ > 0 && waitpid(id_, &status, WNOHANG) == id_) id_ = 0;
    return id_ <= 0;
  }
  std::string Report() {
    std::string text;
    EXPECT_EQ(std::fseek(report_, 0, SEEK_SET), 0);
    for (int c = 0; (c = std::fgetc(report_)) != EOF;) text += static_cast<char>(c);
    return text;
  }

  int status = -1;

 private:
  bool Play(std::uint16_t port) {
    Player player({.address = {.port = port}, .join_token = "token", .timeout_seconds = 60});
    Said();
    int orders = 0;
    const auto play = [&] {
      if (player.client.Id() != 0 && orders < kOrders) {
        player.world.Events().RegisterNetworkEvent(Order{orders++}, {.locally = false});
      }
      player.Step();
      return player.client.Ended() || player.world.Has<Probe>(player.root);
    };
    if (!Until(play)) return false;
    std::string report = Describe(player);
    for (const std::string& line : Said()) {
      if (line.ends_with(" at root")) report += line.substr(2) + '\n';
    }
    return std::fputs(report.c_str(), report_) >= 0 && std::fflush(report_) == 0 &&
           !player.client.Ended() && player.codes.empty();
  }

  std::FILE* report_;
  pid_t id_;
};

TEST(Enet, TwoClientProcessesConvergeThroughALossyRelayThoughOneJoinsLate) {
  Host host({.join_token = "token", .timeout_seconds = 60});
  std::mt19937 random(1);
  for (int i = 0; i < 300; ++i) Churn(host.world, random);
  std::array relays = {Relay(host.server.Port(), 0, 0.1, 1), Relay(host.server.Port(), 0, 0.1, 2)};
  const auto step = [&] {
    host.Step();
    for (Relay& relay : relays) relay.Pump();
  };

  // Each client's orders go to a desk, which is put in place before each step that may bring one.
  std::array<int, 2> orders = {};
  std::array<std::string, 2> notes;
  int note = 0;
  const auto play = [&] {
    for (int i = 0; i < 3; ++i) Churn(host.world, random);
    host.world.ApplyTemplateToEntity(EntityPatch(Identifier{"root"}), host.root);
    host.world.SetEnabled<Identifier>(host.root, true);
    std::array<Entity, 2> desks;
    for (ClientId client = 1; client <= 2; ++client) {
      host.world.Add(desks[client - 1] = host.Make(host.root, "desk"), NetworkOwner{client});
    }
    host.world.Events().RegisterNetworkEventWithEntity(host.root, Note{++note}, ON_ENTITY, {false});
    step();
    for (const Entity desk : desks) host.world.Destroy(desk);
    for (const ClientId client : host.joined) {
      notes[client - 1] += "note " + std::to_string(note) + " at root\n";
    }
    for (const std::string& line : Said()) {
      int& next = orders.at(line.back() - '1');
      EXPECT_EQ(line, "0 order " + std::to_string(next++) + " at desk from " + line.back());
    }
  };

  Said();
  ClientProcess early(relays[0].Port());
  ASSERT_TRUE(Until([&] { return play(), orders[0] == kOrders; }));
  for (int i = 0; i < 200; ++i) host.world.SpawnEntityFromTemplate("Tank", host.root);
  ClientProcess late(relays[1].Port());
  ASSERT_TRUE(Until([&] { return play(), orders[1] == kOrders; }));
  // An event to each entity brings its values along, so the last one says that all have come.
  host.world.Update(100);  // No lifetime is left to end.
  for (const Entity entity : AllEntities(host.world)) {
    host.world.Events().RegisterNetworkEventWithEntity(entity, Note{}, 0, {false});
  }
  host.world.Add<Probe>(host.root);
  step();
  const std::string expected = Describe(host);
  ASSERT_TRUE(Until([&] {
    host.server.Receive();
    for (Relay& relay : relays) relay.Pump();
    return early.HasExited() && late.HasExited();
  }));

  EXPECT_EQ(early.status, 0);
  EXPECT_EQ(late.status, 0);
  EXPECT_EQ(early.Report(), expected + notes[0]);
  EXPECT_EQ(late.Report(), expected + notes[1]);
  EXPECT_GT(host.world.EntityCount(), 100U);
  for (const Relay& relay : relays) EXPECT_THAT(relay.dropped, testing::Each(testing::Gt(0)));
}

/// Steps both until `done`.
bool Play(Host& host, Player& player, const std::function<bool()>& done) {
  return Until([&] {
    host.Step();
    player.Step();
    return done();
  });
}

TEST(Enet, AFrameAboveThePacketLimitArrivesAndEachEndHearsWhyTheOtherLeft) {
  Host host;
  host.world.Add(host.Make(host.root), Label{std::string(Transport::kMaxPacketBytes + 9, 'x')});
  const auto address = [&] {
    return NetworkClientOptions{.address = {.port = host.server.Port()}};
  };
  {
    Player leaver(address());
    ASSERT_TRUE(Play(host, leaver, [&] { return leaver.client.Id() != 0; }));
    EXPECT_EQ(Describe(leaver), Describe(host));
  }
  Player kicked(address());
  ASSERT_TRUE(Play(host, kicked, [&] { return kicked.client.Id() != 0; }));
  host.server.Kick(2, "bedtime");
  ASSERT_TRUE(Play(host, kicked, [&] { return kicked.client.Ended().has_value(); }));
  EXPECT_EQ(kicked.client.Ended()->message, "bedtime");
  EXPECT_THAT(host.left, ElementsAre(Pair(1, LeaveReason::kLeft), Pair(2, LeaveReason::kKicked)));
}

TEST(Enet, AnEventSentJustBeforeAnEndIsDestroyedStillArrives) {
  std::optional<Host> host(std::in_place);
  host->world.Add(host->Make(host->root, "e"), NetworkOwner{1});
  const auto address = [&] {
    return NetworkClientOptions{.address = {.port = host->server.Port()}};
  };
  Said();
  {
    Player leaver(address());
    ASSERT_TRUE(Play(*host, leaver, [&] { return leaver.client.Id() != 0; }));
    leaver.world.Events().RegisterNetworkEvent(Order{1}, {.locally = false});
    leaver.Step();
  }
  Player last(address());
  ASSERT_TRUE(Play(*host, last, [&] { return last.client.Id() != 0; }));
  host->world.Events().RegisterNetworkEvent(Note{2}, {.locally = false});
  host->Step();
  host.reset();
  ASSERT_TRUE(Until([&] { return last.Step(), last.client.Ended().has_value(); }));
  EXPECT_EQ(last.client.Ended()->reason, LeaveReason::kServerStopped);
  EXPECT_THAT(Said(), ElementsAre("0 order 1 at e from 1", "2 note 2 at e"));
}

TEST(Enet, TheLargestPacketThatATransportCarriesIsRefusedAndDoesNotStall) {
  Host host;
  const std::unique_ptr<Transport> raw = MakeEnetTransport(60);
  const Transport::Peer peer = *raw->Connect({.port = host.server.Port()});
  std::uint32_t code = 0;
  ASSERT_TRUE(Until([&] {
    host.Step();
    const std::optional<Transport::Event> event = raw->Poll();
    if (event && event->kind == Transport::Event::Kind::kOpened) {
      raw->Send(peer, std::string(Transport::kMaxPacketBytes, 'x'));
    }
    if (event) code = event->code;
    return event && event->kind == Transport::Event::Kind::kClosed;
  }));
  EXPECT_EQ(code, wire::Reason_OVERSIZED);
  EXPECT_THAT(host.left, ElementsAre(Pair(0, LeaveReason::kOversized)));
}

TEST(Enet, AClientThatStopsReadingIsDroppedForItsBacklogOrItsSilence) {
  for (const bool busy : {true, false}) {
    Host host({.max_backlog_bytes = 50'000, .timeout_seconds = busy ? 60 : 0.5});
    Player player({.address = {.port = host.server.Port()}});
    ASSERT_TRUE(Play(host, player, [&] { return player.client.Id() != 0; }));
    std::size_t size = 5000;
    ASSERT_TRUE(Until([&] {
      const Order order = {.text = std::string(busy ? ++size : 1, 'x')};
      if (busy) host.world.Events().RegisterNetworkEvent(order, {.locally = false});
      host.Step();
      return !host.left.empty();
    }));
    EXPECT_EQ(host.left[0].second, busy ? LeaveReason::kTooSlow : LeaveReason::kTimedOut);
    EXPECT_LT(size, 5020U);
  }
}

TEST(Enet, AStepOfTheWallClockEndsNoConnection) {
  Host host({.timeout_seconds = 60});
  Relay relay(host.server.Port(), 0, 0, 1);
  Player player({.address = {.port = relay.Port()}, .timeout_seconds = 60});
  const auto play_until = [&](const std::function<bool()>& done) {
    return Play(host, player, [&] {
      return relay.Pump(), done() || player.client.Ended() || !host.left.empty();
    });
  };
  ASSERT_TRUE(play_until([&] { return player.client.Id() != 0; }));
  for (const int milliseconds : {3'600'000, -7'200'000}) {
    // ENet must resend this by its clock, which is moved here as a step of the wall clock moves it.
    const std::size_t count = player.world.EntityCount();
    host.Make(host.root);
    host.Step();
    relay.loss = 1;
    relay.Pump();
    relay.loss = 0;
    enet_time_set(enet_time_get() + static_cast<enet_uint32>(milliseconds));
    ASSERT_TRUE(play_until([&] { return player.world.EntityCount() > count; }));
    EXPECT_TRUE(host.left.empty() && !player.client.Ended());
  }
}

TEST(Enet, AClientGivesUpOnAServerThatNeverAnswers) {
  const Host deaf;
  const NetworkAddress address = {.port = deaf.server.Port()};
  Player impatient({.address = address});
  impatient.client.Leave();
  EXPECT_EQ(impatient.client.Ended()->reason, LeaveReason::kLeft);
  Player player({.address = address, .timeout_seconds = 0.1});
  ASSERT_TRUE(Until([&] { return player.Step(), player.client.Ended().has_value(); }));
  EXPECT_EQ(player.client.Ended()->reason, LeaveReason::kTimedOut);
}

TEST(Enet, ABadAddressIsAnError) {
  const Host host;
  World world;
  for (const Status& status :
       std::vector<Status>{NetworkServer::Listen(world, {.address = {.port = host.server.Port()}}),
                           NetworkServer::Listen(world, {.address = {.host = ""}}),
                           NetworkClient::Connect(world, {})}) {
    EXPECT_THAT(status.ToString(), testing::HasSubstr("[W0750]"));
  }
  EXPECT_FALSE(world.Has<NetworkSession>(world.Root()));
}

}  // namespace
}  // namespace arena
