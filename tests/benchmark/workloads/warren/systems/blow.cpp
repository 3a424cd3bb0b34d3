// W7's system.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {
namespace {

using warren::Required;

class BlowSystem : public warren::System {
 public:
  struct Inputs {
    Required<Wind, warren::FromParents> wind;
  };
  struct Outputs {
    Required<Local> local;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Blow(outputs.local.Modify(), *inputs.wind);
  }
};

}  // namespace
}  // namespace bench
