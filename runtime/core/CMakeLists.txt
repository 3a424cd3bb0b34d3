warren_library(core
  src/events/arena.cpp
  src/events/commands.cpp
  src/events/dispatcher.cpp
  src/events/event_queue.cpp
  src/events/outbox.cpp
  src/events/timed_events.cpp
  src/matching/cached_query.cpp
  src/matching/input_access.cpp
  src/matching/matcher.cpp
  src/matching/query_state.cpp
  src/matching/scanner.cpp
  src/matching/visit_order.cpp
  src/math.cpp
  src/signals/contacts.cpp
  src/signals/raycasts.cpp
  src/signals/signal_sender.cpp
  src/storage/ancestor_cache.cpp
  src/storage/component_registry.cpp
  src/storage/component_type.cpp
  src/storage/entities.cpp
  src/storage/sparse_set.cpp
  src/storage/storage.cpp
  src/storage/tables.cpp
  src/systems/ambiguities.cpp
  src/systems/explain.cpp
  src/systems/explain_offline.cpp
  src/systems/parallel_runner.cpp
  src/systems/registration.cpp
  src/systems/scheduler.cpp
  src/systems/system_call.cpp
  src/systems/system_instance.cpp
  src/systems/system_order.cpp
  src/systems/system_set.cpp
  src/systems/write_manifest.cpp
  src/world/change_log.cpp
  src/world/destruction.cpp
  src/world/errors.cpp
  src/world/inspection.cpp
  src/world/lifecycle.cpp
  src/world/lifetimes.cpp
  src/world/modules.cpp
  src/world/names.cpp
  src/world/structure.cpp
  src/world/sync.cpp
  src/world/world.cpp
  src/world/world_components.cpp
  src/world/world_edit.cpp
  src/world/world_entities.cpp
  src/world/world_hash.cpp
  src/world/world_state.cpp
  src/world/world_templates.cpp
  src/world/world_update.cpp
)
add_subdirectory(src/imaging)
add_subdirectory(src/spawning)
target_include_directories(warren_core PRIVATE src)
find_package(Threads REQUIRED)
target_link_libraries(warren_core PRIVATE Threads::Threads)
_warren_define_module(warren_core core
  PROTO_PATH ${PROJECT_SOURCE_DIR}/proto
  PROTOS
    ${PROJECT_SOURCE_DIR}/proto/warren/components.proto
    ${PROJECT_SOURCE_DIR}/proto/warren/entity.proto
    ${PROJECT_SOURCE_DIR}/proto/warren/math.proto
    ${PROJECT_SOURCE_DIR}/proto/warren/signals.proto
  DEPENDS warren::schema)
