// W19's system.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {
namespace {

class SumSystem : public warren::System {
 public:
  struct Inputs {
    warren::Many<Mass, warren::FromReferrers<&Chase::who>> chasers;
  };
  struct Outputs {
    warren::Required<Tally> tally;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    std::uint32_t sum = 0;
    for (const Mass& mass : inputs.chasers) sum += mass.value;
    outputs.tally.Modify().value = sum;
  }
};

}  // namespace
}  // namespace bench
