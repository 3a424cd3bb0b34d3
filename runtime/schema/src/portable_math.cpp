#include "warren/portable_math.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>

// Each function brings its argument near zero, and sums a Taylor series there. That takes only the
// operations that IEEE 754 defines to the bit.
namespace warren::portable {
namespace {

using std::numbers::pi;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

/// Their sum is ln 2. The first is so short that its multiples are exact.
constexpr double kLn2Head = 0x1.62e42feep-1;
constexpr double kLn2Tail = 0x1.a39ef35793c76p-33;

/// 1/first!, 1/(first + step)!, and so on.
template <std::size_t kCount>
constexpr std::array<double, kCount> OverFactorials(int first, int step) {
  std::array<double, kCount> terms = {};
  for (double& term : terms) {
    double factorial = 1;
    for (int i = 2; i <= first; ++i) factorial *= i;
    term = 1 / factorial;
    first += step;
  }
  return terms;
}

/// 1/3, 1/5, and so on.
template <std::size_t kCount>
constexpr std::array<double, kCount> OverOddNumbers() {
  std::array<double, kCount> terms = {};
  for (std::size_t i = 0; i < kCount; ++i) terms[i] = 1 / static_cast<double>(2 * i + 3);
  return terms;
}

/// `terms[0] * x + terms[1] * x^2 + ...`
template <std::size_t kCount>
double Series(const std::array<double, kCount>& terms, double x) {
  double sum = 0;
  for (std::size_t i = kCount; i-- > 0;) sum = (sum + terms[i]) * x;
  return sum;
}

/// The sine of `radians`, after `quarters` more quarter turns.
double SinTurned(double radians, std::int64_t quarters) {
  if (!std::isfinite(radians)) return kNaN;
  if (std::abs(radians) > 0x1p31) radians = std::fmod(radians, 2 * pi);
  const double nearest = std::floor(radians * (2 / pi) + 0.5);
  // Their sum is a quarter turn. All but the last have 22 bits, so that their multiples are exact.
  for (const double part : {0x1.921fbp+0, 0x1.5110bp-22, 0x1.184698p-44, 0x1.3198a2e037073p-69}) {
    radians -= nearest * part;
  }
  quarters += static_cast<std::int64_t>(nearest);
  static constexpr auto kSine = OverFactorials<8>(3, 2);
  static constexpr auto kCosine = OverFactorials<9>(2, 2);
  const double square = -radians * radians;
  const double size =
      (quarters & 1) == 0 ? radians + radians * Series(kSine, square) : 1 + Series(kCosine, square);
  return (quarters & 2) == 0 ? size : -size;
}

/// Of a slope from 0 to 1.
double Atan(double slope) {
  static constexpr auto kTerms = OverOddNumbers<21>();
  const bool steep = slope > std::numbers::sqrt2 - 1;
  if (steep) slope = (slope - 1) / (slope + 1);
  return (steep ? pi / 4 : 0) + (slope + slope * Series(kTerms, -slope * slope));
}

}  // namespace

double Sin(double radians) { return radians == 0 ? radians : SinTurned(radians, 0); }
double Cos(double radians) { return SinTurned(radians, 1); }
double Tan(double radians) { return Sin(radians) / Cos(radians); }

double Asin(double sine) { return Atan2(sine, std::sqrt((1 - sine) * (1 + sine))); }
double Acos(double cosine) { return Atan2(std::sqrt((1 - cosine) * (1 + cosine)), cosine); }

double Atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNaN;
  const double rise = std::abs(y);
  const double run = std::abs(x);
  const double acute = rise == 0     ? 0
                       : rise == run ? pi / 4
                       : rise < run  ? Atan(rise / run)
                                     : pi / 2 - Atan(run / rise);
  return std::copysign(std::signbit(x) ? pi - acute : acute, y);
}

double Exp(double x) {
  if (std::isnan(x)) return kNaN;
  if (std::abs(x) > 750) return x > 0 ? kInfinity : 0;
  static constexpr auto kTerms = OverFactorials<14>(1, 1);
  const double doublings = std::floor(x * std::numbers::log2e + 0.5);
  const double rest = x - doublings * kLn2Head - doublings * kLn2Tail;
  // In two steps, so that the multiplication rounds a tiny result, and not the C library.
  const int half = static_cast<int>(doublings) / 2;
  return std::ldexp(1 + Series(kTerms, rest), half) *
         std::ldexp(1.0, static_cast<int>(doublings) - half);
}

double Log(double x) {
  if (x == 0) return -kInfinity;
  if (!(x > 0)) return kNaN;
  if (x == kInfinity) return x;
  int doublings = 0;
  double rest = std::frexp(x, &doublings);
  if (rest < 1 / std::numbers::sqrt2) {
    rest *= 2;
    --doublings;
  }
  static constexpr auto kTerms = OverOddNumbers<11>();
  const double ratio = (rest - 1) / (rest + 1);
  const double small = 2 * (ratio + ratio * Series(kTerms, ratio * ratio));
  return doublings * kLn2Head + (small + doublings * kLn2Tail);
}

double Hypot(double x, double y) {
  if (std::isinf(x) || std::isinf(y)) return kInfinity;
  // A power of two keeps the squares in range, and rounds nothing.
  const double larger = std::max(std::abs(x), std::abs(y));
  const double scale = larger > 0x1p500 ? 0x1p-600 : larger < 0x1p-500 ? 0x1p600 : 1;
  x *= scale;
  y *= scale;
  return std::sqrt(x * x + y * y) / scale;
}

}  // namespace warren::portable
