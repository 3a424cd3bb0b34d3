#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "storage/buffer.h"
#include "warren/detail/world_index.h"

namespace warren::detail {

struct Changes;

/// Slot 0 is never alive, so 0 means "none" in links.
inline constexpr EntityIndex kRootIndex = 1;
inline constexpr std::size_t kMaxEntities = (std::size_t{1} << Location::kRowBits) / 2;

struct Links {
  EntityIndex parent = 0;
  EntityIndex first_child = 0;
  EntityIndex next = 0;
  /// The first child's is the last child.
  EntityIndex previous = 0;
};

/// Which entity of which template an entity was spawned as.
struct Origin {
  /// Set in the `spawn` of entities that copy another world's, which alone shapes their tree.
  static constexpr std::uint32_t kReplicaBit = 1U << 31U;

  bool IsReplica() const { return (spawn & kReplicaBit) != 0; }

  /// One of `Lineage`'s keys, or 0.
  std::uint32_t key = 0;
  /// Shared by the entities that were spawned together.
  std::uint32_t spawn = 0;
};

/// The entity slots of a world: handles, where each entity's row is, the tree, and origins.
class Entities {
 public:
  explicit Entities(WorldIndex& index);

  /// A handle that is not alive until it is given a location. Safe on any thread, while no other
  /// function of this class changes anything.
  Entity Reserve();
  /// As `Reserve`, for `count` handles on the world's own thread.
  void Allocate(Entity* handles, std::size_t count);
  /// Makes the slots that were reserved addressable.
  void Settle() {
    if (reserved_.load(std::memory_order_relaxed) != 0) SettleReserved();
  }
  /// Makes a live or reserved handle stale. Reservations must be settled.
  void Release(EntityIndex index) {
    const std::uint32_t generation = locations_[index].Generation();
    // A slot that has used every generation is retired, so that no handle ever comes back.
    const bool retire = generation == Location::kMaxGeneration;
    locations_[index] = Location(retire ? 0 : generation + 1, 0, 0);
    links_[index] = {};
    if (!retire) free_.push_back(Handle(index, generation + 1));
  }

  /// Releases a reserved handle that was never given an entity.
  void ReleaseIfUnused(Entity entity) {
    Settle();
    if (!IsStale(entity) && !Exists(entity)) Release(IndexOf(entity));
  }

  /// In table 0 unless the entity exists.
  Location Locate(Entity entity) const {
    const Location location = locations_[IndexOf(entity) < locations_.size() ? IndexOf(entity) : 0];
    return location.Generation() == GenerationOf(entity) ? location : Location(0, 0, 0);
  }
  void PrefetchLocation(Entity entity) const {
    if (IndexOf(entity) < locations_.size()) Prefetch(&locations_[IndexOf(entity)]);
  }
  bool Exists(Entity entity) const { return Locate(entity).Table() != 0; }
  /// Whether the handle is null or its entity is gone, as opposed to alive or reserved.
  bool IsStale(Entity entity) const;
  bool IsAlive(EntityIndex index) const { return locations_[index].Table() != 0; }
  /// Null for slot 0.
  Entity HandleOf(EntityIndex index) const { return Handle(index, locations_[index].Generation()); }
  std::size_t SlotCount() const { return locations_.size(); }

  const Location& LocationOf(EntityIndex index) const { return locations_[index]; }
  void SetLocation(Entity entity, std::uint32_t table, std::size_t row) {
    locations_[IndexOf(entity)] = Location(GenerationOf(entity), table, row);
  }

  const Links& LinksOf(EntityIndex index) const { return links_[index]; }
  EntityIndex ParentOf(EntityIndex index) const { return links_[index].parent; }
  bool HasChildren(EntityIndex index) const { return links_[index].first_child != 0; }
  void SetLinks(EntityIndex index, Links links) { links_[index] = links; }
  /// Makes `child` a child of `parent`, before the sibling `before` or else last.
  void Link(EntityIndex child, EntityIndex parent, EntityIndex before = 0);
  void Unlink(EntityIndex child);

  /// Whoever gives a slot an entity sets this.
  Origin& OriginOf(EntityIndex index) { return origins_[index]; }
  const Origin& OriginOf(EntityIndex index) const { return origins_[index]; }

  /// The entity after `index` in a parents-first walk of `top`'s subtree, or 0 at its end.
  EntityIndex Next(EntityIndex index, EntityIndex top, bool descend = true) const {
    if (descend && links_[index].first_child != 0) return links_[index].first_child;
    for (; index != top; index = links_[index].parent) {
      if (links_[index].next != 0) return links_[index].next;
    }
    return 0;
  }
  /// Where a children-first walk of `top`'s subtree starts.
  EntityIndex FirstLeaf(EntityIndex top) const {
    while (links_[top].first_child != 0) top = links_[top].first_child;
    return top;
  }
  /// The entity after `index` in that walk, or 0 at its end.
  EntityIndex NextChildrenFirst(EntityIndex index, EntityIndex top) const {
    if (index == top) return 0;
    return links_[index].next != 0 ? FirstLeaf(links_[index].next) : links_[index].parent;
  }

  /// Those of each `ChangeLog`.
  std::vector<Changes*> logs;

 private:
  static Entity Handle(std::uint64_t index, std::uint64_t generation) {
    return Entity::FromBits(generation << 32U | index);
  }
  void SettleReserved();
  void AddSlots(std::size_t count);

  WorldIndex& index_;
  std::vector<Location> locations_;
  std::vector<Links> links_;
  std::vector<Origin> origins_;
  /// The next handle of each free slot.
  std::vector<Entity> free_;
  /// How many slots were handed out from the back of `free_`, and then from past the last slot.
  std::atomic<std::size_t> reserved_ = 0;
};

}  // namespace warren::detail
