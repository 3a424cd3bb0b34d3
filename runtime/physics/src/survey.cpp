#include "survey.h"

#include <algorithm>
#include <utility>

#include "warren/introspection.h"

namespace warren::physics {

Survey::Survey(World& world)
    : world_(world),
      reader_(world),
      edits_(*Follower::Create(
          world, {.components =
                      Members::With<CollisionMasks, TransformComponent, ScaleComponent>::Types()})),
      matrices_(*Follower::Create(
          world, {.tree = false, .components = {&TypeOf<MatrixComponent>()}, .writes = false})) {
  const CachedQuery members = *world.CreateQuery(Members::Filter());
  members.ForEach([&](const QueryRow& row) { Touch(FindOrAdd(row.GetEntity())); });
}

Survey::Findings Survey::Take() {
  gone_.clear();
  count_ = 0;
  const Changes& changes = edits_.Take();
  Drop(changes.destroyed);
  CompareAnchors();
  for (const Entity entity : changes.moved) {
    if (Find(entity) == nullptr) continue;
    AddAncestors(entity);
    Sweep(entity);
  }
  for (const Changes::Component& change : changes.components) Note(change);
  for (const Changes::Component& change : matrices_.Take().components) Note(change);
  if (reader_.Forms().TakeChanged()) TouchMeshes();

  for (const Entity entity : touched_) FindOwner(entity);
  for (const Entity body : marked_) Read(body);
  touched_.clear();
  marked_.clear();
  ++round_;
  return {gone_, {specs_.data(), count_}};
}

Survey::Node* Survey::Find(Entity entity) {
  const std::uint32_t slot = SlotOf(entity).index;
  return entity && slot < nodes_.size() && nodes_[slot].entity == entity ? &nodes_[slot] : nullptr;
}

Survey::Node& Survey::FindOrAdd(Entity entity) {
  const std::uint32_t slot = SlotOf(entity).index;
  if (slot >= nodes_.size()) nodes_.resize(slot + 1);
  Node& node = nodes_[slot];
  if (node.entity != entity) {
    node = {.entity = entity};
    AddIfAnchor(node);
  }
  return node;
}

void Survey::AddAncestors(Entity entity) {
  for (Entity above = world_.Parent(entity); above; above = world_.Parent(above)) {
    if (std::exchange(FindOrAdd(above).branches, true)) return;
  }
}

void Survey::Drop(std::span<const Entity> destroyed) {
  std::vector<Entity> maimed;
  for (const Entity entity : destroyed) {
    Node* node = Find(entity);
    if (node == nullptr) continue;
    if (node->owner == entity) {
      gone_.push_back(entity);
      reader_.Forget(entity);
    } else if (node->owner) {
      maimed.push_back(node->owner);
    }
    *node = {};
  }
  for (const Entity body : maimed) Mark(body);
}

void Survey::Note(const Changes::Component& change) {
  const TypeInfo* type = change.type;
  const bool came_or_went = change.added || change.removed || change.toggled;
  Node* node = Find(change.entity);
  if (type == &TypeOf<TransformComponent>() || type == &TypeOf<ScaleComponent>() ||
      type == &TypeOf<MatrixComponent>()) {
    if (node == nullptr) return;
    if (came_or_went) AddIfAnchor(*node);
    Sweep(change.entity);
  } else if (type == &TypeOf<CollisionMasks>()) {
    if (node != nullptr) Touch(*node);
  } else if (node != nullptr || world_.Exists(change.entity)) {
    Touch(node != nullptr ? *node : FindOrAdd(change.entity));
    // The colliders below it may have another owner.
    if (came_or_went && (type == &TypeOf<RigidBody>() || type == &TypeOf<CharacterController>())) {
      Sweep(change.entity);
    }
  }
}

const Matrix4x4* Survey::AnchorMatrix(Entity entity) const {
  if (world_.IsEnabled<TransformComponent>(entity)) return nullptr;
  const auto* stored = Enabled<MatrixComponent>(world_, entity);
  return stored != nullptr ? &stored->matrix : nullptr;
}

void Survey::AddIfAnchor(Node& node) {
  const Matrix4x4* matrix = node.anchored ? nullptr : AnchorMatrix(node.entity);
  if (matrix == nullptr) return;
  node.anchored = true;
  anchors_.push_back({node.entity, *matrix});
}

void Survey::CompareAnchors() {
  std::size_t kept = 0;
  for (const Anchor& anchor : anchors_) {
    Node* node = Find(anchor.entity);
    if (node == nullptr || !node->anchored) continue;
    const Matrix4x4* matrix = AnchorMatrix(anchor.entity);
    node->anchored = matrix != nullptr;
    if (matrix == nullptr) continue;
    if (*matrix != anchor.matrix) Sweep(anchor.entity);
    anchors_[kept++] = {anchor.entity, *matrix};
  }
  anchors_.resize(kept);
}

void Survey::Touch(Node& node) {
  if (std::exchange(node.touched, round_) != round_) touched_.push_back(node.entity);
}

void Survey::Doubt(Entity entity) {
  if (Node* node = Find(entity)) Touch(*node);
}

void Survey::TouchMeshes() {
  for (Node& node : nodes_) {
    if (node.owner && world_.Has<MeshCollider>(node.entity)) Touch(node);
  }
}

void Survey::Sweep(Entity top) {
  stack_.push_back(top);
  while (!stack_.empty()) {
    Node* node = Find(stack_.back());
    stack_.pop_back();
    if (node == nullptr || std::exchange(node->swept, round_) == round_) continue;
    if (node->owner) Touch(*node);
    if (!node->branches) continue;
    for (const Entity child : world_.Children(node->entity)) stack_.push_back(child);
  }
}

void Survey::FindOwner(Entity entity) {
  if (Find(entity) == nullptr) return;
  const Entity owner = OwnerOf(world_, entity);
  const Entity before = std::exchange(Find(entity)->owner, owner);
  if (owner != before) {
    AddAncestors(entity);
    Mark(before);
  }
  Mark(owner);
}

void Survey::Mark(Entity body) {
  Node* node = Find(body);
  if (node != nullptr && std::exchange(node->marked, round_) != round_) marked_.push_back(body);
}

void Survey::ListLimbs(Entity body) {
  limbs_.clear();
  if (!Find(body)->branches) return;
  stack_.push_back(body);
  while (!stack_.empty()) {
    const Node* node = Find(stack_.back());
    stack_.pop_back();
    if (node == nullptr || (node->owner && node->owner != body)) continue;
    if (node->owner && node->entity != body) limbs_.push_back(node->entity);
    if (!node->branches) continue;
    const auto first = static_cast<std::ptrdiff_t>(stack_.size());
    for (const Entity child : world_.Children(node->entity)) stack_.push_back(child);
    std::reverse(stack_.begin() + first, stack_.end());
  }
}

void Survey::Read(Entity body) {
  if (Find(body)->owner != body) {
    reader_.Forget(body);
    gone_.push_back(body);
    return;
  }
  ListLimbs(body);
  if (count_ == specs_.size()) specs_.emplace_back();
  if (reader_.Read(body, limbs_, specs_[count_])) {
    ++count_;
  } else {
    gone_.push_back(body);
  }
}

}  // namespace warren::physics
