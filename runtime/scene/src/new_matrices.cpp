#include <algorithm>
#include <span>
#include <vector>

#include "warren/components.warren.h"
#include "warren/extension.h"
#include "warren/follower.h"
#include "warren/introspection.h"
#include "warren/math.h"
#include "warren/placement.h"

namespace warren {
namespace {

/// Computes the world matrix of each entity that has just come to have both a transform and a
/// matrix, before any handler or system reads it. That cannot be done at once, because the game
/// often writes the transform next. It acts only while the module's system is enabled.
class NewMatrices : public Extension {
 public:
  explicit NewMatrices(World& world)
      : world_(world),
        gains_(*Newcomers::Create(world,
                                  {&TypeOf<MatrixComponent>(), &TypeOf<TransformComponent>()})) {}

  WARREN_DECLARE_EXTENSION

  /// Handlers may move them, so they stay listed.
  void BeforeHandlers() override {
    ListGains();
    Compute(std::span(pending_.listed).subspan(pending_.drafted));
    pending_.drafted = pending_.listed.size();
  }
  void BeforeSystems() override {
    ListGains();
    Compute(pending_.listed);
    Clear();
  }

  void OnCapture(std::any& state) override {
    ListGains();
    if (!state.has_value()) state.emplace<Pending>();
    *std::any_cast<Pending>(&state) = pending_;
  }
  void OnRestore(const std::any& state) override {
    gains_.Skip();
    pending_ = *std::any_cast<Pending>(&state);
  }

  // A subtree is new where it is put. A whole world keeps its matrices, apart from those that its
  // save lists, and so keeps its future.
  void OnSave(const SavedPart& part) override {
    if (!part.whole) return;
    ListGains();
    PendingMatrices note;
    for (std::size_t i = 0; i < pending_.listed.size(); ++i) {
      const Entity entity = pending_.listed[i];
      if (Enabled<TransformComponent>(world_, entity) == nullptr ||
          Enabled<MatrixComponent>(world_, entity) == nullptr)
        continue;
      (i < pending_.drafted ? note.drafted : note.waiting).push_back(entity);
    }
    if (!note.drafted.empty() || !note.waiting.empty()) part.add_note(note);
  }
  void OnLoad(const LoadedPart& part) override {
    if (!part.whole) return;
    gains_.Skip();
    Clear();
    for (const Value& value : part.notes) {
      const auto* note = value.As<PendingMatrices>();
      if (note == nullptr) continue;
      pending_ = {note->drafted, note->drafted.size()};
      pending_.listed.insert(pending_.listed.end(), note->waiting.begin(), note->waiting.end());
    }
  }

 private:
  struct Pending {
    /// Some may be there twice, have been destroyed or lack a component.
    std::vector<Entity> listed;
    /// How many of the first have been computed for handlers.
    std::size_t drafted = 0;
  };
  struct Space {
    Entity entity;
    Matrix4x4 matrix;
  };

  void ListGains() { gains_.Take(pending_.listed); }

  void Clear() {
    // The memory for a whole level is not kept for the next bullet.
    constexpr std::size_t kFew = 4096;
    if (pending_.listed.capacity() > kFew) {
      pending_ = {};
      spaces_.shrink_to_fit();
      steps_.shrink_to_fit();
      space_of_ = std::vector<std::uint32_t>();
    }
    pending_.listed.clear();
    pending_.drafted = 0;
  }

  Matrix4x4 Place(Entity entity, const TransformComponent& transform,
                  const Matrix4x4& space) const {
    return Compose(ScaleOf(world_, entity), transform.rotation, transform.position,
                   transform.bInheritFromParent ? space : spaces_.front().matrix);
  }

  std::uint32_t& SpaceIndexOf(Entity entity) {
    const std::uint32_t slot = SlotOf(entity).index;
    if (slot >= space_of_.size()) space_of_.resize(slot + 1);
    return space_of_[slot];
  }

  /// The matrix that the entity's children are relative to, from the transforms as they are now.
  /// The reference lasts until the next call.
  const Matrix4x4& SpaceOf(Entity entity) {
    for (; entity && SpaceIndexOf(entity) == 0; entity = world_.Parent(entity))
      path_.push_back(entity);
    std::uint32_t above = SpaceIndexOf(entity);
    for (; !path_.empty(); path_.pop_back()) {
      Space space = {path_.back(), spaces_[above].matrix};
      if (const auto* stored = Enabled<MatrixComponent>(world_, space.entity)) {
        const auto* transform = Enabled<TransformComponent>(world_, space.entity);
        space.matrix =
            transform != nullptr ? Place(space.entity, *transform, space.matrix) : stored->matrix;
      }
      above = SpaceIndexOf(space.entity) = static_cast<std::uint32_t>(spaces_.size());
      spaces_.push_back(space);
    }
    return spaces_[above].matrix;
  }

  /// Returns whether it was waiting to be computed. A stale handle's slot may have a new entity.
  bool Claim(Entity entity) {
    const std::uint32_t slot = SlotOf(entity).index;
    if (slot >= waiting_.size() || !waiting_[slot] || !world_.Exists(entity)) return false;
    waiting_[slot] = false;
    return true;
  }

  /// Computes an entity, and the waiting ones that hang from it. What was spawned together lies
  /// together, so this order finds far more in the processor's cache than the list's does.
  void ComputeFamily(Entity top) {
    for (steps_.emplace_back(top, &SpaceOf(world_.Parent(top))); !steps_.empty();) {
      const auto [entity, space] = steps_.back();
      steps_.pop_back();
      const auto* stored = Enabled<MatrixComponent>(world_, entity);
      const auto* transform = Enabled<TransformComponent>(world_, entity);
      if (stored == nullptr || transform == nullptr) continue;
      const Matrix4x4 matrix = Place(entity, *transform, *space);
      if (matrix != stored->matrix) world_.Modify<MatrixComponent>(entity)->matrix = matrix;
      for (const Entity child : world_.Children(entity)) {
        if (Claim(child)) steps_.emplace_back(child, &stored->matrix);
      }
    }
  }

  void Compute(std::span<const Entity> entities) {
    if (entities.empty() || !world_.IsSystemEnabled("warren::UpdateWorldMatrix")) return;
    for (const Entity entity : entities) {
      if (!world_.Exists(entity)) continue;
      const std::size_t slot = SlotOf(entity).index;
      if (slot >= waiting_.size()) waiting_.resize(slot + slot / 4 + 1);
      waiting_[slot] = true;
    }
    for (const Entity entity : entities) {
      if (Claim(entity)) ComputeFamily(entity);
    }
    for (; spaces_.size() > 1; spaces_.pop_back()) SpaceIndexOf(spaces_.back().entity) = 0;
  }

  World& world_;
  Newcomers gains_;
  Pending pending_;

  // What `SpaceOf` has worked out during one `Compute`, so that a deep tree takes linear time.
  /// The first is the identity, which is above the root.
  std::vector<Space> spaces_ = {{}};
  /// By slot, an index into `spaces_`; or 0.
  std::vector<std::uint32_t> space_of_;
  std::vector<Entity> path_;
  /// By slot.
  std::vector<bool> waiting_;
  /// The entities that `ComputeFamily` has yet to visit, each with its parent's matrix.
  std::vector<std::pair<Entity, const Matrix4x4*>> steps_;
};

}  // namespace
}  // namespace warren
