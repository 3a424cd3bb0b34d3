// The module's systems. DERBY_VERSION 2 is what they are edited into.

#include <array>
#include <string>

#include "derby.warren.h"
#include "warren/warren.h"

#if !defined(DERBY_VERSION)
#define DERBY_VERSION 1
#endif

// Nothing here is in an anonymous namespace, so the program exports the first version of it all.
namespace derby {

using Components::Cache;
using Components::Mover;
using Components::Ping;
using Components::Stunned;
using Components::Trace;
using warren::Required;

inline constexpr std::array<char, 1> kTable = {'0' + DERBY_VERSION};

template <class T>
T FromTemplate() {
  return kTable.at(0);
}

inline std::string Version() {
  static const std::string kText(1, FromTemplate<char>());
  return kText;
}

struct Tracer : warren::System {
  struct Inputs {};
  struct Outputs {
    Required<Trace> trace;
  };
  static void Say(Outputs& outputs, const std::string& text) {
    outputs.trace.Modify().text += text + Version() + " ";
  }
};

struct Alpha : Tracer {
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs&, Outputs& outputs, float) { Say(outputs, "a"); }
};

struct Beta : Tracer {
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs&, Outputs& outputs, float) { Say(outputs, "b"); }
};

struct Late : Tracer {
  DECLARE_SYSTEM(warren::SYSTEM_POST_GAMEPLAY)
  static void Run(const Inputs&, Outputs& outputs, float) { Say(outputs, "l"); }
};

struct Listener : warren::System {
  struct Inputs {
    Required<warren::EntityID> self;
    Required<warren::EventManagerHandle, warren::FromRoot> events;
  };
  struct Outputs {
    Required<Trace> trace;
    Required<Cache> cache;
    warren::Commands commands;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& outputs, const Ping& ping) {
    outputs.trace.Modify().text += ping.note + Version() + " ";
    if (ping.amount == 0) return;
    const warren::Entity self = *inputs.self;
    outputs.cache.GetRuntimeData().recall = [] { return Version(); };
    inputs.events->handle->RegisterEventWithEntity(self, Ping{"echo", 0});
    outputs.commands.Remove<Stunned>(self);
    outputs.commands.Defer([self](warren::World& world) {
      world.Modify<Trace>(self)->text += "command" + Version() + " ";
    });
  }
};

#if DERBY_VERSION == 1

struct Gone : Tracer {
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs&, Outputs& outputs, float) { Say(outputs, "g"); }
};

#else

struct Added : Tracer {
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("Alpha")
  static void Run(const Inputs&, Outputs& outputs, float) { Say(outputs, "n"); }
};

// No system of the first version looks at ancestors or at changes.
struct Follow : warren::System {
  struct Inputs {
    warren::Changed<Components::Engine> engine;
    Required<Components::Health, warren::FromParents> above;
  };
  struct Outputs {
    Required<Mover> mover;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  static void Run(const Inputs& inputs, Outputs& outputs, float) {
    outputs.mover.Modify().turn += static_cast<float>(inputs.above->most);
  }
};

struct LendDice : warren::System {
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)
  static void Run(warren::World& world, float) {
    static Dice dice = {6};
    world.SetService(&dice);
  }
};

#endif

}  // namespace derby

template <>
void warren::OnLoaded(Component<derby::Cache>& component, ComponentLoadHandles& handles, bool) {
  const auto* dice = handles.Get<derby::Dice>();
  std::string& loads = component.GetRuntimeData().loads;
  loads += (handles.Reason() == LoadReason::kReload ? "reload" : "load") + derby::Version();
  loads += dice != nullptr ? " rolled " + std::to_string(dice->roll) : " ";
}
