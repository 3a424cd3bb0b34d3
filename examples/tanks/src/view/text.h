#pragma once

#include <string_view>

#include "view/canvas.h"

namespace tanks {

struct TextStyle {
  /// Of a capital, in pixels.
  float height = 10;
  warren::Color colour = {0.9F, 0.93F, 0.96F, 1};
  /// Which part of the text is at the given x: 0 is its start, 0.5 its middle and 1 its end.
  float anchor = 0;
  Layer layer = Layer_PANELS;
};

/// Writes in capitals, centred on `at.y`, and returns the width.
float DrawWords(Canvas& canvas, const warren::Vector2f& at, std::string_view text,
                const TextStyle& style);

}  // namespace tanks
