#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <thread>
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

/// The names of the templates that can be spawned, sorted.
std::vector<std::string> SpawnableTemplates(const World& world);
/// Changes whenever a template is added or replaced.
std::size_t TemplateRevision(const World& world);
/// Null when there is none. This and the values below last until the template is replaced.
const Template* FindTemplate(const World& world, std::string_view name);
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
  /// Whether it is called for entities, rather than once for the world.
  bool per_entity = false;
  std::size_t matched = 0;
};

/// In order. Call it between frames.
std::vector<SystemDescription> DescribeSystems(World& world);

/// One stretch of work on one thread.
struct TimedSpan {
  using Clock = std::chrono::steady_clock;

  /// A system's name; empty for a sync point, with its commands, handlers and hooks.
  std::string_view system;
  /// "Run", "LateUpdate" or "GPUUpdate".
  std::string_view phase;
  std::thread::id thread;
  Clock::time_point start;
  Clock::time_point end;
};

/// Hears of finished work, on the thread that updates the world.
class Profiler {
 public:
  virtual ~Profiler() = default;
  virtual void Record(const TimedSpan& span) = 0;
};

/// Times the world's systems for as long as the profiler lives. False when another is attached.
bool AttachProfiler(World& world, const std::shared_ptr<Profiler>& profiler);

/// Makes `systems`, which must last as long as the world, those of one of its modules. Call it only
/// between frames. Fails, changing nothing, when they clash or cannot be ordered.
Status SwapSystems(World& world, const detail::ModuleInfo& module,
                   const detail::SystemList& systems);

}  // namespace warren
