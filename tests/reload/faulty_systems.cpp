// Systems that a running program must refuse.

#include "warren/system.h"

namespace derby {

#if defined(DERBY_MISSING)
void NotInTheProgram(float dt);
#else
inline void NotInTheProgram(float /*dt*/) {}
#endif

struct Chicken : warren::System {
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("Egg")
  static void Run(warren::World&, float dt) { NotInTheProgram(dt); }
};

struct Egg : warren::System {
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)
  RUN_AFTER("Chicken")
  static void Run(warren::World&, float) {}
};

}  // namespace derby
