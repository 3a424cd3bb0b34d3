#include <warren/hooks.h>

#include "motor.warren.h"

namespace warren {

template <>
void OnLoaded<robots::Components::Motor>(Component<robots::Components::Motor>& component,
                                         ComponentLoadHandles& /*handles*/,
                                         bool /*bWasPreviouslyCalled*/) {
  component.Modify().started = true;
}

}  // namespace warren
