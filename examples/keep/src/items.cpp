// Picking up, carrying and dropping items, and where they come from.

#include "keep.h"

namespace keep {
namespace {

/// Somewhere on the floor near `at`, as a place for an item.
Vector3f Scatter(const Vector3f& at, Random& random) {
  return at + Vector3f{random.Uniform(-0.3F, 0.3F), 0.3F, random.Uniform(-0.3F, 0.3F)};
}

}  // namespace

class LieAbout : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Service<PhysicsQueries> physics;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Required<Item> item;
    Random random;
    Commands commands;
  };
  struct TriggererInputs {
    Required<EntityID> hero;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kServer)
  RUN_AFTER("LeaveLoot")
  TRIGGERABLE

  static void OnTrigger(const Inputs& inputs, Outputs& /*outputs*/, const TriggererInputs& visitor,
                        TriggerEventType type) {
    if (type != TriggerEventType::Enter) return;
    inputs.events->handle->RegisterEventWithEntity(*visitor.hero, Offer{*inputs.self});
  }

  // An item hangs below its carrier in the tree, so it hears of the carrier's death.
  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Died& died) {
    const auto floor = FloorBelow(*inputs.physics, died.at);
    if (!floor) return;
    outputs.item.Modify().carrier = {};
    outputs.commands.SetParent(*inputs.self, floor->entity);
    outputs.commands.Set(*inputs.self, At(Scatter(floor->point, outputs.random)));
    outputs.commands.SetEnabled<SphereCollider>(*inputs.self, true);
  }

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const NewRound& /*round*/) {
    outputs.commands.Destroy(*inputs.self);
  }
};

class PickUp : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Hero> hero;
    Many<Item, FromReferrers<&Item::carrier>> carried;
    EntityTree tree;
  };
  struct Outputs {
    Lookup<Item> items;
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kServer)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Offer& offer) {
    Item* item = outputs.items.Modify(offer.item);
    // The other hero may have been quicker.
    if (item == nullptr || item->carrier || item->count == 0) return;
    for (std::size_t i = 0; i < inputs.carried.size(); ++i) {
      if (inputs.carried[i].kind != item->kind) continue;
      outputs.items.Modify(inputs.carried.EntityAt(i))->count += std::exchange(item->count, 0);
      return outputs.commands.Destroy(offer.item);
    }
    item->carrier = *inputs.self;
    outputs.commands.SetParent(offer.item, inputs.tree.Find(*inputs.self, item->bone));
    outputs.commands.Set(offer.item, TransformComponent{});
    outputs.commands.SetEnabled<SphereCollider>(offer.item, false);
  }
};

class Weigh : public System {
 public:
  struct Inputs {
    Many<Item, FromReferrers<&Item::carrier>> carried;
  };
  struct Outputs {
    Computed<Burden> burden;
  };
  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)
  RUNS_ON(kServer)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    float weight = 0;
    for (const Item& item : inputs.carried) weight += item.weight * static_cast<float>(item.count);
    outputs.burden.Modify().weight = weight;
  }
};

class LeaveLoot : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Loot> loot;
    Required<EntityID, FromParentWith<Room>> room;
    TemplateData data;
  };
  struct Outputs {
    Random random;
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kServer)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Died& died) {
    outputs.commands.Destroy(*inputs.self);
    const auto* table = inputs.data.Read<LootTable>(inputs.loot->table.name);
    if (table == nullptr) return;
    for (const LootTable::Drop& drop : table->drops) {
      if (!outputs.random.Chance(drop.chance)) continue;
      outputs.commands.SpawnEntityFromTemplate(drop.item.name, *inputs.room,
                                               EntityPatch(At(Scatter(died.at, outputs.random))));
    }
  }
};

class BreakOpen : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Chest> chest;
    Required<MatrixComponent> place;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kServer)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Use& /*use*/) {
    inputs.events->handle->RegisterEventWithEntity(
        *inputs.self, Died{*inputs.self, inputs.place->matrix.Position()});
  }
};

}  // namespace keep
