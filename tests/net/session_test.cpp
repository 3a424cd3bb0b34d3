// Joining, leaving, and what each end refuses.

#include <gmock/gmock.h>

#include <cmath>

#include "fuzz/replay.h"
#include "net/forgery.h"

namespace arena {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

std::string CodeOf(const Status& status) { return status ? "" : status.Diagnostics()[0].code; }

TEST(Joining, NeedsTheTokenAndAFreePlace) {
  Game game({.join_token = "secret", .max_clients = 1});
  for (const char* token : {"", "secreT", "secretsecret"}) {
    EXPECT_EQ(game.Join({.join_token = token}).client.Ended()->reason, LeaveReason::kWrongToken);
  }
  Player& first = game.Join({.join_token = "secret"});
  EXPECT_EQ(first.world.Get<NetworkSession>(first.root)->self, 1U);
  EXPECT_EQ(game.Join({.join_token = "secret"}).client.Ended()->reason, LeaveReason::kServerFull);
  first.client.Leave();
  EXPECT_EQ(game.Join({.join_token = "secret"}).client.Id(), 2U);
  EXPECT_EQ(game.host.last_message, "the client left");
  EXPECT_THAT(game.host.joined, ElementsAre(1, 2));
  ASSERT_EQ(game.host.left.size(), 5U);
  EXPECT_THAT(game.host.left[3], Pair(0, LeaveReason::kServerFull));
  EXPECT_THAT(game.host.left[4], Pair(1, LeaveReason::kLeft));
}

TEST(Joining, NeedsTheSameSchema) {
  const auto greet = [](const std::function<void(wire::Join&)>& edit) {
    wire::Join hello = HonestJoin();
    edit(hello);
    Game game;
    game.hub.ToServer(game.hub.Dial(), PacketOf(hello));
    game.Step();
    return game.host.joined.empty() ? game.host.last_message : "joined";
  };
  const auto find = [](wire::Join& hello, const TypeInfo& type) {
    return std::find_if(hello.types.begin(), hello.types.end(),
                        [&](const wire::TypeDigest& digest) { return digest.id == type.id; });
  };
  EXPECT_THAT(greet([&](auto& hello) { ++find(hello, TypeOf<Note>())->shape; }),
              HasSubstr("arena.Events.Note differs"));
  EXPECT_THAT(greet([&](auto& hello) { hello.types.erase(find(hello, TypeOf<Aim>())); }),
              HasSubstr("arena.Components.Aim replicates on the server"));
  EXPECT_THAT(greet([](auto& hello) {
                hello.types.push_back({1, 2, true});
              }),
              HasSubstr("replicates on the client"));
  EXPECT_EQ(greet([&](auto& hello) { find(hello, TypeOf<Note>())->id = 1; }), "joined");
}

TEST(Joining, AClientOfVersionOneIsToldSoInTheClear) {
  Lan lan;
  const std::unique_ptr<Transport> old = lan.network.NewTransport();
  // Version 1, with the token "t".
  old->Send(*old->Connect({.port = lan.host.server.Port()}), "\x0a\x05\x08\x01\x12\x01t");
  lan.Play();
  old->Poll();
  wire::Packet packet;
  ASSERT_TRUE(Decode(old->Poll()->packet, packet));
  EXPECT_EQ(packet.body.goodbye.reason, wire::Reason_WRONG_VERSION);
  EXPECT_THAT(packet.body.goodbye.message, HasSubstr("speaks version 2"));
}

// These values may change only with the protocol's version.
TEST(Protocol, TypesAndTemplateNodesHaveTheHashesOfVersionOne) {
  std::map<TypeId, std::uint64_t> shapes;
  for (const wire::TypeDigest& digest : HonestJoin().types) shapes[digest.id] = digest.shape;
  EXPECT_EQ(shapes[TypeOf<Label>().id], 5764478510193031521U);
  EXPECT_EQ(shapes[TypeOf<Order>().id], 4844809709685441744U);
  EXPECT_EQ(shapes[TypeOf<Aim>().id], 7565448196493709476U);

  Game game;
  game.Join();
  game.host.world.SpawnEntityFromTemplate("Tank", game.host.root);
  game.host.Step();
  wire::Packet packet;
  wire::Frame frame;
  ASSERT_TRUE(Decode(game.hub.boxes[1].back().packet, packet));
  ASSERT_TRUE(Decode(packet.body.frame_part.data, frame));
  std::vector<std::uint64_t> nodes;
  for (const wire::Placement& placement : frame.placements)
    nodes.push_back(placement.template_node);
  EXPECT_THAT(nodes, ElementsAre(0U, TypeIdOf("0/turret/0"), TypeIdOf("0/flag/0")));
}

TEST(Joining, AWorldOfOtherModulesIsToldWhichTypeItLacks) {
  Game game;
  World bare;
  NetworkClient client = *NetworkClient::Connect(bare, {.transport = game.hub.NewTransport()});
  client.Receive();
  game.Step();
  client.Receive();
  EXPECT_EQ(client.Ended()->reason, LeaveReason::kWrongSchema);
  EXPECT_THAT(client.Ended()->message, HasSubstr("arena.Components."));
  EXPECT_EQ(client.Id(), 0U);
}

TEST(Joining, ASilentEndIsGivenUpOn) {
  Game game({.timeout_seconds = 1e-9});
  game.hub.Dial();
  game.Step();
  game.Step();
  EXPECT_THAT(game.host.left, ElementsAre(Pair(0, LeaveReason::kTimedOut)));

  Hub hub;
  Player player({.timeout_seconds = 1e-9, .transport = hub.NewTransport()});
  player.Step();
  player.Step();
  EXPECT_EQ(player.client.Ended()->reason, LeaveReason::kTimedOut);
}

TEST(Leaving, AKickReachesBothEndsEvenFromOnJoin) {
  Game game({.on_join = [](NetworkServer& server, ClientId client) {
    if (client == 2) server.Kick(client, "banned\n");
  }});
  game.Join();
  EXPECT_EQ(game.Join().client.Ended()->message, "banned?");
  EXPECT_THAT(game.host.left, ElementsAre(Pair(2, LeaveReason::kKicked)));
  EXPECT_THAT(game.host.server.Clients(), ElementsAre(1));
  EXPECT_EQ(CodeOf(game.host.server.Kick(2)), "W0754");
  EXPECT_EQ(CodeOf(game.host.server.SetView(2, {})), "W0754");
}

TEST(Leaving, TheServerHearsWhyAClientGaveUp) {
  Game game;
  game.host.Make(game.host.root);
  game.Join({.max_entities = 1});
  game.Step();
  EXPECT_THAT(game.host.left, ElementsAre(Pair(1, LeaveReason::kLeft)));
  EXPECT_THAT(game.host.last_message, HasSubstr("max_entities"));
}

TEST(Leaving, AWorldCanJoinAgainWithoutDuplicates) {
  Game game;
  game.host.world.SpawnEntityFromTemplate("Tank", game.host.root);
  game.host.world.Add(game.host.root, Health{});
  Place place;
  place.Make(place.root, "menu");
  const std::uint64_t before = place.world.Hash();
  for (int visit = 0; visit < 2; ++visit) {
    {
      NetworkClient client =
          *NetworkClient::Connect(place.world, {.transport = game.hub.NewTransport()});
      client.Receive();
      game.Step();
      client.Receive();
      EXPECT_EQ(place.world.EntityCount(), 5U);
    }
    EXPECT_EQ(place.world.Hash(), before);
  }
}

TEST(Leaving, ASlowClientIsDroppedButOneLargeFrameIsNotSlowness) {
  Game game({.max_backlog_bytes = 2000});
  const Entity entity = game.host.Make(game.host.root);
  game.host.world.Add(entity, Label{std::string(200'000, 'x')});
  Player& quick = game.Join();
  Player slow({.transport = game.hub.NewTransport()});
  slow.Step();
  for (int frame = 0; frame < 100; ++frame) {
    game.host.world.Events().RegisterNetworkEventWithEntity(
        entity, Order{.text = std::string(100, 'x')}, ON_ENTITY, {.locally = false});
    if (frame == 0) game.host.world.Add(game.host.root, Label{std::string(200'000, 'x')});
    game.Step();
    EXPECT_TRUE(frame > 10 || game.host.left.empty());
  }
  EXPECT_THAT(game.host.left, ElementsAre(Pair(2, LeaveReason::kTooSlow)));
  EXPECT_LT(game.hub.boxes[2].size(), 30U);
  EXPECT_EQ(Describe(quick), Describe(game.host));
  slow.Step();
  EXPECT_EQ(slow.client.Ended()->reason, LeaveReason::kTooSlow);
}

TEST(Misuse, IsRefusedWithACode) {
  Game game({.on_join = [](NetworkServer& server, ClientId /*client*/) { server.Receive(); }});
  game.Join();
  EXPECT_THAT(game.host.Reported(), ElementsAre("W0753"));
  EXPECT_EQ(CodeOf(NetworkServer::Listen(game.host.world)), "W0752");
  EXPECT_EQ(CodeOf(NetworkClient::Connect(game.host.world, {})), "W0752");
  World world;
  EXPECT_EQ(CodeOf(NetworkServer::Listen(world, {.max_clients = 0})), "W0751");
  EXPECT_EQ(CodeOf(NetworkServer::Listen(world, {.max_packet_bytes = 1 << 21})), "W0751");
  EXPECT_EQ(CodeOf(NetworkServer::Listen(world, {.max_events_per_second = 0})), "W0751");
  EXPECT_EQ(CodeOf(NetworkServer::Listen(world, {.input_buffer_ticks = 31})), "W0751");
  EXPECT_EQ(CodeOf(game.host.server.SetFocus(1, game.host.root, -1)), "W0751");
  EXPECT_EQ(CodeOf(NetworkClient::Connect(world, {.interpolation_seconds = -1})), "W0751");
  EXPECT_EQ(CodeOf(NetworkClient::Connect(world, {.snap_distance = -1})), "W0751");
  EXPECT_EQ(CodeOf(NetworkClient::Connect(world, {.timeout_seconds = 0})), "W0751");
}

/// Client 1 owns a bus and its seat. In the seat is a rider of client 2, with a hat of client 1.
class ClientEvents : public testing::Test, public Game {
 public:
  ClientEvents() : Game({.max_packet_bytes = 2000, .max_events_per_second = 20}) {
    host.world.Add(bus, NetworkOwner{1});
    host.world.Add(rider, NetworkOwner{2});
    host.world.Add(host.Make(rider, "hat"), NetworkOwner{1});
    Step();
  }

  Entity Replica(Entity entity) const { return player.client.EntityOf(host.server.IdOf(entity)); }
  template <class E>
  std::vector<std::string> Send(Entity entity, const E& event, std::uint32_t targets = ON_ENTITY) {
    player.world.Events().RegisterNetworkEventWithEntity(entity, event, targets,
                                                         {.locally = false});
    player.Step();
    Step();
    return Said();
  }

  Player& player = Join();
  Entity town = host.Make(host.root, "town");
  Entity bus = host.Make(town, "bus");
  Entity seat = host.Make(bus, "seat");
  Entity rider = host.Make(seat, "rider");
};

TEST_F(ClientEvents, ReachOnlyWhatTheClientOwnsAndNameTheSender) {
  EXPECT_THAT(
      Send(Replica(seat), Order{1, Replica(town)}, ON_ENTITY | ON_PARENTS | ON_CHILDREN),
      ElementsAre("0 order 1 at seat from 1 about town", "0 order 1 at bus from 1 about town",
                  "0 order 1 at hat from 1 about town"));
  EXPECT_EQ(host.world.Get<NetworkSession>(host.root)->sender, 0U);

  player.world.Events().RegisterNetworkEvent(Order{2});
  player.Step();
  EXPECT_EQ(Said().size(), 5U) << "it fires locally too";
  Step();
  EXPECT_THAT(Said(), ElementsAre("0 order 2 at bus from 1", "0 order 2 at seat from 1",
                                  "0 order 2 at hat from 1"));

  EXPECT_THAT(Send(Replica(rider), Order{3}, ON_PARENTS), IsEmpty());
  EXPECT_THAT(Send(Replica(town), Order{3}, ON_CHILDREN), IsEmpty());
  EXPECT_THAT(host.Reported(), ElementsAre("W0756"));
  EXPECT_THAT(host.left, IsEmpty());
}

TEST_F(ClientEvents, ThatAreLateForAnEntityHarmNothing) {
  const Entity hidden = host.Make(host.root, "hidden");
  Step();
  const Order order = {1, Replica(hidden)};
  const Entity old_seat = Replica(seat);
  host.server.SetView(1, {town});
  host.world.Destroy(seat);
  host.Step();
  player.world.Events().RegisterNetworkEventWithEntity(old_seat, order, ON_ENTITY, {false});
  player.world.Events().RegisterNetworkEventWithEntity(Replica(bus), order, ON_ENTITY, {false});
  player.world.Update(0);
  player.client.Send();
  Step();
  EXPECT_THAT(Said(), ElementsAre("0 order 1 at bus from 1"));
  EXPECT_THAT(host.left, IsEmpty());
  EXPECT_THAT(host.codes, IsEmpty());
}

TEST_F(ClientEvents, ThatTheServerWouldRefuseAreNotSent) {
  EXPECT_THAT(Send(Replica(bus), Note{1}), IsEmpty());
  EXPECT_THAT(Send(Replica(bus), Order{-1}), IsEmpty());
  EXPECT_THAT(Send(Replica(bus), Order{1, {}, std::string(2000, 'x')}), IsEmpty());
  EXPECT_THAT(Send(player.Make(player.root), Order{1}), IsEmpty());
  EXPECT_THAT(player.Reported(), ElementsAre("W0755", "W0755", "W0755", "W0755"));
  EXPECT_FALSE(player.client.Ended());
}

TEST_F(ClientEvents, ThatBreakTheRulesDropTheirSenderAlone) {
  const std::string hello = PacketOf(HonestJoin());
  const auto join = [&] {
    const Transport::Peer peer = hub.Dial();
    hub.ToServer(peer, hello);
    Step();
    return peer;
  };
  const Transport::Peer first = join();
  const std::uint32_t order = TypeNumber(hub, first, TypeOf<Order>());
  const std::string fine = PacketOf(wire::Event{0, order});
  const std::uint32_t keys = TypeNumber(hub, first, TypeOf<Keys>());
  const auto input = [](const wire::Event& component, std::uint32_t repeats = 0) {
    return PacketOf(wire::Report{.last_input = 1000, .inputs = {{{component}, repeats}}});
  };
  ValuePatch removal;
  removal.Remove({});
  const std::pair<std::vector<std::string>, LeaveReason> cases[] = {
      {{""}, LeaveReason::kMalformed},
      {{fine.substr(0, 3)}, LeaveReason::kMalformed},
      {{hello}, LeaveReason::kMalformed},
      {{FramePacket("")}, LeaveReason::kMalformed},
      {{PacketOf(wire::Event{0, 9999})}, LeaveReason::kMalformed},
      {{PacketOf(wire::Event{1, order, "", 8})}, LeaveReason::kMalformed},
      {{PacketOf(wire::Event{0, order, Encode(Order{-1})})}, LeaveReason::kMalformed},
      {{PacketOf(wire::Event{0, order, Encode(Order{1, {}, "\xff"})})}, LeaveReason::kMalformed},
      {{PacketOf(wire::Event{0, order, removal.bytes})}, LeaveReason::kMalformed},
      {{PacketOf(wire::Event{0, TypeNumber(hub, first, TypeOf<Note>())})}, LeaveReason::kForbidden},
      {{PacketOf(wire::Event{0, 0})}, LeaveReason::kForbidden},
      {{input({1, keys, Encode(Keys{1.5F})})}, LeaveReason::kMalformed},
      {{input({1, keys, Encode(Keys{NAN})})}, LeaveReason::kMalformed},
      {{input({1, keys}, 64)}, LeaveReason::kMalformed},
      {{input({1, 9999})}, LeaveReason::kMalformed},
      {{input({1, TypeNumber(hub, first, TypeOf<Health>())})}, LeaveReason::kForbidden},
      {{PacketOf(wire::Report{.newest = 1000})}, LeaveReason::kMalformed},
      {{PacketOf(wire::Report{.frame = 1000})}, LeaveReason::kMalformed},
      {{std::string(2001, 'x')}, LeaveReason::kOversized},
      {std::vector(2000, fine), LeaveReason::kTooFrequent}};
  for (const auto& [packets, reason] : cases) {
    const Transport::Peer peer = join();
    for (const std::string& packet : packets) hub.ToServer(peer, packet);
    Step();
    EXPECT_THAT(std::exchange(host.left, {}), ElementsAre(Pair(host.joined.back(), reason)));
    EXPECT_EQ(hub.boxes[peer].back().code, static_cast<std::uint32_t>(reason));
  }
  EXPECT_THAT(Send(Replica(bus), Order{1}), ElementsAre("0 order 1 at bus from 1"));
}

TEST(MalformedServer, EndsTheConnectionWithNothingApplied) {
  const std::string health = ForgedState(0, Health{1});
  const wire::Frame faults[] = {
      {.placements = {{1, 2, 1}}},
      {.placements = {{0, 2, 1}}},
      {.placements = {{6, 7, 1}}},
      {.placements = {{2, 3, 1}}},
      {.placements = {{6, 7, 1}, {7, 6, 1}}},
      {.placements = {{6, 1, 1}, {6, 1, 2}}},
      {.placements = {{6, 3, 1}}, .removals = {{3}}},
      {.placements = {{3, 1, 1}}, .removals = {{3}}},
      {.changes = {{6, health}}},
      {.changes = {{3, ForgedState(7, Health{})}}},
      {.changes = {{3, ForgedState(99, Health{})}}},
      {.changes = {{3, health}, {3, health}}},
      {.changes = {{3, health.substr(0, 1)}}},
      {.changes = {{3, ForgedState(0, Health{1}, Health{2})}}},
      {.changes = {{3, ForgedState(6, Label{std::string(99, 'x'), {7}})}}},
      {.events = {{6, 7, "", 1}}},
      {.events = {{0, 0}}},
      {.events = {{0, 7, "\x0d"}}},
      {.removals = {{1}}},
      {.removals = {{2}}},
      {.removals = {{6}}}};
  const std::string good =
      Encode(wire::Frame{.placements = {{5, 1, 1}},
                         .changes = {{5, ForgedState(5, Probe{})}, {2, health}},
                         .events = {{0, 7}},
                         .removals = {{4}}});
  const auto outcome = [](const std::string& packet) {
    ForgedServer forged;
    const std::uint64_t before = forged.player.world.Hash();
    forged.hub.ToClient(1, packet);
    forged.player.client.Receive();
    const std::optional<Departure>& ended = forged.player.client.Ended();
    const bool unchanged = forged.player.world.Hash() == before && Said().empty();
    return std::pair(ended && ended->reason == LeaveReason::kMalformed, unchanged);
  };
  EXPECT_THAT(outcome(FramePacket(good)), Pair(false, false));
  for (const wire::Frame& fault : faults) {
    EXPECT_THAT(outcome(FramePacket(good + Encode(fault))), Pair(true, true)) << &fault - faults;
  }
  EXPECT_THAT(outcome(FramePacket(good + "\x0a\x05")), Pair(true, true));
  EXPECT_THAT(outcome(PacketOf(wire::Welcome{1})), Pair(true, true));

  // 0x02 is the gap before entity 2, and says that its state need not wait.
  const auto values = [](const std::string& state, std::uint32_t count) {
    std::string bits = {0x02};
    for (const char byte : state) {
      bits.back() = static_cast<char>(bits.back() | byte << 4);
      bits += static_cast<char>(static_cast<unsigned char>(byte) >> 4);
    }
    return PacketOf(wire::Values{1, {2}, bits, count});
  };
  EXPECT_THAT(outcome(values(health, 1)), Pair(false, false));
  EXPECT_THAT(outcome(values(health, 2)), Pair(true, true));
  EXPECT_THAT(outcome(values(ForgedState(5, Probe{1}, Probe{2}), 1)), Pair(true, true));
  EXPECT_THAT(outcome(PacketOf(wire::Values{1, {2, 0, NAN}})), Pair(true, true));
}

TEST(MalformedServer, CannotPassTheClientsLimits) {
  ForgedServer endless({.max_frame_bytes = 1000});
  for (int i = 0; i < 11; ++i) endless.hub.ToClient(1, FramePacket(std::string(100, 'x'), true));
  endless.player.Step();
  EXPECT_EQ(endless.player.client.Ended()->reason, LeaveReason::kOversized);

  ForgedServer crowded({.max_entities = 4});
  EXPECT_FALSE(crowded.player.client.Ended());
  crowded.hub.ToClient(1, FramePacket(Encode(wire::Frame{.placements = {{5, 1, 1}}})));
  crowded.player.Step();
  EXPECT_EQ(crowded.player.client.Ended()->reason, LeaveReason::kOversized);
  EXPECT_EQ(crowded.player.world.EntityCount(), 4U);
}

TEST(FuzzCorpus, PacketsReplayCleanly) { test::Replay("packet", test::FuzzPacket, 9); }

}  // namespace
}  // namespace arena
