#include "core/model/detour.h"

#include "core/kit.h"
#include "core/model/witness.h"
#include "world/world_state.h"

namespace kit::model {
namespace {

Entity Wander(const World& world, std::mt19937& random) {
  Entity entity = world.Root();
  while (random() % 5 != 0 && !world.Children(entity).empty()) {
    const std::vector<Entity> children = ChildrenOf(world, entity);
    entity = children[random() % children.size()];
  }
  return entity;
}

template <class T>
void StrayComponent(World& world, Entity entity, std::mt19937& random, bool only_values) {
  const int value = static_cast<int>(random() % 1000) + 1'000'000;
  // A probe's hooks are counted by its value.
  if (world.Has<T>(entity) && !std::is_same_v<T, Probe> && (only_values || random() % 3 == 0)) {
    *world.Modify<T>(entity) = WithValue<T>(value);
  } else if (only_values) {
    return;
  } else if (!world.Has<T>(entity) || (std::is_same_v<T, Buff> && random() % 2 == 0)) {
    world.Add(entity, WithValue<T>(value), random() % 2 == 0 ? kForever : 1);
  } else if (random() % 2 == 0) {
    world.SetEnabled<T>(entity, !world.IsEnabled<T>(entity));
  } else {
    world.Remove<T>(entity, 0);
    if (random() % 2 == 0) world.Add(entity, WithValue<T>(value));
  }
}

void StrayTree(World& world, Entity entity, std::mt19937& random) {
  const Entity other = Wander(world, random);
  switch (random() % 6) {
    case 0:
      if (entity != world.Root()) world.Destroy(entity);
      break;
    case 1:
      if (entity != world.Root()) world.Reset(entity);
      break;
    case 2:
      static_cast<void>(static_cast<bool>(world.SetParent(entity, other)));
      break;
    case 3:
      world.Events().RegisterEvent(Damage{1}, {static_cast<float>(random() % 2), 2});
      break;
    case 4:
      world.GetCommands().Create(world.Root());
      break;
    default:
      world.Create(entity);
  }
}

}  // namespace

void ExpectValid(const World& world) {
  // It takes time in proportion to the world, so a large one is checked now and then.
  static std::size_t skipped = 0;
  if ((skipped += 500) < world.EntityCount()) return;
  skipped = 0;
  EXPECT_EQ(detail::WorldState::Of(world).storage.Validate(), "");
}

void Stray(World& world, std::mt19937& random) {
  const bool only_values = random() % 4 == 0;
  for (int step = 0; step < 30; ++step) {
    const Entity entity = Wander(world, random);
    if (only_values || random() % 3 != 0) {
      WithType(static_cast<Kind>(random() % kKindCount), [&]<class T>(const T& /*type*/) {
        StrayComponent<T>(world, entity, random, only_values);
      });
    } else {
      StrayTree(world, entity, random);
    }
    ExpectValid(world);
  }
  for (std::size_t frames = only_values ? 0 : random() % 3; frames > 0; --frames)
    world.Update(0.75F);
}

}  // namespace kit::model
