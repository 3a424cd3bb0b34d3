#include "warren/transport.h"

#include <chrono>

namespace warren {

double Transport::Now() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace warren
