// The second system called Twin; the first is in startup_test.cpp.

#include "warren/system.h"

namespace faulty {

struct Twin : warren::System {
  DECLARE_SYSTEM(warren::SYSTEM_EARLY)
  static void Run(warren::World& /*world*/, float /*dt*/) {}
};

}  // namespace faulty
