#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "warren/follower.h"
#include "warren/introspection.h"
#include "warren/world.h"
#include "wire/node_keys.h"
#include "wire/state_writer.h"
#include "wire/type_table.h"
#include "world_watch.h"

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
  /// Those whose components or owner have changed. Some are listed twice.
  std::vector<Slot> changed;
  /// Those that may have moved in space, or gained, lost or changed a `NetworkInterest`.
  std::vector<Slot> shifted;
};

/// A server's replicated state as of the last frame. One serves every client, however far behind.
class Shadow {
 public:
  Shadow(World& world, const TypeTable& types);
  Shadow(const Shadow&) = delete;
  Shadow& operator=(const Shadow&) = delete;
  ~Shadow();

  /// Catches up with the world. Destroyed entities keep their slots and ids until `EndFrame`.
  const Delta& BeginFrame();
  /// Gives those of the entities that this frame has destroyed the values that they ended with.
  void ReadLastValues(const std::set<Slot>& slots);
  void EndFrame();

  std::size_t SlotCount() const { return records_.size(); }
  Slot SlotOf(Entity entity) const;
  Slot SlotOf(NetworkId id) const;
  NetworkId IdOf(Entity entity) const;
  NetworkId IdAt(Slot slot) const { return records_[slot].id; }
  Entity EntityAt(Slot slot) const { return records_[slot].entity; }
  Slot ParentAt(Slot slot) const { return records_[slot].parent; }
  bool IsDestroyed(Slot slot) const { return records_[slot].destroyed; }
  /// By the nearest enabled `NetworkOwner`, on the entity or above it. 0 is the server.
  ClientId OwnerAt(Slot slot) const { return records_[slot].owner; }
  float PriorityAt(Slot slot) const { return records_[slot].priority; }
  /// The number of this frame.
  Serial Now() const { return serial_; }
  /// When the entity's state last changed, as its owner gets it or as others do.
  Serial LastChange(Slot slot, bool owned) const {
    return (owned ? *records_[slot].own : records_[slot].open).writer.LastChange();
  }

  /// The entity's state, as in `StateWriter::Write`. It lasts until the next call.
  const BitWriter& State(Slot slot, bool owned, Serial known);
  /// The records that create an entity on a client, that move it, and that take it away. Like a
  /// state, each is encoded once a frame, however many clients need it.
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
  struct Edition {
    StateWriter writer = {};
    /// This frame's states, by what the client knows.
    std::vector<std::pair<Serial, BitWriter>> written = {};
  };
  struct Record {
    Entity entity = {};
    Origin origin = {};
    NetworkId id = 0;
    Slot parent = kNoSlot;
    std::uint64_t rank = 0;
    ClientId owner = 0;
    float priority = 1;
    /// What anyone may see; and while a client owns it, what that one does.
    Edition open = {};
    std::unique_ptr<Edition> own = {};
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
  /// Settles the owners of these entities and their descendants.
  void FindOwners(std::vector<Slot> doubtful);
  wire::Placement PlacementAt(Slot slot) const;

  // These are in shadow_values.cpp.
  void ReadChanges(const Changes& changes);
  void ReadLifetimes();
  void ReadWhole(Slot slot);
  void ReadInterest(Slot slot);
  void ReadGaps(Slot slot);
  /// Brings a part up to date.
  void Read(Slot slot, TypeIndex type);
  /// Gives both editions `instances_`, with the rest of `packed_`.
  void Publish(Slot slot, TypeIndex type);
  Grain GrainOf(Entity entity, const Packing& packing) const;
  Value WithIds(ConstView value, Slot slot, TypeIndex type);
  /// The slot of an entity that was there in the last frame and still is, or else none.
  Slot SettledSlotOf(Entity entity) const;

  World& world_;
  const TypeTable& types_;
  Follower follower_;
  /// Of the components that do not replicate.
  Follower presence_;
  Serial serial_ = 0;
  NodeKeys node_keys_;
  std::vector<Record> records_;
  std::vector<Slot> free_;
  std::unordered_map<Entity, Slot> by_entity_;
  std::unordered_map<NetworkId, Slot> by_id_;
  NetworkId last_id_ = 0;
  /// Whether a checkpoint has been restored since the last frame.
  bool restored_ = false;
  WorldWatch watch_;

  Delta delta_;
  std::vector<Slot> fresh_;
  std::vector<Slot> unranked_;
  /// Components to read again, as for a reference to what a queued command has yet to create.
  std::vector<std::pair<Entity, TypeIndex>> waiting_;
  /// The components that had lifetimes in the last frame.
  std::vector<std::pair<Entity, TypeIndex>> timed_;
  /// The components that have been taken from entities since the last frame.
  std::vector<std::pair<Slot, Value>> detached_;
  std::vector<ObserverId> observers_;
  std::vector<ConstView> instances_;
  Packed packed_;
  /// Those with states in `Edition::written`.
  std::vector<Slot> written_;
  Encoded arrivals_;
  Encoded moves_;
  Encoded removals_;
};

}  // namespace warren::net
