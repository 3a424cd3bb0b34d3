// Keys, sealed packets, and who gets which entities back.

#include <gmock/gmock.h>

#include "net/forgery.h"
#ifdef WARREN_HAS_SAVE
#include "warren/save.h"
#endif

namespace arena {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::Pair;

/// A client's transport that records all traffic, and lets a test meddle with what it sends.
class Wiretap final : public Transport {
 public:
  explicit Wiretap(std::unique_ptr<Transport> inner) : inner_(std::move(inner)) {}

  Result<std::uint16_t> Listen(const NetworkAddress& address, std::size_t peers) override {
    return inner_->Listen(address, peers);
  }
  Result<Peer> Connect(const NetworkAddress& address) override { return inner_->Connect(address); }
  std::optional<Event> Poll() override {
    const std::optional<Event> event = inner_->Poll();
    if (event) heard += event->packet;
    return event;
  }
  void Send(Peer peer, std::string_view packet) override {
    heard += packet;
    for (const std::string& each : meddle(std::string(packet))) inner_->Send(peer, each);
  }
  void Flush() override {}
  std::size_t Backlog(Peer peer) const override { return inner_->Backlog(peer); }
  void Close(Peer peer, std::uint32_t code) override { inner_->Close(peer, code); }
  double Now() const override { return inner_->Now(); }

  std::string heard;
  std::function<std::vector<std::string>(const std::string&)> meddle =
      [](const std::string& packet) { return std::vector{packet}; };

 private:
  std::unique_ptr<Transport> inner_;
};

class Tapped : public testing::Test, public Lan {
 public:
  Tapped() : Lan({.join_token = "open sesame"}) {
    world.Add(host.Make(host.root, "treasure"), NetworkOwner{1});
    auto transport = std::make_unique<Wiretap>(network.NewTransport());
    tap = transport.get();
    Join({}, {.join_token = "open sesame", .transport = std::move(transport)});
  }
  std::vector<std::string> Tell(int number) {
    players[0].world.Events().RegisterNetworkEvent(Order{number, {}, "whisper"}, {false});
    Play(3);
    return Said();
  }

  Wiretap* tap;
};

TEST_F(Tapped, NeitherTheTokenNorTheGameCrossesInTheClear) {
  EXPECT_THAT(Tell(1), ElementsAre("0 order 1 at treasure from 1"));
  EXPECT_GT(tap->heard.size(), 500U);
  for (const char* secret : {"sesame", "treasure", "whisper"})
    EXPECT_THAT(tap->heard, Not(HasSubstr(secret)));
}

TEST_F(Tapped, AReplayedAlteredOrForgedPacketIsDropped) {
  tap->meddle = [earlier = std::vector<std::string>()](const std::string& packet) mutable {
    std::vector<std::string> packets = {
        "", std::string(100'000, '\1'),
        Encode(wire::Packet{{.goodbye = {}}, wire::Packet_goodbye_tag})};
    for (std::size_t i = 0; i < packet.size(); ++i) {
      packets.emplace_back(packet)[i] ^= 3;
      packets.push_back(packet.substr(0, i));
    }
    earlier.push_back(packet);
    packets.insert(packets.end(), earlier.begin(), earlier.end());
    return packets;
  };
  for (int i = 0; i < 3; ++i)
    EXPECT_THAT(Tell(i), ElementsAre("0 order " + std::to_string(i) + " at treasure from 1"));
  EXPECT_THAT(host.left, IsEmpty());
}

TEST_F(Tapped, NothingIsTakenAfterAReliablePacketThatWasSpoilt) {
  const auto honest = std::exchange(
      tap->meddle, [](const std::string& packet) { return std::vector{packet + '!'}; });
  EXPECT_THAT(Tell(1), IsEmpty());
  tap->meddle = honest;
  EXPECT_THAT(Tell(2), IsEmpty());
  EXPECT_THAT(host.left, ElementsAre(Pair(1, LeaveReason::kMalformed)));
}

TEST(NetworkKeys, AClientThatPinsAKeyJoinsNoOtherServer) {
  const NetworkKey key;
  Lan lan({.key = *NetworkKey::FromSecret(key.Secret() + "\n")});
  EXPECT_EQ(lan.Join({}, {.server_key = key.Public()}).client.Id(), 1U);
  const Player& wary = lan.Join({}, {.server_key = NetworkKey().Public()});
  EXPECT_EQ(wary.client.Ended()->reason, LeaveReason::kWrongKey);
  EXPECT_THAT(wary.client.Ended()->message, HasSubstr(key.Public()));

  World world;
  EXPECT_THAT(NetworkClient::Connect(world, {.server_key = "abc"}).ToString(), HasSubstr("W0759"));
  EXPECT_THAT(NetworkKey::FromSecret(std::string(64, 'x')).ToString(), HasSubstr("W0759"));
}

// The first test vector of RFC 8032.
TEST(NetworkKeys, AreThoseOfEd25519) {
  EXPECT_EQ(
      NetworkKey::FromSecret("9d61b19deffd5a60ba844af492ec2cc44449c5697b326919703bac031cae7f60")
          ->Public(),
      "d75a980182b10ab7d54bfed3c964073a0ee172f3daa62325af021a68f707511a");
}

TEST(NetworkKeys, AClientMustProveItsOwnForThisConnection) {
  Lan lan;
  const std::string join = PacketOf(HonestJoin());
  const auto attempt = [&](BareClient& client, const std::string& proof) {
    client.SendSealed(proof);
    client.SendSealed(join);
    lan.Play();
  };
  BareClient honest(lan);
  BareClient impostor(lan);
  BareClient parrot(lan);
  attempt(honest, honest.Proof());
  attempt(impostor, impostor.Proof(lan.host.server.PlayerOf(1)));
  attempt(parrot, honest.Proof());
  EXPECT_THAT(lan.host.joined, ElementsAre(1));
  EXPECT_THAT(lan.host.left,
              ElementsAre(Pair(0, LeaveReason::kWrongKey), Pair(0, LeaveReason::kWrongKey)));
}

/// The names of the entities that the player's orders reach.
std::string Reach(Lan& lan, Player& player) {
  player.world.Events().RegisterNetworkEvent(Order{}, {false});
  lan.Play(3);
  std::string names;
  for (const std::string& line : Said())
    names += line.substr(std::string("0 order 0 at ").size(), 1);
  return names;
}

TEST(Identity, APlayerWhoComesBackTakesOverFromTheirOldConnection) {
  const NetworkKey key;
  Lan lan({.max_clients = 2});
  const Player& first = lan.Join({}, {.key = key});
  Player& other = lan.Join();
  const Entity kept = lan.host.Make(lan.host.root, "k");
  const Entity given = lan.host.Make(lan.host.root, "g");
  for (const Entity entity : {kept, given}) lan.world.Add(entity, NetworkOwner{1});
  lan.Play();
  EXPECT_EQ(lan.world.Get<NetworkOwner>(given)->player, key.Public());
  lan.world.Modify<NetworkOwner>(given)->client = 2;

  Player& again = lan.Join({}, {.key = key});
  EXPECT_EQ(first.client.Ended()->reason, LeaveReason::kKicked);
  EXPECT_EQ(lan.host.server.PlayerOf(3), key.Public());
  EXPECT_THAT(lan.host.server.EntitiesOf(3), ElementsAre(kept));
  EXPECT_EQ(Reach(lan, again), "k");
  EXPECT_EQ(Reach(lan, other), "g");
}

#ifdef WARREN_HAS_SAVE
TEST(Identity, AfterARestartOnlyTheSamePlayerGetsTheSavedEntities) {
  const NetworkKey key;
  std::string save;
  {
    Lan before;
    before.Join({}, {.key = key});
    before.world.Add(before.host.Make(before.host.root, "t"), NetworkOwner{1});
    before.Play();
    save = *SaveToMemory(before.world);
  }
  for (const bool stranger_first : {true, false}) {
    Lan lan;
    if (stranger_first) lan.Join();
    ASSERT_TRUE(LoadFromMemory(lan.world, save));
    Player& stranger = stranger_first ? lan.players[0] : lan.Join();
    EXPECT_EQ(Reach(lan, stranger), "");
    const Entity tank = lan.world.Find(lan.host.root, "t");
    EXPECT_THAT(lan.world.Get<NetworkOwner>(tank)->client,
                Not(testing::AnyOf(0U, stranger.client.Id())));
    Player& owner = lan.Join({}, {.key = key});
    EXPECT_EQ(Reach(lan, owner), "t");
    EXPECT_EQ(owner.world.Get<NetworkOwner>(lan.Replica(tank, 1))->client, owner.client.Id());
  }
}
#endif

}  // namespace
}  // namespace arena
