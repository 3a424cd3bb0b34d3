#include "stage.warren.h"
#include "warren/system.h"

namespace stage {

// NOLINTBEGIN(google-build-using-namespace): it is written as a game would be.
using namespace warren;
using namespace Components;
// NOLINTEND(google-build-using-namespace)

class CountChangedBags : public System {
 public:
  struct Inputs {
    Changed<Bag> bag;
    Required<Watched> watched;
  };
  struct Outputs {
    Required<Tally> tally;
  };

  DECLARE_SYSTEM(SYSTEM_POST_GAMEPLAY)

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    ++outputs.tally.Modify().count;
  }
};

}  // namespace stage
