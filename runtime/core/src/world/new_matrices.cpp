#include "world/new_matrices.h"

#include <utility>

#include "warren/math.h"
#include "world/world_state.h"

namespace warren::detail {
namespace {

template <class T>
ComponentStore& BuiltInStore(const WorldState& world) {
  return *world.storage.components.Find(Reflect<T>::kId);
}

/// Null in a world without the scene module.
const SystemInstance* MatrixSystem(const WorldState& world) {
  for (const SystemInstance* system : world.systems.InOrder()) {
    if (system->name == std::string_view("warren::UpdateWorldMatrix")) return system;
  }
  return nullptr;
}

}  // namespace

NewMatrices::NewMatrices(WorldState& world)
    : world_(world),
      transforms_(BuiltInStore<TransformComponent>(world)),
      scales_(BuiltInStore<ScaleComponent>(world)),
      matrices_(BuiltInStore<MatrixComponent>(world)) {}

void NewMatrices::Watch() {
  if (MatrixSystem(world_) != nullptr) transforms_.gains = matrices_.gains = &listed_;
}

bool NewMatrices::IsComputed(Entity entity) const {
  return world_.storage.entities.Exists(entity) &&
         transforms_.FindVisible(IndexOf(entity)) != nullptr &&
         matrices_.FindVisible(IndexOf(entity)) != nullptr;
}

Matrix4x4 NewMatrices::Place(EntityIndex entity, const TransformComponent& transform,
                             const Matrix4x4& space) const {
  const auto* scale = static_cast<const ScaleComponent*>(scales_.FindVisible(entity));
  return warren::Compose(scale != nullptr ? scale->scale : Vector3f{1, 1, 1}, transform.rotation,
                         transform.position,
                         transform.bInheritFromParent ? space : spaces_.front().matrix);
}

const Matrix4x4& NewMatrices::SpaceOf(EntityIndex entity) {
  for (; entity != 0 && space_of_[entity] == 0; entity = world_.storage.entities.ParentOf(entity)) {
    path_.push_back(entity);
  }
  std::uint32_t above = space_of_[entity];
  for (; !path_.empty(); path_.pop_back()) {
    const EntityIndex next = path_.back();
    Space space = {next, spaces_[above].matrix};
    if (const auto* stored = static_cast<const MatrixComponent*>(matrices_.FindVisible(next))) {
      const auto* transform = static_cast<const TransformComponent*>(transforms_.FindVisible(next));
      space.matrix = transform != nullptr ? Place(next, *transform, space.matrix) : stored->matrix;
    }
    above = space_of_[next] = static_cast<std::uint32_t>(spaces_.size());
    spaces_.push_back(space);
  }
  return spaces_[above].matrix;
}

void NewMatrices::Compute(std::span<const Entity> entities) {
  const SystemInstance* system = MatrixSystem(world_);
  if (system == nullptr || !system->enabled) return;
  const Entities& slots = world_.storage.entities;
  space_of_.resize(slots.SlotCount());
  const bool watched = matrices_.tracked || matrices_.changes_observed;
  for (const Entity handle : entities) {
    if (!slots.Exists(handle)) continue;
    const EntityIndex entity = IndexOf(handle);
    auto* stored = static_cast<MatrixComponent*>(matrices_.FindVisible(entity));
    const auto* transform = static_cast<const TransformComponent*>(transforms_.FindVisible(entity));
    if (stored == nullptr || transform == nullptr) continue;
    const Matrix4x4 matrix = Place(entity, *transform, SpaceOf(slots.ParentOf(entity)));
    if (watched && matrix != stored->matrix) world_.lifecycle.NoteWrite(entity, matrices_);
    stored->matrix = matrix;
  }
  for (; spaces_.size() > 1; spaces_.pop_back()) space_of_[spaces_.back().entity] = 0;
}

void NewMatrices::AddTo(WorldImage& image) const {
  PendingMatrices pending;
  for (std::size_t i = 0; i < listed_.size(); ++i) {
    std::vector<Entity>& list = i < drafted_ ? pending.drafted : pending.waiting;
    if (IsComputed(listed_[i]) && (list.empty() || list.back() != listed_[i])) {
      list.push_back(listed_[i]);
    }
  }
  if (pending.drafted.empty() && pending.waiting.empty()) return;
  image.events.push_back(
      {.value = Value(ConstView(TypeOf<PendingMatrices>(), &pending)), .entities = {Entity()}});
}

void NewMatrices::Restore(const PendingMatrices& saved) {
  listed_.insert(listed_.begin(), saved.drafted.begin(), saved.drafted.end());
  drafted_ += saved.drafted.size();
  listed_.insert(listed_.end(), saved.waiting.begin(), saved.waiting.end());
}

}  // namespace warren::detail
