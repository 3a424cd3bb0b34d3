// Draws the ground, the walls and the flags.

#include "view/screen.h"

namespace tanks {

class DrawGround : public System {
 public:
  struct Inputs {
    Required<Arena> arena;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void GPUUpdate(const Inputs& inputs, Outputs& /*outputs*/, GPUHandles* screen) {
    constexpr int kColumns = 20;
    constexpr int kRows = 10;
    Canvas& canvas = screen->canvas;
    const Arena& arena = *inputs.arena;
    const Pen pen = PenAt(arena, Layer_GROUND, {});
    canvas.Draw(pen, {.size = arena.size, .colour = Shade(arena.ground, 0.84F)});

    const Vector2f slab = {arena.size.x / kColumns, arena.size.y / kRows};
    for (int row = 0; row < kRows; ++row) {
      for (int column = 0; column < kColumns; ++column) {
        const float wear = (column * column * 7 + row * row * 13 + column * row * 5) % 9 / 8.0F;
        canvas.Draw(
            pen, {.at = Vector2f{(column + 0.5F) * slab.x, (row + 0.5F) * slab.y} - arena.size / 2,
                  .size = slab - Vector2f{0.08F, 0.08F},
                  .round = 0.12F,
                  .colour = Shade(arena.ground, 0.92F + 0.08F * wear)});
      }
    }
    const Color paint = {1, 1, 1, 0.1F};
    canvas.Draw(pen, {.size = {10, 10}, .round = 5, .colour = paint, .outline = 0.14F});
    canvas.Line(pen, {0, 5.1F}, {0, arena.size.y / 2}, 0.14F, paint);
    canvas.Line(pen, {0, -5.1F}, {0, -arena.size.y / 2}, 0.14F, paint);
  }
};

class DrawWall : public System {
 public:
  struct Inputs {
    Required<Wall> wall;
    Required<MatrixComponent> place;
    Required<Arena, FromParents> arena;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_DEFAULT_PRIORITY)

  static void GPUUpdate(const Inputs& inputs, Outputs& /*outputs*/, GPUHandles* screen) {
    Canvas& canvas = screen->canvas;
    const warren::Decomposition place = Decompose(inputs.place->matrix);
    const Vector2f size = {place.scale.x, place.scale.y};
    const Color colour = inputs.wall->colour;
    Pen pen = PenAt(*inputs.arena, Layer_BLOCKS, place.position);
    pen.heading = Heading(inputs.place->matrix);

    canvas.Draw(pen, {.size = size, .round = 0.18F, .colour = Shade(colour, 0.5F), .shadow = 0.4F});
    // The top is nearer the light, which shows two of the sides.
    pen.origin -= Vector2f{0.05F, 0.1F} * pen.scale.x;
    const auto inset = [&](float by) { return size - Vector2f{by, by}; };
    canvas.Draw(pen, {.size = inset(0.2F), .round = 0.14F, .colour = Shade(colour, 1.14F)});
    canvas.Draw(pen, {.size = inset(0.36F), .round = 0.1F, .colour = colour});
    if (std::min(size.x, size.y) < 1.2F) return;
    canvas.Draw(pen, {.size = inset(1.16F), .round = 0.12F, .colour = Shade(colour, 0.7F)});
  }
};

class DrawFlag : public System {
 public:
  struct Inputs {
    Required<EntityID> self;
    Required<Flag> flag;
    Required<MatrixComponent> place;
    Required<Arena, FromParents> arena;
    Optional<Team, FromLink<&Flag::team>> team;
  };
  struct Outputs {};
  DECLARE_SYSTEM(warren::SYSTEM_POST_GAMEPLAY)

  static void GPUUpdate(const Inputs& inputs, Outputs& /*outputs*/, GPUHandles* screen) {
    Canvas& canvas = screen->canvas;
    Pen pen =
        PenAt(*inputs.arena, Layer_MARKS, screen->PlaceOf(*inputs.self, *inputs.place).Position());
    if (inputs.team.Exists()) pen.team = inputs.team.Force()->colour;
    if (inputs.flag->state != Flag_State_HOME) {
      const float pulse = 4.6F + 0.5F * std::sin(screen->seconds * 6);
      canvas.Draw(pen, {.size = {pulse, pulse}, .round = 9, .team = 1, .opacity = 0.4F, .blur = 3});
    }

    constexpr int kStrips = 30;
    pen.layer = Layer_LABELS;
    for (const float border : {0.14F, 0.0F}) {
      for (int strip = 0; strip < kStrips; ++strip) {
        const float along = (strip + 0.5F) / kStrips;
        const float phase = along * 6 - screen->seconds * 7;
        canvas.Draw(pen, {.at = {along * 1.7F, -1.65F + 0.16F * along * std::sin(phase)},
                          .size = {0.14F + border, 1.1F - 0.95F * along + border},
                          .team = border > 0 ? 0.15F : 1.05F + 0.14F * std::cos(phase)});
      }
    }
    canvas.Line(pen, {0, 0}, {0, -2.25F}, 0.24F, {0.05F, 0.06F, 0.08F, 1});
    canvas.Line(pen, {0, 0}, {0, -2.25F}, 0.12F, {0.95F, 0.95F, 0.9F, 1});
  }
};

}  // namespace tanks
