#include "slot.h"

#include <algorithm>
#include <new>
#include <utility>

#include "warren/errors.h"
#include "warren/introspection.h"

namespace warren::lua {

void Slot::Bind(std::shared_ptr<Host> host, Entity entity) {
  host_ = std::move(host);
  entity_ = entity;
}

void Slot::Run(const ScriptComponent& component, const Outlets& outlets, float dt) {
  if (script_) script_->ReleaseWaiting();
  if (!Prepare(component, outlets, /*may_resume=*/true)) return;
  Conclude(script_->Invoke(outlets, "Run", dt, Usual()));
}

void Slot::LateUpdate(const ScriptComponent& component, const Outlets& outlets, float dt) {
  if (!Prepare(component, outlets, /*may_resume=*/false)) return;
  Conclude(script_->Invoke(outlets, "LateUpdate", dt, Usual()));
}

void Slot::Receive(const ScriptComponent& component, Outlets outlets, ConstView event) {
  FollowFilename(component);
  Commons& commons = host_->GetCommons();
  Cascade::Turn turn(commons.cascade, host_->GetWorld(), commons.options.max_instructions,
                     filename_hash_, *event.type);
  if (turn.IsMuted()) return;
  if (!Prepare(component, outlets, /*may_resume=*/false)) {
    constexpr std::size_t kMostHeld = 1000;
    if (IsWaiting() && held_events_.size() < kMostHeld) held_events_.emplace_back(event);
    return;
  }
  outlets.turn = &turn;
  std::optional<Fault> fault = script_->Receive(outlets, event, Usual());
  const std::optional<Fault> cut = turn.End(script_->Spent());
  Conclude(std::move(fault));
  if (!cut) return;
  host_->GetWorld().Report(program_->Describe(*cut, "the rest of that cascade is dropped"));
}

void Slot::FollowFilename(const ScriptComponent& component) {
  std::string_view filename(component.filename, sizeof component.filename);
  filename = filename.substr(0, filename.find('\0'));
  if (fault_) SwitchOffAfter(std::move(fault_));
  if (filename == filename_) return;
  std::string next(filename);
  Source* source = next.empty() ? nullptr : &host_->Find(next);
  if (source != nullptr) host_->Tell(*source);
  Stop();
  filename_ = std::move(next);
  filename_hash_ = TypeIdOf(filename);
  tried_.reset();
  loading_.reset();
  held_events_.clear();
  longest_call_ = 0;
  source_ = source;
}

void Slot::Recall(const ScriptComponent& component) {
  longest_call_ = component.longest_call;
  if (component.switched_off != 0 && source_ != nullptr && source_->latest) {
    Program latest = {{{source_, source_->latest}}};
    for (const std::string& filename : component.required_files) {
      Source& source = host_->Find(filename);
      latest.files.push_back({&source, source.latest});
    }
    if (MarkOf(latest) == component.switched_off) tried_ = std::make_shared<Program>(latest);
  }
  resuming_ = false;
}

bool Slot::Prepare(const ScriptComponent& component, const Outlets& outlets, bool may_resume) {
  FollowFilename(component);
  if (resuming_) Recall(component);
  try {
    if (source_ != nullptr && source_->latest && !(tried_ && tried_->IsLatest())) {
      LoadLatest(may_resume);
    }
  } catch (const std::bad_alloc&) {
    host_->NoteShortage();  // Any old code runs on.
  }
  if (IsWaiting() && !may_resume) return false;
  if (script_ && !HasStarted(component)) {
    Start(outlets);
  } else if (script_ && script_->IsPaused()) {
    Conclude(script_->Continue(outlets), /*resumed=*/true);
  }
  while (!held_events_.empty() && !IsWaiting()) {
    const Value event = std::move(held_events_.front());
    held_events_.pop_front();
    if (script_) Conclude(script_->Receive(outlets, event, Usual()));
  }
  return script_ && !IsWaiting();
}

void Slot::Start(const Outlets& outlets) {
  ScriptComponent& component = Modify();
  const bool resumed = script_->IsPaused();
  std::optional<Fault> fault;
  try {
    fault = resumed ? script_->Continue(outlets) : script_->Invoke(outlets, "Start", {}, 0);
  } catch (const std::bad_alloc&) {
    // It runs again from the top level.
    script_.reset();
    tried_.reset();
    throw;
  }
  if (fault) return SwitchOffAfter(std::move(fault));
  if (script_->IsPaused()) return resumed ? void() : ReportPause(*script_);
  component.started = filename_hash_;
  component.variables = {};
  component.history = history_ = {};
}

void Slot::Conclude(std::optional<Fault> fault, bool resumed) {
  if (fault) return SwitchOffAfter(std::move(fault));
  if (!script_->IsPaused()) {
    longest_call_ = std::max(longest_call_, script_->Spent());
  } else if (!resumed) {
    ReportPause(*script_);
  }
}

void Slot::LoadLatest(bool may_resume) {
  if (loading_ && !loading_->GetProgram()->IsLatest()) loading_.reset();
  const bool resumed = loading_ != nullptr;
  if (resumed && !may_resume) return;
  auto script = resumed ? std::move(loading_) : std::make_unique<Script>(*host_, entity_, nullptr);
  std::optional<Fault> fault = script->Load(filename_);
  const std::shared_ptr<const Program> program = script->GetProgram();
  for (const Program::File& file : program->files) {
    // It is for `require` to say that a file is missing, and for the script to mind.
    if (file.source->seen) host_->Tell(*file.source);
  }
  if (script->IsPaused()) {
    loading_ = std::move(script);
    if (resumed) return;
    LoadProven();
    return ReportPause(*loading_);
  }
  Status warnings;
  if (!fault) fault = Adopt(std::move(script), warnings);
  if (fault) LoadProven();
  tried_ = fault ? program : program_;
  host_->GetWorld().Report(warnings);
  if (fault) Report(*program, *fault, script_ ? "keeps its old code" : "is switched off");
}

void Slot::LoadProven() {
  if (tried_ || script_ || !source_->proven || source_->proven->IsLatest()) return;
  auto script = std::make_unique<Script>(*host_, entity_, source_->proven);
  Status warnings;
  if (script->Load(filename_) || script->IsPaused() || Adopt(std::move(script), warnings)) return;
  host_->GetWorld().Report(warnings);
}

std::optional<Fault> Slot::Adopt(std::unique_ptr<Script> script, Status& warnings) {
  if (std::optional<Fault> fault = HandOver(*script, warnings)) return fault;
  script_ = std::move(script);
  // Entities share one copy, which then stays in the processor's cache.
  std::shared_ptr<const Program>& proven = source_->proven;
  if (!proven || proven->files != script_->GetProgram()->files) proven = script_->GetProgram();
  program_ = proven;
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
  history_.code = program_->Hash();
  losses_untold_ = true;
  return {};
}

std::optional<Fault> Slot::HandOver(Script& script, Status& warnings) {
  if (!HasStarted(*host_->GetWorld().Get<ScriptComponent>(entity_))) return {};
  ScriptComponent& component = Modify();
  if (std::optional<Fault> fault = Capture(component, /*with_history=*/true)) return fault;
  // A save in format 1 has none.
  if (component.variables.objects.empty()) return {};
  Shortfall shortfall;
  const bool edited = history_.code != script.GetProgram()->Hash();
  if (auto fault = script.Restore(component.variables, history_, edited, shortfall)) return fault;
  warnings = WarningsOfLoss(component.variables, shortfall);
  component.variables = {};
  history_ = {};
  return {};
}

void Slot::Stop() {
  if (!script_) return;
  if (const std::optional<Fault> fault = Capture(Modify(), /*with_history=*/true)) {
    Report(*program_, *fault, "loses its variables");
  }
  script_.reset();
}

void Slot::Store(ScriptComponent& component, StoreFor purpose, Status& warnings) {
  const bool saving = purpose != StoreFor::kHash;
  if (const std::optional<Fault> fault = Capture(component, saving)) {
    return warnings.Add(program_->Describe(*fault, Whose() + "cannot be saved"));
  }
  if (!saving) return;
  component.history = std::exchange(history_, {});
  if (purpose == StoreFor::kSave && script_ && HasStarted(component))
    host_->GetCommons().stored.push_back(entity_);
  if (purpose == StoreFor::kCheckpoint && !resuming_) {
    const bool off = tried_ && (!script_ || fault_);
    component.switched_off = off ? MarkOf(*tried_) : 0;
    component.required_files.clear();
    for (std::size_t i = 1; off && i < tried_->files.size(); ++i) {
      component.required_files.push_back(tried_->files[i].source->filename);
    }
    component.longest_call = longest_call_;
  }
  if (IsWaiting()) {
    const Script& paused = script_ ? *script_ : *loading_;
    Fault lost = paused.Pause();
    lost.code = "W0706";
    lost.message = "a call that is paused cannot be kept, nor the events that wait for it";
    warnings.Add(
        AsWarning(paused.GetProgram()->Describe(lost, Whose() + "will go on with its next call")));
  }
  if (!losses_untold_ || !AreSound(component.variables, component.history)) return;
  warnings.Add(WarningsOfLoss(component.variables, {}));
}

void Slot::SwitchOffAfter(std::optional<Fault> fault) {
  if (!fault) return;
  fault_ = std::move(fault);
  Stop();
  const Status status = program_->Describe(*fault_, Whose() + "is switched off");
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

void Slot::ReportPause(const Script& script) const {
  host_->GetWorld().Report(AsWarning(script.GetProgram()->Describe(
      script.Pause(), Whose() + "goes on with it a little in each update")));
}

void Slot::Report(const Program& program, const Fault& fault, std::string_view outcome) const {
  host_->GetWorld().Report(program.Describe(fault, Whose() + std::string(outcome)));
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
