#pragma once

#include <cstdint>

#include "warren/entity.h"
#include "warren/reflection.h"

namespace warren {

class EventManager;

/// The component that every entity has: its own handle.
struct EntityID {
  constexpr operator Entity() const { return id; }

  Entity id;
};

/// The component through which systems send events. The root has it.
struct EventManagerHandle {
  EventManager* handle = nullptr;
};

namespace detail {

template <>
struct Reflect<EntityID> {
  static constexpr TypeId kId = TypeIdOf("warren.EntityID");
  static constexpr std::uint32_t kTraits = kComponentTrait;
  static const TypeInfo kInfo;
};

template <>
struct Reflect<EventManagerHandle> {
  static constexpr TypeId kId = TypeIdOf("warren.EventManagerHandle");
  static constexpr std::uint32_t kTraits = kComponentTrait;
  static const TypeInfo kInfo;
};

/// Whether the world provides `T` itself, so that nothing may add, remove or write it.
template <class T>
inline constexpr bool kIsProvided = false;
template <>
inline constexpr bool kIsProvided<EntityID> = true;
template <>
inline constexpr bool kIsProvided<EventManagerHandle> = true;

}  // namespace detail
}  // namespace warren
