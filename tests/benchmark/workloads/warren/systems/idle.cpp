// 500 systems that match nothing: no entity has both a Listener and a matrix.

#include "scenario/arithmetic.h"
#include "warren/system.h"

namespace bench {

/// Shared, so that the terms are compiled once.
struct IdleTerms : warren::System {
  struct Inputs {
    warren::Required<Pose> pose;
  };
  struct Outputs {
    warren::Required<Listener> listener;
  };

  static void Run(const Inputs& /*inputs*/, Outputs& outputs, float /*dt*/) {
    ++outputs.listener.Modify().heard;
  }
};

template <int kNumber>
class Idle : public IdleTerms {
 public:
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
};

// clang-format off
#define IDLE_5(n) template class Idle<(n)>; template class Idle<(n) + 1>; \
  template class Idle<(n) + 2>; template class Idle<(n) + 3>; template class Idle<(n) + 4>;
#define IDLE_25(n) IDLE_5(n) IDLE_5((n) + 5) IDLE_5((n) + 10) IDLE_5((n) + 15) IDLE_5((n) + 20)
#define IDLE_100(n) IDLE_25(n) IDLE_25((n) + 25) IDLE_25((n) + 50) IDLE_25((n) + 75)
IDLE_100(0) IDLE_100(100) IDLE_100(200) IDLE_100(300) IDLE_100(400)
// clang-format on

}  // namespace bench
