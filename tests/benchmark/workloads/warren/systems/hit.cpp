// W8's handler.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {
namespace {

using warren::Required;

class HitSystem : public warren::System {
 public:
  struct Inputs {};
  struct Outputs {
    Required<Health> health;
  };
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void OnEvent(const Inputs& /*inputs*/, Outputs& outputs, const Hit& hit) {
    Take(outputs.health.Modify(), hit);
  }
};

}  // namespace
}  // namespace bench
