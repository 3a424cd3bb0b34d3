#pragma once

#include <algorithm>
#include <cstdint>
#include <forward_list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/errors.h"
#include "base/exceptions.h"
#include "base/host_calls.h"
#include "store/entities.h"
#include "warren/detail/compiler.h"
#include "warren/profiler.h"
#include "warren/schema.h"
#include "warren/world.h"

namespace warren::detail {

/// Whose code is running.
enum class Activity : std::uint8_t {
  /// The host's, an exclusive system's or a command's, which may all change the world's structure.
  kFree,
  /// A system's or a handler's, perhaps on several threads.
  kSystem,
  /// A hook's, an observer's or a query's visitor.
  kCallback,
};

/// What every part of a world needs: the time, whose code is running, and where faults go.
class Context {
 public:
  Context(World& world, WorldOptions world_options, const Schema& types, const Entities& entities)
      : api(world), options(std::move(world_options)), schema(types), entities_(entities) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Tells the diagnostic handler, naming the system at fault if there is one. Safe on any thread.
  void Report(const Status& status, const std::string* system);
  /// Returns the failure. It is reported at once if there may be no caller to look at it, and
  /// otherwise if the caller does not.
  WARREN_GNU(cold) Status Fail(Status status);
  /// See `ReportUnlessRead`.
  void Watch(Status& status);
  /// Expires with the world.
  std::weak_ptr<Context*> Weak() const { return alive_; }

  bool IsProfiled() const { return !profilers.empty(); }
  /// Null inside a system, which may be on any thread.
  HostListener* Host() const { return activity_ != Activity::kSystem ? host : nullptr; }
  /// Whether a structural call may take a way on which nobody hears of it.
  bool MayHurry() const { return IsFree() && host == nullptr; }

  Activity CurrentActivity() const { return activity_; }
  bool IsUpdating() const { return updating_; }
  /// Whether the caller is outside every update, hook and observer.
  bool IsBetweenFrames() const { return !updating_ && IsFree(); }
  bool IsFree() const { return activity_ == Activity::kFree; }
  /// Fails, as by `Fail`, unless the caller is between frames.
  Status CheckBetweenFrames(std::string_view call);
  /// Whether a structural call may be made on the entity now.
  bool CanChange(Entity entity) const { return IsFree() && entities_.Exists(entity); }
  /// Why it may not, as by `Fail`.
  WARREN_GNU(cold) Status Refuse(std::string_view call, Entity entity = {});
  WARREN_GNU(cold) Status RefuseMoreEntities();
  /// Fails unless `type` is this world's own table, of that kind.
  Status CheckType(const TypeInfo& type, TypeKind kind) const;
  /// An event that the world lacks has no handler, so it is harmless, unless it has a known name.
  Status CheckEvent(const TypeInfo& type) const {
    const bool harmless = type.kind == TypeKind::kEvent && schema.Find(type.id) == nullptr;
    return harmless ? Status() : CheckType(type, TypeKind::kEvent);
  }

  /// The world time at which `seconds` have passed. It errs early by a millionth, so that rounding
  /// never makes three frames of 0.1 fall short of 0.3, but always by less than a frame.
  double TimeAfter(double seconds) const {
    constexpr double kMostSlack = 5e-4;
    return time + std::max(seconds * (1 - 1e-6), seconds - kMostSlack);
  }

  ComponentLoadHandles Handles(LoadReason reason) const { return {*this, reason}; }
  /// Where a service is kept, or null while there is none. It lasts as long as the world.
  void*& ServiceSlot(const ServiceKey& key);
  void* FindService(const ServiceKey& key) const;

  World& api;
  const WorldOptions options;
  const Schema& schema;
  double time = 0;
  /// How many updates there have been. A restore leaves it alone.
  std::uint64_t frames = 0;
  /// While frames are run again, it is called with an `InputMark` in place of those extensions.
  const std::function<void(std::uint32_t)>* input_stand_in = nullptr;
  /// The list changes only between frames.
  std::vector<std::weak_ptr<Profiler>> profilers;
  HostListener* host = nullptr;
  /// See `MustRepeat`, which holds while anyone has a copy.
  std::weak_ptr<void> repeating;
  /// The system whose code is running on the world's own thread, or null.
  const std::string* sender = nullptr;
  Exceptions exceptions{*this};

 private:
  friend class ActivityScope;
  friend class UpdateScope;

  const Entities& entities_;
  Activity activity_ = Activity::kFree;
  bool updating_ = false;
  std::forward_list<std::pair<const ServiceKey*, void*>> services_;
  std::recursive_mutex report_mutex_;
  std::shared_ptr<Context*> alive_ = std::make_shared<Context*>(this);
};

/// Says whose code is running, until the end of a scope.
class ActivityScope {
 public:
  ActivityScope(Context& context, Activity activity)
      : activity_(context.activity_, activity), sender_(context.sender, context.sender) {}

 private:
  Override<Activity> activity_;
  Override<const std::string*> sender_;
};

/// Says that the world is in an update, until the end of a scope.
class UpdateScope {
 public:
  explicit UpdateScope(Context& context) : updating_(context.updating_, true) {}

 private:
  Override<bool> updating_;
};

}  // namespace warren::detail
