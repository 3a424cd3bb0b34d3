#include "slot.h"

#include <new>
#include <utility>

#include "warren/errors.h"
#include "warren/introspection.h"

namespace warren::lua {

void Slot::Bind(std::shared_ptr<Host> host, Entity entity) {
  host_ = std::move(host);
  entity_ = entity;
}

void Slot::Run(const ScriptComponent& component, EventManager& events, float dt) {
  if (!Prepare(component, events)) return;
  script_->ReleaseEvents();
  SwitchOffAfter(script_->Invoke(events, "Run", dt));
}

void Slot::LateUpdate(const ScriptComponent& component, EventManager& events, float dt) {
  if (Prepare(component, events)) SwitchOffAfter(script_->Invoke(events, "LateUpdate", dt));
}

void Slot::Receive(const ScriptComponent& component, EventManager& events, ConstView event) {
  if (Prepare(component, events)) SwitchOffAfter(script_->Receive(events, event));
}

bool Slot::Prepare(const ScriptComponent& component, EventManager& events) {
  std::string_view filename(component.filename, sizeof component.filename);
  filename = filename.substr(0, filename.find('\0'));
  if (fault_) SwitchOffAfter(std::move(fault_));
  if (filename != filename_) {
    std::string next(filename);
    Source* source = next.empty() ? nullptr : &host_->Find(next);
    Stop();
    filename_ = std::move(next);
    filename_hash_ = TypeIdOf(filename);
    tried_.reset();
    source_ = source;
  }
  if (std::exchange(resuming_, false) && source_ != nullptr && source_->latest &&
      component.switched_off == MarkOf(*source_->latest)) {
    tried_ = source_->latest;
  }
  try {
    if (source_ != nullptr && source_->latest != tried_) LoadLatest();
  } catch (const std::bad_alloc&) {
    host_->NoteShortage();  // Any old code runs on.
  }
  if (script_ && !HasStarted(component)) Start(events);
  return script_ != nullptr;
}

void Slot::Start(EventManager& events) {
  ScriptComponent& component = Modify();
  std::optional<Fault> fault;
  try {
    fault = script_->Invoke(events, "Start", {});
  } catch (const std::bad_alloc&) {
    // It runs again from the top level.
    script_.reset();
    tried_.reset();
    throw;
  }
  if (fault) return SwitchOffAfter(std::move(fault));
  component.started = filename_hash_;
  component.variables = {};
  component.history = history_ = {};
}

std::optional<Fault> Slot::Load(const std::shared_ptr<const Code>& code) {
  auto script = std::make_unique<Script>(host_->Options(), host_->GetWorld(), entity_);
  if (std::optional<Fault> fault = script->Load(code->bytecode)) return fault;
  Status warnings;
  if (std::optional<Fault> fault = HandOver(*script, *code, warnings)) return fault;
  script_ = std::move(script);
  source_->proven = code_ = code;
  tried_ = source_->latest;
  host_->GetWorld().Report(warnings);
  return {};
}

bool Slot::HasStarted(const ScriptComponent& component) const {
  return component.started == filename_hash_;
}

ScriptComponent& Slot::Modify() const {
  return *host_->GetWorld().Modify<ScriptComponent>(entity_);
}

std::optional<Fault> Slot::Capture(ScriptComponent& component, bool with_history) {
  if (!component.history.traces.empty()) history_ = std::exchange(component.history, {});
  if (!script_ || !HasStarted(component)) return {};
  std::optional<Fault> fault =
      script_->Capture(component.variables, with_history ? &history_ : nullptr);
  if (fault) return fault;
  history_.code = code_->hash;
  losses_untold_ = true;
  return {};
}

std::optional<Fault> Slot::HandOver(Script& script, const Code& code, Status& warnings) {
  if (!HasStarted(*host_->GetWorld().Get<ScriptComponent>(entity_))) return {};
  ScriptComponent& component = Modify();
  if (std::optional<Fault> fault = Capture(component, /*with_history=*/true)) return fault;
  // A save in format 1 has none.
  if (component.variables.objects.empty()) return {};
  Shortfall shortfall;
  const bool edited = history_.code != code.hash;
  if (auto fault = script.Restore(component.variables, history_, edited, shortfall)) return fault;
  warnings = WarningsOfLoss(component.variables, shortfall);
  component.variables = {};
  history_ = {};
  return {};
}

void Slot::Stop() {
  if (!script_) return;
  if (const std::optional<Fault> fault = Capture(Modify(), /*with_history=*/true)) {
    Report(*code_, *fault, "loses its variables");
  }
  script_.reset();
}

void Slot::Store(ScriptComponent& component, StoreFor purpose, Status& warnings) {
  const bool saving = purpose != StoreFor::kHash;
  if (const std::optional<Fault> fault = Capture(component, saving)) {
    return warnings.Add(code_->Describe(*fault, Whose() + "cannot be saved"));
  }
  if (!saving) return;
  component.history = std::exchange(history_, {});
  if (purpose == StoreFor::kCheckpoint && !resuming_) {
    component.switched_off = tried_ && (!script_ || fault_) ? MarkOf(*tried_) : 0;
  }
  if (!losses_untold_ || !AreSound(component.variables, component.history)) return;
  warnings.Add(WarningsOfLoss(component.variables, {}));
}

void Slot::LoadLatest() {
  const std::shared_ptr<const Code> latest = source_->latest;
  const std::optional<Fault> fault = Load(latest);
  if (!fault) return;
  // An entity that arrives after a broken edit runs what the others run.
  if (!tried_ && source_->proven && source_->proven != latest) Load(source_->proven);
  tried_ = latest;
  Report(*latest, *fault, script_ ? "keeps its old code" : "is switched off");
}

void Slot::SwitchOffAfter(std::optional<Fault> fault) {
  if (!fault) return;
  fault_ = std::move(fault);
  Stop();
  const Status status = code_->Describe(*fault_, Whose() + "is switched off");
  fault_.reset();
  host_->GetWorld().Report(status);
}

std::string Slot::Whose() const {
  const std::string name = NameOf(host_->GetWorld(), entity_);
  return name.empty() ? "the script " : "the script of '" + name + "' ";
}

Status Slot::WarningsOfLoss(const Variables& variables, const Shortfall& shortfall) const {
  Status warnings;
  const auto warn = [&](const char* what, const std::string& names, const char* why) {
    if (names.empty()) return;
    warnings.Add(
        AsWarning(At({source_ != nullptr && source_->latest ? source_->latest->path : filename_},
                     Error("W0706", Whose(), what, names, "; ", why))));
  };
  warn("cannot keep ", NameLosses(variables, losses_untold_, shortfall.gone),
       "a function or a coroutine is kept only if the top level makes it, and never as a key");
  if (losses_untold_) {
    warn("cannot keep the progress of ", NameLosses(variables, false, FindMovedOn(variables)),
         "a coroutine or an iterator goes back to where the top level leaves it");
  }
  if (!shortfall.in_doubt.empty()) {
    warn("cannot tell what the edit has made of ", NameLosses(variables, false, shortfall.in_doubt),
         "it is now the entry that took its place in the list, or else a copy of the old one");
  }
  return warnings;
}

void Slot::Report(const Code& code, const Fault& fault, std::string_view outcome) const {
  host_->GetWorld().Report(code.Describe(fault, Whose() + std::string(outcome)));
}

void UseSlot(RuntimeData<ScriptComponent>& data, Entity entity, Host* on_root,
             FunctionRef<void(Slot&)> call) {
  try {
    Slot& slot = data.GetSlot();
    if (!slot.IsBound()) {
      // A spawn or a load that runs out of memory may call no hooks.
      if (on_root == nullptr && !data.handles) return;
      slot.Bind(on_root != nullptr ? on_root->shared_from_this()
                                   : Host::Share(*data.world, *data.handles),
                entity);
    }
    call(slot);
  } catch (const std::bad_alloc&) {
    if (Host* host = data.handles ? data.handles->Get<Host>() : on_root) host->NoteShortage();
  }
}

}  // namespace warren::lua

namespace warren {

lua::Slot& RuntimeData<ScriptComponent>::GetSlot() {
  if (!slot) slot = std::make_shared<lua::Slot>(restored);
  return *slot;
}

void RuntimeData<ScriptComponent>::WarrenStore(ScriptComponent& component, StoreFor purpose,
                                               Status& warnings) {
  GetSlot().Store(component, purpose, warnings);
}

}  // namespace warren
