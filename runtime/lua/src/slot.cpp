#include "slot.h"

#include <utility>

#include "warren/detail/entity_name.h"
#include "warren/detail/errors.h"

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
  if (filename != filename_) {
    Stop();
    filename_ = filename;
    filename_hash_ = TypeIdOf(filename);
    tried_.reset();
    source_ = filename.empty() ? nullptr : &host_->Find(filename_);
  }
  if (source_ != nullptr && source_->latest != tried_) LoadLatest();
  if (script_ && component.started != filename_hash_) {
    SwitchOffAfter(script_->Invoke(events, "Start", {}));
    if (script_) {
      ScriptComponent& started = Modify();
      started.started = filename_hash_;
      started.variables = {};
      started.history = history_ = {};
    }
  }
  return script_ != nullptr;
}

std::optional<Fault> Slot::Load(const std::shared_ptr<const Code>& code) {
  auto script = std::make_unique<Script>(host_->Options(), host_->GetWorld(), entity_);
  if (std::optional<Fault> fault = script->Load(code->bytecode)) return fault;
  if (std::optional<Fault> fault = HandOver(*script, *code)) return fault;
  script_ = std::move(script);
  source_->proven = code_ = code;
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

std::optional<Fault> Slot::HandOver(Script& script, const Code& code) {
  if (!HasStarted(*host_->GetWorld().Get<ScriptComponent>(entity_))) return {};
  ScriptComponent& component = Modify();
  if (std::optional<Fault> fault = Capture(component, /*with_history=*/true)) return fault;
  // A save in format 1 has none.
  if (component.variables.objects.empty()) return {};
  std::vector<bool> gone;
  const bool edited = history_.code != code.hash;
  if (auto fault = script.Restore(component.variables, history_, edited, gone)) return fault;
  const std::string names = NameLosses(component.variables, losses_untold_, gone);
  component.variables = {};
  history_ = {};
  if (!names.empty()) host_->GetWorld().Report(WarningOfLoss(names));
  return {};
}

void Slot::Stop() {
  if (!script_) return;
  if (const std::optional<Fault> fault = Capture(Modify(), /*with_history=*/true)) {
    Report(*code_, *fault, "loses its variables");
  }
  script_.reset();
}

void Slot::Store(ScriptComponent& component, detail::StoreFor purpose, Status& warnings) {
  const bool saving = purpose == detail::StoreFor::kSave;
  if (const std::optional<Fault> fault = Capture(component, saving)) {
    return warnings.Add(code_->Describe(*fault, Whose() + "cannot be saved"));
  }
  if (!saving) return;
  component.history = std::exchange(history_, {});
  if (!losses_untold_ || !AreSound(component.variables, component.history)) return;
  const std::string names = NameLosses(component.variables, /*lost=*/true);
  if (!names.empty()) warnings.Add(WarningOfLoss(names));
}

void Slot::LoadLatest() {
  const bool first = std::exchange(tried_, source_->latest) == nullptr;
  const std::optional<Fault> fault = Load(tried_);
  if (!fault) return;
  // An entity that arrives after a broken edit runs what the others run.
  if (first && source_->proven && source_->proven != tried_) Load(source_->proven);
  Report(*tried_, *fault, script_ ? "keeps its old code" : "is switched off");
}

void Slot::SwitchOffAfter(const std::optional<Fault>& fault) {
  if (!fault) return;
  Stop();
  Report(*code_, *fault, "is switched off");
}

std::string Slot::Whose() const {
  const std::string name = detail::NameOf(host_->GetWorld(), entity_);
  return name.empty() ? "the script " : "the script of '" + name + "' ";
}

Diagnostic Slot::WarningOfLoss(const std::string& names) const {
  return detail::AsWarning(detail::At(
      {source_ != nullptr && source_->latest ? source_->latest->path : filename_},
      detail::Error("W0706", Whose(), "cannot keep ", names,
                    "; a function or a coroutine is kept only if the top level makes it, and "
                    "never as a key")));
}

void Slot::Report(const Code& code, const Fault& fault, std::string_view outcome) const {
  host_->GetWorld().Report(code.Describe(fault, Whose() + std::string(outcome)));
}

}  // namespace warren::lua

namespace warren {

lua::Slot& RuntimeData<ScriptComponent>::GetSlot() {
  if (!slot) slot = std::make_shared<lua::Slot>();
  return *slot;
}

void RuntimeData<ScriptComponent>::WarrenStore(ScriptComponent& component, detail::StoreFor purpose,
                                               Status& warnings) {
  GetSlot().Store(component, purpose, warnings);
}

}  // namespace warren
