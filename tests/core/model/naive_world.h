#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <unordered_map>
#include <vector>

#include "warren/entity.h"

// The specification of a world, as a plain tree that is walked afresh for every question.
namespace kit::model {

using warren::Entity;

enum Kind : std::uint8_t {
  kHealth,
  kBurning,
  kActor,
  kSelected,
  kSpeed,
  kCounter,
  kShield,
  kProbe,
  kBuff,
  kKindCount,
};

enum class From : std::uint8_t { kSelf, kParents, kSelfOrParents, kParentWith, kUnder, kRoot };

struct Search {
  Kind kind = kHealth;
  From from = From::kSelf;
  Kind marker = kActor;
};

struct Instance {
  int value = 0;
  double expiry = std::numeric_limits<double>::infinity();
};

struct Slot {
  bool Counts() const { return !instances.empty() && enabled; }

  std::vector<Instance> instances = {};
  bool enabled = true;
  /// Ignored since the last sync point, so only its descendants still see it.
  bool hidden = false;
};

struct Node {
  Entity parent;
  std::vector<Entity> children = {};
  std::array<Slot, kKindCount> slots = {};
  /// Its place in `NaiveWorld::All`.
  std::size_t place = 0;
  /// Which part of the template it was spawned as, or 0.
  int part = 0;
  /// The entity that was spawned with it, at the top.
  Entity body = {};
};

/// What each handle has become. One that is not listed is unchanged.
struct Renaming : std::unordered_map<Entity, Entity> {
  void Apply(Entity& entity) const {
    if (contains(entity)) entity = at(entity);
  }
};

class NaiveWorld {
 public:
  explicit NaiveWorld(Entity root);

  Entity Root() const { return all_.front(); }
  const std::vector<Entity>& All() const { return all_; }
  bool Exists(Entity entity) const { return nodes_.contains(entity); }
  Node& operator[](Entity entity) { return nodes_.at(entity); }
  const Node& operator[](Entity entity) const { return nodes_.at(entity); }

  void Create(Entity entity, Entity parent);
  void Destroy(Entity entity);
  void Reset(Entity entity, Entity fresh);
  void SetParent(Entity entity, Entity parent);
  void Rename(const Renaming& renaming);

  /// Nearest first.
  std::vector<Entity> Ancestors(Entity entity) const;
  /// Parents first, starting with the entity.
  std::vector<Entity> Subtree(Entity entity) const;
  bool IsInSubtree(Entity entity, Entity top) const;
  /// Null when the lookup finds nothing.
  const Instance* Find(Entity entity, Search search) const;

  void DisableHidden();
  void Expire(double time);

 private:
  std::unordered_map<Entity, Node> nodes_;
  std::vector<Entity> all_;
};

}  // namespace kit::model
