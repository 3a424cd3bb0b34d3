#pragma once

#include <any>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "client/staged_frame.h"
#include "warren/held_exceptions.h"
#include "warren/world_edit.h"
#include "world_watch.h"

namespace warren::net {

/// The server alone says which replicated components an entity has, and when it ends.
bool IsTheServers(const TypeInfo& type);
inline const EditOptions kReplication = {LoadReason::kReplicate, IsTheServers};

/// Every instance of a component, or none.
std::vector<Value> CopyInstances(const World& world, Entity entity, const TypeInfo& type);

/// Keeps a client's world like the server's.
class Mirror {
 public:
  Mirror(World& world, TypeTable types);
  Mirror(const Mirror&) = delete;
  Mirror& operator=(const Mirror&) = delete;
  /// Takes what the server gave out of the world.
  ~Mirror();

  const TypeTable& Types() const { return types_; }
  const Replicas& State() const { return replicas_; }
  NetworkId IdOf(Entity entity) const;
  Entity EntityOf(NetworkId id) const;
  /// The replicas that this client owns.
  const std::set<NetworkId>& Owned() const { return owned_; }
  /// A part's values with this world's entities in them. They may be kept in `storage`.
  std::span<const Value> Localize(const Part& part, std::vector<Value>& storage) const;

  /// Leaves the world's copy of a part alone, as it does an input of the client's own, while its
  /// values are predicted. `Release` brings it up to date.
  void Withhold(PartKey key) { withheld_.insert(key); }
  bool IsWithheld(PartKey key) const { return withheld_.contains(key); }
  void Release(std::span<const PartKey> keys);
  /// Gives components the lifetimes that they have at that time on the server. None ends before the
  /// server says so, as long as this is called at the start of each update.
  void RenewLifetimes(double server_time);
  /// Whether `Prepare` has a restore to undo.
  bool IsRestored() const { return restored_.has_value(); }

  /// Call it before each batch of frames. It undoes what a restore has done to the replicas. And
  /// once a template has been reloaded, it may have the entities that it lacked when theirs came.
  void Prepare();
  /// Applies all of the frame whatever the game throws.
  void Apply(StagedFrame frame, HeldExceptions& exceptions);

 private:
  /// The replicas of one spawn of a template.
  struct Spawn {
    std::uint32_t own_number = 0;
    std::map<NodeKey, NetworkId> by_node = {};
  };

  /// What the server had given the world at one time.
  struct Holdings {
    std::shared_ptr<const char> connection;
    /// Apart from the root.
    std::vector<std::pair<Entity, NetworkId>> entities;
    std::vector<std::pair<Entity, const TypeInfo*>> components;
  };

  void ListHoldings(Holdings& holdings) const;
  void OnCapture(std::any& state) const;
  /// Gives each replica the entity that it had in the checkpoint, or none.
  void OnRestore(const std::any& state);
  /// Brings a restored world to what the server last said.
  void CatchUp(WorldEdit& edit);
  /// Creates or moves a replica whose parent and later siblings are in place.
  void PutBack(WorldEdit& edit, NetworkId id);

  static Replicas::Place PlaceOf(NetworkId id, const Replica& replica) {
    return {replica.parent, replica.rank, id};
  }
  void Store(PartKey key, Part part);
  void IndexReferences(NetworkId id, Part& part, bool add);
  void Follow(WorldEdit& edit, StagedFrame& frame);
  /// Makes the world's entity for a replica that has none, and those of its ancestors.
  void Materialize(WorldEdit& edit, NetworkId id);
  void JoinSpawn(WorldEdit& edit, NetworkId id);
  /// False when the world lacks the replica's template, or its entity there.
  bool SetOrigin(WorldEdit& edit, NetworkId id);
  /// The sibling that a replica goes before, or null.
  Entity NextSibling(NetworkId id);
  /// Adds the components that do not replicate and that the entity lacks, or only that one.
  void AddFromTemplate(WorldEdit& edit, NetworkId id, const TypeInfo* only = nullptr);
  /// Takes away, brings back and toggles those components as the server has since the last call.
  void FollowGaps(WorldEdit& edit, NetworkId id);
  void Write(WorldEdit& edit, PartKey key);
  void Deliver(StagedFrame::Event& event);
  /// Makes the links to those null. An entity that has only left the view must cause no clean-up.
  void Unlink(const std::set<NetworkId>& removed);
  void Disown(NetworkId id);
  void Forget(NetworkId id);

  World& world_;
  TypeTable types_;
  NodeKeys node_keys_;
  Replicas replicas_;
  std::unordered_map<Entity, NetworkId> ids_;
  /// Those of `Replicas::places` whose entities have not been found missing from there.
  std::set<Replicas::Place> standing_;
  std::set<NetworkId> owned_;
  std::set<PartKey> withheld_;
  /// The parts that have lifetimes, or have just ceased to.
  std::set<PartKey> timed_;
  /// Each entity that is referred to, seen or not, with a component that refers to it.
  std::set<std::pair<NetworkId, PartKey>> references_;
  /// By the server's number.
  std::unordered_map<std::uint32_t, Spawn> spawns_;
  /// Those that were given an entity in this frame, parents first.
  std::vector<NetworkId> created_;
  /// Those for which `SetOrigin` failed.
  std::set<NetworkId> without_origin_;
  std::set<std::string> missing_templates_;
  /// Tells this mirror's checkpoints from those of any other.
  std::shared_ptr<const char> connection_ = std::make_shared<const char>();
  /// From a restore until `CatchUp`.
  std::optional<Holdings> restored_;
  WorldWatch watch_;
};

}  // namespace warren::net
