#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "events/dispatcher.h"
#include "events/outbox.h"
#include "events/timed_events.h"
#include "imaging/kept_data.h"
#include "spawning/template_library.h"
#include "storage/storage.h"
#include "systems/scheduler.h"
#include "systems/system_set.h"
#include "warren/schema.h"
#include "warren/world.h"
#include "world/destruction.h"
#include "world/errors.h"
#include "world/exceptions.h"
#include "world/lifecycle.h"
#include "world/lifetimes.h"
#include "world/new_matrices.h"

namespace warren::detail {

class QueryState;

/// Whose code is running.
enum class Activity : std::uint8_t {
  /// The host's, an exclusive system's or a command's, which may all change the world's structure.
  kFree,
  /// A system's or a handler's, perhaps on several threads.
  kSystem,
  /// A hook's, an observer's or a query's visitor.
  kCallback,
};

/// Everything behind a `World`.
class WorldState {
 public:
  WorldState(World& world, WorldIndex& index, WorldOptions world_options);
  WorldState(const WorldState&) = delete;
  WorldState& operator=(const WorldState&) = delete;
  ~WorldState();

  static WorldState& Of(const World& world) { return *world.state_; }

  /// Tells the diagnostic handler, naming the system at fault if there is one. Safe on any thread.
  void Report(const Status& status, const std::string* sender);
  /// Returns the failure. It is reported at once if there may be no caller to look at it, and
  /// otherwise if the caller does not.
  [[gnu::cold]] Status Fail(Status status);
  /// See `ReportUnlessRead`.
  void Watch(Status& status);
  /// Whether the caller is outside every update, hook and observer.
  bool IsBetweenFrames() const { return !updating && activity == Activity::kFree; }

  /// Whether a structural call may be made on the entity now.
  bool CanChange(Entity entity) const {
    return activity == Activity::kFree && storage.entities.Exists(entity);
  }
  /// Why it may not, as by `Fail`.
  [[gnu::cold]] Status Refuse(std::string_view call, Entity entity);
  /// Fails unless `type` is this world's own table, of that kind.
  Status CheckType(const TypeInfo& type, TypeKind kind) const;
  /// An event that the world lacks has no handler, so it is harmless, unless it has a known name.
  Status CheckEvent(const TypeInfo& type) const {
    const bool harmless = type.kind == TypeKind::kEvent && schema.Find(type.id) == nullptr;
    return harmless ? Status() : CheckType(type, TypeKind::kEvent);
  }
  bool HasRoomFor(std::size_t count) const { return storage.EntityCount() + count <= kMaxEntities; }
  [[gnu::cold]] Status RefuseMoreEntities();

  /// The world time at which `seconds` have passed. It errs early by a millionth, so that rounding
  /// never makes three frames of 0.1 fall short of 0.3, but always by less than a frame.
  double TimeAfter(double seconds) const {
    constexpr double kMostSlack = 5e-4;
    return time + std::max(seconds * (1 - 1e-6), seconds - kMostSlack);
  }
  /// Whether this sync point's handlers and hooks have queued more than the limit allows.
  bool Overflowing() const { return pool.AcquiredBytes() > queue_ceiling; }
  /// The outbox of code outside systems. Inside one, it reports the `call` and gives an outbox
  /// whose contents are dropped.
  Outbox& OutboxFor(std::string_view call, std::string_view fix) {
    return activity != Activity::kSystem ? outbox : RefuseOutbox(call, fix);
  }

  ComponentLoadHandles Handles(LoadReason reason) const { return {*this, reason}; }

  World& api;
  const WorldOptions options;
  Status startup;
  /// Each once, dependencies first.
  const std::vector<const ModuleInfo*> modules;
  const Schema schema;
  Storage storage;

  Activity activity = Activity::kFree;
  bool updating = false;
  double time = 0;
  std::size_t queue_ceiling = SIZE_MAX;

  ChunkPool pool;
  TemplateLibrary templates{*this};
  Outbox outbox{*this, pool};
  std::list<Outbox> refused_outboxes;
  /// The events of spawns and merges. They overtake the rest, which may be for the same entities.
  EventQueue initializers{pool};
  DelayedEvents delayed;
  LingeringEvents lingering{storage.entities};
  Lifecycle lifecycle{*this};
  Lifetimes lifetimes{*this};
  Destruction destruction{*this};
  SystemSet systems;
  Scheduler scheduler{*this};
  Dispatcher dispatcher{*this};
  NewMatrices new_matrices{*this};
  Exceptions exceptions{*this, outbox.thrown};
  KeptData kept{*this};
  std::vector<QueryState*> queries;
  std::vector<std::pair<const void*, void*>> services;

 private:
  [[gnu::cold]] Outbox& RefuseOutbox(std::string_view call, std::string_view fix);

  std::recursive_mutex report_mutex_;
  /// Tells a failure that outlives the world not to report itself.
  std::shared_ptr<WorldState*> alive_ = std::make_shared<WorldState*>(this);
};

/// Says whose code is running, until the end of a scope.
class ActivityScope {
 public:
  ActivityScope(WorldState& world, Activity activity)
      : world_(world),
        before_(std::exchange(world.activity, activity)),
        sender_before_(world.outbox.sender) {}
  ActivityScope(const ActivityScope&) = delete;
  ActivityScope& operator=(const ActivityScope&) = delete;
  ~ActivityScope() {
    world_.activity = before_;
    world_.outbox.sender = sender_before_;
  }

 private:
  WorldState& world_;
  Activity before_;
  const std::string* sender_before_;
};

}  // namespace warren::detail
