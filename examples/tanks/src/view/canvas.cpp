#include "view/canvas.h"

#include <algorithm>

#include "plane.h"

namespace tanks {
namespace {

using warren::Color;
using warren::Vector2f;

Vector2f Turned(const Vector2f& v, float heading) {
  const warren::Vector3f axis = Direction(heading);
  return {v.x * axis.x - v.y * axis.y, v.x * axis.y + v.y * axis.x};
}

std::uint8_t Byte(float level) { return level > 0 ? std::min(level, 1.0F) * 255 : 0; }

// One lap of a shape, `offset` pixels outside its edge.
struct Contour {
  float offset = 0;
  float opacity = 0;
};

}  // namespace

Vector2f Pen::ToPixels(const Vector2f& point) const {
  return origin + Turned({point.x * scale.x, point.y * scale.y}, heading);
}

Color Shade(const Color& colour, float shade) {
  const auto mix = [shade](float level) {
    return shade < 1 ? level * shade : std::lerp(level, 1.0F, shade - 1);
  };
  return {mix(colour.r), mix(colour.g), mix(colour.b), colour.a};
}

void Canvas::Clear() {
  for (Mesh& mesh : layers_) {
    mesh.vertices.clear();
    mesh.indices.clear();
  }
}

void Canvas::Draw(const Pen& pen, const Shape& shape) {
  if (shape.shadow > 0) {
    // What stands on the ground shades the ground. What stands higher shades what is under it.
    Pen below = pen;
    if (pen.layer < Layer_TURRETS) below.layer = Layer_SHADOWS;
    below.origin += Vector2f{0.7F, 1} * (shape.shadow * pen.scale.x);
    Fill(below, {.at = shape.at,
                 .size = shape.size,
                 .round = shape.round,
                 .turn = shape.turn,
                 .colour = {0, 0, 0, 0.4F},
                 .blur = shape.shadow * 1.5F});
  }
  if (shape.opacity > 0) Fill(pen, shape);
}

void Canvas::Line(const Pen& pen, const Vector2f& from, const Vector2f& to, float width,
                  const Color& colour) {
  const Vector2f along = to - from;
  Fill(pen, {.at = (from + to) / 2,
             .size = {Length(along) + width, width},
             .round = width,
             .turn = std::atan2(along.y, along.x) / Radians(1),
             .colour = colour});
}

// Joins nested contours with triangles. Opacity falls to nothing across an edge, which smooths it.
void Canvas::Fill(const Pen& pen, const Shape& shape) {
  const Vector2f half = {std::abs(shape.size.x * pen.scale.x) / 2,
                         std::abs(shape.size.y * pen.scale.y) / 2};
  const float least = std::min(half.x, half.y);
  const float soft = std::min(std::max(0.55F, shape.blur * pen.scale.x / 2), least);
  const float radius = std::min(std::max(shape.round * pen.scale.x, soft), least);
  const float width = std::max(shape.outline * pen.scale.x, 2 * soft);

  std::vector<Contour> contours = {{soft, 0}, {-soft, 1}};
  if (shape.outline > 0) {
    contours.insert(contours.end(), {{soft - width, 1}, {-soft - width, 0}});
  } else if (soft > 2) {
    contours.insert(contours.begin() + 1, {{soft / 2, 0.12F}, {-soft / 2, 0.82F}});
  }

  const Color colour = shape.team > 0 ? Shade(pen.team, shape.team) : shape.colour;
  const Vector2f centre = pen.ToPixels(shape.at);
  const Vector2f across = Turned({1, 0}, pen.heading + Radians(shape.turn));
  const Vector2f down = {-across.y, across.x};
  const int steps = radius > 1 ? std::min(16.0F, 2 * std::sqrt(radius)) : 1;
  const int lap = 4 * (steps + 1);
  const int laps = static_cast<int>(contours.size());

  Mesh& mesh = layers_[std::clamp(pen.layer, Layer_GROUND, Layer_PANELS)];
  const int first = static_cast<int>(mesh.vertices.size());
  const auto index = [&](int point, int contour) { return first + point % lap * laps + contour; };
  for (int point = 0; point < lap; ++point) {
    const int corner = point / (steps + 1);
    const Vector2f out = Turned({1, 0}, kPi / 2 * (point - corner) / steps);
    const Vector2f sign = {corner % 3 == 0 ? 1.0F : -1.0F, corner < 2 ? 1.0F : -1.0F};
    for (const Contour& contour : contours) {
      const float bend = std::max(0.0F, radius + contour.offset);
      const float x = sign.x * (half.x + contour.offset - bend) + out.x * bend;
      const float y = sign.y * (half.y + contour.offset - bend) + out.y * bend;
      const float opacity = colour.a * shape.opacity * pen.opacity * contour.opacity;
      mesh.vertices.push_back({centre + across * x + down * y,
                               {Byte(colour.r), Byte(colour.g), Byte(colour.b), Byte(opacity)}});
    }
    for (int outer = 0; outer + 1 < laps; ++outer) {
      mesh.indices.insert(
          mesh.indices.end(),
          {index(point, outer), index(point + 1, outer), index(point, outer + 1),
           index(point + 1, outer), index(point + 1, outer + 1), index(point, outer + 1)});
    }
    if (shape.outline == 0 && point >= 2) {
      mesh.indices.insert(mesh.indices.end(),
                          {index(0, laps - 1), index(point - 1, laps - 1), index(point, laps - 1)});
    }
  }
}

}  // namespace tanks
