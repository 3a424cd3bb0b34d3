// The first byte of an input chooses who receives the rest, which is packets that each follow a
// byte that gives their length.

#include <algorithm>

#include "fuzz/require.h"
#include "net/harness.h"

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
  for (const std::string& packet : packets) {
    const std::uint64_t before = player.world.Hash();
    hub.ToClient(1, frames ? FramePacket(packet) : packet);
    player.client.Receive();
    if (player.client.Ended()) {
      Require(player.world.Hash() == before && Said().empty(), "a bad packet changes nothing");
      return false;
    }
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
  static const std::string kHello = PacketOf(HonestHello());
  Game game;
  game.host.world.Add(game.host.Make(game.host.root, "honest"), NetworkOwner{1});
  const Entity own = game.host.Make(game.host.root, "own");
  game.host.world.Add(own, NetworkOwner{2});
  game.host.Make(own, "own child");
  const Player& honest = game.Join();
  const Transport::Peer peer = game.hub.Dial();
  if (joined) game.hub.ToServer(peer, kHello);
  game.Step();

  for (const std::string& bytes : packets) {
    // The corpus numbers types as `ForgedTypes` does, which no new built-in type disturbs.
    wire::Packet packet;
    wire::Event& event = packet.body.event;
    const bool renumber =
        joined && Decode(bytes, packet) && event.has_type && event.type < ForgedTypes().size();
    if (renumber) event.type = TypeNumber(game.hub, peer, *ForgedTypes()[event.type]);
    game.hub.ToServer(peer, renumber ? Encode(packet) : bytes);
  }
  game.host.world.Add(own, Health{1});
  game.Step();
  for (const std::string& line : Said()) {
    Require(line.starts_with("0 order ") && line.find(" at own") != std::string::npos,
            "a client sends only from_client events, to what it owns");
  }
  Require(!honest.client.Ended() && Describe(honest) == Describe(game.host), "no other is harmed");
  return game.host.left.empty();
}

}  // namespace
}  // namespace arena

bool warren::test::FuzzPacket(std::string_view input) {
  if (input.empty()) return false;
  const std::vector<std::string> packets = arena::Split(input.substr(1));
  const int receiver = input[0] & 3;
  if (receiver >= 2) return arena::FeedServer(packets, receiver == 2);
  if (receiver == 0) {
    arena::ForgedServer forged;
    return arena::FeedClient(forged.hub, forged.player, packets, true);
  }
  arena::Hub hub;
  arena::Player player({.transport = hub.NewTransport()});
  arena::Said();
  return arena::FeedClient(hub, player, packets, false);
}
