#pragma once

#include <memory>
#include <string>

#include "host.h"
#include "script.h"

namespace warren::lua {

/// Keeps one entity's script in step with its filename and that file, and switches it off when it
/// is at fault. Each call first starts or restarts the script if need be. A call that throws
/// `std::bad_alloc` has lost no variable, and the next takes up what it left undone.
class Slot {
 public:
  explicit Slot(bool restored) : resuming_(restored) {}

  /// Comes before any call of the script.
  void Bind(std::shared_ptr<Host> host, Entity entity);
  bool IsBound() const { return host_ != nullptr; }

  void Run(const ScriptComponent& component, EventManager& events, float dt);
  void LateUpdate(const ScriptComponent& component, EventManager& events, float dt);
  void Receive(const ScriptComponent& component, EventManager& events, ConstView event);

  /// Brings the component's `variables` up to date, and for a save or a checkpoint the rest.
  void Store(ScriptComponent& component, StoreFor purpose, Status& warnings);

 private:
  /// Whether there is a script to call.
  bool Prepare(const ScriptComponent& component, EventManager& events);
  /// Replaces the running script only if the top level of `code` succeeds.
  std::optional<Fault> Load(const std::shared_ptr<const Code>& code);
  void LoadLatest();
  /// What `ScriptComponent::switched_off` holds for this version of the script.
  std::uint64_t MarkOf(const Code& code) const { return code.hash * 3 + filename_hash_; }
  bool HasStarted(const ScriptComponent& component) const;
  /// Gives `script` the variables of the running script, or else those in the component.
  std::optional<Fault> HandOver(Script& script, const Code& code, Status& warnings);
  /// Copies the running script's variables to the component, if it has started.
  std::optional<Fault> Capture(ScriptComponent& component, bool with_history);
  /// Ends the running script. Its variables wait in the component for the next.
  void Stop();
  ScriptComponent& Modify() const;
  std::string Whose() const;
  /// Names what a save or an edit does not keep of the variables.
  Status WarningsOfLoss(const Variables& variables, const Shortfall& shortfall) const;
  void Start(EventManager& events);
  void SwitchOffAfter(std::optional<Fault> fault);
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
  /// What `script_` is being switched off for, until there is memory to take its variables.
  std::optional<Fault> fault_;
  /// Belongs to the component's `variables`. It is kept here, where `World::Hash` does not see it.
  History history_;
  /// Whether those variables came from a running script rather than a save, whose maker was told of
  /// what it lacks.
  bool losses_untold_ = false;
  /// Whether the component is still as a checkpoint had it.
  bool resuming_;
};

/// Calls the entity's slot, bound. If memory runs out, the host reports it and nothing is thrown,
/// since the world would need memory to hold an exception for each script. `on_root` may be null.
void UseSlot(RuntimeData<ScriptComponent>& data, Entity entity, Host* on_root,
             FunctionRef<void(Slot&)> call);

}  // namespace warren::lua
