#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "warren/entity.h"
#include "warren/result.h"
#include "warren/transport.h"

namespace warren {

class NetServer;
class World;

namespace net {
class Client;
class Server;
}  // namespace net

/// Names a client, as in `NetworkOwner`. A server counts them from 1, and reuses none.
using ClientId = std::uint32_t;
/// Names an entity alike on a server and its clients. 0 is none, and none is reused.
using NetworkId = std::uint64_t;

enum class LeaveReason : std::uint8_t {
  /// The other end could not be reached, or fell silent.
  kTimedOut,
  kLeft,
  kServerStopped,
  kKicked,
  kServerFull,
  kWrongVersion,
  kWrongSchema,
  kWrongToken,
  kMalformed,
  kOversized,
  kTooFrequent,
  /// The client sent an event that is not `from_client`.
  kForbidden,
  /// The client did not keep up with what it was sent.
  kTooSlow,
};

/// Why a connection ended.
struct Departure {
  LeaveReason reason = LeaveReason::kLeft;
  /// A sentence for a log. Never empty.
  std::string detail = {};
};

struct NetServerOptions {
  NetAddress address = NetAddress();
  /// What a client must give to join. When it is empty, any may.
  std::string join_token = {};

  /// Called inside `Receive`, where they may change the world and call the server.
  std::function<void(NetServer&, ClientId)> on_join = {};
  std::function<void(NetServer&, ClientId, const Departure&)> on_leave = {};
  /// For a connection that ended before it joined.
  std::function<void(const Departure&)> on_refuse = {};

  std::size_t max_clients = 32;
  /// For a client's packet, which holds its greeting or one event.
  std::size_t max_packet_bytes = std::size_t{64} << 10U;
  /// For each client. A second's worth may come at once.
  double max_events_per_second = 1000;
  /// What may wait for one client, besides its largest frame.
  std::size_t max_backlog_bytes = std::size_t{16} << 20U;
  double timeout_seconds = 10;
  /// ENet when null.
  std::unique_ptr<Transport> transport = {};
};

/// Replicates a world to clients, and exchanges network events with them. Make, call and destroy it
/// where structural calls are allowed. The world must outlive it.
class NetServer {
 public:
  static Result<NetServer> Listen(World& world, NetServerOptions options = {});

  NetServer(NetServer&& other) noexcept;
  NetServer& operator=(NetServer&& other) noexcept;
  /// Tells the clients that it has stopped, without calling `on_leave`.
  ~NetServer();

  /// Handles joins and leaves, and delivers the clients' events. Call it before `World::Update`.
  void Receive();
  /// Sends what has changed since the last call, and the network events. Call it after `Update`.
  void Send();

  /// From the next `Send`, the client sees these entities with their descendants and ancestors, and
  /// no others. It starts with the root. Those that no longer exist are ignored.
  Status SetView(ClientId client, std::vector<Entity> subtrees);
  /// `on_leave` follows in `Receive`.
  Status Kick(ClientId client, std::string_view detail = {});

  std::uint16_t Port() const;
  /// In the order in which they joined.
  std::vector<ClientId> Clients() const;
  /// An entity has an id from the first `Send` after it was created.
  NetworkId IdOf(Entity entity) const;
  Entity EntityOf(NetworkId id) const;

 private:
  explicit NetServer(std::unique_ptr<net::Server> server);

  std::unique_ptr<net::Server> server_;
};

struct NetClientOptions {
  NetAddress address = NetAddress();
  std::string join_token = {};

  /// For one frame. The first holds everything that the client sees.
  std::size_t max_frame_bytes = std::size_t{64} << 20U;
  std::size_t max_entities = 1'000'000;
  double timeout_seconds = 10;
  /// ENet when null.
  std::unique_ptr<Transport> transport = {};
};

/// Keeps replicas of a server's entities in a world. Make, call and destroy it where structural
/// calls are allowed. The world must outlive it.
class NetClient {
 public:
  /// Starts to connect. `Receive` does the rest.
  static Result<NetClient> Connect(World& world, NetClientOptions options);

  NetClient(NetClient&& other) noexcept;
  NetClient& operator=(NetClient&& other) noexcept;
  /// Leaves, and destroys the replicas, so that the world can join another server.
  ~NetClient();

  /// Applies the server's frames, and delivers their events. Call it before `World::Update`.
  void Receive();
  /// Sends the network events, once it has joined. Call it after `Update`.
  void Send();
  /// Ends the connection, and keeps the replicas. Further calls of `Receive` see the last events
  /// out.
  void Leave();

  /// 0 until it has joined, which is when the first frame has been applied.
  ClientId Id() const;
  /// Why the connection ended, once it has.
  const std::optional<Departure>& Ended() const;
  /// 0 or null for what is not a replica.
  NetworkId IdOf(Entity entity) const;
  Entity EntityOf(NetworkId id) const;

 private:
  explicit NetClient(std::unique_ptr<net::Client> client);

  std::unique_ptr<net::Client> client_;
};

}  // namespace warren
