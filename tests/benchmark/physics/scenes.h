#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>

// What the module's benchmark and Bullet's have in common.
namespace bench {

inline constexpr float kFrame = 1.0F / 60;
inline constexpr float kFloorHalfSize = 1000;

/// Unit boxes that stand apart on a floor.
struct Scene {
  const char* name;
  int fixed;
  int asleep;
  int awake;
  /// Of those that are awake, which then have no friction.
  float spin = 0;

  int Count() const { return fixed + asleep + awake; }
};

inline constexpr std::array<Scene, 6> kScenes = {
    {{"10,000 static", 10'000, 0, 0},
     {"10,000 static, 200 awake", 10'000, 0, 200},
     {"10,000 static, 200 spinning", 10'000, 0, 200, 2},
     {"10,000 asleep", 0, 10'000, 0},
     {"1,000 awake", 0, 0, 1'000},
     {"10,000 awake", 0, 0, 10'000}}};

inline std::array<float, 3> PlaceOf(int box) {
  const std::div_t cell = std::div(box, 100);
  return {static_cast<float>(2 * cell.quot), 0.5F, static_cast<float>(2 * cell.rem)};
}

/// CPU time.
template <class Work>
double Microseconds(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC;
}

template <class Work>
double MedianMicroseconds(const Work& work) {
  std::array<double, 51> times = {};
  for (double& time : times) time = Microseconds(work);
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// After long enough for bodies to fall asleep.
template <class Work>
double SettledMicroseconds(const Work& frame) {
  for (int i = 0; i < 150; ++i) frame();
  return MedianMicroseconds(frame);
}

}  // namespace bench
