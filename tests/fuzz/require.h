#pragma once

#include <cstdio>
#include <cstdlib>

namespace warren::test {

/// Aborts, which a fuzzer counts as a finding, when the code under test has broken a promise.
inline void Require(bool condition, const char* promise) {
  if (condition) return;
  static_cast<void>(std::fprintf(stderr, "Broken promise: %s\n", promise));
  std::abort();
}

}  // namespace warren::test
