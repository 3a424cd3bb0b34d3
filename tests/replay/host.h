#pragma once

#include <random>
#include <vector>

#include "core/kit.h"
#include "warren/checkpoint.h"
#include "warren/save.h"
#include "warren/world_edit.h"

namespace kit {

/// Makes random calls of every kind by which a host can change a world that has `kit` and its
/// templates. Many fail, and that is part of the test.
class RandomHost {
 public:
  RandomHost(World& world, unsigned seed) : world_(world), random_(seed) {}

  void Act() {
    entities_ = {world_.Root()};
    for (std::size_t i = 0; i < entities_.size(); ++i) {
      for (const Entity child : world_.Children(entities_[i])) entities_.push_back(child);
    }
    const Entity a = Pick();
    const Entity b = Pick();
    const int n = Below(100);
    switch (Below(4)) {
      case 0:
        return Restructure(a, b, n);
      case 1:
        return Write(a, b, n);
      case 2:
        return Queue(a, b, n);
      default:
        return Elaborate(a, b, n);
    }
  }

 private:
  int Below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  Entity Pick() { return entities_[random_() % entities_.size()]; }

  void Restructure(Entity a, Entity b, int n) {
    const int choice = Below(8);
    if (choice == 0) world_.Create(a, Health{n}, Target{b}, Counter{n});
    if (choice == 1) world_.Destroy(a);
    if (choice == 2) world_.Reset(a);
    if (choice == 3) world_.SetParent(a, b);
    if (choice == 4) world_.SpawnEntityFromTemplate("Tank", a, EntityPatch(Target{b}));
    if (choice == 5) world_.SpawnMany("Pair", a, 2);
    if (choice == 6) world_.SpawnEntityFromTemplate(EntityPatch(Speed{2}, Target{b}), a);
    if (choice == 7) world_.ApplyTemplateToEntity(EntityPatch(Label{"merged", {n}}), a);
  }

  void Write(Entity a, Entity b, int n) {
    const int choice = Below(10);
    if (choice == 0) world_.Add(a, Buff{n, "host"}, n % 2 == 0 ? 0.1F : kForever);
    if (choice == 1) world_.Set(a, Target{b});
    if (choice == 2) world_.Remove<Health>(a);
    if (choice == 3) world_.Remove<Buff>(a, 0);
    if (choice == 4) world_.SetEnabled<Counter>(a, n % 2 == 0);
    if (choice == 5) world_.SetLifetime<Health>(a, 0.05F);
    if (choice == 6) world_.Add(a, Burning{n});
    if (choice == 7) world_.Set(a, Counter{world_.RandomOf(a).Between(0, 999)});
    if (choice == 8) world_.Add(a, Scratch{n});
    // The write comes after the call, as a host's does.
    if (Health* health = choice == 9 ? world_.Modify<Health>(a) : nullptr) health->points = n;
  }

  void Queue(Entity a, Entity b, int n) {
    Commands& commands = world_.GetCommands();
    EventManager& events = world_.Events();
    const int choice = Below(7);
    if (choice == 0) events.RegisterEventWithEntity(a, Damage{n}, ON_ENTITY | ON_CHILDREN);
    if (choice == 1) events.RegisterEventWithEntity(a, Ping{n}, ON_ENTITY, {0.05F, 0.05F});
    if (choice == 2) world_.SendNow(a, Damage{n});
    if (choice == 3) commands.Destroy(a);
    if (choice == 4) commands.Add(a, Shield{n});
    if (choice == 5) commands.Defer([=](World& world) { world.Set(a, Target{b}); });
    if (choice != 6) return;
    const Entity promised = commands.Create(a, Health{n});
    world_.Set(b, Target{promised});
    events.RegisterEventWithEntity(promised, Damage{n});
  }

  void Elaborate(Entity a, Entity b, int n) {
    const int choice = Below(12);
    if (choice == 0) world_.SetSystemEnabled("Chase", n % 2 == 0);
    if (choice == 1) world_.Capture(checkpoint_);
    if (choice == 2 && checkpoint_ && n < 30) world_.Restore(checkpoint_);
    if (choice == 3) world_.GPUUpdate(nullptr);
    if (choice == 4) world_.RunSystem("Think", 0.01F);
    if (choice == 5) world_.SpawnEntityFromTemplate("Shadowed", a);
    if (choice == 6) {
      if (const auto saved = SaveToMemory(world_); saved && n < 30) LoadFromMemory(world_, *saved);
    }
    if (choice != 7) return;
    WorldEdit::Apply(world_, {}, [&](WorldEdit& edit) {
      const Entity made = edit.Create(a);
      edit.Set(made, Target{b});
      edit.Move(b, made);
      edit.Set(a, Engine{n});
    });
  }

  World& world_;
  std::mt19937 random_;
  std::vector<Entity> entities_;
  Checkpoint checkpoint_;
};

}  // namespace kit
