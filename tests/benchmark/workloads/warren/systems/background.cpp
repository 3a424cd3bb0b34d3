// In every world, so that hooks, change tracking and each kind of lookup are in use.

#include "scenario/arithmetic.h"
#include "warren/hooks.h"
#include "warren/system.h"

namespace bench {
namespace {

using warren::Required;

class HearSystem : public warren::System {
 public:
  struct Inputs {
    Required<Emitter, warren::FromParents> above;
    Required<Zone, warren::FromSelfOrParents> zone;
    Required<Emitter, warren::FromParentWith<Zone>> ambience;
    Required<Emitter, warren::FromUnderCompInc<Zone>> nearest;
    warren::Optional<Zone, warren::FromRoot> everywhere;
  };
  struct Outputs {
    Required<Listener> listener;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.listener.Modify().heard += inputs.above->sound + inputs.zone->echo +
                                       inputs.ambience->sound + inputs.nearest->sound +
                                       (inputs.everywhere.Exists() ? 1 : 0);
  }
};

class RetuneSystem : public warren::System {
 public:
  struct Inputs {
    warren::Changed<Emitter> emitter;
  };
  struct Outputs {
    Required<Zone> zone;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.zone.Modify().echo = inputs.emitter->sound;
  }
};

}  // namespace
}  // namespace bench

namespace warren {

template <>
void OnLoaded<bench::Emitter>(Component<bench::Emitter>& component,
                              ComponentLoadHandles& /*handles*/, bool /*bWasPreviouslyCalled*/) {
  component.Modify().sound = 1;
}

template <>
void OnDeactivate<bench::Emitter>(Component<bench::Emitter>& component,
                                  ComponentLoadHandles& /*handles*/) {
  component.Modify().sound = 0;
}

}  // namespace warren
