// W4's system.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {
namespace {

using warren::Required;

class PaintSystem : public warren::System {
 public:
  struct Inputs {
    Required<Team, warren::FromParents> team;
  };
  struct Outputs {
    Required<Tint> tint;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void Run(const Inputs& inputs, Outputs& outputs, float /*dt*/) {
    Paint(outputs.tint.Modify(), *inputs.team);
  }
};

}  // namespace
}  // namespace bench
