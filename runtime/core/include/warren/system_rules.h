#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "warren/runs_on.h"
#include "warren/world.h"

// How a module, such as the network, decides where a world's systems run.
namespace warren {

/// What a system declares.
struct SystemTraits {
  std::string_view name = {};
  RunsOn runs_on = RunsOn::kUndeclared;
  bool exclusive = false;
  bool has_commands = false;
  /// The components among its outputs.
  std::vector<const TypeInfo*> writes = {};
};

/// Limits one system, with its handlers and its `BeginUpdate`, whether or not it is enabled.
struct SystemRule {
  bool runs = true;
  /// It visits only the entities that have this component enabled, and none that has that one.
  /// Neither is `sparse`.
  const TypeInfo* only_with = nullptr;
  const TypeInfo* not_with = nullptr;
  /// Whether its commands, network events and erasures are dropped.
  bool drops_commands = false;
  /// Whether `RunAgain` runs it.
  bool runs_again = false;
  /// What `World::Explain` says where the rule keeps the system from running.
  std::string why = "a module's rule keeps it from running";
};

/// Asks `decide` for the rule of each system, now and whenever a reload or a restore rearranges
/// them. It replaces the last such function, and an empty one lifts the rules. This is a structural
/// call.
Status SetSystemRules(World& world, std::function<SystemRule(const SystemTraits&)> decide);

/// Calls `Run` and then `LateUpdate` of each enabled system whose rule says so, in the usual order.
/// Time stands still, there is no sync point, and the events and commands that they send are
/// dropped. This is a structural call.
Status RunAgain(World& world, float dt);

}  // namespace warren
