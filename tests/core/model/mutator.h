#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "core/model/naive_world.h"
#include "warren/warren.h"

namespace kit::model {

/// Makes the same random structural changes to a world and to its model.
class Mutator {
 public:
  /// It steers the number of entities towards `size`.
  Mutator(warren::World& world, NaiveWorld& model, std::uint32_t seed, std::size_t size);

  std::size_t Below(std::size_t limit) { return random_() % limit; }
  Entity AnyEntity() { return model_.All()[Below(model_.All().size())]; }
  int NextValue() { return ++last_value_; }

  void ChangeNow(std::size_t count);
  void ChangeLater(warren::Commands& commands, std::size_t count);
  /// Adds a subtree big enough for its top to become an anchor of the ancestor caches.
  void AddCrowd();
  /// Merges a patch into an entity.
  void Merge();
  /// Changes the template, and the model as that should. The world is the caller's to change.
  /// An entity that the model gains has a made-up handle.
  warren::Template EditTemplate(bool may_remove);
  void Rename(const Renaming& renaming);
  /// Some handles that have gone stale.
  const std::vector<Entity>& Dead() const { return dead_; }

 private:
  template <class Api>
  void Change(Api& api, std::vector<Entity>& doomed);
  template <class Api>
  void ChangeComponent(Api& api, Entity entity);
  warren::Template Body() const;
  void InsertCoin(std::size_t index);
  void RemoveCoin(std::size_t index);
  void Spawn(Entity parent);
  void Write(Entity entity);
  /// Leans towards the newest entity, to make chains deeper than the tables' cap, and towards the
  /// tops of crowds.
  Entity Pick();
  void Bury(Entity entity);

  warren::World& world_;
  NaiveWorld& model_;
  std::mt19937 random_;
  std::size_t size_;
  int last_value_ = 0;
  /// The template's `Health`, and the `Shield` of each unnamed sibling that leads its children.
  int health_ = 6;
  std::vector<int> coins_;
  Entity newest_;
  std::vector<Entity> crowds_;
  std::vector<Entity> dead_;
};

}  // namespace kit::model
