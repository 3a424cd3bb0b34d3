#pragma once

#include <array>
#include <string_view>

#include "warren/detail/system_entry.h"
#include "warren/introspection.h"

namespace warren::detail {

inline constexpr std::array<std::string_view, kPhaseCount> kPhaseNames = {"Run", "LateUpdate",
                                                                          "GPUUpdate"};

/// Tells a profiler of one scope. Without a profiler, it does not read the clock.
class Stopwatch {
 public:
  Stopwatch(Profiler* profiler, std::string_view system, Phase phase)
      : profiler_(profiler), system_(system), phase_(phase) {
    if (profiler_ != nullptr) start_ = TimedSpan::Clock::now();
  }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    if (profiler_ == nullptr) return;
    profiler_->Record({system_, kPhaseNames[phase_], std::this_thread::get_id(), start_,
                       TimedSpan::Clock::now()});
  }

 private:
  Profiler* profiler_;
  std::string_view system_;
  Phase phase_;
  TimedSpan::Clock::time_point start_;
};

}  // namespace warren::detail
