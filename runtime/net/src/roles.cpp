#include "roles.h"

#include <algorithm>

#include "codes.h"
#include "warren/components.warren.h"

namespace warren::net {

Roles::Roles(World& world, End end) : world_(world) {
  SetSystemRules(world, [this, end](const SystemTraits& system) -> SystemRule {
    if (end == End::kClient) return OnClient(system);
    return {.runs = system.runs_on != RunsOn::kClient || end == End::kServerWithPlayer,
            .why = "it is RUNS_ON(kClient), and this world is a server"};
  });
}

Roles::~Roles() { SetSystemRules(world_, {}); }

SystemRule Roles::OnClient(const SystemTraits& system) {
  if (system.runs_on == RunsOn::kServer) {
    return {.runs = false, .why = "it is RUNS_ON(kServer), and this world is a client"};
  }
  if (system.runs_on == RunsOn::kPredicted) {
    predicts_ = true;
    for (const TypeInfo* type : system.writes) predicted_outputs_[type->id] = type;
    return {.only_with = &TypeOf<NetworkPredicted>(),
            .drops_commands = true,
            .runs_again = true,
            .why = "it is RUNS_ON(kPredicted), and this client does not predict the entity"};
  }
  const auto replicated = std::ranges::find_if(
      system.writes, [](const TypeInfo* type) { return type->replicate && !type->input; });
  if (system.runs_on != RunsOn::kUndeclared ||
      (!system.has_commands && replicated == system.writes.end())) {
    return {};
  }
  if (!system.name.starts_with("warren::")) undeclared_.emplace(system.name);
  return {.not_with = &TypeOf<NetworkReplica>(),
          .why = Cat("it skips replicas, since it has no RUNS_ON and ",
                     system.has_commands ? std::string("has Commands")
                                         : Cat("writes ", (*replicated)->name))};
}

void Roles::WarnOfUndeclared() const {
  std::string names;
  for (const std::string& system : undeclared_) {
    if (world_.IsSystemEnabled(system)) names += Cat(names.empty() ? "" : ", ", system);
  }
  if (names.empty()) return;
  world_.Report(AsWarning(
      Error(Code::kUndeclaredSystems, "these could undo the server's work, so they skip replicas: ",
            names, "; give each system RUNS_ON(kServer), or kClient, kBoth or kPredicted")));
}

}  // namespace warren::net
