#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "net/arena.h"
#include "net/hub.h"
#include "warren/net.h"

namespace arena {

/// A world that collects the codes of its diagnostics.
struct Place {
  explicit Place(Executor* executor = nullptr);

  /// A new last child, with a name unless that is empty.
  Entity Make(Entity parent, const std::string& name = {});
  std::vector<std::string> Reported() { return std::exchange(codes, {}); }

  std::vector<std::string> codes;
  std::string last_diagnostic;
  World world;
  Entity root = world.Root();
};

struct Player : Place {
  explicit Player(NetworkClientOptions options);
  /// One turn of the game's loop.
  void Step(float dt = 0.25F);

  NetworkClient client;
};

struct Host : Place {
  explicit Host(NetworkServerOptions options = {}, Executor* executor = nullptr);
  void Step(float dt = 0.25F);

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

inline constexpr float kTick = 1.0F / 60;

/// A server and its clients on simulated links, at 60 ticks a second of a virtual clock.
struct Lan {
  explicit Lan(NetworkServerOptions options = {});
  /// Adds a client, and plays until it has joined or been refused.
  Player& Join(const LinkConditions& conditions = {}, NetworkClientOptions options = {});
  void Play(int ticks = 1);
  Entity Replica(Entity entity, std::size_t player = 0) const {
    return players[player].client.EntityOf(host.server.IdOf(entity));
  }

  MemoryNetwork network;
  Host host;
  World& world = host.world;
  std::deque<Player> players;
  std::vector<SimulatedLink*> links;
};

/// The tree and the replicated components, as text. With `view`, only what a client that was given
/// it should have.
std::string Describe(const Host& host, const std::optional<std::vector<Entity>>& view = {});
std::string Describe(const Player& player);

/// Every entity, parents first.
std::vector<Entity> AllEntities(const World& world);
/// Makes one random change of any kind that replication must follow.
void Churn(World& world, std::mt19937& random);

}  // namespace arena
