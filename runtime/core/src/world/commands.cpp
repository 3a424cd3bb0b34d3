// The commands and events that need more of a world than an outbox.

#include "warren/commands.h"

#include "warren/network_outbox.h"
#include "world/world_state.h"

namespace warren {
namespace {

using detail::WorldState;

WorldState& StateOf(const detail::Outbox& outbox) { return WorldState::Of(outbox.context.api); }

NetworkOutbox* NetworkOf(const World& world) {
  return static_cast<NetworkOutbox*>(
      WorldState::Of(world).context.FindService(detail::kServiceKey<NetworkOutbox>));
}

void ListAncestors(const World& world, NetworkEvent& event) {
  if (event.targets == kEveryone || (event.targets & ON_PARENTS) == 0) return;
  if (!world.Exists(event.entity)) return;
  event.ancestors.clear();
  for (Entity above = world.Parent(event.entity); above; above = world.Parent(above)) {
    event.ancestors.push_back(above);
  }
}

}  // namespace

Entity Commands::Reserve() { return StateOf(Box()).storage.Reserve(); }

Entity Commands::Create(Entity parent) {
  const Entity reserved = Reserve();
  return Queue<true>([=](World& world) { WorldState::Of(world).editor.Create(parent, reserved); },
                     reserved);
}

Entity Commands::Reset(Entity entity) {
  const Entity reserved = Reserve();
  return Queue<true>([=](World& world) { WorldState::Of(world).editor.Reset(entity, reserved); },
                     reserved);
}

Entity Commands::SpawnEntityFromTemplate(std::string_view name, Entity parent, Patch parameters) {
  const Result<const detail::TemplateSlot*> found = StateOf(Box()).templates.Find(name);
  if (!found) {
    Box().context.Report(found, Box().sender);
    return {};
  }
  const Entity reserved = Reserve();
  return Queue<true>(
      [slot = (*found)->index, parent, reserved, patch = std::move(parameters)](World& world) {
        WorldState& state = WorldState::Of(world);
        state.spawner.Spawn(*state.templates.At(slot).prefab, parent, patch, reserved);
      },
      reserved);
}

Entity Commands::SpawnEntityFromTemplate(Patch patch, Entity parent) {
  const Entity reserved = Reserve();
  return Queue<true>(
      [parent, reserved, owned = std::move(patch)](World& world) {
        WorldState::Of(world).spawner.SpawnPatch(owned, parent, reserved);
      },
      reserved);
}

void Commands::Destroy(Entity entity) {
  if (StateOf(Box()).storage.GetEntities().IsStale(entity)) {
    Box().context.Report(detail::StaleHandle("Destroy", entity), Box().sender);
  } else if (detail::IndexOf(entity) == detail::kRootIndex) {
    Box().context.Report(detail::RootIsFixed("Destroy"), Box().sender);
  } else {
    Box().destroys.push_back(entity);
  }
}

void Commands::Set(Entity entity, Value value, float lifetime) {
  const Status known = Box().context.CheckType(value.Type(), TypeKind::kComponent);
  if (!known) return Box().context.Report(known, Box().sender);
  Queue<true>([entity, lifetime, given = std::move(value)](World& world) mutable {
    world.Set(entity, std::move(given), lifetime);
  });
}

void Commands::SetParent(Entity entity, Entity parent) {
  Defer([entity, parent](World& world) { world.SetParent(entity, parent); });
}

void Commands::ApplyTemplateToEntity(std::string_view name, Entity entity) {
  Queue<true>([owned = std::string(name), entity](World& world) {
    world.ApplyTemplateToEntity(owned, entity);
  });
}

void Commands::ApplyTemplateToEntity(Patch patch, Entity entity) {
  Queue<true>([owned = std::move(patch), entity](World& world) {
    world.ApplyTemplateToEntity(owned, entity);
  });
}

void EventManager::QueueRemote(Entity entity, ConstView event, std::uint32_t targets,
                               std::uint32_t client) {
  if (!HasNetwork(outbox_->context.api)) return;
  NetworkEvent remote = {entity, targets, client, Value(event)};
  ListAncestors(outbox_->context.api, remote);
  // As a command, it takes its turn in an order that does not depend on threads.
  outbox_->command_api.Queue<true>([queued = std::move(remote)](World& world) mutable {
    NetworkOutbox* outbox = NetworkOf(world);
    if (outbox == nullptr) return;
    ListAncestors(world, queued);  // An earlier command may have created or moved the entity.
    outbox->events.push_back(std::move(queued));
  });
}

bool HasNetwork(const World& world) { return NetworkOf(world) != nullptr; }

}  // namespace warren
