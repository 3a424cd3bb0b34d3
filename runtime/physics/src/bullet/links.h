#pragma once

#include <set>
#include <unordered_map>
#include <utility>

#include "bullet/space.h"

namespace warren::physics {

/// A joint that holds.
struct Link {
  JointSpec& Spec() const { return owner->spec.joints[index]; }
  JointMemory& Memory() const { return owner->memory.joints[index]; }

  Body* owner;
  std::size_t index;
  /// Null for the world.
  Body* other;
};

/// Finds the joints of a body from either end. It goes by what the bodies remember.
class Links {
 public:
  explicit Links(const Space& space) : space_(space) {}

  /// Call the second before the body's joints change, and the first after.
  void Add(Body& owner);
  void Remove(Body& owner);
  void Clear() { naming_.clear(); }

  /// Visits the bodies that it names or is named by, whether or not the joints hold.
  void ForEachPartner(const Body& body, FunctionRef<void(Body&)> visit) const;
  /// These two need the bodies to have taken their specs.
  void ForEachLink(Body& body, FunctionRef<void(const Link&)> visit) const;
  /// Whether a joint keeps the two from colliding.
  bool Exempts(const Body& a, const Body& b) const;

 private:
  using Joints = std::set<std::pair<Body*, std::size_t>>;

  const Joints& Naming(const Body& body) const;

  const Space& space_;
  /// By the entity that they name.
  std::unordered_map<Entity, Joints> naming_;
};

}  // namespace warren::physics
