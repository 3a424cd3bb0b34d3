#pragma once

#include <cstddef>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "warren/detail/binder.h"
#include "warren/world.h"

namespace warren {

namespace detail {

/// A deferred action, without its type.
struct CommandOps {
  std::size_t size;
  std::size_t alignment;
  /// Runs the action, unless the world is null, and destroys it.
  void (*finish)(void* action, World* world);
  /// Null when a checkpoint cannot hold the action.
  void (*copy)(void* to, const void* from);
};

template <class Action, bool kCopies>
constexpr CommandOps MakeCommandOps() {
  const auto finish = [](void* stored, World* world) {
    Action& action = *static_cast<Action*>(stored);
    if (world != nullptr) action(*world);
    action.~Action();
  };
  CommandOps ops = {sizeof(Action), alignof(Action), finish, nullptr};
  if constexpr (kCopies) {
    ops.copy = [](void* to, const void* from) {
      new (to) Action(*static_cast<const Action*>(from));
    };
  }
  return ops;
}

template <class Action, bool kCopies>
inline constexpr CommandOps kCommandOps = MakeCommandOps<Action, kCopies>();

}  // namespace detail

/// The world's structural calls, deferred to the next sync point, where they are applied in the
/// order of system, entity and call. Destroys come after the sync point's events. Faults go to the
/// world's diagnostic handler. It is a member of `Outputs`, or comes from `GetCommands`.
class Commands {
 public:
  static constexpr detail::TermSpec kSpec = {.role = detail::Role::kCommands};

  template <detail::Binder B>
  constexpr Commands(const B& binder) : outbox_(binder.template Bind<Commands>()) {}

  /// The handles that these return can be stored, sent events and given to other commands at once.
  /// The entities exist from the sync point on.
  Entity Create(Entity parent);
  template <class T, class... More>
  Entity Create(Entity parent, T component, More... more) {
    const Entity reserved = Reserve();
    return Queue<true>(
        [parent, reserved, first = std::move(component), ... rest = std::move(more)](
            World& world) mutable { world.CreateMoved(parent, reserved, first, rest...); },
        reserved);
  }
  Entity Reset(Entity entity);
  Entity SpawnEntityFromTemplate(std::string_view name, Entity parent, Patch parameters = {});
  Entity SpawnEntityFromTemplate(Patch patch, Entity parent);

  /// The entity receives no more events. Asking twice is harmless.
  void Destroy(Entity entity);
  void SetParent(Entity entity, Entity parent);
  void ApplyTemplateToEntity(std::string_view name, Entity entity);
  void ApplyTemplateToEntity(Patch patch, Entity entity);

  template <class T>
  void Add(Entity entity, T value = {}, float lifetime = kForever) {
    Queue<true>([entity, lifetime, added = std::move(value)](World& world) mutable {
      world.Add<T>(entity, std::move(added), lifetime);
    });
  }
  template <class T>
  void Set(Entity entity, T value = {}, float lifetime = kForever) {
    Queue<true>([entity, lifetime, given = std::move(value)](World& world) mutable {
      world.Set<T>(entity, std::move(given), lifetime);
    });
  }
  /// The same for a type that is chosen at run time. A `multi` component gains an instance.
  void Set(Entity entity, Value value, float lifetime = kForever);
  template <class T>
  void Remove(Entity entity) {
    Defer([entity](World& world) { world.Remove<T>(entity); });
  }
  template <class T>
  void Remove(Entity entity, std::size_t instance) {
    Defer([entity, instance](World& world) { world.Remove<T>(entity, instance); });
  }
  template <class T>
  void SetLifetime(Entity entity, float lifetime, std::size_t instance = 0) {
    Defer([=](World& world) { world.SetLifetime<T>(entity, lifetime, instance); });
  }
  template <class T>
  void SetEnabled(Entity entity, bool enabled) {
    Defer([entity, enabled](World& world) { world.SetEnabled<T>(entity, enabled); });
  }

  /// Calls `action(World&)` in its turn. It must own whatever it captures.
  template <class Action>
  void Defer(Action action) {
    // A closure may claim to be copyable and fail to compile when it is copied.
    Queue<std::is_trivially_copyable_v<Action> && std::is_copy_constructible_v<Action>>(
        std::move(action));
  }

 private:
  friend class EventManager;
  friend struct detail::Outbox;
  explicit Commands(detail::Outbox* outbox) : outbox_(outbox) {}

  /// The handle `reserved` goes stale unless the action gives it an entity.
  template <bool kCopies, class Action>
  Entity Queue(Action action, Entity reserved = {}) {
    new (Allocate(detail::kCommandOps<Action, kCopies>, reserved)) Action(std::move(action));
    return reserved;
  }
  Entity Reserve();
  void* Allocate(const detail::CommandOps& ops, Entity reserved);

  detail::Outbox& Box() const { return *static_cast<detail::Outbox*>(outbox_); }

  void* outbox_;
};

}  // namespace warren
