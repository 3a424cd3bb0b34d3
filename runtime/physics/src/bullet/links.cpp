#include "bullet/links.h"

#include <algorithm>

namespace warren::physics {

void Links::Add(Body& owner) {
  for (std::size_t i = 0; i < owner.memory.joints.size(); ++i) {
    if (const Entity other = owner.memory.joints[i].other) naming_[other].emplace(&owner, i);
  }
}

void Links::Remove(Body& owner) {
  for (std::size_t i = 0; i < owner.memory.joints.size(); ++i) {
    const auto found = naming_.find(owner.memory.joints[i].other);
    if (found == naming_.end()) continue;
    found->second.erase({&owner, i});
    if (found->second.empty()) naming_.erase(found);
  }
}

const Links::Joints& Links::Naming(const Body& body) const {
  static const Joints kNone;
  const auto found = naming_.empty() ? naming_.end() : naming_.find(body.spec.entity);
  return found != naming_.end() ? found->second : kNone;
}

void Links::ForEachPartner(const Body& body, FunctionRef<void(Body&)> visit) const {
  for (const JointMemory& joint : body.memory.joints) {
    if (Body* other = space_.Find(joint.other)) visit(*other);
  }
  for (const auto& [owner, index] : Naming(body)) visit(*owner);
}

void Links::ForEachLink(Body& body, FunctionRef<void(const Link&)> visit) const {
  const auto offer = [&](const Link& link) {
    if (link.Spec().rest.bTaken && !link.Memory().breach) visit(link);
  };
  for (std::size_t i = 0; i < body.memory.joints.size(); ++i) {
    const Entity named = body.memory.joints[i].other;
    Body* other = named ? space_.Find(named) : nullptr;
    if (!named || other != nullptr) offer({&body, i, other});
  }
  for (const auto& [owner, index] : Naming(body)) offer({owner, index, &body});
}

bool Links::Exempts(const Body& a, const Body& b) const {
  const auto names = [&](const Body& owner, const Body& other) {
    const Joints& joints = Naming(other);
    auto* key = const_cast<Body*>(&owner);
    for (auto each = joints.lower_bound({key, 0}); each != joints.end() && each->first == key;
         ++each) {
      if (!owner.spec.joints[each->second].collides) return true;
    }
    return false;
  };
  return !naming_.empty() && (names(a, b) || names(b, a));
}

}  // namespace warren::physics
