#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "warren/world.h"

// What modules and development tools need to know of a world, and games seldom do.
namespace warren {

/// Whether the caller is outside every update, hook and observer.
bool IsBetweenFrames(const World& world);
/// Whether structural calls may be made now: between frames, or in an exclusive system or a
/// command.
bool MayChangeStructure(const World& world);
/// Counts the batches of events that the running sync point has begun to deliver. Those that the
/// handlers of one batch send are in a later one. It is 0 outside a sync point.
std::size_t EventGeneration(const World& world);

/// How many updates the world has had. A load or a restore does not change it, but going back in a
/// recording does.
std::uint64_t FrameCount(const World& world);
/// Whether the world is being recorded, played back or checked for determinism. A module that keeps
/// less than all of its state in saves and checkpoints should then keep all.
bool MustRepeat(const World& world);

/// The name in whichever component is the world's `Identifier`, or empty.
std::string NameOf(const World& world, Entity entity);
/// Null at either end, and for a stale handle.
Entity PreviousSibling(const World& world, Entity entity);
Entity NextSibling(const World& world, Entity entity);
/// Whether a command that is still queued will create the entity.
bool IsPromised(const World& world, Entity entity);
/// Those that have all of the components enabled, in the order in which systems visit them. Unlike
/// a `CachedQuery` it works inside a serial system, and looks at each table on each call.
std::vector<Entity> EntitiesWith(const World& world, std::span<const TypeInfo* const> components);
/// Visits each component that has a lifetime, perhaps more than once, and some that had one.
void ForEachTimedComponent(const World& world, FunctionRef<void(Entity, const TypeInfo&)> visit);

/// The two parts of a handle.
struct EntitySlot {
  /// No two living entities share one. They are small, and suit an array.
  std::uint32_t index = 0;
  /// Tells the entities that have had the index apart.
  std::uint32_t generation = 0;
};
constexpr EntitySlot SlotOf(Entity entity) {
  return {detail::IndexOf(entity), static_cast<std::uint32_t>(detail::GenerationOf(entity))};
}

/// As tools show a handle: "12", or "12v3" once its slot has been used again. Empty for null.
std::string SpellEntity(Entity entity);
std::optional<Entity> ParseEntity(std::string_view spelling);
/// Counts entities in the order of their creation. Unlike a handle, a save keeps it. 0 for the root
/// and for a stale handle.
std::uint64_t SerialOf(const World& world, Entity entity);

/// The names of the templates that can be spawned, sorted.
std::vector<std::string> SpawnableTemplates(const World& world);
/// Changes whenever a template is added or replaced.
std::size_t TemplateRevision(const World& world);
/// Null when there is none. This and the values below last until the template is replaced.
const Template* FindTemplate(const World& world, std::string_view name);
/// What an origin from before some reloads has become. Its name is empty if that entity of the
/// template has gone.
TemplateOrigin Refreshed(const World& world, const TemplateOrigin& origin);
/// An entity that play has made, and that is to stand for a new entity of a template.
struct Adoption {
  Entity entity = {};
  /// The name and the node are those of the template's new version.
  TemplateOrigin origin = {};
};
/// What an editor knows of a template that it has changed, and a reload could only guess.
struct KnownEdit {
  std::string name = {};
  /// By a node of the old version, that of the new; or a larger number if it has gone.
  std::vector<std::uint32_t> nodes = {};
  /// The living entities that it has written into the template. They are not made a second time.
  std::vector<Adoption> adoptions = {};
};
/// As `World::ReloadTemplates`, after that edit.
Status ReloadEdited(World& world, std::vector<Template> compiled, const KnownEdit& edit);
/// The mesh of that name from the last template that brought one, or null.
std::shared_ptr<const CollisionMesh> FindMesh(const World& world, const std::string& name);
/// Every component instance that the origin is spawned with, those of one type together. A
/// reference in one whose generation is 0 stands for a node, and its index is one more than that
/// node's.
std::vector<ConstView> TemplateValues(const World& world, const TemplateOrigin& origin);
/// Gives the references in such a value that await a lasting name their entities, if those are
/// there.
void ResolveLastingNames(const World& world, View value);

/// As `World::Modify`, for a write that may yet be refused. It records no change, so call `Modify`
/// as soon as anything has been stored.
View ModifyUnrecorded(World& world, Entity entity, const TypeInfo& type, std::size_t instance);

/// Has the `RuntimeData` in a subtree write what must last into its components, as before a save.
Status StoreRuntimeData(World& world, Entity top);

/// Writes an instance that the entity has, between frames. If the component has `OnLoaded`, the
/// entity's hooks run again, as after a merge, so that its `RuntimeData` follows.
void Overwrite(World& world, Entity entity, std::size_t instance, ConstView value);

struct SystemDescription {
  std::string name = {};
  SourceLocation location = {};
  int category = 0;
  bool enabled = true;
  /// Its functions, such as "Run" and "OnEvent(Damage)".
  std::vector<std::string> functions = {};
  /// The terms that decide where it runs, as they are written in C++.
  std::vector<std::string> conditions = {};
  std::vector<const TypeInfo*> reads = {};
  std::vector<const TypeInfo*> writes = {};
  /// Those of its writes that are `Computed`.
  std::vector<const TypeInfo*> computes = {};
  /// Whether it is called for entities, rather than once for the world.
  bool per_entity = false;
  std::size_t matched = 0;
};

/// In order. Call it between frames.
std::vector<SystemDescription> DescribeSystems(World& world);

/// Makes `systems`, which must last as long as the world, those of one of its modules. Call it only
/// between frames. Fails, changing nothing, when they clash or cannot be ordered.
Status SwapSystems(World& world, const detail::ModuleInfo& module,
                   const detail::SystemList& systems);

}  // namespace warren
