#include "bullet/space.h"

#include <algorithm>
#include <span>

namespace warren::physics {
namespace {

btDbvtVolume TreeVolume(const Bounds& bounds) {
  return btDbvtVolume::FromMM(bounds.low, bounds.high);
}

/// Joins leaves into a tree by halving them along their longest spread. Bullet's own way puts a
/// floor among the small things that stand on it, so that every search goes down both sides.
btDbvtNode* Join(std::span<btDbvtNode*> leaves, std::vector<btDbvtNode*>& spare) {
  if (leaves.size() == 1) return leaves.front();
  btDbvtNode* node = spare.back();
  spare.pop_back();
  node->volume = leaves.front()->volume;
  for (const btDbvtNode* leaf : leaves) Merge(node->volume, leaf->volume, node->volume);
  const btVector3 lengths = node->volume.Lengths();
  const int axis = lengths.maxAxis();
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): it goes by their sizes.
  const auto large = std::partition(leaves.begin(), leaves.end(), [&](const btDbvtNode* leaf) {
    return 2 * leaf->volume.Lengths()[axis] < lengths[axis];
  });
  auto half = static_cast<std::size_t>(large - leaves.begin());
  if (half == leaves.size() || 2 * half < leaves.size()) {
    half = leaves.size() / 2;
    std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const btDbvtNode* leaf) { return leaf->volume.Center()[axis]; });
  }
  node->childs[0] = Join(leaves.first(half), spare);
  node->childs[1] = Join(leaves.subspan(half), spare);
  node->childs[0]->parent = node->childs[1]->parent = node;
  return node;
}

void Rebuild(btDbvt& tree) {
  if (tree.m_root == nullptr) return;
  std::vector<btDbvtNode*> leaves;
  std::vector<btDbvtNode*> inner;
  (tree.m_root->isleaf() ? leaves : inner).push_back(tree.m_root);
  for (std::size_t i = 0; i < inner.size(); ++i) {
    for (btDbvtNode* child : inner[i]->childs) (child->isleaf() ? leaves : inner).push_back(child);
  }
  tree.m_root = Join(leaves, inner);
  tree.m_root->parent = nullptr;
}

}  // namespace

Body* Space::Find(Entity entity) const {
  const auto found = bodies_.find(entity);
  return found != bodies_.end() && found->second->present ? found->second.get() : nullptr;
}

void Space::Unlink(std::vector<Collider>& colliders) {
  for (const Collider& each : colliders)
    trees_[each.trigger ? kTriggers : kSolids].remove(each.leaf);
  colliders.clear();
}

void Space::Withdraw(Body& body) {
  Unlink(body.solids);
  Unlink(body.triggers);
  body.present = false;
}

void Space::Put(Body& body, const BodySpec& spec) {
  const auto same_forms = [](const std::vector<Part>& a, const std::vector<Part>& b) {
    return std::ranges::equal(a, b, {}, &Part::form, &Part::form);
  };
  const bool solids =
      !body.present || spec.build != body.spec.build || !same_forms(spec.solids, body.spec.solids);
  const bool triggers = !body.present || spec.fittings != body.spec.fittings ||
                        !same_forms(spec.triggers, body.spec.triggers);
  body.spec = spec;
  body.present = true;
  if (solids) {
    Unlink(body.solids);
    body.BuildSolids();
    for (Collider& each : body.solids) waiting_.push_back(&each);
  }
  if (triggers) {
    Unlink(body.triggers);
    body.BuildTriggers();
    for (Collider& each : body.triggers) waiting_.push_back(&each);
  }
  const btTransform pose = body.TruePose();
  if (solids || triggers || !(pose == body.pose)) Move(body, pose);
}

void Space::Flush() {
  // In a shuffled order, which keeps the tree shallow.
  for (std::size_t left = waiting_.size(); left > 0; --left) {
    std::swap(waiting_[Digest().Add(std::uint64_t{left}).Value() % left], waiting_[left - 1]);
    Collider& collider = *waiting_[left - 1];
    btDbvt& tree = trees_[collider.trigger ? kTriggers : kSolids];
    collider.leaf = tree.insert(TreeVolume(collider.bounds), &collider);
    Watch(tree, collider.leaf);
  }
  // A level that has just been loaded is worth the best tree.
  if (2 * waiting_.size() > static_cast<std::size_t>(trees_[kSolids].m_leaves) + 100)
    Rebuild(trees_[kSolids]);
  waiting_.clear();
}

void Space::Watch(btDbvt& tree, const btDbvtNode* leaf) {
  constexpr int kDeep = 64;
  int depth = 0;
  for (; leaf != nullptr; leaf = leaf->parent) ++depth;
  excess_ += std::max(0, depth - kDeep);
  if (excess_ / kDeep <= tree.m_leaves) return;
  excess_ = 0;
  Rebuild(tree);
}

void Space::Fit(Collider& collider, const Bounds& bounds) {
  if (collider.leaf == nullptr) return;
  // With room to move in, and not so much that it is found for nothing.
  const double room = collider.body->IsStatic() ? 0 : std::min(0.1, bounds.Half().length() / 4);
  const btDbvtVolume& old = collider.leaf->volume;
  if (old.Contain(TreeVolume(bounds)) && TreeVolume(bounds.Grown(3 * room)).Contain(old)) return;
  btDbvt& tree = trees_[collider.trigger ? kTriggers : kSolids];
  btDbvtVolume volume = TreeVolume(bounds.Grown(room));
  tree.update(collider.leaf, volume);
  Watch(tree, collider.leaf);
}

void Space::Move(Body& body, const btTransform& pose) {
  body.pose = pose;
  body.PlaceColliders();
  for (Collider& each : body.solids) Fit(each, each.bounds);
  for (Collider& each : body.triggers) Fit(each, each.bounds);
}

void Space::Stretch(Body& body, const btVector3& travel) {
  for (Collider& each : body.solids) Fit(each, each.bounds.Swept(travel));
}

// Bullet's own walks allocate a stack, or share one.
void Space::ForEachNear(Kind kind, const Bounds& box, const btVector3& travel,
                        FunctionRef<void(const Collider&)> visit) const {
  const btDbvtVolume swept = TreeVolume(box.Swept(travel));
  const bool far = travel.length2() > box.Half().length2();
  for (const btDbvtNode* node = trees_[kind].m_root; node != nullptr;) {
    if (Intersect(swept, node->volume) &&
        (!far || box.Meets({node->volume.Mins(), node->volume.Maxs()}, travel))) {
      if (node->isinternal()) {
        node = node->childs[0];
        continue;
      }
      visit(*static_cast<const Collider*>(node->data));
    }
    while (node->parent != nullptr && node->parent->childs[1] == node) node = node->parent;
    node = node->parent != nullptr ? node->parent->childs[1] : nullptr;
  }
}

std::vector<const Collider*> Space::ListNear(Kind kind, const Bounds& box,
                                             const btVector3& travel) const {
  std::vector<const Collider*> near;
  ForEachNear(kind, box, travel, [&](const Collider& each) {
    if (box.Meets(each.bounds, travel)) near.push_back(&each);
  });
  std::ranges::sort(near, [](const Collider* a, const Collider* b) {
    return a->body != b->body ? IsOlder(a->body, b->body) : a->index < b->index;
  });
  return near;
}

}  // namespace warren::physics
