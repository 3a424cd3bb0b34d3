#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "look.warren.h"

namespace tanks {

/// A place to draw at. `origin` is in pixels, and `scale` is pixels to the metre.
struct Pen {
  Layer layer = Layer_PANELS;
  warren::Vector2f origin = {};
  float heading = 0;
  warren::Vector2f scale = {1, 1};
  float opacity = 1;
  /// For shapes that take the team's colour.
  warren::Color team = {0.7F, 0.7F, 0.7F, 1};

  warren::Vector2f ToPixels(const warren::Vector2f& point) const;
};

/// Towards black below 1, and towards white above.
warren::Color Shade(const warren::Color& colour, float shade);

/// Turns shapes into coloured triangles with smooth edges, sorted by layer. It knows nothing of the
/// window that shows them.
class Canvas {
 public:
  static constexpr float kWidth = 1280;
  static constexpr float kHeight = 720;

  struct Vertex {
    warren::Vector2f at;
    std::array<std::uint8_t, 4> colour;
  };
  struct Mesh {
    std::vector<Vertex> vertices;
    std::vector<int> indices;
  };

  void Clear();
  void Draw(const Pen& pen, const Shape& shape);
  void Line(const Pen& pen, const warren::Vector2f& from, const warren::Vector2f& to, float width,
            const warren::Color& colour);

  /// From the bottom up.
  const auto& Layers() const { return layers_; }

 private:
  void Fill(const Pen& pen, const Shape& shape);

  std::array<Mesh, Layer_PANELS + 1> layers_;
};

}  // namespace tanks
