// The system of W3, W6 and W11.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {
namespace {

using warren::Required;

class PlaceSystem : public warren::System {
 public:
  struct Inputs {
    Required<Local> local;
    warren::Optional<Pose, warren::FromParents> parent;
  };
  struct Outputs {
    Required<Pose> pose;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Place(outputs.pose.Modify(), *inputs.local,
          inputs.parent.Exists() ? *inputs.parent.Force() : kOrigin);
  }
};

}  // namespace
}  // namespace bench
