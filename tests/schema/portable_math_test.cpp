#include "warren/portable_math.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numbers>
#include <random>

namespace warren::portable {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

struct Function {
  const char* name;
  double (*own)(double);
  double (*library)(double);
  /// Its arguments are tried up to 2 to this power.
  int top;
};

// MinGW's library reduces large angles badly.
#if defined(_WIN32)
constexpr int kAngles = 0;
#else
constexpr int kAngles = 30;
#endif

const Function kFunctions[] = {{"sin", Sin, [](double x) { return std::sin(x); }, kAngles},
                               {"cos", Cos, [](double x) { return std::cos(x); }, kAngles},
                               {"tan", Tan, [](double x) { return std::tan(x); }, kAngles},
                               {"asin", Asin, [](double x) { return std::asin(x); }, 0},
                               {"acos", Acos, [](double x) { return std::acos(x); }, 0},
                               {"atan", [](double x) { return Atan2(x, -0.7); },
                                [](double x) { return std::atan2(x, -0.7); }, 30},
                               {"atan", [](double x) { return Atan2(0.3, x); },
                                [](double x) { return std::atan2(0.3, x); }, 30},
                               {"exp", Exp, [](double x) { return std::exp(x); }, 10},
                               {"log", Log, [](double x) { return std::log(x); }, 30},
                               {"hypot", [](double x) { return Hypot(x, x / 3); },
                                [](double x) { return std::hypot(x, x / 3); }, 1000}};

void ExpectClose(const Function& function, double x) {
  const double expected = function.library(x);
  const double found = function.own(x);
  if (std::isnan(expected)) {
    EXPECT_TRUE(std::isnan(found)) << function.name << ' ' << x;
  } else {
    EXPECT_DOUBLE_EQ(found, expected) << function.name << ' ' << x;
    EXPECT_EQ(std::signbit(found), std::signbit(expected)) << function.name << ' ' << x;
  }
}

TEST(PortableMath, EachIsWithinFourUnitsOfTheCLibrary) {
  std::mt19937_64 random(1);
  for (const Function& function : kFunctions) {
    for (int i = 0; i < 20'000 && !HasFailure(); ++i) {
      const double fraction = static_cast<double>(static_cast<std::int64_t>(random())) * 0x1p-63;
      ExpectClose(function, std::ldexp(fraction, function.top - static_cast<int>(random() % 40)));
    }
  }
}

TEST(PortableMath, EdgesAreTreatedAsTheCLibraryTreatsThem) {
  for (const Function& function : kFunctions) {
    for (const double x : {0.0, 1.0, 5e-324, 1e-300, kInfinity, std::nan("")}) {
      ExpectClose(function, x);
      ExpectClose(function, -x);
    }
  }
  EXPECT_EQ(Atan2(0.0, -0.0), std::numbers::pi);
  EXPECT_EQ(4 * Atan2(kInfinity, kInfinity), std::numbers::pi);
  EXPECT_LE(std::abs(Sin(1e300)), 1);
}

}  // namespace
}  // namespace warren::portable
