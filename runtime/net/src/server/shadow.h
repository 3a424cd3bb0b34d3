#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "checkpoint_watch.h"
#include "warren/follower.h"
#include "warren/introspection.h"
#include "warren/world.h"
#include "wire/node_keys.h"
#include "wire/part.h"

namespace warren::net {

/// Where a shadow keeps an entity. Slots are dense, and are used again.
using Slot = std::uint32_t;
inline constexpr Slot kRootSlot = 0;
inline constexpr Slot kNoSlot = UINT32_MAX;

/// What one frame changed.
struct Delta {
  /// Created, moved, or given another rank.
  std::vector<Slot> placed;
  std::vector<Slot> destroyed;
  /// The records for the components of entities that are not new.
  std::vector<std::pair<Slot, std::string>> changes;
};

/// A server's replicated state as of the last frame. One serves every client: the transport loses
/// nothing, so each has exactly this state of the entities that it sees.
class Shadow {
 public:
  Shadow(World& world, const TypeTable& types);

  /// Catches up with the world. Destroyed entities keep their slots and ids until `EndFrame`.
  const Delta& BeginFrame();
  void EndFrame();

  std::size_t SlotCount() const { return records_.size(); }
  Slot SlotOf(Entity entity) const;
  Slot SlotOf(NetworkId id) const;
  NetworkId IdOf(Entity entity) const;
  NetworkId IdAt(Slot slot) const { return records_[slot].id; }
  Entity EntityAt(Slot slot) const { return records_[slot].entity; }
  Slot ParentAt(Slot slot) const { return records_[slot].parent; }
  bool IsDestroyed(Slot slot) const { return records_[slot].destroyed; }

  /// The records that give a client the whole entity, that move it, and that take it away. Each is
  /// encoded once a frame, however many clients need it.
  const std::string& Arrival(Slot slot);
  const std::string& Move(Slot slot);
  const std::string& Removal(Slot slot);

 private:
  /// What a client is told once only, when a replica arrives.
  struct Origin {
    TypeId name = 0;
    NodeKey node = 0;
    std::uint32_t spawn = 0;

    bool operator==(const Origin& other) const = default;
  };
  struct Record {
    Entity entity = {};
    Origin origin = {};
    NetworkId id = 0;
    Slot parent = kNoSlot;
    std::uint64_t rank = 0;
    std::vector<Part> parts = {};
    // These three hold within a frame.
    bool fresh = false;
    bool unranked = false;
    bool destroyed = false;
  };
  using Encoded = std::unordered_map<Slot, std::string>;

  Origin OriginOf(Entity entity);
  void Retire(Slot slot);
  /// A restore can give a handle to an entity of another template, and the journal does not say so.
  void ReplaceStrangers();
  /// An entity that a restore brings back has a new id, although no reference to it has changed.
  void RereadReferences();
  void AdoptSubtree(Entity top);
  void Unrank(Slot slot);
  void RankAround(Slot slot);
  void ReadFresh();
  /// Brings a part up to date, and adds the difference to the delta unless the entity is fresh.
  void Read(Slot slot, TypeIndex type);
  Value WithIds(ConstView value, Slot slot, TypeIndex type);
  wire::Placement PlacementAt(Slot slot) const;

  World& world_;
  const TypeTable& types_;
  Follower follower_;
  NodeKeys node_keys_;
  std::vector<Record> records_;
  std::vector<Slot> free_;
  std::unordered_map<Entity, Slot> by_entity_;
  std::unordered_map<NetworkId, Slot> by_id_;
  NetworkId last_id_ = 0;
  /// Whether a checkpoint has been restored since the last frame.
  bool restored_ = false;
  CheckpointWatch watch_;

  Delta delta_;
  std::vector<Slot> fresh_;
  std::vector<Slot> unranked_;
  /// Components to read again, as for a reference to what a queued command has yet to create.
  std::vector<std::pair<Entity, TypeIndex>> waiting_;
  Encoded arrivals_;
  Encoded moves_;
  Encoded removals_;
};

}  // namespace warren::net
