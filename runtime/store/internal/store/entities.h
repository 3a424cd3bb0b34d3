#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "store/buffer.h"
#include "warren/detail/world_index.h"

namespace warren::detail {

/// Slot 0 is never alive, so 0 means "none" in links.
inline constexpr EntityIndex kRootIndex = 1;
inline constexpr std::size_t kMaxEntities = (std::size_t{1} << Location::kRowBits) / 2;
/// A handle that is stale in every world.
inline constexpr Entity kNeverAlive = Entity::FromBits(std::uint64_t{1} << 32U);

struct Links {
  EntityIndex parent = 0;
  EntityIndex first_child = 0;
  EntityIndex next = 0;
  /// The first child's is the last child.
  EntityIndex previous = 0;
};

/// Which entity of which template an entity was spawned as.
struct Origin {
  /// Stands for the template's entity, or is 0.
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
  Entity Allocate() {
    Settle();
    if (slots_.free.empty()) return AddSlot();
    const Entity handle = slots_.free.back();
    slots_.free.pop_back();
    return handle;
  }
  /// Makes the slots that were reserved addressable.
  void Settle() {
    if (HasReservations()) SettleReserved();
  }
  bool HasReservations() const { return reserved_.load(std::memory_order_relaxed) != 0; }
  /// Takes back the reservations that have not been settled.
  void CancelReservations() { reserved_.store(0, std::memory_order_relaxed); }
  /// Makes a live or reserved handle stale. Reservations must be settled.
  void Release(EntityIndex index) {
    const std::uint32_t generation = slots_.locations[index].Generation();
    // A slot that has used every generation is retired, so that no handle ever comes back.
    const bool retire = generation == Location::kMaxGeneration;
    slots_.locations[index] = Location(retire ? 0 : generation + 1, 0, 0);
    slots_.links[index] = {};
    if (!retire) slots_.free.push_back(Handle(index, generation + 1));
  }

  /// Releases a reserved handle that was never given an entity.
  void ReleaseIfUnused(Entity entity) {
    Settle();
    if (!IsStale(entity) && !Exists(entity)) Release(IndexOf(entity));
  }

  /// In table 0 unless the entity exists.
  Location Locate(Entity entity) const {
    const Location location =
        slots_.locations[IndexOf(entity) < slots_.locations.size() ? IndexOf(entity) : 0];
    return location.Generation() == GenerationOf(entity) ? location : Location(0, 0, 0);
  }
  void PrefetchLocation(Entity entity) const {
    if (IndexOf(entity) < slots_.locations.size()) Prefetch(&slots_.locations[IndexOf(entity)]);
  }
  /// Fetches a slot's location and serial.
  void PrefetchSlot(EntityIndex index) const {
    if (index >= SlotCount()) return;
    Prefetch(&slots_.locations[index]);
    Prefetch(&slots_.serials[index]);
  }
  void PrefetchLinks(Entity entity) const {
    if (IndexOf(entity) < slots_.locations.size()) Prefetch(&slots_.links[IndexOf(entity)]);
  }
  /// Fetches the links of the slots near one, where those that were spawned with it tend to be.
  void PrefetchAround(EntityIndex index) const {
    constexpr std::size_t kReach = 48;
    const std::size_t end = std::min(SlotCount(), index + kReach);
    for (std::size_t slot = index - std::min<std::size_t>(index, kReach); slot < end;
         slot += kCacheLine / sizeof(Links)) {
      Prefetch(&slots_.links[slot]);
    }
  }
  bool Exists(Entity entity) const { return Locate(entity).Table() != 0; }
  /// Whether the handle is null or its entity is gone, as opposed to alive or reserved.
  bool IsStale(Entity entity) const;
  bool IsAlive(EntityIndex index) const { return slots_.locations[index].Table() != 0; }
  /// Null for slot 0.
  Entity HandleOf(EntityIndex index) const {
    return Handle(index, slots_.locations[index].Generation());
  }
  std::size_t SlotCount() const { return slots_.locations.size(); }

  const Location& LocationOf(EntityIndex index) const { return slots_.locations[index]; }
  void SetLocation(Entity entity, std::uint32_t table, std::size_t row) {
    slots_.locations[IndexOf(entity)] = Location(GenerationOf(entity), table, row);
  }

  const Links& LinksOf(EntityIndex index) const { return slots_.links[index]; }
  EntityIndex ParentOf(EntityIndex index) const { return slots_.links[index].parent; }
  bool HasChildren(EntityIndex index) const { return slots_.links[index].first_child != 0; }
  void SetLinks(EntityIndex index, Links links) { slots_.links[index] = links; }
  /// Makes `child` a child of `parent`, before the sibling `before` or else last.
  void Link(EntityIndex child, EntityIndex parent, EntityIndex before = 0) {
    Links* const all = slots_.links.data();
    Links& links = all[child];
    const EntityIndex first = all[parent].first_child;
    links.parent = parent;
    links.next = before;
    if (first == 0) {
      links.previous = child;
    } else {
      EntityIndex& previous = all[before != 0 ? before : first].previous;
      links.previous = previous;
      if (before != first) all[previous].next = child;
      previous = child;
    }
    if (first == before) all[parent].first_child = child;
  }
  void Unlink(EntityIndex child) {
    Links* const all = slots_.links.data();
    Links& links = all[child];
    EntityIndex& first = all[links.parent].first_child;
    all[links.next != 0 ? links.next : first].previous = links.previous;
    (first == child ? first : all[links.previous].next) = links.next;
    links = {.first_child = links.first_child};
  }

  /// Whoever gives a slot an entity calls this.
  void Enrol(EntityIndex index) {
    slots_.origins[index] = {};
    slots_.serials[index] = ++slots_.last_serial;
  }
  /// Counts the entities in the order of their creation, from the root's 0. Unlike a handle or a
  /// row, it never changes and a save keeps it.
  std::uint64_t SerialOf(EntityIndex index) const { return slots_.serials[index]; }
  std::uint64_t LastSerial() const { return slots_.last_serial; }
  void SetSerial(EntityIndex index, std::uint64_t serial) { slots_.serials[index] = serial; }
  void SetLastSerial(std::uint64_t serial) { slots_.last_serial = serial; }

  Origin& OriginOf(EntityIndex index) { return slots_.origins[index]; }
  const Origin& OriginOf(EntityIndex index) const { return slots_.origins[index]; }

  /// The entity after `index` in a parents-first walk of `top`'s subtree, or 0 at its end.
  EntityIndex Next(EntityIndex index, EntityIndex top, bool descend = true) const {
    if (descend && slots_.links[index].first_child != 0) return slots_.links[index].first_child;
    for (; index != top; index = slots_.links[index].parent) {
      if (slots_.links[index].next != 0) return slots_.links[index].next;
    }
    return 0;
  }
  /// Where a children-first walk of `top`'s subtree starts.
  EntityIndex FirstLeaf(EntityIndex top) const {
    while (slots_.links[top].first_child != 0) top = slots_.links[top].first_child;
    return top;
  }
  /// The entity after `index` in that walk, or 0 at its end.
  EntityIndex NextChildrenFirst(EntityIndex index, EntityIndex top) const {
    if (index == top) return 0;
    return slots_.links[index].next != 0 ? FirstLeaf(slots_.links[index].next)
                                         : slots_.links[index].parent;
  }

  /// The sibling before, or 0.
  EntityIndex Previous(EntityIndex index) const {
    return slots_.links[slots_.links[index].parent].first_child == index
               ? 0
               : slots_.links[index].previous;
  }

  /// Everything about the slots, as plain data.
  struct Slots {
    std::vector<Location> locations;
    std::vector<Links> links;
    std::vector<Origin> origins;
    std::vector<std::uint64_t> serials;
    std::uint64_t last_serial = 0;
    /// The next handle of each free slot.
    std::vector<Entity> free;
  };
  /// Reservations must be settled.
  const Slots& All() const { return slots_; }
  void Assign(const Slots& slots);
  /// Ends a burst of growth.
  void Fit();

 private:
  static Entity Handle(std::uint64_t index, std::uint64_t generation) {
    return Entity::FromBits(generation << 32U | index);
  }
  void SettleReserved();
  Entity AddSlot();
  void AddSlots(std::size_t count);
  void Reallocate(std::size_t capacity);

  WorldIndex& index_;
  Slots slots_;
  Growth growth_;
  /// How many slots were handed out from the back of `slots_.free`, and then from past the last
  /// slot.
  std::atomic<std::size_t> reserved_ = 0;
};

}  // namespace warren::detail
