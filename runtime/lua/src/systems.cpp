// Where the module meets the world: its hooks, its systems and its public calls.

#include <algorithm>

#include "events.h"
#include "slot.h"
#include "warren/errors.h"
#include "warren/lua.h"
#include "warren/lua_functions.h"
#include "warren/schema.h"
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

bool IsLuaName(std::string_view name) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  return !name.empty() && !is_digit(name.front()) && std::ranges::all_of(name, [&](char c) {
    return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
  });
}

/// Why the function cannot be bound, or nothing.
std::string FaultOfBinding(const World& world, std::string_view name,
                           const detail::BoundFunction& function) {
  if (FindExtension<lua::WorldAccess>(world) == nullptr) {
    return "this world runs no scripts; give it the module warren::modules::lua()";
  }
  if (!IsLuaName(name)) return "a name has only letters, digits and _, and no digit first";
  std::vector<const detail::ScriptType*> types = function.parameters;
  types.push_back(function.result);
  for (const detail::ScriptType* type : types) {
    while (type->element != nullptr) type = type->element;
    // A save names the type of each message that a script has kept.
    if (type->message == nullptr || world.GetSchema().Find(type->message->id) != nullptr) continue;
    return Cat("this world has no ", type->message->full_name,
               "; give it the module that declares the type");
  }
  return {};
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
    Commands commands;
  };

  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  SERIAL_SYSTEM

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Use(inputs, outputs,
        [&](lua::Slot& slot) { slot.Run(*outputs.script, OutletsOf(inputs, outputs), dt); });
  }

  static void LateUpdate(const Inputs& inputs, Outputs& outputs, float dt) {
    Use(inputs, outputs,
        [&](lua::Slot& slot) { slot.LateUpdate(*outputs.script, OutletsOf(inputs, outputs), dt); });
  }

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const AnyEvent& event) {
    const ConstView visible = lua::ReceivablePart(event);
    if (visible.type == nullptr) return;
    Use(inputs, outputs, [&](lua::Slot& slot) {
      slot.Receive(*outputs.script, OutletsOf(inputs, outputs), visible);
    });
  }

 private:
  static lua::Outlets OutletsOf(const Inputs& inputs, Outputs& outputs) {
    return {*inputs.events->handle, outputs.commands};
  }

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

Status detail::Bind(World& world, std::string_view name, BoundFunction function) {
  if (const std::string fault = FaultOfBinding(world, name, function); !fault.empty()) {
    return ReportUnlessRead(world, Status(Error("W0711", "cannot bind '", name, "': ", fault)));
  }
  FindExtension<lua::WorldAccess>(world)->commons->functions[std::string(name)] =
      std::make_shared<const BoundFunction>(std::move(function));
  return {};
}

}  // namespace warren
