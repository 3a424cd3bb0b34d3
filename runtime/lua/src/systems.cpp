// Where the module meets the world: its hooks, its systems and its public calls.

#include "events.h"
#include "slot.h"
#include "warren/lua.h"
#include "warren/system.h"

namespace warren {
namespace {

Result<lua::Host*> KeepHostOnRoot(World& world) {
  const RuntimeData<ScriptHost>* kept = world.GetRuntimeData<ScriptHost>(world.Root());
  if (kept == nullptr || !kept->host) {
    // Its OnLoaded has run out of memory.
    if (kept != nullptr) world.Remove<ScriptHost>(world.Root());
    if (Status added = world.Add<ScriptHost>(world.Root()); !added) return added;
  }
  return world.GetRuntimeData<ScriptHost>(world.Root())->host.get();
}

}  // namespace

template <>
void OnLoaded<ScriptHost>(Component<ScriptHost>& component, ComponentLoadHandles& handles,
                          bool /*bWasPreviouslyCalled*/) {
  component.GetRuntimeData().host = lua::Host::Share(component.GetWorld(), handles);
}

template <>
void OnLoaded<ScriptComponent>(Component<ScriptComponent>& component, ComponentLoadHandles& handles,
                               bool /*bWasPreviouslyCalled*/) {
  component.GetRuntimeData().world = &component.GetWorld();
  component.GetRuntimeData().handles = handles;
  if (handles.Reason() == LoadReason::kRestore) component.GetRuntimeData().restored = true;
}

class WatchScripts : public System {
 public:
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void Run(World& world, float /*dt*/) {
    if (const Result<lua::Host*> host = KeepHostOnRoot(world)) (*host)->Watch();
  }
};

class RunScripts : public System {
 public:
  struct Inputs {
    Required<EventManagerHandle, FromRoot> events;
    Optional<ScriptHost, FromRoot> host;
    Required<EntityID> self;
  };
  struct Outputs {
    Required<ScriptComponent> script;
  };

  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  SERIAL_SYSTEM

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Use(inputs, outputs,
        [&](lua::Slot& slot) { slot.Run(*outputs.script, *inputs.events->handle, dt); });
  }

  static void LateUpdate(const Inputs& inputs, Outputs& outputs, float dt) {
    Use(inputs, outputs,
        [&](lua::Slot& slot) { slot.LateUpdate(*outputs.script, *inputs.events->handle, dt); });
  }

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const AnyEvent& event) {
    const ConstView visible = lua::ReceivablePart(event);
    if (visible.type == nullptr) return;
    Use(inputs, outputs,
        [&](lua::Slot& slot) { slot.Receive(*outputs.script, *inputs.events->handle, visible); });
  }

 private:
  static void Use(const Inputs& inputs, Outputs& outputs, FunctionRef<void(lua::Slot&)> call) {
    lua::Host* host =
        inputs.host.Exists() ? inputs.host.Force().GetRuntimeData().host.get() : nullptr;
    lua::UseSlot(outputs.script.GetRuntimeData(), *inputs.self, host, call);
  }
};

Status ConfigureScripts(World& world, ScriptOptions options) {
  const Result<lua::Host*> host = KeepHostOnRoot(world);
  return ReportUnlessRead(world, host ? (*host)->Configure(std::move(options)) : Status(host));
}

}  // namespace warren
