// The first byte of an input chooses who receives the rest, which is packets that each follow a
// byte that gives their length.

#include <algorithm>
#include <cmath>

#include "fuzz/require.h"
#include "net/forgery.h"

namespace arena {
namespace {

using test::Require;

std::vector<std::string> Split(std::string_view input) {
  std::vector<std::string> packets;
  while (!input.empty()) {
    packets.emplace_back(input.substr(1, static_cast<unsigned char>(input[0])));
    input.remove_prefix(1 + packets.back().size());
  }
  return packets;
}

bool FeedClient(Hub& hub, Player& player, const std::vector<std::string>& packets, bool frames) {
  // A good frame may release bad values that were waiting for it.
  bool values_may_wait = false;
  for (const std::string& packet : packets) {
    const std::uint64_t before = player.world.Hash();
    wire::Packet decoded;
    const bool is_values =
        !frames && Decode(packet, decoded) && decoded.which_body == wire::Packet_values_tag;
    hub.ToClient(1, frames ? FramePacket(packet) : packet);
    player.client.Receive();
    if (player.client.Ended()) {
      Require((values_may_wait && !is_values) || (player.world.Hash() == before && Said().empty()),
              "a bad packet changes nothing");
      return false;
    }
    values_may_wait = values_may_wait || is_values;
    player.Step();
    Said();
    const std::vector<Entity> all = AllEntities(player.world);
    Require(all.size() == player.world.EntityCount(), "every entity hangs from the root");
    for (std::size_t i = 1; i < all.size(); ++i) {
      Require(player.client.EntityOf(player.client.IdOf(all[i])) == all[i], "each has its own id");
    }
  }
  return true;
}

bool FeedServer(const std::vector<std::string>& packets, bool joined) {
  static const std::string kHello = PacketOf(HonestJoin());
  Game game;
  const Entity others = game.host.Make(game.host.root, "honest");
  game.host.world.Add(others, NetworkOwner{1});
  const Entity own = game.host.Make(game.host.root, "own");
  game.host.world.Add(own, NetworkOwner{2});
  game.host.Make(own, "own child");
  for (const Entity entity : {others, own}) game.host.world.Add<Keys>(entity);
  const Player& honest = game.Join();
  const Transport::Peer peer = game.hub.Dial();
  if (joined) game.hub.ToServer(peer, kHello);
  game.Step();

  for (const std::string& bytes : packets) {
    // The corpus numbers types as `ForgedTypes` does, which no new built-in type disturbs.
    wire::Packet packet;
    bool renumbered = false;
    const auto renumber = [&](wire::Event& event) {
      if (!event.has_type || event.type >= ForgedTypes().size()) return;
      event.type = TypeNumber(game.hub, peer, *ForgedTypes()[event.type]);
      renumbered = true;
    };
    if (joined && Decode(bytes, packet)) {
      renumber(packet.body.event);
      for (wire::TickInput& tick : packet.body.report.inputs)
        std::ranges::for_each(tick.components, renumber);
    }
    game.hub.ToServer(peer, renumbered ? Encode(packet) : bytes);
  }
  game.host.world.Add(own, Health{1});
  game.Step();
  Require(Equal(*game.host.world.Get<Keys>(others), Keys{}) &&
              std::abs(game.host.world.Get<Keys>(own)->push) <= 1,
          "an input is in range, and for what the client owns");
  for (const std::string& line : Said()) {
    Require(line.starts_with("0 order ") && line.find(" at own") != std::string::npos,
            "a client sends only from_client events, to what it owns");
  }
  Require(!honest.client.Ended() && Describe(honest) == Describe(game.host), "no other is harmed");
  return game.host.left.empty();
}

/// Only the holder of a key can get through a handshake, so the best that these do is to keep it
/// going.
bool ShakeWithServer(const std::vector<std::string>& packets, bool sealed) {
  Lan lan;
  const Player& honest = lan.Join();
  std::optional<BareClient> bare;
  const std::unique_ptr<Transport> raw = lan.network.NewTransport();
  const Transport::Peer peer = *raw->Connect({.port = lan.host.server.Port()});
  if (sealed) bare.emplace(lan);
  for (const std::string& packet : packets)
    sealed ? bare->SendSealed(packet) : raw->Send(peer, packet);
  lan.Play(2);
  Require(lan.host.joined.size() == 1 && !honest.client.Ended(), "no one joins without a proof");
  return lan.host.left.empty();
}

bool ShakeWithClient(const std::vector<std::string>& packets) {
  MemoryNetwork network;
  const std::unique_ptr<Transport> raw = network.NewTransport();
  Player player({.address = {.port = *raw->Listen({}, 1)},
                 .join_token = "the token",
                 .transport = network.NewTransport()});
  const Transport::Peer peer = raw->Poll()->peer;
  for (const std::string& packet : packets) raw->Send(peer, packet);
  player.Step();
  while (const std::optional<Transport::Event> event = raw->Poll()) {
    Require(event->packet.find("the token") == std::string_view::npos,
            "the token is never in the clear");
  }
  Require(player.client.Id() == 0, "no one is joined without a proof");
  return !player.client.Ended();
}

}  // namespace
}  // namespace arena

bool warren::test::FuzzPacket(std::string_view input) {
  if (input.empty()) return false;
  const std::vector<std::string> packets = arena::Split(input.substr(1));
  const int receiver = input[0] & 7;
  if (receiver == 7) return arena::ShakeWithClient(packets);
  if (receiver >= 5) return arena::ShakeWithServer(packets, receiver == 6);
  if (receiver == 2 || receiver == 3) return arena::FeedServer(packets, receiver == 2);
  if (receiver != 1) {
    arena::ForgedServer forged;
    return arena::FeedClient(forged.hub, forged.player, packets, receiver == 0);
  }
  arena::Hub hub;
  arena::Player player({.transport = hub.NewTransport()});
  arena::Said();
  return arena::FeedClient(hub, player, packets, false);
}
