#pragma once

#include <any>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

#include "warren/detail/compiler.h"
#include "warren/detail/type_key.h"
#include "warren/function_ref.h"
#include "warren/world.h"

// How a module keeps state of its own beside a world, and raises signals.
namespace warren {

/// What an extension is told of a save that is being made.
struct SavedPart {
  /// Whether it is of the whole world, rather than of a subtree.
  bool whole;
  FunctionRef<bool(Entity)> has;
  /// Adds a value of an event type, which no handler will receive.
  FunctionRef<void(ConstView)> add_note;
};

/// And of one that is being loaded.
struct LoadedPart {
  /// Whether it replaces what the world held.
  bool whole;
  std::span<const Entity> entities;
  /// Those of every extension, with references to the loaded entities.
  std::span<const Value> notes;
};

/// A module's own object in one world, which owns it. A derived class has a constructor that takes
/// `World&`. Unless a function says otherwise, it may do what an observer may.
class Extension {
 public:
  Extension() = default;
  Extension(const Extension&) = delete;
  Extension& operator=(const Extension&) = delete;
  virtual ~Extension() = default;

  /// At the start of `Update`, once time has moved on. It may make structural calls.
  virtual void BeforeUpdate(float /*dt*/) {}
  /// Before events or signals are delivered.
  virtual void BeforeHandlers() {}
  /// At the end of each sync point, and after each exclusive system.
  virtual void BeforeSystems() {}
  /// After the last `LateUpdate`. It may make structural calls, and a sync point follows.
  virtual void AfterSystems() {}
  /// Whether `BeforeUpdate` and `AfterSystems` bring in what comes from outside, as a network does.
  /// A recording then holds their calls, and where a frame is run again they are left out.
  virtual bool BringsInput() const { return false; }

  /// Before a load or a restore takes away what the world holds.
  virtual void BeforeReplace() {}
  /// Copies the extension's state into a checkpoint. `state` is as the last capture left it.
  virtual void OnCapture(std::any& /*state*/) {}
  /// Once the world has been restored, before hooks run for what has come back. `state` is empty if
  /// the extension was made after the capture.
  virtual void OnRestore(const std::any& /*state*/) {}

  virtual void OnSave(const SavedPart& /*part*/) {}
  /// When the entities have their saved values, and have yet to follow their templates or run
  /// hooks.
  virtual void OnLoad(const LoadedPart& /*part*/) {}
  /// At the end of the load. It may make structural calls.
  virtual void AfterLoad(const LoadedPart& /*part*/) {}
};

namespace detail {

struct ExtensionEntry {
  const char* signature;
  TypeId key;
  std::unique_ptr<Extension> (*make)(World& world);
  const ExtensionEntry* next = nullptr;
};

template <class T>
constexpr ExtensionEntry DescribeExtension() {
  static_assert(std::is_base_of_v<Extension, T> && std::is_constructible_v<T, World&>,
                "warren: an extension inherits from warren::Extension, and has a public "
                "constructor that takes World&");
  return {SignatureOf<T>(), kKeyOf<T>,
          [](World& world) -> std::unique_ptr<Extension> { return std::make_unique<T>(world); }};
}

template <class T, SystemList* kList>
struct ExtensionRegistrar {
  static constinit inline ExtensionEntry entry = DescribeExtension<T>();
  static void Link() { entry.next = std::exchange(kList->extensions, &entry); }
  WARREN_GNU(init_priority(101)) static inline const AtStartup kLinked{Link};
};

Extension* FindExtension(const World& world, TypeId key);
Extension& AddExtension(World& world, const ExtensionEntry& entry);
Status RaiseSignal(World& world, TypeId signal, Entity receiver, Entity other, const void* value);

}  // namespace detail

/// The world's extension of that class, or null.
template <class T>
T* FindExtension(const World& world) {
  return static_cast<T*>(detail::FindExtension(world, detail::kKeyOf<T>));
}

/// The same, but it makes one if there is none. Call it where structural calls may be made.
template <class T>
T& GetExtension(World& world) {
  return static_cast<T&>(detail::AddExtension(world, detail::DescribeExtension<T>()));
}

/// Calls at once, in system order, each handler of `Signal` whose system matches `receiver`. One
/// that takes another entity's terms is called if `other` matches those. A signal is of any C++
/// type, and is never queued or saved. This is a structural call.
template <class Signal>
Status RaiseSignal(World& world, Entity receiver, const Signal& signal, Entity other = {}) {
  return detail::RaiseSignal(world, detail::kKeyOf<Signal>, receiver, other, &signal);
}

}  // namespace warren

#if defined(WARREN_MODULE_SYSTEMS)

namespace warren::detail {
extern SystemList WARREN_MODULE_SYSTEMS;
}

/// Gives each world that has the enclosing class's module one of it from the start.
#define WARREN_DECLARE_EXTENSION                                                                   \
  [[maybe_unused]] const void* WarrenRegister() {                                                  \
    return &::warren::detail::ExtensionRegistrar<                                                  \
        std::remove_pointer_t<decltype(this)>, &::warren::detail::WARREN_MODULE_SYSTEMS>::kLinked; \
  }

#else

#define WARREN_DECLARE_EXTENSION \
  static_assert(false, "warren: list this file in the SOURCES of a warren_add_module call");

#endif
