#pragma once

#include <exception>
#include <vector>

#include "warren/function_ref.h"
#include "warren/world.h"

namespace warren {

/// Holds back what the game throws until a series of calls on the world is over, as the world does
/// within each one.
class HeldExceptions {
 public:
  explicit HeldExceptions(const World& world) : world_(world) {}

  void Hold(FunctionRef<void()> call);
  /// Throws the first, if there is one, and reports the others.
  void Rethrow();
  /// Reports them all, where nothing may be thrown.
  void ReportAll();

 private:
  const World& world_;
  std::vector<std::exception_ptr> held_;
};

}  // namespace warren
