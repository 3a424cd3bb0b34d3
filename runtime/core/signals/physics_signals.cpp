#include "physics_signals.h"

#include "absent_visitors.h"
#include "contacts.h"
#include "raycasts.h"

namespace warren::detail {
namespace {

class PhysicsSignals : public Extension {
 public:
  explicit PhysicsSignals(World& world) : world_(WorldState::Of(world)) {
    ExitTriggersOnDestruction(world_);
  }

  void AfterSystems() override { ExpireRaycasts(world_); }
  void BeforeReplace() override { ForgetTriggers(world_); }
  void OnSave(const SavedPart& part) override { AddAbsentVisitors(world_, part); }
  void AfterLoad(const LoadedPart& part) override {
    if (!part.whole) AdoptVisitors(world_, part.entities);
    for (const Value& note : part.notes) {
      if (&note.Type() != &TypeOf<AbsentVisitor>()) continue;
      ExitAbsentVisitor(world_, *static_cast<const AbsentVisitor*>(note.Data()));
    }
  }

 private:
  WorldState& world_;
};

}  // namespace

void AddCoreExtensions(World& world) { GetExtension<PhysicsSignals>(world); }

CollisionMasks MasksOf(const World& world, Entity entity) {
  const auto* masks = world.Get<CollisionMasks>(entity);
  return masks != nullptr && world.IsEnabled<CollisionMasks>(entity) ? *masks : CollisionMasks();
}

SignalState& SignalStateOf(World& world) {
  if (!world.Has<SignalState>(world.Root())) world.Add<SignalState>(world.Root());
  return *world.Modify<SignalState>(world.Root());
}

}  // namespace warren::detail
