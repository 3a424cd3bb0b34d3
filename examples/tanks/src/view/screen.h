#pragma once

#include <algorithm>
#include <functional>
#include <string>

#include "plane.h"
#include "schema.h"
#include "view/canvas.h"

/// What the window lends to each system's `GPUUpdate`.
struct warren::GPUHandles {
  tanks::Canvas canvas = {};
  /// The seat of the player at this window, if any.
  Entity seat = {};
  /// A line from the program, such as "Saved".
  std::string notice = {};
  /// Whether this window can pause, save and load.
  bool in_charge = true;
  /// For animation.
  float seconds = 0;
  /// Set only on a network client.
  std::function<Matrix4x4(Entity)> smoothed = {};

  /// Where to draw something that may be moving.
  Matrix4x4 PlaceOf(Entity entity, const MatrixComponent& place) const {
    return smoothed ? smoothed(entity) : place.matrix;
  }
};

namespace tanks {

using warren::GPUHandles;

/// The heights of the bars above and below the field, in pixels.
inline constexpr float kTopBar = 52;
inline constexpr float kBottomBar = 28;

/// A pen at a place on the field, which draws in metres.
inline Pen PenAt(const Arena& arena, Layer layer, const Vector3f& at) {
  constexpr float kHeight = Canvas::kHeight - kTopBar - kBottomBar;
  const float scale = std::min(Canvas::kWidth / (arena.size.x + 1), kHeight / (arena.size.y + 1));
  return {.layer = layer,
          .origin = {Canvas::kWidth / 2 + at.x * scale, kTopBar + kHeight / 2 + at.y * scale},
          .scale = {scale, scale}};
}

}  // namespace tanks
