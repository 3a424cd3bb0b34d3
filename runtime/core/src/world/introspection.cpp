#include "warren/introspection.h"

#include <algorithm>

#include "matching/scanner.h"
#include "systems/explain.h"
#include "warren/fields.h"
#include "world/runtime_state.h"
#include "world/world_state.h"

namespace warren {
namespace detail {
namespace {

std::size_t CountMatches(const Matcher& matcher) {
  std::size_t count = 0;
  matcher.ForEachMatch([&](const Match& match) {
    const Scanner scanner(matcher, match);
    if (scanner.Empty()) return;
    Batch batch;
    scanner.Scan(0, match.table->size, batch,
                 [&](const Batch& rows, std::size_t /*first*/) { count += rows.count; });
  });
  return count;
}

std::vector<std::string> FunctionsOf(const SystemInstance& system) {
  std::vector<std::string> functions;
  for (const auto* each = system.entry.system_class->handlers; each != nullptr; each = each->next) {
    functions.push_back(
        Cat("OnEvent(", each->event != nullptr ? each->event->name : "AnyEvent", ")"));
  }
  std::sort(functions.begin(), functions.end());
  for (const Phase phase : {kGpuPhase, kLatePhase, kRunPhase}) {
    const PhaseEntry& entry = system.entry.phases[phase];
    if (entry.uniform == nullptr && entry.exclusive == nullptr) continue;
    functions.emplace(functions.begin(), kPhaseNames[phase]);
  }
  if (system.root_matcher) functions.emplace(functions.begin(), "BeginUpdate");
  return functions;
}

/// The owners of a sparse component, in visiting order.
std::vector<Entity> OwnersOf(const Storage& storage, const SparseSet& set) {
  const Entities& entities = storage.GetEntities();
  std::vector<Entity> owners;
  set.ForEachOwner([&](EntityIndex owner) { owners.push_back(entities.HandleOf(owner)); });
  std::sort(owners.begin(), owners.end(), [&](Entity first, Entity second) {
    const Location a = entities.Locate(first);
    const Location b = entities.Locate(second);
    if (a.Table() == b.Table()) return a.Row() < b.Row();
    return VisitedBefore(storage.GetTables()[a.Table()], storage.GetTables()[b.Table()]);
  });
  return owners;
}

}  // namespace
}  // namespace detail

using detail::WorldState;

bool MayChangeStructure(const World& world) { return WorldState::Of(world).context.IsFree(); }

std::uint64_t FrameCount(const World& world) { return WorldState::Of(world).context.frames; }

bool MustRepeat(const World& world) { return !WorldState::Of(world).context.repeating.expired(); }

std::uint64_t SerialOf(const World& world, Entity entity) {
  const detail::Entities& entities = WorldState::Of(world).storage.GetEntities();
  return entities.Exists(entity) ? entities.SerialOf(detail::IndexOf(entity)) : 0;
}

Status StoreRuntimeData(World& world, Entity top) {
  WorldState& state = WorldState::Of(world);
  if (!state.context.CanChange(top)) return state.context.Refuse("StoreRuntimeData", top);
  return detail::StoreRuntimeData(state.storage, detail::IndexOf(top), StoreFor::kSave);
}

std::string NameOf(const World& world, Entity entity) {
  return world.Exists(entity) ? WorldState::Of(world).names.Of(detail::IndexOf(entity))
                              : std::string();
}

Entity PreviousSibling(const World& world, Entity entity) {
  const detail::Entities& entities = WorldState::Of(world).storage.GetEntities();
  return entities.Exists(entity) ? entities.HandleOf(entities.Previous(detail::IndexOf(entity)))
                                 : Entity();
}

Entity NextSibling(const World& world, Entity entity) {
  return detail::NextSibling(WorldState::Of(world).storage.GetEntities(), entity);
}

bool IsPromised(const World& world, Entity entity) {
  const detail::Entities& entities = WorldState::Of(world).storage.GetEntities();
  return !entities.Exists(entity) && !entities.IsStale(entity);
}

std::vector<Entity> EntitiesWith(const World& world, std::span<const TypeInfo* const> components) {
  const detail::Storage& storage = WorldState::Of(world).storage;
  std::vector<const detail::ComponentStore*> stores;
  const detail::SparseSet* rarest = nullptr;
  for (const TypeInfo* type : components) {
    const detail::ComponentStore* store = stores.emplace_back(storage.Find(type->id));
    if (store == nullptr) return {};
    if (store->sparse && (rarest == nullptr || store->sparse->Count() < rarest->Count())) {
      rarest = &*store->sparse;
    }
  }
  std::vector<Entity> found;
  if (rarest != nullptr) {
    found = detail::OwnersOf(storage, *rarest);
  } else {
    for (const detail::Table* table : storage.GetTables().Occupied()) {
      const auto has = [&](const auto* store) {
        return store->EnabledColumnIn(table->id) != nullptr;
      };
      if (!std::all_of(stores.begin(), stores.end(), has)) continue;
      found.insert(found.end(), table->Handles(), table->Handles() + table->size);
    }
  }
  std::erase_if(found, [&](Entity entity) {
    return !entity || std::any_of(stores.begin(), stores.end(), [&](const auto* store) {
      return store->FindVisible(detail::IndexOf(entity)) == nullptr;
    });
  });
  return found;
}

std::size_t EventGeneration(const World& world) { return WorldState::Of(world).sync.Generation(); }

bool IsBetweenFrames(const World& world) { return WorldState::Of(world).context.IsBetweenFrames(); }

std::vector<std::string> SpawnableTemplates(const World& world) {
  std::vector<std::string> names;
  const detail::Lineage& lineage = WorldState::Of(world).templates.lineage;
  for (std::uint32_t key = 0; key < lineage.KeyCount(); ++key) {
    const auto [prefab, node] = lineage.MeaningOf(key);
    if (prefab != nullptr && node == 0) names.push_back(prefab->source.name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

std::size_t TemplateRevision(const World& world) {
  return WorldState::Of(world).templates.Revision();
}

const Template* FindTemplate(const World& world, std::string_view name) {
  const detail::TemplateSlot* slot = WorldState::Of(world).templates.TryFind(name);
  return slot != nullptr ? &slot->prefab->source : nullptr;
}

std::shared_ptr<const CollisionMesh> FindMesh(const World& world, const std::string& name) {
  return WorldState::Of(world).templates.FindMesh(name);
}

std::vector<ConstView> TemplateValues(const World& world, const TemplateOrigin& origin) {
  std::vector<ConstView> values;
  const detail::TemplateSlot* slot = WorldState::Of(world).templates.TryFind(origin.name);
  if (slot == nullptr || origin.node >= slot->prefab->nodes.size()) return values;
  for (const detail::Prefab::Part& part : slot->prefab->nodes[origin.node].parts) {
    values.insert(values.end(), part.instances.begin(), part.instances.end());
  }
  return values;
}

void Overwrite(World& world, Entity entity, std::size_t instance, ConstView value) {
  WorldState& state = WorldState::Of(world);
  WARREN_HOST_CALL(state.context, kOverwrite, .entity = entity, .type = value.type,
                   .value = value.data, .number = instance);
  Assign(world.Modify(entity, *value.type, instance), value);
  if (HooksOf(*state.storage.Find(value.type->id)).on_loaded == nullptr) return;
  detail::Hooks& hooks = state.editor.hooks;
  std::vector<detail::Arrival>& arrivals = hooks.NewArrivals();
  hooks.Collect(detail::IndexOf(entity), true, arrivals);
  hooks.Welcome(arrivals, LoadReason::kMerge);
}

std::vector<SystemDescription> DescribeSystems(World& world) {
  WorldState& state = WorldState::Of(world);
  state.storage.RepairLinks();
  const auto types = [&](const std::vector<detail::ComponentId>& components) {
    std::vector<const TypeInfo*> infos(components.size());
    std::transform(
        components.begin(), components.end(), infos.begin(),
        [&](detail::ComponentId id) { return &state.storage.Components()[id].type.Info(); });
    return infos;
  };
  std::vector<SystemDescription> descriptions;
  for (const detail::SystemInstance* system : state.systems.InOrder()) {
    SystemDescription& description = descriptions.emplace_back(SystemDescription{
        .name = system->name,
        .location = system->Where(),
        .category = system->category,
        .enabled = system->enabled,
        .functions = detail::FunctionsOf(*system),
        .reads = types(system->reads),
        .writes = types(system->writes),
        .per_entity = system->matcher != nullptr,
        .matched = system->matcher ? detail::CountMatches(*system->matcher) : 0,
    });
    for (const detail::TermSpec& term : system->entry.terms) {
      if (term.computed) description.computes.push_back(term.type);
    }
    for (const detail::Term* term : ConditionsOf(*system))
      description.conditions.push_back(Spell(*term));
  }
  return descriptions;
}

void ForEachTimedComponent(const World& world, FunctionRef<void(Entity, const TypeInfo&)> visit) {
  WorldState::Of(world).editor.lifetimes.ForEachAlarm([&](detail::EntityComponent timed) {
    if (world.Exists(timed.entity)) visit(timed.entity, timed.store->type.Info());
  });
}

Status AttachProfiler(World& world, const std::shared_ptr<Profiler>& profiler) {
  detail::Context& context = WorldState::Of(world).context;
  if (Status now = context.CheckBetweenFrames("AttachProfiler"); !now) return now;
  context.profilers.emplace_back(profiler);
  return {};
}

std::span<const detail::ModuleInfo* const> detail::ModulesOf(const World& world) {
  return WorldState::Of(world).modules;
}

void ResolveLastingNames(const World& world, View value) {
  WorldState::Of(world).lasting.Bind(value);
}

Status SwapSystems(World& world, const detail::ModuleInfo& module,
                   const detail::SystemList& systems) {
  WorldState& state = WorldState::Of(world);
  state.queues.outbox.matcher = nullptr;
  Status swapped = state.systems.Swap(module, systems);
  if (swapped) state.systems.Start();
  return swapped;
}

}  // namespace warren
