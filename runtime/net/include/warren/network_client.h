#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "warren/departure.h"
#include "warren/entity.h"
#include "warren/network_id.h"
#include "warren/result.h"
#include "warren/transport.h"

namespace warren {

class World;

struct NetworkClientOptions {
  NetworkAddress address = NetworkAddress();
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
class NetworkClient {
 public:
  /// Starts to connect. `Receive` does the rest.
  static Result<NetworkClient> Connect(World& world, NetworkClientOptions options);

  NetworkClient(NetworkClient&& other) noexcept;
  NetworkClient& operator=(NetworkClient&& other) noexcept;
  /// Leaves, and destroys the replicas, so that the world can join another server.
  ~NetworkClient();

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
  struct State;
  explicit NetworkClient(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace warren
