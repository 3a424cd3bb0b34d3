#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "warren/departure.h"
#include "warren/entity.h"
#include "warren/network_id.h"
#include "warren/network_key.h"
#include "warren/result.h"
#include "warren/transport.h"

namespace warren {

class NetworkServer;
class World;

struct NetworkServerOptions {
  NetworkAddress address = NetworkAddress();
  /// What a client must give to join. When it is empty, any may.
  std::string join_token = {};

  /// Called inside `Receive`, where they may change the world and call the server.
  std::function<void(NetworkServer&, ClientId)> on_join = {};
  std::function<void(NetworkServer&, ClientId, const Departure&)> on_leave = {};
  /// For a connection that ended before it joined.
  std::function<void(const Departure&)> on_refuse = {};

  /// At most 2,000.
  std::size_t max_clients = 32;
  /// For a client's packet, which holds its greeting, one event or its inputs. At most 1 MiB.
  std::size_t max_packet_bytes = std::size_t{64} << 10U;
  /// For each client. A second's worth may come at once.
  double max_events_per_second = 1000;
  /// What may wait for one client, besides its largest frame.
  std::size_t max_backlog_bytes = std::size_t{16} << 20U;
  double timeout_seconds = 10;
  /// ENet when null.
  std::unique_ptr<Transport> transport = {};

  /// What clients may pin. Give the same one at each start for that.
  NetworkKey key = NetworkKey();
  /// How many of a client's inputs wait their turn, to ride out jitter and loss. At most 30.
  std::size_t input_buffer_ticks = 2;
  /// Whether someone plays in this world too, so that it runs `RUNS_ON(kClient)` systems.
  bool has_player = false;
};

/// Replicates a world to clients, and exchanges network events with them. Make, call and destroy it
/// where structural calls are allowed. The world must outlive it.
class NetworkServer {
 public:
  static Result<NetworkServer> Listen(World& world, NetworkServerOptions options = {});

  NetworkServer(NetworkServer&& other) noexcept;
  NetworkServer& operator=(NetworkServer&& other) noexcept;
  /// Tells the clients that it has stopped, without calling `on_leave`.
  ~NetworkServer();

  /// Handles joins and leaves, and delivers the clients' events. Call it before `World::Update`.
  void Receive();
  /// Sends what has changed since the last call, and the network events. Call it after `Update`.
  void Send();

  /// From the next `Send`, the client sees these entities with their descendants and ancestors, and
  /// no others. It starts with the root. Those that no longer exist are ignored.
  Status SetView(ClientId client, std::vector<Entity> subtrees);
  /// From the next `Send`, hides from the client the entities with a `NetworkInterest` that are
  /// well over `radius` from `focus`, with their descendants. A null `focus` ends that.
  Status SetFocus(ClientId client, Entity focus, float radius);
  /// `on_leave` follows in `Receive`.
  Status Kick(ClientId client, std::string_view message = {});

  std::uint16_t Port() const;
  /// In the order in which they joined.
  std::vector<ClientId> Clients() const;
  /// The public key that the client has proved, which is its lasting identity. It is also there for
  /// a client that has left, and is empty for a number that no one has had.
  std::string PlayerOf(ClientId client) const;
  /// The entities whose own `NetworkOwner` names the client. In `on_join`, those that it has had
  /// back.
  std::vector<Entity> EntitiesOf(ClientId client) const;
  /// How many updates the world has begun since `Listen`.
  std::uint64_t Tick() const;
  /// An entity has an id from the first `Send` after it was created.
  NetworkId IdOf(Entity entity) const;
  /// Null when the entity no longer exists.
  Entity EntityOf(NetworkId id) const;

 private:
  struct State;
  explicit NetworkServer(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace warren
