#pragma once

#include <memory>
#include <string>

#include "host.h"
#include "script.h"

namespace warren::lua {

/// Keeps one entity's script in step with its filename and that file, and switches it off when it
/// is at fault. Each call first starts or restarts the script if need be.
class Slot {
 public:
  Slot(std::shared_ptr<Host> host, Entity entity) : host_(std::move(host)), entity_(entity) {}

  void Run(const ScriptComponent& component, EventManager& events, float dt);
  void LateUpdate(const ScriptComponent& component, EventManager& events, float dt);
  void Receive(const ScriptComponent& component, EventManager& events, ConstView event);

 private:
  /// Whether there is a script to call.
  bool Prepare(const ScriptComponent& component, EventManager& events);
  /// Replaces the running script only if the top level of `code` succeeds.
  std::optional<Fault> Load(const std::shared_ptr<const Code>& code);
  void LoadLatest();
  void SwitchOffAfter(const std::optional<Fault>& fault);
  void Report(const Code& code, const Fault& fault, std::string_view outcome) const;

  std::shared_ptr<Host> host_;
  Entity entity_;
  std::string filename_;
  TypeId filename_hash_ = 0;
  Source* source_ = nullptr;
  /// The last version that was tried here, and the one that `script_` runs.
  std::shared_ptr<const Code> tried_;
  std::shared_ptr<const Code> code_;
  std::unique_ptr<Script> script_;
};

}  // namespace warren::lua
