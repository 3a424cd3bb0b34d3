#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "warren/function_ref.h"
#include "warren/world.h"

namespace warren {

namespace detail {
class EditState;
}

struct EditOptions {
  /// What the hooks are told.
  LoadReason reason = LoadReason::kAdd;
  /// For a module that keeps its entities like those of another world: the components that it alone
  /// decides on. `needs` then adds none of them, and a reload of templates leaves them and the tree
  /// alone in the spawns that it has numbered.
  std::function<bool(const TypeInfo& type)> keeps = {};
};

/// A batch of changes whose hooks run together at its end, so that each sees all of it. A call that
/// fails changes nothing, and the batch goes on.
class WorldEdit {
 public:
  /// Calls `edit`, inside which the world's own structural calls fail. Then it adds what the new
  /// components `need`, runs the hooks in the order of the calls, and destroys what was asked. It
  /// is a structural call itself.
  static Status Apply(World& world, const EditOptions& options, FunctionRef<void(WorldEdit&)> edit);

  WorldEdit(const WorldEdit&) = delete;
  WorldEdit& operator=(const WorldEdit&) = delete;

  /// `before` is a child of `parent`, or null for the end. Fails as `World::Create` does.
  Entity Create(Entity parent, Entity before = {});
  Status Move(Entity entity, Entity parent, Entity before = {});
  Status Destroy(Entity entity);
  /// Gives a component these instances; with none, removes it. Those that it has are overwritten
  /// and load again, unless there are to be fewer: then all are replaced. Set each at most once.
  Status Set(Entity entity, const TypeInfo& type, std::span<const Value> values,
             bool enabled = true);
  template <class T>
  Status Set(Entity entity, const T& component) {
    const Value value(ConstView(*detail::ComponentInfo<T>(), &component));
    return Set(entity, value.Type(), {&value, 1});
  }

  /// A new number for `TemplateOrigin::spawn`.
  std::uint32_t NewSpawn();
  /// Makes the entity follow reloads of a template. False when there is no such template or node.
  bool SetOrigin(Entity entity, const TemplateOrigin& origin);

 private:
  explicit WorldEdit(detail::EditState& state) : state_(state) {}

  detail::EditState& state_;
};

}  // namespace warren
