#include "slot.h"

#include <utility>

#include "warren/detail/entity_name.h"

namespace warren::lua {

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
  std::string_view filename(component.filename, sizeof component.filename - 1);
  filename = filename.substr(0, filename.find('\0'));
  if (filename != filename_) {
    filename_ = filename;
    filename_hash_ = TypeIdOf(filename);
    script_.reset();
    tried_.reset();
    source_ = filename.empty() ? nullptr : &host_->Find(filename_);
  }
  if (source_ != nullptr && source_->latest != tried_) LoadLatest();
  if (script_ && component.started != filename_hash_) {
    SwitchOffAfter(script_->Invoke(events, "Start", {}));
    if (script_) host_->GetWorld().Modify<ScriptComponent>(entity_)->started = filename_hash_;
  }
  return script_ != nullptr;
}

std::optional<Fault> Slot::Load(const std::shared_ptr<const Code>& code) {
  auto script = std::make_unique<Script>(host_->Options(), host_->GetWorld(), entity_);
  if (std::optional<Fault> fault = script->Load(code->bytecode)) return fault;
  script_ = std::move(script);
  source_->proven = code_ = code;
  return {};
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
  script_.reset();
  Report(*code_, *fault, "is switched off");
}

void Slot::Report(const Code& code, const Fault& fault, std::string_view outcome) const {
  const World& world = host_->GetWorld();
  const std::string name = detail::NameOf(world, entity_);
  const std::string whose = name.empty() ? "the script " : "the script of '" + name + "' ";
  world.Report(code.Describe(fault, whose + std::string(outcome)));
}

}  // namespace warren::lua
