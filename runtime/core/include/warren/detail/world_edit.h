#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "warren/function_ref.h"
#include "warren/world.h"

namespace warren::detail {

struct Arrival;

/// Changes a world for a module that copies another, and runs the hooks of what it added and wrote
/// together, at the end. Its calls are unchecked: entities must exist and types be the world's. Set
/// each component at most once, and make no other structural call until `Finish`.
class WorldEdit {
 public:
  /// Whether structural calls may be made now: between frames, or in an exclusive system.
  static bool IsPossible(const World& world);
  /// A number that the entities which were spawned together from a template share.
  static std::uint32_t SpawnOf(const World& world, Entity entity);

  WorldEdit(World& world, LoadReason reason);

  /// `before` is a child of `parent`, or null for the end. Null when the world is full.
  Entity Create(Entity parent, Entity before);
  /// Reports a cycle, and then changes nothing.
  void Move(Entity entity, Entity parent, Entity before);
  /// Gives a component these instances, without what it `needs`; with none, removes it. Those that
  /// it has are overwritten and load again, unless there are to be fewer: then all are replaced.
  void Set(Entity entity, const TypeInfo& type, std::span<const Value> values, bool enabled);

  std::uint32_t NewSpawn();
  /// False when the world has no such template or node.
  bool SetOrigin(Entity entity, const TemplateOrigin& origin, std::uint32_t spawn);
  /// Adds the chosen components that the entity has in its template, if any. One that is there is
  /// overwritten only while it holds its defaults, as after a `needs`.
  void AddFromOrigin(Entity entity, FunctionRef<bool(const TypeInfo&)> choose,
                     FunctionRef<Entity(std::size_t)> entity_of_node);

  /// Runs the hooks, in the order of the calls.
  void Finish();

 private:
  WorldState& world_;
  LoadReason reason_;
  std::vector<Arrival>& arrivals_;
};

}  // namespace warren::detail
