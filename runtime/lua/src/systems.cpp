// Where the module meets the world: its hooks, its systems and its public calls.

#include "events.h"
#include "slot.h"
#include "warren/lua.h"
#include "warren/system.h"

namespace warren {
namespace {

/// A script can be sent an event before any system has run, so the first hook makes the host.
std::shared_ptr<lua::Host> ShareHost(const World& world, const ComponentLoadHandles& handles) {
  if (auto* host = handles.Get<lua::Host>()) return host->shared_from_this();
  // Scripts write components of any type, which no Outputs could list. They do so from a serial
  // system, and never change the world's structure.
  return std::make_shared<lua::Host>(const_cast<World&>(world));
}

Result<lua::Host*> KeepHostOnRoot(World& world) {
  const RuntimeData<ScriptHost>* kept = world.GetRuntimeData<ScriptHost>(world.Root());
  if (kept == nullptr || !kept->host) {
    // Another hook's exception can skip OnLoaded.
    if (kept != nullptr) world.Remove<ScriptHost>(world.Root());
    if (Status added = world.Add<ScriptHost>(world.Root()); !added) return added;
  }
  return world.GetRuntimeData<ScriptHost>(world.Root())->host.get();
}

}  // namespace

template <>
void OnLoaded<ScriptHost>(Component<ScriptHost>& component, ComponentLoadHandles& handles,
                          bool /*bWasPreviouslyCalled*/) {
  component.GetRuntimeData().host = ShareHost(component.GetWorld(), handles);
}

template <>
void OnLoaded<ScriptComponent>(Component<ScriptComponent>& component, ComponentLoadHandles& handles,
                               bool /*bWasPreviouslyCalled*/) {
  lua::Slot& slot = component.GetRuntimeData().GetSlot();
  if (!slot.IsBound()) slot.Bind(ShareHost(component.GetWorld(), handles), component.GetEntity());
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
    if (auto* slot = SlotOf(inputs, outputs))
      slot->Run(*outputs.script, *inputs.events->handle, dt);
  }

  static void LateUpdate(const Inputs& inputs, Outputs& outputs, float dt) {
    if (auto* slot = SlotOf(inputs, outputs)) {
      slot->LateUpdate(*outputs.script, *inputs.events->handle, dt);
    }
  }

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const AnyEvent& event) {
    const ConstView visible = lua::ReceivablePart(event);
    if (visible.type == nullptr) return;
    if (auto* slot = SlotOf(inputs, outputs)) {
      slot->Receive(*outputs.script, *inputs.events->handle, visible);
    }
  }

 private:
  /// Makes up for an `OnLoaded` that never ran, which it can from the first update on.
  static lua::Slot* SlotOf(const Inputs& inputs, Outputs& outputs) {
    lua::Slot& slot = outputs.script.GetRuntimeData().GetSlot();
    if (!slot.IsBound() && inputs.host.Exists())
      slot.Bind(inputs.host.Force().GetRuntimeData().host, *inputs.self);
    return slot.IsBound() ? &slot : nullptr;
  }
};

Status ConfigureScripts(World& world, ScriptOptions options) {
  const Result<lua::Host*> host = KeepHostOnRoot(world);
  return detail::ReportUnlessRead(world,
                                  host ? (*host)->Configure(std::move(options)) : Status(host));
}

}  // namespace warren
