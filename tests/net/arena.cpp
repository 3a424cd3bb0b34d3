#include "net/arena.h"

#include <stdexcept>

namespace arena {
namespace {

std::vector<std::string>& Journal() {
  thread_local std::vector<std::string> journal;
  return journal;
}

/// Writes "<self> <event> <number> at <name>", and then any sender and any entity that it is about.
class Listen : public System {
 public:
  struct Inputs {
    Required<Identifier> name;
    Optional<NetworkSession, FromRoot> session;
    Lookup<Identifier> names;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Note& note) {
    Write(inputs, " note " + std::to_string(note.number), note.about);
  }
  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Order& order) {
    Write(inputs, " order " + std::to_string(order.number), order.about);
  }

 private:
  static void Write(const Inputs& inputs, const std::string& what, Entity about) {
    const auto session = inputs.session.Exists() ? *inputs.session.Force() : NetworkSession();
    std::string line = std::to_string(session.self) + what + " at " + inputs.name->name;
    if (session.sender != 0) line += " from " + std::to_string(session.sender);
    if (const Identifier* other = inputs.names.Get(about))
      line += " about " + std::string(other->name);
    Journal().push_back(line);
  }
};

class Cry : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Crier> crier;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    const Note note = {inputs.crier->number};
    inputs.events->handle->RegisterNetworkEventWithEntity(*inputs.self, note, ON_PARENTS);
  }
};

class Walk : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Keys> keys;
    Required<EventManagerHandle, FromRoot> events;
  };
  struct Outputs {
    Required<Walker> walker;
    Required<TransformComponent> transform;
    Required<Strides> strides;
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  RUNS_ON(kPredicted)

  static void Run(const Inputs& inputs, Outputs& outputs, float dt) {
    Walker& walker = outputs.walker.Modify();
    walker.speed += (inputs.keys->push * 5 - walker.speed) / 2;
    outputs.transform.Modify().position.x += walker.speed * dt;
    ++outputs.strides.Modify().count;
    if (!inputs.keys->jump) return;
    inputs.events->handle->RegisterEventWithEntity(*inputs.self, Note{++walker.jumps});
    outputs.commands.Create(*inputs.self);
  }
};

template <std::int32_t Turns::*kCount>
struct Counting : System {
  struct Inputs {};
  struct Outputs {
    Required<Turns> turns;
    Commands commands;
  };
  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    ++(outputs.turns.Modify().*kCount);
  }
};
struct OnServer : Counting<&Turns::server> {
  DECLARE_SYSTEM(SYSTEM_EARLY)
  RUNS_ON(kServer)
};
struct OnClient : Counting<&Turns::client> {
  DECLARE_SYSTEM(SYSTEM_EARLY)
  RUNS_ON(kClient)
};
struct OnBoth : Counting<&Turns::both> {
  DECLARE_SYSTEM(SYSTEM_EARLY)
  RUNS_ON(kBoth)
};

// These two are disabled unless a test wants them.
struct Undeclared : Counting<&Turns::undeclared> {
  DECLARE_SYSTEM(SYSTEM_EARLY)
};
struct Heal : System {
  struct Inputs {};
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Note& note) {
    outputs.health.Modify().points += note.number;
  }
};

}  // namespace

std::vector<std::string> Said() { return std::exchange(Journal(), {}); }

bool& HooksThrow() {
  thread_local bool throws = false;
  return throws;
}

}  // namespace arena

namespace warren {

template <>
void OnLoaded<arena::Probe>(Component<arena::Probe>& component, ComponentLoadHandles& handles,
                            bool bWasPreviouslyCalled) {
  if (handles.Reason() != LoadReason::kReplicate) return;
  const std::size_t children = component.GetWorld().Children(component.GetEntity()).size();
  arena::Journal().push_back((bWasPreviouslyCalled ? "changed " : "arrived ") +
                             std::to_string(component->id) + " over " + std::to_string(children));
  if (arena::HooksThrow()) throw std::runtime_error(arena::Journal().back());
}

template <>
void OnDeactivate<arena::Probe>(Component<arena::Probe>& component,
                                ComponentLoadHandles& /*handles*/) {
  const auto* session = component.GetWorld().Get<NetworkSession>(component.GetWorld().Root());
  if (session == nullptr || session->self == 0) return;
  arena::Journal().push_back("went " + std::to_string(component->id));
  if (arena::HooksThrow()) throw std::runtime_error(arena::Journal().back());
}

}  // namespace warren
