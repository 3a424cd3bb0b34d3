#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "net/arena.h"
#include "warren/formats/net.warren.h"
#include "warren/net.h"

namespace arena {

namespace wire = warren::formats::net;

/// A network in memory, on which a packet arrives at once and a test can play either end.
class Hub {
 public:
  struct Mail {
    Transport::Event::Kind kind;
    Transport::Peer peer;
    std::string packet = {};
    std::uint32_t code = 0;
  };

  std::unique_ptr<Transport> NewTransport();
  /// A connection with no client behind it.
  Transport::Peer Dial();
  void ToServer(Transport::Peer from, std::string packet);
  void ToClient(Transport::Peer to, std::string packet);

  /// What waits for each client. The server's is at 0.
  std::map<Transport::Peer, std::deque<Mail>> boxes;
  /// Every packet that the server has sent, joined.
  std::string sent;
  Transport::Peer last_peer = 0;
};

/// A world that collects the codes of its diagnostics.
struct Place {
  explicit Place(Executor* executor = nullptr);

  /// A new last child, with a name unless that is empty.
  Entity Make(Entity parent, const std::string& name = {});
  std::vector<std::string> Reported() { return std::exchange(codes, {}); }

  std::vector<std::string> codes;
  World world;
  Entity root = world.Root();
};

struct Player : Place {
  explicit Player(NetworkClientOptions options);
  /// One turn of the game's loop.
  void Step();

  NetworkClient client;
};

struct Host : Place {
  explicit Host(NetworkServerOptions options = {}, Executor* executor = nullptr);
  void Step();

  std::vector<ClientId> joined;
  /// A refusal has the client 0.
  std::vector<std::pair<ClientId, LeaveReason>> left;
  std::string last_message;
  NetworkServer server;
};

/// A server and its clients on a hub.
struct Game {
  explicit Game(NetworkServerOptions options = {}, Executor* executor = nullptr);
  /// Adds a client, and steps until it has joined or been refused.
  Player& Join(NetworkClientOptions options = {});
  /// Steps the server, and then each client.
  void Step();

  Hub hub;
  Host host;
  std::deque<Player> players;
};

/// The tree and the replicated components, as text. With `view`, only what a client that was given
/// it should have.
std::string Describe(const Host& host, const std::optional<std::vector<Entity>>& view = {});
std::string Describe(const Player& player);

/// Every entity, parents first.
std::vector<Entity> AllEntities(const World& world);
/// Makes one random change of any kind that replication must follow.
void Churn(World& world, std::mt19937& random);

std::string PacketOf(const wire::Event& event);
std::string PacketOf(const wire::Hello& hello);
std::string PacketOf(const wire::Welcome& welcome);
std::string FramePacket(std::string frame, bool more = false);
/// The greeting of a client of this module.
wire::Hello HonestHello();
/// A type's number in the welcome that the hub's server has sent to `peer`.
std::uint32_t TypeNumber(const Hub& hub, Transport::Peer peer, const TypeInfo& type);

/// The types that a `ForgedServer` lists, in order.
const std::vector<const TypeInfo*>& ForgedTypes();

/// A client that has joined a server which the test plays. It has entity 2, with 3 and 4 under it.
struct ForgedServer {
  explicit ForgedServer(NetworkClientOptions options = {});

  Hub hub;
  Player player;
};

}  // namespace arena

namespace warren::test {
/// Gives packets to a server or a client. True when it takes them all.
bool FuzzPacket(std::string_view input);
}  // namespace warren::test
