#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "warren/follower.h"
#include "warren/network_id.h"
#include "warren/world.h"

namespace warren::net {

/// By the nearest enabled `NetworkOwner`, on the entity or above it. 0 is the server.
ClientId OwnerOf(const World& world, Entity entity);

/// Numbers the clients, keeps each `NetworkOwner`'s number and identity in step, and finds which
/// entities a client's event may reach.
class Ownership {
 public:
  explicit Ownership(World& world);

  /// Catches up with what the game, a load or a restore has done to the world's `NetworkOwner`s.
  /// Call it before `Admit`, `EntitiesOf` and `Receivers`.
  void Settle();
  /// Gives a player a new number, and their entities that number. 0 when numbers have run out.
  ClientId Admit(const std::string& player);
  /// The player's latest number, or 0.
  ClientId NumberOf(const std::string& player) const;
  std::string PlayerOf(ClientId client) const;
  /// Those that have its `NetworkOwner`, enabled or not, in the order in which they came to.
  std::vector<Entity> EntitiesOf(ClientId client) const;

  /// Those of an event's receivers that the client owns, in the order of delivery. The client owns
  /// `target`, unless the event is for everyone.
  std::vector<Entity> Receivers(ClientId client, Entity target, std::uint32_t targets) const;

 private:
  /// A `NetworkOwner` as it was last settled.
  struct Deed {
    ClientId client = 0;
    std::string player = {};
    std::uint64_t order = 0;
  };

  void Settle(Entity entity, bool is_new);
  /// The number that a player's entities should have. One who has none takes `wanted` if it is
  /// free.
  ClientId Reserve(const std::string& player, ClientId wanted);
  ClientId NextNumber();
  void Record(Entity entity, ClientId client, const std::string& player);
  void Strike(Entity entity);
  /// The entity's own enabled component, or `inherited`.
  ClientId OwnerBelow(Entity entity, ClientId inherited) const;
  void AddDescendants(ClientId client, Entity top, bool pass_other_owners,
                      std::vector<Entity>& receivers) const;

  World& world_;
  Follower follower_;
  std::unordered_map<Entity, Deed> deeds_;
  /// By a deed's client and order.
  std::map<std::pair<ClientId, std::uint64_t>, Entity> estates_;
  std::uint64_t last_deed_ = 0;
  /// Every number that has been given out or set aside, and each player's latest.
  std::unordered_map<ClientId, std::string> players_;
  std::unordered_map<std::string, ClientId> numbers_;
  ClientId last_number_ = 0;
};

}  // namespace warren::net
