#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "derby.warren.h"

// With DERBY_CHANGED, each of these types but the last differs, and none changes its size.
#if defined(DERBY_CHANGED)
#define DERBY_EITHER(before, after) after
#else
#define DERBY_EITHER(before, after) before
#endif

namespace derby {

struct Swapped {
  float DERBY_EITHER(x, y);
  float DERBY_EITHER(y, x);
};

class Hidden {
  [[maybe_unused]] DERBY_EITHER(std::int32_t, float) secret_ = 0;
};

struct Element {
  DERBY_EITHER(std::int16_t, std::uint16_t) values[2];
};

struct Pointee {
  Pointee* next;
  unsigned low : DERBY_EITHER(3, 4);
};

struct Shape {
  virtual ~Shape() = default;
  virtual int DERBY_EITHER(Area, Sides)() const = 0;
  virtual int DERBY_EITHER(Sides, Area)() const = 0;
};

enum class Mood : std::uint8_t { kCalm = DERBY_EITHER(0, 2), kAngry = 1 };

struct Base {
  union {
    DERBY_EITHER(int, unsigned) whole;
    float part;
  };
};

struct SameLayout {
  using Number = int;
  int Twice() const { return DERBY_EITHER(2 * number, number + number); }
  static constexpr int DERBY_EITHER(kLimit, kMost) = 1;
  DERBY_EITHER(int, Number) number;
};

/// A service of the world.
struct Dice {
  int roll = 0;
};

}  // namespace derby

template <>
struct warren::RuntimeData<derby::Components::Cache> : derby::Base {
  derby::Swapped swapped;
  derby::Hidden hidden;
  std::map<int, derby::Element> elements;
  std::unique_ptr<derby::Pointee> pointee;
  derby::Shape* shape;
  derby::Mood mood;
  derby::SameLayout same;
  std::function<std::string()> recall;
  /// What `OnLoaded` saw.
  std::string loads;
};

#if defined(DERBY_CHANGED)
template <>
struct warren::RuntimeData<derby::Components::Trace> {};
#endif
