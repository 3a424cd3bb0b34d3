#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "warren/departure.h"
#include "warren/entity.h"
#include "warren/network_id.h"
#include "warren/network_key.h"
#include "warren/network_smoothing.h"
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

  /// The player's identity. Give the same one again to have their entities back.
  NetworkKey key = NetworkKey();
  /// Unless it is empty, the `Public()` of the only key that the server may have.
  std::string server_key = {};
  /// How far in the past others' entities are drawn, at the least. At most 1.
  double interpolation_seconds = 0.1;
  /// A correction that moves a predicted entity further than this is shown at once.
  float snap_distance = 4;
};

/// What a client knows of its server and its link.
struct NetworkStatus {
  /// The server's `Tick()`, as of the newest packet.
  std::uint64_t server_tick = 0;
  /// The server's `World::Time()` as it is heard here, half a round trip late. It advances with the
  /// client's own updates between packets.
  double server_time = 0;
  /// The server's time at which others' entities are drawn.
  double drawn_time = 0;
  double round_trip_seconds = 0;
  /// How often the server has disagreed with a prediction.
  std::uint64_t corrections = 0;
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

  /// Applies what the server has sent, delivers its events, and corrects the prediction. Call it
  /// before `World::Update`.
  void Receive();
  /// Sends the network events and the inputs, once it has joined. Call it after `Update`.
  void Send();
  /// Ends the connection, and keeps the replicas. Further calls of `Receive` see the last events
  /// out.
  void Leave();

  /// 0 until it has joined, which is when the first frame has been applied.
  ClientId Id() const;
  /// Why the connection ended, once it has.
  const std::optional<Departure>& Ended() const;
  NetworkStatus GetStatus() const;
  /// Where to draw entities. It lasts as long as the client, and is also a service of the world.
  const NetworkSmoothing& Smoothing() const;
  /// 0 or null for what is not a replica.
  NetworkId IdOf(Entity entity) const;
  Entity EntityOf(NetworkId id) const;

 private:
  struct State;
  explicit NetworkClient(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}  // namespace warren
