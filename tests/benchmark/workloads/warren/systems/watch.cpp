// Makes the world track changes to Position. Only one entity has a Listener, so the system
// itself costs next to nothing.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {
namespace {

using warren::Required;

class WatchSystem : public warren::System {
 public:
  struct Inputs {
    warren::Changed<Position> position;
  };
  struct Outputs {
    Required<Listener> listener;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    ++outputs.listener.Modify().heard;
  }
};

}  // namespace
}  // namespace bench
