// W18's system.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {
namespace {

class FollowSystem : public warren::System {
 public:
  struct Inputs {
    warren::Required<Mass, warren::FromLink<&Chase::who>> prey;
  };
  struct Outputs {
    warren::Required<Tally> tally;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    outputs.tally.Modify().value += inputs.prey->value;
  }
};

}  // namespace
}  // namespace bench
