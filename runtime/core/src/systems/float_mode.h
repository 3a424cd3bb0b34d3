#pragma once

#if defined(__MINGW64__) && defined(__x86_64__)
#include <xmmintrin.h>
#else
#include <cfenv>
#endif

namespace warren::detail {

/// How a thread rounds, and whether it flushes tiny numbers to zero.
class FloatMode {
 public:
  // MinGW's fesetenv does not restore the register that floats and doubles go by.
#if defined(__MINGW64__) && defined(__x86_64__)
  void Read() { mode_ = _mm_getcsr(); }
  void Impose() const { _mm_setcsr(mode_); }

 private:
  unsigned mode_ = 0;
#else
  void Read() { std::fegetenv(&mode_); }
  void Impose() const { std::fesetenv(&mode_); }

 private:
  std::fenv_t mode_ = {};
#endif
};

}  // namespace warren::detail
