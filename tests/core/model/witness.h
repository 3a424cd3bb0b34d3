#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "core/model/naive_world.h"
#include "kit.warren.h"
#include "kit_events.warren.h"
#include "warren/warren.h"

// What the property test's systems are told, and what they see.
namespace kit::model {

inline constexpr int kNothing = -1;

/// The components that the kinds stand for, in their order.
using Kinds = std::tuple<Components::Health, Components::Burning, Components::Actor,
                         Components::Selected, Components::Speed, Components::Counter,
                         Components::Shield, Components::Probe, Components::Buff>;

/// Calls `visit(T{})` with the kind's component.
template <class Visit>
void WithType(Kind kind, const Visit& visit) {
  int index = 0;
  std::apply([&](const auto&... types) { ((index++ == kind ? visit(types) : void()), ...); },
             Kinds());
}

/// A component's one number; 0 for a tag.
template <class T>
int ValueOf(const T& component) {
  if constexpr (requires { component.power; }) {
    return component.power;
  } else if constexpr (std::is_empty_v<T>) {
    return 0;
  } else {
    const auto& [value] = component;
    return static_cast<int>(value);
  }
}

template <class T>
T WithValue(int number) {
  T component;
  if constexpr (requires { component.power; }) {
    component.power = number;
  } else if constexpr (!std::is_empty_v<T>) {
    auto& [value] = component;
    value = static_cast<std::remove_reference_t<decltype(value)>>(number);
  }
  return component;
}

enum class Use : std::uint8_t { kOptional, kOptionalLate, kRequired, kExcluded };

using Sighting = std::pair<Entity, int>;

/// What one system saw of one lookup in this frame, on entities with `Speed`, in visiting order.
struct Testimony {
  Search search;
  Use use;
  std::vector<Sighting> sightings = {};
};

struct RetireOrder {
  Kind kind;
  bool ignore;
};

struct Witness {
  void Note(std::vector<Sighting>& list, Entity entity, int value) {
    const std::lock_guard lock(mutex);
    list.emplace_back(entity, value);
  }

  std::function<void(warren::Commands&)> issue_commands;
  std::function<void(warren::World&)> run_exclusively;
  std::unordered_map<Entity, RetireOrder> retire;
  Entity looked_up;

  std::mutex mutex;
  std::map<std::tuple<Kind, From, Kind, Use>, Testimony> testimonies;
  std::vector<Sighting> damage;
  std::vector<Sighting> lingering;
  std::vector<Sighting> buffs;
  std::vector<Sighting> queried;
  std::vector<Sighting> mirrored;
  std::map<From, std::vector<Sighting>> inherited;
  int lookup_result = kNothing;
};

/// The witness of the run in progress.
Witness*& CurrentWitness();
/// Lists every lookup that a system watches.
void ExpectTestimonies(Witness& witness);

}  // namespace kit::model
