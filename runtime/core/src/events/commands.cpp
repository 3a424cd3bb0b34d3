#include "warren/commands.h"

#include "spawning/spawn.h"
#include "world/structure.h"
#include "world/world_state.h"

namespace warren {
namespace {

using detail::WorldState;

/// Owns a reserved handle until its command has run, so that one which is never used goes stale.
class Reservation {
 public:
  explicit Reservation(WorldState& world)
      : world_(&world), entity_(world.storage.entities.Reserve()) {}
  Reservation(Reservation&& other) noexcept
      : world_(std::exchange(other.world_, nullptr)), entity_(other.entity_) {}
  Reservation& operator=(Reservation&&) = delete;
  ~Reservation() {
    if (world_ != nullptr) world_->storage.entities.ReleaseIfUnused(entity_);
  }

  WorldState& State() const { return *world_; }
  Entity Handle() const { return entity_; }

 private:
  WorldState* world_;
  Entity entity_;
};

/// Defers `create(state, handle)`, and returns the handle.
template <class Create>
Entity DeferCreation(Commands& commands, WorldState& world, Create create) {
  Reservation reserved(world);
  const Entity entity = reserved.Handle();
  commands.Defer([slot = std::move(reserved), action = std::move(create)](World& /*world*/) {
    action(slot.State(), slot.Handle());
  });
  return entity;
}

}  // namespace

void* Commands::Allocate(std::size_t size, std::size_t alignment, void (*finish)(void*, World*)) {
  std::byte* action = nullptr;
  detail::Command& command = Box().commands.Push(size, alignment, action);
  command = {.finish = finish, .action = action, .sender = Box().sender};
  return action;
}

Entity Commands::Create(Entity parent) {
  return DeferCreation(*this, Box().world, [parent](WorldState& world, Entity reserved) {
    detail::CreateEntity(world, parent, reserved);
  });
}

Entity Commands::Reset(Entity entity) {
  return DeferCreation(*this, Box().world, [entity](WorldState& world, Entity reserved) {
    detail::ResetEntity(world, entity, reserved);
  });
}

Entity Commands::SpawnEntityFromTemplate(std::string_view name, Entity parent, Patch parameters) {
  WorldState& state = Box().world;
  const Result<const detail::TemplateSlot*> found = state.templates.Find(name);
  if (!found) {
    state.Report(found, Box().sender);
    return {};
  }
  return DeferCreation(
      *this, state,
      [slot = *found, parent, patch = std::move(parameters)](WorldState& world, Entity reserved) {
        detail::Spawn(world, *slot->prefab, parent, patch, reserved);
      });
}

Entity Commands::SpawnEntityFromTemplate(Patch patch, Entity parent) {
  return DeferCreation(*this, Box().world,
                       [parent, owned = std::move(patch)](WorldState& world, Entity reserved) {
                         detail::SpawnPatch(world, owned, parent, reserved);
                       });
}

void Commands::Destroy(Entity entity) {
  WorldState& world = Box().world;
  if (world.storage.entities.IsStale(entity)) {
    world.Report(detail::StaleHandle("Destroy", entity), Box().sender);
  } else if (detail::IndexOf(entity) == detail::kRootIndex) {
    world.Report(detail::RootIsFixed("Destroy"), Box().sender);
  } else {
    Box().destroys.push_back(entity);
  }
}

void Commands::SetParent(Entity entity, Entity parent) {
  Defer([entity, parent](World& world) { world.SetParent(entity, parent); });
}

void Commands::ApplyTemplateToEntity(std::string_view name, Entity entity) {
  Defer([owned = std::string(name), entity](World& world) {
    world.ApplyTemplateToEntity(owned, entity);
  });
}

void Commands::ApplyTemplateToEntity(Patch patch, Entity entity) {
  Defer([owned = std::move(patch), entity](World& world) {
    world.ApplyTemplateToEntity(owned, entity);
  });
}

}  // namespace warren
