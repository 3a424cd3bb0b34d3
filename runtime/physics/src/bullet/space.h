#pragma once

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include <memory>
#include <unordered_map>
#include <vector>

#include "bullet/body.h"

namespace warren::physics {

/// The bodies, and where their colliders are. Its const functions are safe on any thread.
class Space {
 public:
  enum Kind : std::uint8_t { kSolids, kTriggers };
  using Bodies = std::unordered_map<Entity, std::unique_ptr<Body>>;

  /// Null unless it is present.
  Body* Find(Entity entity) const;
  /// Also those that are not.
  Bodies& All() { return bodies_; }
  const Bodies& All() const { return bodies_; }

  /// Gives a body a new spec, and makes it present. Call `Flush` after the last.
  void Put(Body& body, const BodySpec& spec);
  void Flush();
  /// Takes its colliders away.
  void Withdraw(Body& body);
  void Move(Body& body, const btTransform& pose);
  /// Lets `ForEachNear` find its solids anywhere on their way, until it is next moved.
  void Stretch(Body& body, const btVector3& travel);

  bool HasTriggers() const { return trees_[kTriggers].m_root != nullptr; }
  /// Visits, in no order that may matter, at least the colliders that the box meets on its way.
  void ForEachNear(Kind kind, const Bounds& box, const btVector3& travel,
                   FunctionRef<void(const Collider&)> visit) const;
  /// Exactly those, oldest first.
  std::vector<const Collider*> ListNear(Kind kind, const Bounds& box,
                                        const btVector3& travel) const;

 private:
  void Unlink(std::vector<Collider>& colliders);
  void Fit(Collider& collider, const Bounds& bounds);
  /// Bullet never balances a tree, and what is added in a row makes it a list.
  void Watch(btDbvt& tree, const btDbvtNode* leaf);

  Bodies bodies_;
  btDbvt trees_[2];
  /// Those that are in no tree yet.
  std::vector<Collider*> waiting_;
  /// How many levels too deep the leaves have been put since a tree was last rebuilt.
  int excess_ = 0;
};

}  // namespace warren::physics
