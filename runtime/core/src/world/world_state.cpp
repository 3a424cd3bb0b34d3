#include "world/world_state.h"

#include <algorithm>

#include "warren/detail/core.module.h"

namespace warren::detail {
namespace {

void AddWithDependencies(const ModuleInfo& module, std::vector<const ModuleInfo*>& modules) {
  if (std::find(modules.begin(), modules.end(), &module) != modules.end()) return;
  for (const ModuleInfo* dependency : module.dependencies)
    AddWithDependencies(*dependency, modules);
  modules.push_back(&module);
}

Result<Schema> SchemaOf(std::span<const ModuleInfo* const> modules) {
  std::vector<const FileInfo*> files;
  for (const ModuleInfo* module : modules) {
    files.insert(files.end(), module->files.begin(), module->files.end());
  }
  return Schema::Create(files);
}

/// The modules that a world runs. When their types clash, it has the built-in ones alone.
std::vector<const ModuleInfo*> ChooseModules(std::span<const Module> given, Status& faults) {
  std::vector<const ModuleInfo*> chosen = {&InfoOf(modules::core())};
  for (const Module& module : given) AddWithDependencies(InfoOf(module), chosen);
  if (const Result<Schema> schema = SchemaOf(chosen); !schema) {
    faults.Add(schema);
    chosen.resize(1);
  }
  return chosen;
}

}  // namespace

WorldState::WorldState(World& world, WorldIndex& index, WorldOptions options)
    : modules(ChooseModules(options.modules, startup)),
      schema(*SchemaOf(modules)),
      storage(schema, {TypeOf<EntityID>(), TypeOf<EventManagerHandle>()}, index),
      context(world, std::move(options), schema, storage.GetEntities()) {
  systems.Load(modules, startup);
  templates.Load(modules, startup);
  context.Report(startup, nullptr);
}

void WatchFailure(const World& world, Status& status) {
  WorldState::Of(world).context.Watch(status);
}

}  // namespace warren::detail
