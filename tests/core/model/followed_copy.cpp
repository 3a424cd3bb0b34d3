#include "core/model/followed_copy.h"

#include <unordered_set>

#include "core/kit.h"
#include "warren/codec.h"

namespace kit::model {

FollowedCopy::FollowedCopy(World& world)
    : world_(world),
      types_{&TypeOf<Shield>(), &TypeOf<Burning>(), &TypeOf<Buff>(), &TypeOf<Probe>(),
             &TypeOf<Counter>()},
      follower_(*Follower::Create(world, {.components = types_})) {
  copies_[world.Root()];
}

FollowedCopy::Part FollowedCopy::Read(Entity entity, const TypeInfo& type) const {
  Part part = {{}, world_.IsEnabled(entity, type)};
  for (std::size_t i = 0; world_.Get(entity, type, i).data != nullptr; ++i) {
    part.instances.push_back(Encode(world_.Get(entity, type, i)));
  }
  return part;
}

void FollowedCopy::Unlink(Entity entity) {
  const auto parent = copies_.find(copies_.at(entity).parent);
  if (parent != copies_.end()) std::erase(parent->second.children, entity);
}

void FollowedCopy::CatchUp() {
  const Changes& changes = follower_.Take();
  for (const Entity entity : changes.moved) Unlink(entity);
  for (const Entity entity : changes.destroyed) Unlink(entity);
  for (const Entity entity : changes.destroyed) ASSERT_EQ(copies_.erase(entity), 1);
  for (const Entity entity : changes.created) ASSERT_TRUE(copies_.try_emplace(entity).second);
  std::unordered_set<Entity> placed(changes.created.begin(), changes.created.end());
  placed.insert(changes.moved.begin(), changes.moved.end());
  std::unordered_set<Entity> parents;
  for (const Entity entity : placed)
    parents.insert(copies_.at(entity).parent = world_.Parent(entity));
  for (const Entity parent : parents) {
    std::vector<Entity> children = ChildrenOf(world_, parent);
    std::vector<Entity> others = children;
    std::erase_if(others, [&](Entity child) { return placed.contains(child); });
    ASSERT_EQ(std::exchange(copies_.at(parent).children, std::move(children)), others);
  }
  for (const Changes::Component& change : changes.components) {
    if (!world_.Exists(change.entity)) {
      EXPECT_TRUE(change.removed && !change.added);
      continue;
    }
    copies_.at(change.entity).parts[change.type] = Read(change.entity, *change.type);
  }
}

void FollowedCopy::CatchUpAndCompare() {
  CatchUp();
  ASSERT_EQ(copies_.size(), world_.EntityCount());
  for (auto& [entity, copy] : copies_) {
    ASSERT_EQ(copy.children, ChildrenOf(world_, entity));
    for (const TypeInfo* type : types_)
      ASSERT_TRUE(copy.parts[type] == Read(entity, *type)) << type->name;
  }
}

}  // namespace kit::model
