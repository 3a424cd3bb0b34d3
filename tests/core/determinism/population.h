#pragma once

#include <vector>

#include "core/kit.h"

namespace kit {

inline void AddCreatureTemplate(World& world) {
  const EntityPatch creature(Health{}, Speed{}, Target{}, Counter{}, TransformComponent{},
                             MatrixComponent{});
  world.AddTemplate(creature.ToTemplate("Creature"));
}

/// Gives the ecology module its first creatures, which never die.
inline std::vector<Entity> Populate(World& world, std::size_t count) {
  world.Add<Fuel>(world.Root());
  std::vector<Entity> founders(count);
  for (std::size_t i = 0; i < founders.size(); ++i) {
    // One line of them is deeper than the tables' cap.
    const Entity parent = i > 0 && i < 20 ? founders[i - 1] : world.Root();
    founders[i] = *world.SpawnEntityFromTemplate(
        "Creature", parent, EntityPatch(Actor{}, Engine{}, Counter{static_cast<int>(i)}));
  }
  return founders;
}

}  // namespace kit
