#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "base/extensions.h"
#include "frame/scheduler.h"
#include "frame/sync.h"
#include "lifecycle/editor.h"
#include "matching/names.h"
#include "matching/query_state.h"
#include "spawning/reload.h"
#include "spawning/spawn.h"
#include "spawning/template_library.h"
#include "systems/dispatcher.h"

namespace warren::detail {

/// The parts of a `World`, each made from those above it. Only the calls that a user makes see all
/// of them; a part is given just what it needs.
class WorldState {
 public:
  WorldState(World& world, WorldIndex& index, WorldOptions options);
  WorldState(const WorldState&) = delete;
  WorldState& operator=(const WorldState&) = delete;

  static WorldState& Of(const World& world) { return *world.state_; }
  /// A world in which no system's `OnWorldStart` has run.
  static World Unstarted(WorldOptions options) { return {std::move(options), nullptr}; }

  Status startup;
  /// Each once, dependencies first.
  const std::vector<const ModuleInfo*> modules;
  const Schema schema;
  Storage storage;
  Context context;
  Extensions extensions{context};
  Names names{schema, storage};
  LinkSet links{storage};
  LastingNames lasting{context, storage};
  RandomStreams random{storage.GetEntities(), context.options.seed};
  /// Shared, so that a query can tell when the world has gone.
  const std::shared_ptr<Queries> queries = std::make_shared<Queries>(context, storage, links);
  Queues queues{context, storage};
  Editor editor{context, storage, queues, links, lasting};
  TemplateLibrary templates{editor};
  Spawner spawner{editor, templates, names};
  Reloader reloader{editor, templates};
  SystemSet systems{{storage, queues.lingering, context, names, links, lasting, random}};
  const SystemContext calls{context, storage, queues, editor.lifetimes, systems, extensions};
  Dispatcher dispatcher{calls};
  SyncPoint sync{editor, dispatcher, extensions, names};
  Scheduler scheduler{calls, sync};
  std::size_t updates = 0;
};

/// Gives a new world the extensions that come with core. They are outside core/src.
void AddCoreExtensions(World& world);

}  // namespace warren::detail
