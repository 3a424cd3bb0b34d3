#pragma once

#include <list>
#include <memory>
#include <string>

#include "host.h"
#include "script.h"

namespace warren::lua {

/// Keeps one entity's script in step with its filename and its files, and switches it off when it
/// is at fault. Each call first starts or restarts the script if need be. A call that throws
/// `std::bad_alloc` has lost no variable, and the next takes up what it left undone.
class Slot {
 public:
  explicit Slot(bool restored) : resuming_(restored) {}

  /// Comes before any call of the script.
  void Bind(std::shared_ptr<Host> host, Entity entity);
  bool IsBound() const { return host_ != nullptr; }

  /// Of these, only `Run` lets a paused call go on. Until that has ended, the script gets no other,
  /// and its events are held.
  void Run(const ScriptComponent& component, const Outlets& outlets, float dt);
  void LateUpdate(const ScriptComponent& component, const Outlets& outlets, float dt);
  void Receive(const ScriptComponent& component, Outlets outlets, ConstView event);

  /// Brings the component's `variables` up to date, and for a save or a checkpoint the rest.
  void Store(ScriptComponent& component, StoreFor purpose, Status& warnings);

 private:
  /// Whether there is a script to call.
  bool Prepare(const ScriptComponent& component, const Outlets& outlets, bool may_resume);
  bool IsWaiting() const { return script_ ? script_->IsPaused() : loading_ != nullptr; }
  void FollowFilename(const ScriptComponent& component);
  /// Takes back what `Store` gave a checkpoint.
  void Recall(const ScriptComponent& component);
  void LoadLatest(bool may_resume);
  /// An entity that arrives after a broken edit runs what the others run.
  void LoadProven();
  /// Lets a script whose top level has run replace the running one, unless it returns a fault.
  std::optional<Fault> Adopt(std::unique_ptr<Script> script, Status& warnings);
  /// What `ScriptComponent::switched_off` holds for this version of the script.
  std::uint64_t MarkOf(const Program& program) const { return program.Hash() * 3 + filename_hash_; }
  bool HasStarted(const ScriptComponent& component) const;
  /// Gives `script` the variables of the running script, or else those in the component.
  std::optional<Fault> HandOver(Script& script, Status& warnings);
  /// Copies the running script's variables to the component, if it has started.
  std::optional<Fault> Capture(ScriptComponent& component, bool with_history);
  /// Ends the running script. Its variables wait in the component for the next.
  void Stop();
  ScriptComponent& Modify() const;
  std::string Whose() const;
  /// Names what a save or an edit does not keep of the variables.
  Status WarningsOfLoss(const Variables& variables, const Shortfall& shortfall) const;
  void Start(const Outlets& outlets);
  /// How much work a call may do without being paused, since earlier ones have ended after half.
  std::uint64_t Usual() const { return 2 * longest_call_; }
  /// Follows any call but `Start`.
  void Conclude(std::optional<Fault> fault, bool resumed = false);
  void ReportPause(const Script& script) const;
  void SwitchOffAfter(std::optional<Fault> fault);
  void Report(const Program& program, const Fault& fault, std::string_view outcome) const;

  std::shared_ptr<Host> host_;
  Entity entity_;
  std::string filename_;
  TypeId filename_hash_ = 0;
  Source* source_ = nullptr;
  /// The last version that was tried here, and the one that `script_` runs.
  std::shared_ptr<const Program> tried_;
  std::shared_ptr<const Program> program_;
  std::unique_ptr<Script> script_;
  /// A later version, whose top level is paused.
  std::unique_ptr<Script> loading_;
  std::list<Value> held_events_;
  std::uint64_t longest_call_ = 0;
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
