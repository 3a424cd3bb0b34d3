#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "arena.warren.h"

// With ARENA_CHANGED, each of these types but the last differs, and none changes its size.
#if defined(ARENA_CHANGED)
#define ARENA_EITHER(before, after) after
#else
#define ARENA_EITHER(before, after) before
#endif

namespace arena {

struct Swapped {
  float ARENA_EITHER(x, y);
  float ARENA_EITHER(y, x);
};

class Hidden {
  [[maybe_unused]] ARENA_EITHER(std::int32_t, float) secret_ = 0;
};

struct Element {
  ARENA_EITHER(std::int16_t, std::uint16_t) values[2];
};

struct Pointee {
  Pointee* next;
  unsigned low : ARENA_EITHER(3, 4);
};

struct Shape {
  virtual ~Shape() = default;
  virtual int ARENA_EITHER(Area, Sides)() const = 0;
  virtual int ARENA_EITHER(Sides, Area)() const = 0;
};

enum class Mood : std::uint8_t { kCalm = ARENA_EITHER(0, 2), kAngry = 1 };

struct Base {
  union {
    ARENA_EITHER(int, unsigned) whole;
    float part;
  };
};

struct SameLayout {
  using Number = int;
  int Twice() const { return ARENA_EITHER(2 * number, number + number); }
  static constexpr int ARENA_EITHER(kLimit, kMost) = 1;
  ARENA_EITHER(int, Number) number;
};

/// A service of the world.
struct Dice {
  int roll = 0;
};

}  // namespace arena

template <>
struct warren::RuntimeData<arena::Components::Cache> : arena::Base {
  arena::Swapped swapped;
  arena::Hidden hidden;
  std::map<int, arena::Element> elements;
  std::unique_ptr<arena::Pointee> pointee;
  arena::Shape* shape;
  arena::Mood mood;
  arena::SameLayout same;
  std::function<std::string()> recall;
  /// What `OnLoaded` saw.
  std::string loads;
};

#if defined(ARENA_CHANGED)
template <>
struct warren::RuntimeData<arena::Components::Trace> {};
#endif
