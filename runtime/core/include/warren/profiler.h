#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "warren/entity.h"
#include "warren/reflection.h"
#include "warren/result.h"

namespace warren {

class World;

/// One stretch of a world's work, on one thread. Zones nest. Its texts last as long as the world.
struct Zone {
  enum class Kind : std::uint8_t {
    /// A whole `Update` or `GPUUpdate`.
    kFrame,
    /// A system's turn, or one thread's share of it.
    kSystem,
    /// One call of a handler of an event or a signal.
    kHandler,
    /// One call of a hook or an observer.
    kHook,
    /// Commands that come one after the other from one system, or from outside systems.
    kCommands,
    kExtension,
    /// The world's own work: a sync point, destruction, or ending lifetimes.
    kUpkeep,
  };

  /// Such as "game::Move", "game::TakeDamage::OnEvent(Damage)" or "OnLoaded<Sound>".
  std::string Name() const;

  Kind kind = Kind::kUpkeep;
  /// The system or the extension, with its namespaces; or empty.
  std::string_view owner = {};
  /// Such as "Run", "OnEvent" or "OnLoaded".
  std::string_view function = {};
  /// The event that a handler receives, or the component of a hook.
  const TypeInfo* type = nullptr;
  /// The entity of a handler or a hook.
  Entity entity = {};
  /// The event's value, while the zone lasts; and the system that queued it, if that is known.
  const void* event = nullptr;
  std::string_view sender = {};
  /// Whether other threads may be running systems meanwhile, so that components must not be read.
  bool concurrent = false;
};

/// Hears of a world's work as it is done. It must not throw, or change the world.
class Profiler {
 public:
  virtual ~Profiler() = default;

  /// These two are called on the thread that does the work, and so on several at once.
  virtual void OnZoneBegin(const Zone& zone) = 0;
  virtual void OnZoneEnd(const Zone& zone) = 0;
  /// Hears what `WorldOptions::on_diagnostic` does, and in the same way.
  virtual void OnDiagnostic(const Diagnostic& /*diagnostic*/) {}
  /// The last that it hears, when the world is destroyed before it.
  virtual void OnWorldEnd() {}
};

/// Has the profiler hear of the world's work for as long as it lives. A world may have several.
/// Fails unless it is called between frames.
Status AttachProfiler(World& world, const std::shared_ptr<Profiler>& profiler);

}  // namespace warren
