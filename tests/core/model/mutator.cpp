#include "core/model/mutator.h"

#include "core/model/detour.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/model/witness.h"

namespace kit::model {

using warren::EntityPatch;
using warren::World;

/// The `part` of the template's top entity. A coin's is its value.
constexpr int kBody = -1;

Mutator::Mutator(World& world, NaiveWorld& model, std::uint32_t seed, std::size_t size)
    : world_(world), model_(model), random_(seed), size_(size) {
  EXPECT_TRUE(world.AddTemplate(Body()));
}

warren::Template Mutator::Body() const {
  using namespace Components;  // NOLINT(google-build-using-namespace)
  const EntityPatch hand =
      EntityPatch(Speed{}, Counter{}, Probe{3}).AddChild("", EntityPatch(Speed{}));
  const EntityPatch arm =
      EntityPatch(Speed{}, Selected{}, Burning{4}, Buff{5, ""}).AddChild("", hand);
  const EntityPatch leg = EntityPatch(Speed{}, Actor{}).AddChild("", EntityPatch(Speed{}));
  EntityPatch body(Speed{}, WithValue<Health>(health_));
  for (const int coin : coins_) body.AddChild("", EntityPatch(WithValue<Shield>(coin)));
  return body.AddChild("", arm).AddChild("", leg).ToTemplate("Body");
}

void Mutator::Merge() {
  const Entity entity = Pick();
  Slot& slot = model_[entity].slots[kHealth];
  slot.instances.resize(1);
  slot.instances[0].value = NextValue();
  EXPECT_TRUE(world_.ApplyTemplateToEntity(EntityPatch(WithValue<Components::Health>(last_value_)),
                                           entity));
}

void Mutator::InsertCoin(std::size_t index) {
  const auto coin = coins_.insert(coins_.begin() + static_cast<std::ptrdiff_t>(index), NextValue());
  for (const Entity body : model_.Subtree(model_.Root())) {
    if (model_[body].part != kBody) continue;
    const Entity added = Entity::FromBits(static_cast<std::uint64_t>(NextValue()));
    model_.Create(added, body);
    model_[added].slots[kShield].instances = {{*coin}};
    model_[added].part = *coin;
    model_[added].body = body;
    // It follows the last of the earlier coins that the body still has.
    std::vector<Entity>& children = model_[body].children;
    auto place = children.begin();
    for (auto earlier = coins_.begin(); earlier != coin; ++earlier) {
      const auto found = std::find_if(children.begin(), children.end(), [&](Entity child) {
        return model_[child].part == *earlier && model_[child].body == body;
      });
      if (found != children.end()) place = found + 1;
    }
    std::rotate(place, children.end() - 1, children.end());
  }
}

void Mutator::RemoveCoin(std::size_t index) {
  for (const Entity entity : model_.Subtree(model_.Root())) {
    if (model_[entity].part != coins_[index]) continue;
    for (const Entity child : std::vector(model_[entity].children))
      model_.SetParent(child, model_[entity].parent);
    model_.Destroy(entity);
  }
  coins_.erase(coins_.begin() + static_cast<std::ptrdiff_t>(index));
}

warren::Template Mutator::EditTemplate(bool may_remove) {
  const std::size_t choice = Below(3);
  if (choice == 0 && coins_.size() < 4) {
    InsertCoin(Below(coins_.size() + 1));
  } else if (choice == 1 && may_remove && !coins_.empty()) {
    RemoveCoin(Below(coins_.size()));
  } else {
    const int old = std::exchange(health_, NextValue());
    for (const Entity entity : model_.All()) {
      for (Instance& health : model_[entity].slots[kHealth].instances) {
        if (model_[entity].part == kBody && health.value == old) health.value = health_;
      }
    }
  }
  return Body();
}

void Mutator::Rename(const Renaming& renaming) {
  renaming.Apply(newest_);
  for (Entity& top : crowds_) renaming.Apply(top);
}

Entity Mutator::Pick() {
  const std::size_t choice = Below(8);
  const Entity leaning = choice < 3                        ? newest_
                         : choice == 3 && !crowds_.empty() ? crowds_[Below(crowds_.size())]
                                                           : Entity();
  return model_.Exists(leaning) ? leaning : AnyEntity();
}

void Mutator::Bury(Entity entity) {
  if (dead_.size() < 16) dead_.push_back(entity);
  dead_[Below(dead_.size())] = entity;
}

void Mutator::Spawn(Entity parent) {
  const Entity body = *world_.SpawnEntityFromTemplate("Body", parent);
  const auto add = [&](Entity above, std::size_t nth, std::vector<std::pair<Kind, int>> values) {
    Entity entity = body;
    if (above != parent) {
      auto child = world_.Children(above).begin();
      for (; nth > 0; --nth) ++child;
      entity = *child;
    }
    model_.Create(entity, above);
    values.emplace_back(kSpeed, 1);
    for (const auto& [kind, value] : values) model_[entity].slots[kind].instances = {{value}};
    return entity;
  };
  model_[add(parent, 0, {{kHealth, health_}})].part = kBody;
  for (std::size_t i = 0; i < coins_.size(); ++i) {
    Node& coin = model_[add(body, i, {{kShield, coins_[i]}})];
    coin.slots[kSpeed] = {};
    coin.part = coins_[i];
    coin.body = body;
  }
  const Entity arm = add(body, coins_.size(), {{kSelected, 0}, {kBurning, 4}, {kBuff, 5}});
  newest_ = add(add(arm, 0, {{kCounter, 0}, {kProbe, 3}}), 0, {});
  add(add(body, coins_.size() + 1, {{kActor, 0}}), 0, {});
}

void Mutator::AddCrowd() {
  const Entity top = world_.Create(model_.Root());
  model_.Create(top, model_.Root());
  crowds_.push_back(top);
  for (int i = 0; i < 2100; ++i) {
    const Entity member = world_.Create(top);
    model_.Create(member, top);
    if (i % 8 != 0) continue;
    world_.Add<Components::Speed>(member);
    model_[member].slots[kSpeed].instances = {{1}};
  }
}

void Mutator::Write(Entity entity) {
  const auto kind = static_cast<Kind>(Below(2) == 0 ? kHealth : kBurning);
  std::vector<Instance>& instances = model_[entity].slots[kind].instances;
  if (instances.empty()) return;
  instances.front().value = NextValue();
  WithType(kind, [&]<class T>(const T& /*type*/) {
    *world_.Modify<T>(entity) = WithValue<T>(instances.front().value);
  });
}

template <class Api>
void Mutator::ChangeComponent(Api& api, Entity entity) {
  const auto kind = static_cast<Kind>(Below(kKindCount));
  Slot& slot = model_[entity].slots[kind];
  WithType(kind, [&]<class T>(const T& /*type*/) {
    if (slot.instances.empty() || (kind == kBuff && Below(2) == 0)) {
      const float lifetime = Below(6) == 0 ? static_cast<float>(Below(4)) : warren::kForever;
      const T value = WithValue<T>(NextValue());
      api.Add(entity, value, lifetime);
      slot.instances.push_back({ValueOf(value), world_.Time() + lifetime});
    } else if (Below(3) == 0) {
      slot.enabled = !slot.enabled;
      api.template SetEnabled<T>(entity, slot.enabled);
    } else if (kind != kSpeed || Below(4) == 0) {
      api.template Remove<T>(entity);
      slot = {};
    }
  });
}

template <class Api>
void Mutator::Change(Api& api, std::vector<Entity>& doomed) {
  constexpr bool kNow = std::is_same_v<Api, World>;
  const Entity entity = Pick();
  const bool grow = model_.All().size() < size_;
  const std::size_t choice = Below(20);
  if (choice < 4 && grow) {
    newest_ = api.Create(entity);
    model_.Create(newest_, entity);
    if (Below(4) == 0) return;
    api.template Add<Components::Speed>(newest_);
    model_[newest_].slots[kSpeed].instances = {{1}};
  } else if (choice == 4 && grow && kNow) {
    Spawn(entity);
  } else if (choice == 5 && kNow) {
    Write(entity);
  } else if (choice >= 10 || entity == model_.Root()) {
    ChangeComponent(api, entity);
  } else if (choice >= 7) {
    const Entity parent = Pick();
    if (!model_.IsInSubtree(parent, entity)) {
      api.SetParent(entity, parent);
      model_.SetParent(entity, parent);
    } else if constexpr (kNow) {
      EXPECT_FALSE(api.SetParent(entity, parent));
    }
  } else if (model_.Subtree(entity).size() > 12 && Below(40) != 0) {
    return;  // Big subtrees must mostly survive, or nothing would grow deep.
  } else if (Below(4) == 0) {
    model_.Reset(entity, api.Reset(entity));
    Bury(entity);
  } else {
    api.Destroy(entity);
    doomed.push_back(entity);
  }
}

void Mutator::ChangeNow(std::size_t count) {
  for (std::size_t i = 0; i < count; ++i) {
    std::vector<Entity> doomed;
    Change(world_, doomed);
    ExpectValid(world_);
    if (doomed.empty()) continue;
    model_.Destroy(doomed.front());
    Bury(doomed.front());
  }
}

void Mutator::ChangeLater(warren::Commands& commands, std::size_t count) {
  std::vector<Entity> doomed;
  for (std::size_t i = 0; i < count; ++i) Change(commands, doomed);
  for (const Entity entity : doomed) {
    if (model_.Exists(entity)) model_.Destroy(entity);
    Bury(entity);
  }
}

}  // namespace kit::model
