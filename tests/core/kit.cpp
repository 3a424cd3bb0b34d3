#include "core/kit.h"
#include "platform/host.h"

namespace kit {

std::vector<std::string>& Journal() { return warren::test::PerThread<std::vector<std::string>>(); }

void Say(const std::string& what, int number) {
  Journal().push_back(what + " " + std::to_string(number));
}

std::vector<std::string> Said() { return std::exchange(Journal(), {}); }

std::function<void()>& OnProbeActivated() {
  return warren::test::PerThread<std::function<void()>>();
}

std::vector<std::string> Codes(const Status& status) {
  std::vector<std::string> codes;
  for (const Diagnostic& diagnostic : status.Diagnostics()) codes.push_back(diagnostic.code);
  return codes;
}

std::vector<Entity> ChildrenOf(const World& world, Entity entity) {
  std::vector<Entity> children;
  for (const Entity child : world.Children(entity)) children.push_back(child);
  return children;
}

WorldTest::WorldTest(Module module, WorldLimits limits)
    : world({.modules = {module},
             .on_diagnostic = [this](const Diagnostic& diagnostic) { heard.push_back(diagnostic); },
             .limits = limits}) {
  world.SetService(&script);
  Journal().clear();
}

WorldTest::~WorldTest() {
  script = {};
  OnProbeActivated() = {};
  for (const Diagnostic& diagnostic : heard) ADD_FAILURE() << diagnostic.ToString();
}

std::vector<std::string> WorldTest::Reported() {
  Status all;
  for (Diagnostic& diagnostic : std::exchange(heard, {})) all.Add(std::move(diagnostic));
  messages = all.ToString();
  return Codes(all);
}

void WorldTest::Only(const std::vector<std::string>& systems) {
  for (const SystemVerdict& verdict : world.Explain(root)) {
    world.SetSystemEnabled(verdict.system, false);
  }
  for (const std::string& system : systems) EXPECT_TRUE(world.SetSystemEnabled(system, true));
}

}  // namespace kit

namespace warren {

using kit::Probe;

template <>
void OnActivate<Probe>(Component<Probe>& component) {
  kit::Say("activate", component->id);
  if (kit::OnProbeActivated()) kit::OnProbeActivated()();
}

template <>
void OnLoaded<Probe>(Component<Probe>& component, ComponentLoadHandles& handles,
                     bool bWasPreviouslyCalled) {
  kit::Say(bWasPreviouslyCalled ? "reload" : "load", component->id);
  component.GetRuntimeData().loaded_id = std::make_unique<int>(component->id);
  const auto* script = handles.Get<kit::ProbeScript>();
  if (script != nullptr && script->on_loaded) script->on_loaded(component, handles);
}

template <>
void OnDeactivate<Probe>(Component<Probe>& component, ComponentLoadHandles& handles) {
  kit::Say("deactivate", *component.GetRuntimeData().loaded_id);
  const auto* script = handles.Get<kit::ProbeScript>();
  if (script != nullptr && script->on_deactivate) script->on_deactivate(component, handles);
}

void PrintTo(Entity entity, std::ostream* out) { *out << "Entity(" << entity.Bits() << ")"; }
void PrintTo(const Status& status, std::ostream* out) { *out << status.ToString(); }

}  // namespace warren
