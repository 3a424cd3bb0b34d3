#include "core/model/witness.h"

namespace kit::model {

// NOLINTBEGIN(google-build-using-namespace): the systems are written as a game's would be.
using namespace warren;
using namespace Components;
using namespace Events;
// NOLINTEND(google-build-using-namespace)

Witness*& CurrentWitness() {
  static Witness* witness = nullptr;
  return witness;
}

namespace {

template <class T>
constexpr Kind kKindOf = std::is_same_v<T, Health>    ? kHealth
                         : std::is_same_v<T, Burning> ? kBurning
                         : std::is_same_v<T, Actor>   ? kActor
                                                      : kSelected;

template <class Marker>
constexpr Search Describe(FromParentWith<Marker> /*lookup*/) {
  return {.from = From::kParentWith, .marker = kKindOf<Marker>};
}
template <class Marker>
constexpr Search Describe(FromUnderCompInc<Marker> /*lookup*/) {
  return {.from = From::kUnder, .marker = kKindOf<Marker>};
}
constexpr Search Describe(FromSelf /*lookup*/) { return {}; }
constexpr Search Describe(FromParents /*lookup*/) { return {.from = From::kParents}; }
constexpr Search Describe(FromSelfOrParents /*lookup*/) { return {.from = From::kSelfOrParents}; }
constexpr Search Describe(FromRoot /*lookup*/) { return {.from = From::kRoot}; }

template <class T, class Where>
void Testify(Use use, Entity entity, int value) {
  const Search search = Describe(Where());
  Witness& witness = *CurrentWitness();
  witness.Note(witness.testimonies.at({kKindOf<T>, search.from, search.marker, use}).sightings,
               entity, value);
}

template <class T, class Where>
struct SeeOptional : System {
  struct Inputs {
    Required<EntityID> self;
    Required<Speed> watched;
    Optional<T, Where> found;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static int Found(const Inputs& inputs) {
    return inputs.found.Exists() ? ValueOf(*inputs.found.Force()) : kNothing;
  }
  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Testify<T, Where>(Use::kOptional, *inputs.self, Found(inputs));
  }
  static void LateUpdate(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Testify<T, Where>(Use::kOptionalLate, *inputs.self, Found(inputs));
  }
};

template <class T, class Where>
struct SeeRequired : System {
  struct Inputs {
    Required<EntityID> self;
    Required<Speed> watched;
    Required<T, Where> found;
    // A second lookup, so that batches mix shared and per-row addresses.
    Optional<Shield, FromParents> other;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Testify<T, Where>(Use::kRequired, *inputs.self, ValueOf(*inputs.found));
  }
};

template <class T, class Where>
struct SeeExcluded : System {
  struct Inputs {
    Required<EntityID> self;
    Required<Speed> watched;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)
  EXCLUSION(IfHas<T, Where>)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Testify<T, Where>(Use::kExcluded, *inputs.self, kNothing);
  }
};

template <class T, class Where>
void Watch(Witness& witness) {
  // A system template is declared for the arguments with which this member is named.
  static_cast<void>(&SeeOptional<T, Where>::WarrenRegister);
  static_cast<void>(&SeeRequired<T, Where>::WarrenRegister);
  static_cast<void>(&SeeExcluded<T, Where>::WarrenRegister);
  Search search = Describe(Where());
  search.kind = kKindOf<T>;
  for (const Use use : {Use::kOptional, Use::kOptionalLate, Use::kRequired, Use::kExcluded}) {
    witness.testimonies[{search.kind, search.from, search.marker, use}] = {search, use};
  }
}

template <class... Where>
void WatchAll(Witness& witness) {
  (Watch<Health, Where>(witness), ...);
  (Watch<Burning, Where>(witness), ...);
}

struct IssueCommands : System {
  struct RootInputs {};
  struct RootOutputs {
    Commands commands;
  };
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static void BeginUpdate(const RootInputs& /*inputs*/, RootOutputs& outputs, float /*dt*/) {
    CurrentWitness()->issue_commands(outputs.commands);
  }
};

struct RunExclusively : System {
  DECLARE_SYSTEM(SYSTEM_PHYSICS)

  static void Run(World& world, float /*dt*/) { CurrentWitness()->run_exclusively(world); }
};

/// Its name puts it before the systems that see.
struct Retire : System {
  struct Inputs {
    Required<EntityID> self;
  };
  struct Outputs {
    Optional<Health> health;
    Optional<Burning> burning;
    Optional<Actor> actor;
    Optional<Selected> selected;
    Many<Buff> buffs;
  };
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    const auto found = CurrentWitness()->retire.find(*inputs.self);
    if (found == CurrentWitness()->retire.end()) return;
    const RetireOrder order = found->second;
    const auto retire = [&](auto& term) {
      order.ignore ? term.Force().Ignore() : term.Force().Erase();
    };
    if (order.kind == kHealth) retire(outputs.health);
    if (order.kind == kBurning) retire(outputs.burning);
    if (order.kind == kActor) retire(outputs.actor);
    if (order.kind == kSelected) retire(outputs.selected);
    if (order.kind == kBuff) order.ignore ? outputs.buffs.Ignore(0) : outputs.buffs.Erase(0);
  }
};

struct SeeBuffsAndEvents : System {
  struct Inputs {
    Required<EntityID> self;
    Many<Buff> buffs;
    Lingering<Damage> damage;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    Witness& witness = *CurrentWitness();
    for (const Buff& buff : inputs.buffs) witness.Note(witness.buffs, *inputs.self, buff.power);
    for (const Damage& hit : inputs.damage)
      witness.Note(witness.lingering, *inputs.self, hit.amount);
  }
};

struct SeeOthers : System {
  struct RootInputs {
    Lookup<Health> health;
    Query<Required<Health, FromParents>, Selected, Exclude<Actor>> others;
  };
  struct RootOutputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void BeginUpdate(const RootInputs& inputs, RootOutputs& /*outputs*/, float /*dt*/) {
    Witness& witness = *CurrentWitness();
    const Health* found = inputs.health.Get(witness.looked_up);
    witness.lookup_result = found != nullptr ? found->points : kNothing;
    inputs.others.ForEach([&](Entity entity, const Health& health, const Selected& /*tag*/) {
      witness.Note(witness.queried, entity, health.points);
    });
  }
};

struct CountHolders : System {
  struct Inputs {
    Optional<Counter, FromParents> above;
  };
  struct Outputs {
    Required<Counter> counter;
  };
  DECLARE_SYSTEM(SYSTEM_TRANSFORM)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.counter.Modify().count = inputs.above.Exists() ? inputs.above.Force()->count + 1 : 0;
  }
};

struct MirrorChanges : System {
  struct Inputs {
    Required<EntityID> self;
    Changed<Health> health;
    Required<Burning, FromSelfOrParents> gate;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_TRANSFORM)

  static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {
    CurrentWitness()->Note(CurrentWitness()->mirrored, *inputs.self, inputs.health->points);
  }
};

#define MIRROR_INHERITED(Name, Lookup, from)                                               \
  struct Name : System {                                                                   \
    struct Inputs {                                                                        \
      Required<EntityID> self;                                                             \
      Changed<Health, Lookup> health;                                                      \
    };                                                                                     \
    struct Outputs {};                                                                     \
    DECLARE_SYSTEM(SYSTEM_TRANSFORM)                                                       \
    static void Run(const Inputs& inputs, Outputs& /*outputs*/, float /*dt*/) {            \
      const std::lock_guard lock(CurrentWitness()->mutex);                                 \
      CurrentWitness()->inherited[from].emplace_back(*inputs.self, inputs.health->points); \
    }                                                                                      \
  };
MIRROR_INHERITED(MirrorParents, FromParents, From::kParents)
MIRROR_INHERITED(MirrorSelfOrParents, FromSelfOrParents, From::kSelfOrParents)
MIRROR_INHERITED(MirrorParentWith, FromParentWith<Actor>, From::kParentWith)
MIRROR_INHERITED(MirrorUnder, FromUnderCompInc<Actor>, From::kUnder)
MIRROR_INHERITED(MirrorRoot, FromRoot, From::kRoot)

struct Absorb : System {
  struct Inputs {
    Required<Shield> shield;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_EARLY)

  static EventResult OnEvent(const Inputs& inputs, Outputs& /*outputs*/, Damage& damage) {
    damage.amount += inputs.shield->strength;
    const int choice = inputs.shield->strength % 8;
    return choice == 0   ? EventResult::Stop
           : choice == 1 ? EventResult::Cancel
                         : EventResult::Continue;
  }
};

struct TakeDamage : System {
  struct Inputs {
    Required<EntityID> self;
    Required<Health, FromSelfOrParents> health;
  };
  struct Outputs {};
  DECLARE_SYSTEM(SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& inputs, Outputs& /*outputs*/, const Damage& damage) {
    CurrentWitness()->Note(CurrentWitness()->damage, *inputs.self, damage.amount);
  }
};

}  // namespace

void ExpectTestimonies(Witness& witness) {
  WatchAll<FromSelf, FromParents, FromSelfOrParents, FromParentWith<Actor>,
           FromParentWith<Selected>, FromUnderCompInc<Actor>, FromUnderCompInc<Selected>, FromRoot>(
      witness);
}

}  // namespace kit::model
