#include "warren/detail/inspection.h"

#include <algorithm>

#include "matching/scanner.h"
#include "systems/explain.h"
#include "systems/stopwatch.h"
#include "warren/fields.h"
#include "world/world_state.h"

namespace warren::detail {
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

}  // namespace

bool IsBetweenFrames(const World& world) { return WorldState::Of(world).IsBetweenFrames(); }

std::vector<std::string> SpawnableTemplates(const World& world) {
  std::vector<std::string> names;
  const Lineage& lineage = WorldState::Of(world).templates.lineage;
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
  const TemplateSlot* slot = WorldState::Of(world).templates.TryFind(name);
  return slot != nullptr ? &slot->prefab->source : nullptr;
}

std::vector<ConstView> TemplateValues(const World& world, const TemplateOrigin& origin) {
  std::vector<ConstView> values;
  const TemplateSlot* slot = WorldState::Of(world).templates.TryFind(origin.name);
  if (slot == nullptr || origin.node >= slot->prefab->nodes.size()) return values;
  for (const Prefab::Part& part : slot->prefab->nodes[origin.node].parts) {
    values.insert(values.end(), part.instances.begin(), part.instances.end());
  }
  return values;
}

void Overwrite(World& world, Entity entity, std::size_t instance, ConstView value) {
  Assign(world.Modify(entity, *value.type, instance), value);
  const ComponentOps* ops = value.type->layout.component;
  if (ops == nullptr || ops->on_loaded == nullptr) return;
  Lifecycle& lifecycle = WorldState::Of(world).lifecycle;
  std::vector<Arrival>& arrivals = lifecycle.NewArrivals();
  lifecycle.Collect(IndexOf(entity), true, arrivals);
  lifecycle.Welcome(arrivals, LoadReason::kMerge);
}

std::vector<SystemDescription> DescribeSystems(World& world) {
  WorldState& state = WorldState::Of(world);
  state.storage.RepairLinks();
  const auto types = [&](const std::vector<ComponentId>& components) {
    std::vector<const TypeInfo*> infos(components.size());
    std::transform(components.begin(), components.end(), infos.begin(),
                   [&](ComponentId id) { return &state.storage.components[id].type.Info(); });
    return infos;
  };
  std::vector<SystemDescription> descriptions;
  for (const SystemInstance* system : state.systems.InOrder()) {
    SystemDescription& description = descriptions.emplace_back(SystemDescription{
        .name = system->name,
        .location = system->Where(),
        .category = system->category,
        .enabled = system->enabled,
        .functions = FunctionsOf(*system),
        .reads = types(system->reads),
        .writes = types(system->writes),
        .per_entity = system->matcher != nullptr,
        .matched = system->matcher ? CountMatches(*system->matcher) : 0,
    });
    for (const Term* term : ConditionsOf(*system)) description.conditions.push_back(Spell(*term));
  }
  return descriptions;
}

bool AttachProfiler(World& world, const std::shared_ptr<Profiler>& profiler) {
  return WorldState::Of(world).scheduler.Attach(profiler);
}

}  // namespace warren::detail
