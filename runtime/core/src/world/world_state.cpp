#include "world/world_state.h"

#include <algorithm>

#include <cstdio>
#include "warren/detail/core.module.h"

#include "matching/query_state.h"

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

WorldState::WorldState(World& world, WorldIndex& index, WorldOptions world_options)
    : api(world),
      options(std::move(world_options)),
      modules(ChooseModules(options.modules, startup)),
      schema(*SchemaOf(modules)),
      storage(schema, index) {
  systems.Load(*this, modules, startup);
  storage.tables.on_new_table = [this](Table& table) {
    Lifecycle::Classify(table);
    systems.Consider(table);
    for (QueryState* query : queries) query->Consider(table);
  };
  new_matrices.Watch();
  templates.Load(modules, startup);
  Report(startup, nullptr);
}

WorldState::~WorldState() {
  for (QueryState* query : queries) query->Orphan();
}

void WorldState::Report(const Status& status, const std::string* sender) {
  const std::lock_guard lock(report_mutex_);
  for (Diagnostic diagnostic : status.Diagnostics()) {
    if (sender != nullptr) diagnostic.message = Cat("in ", *sender, ": ", diagnostic.message);
    if (options.on_diagnostic) {
      options.on_diagnostic(diagnostic);
    } else {
      static_cast<void>(std::fprintf(stderr, "%s\n", diagnostic.ToString().c_str()));
    }
  }
}

Status WorldState::Fail(Status status) {
  if (!IsBetweenFrames()) {
    Report(status, outbox.sender);
    status.reported_ = status.failed_;
  }
  Watch(status);
  return status;
}

void WorldState::Watch(Status& status) {
  if (!status.failed_ || status.reported_) return;
  Status faults;
  faults.Add(status);
  status.read_.reset(new bool(false), [alive = std::weak_ptr(alive_), faults](const bool* read) {
    const std::unique_ptr<const bool> owned(read);
    if (const auto world = alive.lock(); world && !*read) (*world)->Report(faults, nullptr);
  });
}

void WatchFailure(const World& world, Status& status) { WorldState::Of(world).Watch(status); }

Status WorldState::Refuse(std::string_view call, Entity entity) {
  if (activity == Activity::kFree) return Fail(StaleHandle(call, entity));
  return Fail(Error(Code::kNotNow, "World::", call, " was called inside ",
                    activity == Activity::kSystem
                        ? "a system; use Commands, or an exclusive system"
                        : "a hook, an observer or a query's ForEach; use GetCommands"));
}

Status WorldState::CheckType(const TypeInfo& type, TypeKind kind) const {
  if (schema.Find(type.id) == &type && type.kind == kind) return {};
  return Error(Code::kUnknownType, type.full_name, " is not one of this world's ",
               kind == TypeKind::kEvent ? "events" : "components",
               "; take the type from World::GetSchema");
}

Outbox& WorldState::RefuseOutbox(std::string_view call, std::string_view fix) {
  Fail(Error(Code::kNotNow, "World::", call,
             " was called inside a system, and drops what it is given; add ", fix));
  const std::lock_guard lock(report_mutex_);
  return refused_outboxes.emplace_back(*this, pool);
}

Status WorldState::RefuseMoreEntities() {
  return Fail(Error(Code::kTooManyEntities, "a world holds at most ", kMaxEntities, " entities"));
}

}  // namespace warren::detail
